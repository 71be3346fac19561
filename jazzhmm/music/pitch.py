"""Pitch classes (C = 0) and the names that notes and intervals go by."""

NOTE_NAMES = ("C", "Db", "D", "Eb", "E", "F", "Gb", "G", "Ab", "A", "Bb", "B")

_LETTERS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_DEGREES = {"I": 0, "II": 2, "III": 4, "IV": 5, "V": 7, "VI": 9, "VII": 11}
_CIRCLE = "FCGDAEB"
_SINGLE_ACCIDENTALS = range(-8, 13)  # Fb to B#, in fifths above C


def alteration(name: str) -> int:
    """The semitones that a name's sharps and flats add."""
    return name.count("#") + name.count("♯") - name.count("b") - name.count("♭")


def pitch_class(note: str) -> int:
    """The pitch class of a note name such as `Bb`."""
    return (_LETTERS[note[0].upper()] + alteration(note[1:])) % 12


def semitones(numeral: str) -> int:
    """The interval that a Roman numeral such as `bVII` names, as semitones above I."""
    return (_DEGREES[numeral.lstrip("b♭#♯")] + alteration(numeral)) % 12


def fifths(note: str) -> int:
    """How many fifths above C a spelt note lies: 6 for F#, -6 for Gb. It is also its major key's signature."""
    return _CIRCLE.index(note[0].upper()) - 1 + 7 * alteration(note[1:])


def note_at(place: int) -> str:
    """The note that lies so many fifths above C."""
    sharps, letter = divmod(place + 1, 7)
    return _CIRCLE[letter] + accidentals(sharps)


def accidentals(sharps: int) -> str:
    """So many sharps, or flats if the number is negative."""
    return "#" * sharps if sharps > 0 else "b" * -sharps


def shifted(note: str, steps: int) -> str:
    """The note that many fifths away, respelt if it would need a double accidental."""
    place = fifths(note) + steps
    return note_at(place) if place in _SINGLE_ACCIDENTALS else NOTE_NAMES[7 * place % 12]
