"""The chords of a chart as they are heard: no-chords drop out, and a restated chord is one held chord."""

from bisect import bisect_right
from collections.abc import Container, Iterable
from itertools import accumulate, takewhile
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jazzhmm.music.chart import MAX_BEATS_PER_BAR, Chart
from jazzhmm.music.chords import Chord

ROOT, TYPE, COLOUR, INVERSION = range(4)  # the columns of `Chord.numbers`


class Runs(NamedTuple):
    """A chord for each run of the same root and quality, and the index in the chart where each begins."""

    chords: tuple[Chord, ...]
    starts: list[int]

    @classmethod
    def of(cls, chart: Chart, breaks: Container[int] = ()) -> "Runs":
        """A chord whose index is among `breaks` begins a run even if it restates the one before."""
        starts = []
        root, quality = None, ""
        for index, chord in enumerate(chart.chords):
            if chord.root is not None and (chord.root != root or chord.quality != quality or index in breaks):
                starts.append(index)
                root, quality = chord.root, chord.quality
        return cls(tuple([chart.chords[index] for index in starts]), starts)

    def at(self, index: int) -> int:
        """The run in which the chart's chord at this index lies."""
        return bisect_right(self.starts, index) - 1

    def stops(self, chart: Chart) -> list[int]:
        """The index after each run. No-chords count with the run before them."""
        return [*self.starts[1:], len(chart.chords)]

    def last(self, chart: Chart, run: int) -> int:
        """The index of a run's last statement."""
        last = (self.starts[run + 1] if run + 1 < len(self.starts) else len(chart.chords)) - 1
        while chart.chords[last].root is None:
            last -= 1
        return last


def numbers_of(chords: Iterable[Chord]) -> NDArray[np.int64]:
    """(chords, 4) with the `numbers` of each."""
    return np.frombuffer(b"".join([chord.numbers for chord in chords]), np.uint8).astype(np.int64).reshape(-1, 4)


class Outline(NamedTuple):
    """A chart's n runs as arrays, for the models to read."""

    chart: Chart
    runs: Runs
    numbers: NDArray[np.int64]  # (n, 4)
    beats: NDArray[np.float64]  # (n,) how long each sounds
    bars: NDArray[np.float64]  # (n,) the same in bars
    times: NDArray[np.float64]  # (n,) when each starts, in bars

    @classmethod
    def of(cls, chart: Chart, runs: Runs | None = None) -> "Outline":
        """Time 0 is the form's first downbeat. A pickup lies before it, and so do any silent bars at the top,
        unless the tune needs them to make whole phrases of four.
        """
        runs = runs or Runs.of(chart)
        starts, durations = np.array(runs.starts), np.array((chart.start, *chart.durations), dtype=float)
        times = _in_bars(durations.cumsum(), chart)
        beats, bars = durations[1:], times[1:] - times[:-1]
        if silent := [index for index, chord in enumerate(chart.chords) if chord.root is None]:
            beats[silent] = bars[silent] = 0
        origin = 1 if chart.start > 0 else 0
        opens_in_silence = runs.starts[0] > 0
        if opens_in_silence and round(times[-1] - origin) % 4:
            origin = max(origin, ceil(times[runs.starts[0]] - 0.01))
        beats, bars = np.add.reduceat(beats, starts), np.add.reduceat(bars, starts)
        return cls(chart, runs, numbers_of(runs.chords), beats, bars, times[starts] - origin)

    @property
    def roots(self) -> NDArray[np.int64]:
        return self.numbers[:, ROOT]

    @property
    def types(self) -> NDArray[np.int64]:
        """The places of their qualities in `QUALITIES`."""
        return self.numbers[:, TYPE]


def _in_bars(beats: NDArray[np.float64], chart: Chart) -> NDArray[np.float64]:
    """Times from the downbeat of bar 1, in rising order."""
    if not chart.meters:
        return np.asarray(beats / chart.beats_per_bar)
    beyond_end = beats[-1] + MAX_BEATS_PER_BAR
    downbeats = list(takewhile(lambda time: time < beyond_end, accumulate(chart.bar_lengths(), initial=0)))
    return np.asarray(np.interp(beats, downbeats, np.arange(len(downbeats))))
