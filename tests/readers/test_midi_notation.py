"""The beats that a MIDI file's time signature counts, and the accidentals of the chords that are heard."""

import pytest
from readers.playing import midi, note, signature, tempo

from jazzhmm.readers import as_chart
from jazzhmm.readers.midi.accidentals import respelt
from jazzhmm.readers.midi.performance import read_performance


@pytest.mark.parametrize(
    ("count", "unit", "quarter_notes"), [(3, 4, 1), (6, 4, 1), (3, 8, 0.5), (7, 8, 0.5), (6, 8, 1.5), (12, 8, 1.5)]
)
def test_only_a_compound_meter_has_a_dotted_beat(count, unit, quarter_notes):
    data = midi([tempo(0, 60), signature(0, count, unit), *note(0, 12, 60)])
    assert read_performance(data).grid[:3].tolist() == [0, quarter_notes, 2 * quarter_notes]


@pytest.mark.parametrize(("durations", "name"), [((16, 16, 1, 1, 1), "F#"), ((1, 1, 16, 16, 1), "Gb")])
def test_a_chord_is_spelt_for_the_key_that_lasts_longest(durations, name):
    assert respelt(as_chart("E B7 Db Ab7 F#").chords, durations)[-1].symbol == name
