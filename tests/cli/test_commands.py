import json
import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import ROOT, closed, without

import jazzhmm
from jazzhmm.cli import main
from jazzhmm.errors import JazzWarning
from jazzhmm.writers import FORMATS

FEW = str(ROOT / "corpus" / "standards.tunes")
CADENCE = "Dm7 G7 | Cmaj7"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)


def test_the_table():
    result = run("analyse", "--chords", "Dm7 Db7 | Cmaj7", "--show", "table")
    assert (result.exit_code, result.stderr) == (0, "")
    assert [" ".join(line.split()) for line in result.stdout.splitlines()[-2:]] == [
        "Db7 dominant G (1, 0) Cmaj7, bar 2 Dom-tritone tritone substitute",
        "2 Cmaj7 tonic C (0, 0) Ton tonic",
    ]


def test_every_way_in_gives_what_python_does():
    expected = jazzhmm.analyse(CADENCE).to_dict()
    Path("tune").write_text(CADENCE)
    Path("tune.json").write_text(json.dumps([expected]))
    for arguments in (["--chords", CADENCE], ["tune"], ["tune.json"], ["-"], []):
        file = {"file": arguments[0]} if arguments in (["tune"], ["tune.json"]) else {}
        assert json.loads(run("analyze", *arguments, "--format", "json", stdin=CADENCE).stdout) == [expected | file]


def test_the_ending_of_the_output_sets_the_format():
    result = run("analyse", "--chords", CADENCE, "--chords", "C", "--output", "out.jsonl")
    assert (result.exit_code, result.stdout) == (0, "")
    assert [len(json.loads(line)["chords"]) for line in Path("out.jsonl").read_text().splitlines()] == [3, 1]


def test_one_bad_tune_does_not_stop_the_others():
    tunes = [{"title": title, "chords": [{"symbol": symbol}]} for title, symbol in ("aC", "bX", "cF")]
    result = run("analyse", "--format", "json", stdin=json.dumps(tunes))
    assert (result.exit_code, [tune["title"] for tune in json.loads(result.stdout)]) == (1, ["a", "c"])
    assert result.stderr == "jazzhmm: standard input, tune 2, 'b': chord 1: 'X' is not a chord\n"


def test_a_missing_file_does_not_stop_the_others():
    result = run("analyse", "missing.txt", "--chords", "C", "--format", "json")
    assert (result.exit_code, len(json.loads(result.stdout))) == (2, 1)


def test_a_tune_that_the_parser_cannot_read_is_written_and_named():
    Path("closed.ccg").write_text(closed(), encoding="utf-8")
    result = run("analyse", "--chords", "Cdim7", "--grammar", "closed.ccg", "--system", "parser", "--format", "jsonl")
    assert (result.exit_code, json.loads(result.stdout)["source"]) == (1, "none")
    assert "tune 1: no full parse" in result.stderr


