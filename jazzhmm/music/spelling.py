"""How notes are spelt, in a chord's symbol and in a key.

A name is a place on the line of fifths: F is -1, C is 0 and F# is 6.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple
from unicodedata import normalize

from jazzhmm.music.chords import Chord
from jazzhmm.music.key import Key, tonic_of
from jazzhmm.music.pitch import NOTE_NAMES, fifths, note_at, pitch_class

_TO_ASCII = str.maketrans(
    dict(zip("♭♯Δ∆△▵▲𝚫°º˚øØ∅⌀–−—‐‑[]", "b#^^^^^^ooohhhh-----()", strict=True))
    | {"𝄫": "bb", "𝄪": "##", " ": "", "\xa0": "", "\ufe0f": "", "\ufe0e": ""}
)
_NOTE = r"[A-Ga-g](?:##?|b(?!ass)b?)?"  # as in readers/symbols.lark: `Cbass` is on C
_ROOT = re.compile(rf"\(?({_NOTE})")
_BASS = re.compile(rf"/({_NOTE})♮?\)?$")
_PLAIN = range(-6, 11)  # Gb to A#: the names with no double accidental that are not Cb, Fb, E# or B#


class Spelling(NamedTuple):
    """A key's name, such as `Gb major`, and its name for each pitch class."""

    name: str
    notes: tuple[str, ...]


def plain_symbol(symbol: str) -> str:
    """A chord symbol with no spaces, and with one way to write each sign: `B♭ Δ7` becomes `Bb^7`."""
    text = normalize("NFKC", symbol.translate(_TO_ASCII)).translate(_TO_ASCII)
    return text.replace("flat", "b").replace("sharp", "#")


@lru_cache(maxsize=4096)
def written_root(symbol: str) -> str:
    """The root of a chord's `symbol`, as it is spelt there: `Bbb` for `B𝄫7`. A no-chord has none."""
    match = _ROOT.match(plain_symbol(symbol))
    return match[1].capitalize() if match else ""


def written_notes(chord: Chord) -> tuple[str, str]:
    """A chord's root and any bass, as its symbol spells them.

    A chord that was made in Python may have any text as its symbol, and then its notes get their usual names.
    """
    match = _BASS.search(plain_symbol(chord.symbol))
    bass = match[1].capitalize() if match else ""
    return root_name(chord), _name(chord.bass, bass)


def root_name(chord: Chord) -> str:
    """The first of its `written_notes`."""
    return _name(chord.root, written_root(chord.symbol))


@lru_cache(maxsize=1024)
def _name(pitch: int | None, written: str) -> str:
    if pitch is None:
        return ""
    return written if written and pitch_class(written) == pitch else NOTE_NAMES[pitch]


@lru_cache(maxsize=1024)
def plain_name(note: str, steps: int) -> str:
    """The note so many fifths from another, by its usual name if it would be one such as Cb or E#."""
    place = fifths(note) + steps
    return note_at(place) if place in _PLAIN else NOTE_NAMES[7 * place % 12]


@cache
def spellings(key: Key) -> dict[int, Spelling]:
    """The one or two ways to write a key, by their signatures. The plainer is first."""
    found = {}
    for signature in sorted(range(-7, 8), key=abs):
        tonic = tonic_of(signature, key.mode)
        if pitch_class(tonic) == key.tonic:
            found[signature] = Spelling(f"{tonic} {key.mode}", _notes(tonic, signature))
    return found


def spelling(key: Key, chords: Iterable[Chord] = (), signature: int | None = None) -> Spelling:
    """The key's spelling that agrees best with these chords on its tonic, then all of them, then the signature."""
    ways = spellings(key)
    if len(ways) == 1:
        return next(iter(ways.values()))
    roots = [(chord.root, written_root(chord.symbol)) for chord in chords if chord.root is not None]

    def agreement(sharps: int) -> tuple[int, int, bool]:
        notes = ways[sharps].notes
        agreed = [pitch for pitch, name in roots if notes[pitch] == name]
        return agreed.count(key.tonic), len(agreed), sharps == signature

    return ways[max(ways, key=agreement)]


def readable(place: int, signature: int) -> int:
    """A note such as Cb or E# gives way to its plain name, unless it is in the key's own scale."""
    while place not in _PLAIN and place not in range(signature - 1, signature + 6):
        place += 12 if place < 0 else -12
    return place


def _notes(tonic: str, signature: int) -> tuple[str, ...]:
    """The degrees from bII round the fifths to #IV, by pitch class."""
    places = range(fifths(tonic) - 5, fifths(tonic) + 7)
    notes = {7 * place % 12: note_at(readable(place, signature)) for place in places}
    return tuple(notes[pitch] for pitch in range(12))
