"""The table of formats, from Python and from the command."""

import json
import os
import subprocess
import sys
import weakref
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import closed

import jazzhmm
from jazzhmm.ccg.grammar import parse_grammar
from jazzhmm.cli import main
from jazzhmm.writers import FORMATS, encoded, parts
from jazzhmm.writers.text import write_text

CADENCE = "Title: Café\nDm7 Db7 | Cmaj7"
FOR_ONE = [name for name, found in FORMATS.items() if found.one_tune]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main, ["analyse", "--chords", CADENCE, *arguments], catch_exceptions=False)


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("a.HTM", "html"),
        ("a.html", "html"),
        ("a.svg", "svg"),
        ("a.csv", "csv"),
        ("a.jams", "jams"),
        ("a.xml", "musicxml"),
    ],
)
def test_the_command_and_python_write_the_same(file, name):
    analysis = jazzhmm.analyse(CADENCE)
    jazzhmm.write(analysis, "b" + file)
    assert run("--output", file).exit_code == 0
    written = [Path(path).read_text("utf-8-sig") for path in (file, "b" + file)]
    assert [*written, run("--format", name).stdout] == [jazzhmm.render([analysis], name)] * 3


@pytest.mark.parametrize("name", FORMATS)
def test_analyses_without_a_parse_are_written(name, dense):
    unparsed = jazzhmm.analyse("Title: Dense\nCdim7", "parser", grammar=parse_grammar(closed()))
    assert unparsed.source == "none"
    for analysis in (unparsed, jazzhmm.analyse(dense.chart, "grammarless")):
        assert b"Dense" in encoded(jazzhmm.render(analysis, name))


@pytest.mark.parametrize("name", FOR_ONE)
def test_a_format_for_one_tune_refuses_a_second_at_once(name, dense):
    taken = count()
    with pytest.raises(jazzhmm.JazzError, match="holds one tune"):
        jazzhmm.write((dense for _ in taken), "out", name)
    assert (next(taken), os.listdir()) == (2, [])
    result = run("--chords", "C", "--format", name)
    assert (result.exit_code, result.stdout) == (2, "")


def test_a_folder_gets_a_file_for_each_tune_and_loses_none():
    arguments = ["--chords", "Title: ../it's a/b\nC", "--chords", CADENCE, "--format", "musicxml", "--output", "out/"]
    assert run(*arguments).exit_code == 0
    assert sorted(os.listdir("out")) == ["0001-Café.musicxml", "0002-its-a-b.musicxml", "0003-Café.musicxml"]
    assert [len(chart.chords) for chart in jazzhmm.read("out")] == [3, 1, 3]


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize("name", FORMATS)
def test_an_interrupted_folder_is_finished_by_the_same_call(name, dense):
    analyses = [jazzhmm.analyse(CADENCE), dense]

    def interrupted():
        yield analyses[0]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        jazzhmm.write(interrupted(), "out/", name)
    Path("out/.jazzhmm-0123456789ab.partial").write_text("as a killed run leaves")
    for folder in ("out/", "whole/"):
        jazzhmm.write(analyses, folder, name)
    assert contents("out") == contents("whole")
    assert len(contents("out")) == 2


@pytest.mark.parametrize("name", ["notes.txt", "0001-Café.jams", "0001-Other.jams", "0001-Café.svg"])
def test_a_folder_with_a_file_of_the_users_is_left_alone(name):
    os.mkdir("out")
    Path("out", name).write_text("mine")
    result = run("--chords", "C", "--format", "jams", "--output", "out")
    assert (result.exit_code, "not empty" in result.stderr, name in result.stderr) == (2, True, True)
    assert contents("out") == {name: b"mine"}


def test_a_tune_too_long_for_musicxml_is_refused_and_a_folder_gets_the_others():
    chords = [{"symbol": "C7", "duration": 99_000}] * 3
    Path("long.json").write_text(json.dumps({"title": "Long", "beats_per_bar": 64, "chords": chords}))
    result = run("long.json", "--song", "Long", "--output", "long.musicxml")
    assert (result.exit_code, "limit of 250,000 beats" in result.stderr, os.listdir()) == (2, True, ["long.json"])
    result = run("long.json", "--format", "musicxml", "--output", "out/")
    assert (result.exit_code, os.listdir("out")) == (1, ["0002-Café.musicxml"])
    assert "'Long': more than the limit" in result.stderr


@pytest.mark.parametrize("name", ["csv", "jsonl", "json", "html"])
def test_writers_stream_and_keep_no_tunes(name):
    analysis, made = jazzhmm.analyse(CADENCE), []

    def endless():
        while True:
            made.append(weakref.ref(copy := replace(analysis)))
            yield copy

    stream = parts(endless(), name)
    assert len(list(islice(stream, 40))) == 40
    assert sum(reference() is not None for reference in made) <= 4 < len(made) <= 40


def test_tunes_are_numbered_as_they_are_joined():
    untitled = [jazzhmm.analyse("Dm7 G7 | C")] * 3
    for name, line in (("chart", "Title: Tune {}\n"), ("corpus", "title: Tune {}\n"), ("html", ' id="tune-{}"')):
        text = jazzhmm.render(untitled, name)
        assert [text.count(line.format(number)) for number in (1, 2, 3, 4)] == [1, 1, 1, 0]
    assert jazzhmm.render(untitled, "text") == "".join(write_text(untitled))


def test_unknown_formats_are_named(dense):
    with pytest.raises(jazzhmm.JazzError, match="no format 'pdf'"):
        jazzhmm.render(dense, "pdf")
    with pytest.raises(jazzhmm.JazzError, match=r"a\.pdf: cannot tell the format"):
        jazzhmm.write(dense, "a.pdf")


def test_standard_output_is_utf_8_in_any_locale():
    command = [sys.executable, "-m", "jazzhmm", "analyse", "--chords", CADENCE, "--format", "svg"]
    output = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert all(word in output.stdout.decode() for word in ("Café", "D♭"))
