"""Ten-fold cross-validation: each tune is analysed by a model that was trained without it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from jazzhmm.analysis.result import Analysis
from jazzhmm.analysis.systems import ADAPTIVE, analyse, backed_off
from jazzhmm.ccg.grammar import Grammar, load_grammar
from jazzhmm.corpora.annotated import AnnotatedTune
from jazzhmm.corpora.gold import Departure, Gold, baseline_gold
from jazzhmm.corpora.reference import is_reference
from jazzhmm.errors import CorpusError, ModelError, counted
from jazzhmm.evaluation import metrics
from jazzhmm.evaluation.folds import divided
from jazzhmm.evaluation.metrics import Tally
from jazzhmm.files import StrPath
from jazzhmm.models.model import Model
from jazzhmm.options import SYSTEMS, Learning, ParserOptions, Smoothing
from jazzhmm.parsing.parser import search_warnings


class TuneScore(NamedTuple):
    """How one system did on one tune. `judgements` has each chord's confidence, and whether its entry was right."""

    analysis: Analysis
    tonal_space: Tally
    dependencies: Tally
    tags: Tally
    judgements: tuple[tuple[float, bool], ...]


@dataclass(frozen=True)
class Evaluation:
    """`systems` has a score for each tune, in the corpus's order.

    `tags` is for the supertagger alone, if a system that uses it ran. `extra` counts the tunes added for training.
    `departures` are the tunes that the grammar does not derive as its baseline does, and `against` is the baseline's
    own evaluation, if that was asked for.
    """

    systems: dict[str, list[TuneScore]]
    gold: Sequence[Gold]
    tags: Tally | None
    reference: bool
    grammar: Grammar
    smoothing: Smoothing
    options: ParserOptions
    learning: Learning
    split: int
    extra: int
    departures: Sequence[Departure] = ()
    against: "Evaluation | None" = None
    warnings: tuple[str, ...] = ()


def score(tune: Gold, analysis: Analysis) -> TuneScore:
    roles = [(chord.entry.name, chord.confidence) for chord in analysis.chords if chord.entry]
    judged = zip(roles, tune.entries, strict=False)
    return TuneScore(
        analysis,
        metrics.tonal_space(tune.path, analysis.path),
        metrics.dependencies(tune.dependencies, analysis.dependencies),
        metrics.tags(tune.entries, [entry for entry, _ in roles]),
        tuple((confidence, entry == gold) for (entry, confidence), gold in judged if confidence is not None),
    )


def cross_validate(
    tunes: Sequence[AnnotatedTune],
    systems: Iterable[str] = SYSTEMS,
    *,
    grammar: Grammar | StrPath | None = None,
    against: Grammar | StrPath | None = None,
    smoothing: Smoothing | None = None,
    options: ParserOptions | None = None,
    learning: Learning | None = None,
    split: int = 0,
    also_train: Sequence[AnnotatedTune] = (),
    progress: Callable[[int], object] = lambda tunes: None,
) -> Evaluation:
    """Score systems on a corpus. `progress` is called with 1 as each tune is done.

    Each fold's model also learns from `also_train`, less any tune that is too like one of the fold's. It has the
    packaged model of keys, and sees no key that the corpus states.

    The gold analyses are those of the baseline, which is `against` or else the packaged grammar. If `against` is given
    it is scored too, with the same folds, gold and seed, so that each tune is done twice.
    """
    bare = sum(not tune.annotations for tune in (*tunes, *also_train))
    tunes, also_train = ([tune for tune in given if tune.annotations] for given in (tunes, also_train))
    if len(tunes) < 2:
        raise CorpusError(f"cross-validation needs at least two tunes{' with entries' if bare else ''}")
    unscored = (f"left out, for having keys but no entries: {counted(bare, 'tune')}",) if bare else ()
    grammar, baseline, names = load_grammar(grammar), load_grammar(against), list(dict.fromkeys(systems))
    smoothing, options, learning = smoothing or Smoothing(), options or ParserOptions(), learning or Learning()
    gold, extra = baseline_gold(tunes, grammar, baseline), baseline_gold(also_train, grammar, baseline)

    def run(grammar: Grammar, tunes_in_its_terms: list[Gold], extra_tunes: list[Gold]) -> Evaluation:
        scores: dict[int, dict[str, TuneScore]] = {}
        tags, withheld = [], 0
        for fold in divided(tunes_in_its_terms, split, extra_tunes):
            model = Model.fit(fold.training, grammar, smoothing, learning if "best" in names else None)
            withheld = max(withheld, fold.withheld)
            for place in fold.tests:
                tune = tunes_in_its_terms[place]
                scores[place] = {a.system: score(tune, a) for a in _analyses(tune, names, model, options)}
                if any(name in ADAPTIVE for name in names):
                    tags.append(metrics.tags(tune.entries, _best_entries(tune, model)))
                progress(1)
        unused = f"up to {counted(withheld, 'extra tune')} went unused in a fold, for being too like a test tune"
        return Evaluation(
            systems={name: [scores[place][name] for place in sorted(scores)] for name in names},
            gold=tunes_in_its_terms,
            tags=metrics.summed(tags) if tags else None,
            reference=is_reference(tunes),
            grammar=grammar,
            smoothing=smoothing,
            options=options,
            learning=learning,
            split=split,
            extra=len(also_train),
            warnings=(unused,) if withheld else (),
        )

    found = run(grammar, gold.tunes, extra.tunes)
    return replace(
        found,
        departures=gold.departures,
        against=None if against is None else run(baseline, gold.baseline_tunes, extra.baseline_tunes),
        warnings=(*unscored, *gold.warnings, *extra.warnings, *found.warnings, *_of_grammar(grammar, names)),
    )


def _of_grammar(grammar: Grammar, systems: Collection[str]) -> tuple[str, ...]:
    parsing = [name for name in systems if name != "grammarless"]
    return search_warnings(grammar, adaptive=any(name in ADAPTIVE for name in parsing)) if parsing else ()


def _analyses(tune: Gold, systems: Collection[str], model: Model, options: ParserOptions) -> Iterator[Analysis]:
    """Each system's analysis. Backoff takes the parser's, rather than parsing again."""

    @cache
    def by(system: str) -> Analysis:
        if system != "backoff":
            return analyse(tune.chart, system, model=model, options=options)
        return backed_off(replace(by("parser"), system=system), model)

    return map(by, systems)


def _best_entries(tune: Gold, model: Model) -> list[str]:
    tagger = model.supertagger
    try:
        return [tagger.labels[best] for best in tagger.posteriors(tune.chart).argmax(axis=1)]
    except ModelError:  # an edit has left a chord type with no entry
        return []
