"""What a teacher would check: known progressions in every key, and what must hold of every chord of a playlist."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from support import moved

import jazzhmm
from jazzhmm.music.key import read_key
from jazzhmm.music.numerals import read_numeral
from jazzhmm.music.pitch import pitch_class
from jazzhmm.music.tones import intervals_of

CASES = json.loads(Path(__file__).with_name("classroom_cases.json").read_text("utf-8"))["cases"]
DOMINANTS = {"dom7", "7b5", "aug7", "sus7", "maj", "aug", "sus", "power"}
QUALITIES_OF_DEVICES = {
    "related-two": {"min", "min7", "halfdim7"},
    **{key: {"dim", "dim7"} for key in ("passing-diminished", "auxiliary-diminished")},
    **dict.fromkeys(("dominant", "secondary-dominant", "extended-dominant"), DOMINANTS),
    **{key: {"dom7", "7b5", "aug7", "sus7"} for key in ("tritone-substitute", "backdoor", "blues", "special-dominant")},
}


def scale_on(name, semitones=0):
    root, mode = name.split(" ", 1)
    return (pitch_class(root) + semitones) % 12, mode


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["chords"][:40])
def test_a_progression_in_all_twelve_keys(case):
    for semitones in range(12):
        analysis = jazzhmm.analyse(moved(case["chords"], semitones))
        if "key" in case:
            assert analysis.explanation.key == read_key(moved(case["key"], semitones))
        for index, wanted in case["at"].items():
            record, fair = analysis.chords[int(index)], {field: text.split("|") for field, text in wanted.items()}
            if "numeral" in fair:
                assert read_numeral(record.numeral).sound in [read_numeral(text).sound for text in fair["numeral"]]
            if "device" in fair:
                assert record.device in fair["device"]
            if "scale" in fair:
                assert scale_on(record.scale) in [scale_on(name, semitones) for name in fair["scale"]]


@pytest.fixture(scope="module")
def standards(data):
    return [jazzhmm.analyse(chart) for chart in jazzhmm.read(data / "charts" / "ireal" / "jazz1460.txt")]


def named(standards):
    for analysis in standards:
        yield from (pair for pair in zip(analysis.chords, analysis.heard.chords, strict=True) if pair[0].numeral)


@pytest.mark.slow
def test_every_scale_holds_its_chord_and_its_bass(standards):
    for record, _ in named(standards):
        chord = record.chord
        notes = intervals_of(chord.quality, chord.extensions) - ({7} if "alt" in chord.extensions else set())
        assert {(chord.root + note) % 12 for note in notes | {chord.inversion}} <= {*record.scale_notes}, chord.symbol
        assert tuple(map(pitch_class, record.scale_names)) == record.scale_notes


@pytest.mark.slow
def test_no_chord_is_called_what_it_is_not(standards):
    for record, heard in named(standards):
        assert (record.key.tonic + read_numeral(record.numeral).degree) % 12 == heard.root
        assert heard.quality in QUALITIES_OF_DEVICES.get(record.device, {heard.quality}), record
        assert "diminished" not in record.role or heard.quality in ("dim", "dim7")
        assert not re.search("augmented|Bartók|plagal", record.role)
        assert record.doubtful == (record.certainty < 0.8)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rewrite", "most"),
    [
        (lambda chart: replace(chart, durations=tuple(2 * beats for beats in chart.durations)), 0.02),
        (lambda chart: replace(chart, chords=chart.chords * 2, durations=chart.durations * 2), 0.003),
    ],
    ids=["double time", "the form twice"],
)
def test_rewriting_a_chart_changes_few_numerals(standards, rewrite, most):
    changed = []
    for analysis in standards[::5]:
        again = jazzhmm.analyse(rewrite(analysis.chart)).chords
        changed += [old.numeral != new.numeral for old, new in zip(analysis.chords * 2, again, strict=False)]
    assert sum(changed) <= most * len(changed)


@pytest.mark.slow
def test_transposing_keeps_every_name_and_spells_no_double_accidental(standards):
    for number, analysis in enumerate(standards[::7]):
        semitones = 1 + number % 11
        found = jazzhmm.analyse(analysis.chart, transpose=semitones)
        assert found.chart.form is found.chart.written_form()
        for old, new in zip(analysis.chords, found.chords, strict=True):
            assert (new.chord.quality, new.chord.extensions) == (old.chord.quality, old.chord.extensions)
            assert (new.numeral, new.chord.inversion) == (old.numeral, old.chord.inversion), analysis.chart.title
            assert old.chord.root is None or new.chord.root == (old.chord.root + semitones) % 12
            assert not re.search("[A-G](bb|##)", new.chord.symbol)
