"""What the model of keys sees of each held chord: it and its neighbours, reckoned from its own root.

It sees no absolute pitch, and lengths only beside the tune's usual one. So a tune has the same keys when it is
transposed or written in double time. A tune comes round again, so its last chords are neighbours of its first.
"""

from typing import NamedTuple

import numpy as np

from jazzhmm.arrays import Floats, Integers, Truths
from jazzhmm.jit import compiled, compiled_or
from jazzhmm.music.chords import COLOURS
from jazzhmm.music.qualities import FAMILIES, FAMILY_NUMBERS, GROUP_NUMBERS, GROUPS, QUALITIES
from jazzhmm.music.runs import COLOUR, INVERSION, ROOT, TYPE, Outline

REACH = 4  # the neighbours that are seen on each side

_RATIOS = (0.4, 0.8, 1.3, 2.6, 5.0)  # a chord's length is how many of these it passes, as multiples of the usual one
_EDGE = 6  # chords further than this from the start, or from the end, are all alike in that

# The facts about a chord, and how many values each has.
_SIZES = {"family": len(FAMILIES), "group": len(GROUPS), "colour": COLOURS, "bass": 12, "length": len(_RATIOS) + 1}
_SIZES |= {"opens": 2, "from start": _EDGE + 1, "to end": _EDGE + 1, "step": 12, "nothing": 1}
_FAMILY, _GROUP, _COLOUR, _BASS, _LENGTH, _OPENS, _FROM_START, _TO_END, _STEP, _NOTHING = range(len(_SIZES))
_FAMILY_OF = tuple(FAMILY_NUMBERS[quality] for quality in QUALITIES)
_GROUP_OF = tuple(GROUP_NUMBERS[quality] for quality in QUALITIES)

# A feature is two facts about the chord at some distance. Each pair of their values has a row of weights.
# Only the first may be the step, which is the interval from the chord that is being described.
_WINDOW = range(-REACH, REACH + 1)
FEATURES = (
    *((distance, "step", "family") for distance in _WINDOW if distance),
    *((distance, "step", "group") for distance in (-2, -1, 1, 2)),
    *((distance, "step", "nothing") for distance in _WINDOW if distance),
    *((distance, "length", "family") for distance in (-1, 0, 1, 2)),
    *((distance, "opens", "nothing") for distance in (-1, 0, 1, 2)),
    *((distance, "colour", "group") for distance in (0, 1)),
    (0, "group", "nothing"),
    (0, "bass", "family"),
    (0, "from start", "nothing"),
    (0, "to end", "nothing"),
)
_FIRST_ROWS = np.cumsum([0, *(_SIZES[first] * _SIZES[second] for _, first, second in FEATURES)])
ROWS = int(_FIRST_ROWS[-1])
# Model files hold this, so that weights are never read in another layout than they were learnt in.
DESCRIPTION = "\n".join(f"{distance} {a}:{_SIZES[a]} {b}:{_SIZES[b]}" for distance, a, b in FEATURES)
_LAYOUT = np.array(
    [
        (distance, list(_SIZES).index(first), list(_SIZES).index(second), _SIZES[second], row)
        for (distance, first, second), row in zip(FEATURES, _FIRST_ROWS, strict=False)
    ]
)

# Where a chord stands sets how much it costs to be away from the tune's key there.
STANDINGS = 6
_FIRST, _LAST, _CLOSING = 3, 4, 5  # the others go by length


class Features(NamedTuple):
    """Of n held chords."""

    roots: Integers  # (n,)
    rows: Integers  # (n, features)
    standings: Integers  # (n,)
    emphases: Floats  # (2, n) how much each says of the tune's key: by its share of the time, and by its place


def features_of(outline: Outline) -> Features:
    opening = {0, *outline.chart.sections}
    opens = np.array([start in opening for start in outline.runs.starts])
    facts, roots, standings, emphases = _described(outline.numbers, outline.beats, opens)
    return Features(roots, _rows(facts, roots, _LAYOUT), standings, emphases)


@compiled
def _described(numbers: Integers, beats: Floats, opens: Truths) -> tuple[Integers, Integers, Integers, Floats]:
    """Each chord's facts, its root, its standing and its emphases."""
    n = len(beats)
    usual = np.sort(beats)[n // 2]
    facts, standings = np.zeros((n, _NOTHING + 1), dtype=np.int64), np.zeros(n, dtype=np.int64)
    for i in range(n):
        length = 0
        for ratio in _RATIOS:
            length += beats[i] > ratio * usual
        facts[i, _FAMILY], facts[i, _GROUP] = _FAMILY_OF[numbers[i, TYPE]], _GROUP_OF[numbers[i, TYPE]]
        facts[i, _COLOUR], facts[i, _BASS] = numbers[i, COLOUR], numbers[i, INVERSION]
        facts[i, _LENGTH], facts[i, _OPENS] = length, opens[i]
        facts[i, _FROM_START], facts[i, _TO_END] = min(i, _EDGE), min(n - 1 - i, _EDGE)
        standings[i] = _CLOSING if i >= n - 4 else min(max(length - 1, 0), 2)
    standings[n - 1], standings[0] = _LAST, _FIRST

    emphases = np.zeros((2, n))
    emphases[0] = beats / beats.sum()
    emphases[1, :3] = emphases[1, -5:] = 0.25  # the chords at each end of a tune say most about its key
    return facts, numbers[:, ROOT].copy(), standings, emphases


def _rows_by_arrays(facts: Integers, roots: Integers, layout: Integers) -> Integers:
    distances, firsts, seconds, sizes, first_rows = layout.T
    neighbours = (np.arange(len(roots))[:, None] + distances) % len(roots)
    values = np.where(firsts == _STEP, (roots[neighbours] - roots[:, None]) % 12, facts[neighbours, firsts])
    return np.ascontiguousarray(first_rows + values * sizes + facts[neighbours, seconds])


@compiled_or(_rows_by_arrays)
def _rows(facts: Integers, roots: Integers, layout: Integers) -> Integers:
    """The row that each chord takes in each feature."""
    n = len(roots)
    rows = np.empty((n, len(layout)), dtype=np.int64)
    for feature in range(len(layout)):
        distance, first, second, size, first_row = layout[feature]
        neighbour = distance % n
        for i in range(n):
            value = (roots[neighbour] - roots[i]) % 12 if first == _STEP else facts[neighbour, first]
            rows[i, feature] = first_row + value * size + facts[neighbour, second]
            neighbour = neighbour + 1 if neighbour + 1 < n else 0
    return rows
