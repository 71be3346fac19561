import pytest
from hypothesis import given
from hypothesis import strategies as st

from jazzhmm.music.chords import NO_CHORD, Chord
from jazzhmm.music.pitch import pitch_class, shifted
from jazzhmm.music.spelling import written_notes, written_root
from jazzhmm.readers.symbols import chord_or_none, read_chord


@pytest.mark.parametrize(
    ("symbol", "root", "bass"),
    [
        ("Bbb7", "Bbb", ""), ("B𝄫7/Fb", "Bbb", "Fb"), ("F##m7/C𝄪", "F##", "C##"), ("Bb5", "Bb", ""),
        ("B♮7b9", "B", ""), ("Cbass", "C", ""), ("Cb7", "Cb", ""), ("F sharp m", "F#", ""), ("g♯m/f♯", "G#", "F#"),
        ("bb7", "Bb", ""), ("C6/9", "C", ""), ("[Db7/Cb]", "Db", "Cb"), ("Fis7/H", "F#", "B"),
    ],
)  # fmt: skip
def test_a_symbol_spells_its_root_and_bass(symbol, root, bass):
    chord = read_chord(symbol)
    assert (written_root(chord.symbol), written_notes(chord)) == (root, (root, bass))
    assert pitch_class(root) == chord.root


@given(
    st.sampled_from([*"ABCEHbe", "Ｃ"]),
    st.lists(st.sampled_from([*"b#♭♯𝄫𝄪♮B 579m", "flat", "sharp", "bass", "is", "s", "(b5)"]), max_size=3),
    st.sampled_from(["typed", "german", "ireal"]),
)
def test_the_written_root_is_the_chords_root(letter, marks, dialect):
    if chord := chord_or_none(letter + "".join(marks), dialect):
        assert pitch_class(written_root(chord.symbol)) == chord.root


def test_a_symbol_that_does_not_name_the_notes_gives_way():
    assert written_notes(Chord("Dominant", 7, "dom7", 10)) == ("G", "Bb")
    assert (written_root(NO_CHORD.symbol), written_notes(NO_CHORD)) == ("", ("", ""))


def test_a_shifted_note_has_at_most_one_accidental():
    assert [shifted("C", steps) for steps in (-9, -8, 12, 13, 7 * 10**11)] == ["A", "Fb", "B#", "G", "E"]
