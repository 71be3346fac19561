"""Scoring a user's taggers, a trained model, and fitted HMMs."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner
from support import QUICK, transposed, tune

import jazzhmm
from jazzhmm.cli import main
from jazzhmm.corpora.columns import write_columns
from jazzhmm.corpora.gold import gold_analyses
from jazzhmm.corpora.likeness import same_tunes, shared_passages
from jazzhmm.evaluation import fitting
from jazzhmm.evaluation.report import as_text, summarise
from jazzhmm.evaluation.report_page import as_html
from jazzhmm.readers import as_chart


def tonics(chords):
    return [{"Ton": 1, "Dom": 1e-3, "Dom-Rep": 1e-6} for _ in chords]


@pytest.fixture(scope="module")
def tunes(bundled):
    return bundled[40:52]


@pytest.fixture(scope="module")
def trained(tunes):
    return jazzhmm.train(tunes[:6], learning=QUICK)


def test_a_trainer_never_sees_the_tunes_that_its_tagger_is_tested_on(tunes):
    sizes = []

    def trainer(training):
        sizes.append(len(training))

        def tagger(chords):
            assert chords not in [each.chords for each in training]
            return tonics(chords)

        return tagger

    found = jazzhmm.cross_validate(tunes, [], trainers={"trained": trainer}, taggers={"fixed": tonics})
    assert sizes == [11] * 9 + [9]
    assert found.scores("trained") == found.scores("fixed")
    assert found.compare("trained", "fixed").p == 1


def test_training_tunes_are_as_a_tagger_sees_them():
    restated, seen = tune("Dm7 | G7 | G7 | C", "Dom | Dom-Rep | Dom | Ton"), []

    def trainer(training):
        seen.extend(training)
        return lambda chords: training[0].entries

    found = jazzhmm.cross_validate([restated, restated], [], trainers={"memory": trainer})
    assert [(chords.bars, entries) for chords, entries in seen] == [((1, 2, 1), ("Dom", "Dom", "Ton"))] * 2
    assert {*found.scores("memory").values()} == {100}


def test_a_tagger_is_compared_with_our_systems_in_every_report(tunes):
    found = jazzhmm.cross_validate(
        tunes, ["grammarless"], taggers={"<mine>": tonics, "none": lambda c: ["Aug-VI"] * len(c)}
    )
    change, summary = found.compare("<mine>", "grammarless"), summarise(found, "some")
    assert change.change == pytest.approx(found.scores("<mine>")["f"] - found.scores("grammarless")["f"])
    assert change.change < 0
    assert change.p < 0.05
    assert {"system": "<mine>", "against": "grammarless", "f": change._asdict()} in summary["system_differences"]
    assert "F(<mine>) - F(grammarless)" in as_text(summary)
    assert "<mine>" not in as_html(summary)
    assert "none gave no full parse of 12 tunes, so the grammarless model stood in" in found.warnings


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"taggers": {"best": tonics}}, "'best' is taken"),
        ({"taggers": {"a": tonics}, "trainers": {"a": tonics}}, "'a' is taken"),
        ({"trainers": {"a": lambda tunes: None}}, "the trainer 'a' to return a tagger"),
        ({"taggers": {"a": lambda chords: []}}, "a, '.*expected entries for"),
        ({}, "nothing to score"),
    ],
)
def test_wrong_taggers_are_explained(settings, message, tunes):
    with pytest.raises(jazzhmm.JazzError, match=message):
        jazzhmm.cross_validate(tunes, [], **settings)


def test_a_trained_model_is_scored_as_it_stands(tunes, trained):
    found = jazzhmm.evaluate(tunes[6:], ["best"], model=trained)
    assert [s.analysis for s in found.systems["best"]] == [jazzhmm.analyse(t.chart, model=trained) for t in tunes[6:]]
    assert (found.folds, found.seen, found.warnings) == (0, 0, ())


def test_its_training_tunes_are_known_in_any_key_and_under_any_title(tunes, trained):
    moved = replace(tunes[0], chart=replace(transposed(tunes[0].chart, 3), title="Other"))
    found = jazzhmm.evaluate([moved, *tunes[5:8]], ["best"], model=trained)
    assert found.warnings == ("the model was trained on 2 of these 4 tunes, so this is no held-out score",)


def test_a_model_with_no_record_of_its_tunes(tunes, trained):
    older = replace(trained, trained_on=())
    assert jazzhmm.evaluate(tunes[:6], ["best"], model=older).seen == 6
    unknown = jazzhmm.evaluate(tunes[6:], ["best"], model=older)
    assert unknown.seen is None
    assert "may be among them" in unknown.warnings[0]
    assert jazzhmm.evaluate(tunes[6:], ["best"]).seen == 6


def test_the_packaged_model_knows_the_reference_corpus(reference):
    assert jazzhmm.evaluate(reference, ["best"]).seen == 76


def test_the_command(tunes, trained, tmp_path, monkeypatch):
    def run(*arguments):
        command = ["evaluate", "--model", "m.npz", "--corpus", "one.txt", *arguments]
        return CliRunner().invoke(main, command, catch_exceptions=False)

    monkeypatch.chdir(tmp_path)
    jazzhmm.save_model(trained, "m.npz")
    (tmp_path / "one.txt").write_text(write_columns(tunes[:1]))
    result, summary = run(), json.loads(run("--format", "json").stdout)
    assert "Scores of m.npz as it stands, with no folds" in result.stdout
    assert "no held-out score" in result.stderr
    assert "no held-out score" in run("--format", "html").stdout
    assert (summary["folds"], summary["model"], summary["seen_tunes"]) == (0, "m.npz", 1)
    assert summary["systems"]["best"]["f"] == jazzhmm.evaluate(tunes[:1], ["best"], model=trained).scores("best")["f"]
    for option in (["--order", "2"], ["--split", "1"], ["--also-train", "bundled"], ["--against", "packaged"]):
        refused = run(*option)
        assert refused.exit_code == 2
        assert f"does not go with {option[0]}" in refused.stderr
    assert run("--output", "m.npz", "--format", "json").exit_code == 2


def test_a_tune_is_found_though_its_form_is_written_twice(tunes):
    chart = tunes[0].chart
    twice = as_chart(transposed(chart, 5).chords * 2)
    assert not same_tunes([twice], [chart]).any()
    assert shared_passages([twice, as_chart("C")], [chart]).tolist() == [[1], [0]]


@pytest.mark.slow
def test_the_trial_of_fitting_leaves_out_each_test_tune(tunes, grammar):
    gold = gold_analyses(tunes[:2], grammar)
    trial = fitting.Trial(gold, [as_chart(transposed(gold[0].chart, 2).chords * 2), as_chart("Cm Db Cm")])
    assert trial.sizes == [1, 2]
    _, unfitted, written, *others = trial.rows()
    assert unfitted[3] == pytest.approx(jazzhmm.cross_validate(tunes[:2], ["backoff"]).scores("backoff")["f"])
    assert written[2] != unfitted[2]
    assert len(others) == 4
