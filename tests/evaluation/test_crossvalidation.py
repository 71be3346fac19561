from collections import Counter

import pytest

from jazzhmm.corpora.gold import gold_analyses
from jazzhmm.errors import CorpusError
from jazzhmm.evaluation.crossvalidation import cross_validate, folds, held_out
from jazzhmm.evaluation.report import as_text, summarise
from jazzhmm.options import Smoothing


def test_the_folds_are_the_originals(gold):
    assert folds(76) == [tune["fold"] for tune in gold]


@pytest.mark.parametrize("tunes", [2, 9, 10, 19, 76, 100])
def test_every_tune_has_a_fold_and_no_fold_is_empty(tunes):
    assert len(folds(tunes)) == tunes
    assert sorted(set(folds(tunes))) == list(range(min(tunes, 10)))


def test_a_tunes_model_has_counted_the_other_folds_and_nothing_else(bundled, grammar):
    tunes, numbers = gold_analyses(bundled, grammar), folds(len(bundled))
    tested = list(held_out(tunes, grammar, Smoothing()))
    assert [tune for tune, _ in tested] == tunes
    for fold, (_, model) in zip(numbers, tested, strict=True):
        others = [tune for number, tune in zip(numbers, tunes, strict=True) if number != fold]
        counted = Counter(entry for entry, _ in model.entry_counts.emissions.elements())
        assert counted == Counter(entry for tune in others for entry in tune.entries)
        assert model.placement_counts.emissions.total() == counted.total()


def test_progress_counts_the_tunes(bundled):
    steps = []
    cross_validate(bundled[:3], ["grammarless"], progress=steps.append)
    assert steps == [1, 1, 1]


def test_one_tune_is_too_few(bundled):
    with pytest.raises(CorpusError, match="at least two tunes"):
        cross_validate(bundled[:1])


def test_the_reference_scores_beat_the_note(reference):
    summary = summarise(cross_validate(reference), "the file")
    assert summary["systems"]["grammarless"]["f"] >= 83
    assert summary["systems"]["backoff"]["f"] >= 88
    rows = {line.split()[0]: line.split()[-3:] for line in as_text(summary).split("\n") if line}
    assert [rows[system][-1] for system in ("parser", "grammarless", "backoff")] == ["73.3", "78.2", "84.7"]
