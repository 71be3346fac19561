"""What release 0.1.0 wrote still opens whole, and the names that its manual shows still work."""

import json
import re
import shutil
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import ROOT

import jazzhmm
from jazzhmm.cli import main
from jazzhmm.corpora.columns import write_columns
from jazzhmm.errors import JazzWarning
from jazzhmm.evaluation.report import as_text
from jazzhmm.evaluation.report_page import as_html

FILES = Path(__file__).with_name("0.1.0")
EXAMPLES = re.findall(r"^```python\n(.*?)^```", (FILES / "manual.md").read_text("utf-8"), re.M | re.S)


def stored(name):
    text = (FILES / name).read_text("utf-8")
    return [json.loads(line) for line in text.splitlines()] if name.endswith(".jsonl") else json.loads(text)


def fields(data, prefix=""):
    """The path of every field in some JSON data, such as `.chords.symbol`."""
    if isinstance(data, list):
        return {path for item in data for path in fields(item, prefix)}
    if isinstance(data, dict):
        return {prefix, *(path for name, value in data.items() for path in fields(value, f"{prefix}.{name}"))}
    return {prefix}


def assert_same_parse(found, expected):
    """Keys and numerals are not stored in a model, so they may improve."""
    assert (found["source"], found["path"]) == (expected["source"], expected["path"])
    assert found["probability"] == pytest.approx(expected["probability"])
    for name in ("category", "resolves_to", "confidence"):
        assert [c[name] for c in found["chords"]] == pytest.approx([c[name] for c in expected["chords"]])


@pytest.mark.parametrize("name", ["packaged", "edited"])
def test_a_model_gives_what_it_gave_and_so_does_its_saved_copy(name, tmp_path):
    model = jazzhmm.load_model(FILES / f"{name}.npz")
    jazzhmm.save_model(model, tmp_path / "copy.npz")
    charts = {chart.title: chart for chart in jazzhmm.read(FILES / "charts.txt")}
    assert len(stored(f"{name}.jsonl")) == 6
    for loaded in (model, jazzhmm.load_model(tmp_path / "copy.npz")):
        for expected in stored(f"{name}.jsonl"):
            assert_same_parse(
                jazzhmm.analyse(charts[expected["title"]], expected["system"], model=loaded).to_dict(), expected
            )


def test_a_model_keeps_its_grammar_and_options():
    model = jazzhmm.load_model(FILES / "edited.npz")
    assert model.grammar.text == (FILES / "edited.ccg").read_text("utf-8")
    assert model.smoothing == jazzhmm.Smoothing(order=3, cutoff=1)


def test_a_grammar_has_no_findings():
    result = CliRunner().invoke(main, ["grammar", "check", str(FILES / "edited.ccg")])
    assert result.stdout.endswith("no findings in 42 entries, 6 combinators, 46 examples\n")
    assert jazzhmm.load_grammar(FILES / "edited.ccg").entries["Vsus4"].weight == 3


def test_a_corpus_in_sheets_derives_the_analyses_that_it_was_drafted_from():
    tunes = jazzhmm.load_corpus(FILES / "sheets.tunes")
    for tune, analysis in zip(tunes, stored("analyses.json"), strict=True):
        path = tune.derive(jazzhmm.load_grammar()).interpret().path
        assert [point[:3] for point in path] == [(p["x"], p["y"], p["function"]) for p in analysis["path"]]
        assert (tune.chart.title, tune.key) == (analysis["title"], analysis["key_name"])
        assert tune.chart.start + sum(tune.chart.durations) == sum(chord["duration"] for chord in analysis["chords"])


def test_a_corpus_in_columns_is_written_back_as_it_was():
    assert write_columns(jazzhmm.load_corpus(FILES / "columns.txt")) == (FILES / "columns.txt").read_text("utf-8")


def test_an_analysis_opens_as_its_chart_and_has_lost_no_field():
    charts = jazzhmm.read(FILES / "analyses.json")
    assert charts == jazzhmm.read(FILES / "charts.txt")
    assert fields(stored("analyses.json")) <= fields([jazzhmm.analyse(chart, top=2).to_dict() for chart in charts])


