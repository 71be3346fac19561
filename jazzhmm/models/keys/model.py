"""Finding a tune's key and its key areas. docs/keys.md describes the model."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from math import log, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jazzhmm.arrays import Floats, Integers, read_only
from jazzhmm.jit import compiled
from jazzhmm.models.keys.features import features_of
from jazzhmm.models.keys.inference import log_totals, marginals
from jazzhmm.models.keys.network import Network, potentials_of
from jazzhmm.models.rows import sum_rows
from jazzhmm.music.chart import Chart
from jazzhmm.music.key import KEY_NUMBERS, KEYS, Key
from jazzhmm.music.runs import COLOUR, Outline
from jazzhmm.music.spelling import spellings

# What a chart says of its own key is trusted this far. These are assumptions, and are not learnt.
_DECLARED = log(0.97 / (0.03 / 23))
_SIGNATURE = log((0.9 / 2) / (0.1 / 22))

# A long tune says the same things again and again, so beyond this many held chords its evidence is scaled down.
_FRESH, _HOTTEST = 6, 2.5
_SECOND = 0.03  # another key for the tune is named if the chords alone make it this likely
_SURROUNDINGS = 3  # the held chords on each side that make a passage the same as another
_RULED_OUT = 1e-30


@dataclass(frozen=True)
class Keys:
    """A tune's key, any second one, and the key of each of its chords.

    `chances` has the probability of each of `KEYS`, given the tune's, in the row that `rows` gives each chord.
    """

    home: Key
    second: Key | None
    local: tuple[Key, ...]
    rows: tuple[int, ...] = field(repr=False)
    chances: Floats = field(compare=False, repr=False)


@dataclass(frozen=True, eq=False)
class KeyModel:
    """It never changes, so callers may share one."""

    network: Network

    def __post_init__(self) -> None:
        for array in self.network:
            read_only(array)

    @cached_property
    def _related(self) -> Floats:
        return self.network.related_weights()

    @cached_property
    def _rows(self) -> NDArray[Any]:
        """In single precision, as they are stored, which leaves half as much to read."""
        return self.network.rows.astype(np.float32)

    def find(self, chart: Chart, home: Key | None = None) -> Keys:
        """`home` settles the tune's key.

        Some chords are always in the tune's key. If none would be, the longest of their keys takes its place or,
        where `home` is given, gives way to it.
        """
        return self.find_in(Outline.of(chart), home)

    def find_in(self, outline: Outline, home: Key | None = None, tonics: Mapping[int, int] | None = None) -> Keys:
        """As `find`. `tonics` settles the tonic of some chords' keys, by their indices."""
        chart, chorus = outline.chart, outline if tonics else _one_chorus(outline)
        runs, features = chorus.runs, features_of(chorus)
        hidden = sum_rows(self._rows, features.rows, np.ones(features.rows.shape))
        potentials, scores = potentials_of(self.network.scores(hidden, features.roots), features, self._related)
        for index, tonic in (tonics or {}).items():
            potentials.local[runs.at(index), np.arange(len(KEYS)) % 12 != tonic] *= _RULED_OUT

        def in_key(key: Key, second: Key | None = None) -> Keys:
            chances = marginals(potentials, KEY_NUMBERS[key]).local
            if not tonics:
                chances = _shared(chances, chorus)
            rows = _runs_of_chords(chorus) * (len(chart.chords) // len(chorus.chart.chords))
            best = chances.argmax(axis=1).tolist()
            return Keys(key, second, tuple([KEYS[best[row]] for row in rows]), tuple(rows), chances)

        if home:
            keys = in_key(home)
            if home in keys.local or tonics:
                return keys
            longest = longest_key(keys, chart)
            return replace(keys, local=tuple(home if key == longest else key for key in keys.local))
        temperature = min(sqrt(max(len(runs.starts) / _FRESH, 1)), _HOTTEST)
        keys = in_key(*_best_two((scores + log_totals(potentials)) / temperature, chart))
        return keys if keys.home in keys.local else in_key(longest_key(keys, chart), keys.home)


def longest_key(keys: Keys, chart: Chart) -> Key:
    """The one that takes the place of a tune's key if no chord is in that."""
    beats: defaultdict[Key, float] = defaultdict(float)
    for key, duration in zip(keys.local, chart.durations, strict=True):
        beats[key] += duration
    return max(beats, key=beats.__getitem__)


def _runs_of_chords(outline: Outline) -> list[int]:
    """The run of each chord. A no-chord at the top counts with the first."""
    begins = [0] * len(outline.chart.chords)
    for start in outline.runs.starts[1:]:
        begins[start] = 1
    return list(accumulate(begins))


def _one_chorus(outline: Outline) -> Outline:
    """That of a chart that is one chorus written several times over, cut down to the first."""
    chords, durations = outline.chart.chords, outline.chart.durations
    for length in range(1, len(chords) // 2 + 1):
        if (
            len(chords) % length == 0
            and chords[length].root == chords[0].root
            and durations[length:] == durations[:-length]
            and chords[length:] == chords[:-length]
        ):
            return Outline.of(replace(outline.chart, chords=chords[:length], durations=durations[:length]))
    return outline


def _best_two(scores: Floats, chart: Chart) -> tuple[Key, Key | None]:
    """The best key, with what the chart declares, and the best other by the chords alone if that is likely enough."""
    chances = np.exp(scores - scores[scores.argmax()]).tolist()
    enough = _SECOND * sum(chances)
    if chart.key:
        scores[KEY_NUMBERS[chart.key]] += _DECLARED
    elif chart.signature is not None:
        scores += [_SIGNATURE * (chart.signature in spellings(key)) for key in KEYS]
    best = scores.argmax()
    chances[best] = 0
    second = max(chances)
    return KEYS[best], KEYS[chances.index(second)] if second >= enough else None


def _shared(chances: Floats, outline: Outline) -> Floats:
    """Each held chord's chances, averaged with those of the same chord wherever it has the same surroundings."""
    sounds = [chord.numbers[:COLOUR] for chord in outline.runs.chords]  # a root and a type each
    nothing = [b"--"] * _SURROUNDINGS
    tune, width = b"".join(nothing + sounds + nothing), 2 * (2 * _SURROUNDINGS + 1)
    firsts: dict[bytes, int] = {}
    groups = [firsts.setdefault(tune[2 * run : 2 * run + width], run) for run in range(len(sounds))]
    return chances if len(firsts) == len(sounds) else _averaged(chances, np.array(groups))


@compiled
def _averaged(chances: Floats, groups: Integers) -> Floats:
    """A group goes by the number of its first row."""
    sums, sizes = np.zeros(chances.shape), np.zeros((len(groups), 1))
    for row in range(len(groups)):
        sums[groups[row]] += chances[row]
        sizes[groups[row], 0] += 1
    return sums[groups] / sizes[groups]
