"""Ten-fold cross-validation: each tune is analysed by a model that was trained without it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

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
    expect(split, int, "a whole number as the split")
    if split < 0:
        raise JazzError("the split must be 0 or more")
    expect(jobs, int | None, "a whole number of jobs")
    if jobs is not None and jobs < 1:
        raise JazzError("the jobs must be 1 or more")
    given = annotated_tunes(tunes), annotated_tunes(also_train)
    bare = sum(not tune.annotations for corpus in given for tune in corpus)
    scored, added = ([tune for tune in corpus if tune.annotations] for corpus in given)
    if len(scored) < 2:
        raise CorpusError(f"cross-validation needs at least two tunes{' with entries' if bare else ''}")
    grammar, baseline = load_grammar(grammar), load_grammar(against)
    smoothing, options, learning = smoothing or Smoothing(), options or ParserOptions(), learning or Learning()
    contest = Contest(systems, taggers, trainers, options)
    gold, extra = baseline_gold(scored, grammar, baseline), baseline_gold(added, grammar, baseline)

    def run(contest: Contest, grammar: Grammar, tunes_in_its_terms: list[Gold], extra_tunes: list[Gold]) -> Evaluation:
        folds = list(divided(tunes_in_its_terms, split, extra_tunes))
        corpora, wanted = [fold.training for fold in folds], learning if "best" in contest.systems else None
        with trained_models(corpora, grammar, smoothing, wanted, jobs, cache) as models:
            for fold, model in zip(folds, models, strict=True):
                contest.train(fold.training, model)
                for place in fold.tests:
                    contest.test(place, tunes_in_its_terms[place], model)
                    progress(1)
        withheld = max(fold.withheld for fold in folds)
        unused = f"up to {counted(withheld, 'extra tune')} went unused in a fold, for being too like a test tune"
        return Evaluation(
            systems=contest.scores,
            gold=tunes_in_its_terms,
            tags=contest.tags,
            reference=is_reference(scored),
            grammar=grammar,
            smoothing=smoothing,
            options=options,
            learning=learning,
            folds=len(folds),
            split=split,
            extra=len(added),
            warnings=(unused,) if withheld else (),
        )

    found, before = run(contest, grammar, gold.tunes, extra.tunes), None
    if against is not None:
        again = Contest(contest.systems, taggers, trainers, options)
        before = run(again, baseline, gold.baseline_tunes, extra.baseline_tunes)
    return replace(
        found,
        departures=gold.departures,
        against=before,
        warnings=(*unscored(bare), *gold.warnings, *extra.warnings, *found.warnings, *contest.warnings(grammar)),
    )
