"""Other people's files, checked against other readers."""

import json
import zipfile

import pytest

import jazzhmm
from jazzhmm.errors import ChartError
from jazzhmm.readers import read_each
from jazzhmm.readers.symbols import read_chord

NO_CHART = ("SOURCES.md", "Tester.expected.json", "test_chord_symbol_numeral_below_alignment.musicxml")
TONES = {
    "maj": {4}, "maj7": {4, 11}, "min": {3}, "min7": {3, 10}, "minmaj7": {3, 11}, "dom7": {4, 10}, "7b5": {4, 6, 10},
    "halfdim7": {3, 6, 10}, "dim": {3, 6}, "dim7": {3, 6, 9}, "aug": {4, 8}, "aug7": {4, 8, 10},
    "augmaj7": {4, 8, 11}, "sus": set(), "sus7": {10}, "power": set(),
}  # fmt: skip


def fits(quality, semitones):
    """Whether another reader's chord has our quality's tones, and no third or seventh that it lacks."""
    spare = semitones - TONES[quality] - ({3} if 4 in semitones else set())
    return TONES[quality] <= semitones and not spare & ({3, 4} if quality == "power" else {3, 4, 10, 11})


def test_the_small_cases(data):
    for case in json.loads((data / "chart_cases.json").read_text("utf-8"))["cases"]:
        (chart,) = read_each(case["text"], case["file"])
        found = [[*place, c.root, c.quality] for place, c in zip(chart.positions(), chart.chords, strict=True)]
        assert found == case["chords"], case["name"]


def test_every_file_is_read_or_says_why_not(data):
    for path in (path for path in (data / "charts").rglob("*.*") if path.name != "jazz1460.txt"):
        if path.name in NO_CHART:
            with pytest.raises(ChartError, match=r"not a chord chart|a chart is an object|no chord symbols"):
                jazzhmm.read(path)
        else:
            assert not any(isinstance(chart, ChartError) for chart in read_each(path.read_bytes(), path.name))


@pytest.mark.slow
def test_the_standards(data):
    charts = jazzhmm.read(data / "charts/ireal/jazz1460.txt")
    assert len(charts) == 1460
    assert all(read_chord(chord.symbol) == chord for chord in {chord for chart in charts for chord in chart.chords})
    assert not [warning for chart in charts for warning in chart.warnings if "D.S. has no sign" not in warning]


def test_bars_agree_with_another_ireal_reader(data):
    charts = jazzhmm.read(data / "charts/ireal/Tester.html")
    differences = []
    for song in json.loads((data / "charts/ireal/Tester.expected.json").read_text()):
        form = charts[song["index"]].written_form()
        # The peer drops a chord that slashes hold over the bar line, as in `ppBb7`, though it sounds for two beats.
        bars = [[slot.chord for slot in form.bars[index].slots if not slot.held] for index in form.order]
        expected = [[read_chord(symbol or "n", "ireal") for symbol in bar] for bar in song["bars"]]
        assert len(bars) == len(expected), song["title"]
        differences += [(song["title"], n + 1) for n, bar in enumerate(bars) if bar != expected[n]]
    assert differences == [("All Of Me", 26), ("All Of Me", 27)]  # it also plays the small alternative chords


def test_harte_agrees_with_mir_eval(data):
    from mir_eval import chord as peer
    from mir_eval.io import load_labeled_intervals

    labels = {f"Eb:{name}/b7" for name in peer.QUALITIES if name}
    for path in (data / "charts/lab").iterdir():
        (chart,), (intervals, found) = jazzhmm.read(path), load_labeled_intervals(str(path))
        assert (list(map(list, chart.seconds)), [c.written or c.symbol for c in chart.chords]) == (
            intervals.tolist(),
            found,
        )
        labels.update(found)
    labels.update(c.written or c.symbol for c in jazzhmm.read(data / "charts/jams/example_chord.jams")[0].chords)
    for label in labels - {"N"}:
        ours, (root, _, bass) = read_chord(label, "harte"), peer.encode(label)
        tones = peer.encode(label.partition("/")[0])[1].nonzero()[0]
        assert (ours.root, ours.root if ours.bass is None else ours.bass) == (root, (root + bass) % 12), label
        assert fits(ours.quality, set(tones)), label


def test_musicxml_agrees_with_music21(data):
    from music21 import converter, harmony

    differences = set()
    for path in (path for path in (data / "charts/musicxml").iterdir() if path.name not in NO_CHART):
        text = path.read_bytes()
        if path.suffix == ".mxl":
            with zipfile.ZipFile(path) as archive:
                text = archive.read(next(name for name in archive.namelist() if not name.startswith("META")))
        staff = converter.parseData(text.decode(), format="musicxml").parts[0]  # it copies chords to every staff
        theirs = staff.flatten().getElementsByClass(harmony.ChordSymbol)
        bars = jazzhmm.read(path)[0].written_form().bars
        ours = [slot.chord for bar in bars for slot in bar.slots if slot.chord and not slot.held]
        assert [chord.root for chord in ours] == [symbol.root().pitchClass for symbol in theirs], path.name
        for chord, symbol in zip(ours, theirs, strict=True):
            if not fits(chord.quality, {(pitch.pitchClass - chord.root) % 12 for pitch in symbol.pitches}):
                differences.add(chord.symbol)
    assert differences == {
        *("Fdim7", "Ab9#5"),  # music21 takes an added 7 for a major seventh, and the standard for a minor one
        *("C7(no5)", "C7b5", "C7"),  # it builds augmented sixths in the key of their root, not on it
        "Dsus4#9",  # the same notes: this sharp ninth is no minor third
    }


def test_the_table_of_reading_cases(data):
    def heard(chart):
        return [(*place, c.root, c.quality, c.bass) for c, place in zip(chart.chords, chart.positions(), strict=True)]

    for case in json.loads((data / "reading_cases.json").read_text("utf-8"))["cases"]:
        found = read_each(case["text"].encode(), case["file"])
        if case.get("or_message") and isinstance(found[0], ChartError):
            assert found[0].span, case["name"]
        else:
            assert list(map(heard, found)) == [heard(read_each(text)[0]) for text in case["means"]], case["name"]