def test_a_title_cannot_drive_the_terminal():
    result = run("analyse", stdin=json.dumps({"title": "\x1b[2Ja\nb\ud800", "chords": [{"symbol": "C"}]}))
    assert result.stdout.startswith(r"\x1b[2Ja\nb\ud800" + "\nKey: C major")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analyse", "--chords", "Dm7 | Xyz"], "--chords, line 1, column 7, bar 2: 'Xyz' is not a chord"),
        (["analyse", "--chords", ""], "--chords: no chords to analyse"),
        (["analyse", "empty.txt"], "empty.txt: no chords to analyse"),
        (["analyse", "missing.txt"], "missing.txt: cannot read it: No such file"),
        (["analyse", "--chords", "C", "--model", "corpus.txt"], "corpus.txt: not a jazzhmm model"),
        (["analyse", "--chords", "C", "--output", "no/out.json"], "no/out.json: cannot write it"),
        (["analyse", "--chords", "C", "--output", "out.pdf"], "out.pdf: cannot tell the format"),
        (["analyse", "empty.txt", "--output", "./empty.txt"], "./empty.txt: this is also an input"),
        (["analyse", "--chords", "C", "--show", "path", "--format", "json"], "--show adds to text, not to json"),
        (["analyse", "--chords", "C", "--floor", "3"], "the floor must be from 0 to 1"),
        (["train", "--corpus", "corpus.txt", "--output", "m.npz"], "corpus.txt, line 3: 1 duration for 2 chords"),
        (["train", "--corpus", "corpus.txt", "--output", "corpus.txt"], "corpus.txt: this is also an input"),
        (["evaluate", "--corpus", "empty.txt"], "empty.txt: no annotated tunes"),
        (["analyse", "G7 C"], "G7 C: cannot read it: No such file or directory; typed chords go after --chords"),
        (["evaluate", "--corpus", "bundled", "--corpus", "corpus.txt"], "evaluate takes one --corpus"),
        (["analyse", "--chords", "G7 C", "--pin", "3=T"], "--pin 3=T: no chord sounds at bar 3"),
        (["analyse", "--chords", "G7 C", "--pin", "1:5=T"], "--pin 1:5=T: no chord sounds at bar 1, beat 5"),
        (["analyse", "--chords", "G7 C", "--pin", "T"], "'T' is not a pin"),
        (["analyse", "--chords", "G7 C", "--pin", "1=Dmo"], "'Dmo' is not T, D, S or an entry"),
        (["analyse", "--chords", "G7", "--chords", "C", "--pin", "1=T"], "--pin is for one tune"),
        (["analyse", "--chords", "G7 C", "--key", "X"], "'X' is not a key"),
        (["analyse", "--chords", "G7 C", "--top", "2", "--system", "parser"], "only the system best"),
        (["evaluate", "--order", "4"], "the order must be 1, 2 or 3"),
    ],
)
def test_a_mistake_gets_one_line(arguments, message):
    Path("empty.txt").touch()
    Path("corpus.txt").write_text("Chords for 'x'\nG7 C\n4\nDom Ton\n")
    result = run(*arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert result.stderr.startswith(f"jazzhmm: {message}")


def test_a_fault_in_the_grammar_shows_its_caret():
    Path("my.ccg").write_text("class a = major\n")
    assert run("evaluate", "--grammar", "my.ccg").stderr.splitlines() == [
        "jazzhmm: my.ccg:1:11: there is no chord quality major (did you mean maj?)",
        "class a = major",
        "          ^",
    ]


def test_a_trained_model_is_used():
    Path("mine.tunes").write_text("title: Tonics\n" + "G7 | C\nTon | Ton\n" * 20)
    assert run("train", "--corpus", "mine.tunes", "--corpus", "mine.tunes", "--output", "m.npz").exit_code == 0
    result = run("analyse", "--chords", "G7 C", "--model", "m.npz", "--format", "jsonl")
    assert [chord["category"] for chord in json.loads(result.stdout)["chords"]] == ["Ton", "Ton"]


def test_a_named_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert run("analyse", "--chords", "C", "--format", "jsonl", "--output", "pipe").exit_code == 0
        assert json.loads(pipe.read())["source"] == "parser"
    assert Path("pipe").is_fifo()


def test_options_that_the_system_has_no_use_for_get_a_warning():
    best, backoff = (run("analyse", "--chords", "G7 C", "--floor", "0.01", "--system", s) for s in ("best", "backoff"))
    assert ("change nothing" in best.stderr, backoff.stderr) == (True, "")


def test_key_top_and_pins():
    def chords(*more):
        return json.loads(run("analyse", "--chords", "C | E7 | Am7 D7 | G", "--format", "jsonl", *more).stdout)

    assert chords("--key", "f# minor")["key"] == {"tonic": 6, "mode": "minor"}
    assert len(chords("--top", "3")["alternatives"]) == 2
    assert [chords("--pin", f"3={pin}")["chords"][2]["function"] for pin in "TD"] == ["T", "D"]
    assert chords("--pin", "3:4=Ton")["chords"][3]["category"] == "Ton"


@pytest.fixture
def many(bundled):
    """Tunes for more than one worker's chunk. A broken one, and some with no title, test how they are numbered."""
    charts = []
    for number, tune in enumerate(bundled[:40]):
        chords = [{"symbol": chord.symbol} for chord in tune.chart.chords[:8]]
        charts.append({"title": tune.chart.title if number % 5 else "", "chords": chords})
    charts.insert(3, {"chords": [{"symbol": "Xyz"}]})
    Path("many.jsonl").write_text("\n".join(map(json.dumps, charts)))
    with pytest.warns(JazzWarning, match="line 4"):
        return [jazzhmm.analyse(chart) for chart in jazzhmm.read("many.jsonl")]


@pytest.mark.sample
@pytest.mark.parametrize("format_name", FORMATS)
def test_jobs_change_no_byte(format_name, many):
    def written(name):
        return [(file.name, file.read_bytes()) for file in sorted(Path(name).rglob("*"))]

    name = "{}/" if FORMATS[format_name].one_tune else "{}/all"
    for folder in ("python", "1", "2"):
        Path(folder).mkdir()
    jazzhmm.write(many, name.format("python"), format_name)
    for jobs in "12":
        result = run("analyse", "many.jsonl", "--format", format_name, "--jobs", jobs, "-o", name.format(jobs))
        assert (result.exit_code, "line 4" in result.stderr) == (1, True)
    assert written("2") == written("1") == written("python") != []


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="only a forked worker inherits the patch")
def test_jobs_draw_in_the_workers(many, monkeypatch):
    monkeypatch.setattr("jazzhmm.writers.page.article", lambda *_: f"<p>drawn by {os.getpid()}</p>")
    one, two = (run("analyse", "many.jsonl", "--format", "html", "--jobs", jobs).stdout for jobs in "12")
    assert one.count(f"drawn by {os.getpid()}<") == two.count("drawn by") > 0
    assert f"drawn by {os.getpid()}<" not in two