@pytest.mark.slow
def test_an_evaluation_is_still_reported_and_has_lost_no_field(monkeypatch):
    summary = stored("evaluation.json")
    for report in (as_text(summary), as_html(summary)):
        assert f"{summary['systems']['best']['f']:.2f}" in report
        assert "derives only under the new grammar" in report
    monkeypatch.chdir(FILES)
    command = "evaluate --corpus columns.txt --grammar edited.ccg --against packaged --epochs 2 --format json"
    assert fields(summary) <= fields(json.loads(CliRunner().invoke(main, command.split()).stdout))


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_of_the_manual(example, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copy(FILES / "edited.ccg", tmp_path / "my.ccg")
    monkeypatch.chdir(tmp_path)
    assert "assert " in example
    exec(example, {})


@pytest.mark.parametrize(
    ("module", "names"),
    [
        ("jazzhmm", "Analysis Chart Grammar JazzError Learning Model ParserOptions Smoothing"),
        ("jazzhmm", "analyse analyse_many load_corpus load_grammar load_model read render save_model train write"),
        ("jazzhmm.corpora.columns", "write_columns"),
        ("jazzhmm.evaluation.benchmark.__main__", "main"),
        ("jazzhmm.evaluation.study", "main"),
        ("jazzhmm.evaluation.treebank", "main"),
        ("jazzhmm.models.observations", "ALPHABET"),
        ("jazzhmm.models.packaged", "build"),
        ("jazzhmm.parsing.trellis", "Trellis"),
        ("jazzhmm.readers", "as_chart tunes_at"),
    ],
)
def test_the_import_paths_in_the_prose(module, names):
    assert {*names.split()} <= {*dir(import_module(module))}


def test_the_attributes_in_the_prose():
    from jazzhmm.parsing.cky import parse
    from jazzhmm.readers import tunes_at

    model, analysis = jazzhmm.load_model(), jazzhmm.analyse("Dm7 G7 | C", top=2)
    lattice = model.supertagger.lattice("G7 C")
    hmm = "hmm labels states encode viterbi posteriors log_likelihood sample stand_ins"
    batches = "viterbi_batch posteriors_batch log_likelihood_batch"
    for thing, names in [
        (model.supertagger, f"{hmm} {batches} lattice"),
        (model.grammarless, f"{hmm} {batches} path"),
        (model.grammarless.labels[0], "x y function"),
        (model.grammar, "sign signs combine examples verify moves.misfits"),
        (lattice, "probabilities scores pairs coordinations openings closings contexts ranked"),
        (parse(model.grammar, lattice), "sign score total failure"),
        (analysis, "source path dependencies derivation probability alternatives warnings roles to_dict"),
        (analysis.explanation, "key key_name areas comments two_fives implied_target spell"),
        (analysis.explanation.areas[0], "start stop key name"),
        (analysis.explanation.comments[0], "numeral key role scale point substitute delayed turnaround"),
        (analysis.chart, "chords warnings written_form"),
        (next(tunes_at(str(FILES / "charts.txt"))), "title read"),
        (jazzhmm.ParserOptions(), "scoring ratio floor beam threshold width time_limit"),
        (jazzhmm.Learning(), "seed epochs without"),
    ]:
        for name in names.split():
            reduce(getattr, name.split("."), thing)
    assert [comment.point for comment in analysis.explanation.comments] == ["D", "G", "C"]
    assert model.grammar.moves.misfits == ()


def test_read_still_warns_of_a_tune_that_it_skips(tmp_path):
    (tmp_path / "two.txt").write_text("Title: Good\n| G7 | C |\n\nTitle: Bad\n| G7 | Xyz |\n")
    with pytest.warns(JazzWarning, match="Xyz"):
        assert [chart.title for chart in jazzhmm.read(tmp_path / "two.txt")] == ["Good"]
