"""Ten-fold cross-validation: each tune is analysed by a model that was trained without it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from jazzhmm.analysis.systems import analyse
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.ccg.loader import load_grammar
from jazzhmm.corpora.gold import Gold, gold_analyses
from jazzhmm.corpora.reference import is_reference
from jazzhmm.corpora.tune import AnnotatedTune
from jazzhmm.errors import CorpusError, ModelError
from jazzhmm.evaluation import metrics
from jazzhmm.evaluation.metrics import Tally
from jazzhmm.files import StrPath
from jazzhmm.models.model import Model
from jazzhmm.options import SYSTEMS, ParserOptions, Smoothing

FOLDS = 10


class TuneScore(NamedTuple):
    """How one system did on one tune. `source` is its analysis's."""

    title: str
    source: str
    tonal_space: Tally
    dependencies: Tally
    tags: Tally


@dataclass(frozen=True)
class Evaluation:
    """`systems` has a score for each tune, in the corpus's order. `tags` is for the supertagger alone."""

    systems: dict[str, list[TuneScore]]
    tags: Tally
    tunes: int
    reference: bool
    grammar: Grammar
    smoothing: Smoothing
    options: ParserOptions


def folds(tunes: int) -> list[int]:
    """Each tune's fold, as in the original: equal runs in file order, with the remainder in the last."""
    size = max(1, tunes // FOLDS)
    return [min(index // size, FOLDS - 1) for index in range(tunes)]


def held_out(gold: Sequence[Gold], grammar: Grammar, smoothing: Smoothing) -> Iterator[tuple[Gold, Model]]:
    """Each tune in order, with a model of the other folds."""
    placed = list(zip(folds(len(gold)), gold, strict=True))
    for test in range(placed[-1][0] + 1):
        model = Model.fit([tune for fold, tune in placed if fold != test], grammar, smoothing)
        yield from ((tune, model) for fold, tune in placed if fold == test)


def score(tune: Gold, system: str, model: Model, options: ParserOptions) -> TuneScore:
    analysis = analyse(tune.chart, system, model=model, options=options)
    return TuneScore(
        tune.chart.title,
        analysis.source,
        metrics.tonal_space(tune.path, analysis.path),
        metrics.dependencies(tune.dependencies, analysis.dependencies),
        metrics.tags(tune.entries, [role.entry.name for role in analysis.roles() if role.entry]),
    )


def cross_validate(
    tunes: Sequence[AnnotatedTune],
    systems: Iterable[str] = SYSTEMS,
    *,
    grammar: Grammar | StrPath | None = None,
    smoothing: Smoothing | None = None,
    options: ParserOptions | None = None,
    progress: Callable[[int], object] = lambda tunes: None,
) -> Evaluation:
    """Score systems on a corpus. `progress` is called with 1 as each tune is done."""
    if len(tunes) < 2:
        raise CorpusError("cross-validation needs at least two tunes")
    grammar, smoothing, options = load_grammar(grammar), smoothing or Smoothing(), options or ParserOptions()
    scores: dict[str, list[TuneScore]] = {system: [] for system in systems}
    tags = []
    for tune, model in held_out(gold_analyses(tunes, grammar), grammar, smoothing):
        for system, found in scores.items():
            found.append(score(tune, system, model, options))
        tags.append(metrics.tags(tune.entries, _best_entries(tune, model)))
        progress(1)
    return Evaluation(scores, metrics.summed(tags), len(tunes), is_reference(tunes), grammar, smoothing, options)


def _best_entries(tune: Gold, model: Model) -> list[str]:
    tagger = model.supertagger
    try:
        return [tagger.labels[best] for best in tagger.posteriors(tune.chart).argmax(axis=1)]
    except ModelError:  # an edit has left a chord type with no entry
        return []
