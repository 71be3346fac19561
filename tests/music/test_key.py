import pytest

from jazzhmm.errors import ChartError
from jazzhmm.music.key import Key, read_key, read_signature, signature_of, tonic_of


@pytest.mark.parametrize(
    ("text", "tonic", "mode"),
    [
        ("C", 0, "major"), ("H", 11, "major"), ("Gm", 7, "minor"), ("G-", 7, "minor"), ("F# minor", 6, "minor"),
        ("E-flat major", 3, "major"), ("B♭:min", 10, "minor"), ("AM", 9, "major"), (" D MINOR ", 2, "minor"),
    ],
)  # fmt: skip
def test_keys_as_people_name_them(text, tonic, mode):
    assert read_key(text) == Key(tonic, mode)
    assert read_key(str(Key(tonic, mode))) == (tonic, mode)


@pytest.mark.parametrize(("text", "advice"), [("g", "G or Gm"), ("bb", "Bb or Bbm"), ("f sharp", "F# or F#m")])
def test_lower_case_alone_gives_no_mode(text, advice):
    with pytest.raises(ChartError, match=f"write {advice}"):
        read_key(text)
    assert read_key(f"{text} minor").mode == "minor"


@pytest.mark.parametrize("text", ["", "X", "C7", "D dorian"])
def test_what_is_no_key(text):
    with pytest.raises(ChartError, match="is not a key"):
        read_key(text)


def test_the_signatures_round_the_fifths():
    majors, minors = "Cb Gb Db Ab Eb Bb F C G D A E B F# C#", "Ab Eb Bb F C G D A E B F# C# G# D# A#"
    for mode, tonics in (("major", majors.split()), ("minor", minors.split())):
        assert [signature_of(tonic, mode) for tonic in tonics] == [*range(-7, 8)]
        assert [tonic_of(signature, mode) for signature in range(-7, 8)] == tonics


@pytest.mark.parametrize(
    ("text", "signature"),
    [("Gm", -2), ("F#", 6), ("F sharp", 6), ("Gb", -6), ("G flat", -6), ("Ebm", -6), ("D#m", 6), ("C#", -5), ("Cb", 5)],
)
def test_a_named_key_gives_its_plainest_signature(text, signature):
    assert read_signature(text) == signature
