from itertools import product

import pytest

from jazzhmm.music.guess import KEYS
from jazzhmm.music.key import read_key
from jazzhmm.music.pitch import pitch_class
from jazzhmm.music.qualities import QUALITIES
from jazzhmm.music.scales import KEY_SCALES, SCALES, chord_scale, needed_notes
from jazzhmm.music.spelling import spelling, spellings
from jazzhmm.readers.symbols import read_chord


def test_a_scale_holds_its_chord():
    for quality, degree, around in product(QUALITIES, range(12), KEY_SCALES.values()):
        assert needed_notes(quality, ()) <= {*SCALES[chord_scale(quality, (), degree, around)]}


@pytest.mark.parametrize(
    ("symbol", "scale"),
    [
        ("Em7", "Phrygian"), ("Em9", "Aeolian"), ("Fmaj7", "Lydian"), ("Cmaj7#11", "Lydian"), ("Bm7b5", "Locrian"),
        ("G7", "Mixolydian"), ("G7#11", "Lydian dominant"), ("G13#9", "half-whole diminished"), ("G7alt", "altered"),
        ("G9#5", "whole-tone"), ("B7", "Phrygian dominant"), ("Bm9b5", "Locrian natural 2"),
        ("C7(no3)", "Mixolydian"),
    ],
)  # fmt: skip
def test_scales_in_c_major(symbol, scale):
    chord = read_chord(symbol)
    assert chord_scale(chord.quality, chord.extensions, chord.root, "Ionian") == scale


def test_every_spelling_names_each_pitch_and_gives_its_scale_seven_letters():
    for key in KEYS:
        for name, notes in spellings(key).values():
            assert (read_key(name), [*map(pitch_class, notes)]) == (key, [*range(12)])
            assert len({notes[(key.tonic + step) % 12][0] for step in SCALES[KEY_SCALES[key.mode]]}) == 7
            assert max(map(len, notes)) <= 2


def test_the_chart_and_then_its_signature_choose_a_spelling():
    key = read_key("Ebm")
    assert spelling(key, [read_chord("D♯m7")], -6).name == "D# minor"
    assert [spelling(key, [], sharps).name for sharps in (6, -6, None)] == ["D# minor", "Eb minor", "Eb minor"]
