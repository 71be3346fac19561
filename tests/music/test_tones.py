import pytest

from jazzhmm.music.qualities import QUALITIES
from jazzhmm.music.tones import INTERVALS, TONES, decompose, from_tones, shorthand, tones_of
from jazzhmm.readers.symbols import read_chord


def test_the_semitones_of_each_quality():
    assert {quality: tuple(sorted(notes)) for quality, notes in INTERVALS.items()} == {
        "maj": (0, 4, 7), "maj7": (0, 4, 7, 11), "min": (0, 3, 7), "min7": (0, 3, 7, 10), "minmaj7": (0, 3, 7, 11),
        "dom7": (0, 4, 7, 10), "7b5": (0, 4, 6, 10), "halfdim7": (0, 3, 6, 10), "dim": (0, 3, 6), "dim7": (0, 3, 6, 9),
        "aug": (0, 4, 8), "aug7": (0, 4, 8, 10), "augmaj7": (0, 4, 8, 11), "sus": (0, 5, 7), "sus7": (0, 5, 7, 10),
        "power": (0, 7),
    }  # fmt: skip


@pytest.mark.parametrize("quality", QUALITIES)
def test_a_qualitys_tones_add_up_to_it(quality):
    assert from_tones(TONES[quality]) == (quality, ())


@pytest.mark.parametrize(
    ("symbol", "tones"),
    [
        ("C7sus2", "2 5 b7"), ("Cm7#5", "b3 #5 b7"), ("C9(no5)", "3 b7 9"), ("Cdim(maj7)", "b3 b5 7"),
        ("C7alt", "3 5 b7 b9 #9 #11 b13"), ("C7(no3)", "5 b7"),
    ],
)  # fmt: skip
def test_a_chord_and_its_shorthand_have_these_tones(symbol, tones):
    chord = read_chord(symbol)
    name, added, omitted = decompose(chord.quality, chord.extensions)
    assert tones_of(chord.quality, chord.extensions) == (shorthand(name) - {*omitted}) | {*added} == {*tones.split()}
