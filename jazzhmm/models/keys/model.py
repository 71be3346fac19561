"""Finding a tune's key and its key areas. docs/keys.md describes the model."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import log, sqrt

import numpy as np

from jazzhmm.arrays import Floats, read_only
from jazzhmm.models.keys.features import features_of
from jazzhmm.models.keys.inference import log_totals, marginals
from jazzhmm.models.keys.network import Network, potentials_of
from jazzhmm.models.rows import spread_rows, sum_rows
from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import TYPES
from jazzhmm.music.key import KEY_NUMBERS, KEYS, Key
from jazzhmm.music.runs import Runs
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

    def find(self, chart: Chart, home: Key | None = None, tonics: Mapping[int, int] | None = None) -> Keys:
        """`home` settles the tune's key, and `tonics` the tonic of some chords' keys, by their indices.

        Some chords are always in the tune's key. If none would be, the longest of their keys takes its place or,
        where `home` is given, gives way to it.
        """
        chorus = chart if tonics else _one_chorus(chart)
        runs = Runs.of(chorus)
        features = features_of(chorus, runs)
        hidden = np.maximum(sum_rows(self.network.rows, features.rows, np.ones(features.rows.shape)), 0)
        products = (hidden[:, None] @ self.network.outputs)[:, 0]  # row by row, which wakes no threads
        potentials, scores = potentials_of(self.network.scores(products, features.roots), features, self._related)
        for index, tonic in (tonics or {}).items():
            potentials.local[runs.at(index), np.arange(len(KEYS)) % 12 != tonic] *= _RULED_OUT

        def in_key(key: Key, second: Key | None = None) -> Keys:
            chances = marginals(potentials, KEY_NUMBERS[key]).local
            if not tonics:
                chances = _shared(chances, runs)
            rows = _rows(chorus, runs) * (len(chart.chords) // len(chorus.chords))
            best = [KEYS[number] for number in chances.argmax(axis=1).tolist()]
            return Keys(key, second, tuple([best[row] for row in rows]), tuple(rows), chances)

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


def _rows(chart: Chart, runs: Runs) -> list[int]:
    """The run of each chord."""
    rows = [0] * runs.starts[0]
    for run, (start, stop) in enumerate(zip(runs.starts, runs.stops(chart), strict=True)):
        rows += [run] * (stop - start)
    return rows


def _one_chorus(chart: Chart) -> Chart:
    """A chart that is one chorus written several times over, cut down to the first."""
    chords, durations = chart.chords, chart.durations
    for length in range(1, len(chords) // 2 + 1):
        if (
            len(chords) % length == 0
            and durations[length:] == durations[:-length]
            and chords[length:] == chords[:-length]
        ):
            return replace(chart, chords=chords[:length], durations=durations[:length])
    return chart


def _best_two(scores: Floats, chart: Chart) -> tuple[Key, Key | None]:
    """The best key, with what the chart declares, and the best other by the chords alone if that is likely enough."""
    chances = np.exp(scores - np.logaddexp.reduce(scores))
    if chart.key:
        scores[KEY_NUMBERS[chart.key]] += _DECLARED
    elif chart.signature is not None:
        scores += [_SIGNATURE * (chart.signature in spellings(key)) for key in KEYS]
    best = scores.argmax()
    chances[best] = 0
    return KEYS[best], KEYS[chances.argmax()] if chances.max() >= _SECOND else None


def _shared(chances: Floats, runs: Runs) -> Floats:
    """Each held chord's chances, averaged with those of the same chord wherever it has the same surroundings."""
    codes = tuple([12 * TYPES[chord.quality] + (chord.root or 0) for chord in runs.chords])
    padded = (-1,) * _SURROUNDINGS + codes + (-1,) * _SURROUNDINGS
    firsts: dict[object, int] = {}
    groups = [firsts.setdefault(padded[run : run + 2 * _SURROUNDINGS + 1], run) for run in range(len(codes))]
    if len(firsts) == len(codes):
        return chances
    sums = np.zeros(chances.shape)
    spread_rows(sums, np.array(groups)[:, None], np.ones((len(groups), 1)), chances)
    found = sums[groups]
    return np.asarray(found / found.sum(axis=1, keepdims=True))
