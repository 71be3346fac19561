"""Ten-fold cross-validation: each tune is analysed by a model that was trained without it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from jazzhmm.analysis.taggers import Tagger
from jazzhmm.ccg.grammar import Grammar, load_grammar
from jazzhmm.corpora.annotated import AnnotatedTune, annotated_tunes
from jazzhmm.corpora.gold import Gold, baseline_gold
from jazzhmm.corpora.reference import is_reference
from jazzhmm.errors import CorpusError, JazzError, counted, expect, expect_function
from jazzhmm.evaluation.contest import Contest, Trainer, unscored
from jazzhmm.evaluation.folds import divided
from jazzhmm.evaluation.scoring import Evaluation
from jazzhmm.evaluation.training import trained_models
from jazzhmm.files import StrPath
from jazzhmm.options import SYSTEMS, Learning, ParserOptions, Smoothing, check_settings


def cross_validate(
    tunes: Iterable[AnnotatedTune],
    systems: Iterable[str] = SYSTEMS,
    *,
    trainers: Mapping[str, Trainer] | None = None,
    taggers: Mapping[str, Tagger] | None = None,
    grammar: Grammar | StrPath | None = None,
    against: Grammar | StrPath | None = None,
    smoothing: Smoothing | None = None,
    options: ParserOptions | None = None,
    learning: Learning | None = None,
    split: int = 0,
    also_train: Iterable[AnnotatedTune] = (),
    jobs: int | None = None,
    cache: bool = True,
    progress: Callable[[int], object] = lambda tunes: None,
) -> Evaluation:
    """Score systems on a corpus. `progress` is called with 1 as each tune is done.

    Your own taggers are scored beside them, by name. Each of `trainers` makes one from each fold's training tunes,
    and each of `taggers` is used as it is.

    Each fold's model also learns from `also_train`, less any tune that is too like one of the fold's. It has the
    packaged model of keys, and sees no key that the corpus states.

    The gold analyses are those of the baseline, which is `against` or else the packaged grammar. If `against` is given
    it is scored too, with the same folds, gold and seed, so that each tune is done twice.

    `best` is trained on `jobs` threads, by default one for each core, and what it learns is kept on disk unless `cache`
    is False. Neither changes any score. Your own functions are called on this thread alone.
    """
    check_settings(smoothing, learning, options)
    expect_function(progress, "a function to tell of progress")
    method = _Method(smoothing or Smoothing(), learning or Learning(), split, jobs, cache, progress)
    corpus, more = annotated_tunes(tunes), annotated_tunes(also_train)
    scored, added = [tune for tune in corpus if tune.annotations], [tune for tune in more if tune.annotations]
    bare = len(corpus) + len(more) - len(scored) - len(added)
    if len(scored) < 2:
        raise CorpusError(f"cross-validation needs at least two tunes{' with entries' if bare else ''}")
    grammar, baseline = load_grammar(grammar), load_grammar(against)
    contest = Contest(systems, taggers, trainers, options or ParserOptions())
    gold, extra = baseline_gold(scored, grammar, baseline), baseline_gold(added, grammar, baseline)
    reference = is_reference(scored)

    found = method.run(contest, grammar, gold.tunes, extra.tunes, reference)
    before = None
    if against is not None:
        again = Contest(contest.systems, taggers, trainers, contest.options)
        before = method.run(again, baseline, gold.baseline_tunes, extra.baseline_tunes, reference)
    warnings = *unscored(bare), *gold.warnings, *extra.warnings, *found.warnings, *contest.warnings(grammar)
    return replace(found, departures=gold.departures, against=before, warnings=warnings)


@dataclass(frozen=True)
class _Method:
    """How to cross-validate, which is the same for a grammar and its baseline."""

    smoothing: Smoothing
    learning: Learning
    split: int
    jobs: int | None
    cache: bool
    progress: Callable[[int], object]

    def __post_init__(self) -> None:
        expect(self.split, int, "a whole number as the split")
        expect(self.jobs, int | None, "a whole number of jobs")
        if self.split < 0:
            raise JazzError("the split must be 0 or more")
        if self.jobs is not None and self.jobs < 1:
            raise JazzError("the jobs must be 1 or more")

    def run(
        self, contest: Contest, grammar: Grammar, gold: list[Gold], extra: list[Gold], reference: bool
    ) -> Evaluation:
        """The tunes are in the grammar's terms."""
        folds = list(divided(gold, self.split, extra))
        corpora, learning = [fold.training for fold in folds], self.learning if "best" in contest.systems else None
        with trained_models(corpora, grammar, self.smoothing, learning, self.jobs, self.cache) as models:
            for fold, model in zip(folds, models, strict=True):
                contest.train(fold.training, model)
                for place in fold.tests:
                    contest.test(place, gold[place], model)
                    self.progress(1)

        withheld = max(fold.withheld for fold in folds)
        unused = f"up to {counted(withheld, 'extra tune')} went unused in a fold, for being too like a test tune"
        return Evaluation(
            systems=contest.scores,
            gold=gold,
            tags=contest.tags,
            reference=reference,
            grammar=grammar,
            smoothing=self.smoothing,
            options=contest.options,
            learning=self.learning,
            folds=len(folds),
            split=self.split,
            extra=len(extra),
            warnings=(unused,) if withheld else (),
        )
