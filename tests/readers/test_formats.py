"""What holds for every format."""

import json
import pickle
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT

import jazzhmm
from jazzhmm.errors import JazzError, JazzWarning
from jazzhmm.music.chart import Chart
from jazzhmm.readers import as_chart, read_each
from jazzhmm.readers.formats import find_tunes

TYPED = "Title: Turnaround\n[A]\n|: Cmaj7 A7 | Dm7 G7 :| C6 | % |"
SAME_TUNE = {
    "text": TYPED,
    "ireal": "irealbook://Turnaround=Nobody=Swing=C=n={*AT44C^7 A7 |D-7 G7 }C6   | x  Z",
    "musicxml": (ROOT / "examples/turnaround.musicxml").read_text("utf-8"),
    "chordpro": "{title: Turnaround}\n{sog}\n|: Cmaj7 . A7 . | Dm7 . G7 . :| C6 . . . | % . |.\n{eog}",
    "humdrum": "!!!OTL: Turnaround\n**jazz\n*>[A,A,B]\n*M4/4\n*>A\n2C:maj7\n2A7\n=\n2D:min7\n2G7\n*>B\n1C6\n=\n1C6\n*-",
    "json": json.dumps(jazzhmm.analyse(as_chart(TYPED)).to_dict()),
}
SAMPLES = SAME_TUNE | {
    "lab": "0.0 1.5 C:min7(9)/b3\n1.5 2.0 N",
    "jams": '{"annotations": [{"namespace": "chord", "data": [{"time": 0, "duration": 1, "value": "C:7"}]}]}',
}


@pytest.mark.parametrize("text", SAME_TUNE.values(), ids=SAME_TUNE)
def test_the_same_tune_gets_the_same_analysis(text):
    """Humdrum needs a second section to end its repeat, and sections sway a key's certainty a little."""

    def analysed(text):
        found = jazzhmm.analyse(text).to_dict()
        return (
            found["title"],
            found["path"],
            [chord | {"written": "", "certainty": round(chord["certainty"], 1)} for chord in found["chords"]],
        )

    assert analysed(text) == analysed(TYPED)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_format_is_found_by_content_and_its_tunes_pickle(name, encoding):
    (tune,) = find_tunes(SAMPLES[name].replace("\n", "\r\n").encode(encoding), "a.txt")
    chart = pickle.loads(pickle.dumps(tune)).read()
    assert [pickle.loads(pickle.dumps(chart))] == read_each(SAMPLES[name], "a.txt", name)


def test_read_skips_a_broken_tune_unless_it_is_the_only_one(tmp_path):
    (tmp_path / "bad.txt").write_text("C | Q7")
    with pytest.raises(JazzError, match="'Q7' is not a chord"):
        jazzhmm.read(tmp_path)
    (tmp_path / "good.txt").write_text("C")
    with pytest.warns(JazzWarning, match="'Q7' is not a chord"):
        assert [chart.title for chart in jazzhmm.read(tmp_path)] == ["good"]


@pytest.mark.parametrize("text", ["<html><p>C G</p></html>", "{\\rtf1 C G}", "%PDF-1.4\nC", "import os\nprint(1)"])
def test_a_file_that_is_no_chart_says_so(text):
    assert "not a chord chart" in str(*read_each(text, "a"))


def test_a_corpus_is_not_misread_as_a_typed_chart():
    (error,) = read_each("title: A\n\n| [C] G7  | C   |\n|     Dom | Ton |\n", "a.tunes")
    assert str(error).startswith("a.tunes: not a chord chart but a corpus")


def test_typed_chords_load_no_other_reader():
    code = "import sys, jazzhmm.readers; jazzhmm.readers.as_chart('Dm7 G7 | C'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "readers.text" in loaded
    assert not re.search(r"ftfy|xml|msgspec|readers\.(ireal|chordpro|humdrum|timed)", loaded)


@pytest.mark.parametrize(("name", "libraries"), [("json", ["msgspec"]), ("musicxml", ["defusedxml"]), ("jams", [])])
def test_a_format_loads_only_its_own_library(name, libraries):
    code = "import sys, jazzhmm.readers; jazzhmm.readers.read_each(sys.stdin.buffer.read()); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], input=SAMPLES[name].encode(), capture_output=True, check=True)
    assert [each for each in ("msgspec", "defusedxml") if each in loaded.stdout.decode().split()] == libraries


SCRAPS = [
    *'|%/(),:=-#{}[]<>\n\t *"01N~x.♭',
    *("-1", "1e999", "null", "[]", "true", "|:", ":|", "1.", "2.", "%%", "x3", "r", "Q", "W", "T00", "N2", "**jazz"),
    *("D.S. al Coda", "D.C. al 2nd ending", "Fine", "Coda", "Time: ", "Key: ", "{chorus}", "Am"),
]


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=120)
@given(st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 3), st.sampled_from(["", *SCRAPS])), max_size=5))
def test_damaged_input_gives_a_chart_or_our_error(name, edits):
    pieces = re.findall(r"\w+|\W", SAMPLES[name])
    for place, cut, scrap in edits:
        place %= len(pieces)
        pieces[place : place + cut] = [scrap]
    found = read_each("".join(pieces), "a", name)
    assert found
    for chart in found:
        assert isinstance(chart, Chart | JazzError)
        if isinstance(chart, Chart):
            assert min(chart.durations) > 0
            assert len(chart.written_form().origins) == len(list(chart.positions()))


MANUAL = (ROOT / "docs/charts.md").read_text("utf-8")


def test_the_manuals_chart(bars):
    chart = as_chart(re.search(r"```text\n(.*?)```", (ROOT / "docs/typing.md").read_text("utf-8"), re.S)[1])
    first, second = "Cmaj7|Cmaj7|Em7 A7@4|Dm7 G7@3", "Cmaj7|Cmaj7|Gm7 C7@3|F6"
    assert (bars(chart), chart.warnings) == (f"{first}|{second}|Fm7|N.C.|Ab7 G7b9@3|{second}", ())


def test_the_manuals_ambiguous_spellings():
    pairs = re.findall(r"\| `([CH]\S*)` \| `(\S+)` (?=\|)", MANUAL)
    assert len(pairs) == 12
    for pair in pairs:
        assert len({(chord.root, chord.quality, chord.extensions) for chord in as_chart(pair).chords}) == 1, pair
