"""The chords of a chart as they are heard: no-chords drop out, and a restated chord is one held chord."""

from bisect import bisect_right
from collections.abc import Container
from itertools import accumulate, takewhile
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jazzhmm.music.chart import MAX_BEATS_PER_BAR, Chart
from jazzhmm.music.chords import TYPES, Chord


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

    def lasts(self, chart: Chart) -> list[int]:
        """The index of each run's last statement."""
        found = []
        for stop in self.stops(chart):
            last = stop - 1
            while chart.chords[last].root is None:
                last -= 1
            found.append(last)
        return found


class Outline(NamedTuple):
    """Runs as arrays: their roots, their places in `QUALITIES`, when they start, and how long they sound, in bars."""

    roots: NDArray[np.int64]
    types: NDArray[np.int64]
    times: NDArray[np.float64]
    bars: NDArray[np.float64]

    @classmethod
    def of(cls, chart: Chart, runs: Runs) -> "Outline":
        """Time 0 is the form's first downbeat. A pickup lies before it, and so do any silent bars at the top,
        unless the tune needs them to make whole phrases of four.
        """
        times = np.cumsum([chart.start, *chart.durations], dtype=float)
        if chart.meters:
            lines = takewhile(lambda time: time < times[-1] + MAX_BEATS_PER_BAR, accumulate(chart.bar_lengths()))
            beats = [0, *lines]
            times = np.interp(times, beats, np.arange(len(beats)))
        else:
            times /= chart.beats_per_bar
        bars = np.add.reduceat((times[1:] - times[:-1]) * [c.root is not None for c in chart.chords], runs.starts)
        origin = float(chart.start > 0)
        if runs.starts[0] and round(times[-1] - origin) % 4:
            origin = max(origin, ceil(times[runs.starts[0]] - 0.01))
        roots, types = [chord.root for chord in runs.chords], [TYPES[chord.quality] for chord in runs.chords]
        return cls(np.array(roots), np.array(types), times[runs.starts] - origin, bars)
