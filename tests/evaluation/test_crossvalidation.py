import json

import pytest
from support import QUICK, transposed

import jazzhmm
from jazzhmm.corpora.gold import gold_analyses
from jazzhmm.corpora.rewriting import Rewritten
from jazzhmm.errors import CorpusError
from jazzhmm.evaluation.calibration import calibration
from jazzhmm.evaluation.crossvalidation import cross_validate
from jazzhmm.evaluation.folds import divided, folds
from jazzhmm.evaluation.report import as_text, summarise
from jazzhmm.evaluation.treebank import read_treebank, resolution


def test_the_folds_are_the_originals(gold):
    assert folds(76) == [tune["fold"] for tune in gold]


@pytest.mark.parametrize("tunes", [2, 9, 10, 19, 76, 100])
def test_every_tune_has_a_fold_and_no_fold_is_empty(tunes):
    assert len(folds(tunes)) == tunes
    assert sorted(set(folds(tunes))) == list(range(min(tunes, 10)))


@pytest.mark.parametrize("split", [0, 1])
def test_a_fold_trains_on_the_other_folds_and_nothing_else(bundled, grammar, split):
    tunes = gold_analyses(bundled[:25], grammar)
    found = list(divided(tunes, split))
    assert sorted(place for fold in found for place in fold.tests) == list(range(25))
    assert (found[0].tests == [0, 1]) == (split == 0)
    for fold in found:
        assert fold.training == [tune for place, tune in enumerate(tunes) if place not in fold.tests]


def test_each_tune_is_analysed_by_its_own_folds_model(bundled, grammar):
    found = cross_validate(bundled[:4], ["best"], learning=QUICK, split=1).systems["best"]
    for place, tune in enumerate(bundled[:4]):
        model = jazzhmm.train(bundled[:place] + bundled[place + 1 : 4], learning=QUICK)
        assert found[place].analysis == jazzhmm.analyse(tune.chart, model=model)


def test_an_extra_tune_never_trains_the_fold_that_tests_it_in_any_key_or_rhythm(bundled, grammar):
    tunes = gold_analyses(bundled[15:20], grammar)
    copies = [tune._replace(chart=transposed(Rewritten.of(tune).bar_by_bar().chart, 3)) for tune in tunes]
    for place, fold in enumerate(divided(tunes, extra=copies)):
        assert fold.training[4:] == copies[:place] + copies[place + 1 :]
    (warning,) = cross_validate(bundled[15:20], ["grammarless"], also_train=bundled[15:20]).warnings
    assert warning.startswith("up to 1 extra tune went unused")


def test_calibration():
    found = calibration([(0.95, True)] * 9 + [(0.95, False)] + [(0.5, True)] * 10)
    assert (found["error"], found["sure_share"], found["sure_accuracy"]) == pytest.approx((0.275, 0.5, 0.9))


def test_best_agrees_with_the_treebank_more_than_the_next_root_rule(data):
    found = resolution(read_treebank(data / "treebank" / "treebank_half.json"), jazzhmm.analyse)
    assert found["arcs agreed by the next-root rule"] == pytest.approx(94, abs=0.5)
    assert found["arcs agreed"] >= found["arcs agreed by the next-root rule"] + 1
    assert found["long arcs agreed"] >= 45


def test_the_treebanks_arcs(tmp_path):
    def node(label, *children):
        return {"label": label, "children": list(children)}

    dominant = node("G7", node("G7"), node("G7", node("Dm7"), node("G7")))
    chords = ["C^7", "G7", "Dm7", "G7"]
    item = {"title": "", "key": "b-", "meter": {"numerator": 4}, "measures": [1, 2, 3, 3], "beats": [1, 1, 1, 4]}
    tree = node("C^7", node("C^7"), node("C^7*", dominant, node("C^7")))
    (tmp_path / "t.json").write_text(json.dumps([item | {"chords": chords, "tree": tree}]))
    (tune,) = read_treebank(tmp_path / "t.json")
    assert (tune.chart.durations, tune.key, tune.arcs) == ((4, 4, 3, 1), (10, "minor"), [(2, 7), (3, 0)])
    assert resolution([tune], jazzhmm.analyse)["arcs agreed"] == 100
    assert resolution([tune], lambda chart: jazzhmm.analyse(chart, "grammarless"))["arcs agreed"] == 0


def test_progress_counts_the_tunes(bundled):
    steps = []
    cross_validate(bundled[:3], ["grammarless"], progress=steps.append)
    assert steps == [1, 1, 1]


def test_one_tune_is_too_few(bundled):
    with pytest.raises(CorpusError, match="at least two tunes"):
        cross_validate(bundled[:1])


@pytest.mark.slow
def test_the_reference_scores_beat_the_note(reference):
    summary = summarise(cross_validate(reference, ["parser", "grammarless", "backoff"]), "the file")
    assert summary["systems"]["grammarless"]["f"] >= 83
    assert summary["systems"]["backoff"]["f"] >= 88
    rows = {line.split()[0]: line.split()[-3:] for line in as_text(summary).split("\n") if line}
    assert [rows[system][-1] for system in ("parser", "grammarless", "backoff")] == ["73.3", "78.2", "84.7"]
