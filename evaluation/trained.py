"""Scoring a trained model on a corpus as it stands, with no folds."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from jazzhmm.analysis.taggers import Tagger
from jazzhmm.ccg.grammar import Grammar, load_grammar
from jazzhmm.corpora import load_corpus
from jazzhmm.corpora.annotated import AnnotatedTune, annotated_tunes
from jazzhmm.corpora.gold import Gold, baseline_gold
from jazzhmm.corpora.likeness import fingerprint
from jazzhmm.corpora.reference import is_reference
from jazzhmm.errors import CorpusError, expect_function
from jazzhmm.evaluation.contest import Contest, unscored
from jazzhmm.evaluation.scoring import Evaluation
from jazzhmm.files import StrPath
from jazzhmm.models.hmm.counts import Counts
from jazzhmm.models.model import Model
from jazzhmm.models.storage import model_to_use
from jazzhmm.options import SYSTEMS, ParserOptions, check_settings


def evaluate(
    tunes: Iterable[AnnotatedTune],
    systems: Iterable[str] = SYSTEMS,
    *,
    model: Model | StrPath | None = None,
    taggers: Mapping[str, Tagger] | None = None,
    grammar: Grammar | StrPath | None = None,
    options: ParserOptions | None = None,
    progress: Callable[[int], object] = lambda tunes: None,
) -> Evaluation:
    """Score a model's systems, and any taggers of your own, on a corpus. Nothing is trained.

    The model is the packaged one unless one is given. A warning says if it has learnt from any of these tunes.
    """
    check_settings(options=options)
    expect_function(progress, "a function to tell of progress")
    given, trained, options = annotated_tunes(tunes), model_to_use(model, None), options or ParserOptions()
    loaded = model_to_use(trained, grammar)
    scored = [tune for tune in given if tune.annotations]
    if not scored:
        raise CorpusError("there are no tunes with entries to score")
    contest, gold = Contest(systems, taggers, None, options), baseline_gold(scored, loaded.grammar, load_grammar())
    for place, tune in enumerate(gold.tunes):
        contest.test(place, tune, loaded)
        progress(1)

    reference = is_reference(scored)
    seen, overlap = _overlap(trained, gold.tunes, reference) if contest.systems else (None, "")
    warnings = overlap, *unscored(len(given) - len(scored)), *gold.warnings, *loaded.mismatches
    return Evaluation(
        systems=contest.scores,
        gold=gold.tunes,
        tags=contest.tags,
        reference=reference,
        grammar=loaded.grammar,
        smoothing=loaded.smoothing,
        options=options,
        model="the packaged model" if model is None else "a model" if isinstance(model, Model) else os.fspath(model),
        seen=seen,
        departures=gold.departures,
        warnings=(*filter(None, warnings), *contest.warnings(loaded.grammar)),
    )


def _overlap(model: Model, tunes: Sequence[Gold], reference: bool) -> tuple[int | None, str]:
    """How many of the tunes a model learnt from, if that can be known, and any warning."""
    known, doubt = ({*model.trained_on}, "") if model.trained_on else _inferred_training(model, tunes, reference)
    seen = sum(fingerprint(tune.chart) in known for tune in tunes)
    if seen:
        return seen, f"the model was trained on {seen:,} of these {len(tunes):,} tunes, so this is no held-out score"
    return None if doubt else 0, doubt


def _inferred_training(model: Model, tunes: Sequence[Gold], reference: bool) -> tuple[set[str], str]:
    """For a model that has no record of them: fingerprints of tunes that it learnt from, and the doubt that is left."""
    known: set[str] = set()
    doubt = "the model has no record of its training tunes, so these may be among them"
    if is_packaged := _has_packaged_weights(model):
        known = {fingerprint(tune.chart) for tune in load_corpus("bundled")}
        doubt = "the model learnt from the reference corpus, so any tune from that is not held out"
    has_their_counts = model.entry_counts == Counts.of((tune.chart.chords, tune.entries) for tune in tunes)
    if has_their_counts or (is_packaged and reference):
        known = {fingerprint(tune.chart) for tune in tunes}
    return known, doubt


def _has_packaged_weights(model: Model) -> bool:
    ours, packaged = (each.weights.blocks if each.weights else {} for each in (model, model_to_use(None, None)))
    return ours.keys() == packaged.keys() and all(np.array_equal(ours[label], packaged[label]) for label in ours)
