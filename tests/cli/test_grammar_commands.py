import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import TWO_STEPS, closed

from jazzhmm.cli import main


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def explain(chords, entries, *more):
    return run("grammar", "explain", "--chords", chords, "--entries", entries, *more)


def test_init_copies_the_grammar_but_never_over_an_edit(grammar):
    assert run("grammar", "init", "my.ccg").exit_code == 0
    assert Path("my.ccg").read_text("utf-8") == grammar.text
    Path("my.ccg").write_text("mine")
    assert (run("grammar", "init", "my.ccg").exit_code, Path("my.ccg").read_text()) == (2, "mine")


def test_check_exits_1_on_a_finding_and_2_on_no_file():
    Path("my.ccg").write_text("class a = major\nclass b\n")
    result = run("grammar", "check", "my.ccg")
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (1, "my.ccg: 2 findings")
    assert run("grammar", "check", "missing.ccg").exit_code == 2


@pytest.mark.parametrize(
    ("arguments", "heavy"), [(["check"], {"numba", "torch", "scipy"}), (["explain", "--chords", "G7 C"], {"torch"})]
)
def test_the_tools_load_no_heavy_library(arguments, heavy):
    command = [sys.executable, "-X", "importtime", "-m", "jazzhmm", "grammar", *arguments]
    done = subprocess.run(command, capture_output=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "lark" in loaded
    assert not loaded & heavy


def test_show_counts_uses(grammar):
    Path("my.ccg").write_text(grammar.text + TWO_STEPS + "weight 2", encoding="utf-8")
    Path("c.tunes").write_text("title: A\nG7 G7 C\nDom (Dom) Ton\ntitle: B\nG7 F\nDom Ton\n")
    lines = run("grammar", "show", "my.ccg", "--corpus", "c.tunes").stdout.splitlines()
    rows = {cells[0]: cells[1:] for cells in (re.split(r"\s\s+", line) for line in lines)}
    assert rows["Dom"][:5] == ["3", "2", "dom, min7", "I:D /c IV:D|T", "λx.leftonto(x)"]
    assert rows["Sus-Rep"][:4] == ["0", "0", "sus", "V:D / V:D"]
    assert rows["Sus"][4].endswith("weight 2")
    assert rows["coordination"][:3] == ["1", "1", "&"]
    assert "1 cannot be derived" in lines[1]


@pytest.mark.parametrize(
    ("chords", "entries", "labels"),
    [
        ("Db7 N.C. C", "", "Dom-tritone Ton >"),
        ("Db7 C", "T _", "Ton Ton +"),
        ("G7 G7 C", "Dom (Dom) Ton", "Dom Dom Ton & >"),
        ("Dm7 G7 Dm7 G7 C", "Dom Dom Dom Dom Ton", "Dom Dom Dom Dom Ton >B >B & >"),
    ],
)
def test_explain_obeys_its_entries(chords, entries, labels):
    result = explain(chords, entries)
    assert (result.exit_code, re.findall(r"─ (\S+)", result.stdout)) == (0, labels.split())


@pytest.mark.parametrize(
    ("chords", "entries", "spans", "mismatch"),
    [
        ("Dm7 G7 Dm7 G7 F Bb", "Dom Dom Dom Dom Ton _", ["1–4", "5–6"], "X = C:D|T, Y = F:T"),
        ("G7 Fm7 Bb7 C", "Dom (Dom Dom) Ton", ["1", "2–3", "4"], "coordination: it needs X overlaps Z"),
        ("F C", "Colour-IVb Ton", ["1", "2"], "Piece 1 needs C:T before it"),
        ("C G7", "Ton Dom-Rep", ["1", "2"], "end while piece 2 awaits G:D"),
        ("G7 C", "Dom Ton)", ["1–2"], "this bracket closes no conjunct"),
    ],
)
def test_explain_shows_the_pieces_of_a_failed_parse(chords, entries, spans, mismatch):
    result = explain(chords, entries)
    assert (result.exit_code, re.findall(r"^Piece \d, chords? (\S+)", result.stdout, re.M)) == (1, spans)
    assert mismatch in result.stdout


def test_explain_finds_pieces_with_no_pins():
    Path("my.ccg").write_text(closed(), encoding="utf-8")
    result = run("grammar", "explain", "my.ccg", "--chords", "Dm7 G7 C Cdim7", "--output", "out.tex")
    assert result.exit_code == 1
    assert Path("out.tex").read_text().count(r"\begin{tabular}") == 2


@pytest.mark.parametrize(
    ("entries", "message"),
    [("Dom", "1 entry for 2 chords"), ("Dm Ton", "did you mean Dom"), ("_ (Ton)", "brackets need an entry for every")],
)
def test_explain_refuses_bad_entries(entries, message):
    result = explain("G7 C", entries)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_draft_is_checked_and_a_wrong_correction_is_named():
    assert run("analyse", "--chords", "Dm7 G7 | C", "--chords", "C7 F", "--output", "mine.tunes").exit_code == 0
    assert run("corpus", "check", "mine.tunes").stdout == "2 of 2 tunes derived under jazz.ccg\n"
    Path("mine.tunes").write_text(Path("mine.tunes").read_text().replace("Dom Dom", "Dom Subdom"))
    result = run("corpus", "check", "mine.tunes")
    assert (result.exit_code, "'Tune 1', chord 1" in result.stdout, "1 of 2" in result.stdout) == (1, True, True)


def test_a_draft_that_leaves_a_tune_out_exits_1():
    result = run("analyse", "--chords", "G7 C", "--system", "grammarless", "--format", "corpus")
    assert (result.exit_code, "left out" in result.stderr) == (1, True)


def test_explain_hears_a_passing_bass_as_an_analysis_does():
    result = explain("C/E C/D C", "Ton-Rep Ton-Rep Ton")
    assert result.exit_code == 0
    assert "sus" not in result.output