def test_one_typed_tune_loads_only_what_it_uses():
    code = "import sys, jazzhmm.cli; jazzhmm.cli.main.main(standalone_mode=False)"
    code = f"import atexit, sys; atexit.register(lambda: print(*sys.modules)); {code}"
    done = subprocess.run([sys.executable, "-c", code, "analyse", "--chords", CADENCE], capture_output=True, text=True)
    loaded = set(done.stdout.split())
    unused = "readers.titles readers.json writers.data writers.folder writers.page analysis.table"
    assert "jazzhmm.writers.text" in loaded
    assert not loaded & {"concurrent.futures", "multiprocessing", *(f"jazzhmm.{name}" for name in unused.split())}


def test_evaluate_works_offline_and_says_which_scores_these_are():
    text = run("evaluate", "--system", "grammarless").stdout
    assert text.startswith("Corpus: bundled")
    assert "model-labelled. These are not the reference scores" in text
    assert "2011" not in text


@pytest.mark.slow
def test_an_edit_to_the_grammar_changes_the_evaluation():
    Path("plain.ccg").write_text(without("coordination"), encoding="utf-8")
    before, after = (
        run("evaluate", "--corpus", FEW, "--system", "parser", "--system", "grammarless", "--format", "json", *more)
        for more in ([], ["--grammar", "plain.ccg"])
    )
    old, new = (json.loads(result.stdout)["systems"] for result in (before, after))
    assert new["parser"]["dependency_f"] < old["parser"]["dependency_f"]
    assert new["grammarless"] == old["grammarless"]
    assert {"precision", "recall", "f", "dependency_f", "coverage"} <= set(old["parser"])
    assert "stays the gold one" in after.stderr


def test_help_loads_no_heavy_library():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "jazzhmm", "--help"], capture_output=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert b"analyse" in done.stdout
    assert not loaded & {"numpy", "torch", "lark", "numba"}


def test_a_pin_shows_the_table_unless_something_else_is_shown():
    def text(*more):
        return run("analyse", "--chords", "C7 | F7 | Bb7 | Ebmaj7", "--pin", "1=T", *more).stdout

    assert text() == text("--show", "table")
    assert "1 C7 tonic" in " ".join(text().split())
    assert "Entries" not in text("--show", "roles")
