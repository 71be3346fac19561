"""A first guess at a tune's key, from its chords alone. Its weights are set by hand, not learnt.

A key gains by the time spent on its own chords and above all on its tonic, by each dominant that resolves
there, and by the chords at the start of the tune and in its last bars, where a turnaround may follow the tonic.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from jazzhmm.music.key import MAJOR, MINOR, Key
from jazzhmm.music.pitch import semitones
from jazzhmm.music.qualities import DOMINANT_FAMILY, MAJOR_FAMILY, QUALITIES, TABLE
from jazzhmm.music.runs import Outline

KEYS = tuple(Key(tonic, mode) for mode in (MAJOR, MINOR) for tonic in range(12))

# The tables below go by these kinds of chord.
_KINDS = {
    "M": [quality.name for quality in TABLE if quality.family == MAJOR_FAMILY],
    "m": [quality.name for quality in TABLE if quality.group == "min"],
    "m7": ["min7"],
    "7": [quality.name for quality in TABLE if quality.family == DOMINANT_FAMILY],
    "h": ["halfdim7"],
}


def _table(major: Mapping[str, float], minor: Mapping[str, float]) -> NDArray[np.float64]:
    """What a chord, numbered as 12 * type + root, adds to each key. The mappings go by `degree kind`."""
    table = np.zeros((len(QUALITIES), 12, len(KEYS)))
    for number, (tonic, mode) in enumerate(KEYS):
        for chord, weight in (major if mode == MAJOR else minor).items():
            degree, kind = chord.split()
            table[[*map(QUALITIES.index, _KINDS[kind])], (tonic + semitones(degree)) % 12, number] = weight
    return table.reshape(-1, len(KEYS))


_TONICS = _table({"I M": 1, "I 7": 0.6}, {"I m": 1.1, "I m7": 0.8})
_CHORDS = _table(
    {"I M": 2, "I 7": 1.6, "II m7": 1, "II m": 0.8, "II 7": 0.6, "III m7": 0.8, "III m": 0.6, "III 7": 0.4, "IV M": 0.8,
     "IV 7": 0.8, "IV m": 0.4, "V 7": 1.2, "V M": 0.7, "VI m7": 0.8, "VI m": 0.6, "VI 7": 0.6, "VII h": 0.3},
    {"I m": 2.4, "I m7": 1.9, "II h": 1.2, "II 7": 0.4, "bIII M": 0.6, "IV m7": 0.9, "IV m": 0.8, "IV 7": 0.4,
     "V 7": 1.2, "V M": 0.7, "V m7": 0.3, "bVI M": 0.6, "bVI 7": 0.7, "bVII 7": 0.5, "VI h": 0.6},
)  # fmt: skip
_DOMINANT = np.isin(QUALITIES, _KINDS["7"])
_RESTFUL = _TONICS.max(axis=1) >= 1  # the chords that are the tonic of some key in full

_TIME, _CADENCES, _FIRST, _LAST_BARS, _LAST_TONIC = 6.0, 2.0, 1.0, 2.0, 1.5


def key_scores(outline: Outline) -> NDArray[np.float64]:
    """How well each of `KEYS` fits a tune."""
    roots, types, _, bars = outline
    chords, ends = 12 * types + roots, bars.cumsum()
    before = np.arange(-1, len(roots) - 1)  # a tune comes round again
    arrivals = _DOMINANT[types[before]] & ((roots - roots[before]) % 12 == 5)
    emphasis = arrivals * (_CADENCES / (np.count_nonzero(arrivals) + 1))
    emphasis[0] += _FIRST
    emphasis[ends.searchsorted(ends[-1] - 1.99)] += _LAST_BARS
    (resting,) = _RESTFUL[chords].nonzero()
    if len(resting) and ends[resting[-1]] > ends[-1] - 3:
        emphasis[resting[-1]] += _LAST_TONIC
    return np.asarray(bars @ _CHORDS[chords] * (_TIME / ends[-1]) + emphasis @ _TONICS[chords])
