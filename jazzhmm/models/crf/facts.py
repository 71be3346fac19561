"""What the log-linear model sees of each chord. It is all relative: there is no absolute pitch.

A *fact* has a name and a small whole number as its value. Neighbours are those of the held chords, so restating a
chord changes little.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from jazzhmm.arrays import Floats, Integers
from jazzhmm.jit import compiled
from jazzhmm.models.keys.model import Keys
from jazzhmm.music.chords import COLOURS
from jazzhmm.music.key import KEY_NUMBERS
from jazzhmm.music.qualities import DOMINANT_FAMILY, FAMILIES, FAMILY_NUMBERS, GROUP_NUMBERS, GROUPS, QUALITIES
from jazzhmm.music.runs import COLOUR, INVERSION, ROOT, TYPE, Outline, Runs, numbers_of

# A chord's *kind* is its quality's family, and its *type* is its quality's group.
KINDS, TYPES = FAMILIES, GROUPS
_KIND_OF = tuple(FAMILY_NUMBERS[quality] for quality in QUALITIES)
_TYPE_OF = tuple(GROUP_NUMBERS[quality] for quality in QUALITIES)
_DOMINANT = KINDS.index(DOMINANT_FAMILY)

_WHOLE, _EARLIER_PART, _LAST_PART = range(3)
_LENGTHS = (0.3, 0.6, 1.1, 2.1, 3.1)  # in bars: a chord's length is how many of these it passes
_UNTIMED = 6  # a length or a metric weight, in a tune whose chords all take one bar

# A fact about a neighbour has one more value, for when there is none.
_NO_STEP, _NO_TYPE, _NO_KIND, _NO_LENGTH = 12, len(TYPES), len(KINDS), _UNTIMED + 1
_NEIGHBOURS = {"-1": -1, "": 0, "+1": 1, "+2": 2}

# Each fact, and how many values it has. Model files name these, so a fact whose meaning changes needs a new name.
FACTS = {
    "part": 3,  # of a held chord: all of it, an earlier part or the last
    "place": 4,  # in the tune: inside, first, last or only
    "degree": 12,  # the interval up to the key's tonic
    "mode": 2,
    "top": _NO_STEP + 1,  # for the last chord, the interval up to the first
    "start": _UNTIMED + 1,  # metric weight, from off the beat to the downbeat of eight bars
    "end": _UNTIMED + 1,
    "step": 1,
    "type": len(TYPES),
    "kind": len(KINDS),
    "length": _UNTIMED + 1,
    **{
        fact + neighbour: none + 1
        for neighbour in ("-1", "+1", "+2")
        for fact, none in (("step", _NO_STEP), ("type", _NO_TYPE), ("kind", _NO_KIND), ("length", _NO_LENGTH))
    },
    "degree-local": 12,  # the interval up to the tonic of its key area
    "mode-local": 2,
    "bass": 12,  # the interval up to it
    "colour": COLOURS,  # the kind of its extensions
}

# The column of each fact. Those of a chord and its neighbours have one for each of `_OFFSETS`.
_COLUMNS = {name: column for column, name in enumerate(FACTS)}
_COUNT, _OFFSETS = len(FACTS), tuple(_NEIGHBOURS.values())
_PART, _PLACE, _DEGREE, _MODE, _TOP, _START, _END = (
    _COLUMNS[name] for name in ("part", "place", "degree", "mode", "top", "start", "end")
)
_DEGREE_LOCAL, _MODE_LOCAL = _COLUMNS["degree-local"], _COLUMNS["mode-local"]
_BASS, _COLOUR = _COLUMNS["bass"], _COLUMNS["colour"]
_STEP, _TYPE, _KIND, _LENGTH = (
    tuple(_COLUMNS[fact + neighbour] for neighbour in _NEIGHBOURS) for fact in ("step", "type", "kind", "length")
)


class Observed(NamedTuple):
    """The n runs that take an entry each."""

    runs: Runs
    facts: Floats  # (n, facts) in the order of `FACTS`
    steps: Integers  # (n - 1,) the interval from each root to the next


def observe(outline: Outline, keys: Keys, breaks: Collection[int] = ()) -> Observed:
    """A chord whose index is among `breaks` takes an entry of its own, even if it restates the one before."""
    runs, numbers = outline.runs, outline.numbers
    facts = _facts(numbers, outline.times, outline.bars, KEY_NUMBERS[keys.home])
    if parts := {*breaks, *_second_roles(outline, keys.home.tonic)}:
        runs = Runs.of(outline.chart, parts)
        owners = np.searchsorted(outline.runs.starts, runs.starts, side="right") - 1
        facts, numbers = facts[owners], numbers_of(runs.chords)
        goes_on = owners[1:] == owners[:-1]
        facts[1:, _PART][goes_on] = _LAST_PART
        facts[:-1, _PART][goes_on] = _EARLIER_PART
    local = np.array([KEY_NUMBERS[keys.local[start]] for start in runs.starts])
    return Observed(runs, facts, _add_own_facts(facts, numbers, local))


def _second_roles(outline: Outline, tonic: int) -> Iterator[int]:
    """The last statement of each held chord that may change its role there, as a blues's I7 does to lead to IV.

    That is a dominant seventh on I or IV, held for two bars or restated late in one.
    """
    chart, held, bars = outline.chart, outline.runs, outline.bars
    one_and_four = tonic, (tonic + 5) % 12
    for place, chord in enumerate(held.chords):
        if chord.root in one_and_four and chord.quality in ("dom7", "sus7"):
            last = held.last(chart, place)
            if last > held.starts[place] and (bars[place] >= 2 or chart.durations[last] < chart.durations[last - 1]):
                yield last


@compiled
def _add_own_facts(facts: Floats, numbers: Integers, local_keys: Integers) -> Integers:
    """Write those that owe nothing to a chord's neighbours, and give `Observed.steps`."""
    for i in range(len(facts)):
        facts[i, _MODE_LOCAL], tonic = divmod(local_keys[i], 12)
        facts[i, _DEGREE_LOCAL] = (tonic - numbers[i, ROOT]) % 12
        facts[i, _BASS], facts[i, _COLOUR] = numbers[i, INVERSION], numbers[i, COLOUR]
    return (numbers[1:, ROOT] - numbers[:-1, ROOT]) % 12


