"""A key, which is a tonic's pitch class and a mode, and its signature: a number of sharps, or of flats if negative."""

import re
from typing import NamedTuple

from jazzhmm.errors import ChartError, quoted
from jazzhmm.music.pitch import NOTE_NAMES, fifths, note_at, pitch_class

MAJOR, MINOR = "major", "minor"
KEY_NOTES = {MAJOR: frozenset({0, 2, 4, 5, 7, 9, 11}), MINOR: frozenset({0, 2, 3, 5, 7, 8, 10})}  # above the tonic

_KEY = re.compile(
    r"([A-Ha-h])(?:[ -]?([#♯b♭]|(?i:flat|sharp)))?[ :]*(?:(M|(?i:maj|major))|(m|-|(?i:mi|min|minor)))?\.?"
)
_ACCIDENTALS = {"flat": "b", "sharp": "#"}
_FIFTHS_ABOVE_SIGNATURE = {MAJOR: 0, MINOR: 3}  # with no sharps, the tonic is C or A


class Key(NamedTuple):
    tonic: int
    mode: str = MAJOR

    def __str__(self) -> str:
        return f"{NOTE_NAMES[self.tonic]} {self.mode}"


KEYS = tuple(Key(tonic, mode) for mode in (MAJOR, MINOR) for tonic in range(12))
KEY_NUMBERS = {key: number for number, key in enumerate(KEYS)}


def read_key(text: str) -> Key:
    """The key named as `Bb`, `Gm`, `G-`, `F# minor` or `E flat major`. H is B."""
    tonic, mode = _read_name(text)
    return Key(pitch_class(tonic), mode)


def read_signature(text: str) -> int:
    """The plainest signature of the key that is named. Its spelling decides between six sharps and six flats."""
    tonic, mode = _read_name(text)
    written = signature_of(tonic, mode)
    return written if abs(written) <= 6 else plainest_signature(written)


def signature_of(tonic: str, mode: str) -> int:
    """The signature of the key on a spelt note: -2 for `G` and minor."""
    return fifths(tonic) - _FIFTHS_ABOVE_SIGNATURE[mode]


def tonic_of(signature: int, mode: str) -> str:
    """The spelt tonic of the key with this signature: `G` for -2 and minor."""
    return note_at(signature + _FIFTHS_ABOVE_SIGNATURE[mode])


def plainest_signature(signature: int) -> int:
    """The signature from five flats to six sharps that sounds the same."""
    return (signature + 5) % 12 - 5


def _read_name(text: str) -> tuple[str, str]:
    """The spelt tonic and the mode in a key's name."""
    match = _KEY.fullmatch(text.strip())
    if not match:
        raise ChartError(f"{quoted(text)} is not a key such as Bb, Gm or F# minor")
    letter, accidental, major, minor = match.groups("")
    tonic = letter.upper().replace("H", "B") + _ACCIDENTALS.get(accidental.lower(), accidental)
    if letter.islower() and not major and not minor:
        raise ChartError(f"the key {quoted(text)} may be major or minor (write {tonic} or {tonic}m)")
    return tonic, MINOR if minor else MAJOR
