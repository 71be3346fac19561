from jazzhmm.music.key import KEY_NOTES, KEYS, read_key
from jazzhmm.music.pitch import pitch_class
from jazzhmm.music.spelling import spelling, spellings
from jazzhmm.readers.symbols import read_chord


def test_every_spelling_names_each_pitch_and_gives_its_scale_seven_letters():
    for key in KEYS:
        for name, notes in spellings(key).values():
            assert (read_key(name), [*map(pitch_class, notes)]) == (key, [*range(12)])
            assert len({notes[(key.tonic + step) % 12][0] for step in KEY_NOTES[key.mode]}) == 7
            assert max(map(len, notes)) <= 2


def test_the_chart_and_then_its_signature_choose_a_spelling():
    key = read_key("Ebm")
    assert spelling(key, [read_chord("D♯m7")], -6).name == "D# minor"
    assert [spelling(key, [], sharps).name for sharps in (6, -6, None)] == ["D# minor", "Eb minor", "Eb minor"]
