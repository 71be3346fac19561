"""What the HMMs observe: each chord's type, and the interval from its root to the next (0 for the last).

No absolute pitch is observed, so a tune reads the same in every key.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from jazzhmm.music.chords import Chord, plain_chord
from jazzhmm.music.qualities import QUALITIES, TABLE

# A model that has never seen a chord type reads it as its nearest relative, and so keeps its interval.
STAND_INS = {quality.name: quality.relative for quality in TABLE if quality.relative}


class Observation(NamedTuple):
    interval: int
    quality: str


ALPHABET = tuple(Observation(interval, quality) for quality in QUALITIES for interval in range(12))
_FIRST_CODES = {quality: 12 * index for index, quality in enumerate(QUALITIES)}


def encode(chords: Sequence[Chord], stand_ins: Mapping[str, str] | None = None) -> list[int]:
    """Each chord's index in `ALPHABET`. None of them may be a no-chord."""
    roots = [chord.root or 0 for chord in chords]
    return [
        _FIRST_CODES[(stand_ins or {}).get(chord.quality, chord.quality)] + (following - root) % 12
        for chord, root, following in zip(chords, roots, [*roots[1:], roots[-1]], strict=True)
    ]


def realise(codes: Sequence[int]) -> tuple[Chord, ...]:
    """Chords that move by these intervals, starting on C."""
    chords, root = [], 0
    for interval, quality in (ALPHABET[code] for code in codes):
        chords.append(plain_chord(root, quality))
        root = (root + interval) % 12
    return tuple(chords)