@compiled
def _facts(numbers: Integers, times: Floats, bars: Floats, key: int) -> Floats:
    """Each held chord's facts. After a last dominant that leads to the top, the tune comes round again."""
    n, roots, qualities = len(numbers), numbers[:, ROOT], numbers[:, TYPE]
    mode, tonic = divmod(key, 12)
    timed = (bars != 1).any()
    turns_around = _KIND_OF[qualities[-1]] == _DOMINANT and (roots[0] - roots[-1]) % 12 in (2, 5, 11)
    lengths = np.zeros(n) if timed else np.full(n, float(_UNTIMED))
    for bound in _LENGTHS:
        lengths += timed & (bars > bound)

    facts = np.zeros((n, _COUNT))
    facts[0, _PLACE] += 1
    facts[-1, _PLACE] += 2
    for i in range(n):
        facts[i, _DEGREE], facts[i, _MODE] = (tonic - roots[i]) % 12, mode
        facts[i, _TOP] = (roots[0] - roots[i]) % 12 if i == n - 1 else _NO_STEP

        for column, time in ((_START, times[i]), (_END, times[i] + bars[i])):
            half_bars = round(2 * time)
            if not timed:
                facts[i, column] = _UNTIMED
            elif abs(half_bars - 2 * time) < 0.01:
                for period in (1, 2, 4, 8, 16):
                    facts[i, column] += half_bars % period == 0

        for place in range(len(_OFFSETS)):
            j = i + _OFFSETS[place]
            if j >= 0 and (j < n or turns_around):
                j %= n
                facts[i, _STEP[place]], facts[i, _LENGTH[place]] = (roots[j] - roots[i]) % 12, lengths[j]
                facts[i, _TYPE[place]], facts[i, _KIND[place]] = _TYPE_OF[qualities[j]], _KIND_OF[qualities[j]]
            else:
                facts[i, _STEP[place]], facts[i, _LENGTH[place]] = _NO_STEP, _NO_LENGTH
                facts[i, _TYPE[place]], facts[i, _KIND[place]] = _NO_TYPE, _NO_KIND
    return facts
