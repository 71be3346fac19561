"""What the log-linear model sees of a chart. It is all relative: no absolute pitch, and no declared key.

Each *template* is a few facts about a chord, and each combination of their values is a *row* of weights.
Neighbours are those of the held chords, so restating a chord changes little.
"""

from collections.abc import Collection, Iterator
from math import prod
from typing import NamedTuple

import numpy as np

from jazzhmm.music.chart import Chart
from jazzhmm.music.guess import KEYS, key_scores
from jazzhmm.music.key import Key
from jazzhmm.music.qualities import QUALITIES
from jazzhmm.music.runs import Outline, Runs
from jazzhmm.parsing.compiling import compiled
from jazzhmm.parsing.lattice import Floats, Integers

# Most chord types are rare, so those that behave alike share a *type*, and types share a *kind*.
_TYPES = (
    (0, "maj power"), (0, "maj7 augmaj7"), (1, "min minmaj7"), (1, "min7"), (2, "dom7 7b5"), (2, "aug aug7"),
    (2, "sus sus7"), (3, "halfdim7"), (4, "dim dim7"),
)  # fmt: skip
_TYPE_AND_KIND = np.array(
    [next((n, k) for n, (k, names) in enumerate(_TYPES) if q in names.split()) for q in QUALITIES]
)
_DOMINANT = 2

# Each fact, and how many values it has. The last value of a fact about another chord says that there is none.
FACTS = {
    "part": 3,  # of a held chord: all of it, an earlier part or the last
    "place": 4,  # in the tune: inside, first, last or only
    "degree": 12, "mode": 2,  # the interval up to the key's tonic, and its mode
    "top": 13,  # for the last chord, the interval up to the first
    "start": 7, "end": 7,  # metric weights, from off the beat to the downbeat of eight bars, or unknown
    "step-1": 13, "type-1": 10, "kind-1": 6, "length-1": 8,
    "step": 1, "type": 9, "kind": 5, "length": 7,
    "step+1": 13, "type+1": 10, "kind+1": 6, "length+1": 8,
    "step+2": 13, "type+2": 10, "kind+2": 6, "length+2": 8,
}  # fmt: skip
_PLAIN = """
    part; part degree; part step+1; place kind; top kind; type; step+1; step-1; type+1; type-1;
    type step+1; type step-1; step+1 type+1; step-1 type-1; kind step+1 kind+1; kind step-1 kind-1;
    step+1 step+2; step+2 kind+2; step-1 step+1; degree mode; degree mode kind; degree step+1;
    length; length kind; start; start kind; end; start length; length length+1; length length-1; kind length start
"""
# In these the first fact is an interval, which is reckoned from the root that an entry implies.
_IMPLIED = "degree mode; step+1 kind+1; step-1; top"

PLAIN, IMPLIED = ([tuple(template.split()) for template in text.split(";")] for text in (_PLAIN, _IMPLIED))
TEMPLATES = PLAIN + IMPLIED


def size(template: tuple[str, ...]) -> int:
    return prod(FACTS[fact] for fact in template)


FIRST_ROWS = np.cumsum([0, *map(size, TEMPLATES)])
_PLACE_VALUES = np.array([[size(t[t.index(f) + 1 :]) if f in t else 0 for t in TEMPLATES] for f in FACTS], dtype=float)


class Observed(NamedTuple):
    """The n runs that take an entry each."""

    runs: Runs
    rows: Integers  # (n, templates)
    steps: Integers  # (n - 1,) the interval from each root to the next
    key_scores: Floats  # the guess at each of `KEYS`


def observe(chart: Chart, key: Key | None = None, breaks: Collection[int] = ()) -> Observed:
    """A chord whose index is among `breaks` takes an entry of its own, even if it restates the one before."""
    runs = held = Runs.of(chart)
    roots, types, times, bars = outline = Outline.of(chart, held)
    guess = key_scores(outline)
    tonic, mode = key or KEYS[guess.argmax()]
    facts = _facts(roots, _TYPE_AND_KIND[types], times, bars, tonic, int(mode != KEYS[0].mode), len(FACTS))

    if parts := {*breaks, *_second_roles(chart, held, bars, tonic)}:
        runs = Runs.of(chart, parts)
        owners = np.searchsorted(held.starts, runs.starts, side="right") - 1
        facts, roots, goes_on = facts[owners], roots[owners], owners[1:] == owners[:-1]
        facts[1:, 0][goes_on] = 2
        facts[:-1, 0][goes_on] = 1
    return Observed(runs, (facts @ _PLACE_VALUES).astype(int) + FIRST_ROWS[:-1], (roots[1:] - roots[:-1]) % 12, guess)


def _second_roles(chart: Chart, held: Runs, bars: Floats, tonic: int) -> Iterator[int]:
    """The last statement of each held chord that may change its role there, as a blues's I7 does to lead to IV.

    That is a dominant seventh on I or IV, held for two bars or restated late in one.
    """
    for place, (chord, start) in enumerate(zip(held.chords, held.starts, strict=True)):
        if chord.quality in ("dom7", "sus7") and chord.root in (tonic, (tonic + 5) % 12):
            last = (held.starts[place + 1] if place + 1 < len(bars) else len(chart.chords)) - 1
            while chart.chords[last].root is None:
                last -= 1
            if last > start and (bars[place] >= 2 or chart.durations[last] < chart.durations[last - 1]):
                yield last


@compiled
def _facts(roots: Integers, types: Integers, times: Floats, bars: Floats, tonic: int, mode: int, count: int) -> Floats:
    """Each held chord's facts, in the order of `FACTS`. After a dominant into the top, the tune comes round."""
    n = len(roots)
    facts = np.zeros((n, count))
    timed = (bars != 1).any()
    turns = types[-1, 1] == _DOMINANT and (roots[0] - roots[-1]) % 12 in (2, 5, 11)
    for i in range(n):
        facts[i, 1] = (i == 0) + 2 * (i == n - 1)
        facts[i, 2], facts[i, 3] = (tonic - roots[i]) % 12, mode
        facts[i, 4] = (roots[0] - roots[i]) % 12 if i == n - 1 else 12
        for side in range(2):
            time = times[i] + side * bars[i]
            halves, weight = round(2 * time), 0
            if abs(halves - 2 * time) < 0.01:
                weight = 1 + (halves % 2 == 0) + (halves % 4 == 0) + (halves % 8 == 0) + (halves % 16 == 0)
            facts[i, 5 + side] = weight if timed else 6
        for j in range(i - 1, i + 3):
            step, chord_type, kind, length = 12, 9, 5, 7
            if 0 <= j < n + 2 * turns:
                k = j % n
                step, chord_type, kind, length = (roots[k] - roots[i]) % 12, types[k, 0], types[k, 1], 6
                if timed:
                    length = int(bars[k] > 0.3) + (bars[k] > 0.6) + (bars[k] > 1.1) + (bars[k] > 2.1) + (bars[k] > 3.1)
            column = 11 + 4 * (j - i)
            facts[i, column], facts[i, column + 1] = step, chord_type
            facts[i, column + 2], facts[i, column + 3] = kind, length
    return facts
