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

COLOURS = 5
_COLOURS = {"6": 1, "#11": 3, "#4": 3, "b5": 3} | dict.fromkeys(("b9", "#9", "b13", "b6", "#5", "alt"), 4)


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


def colour_of(chord: Chord) -> int:
    """The kind of its extensions: 0 for none, 1 a sixth, 2 natural tensions, 3 a raised eleventh and 4 altered ones."""
    return max([_COLOURS.get(extension, 2) for extension in chord.extensions]) if chord.extensions else 0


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
        times = _times_in_bars(chart)
        sounds = [chord.root is not None for chord in chart.chords]
        bars = np.add.reduceat(np.where(sounds, times[1:] - times[:-1], 0), runs.starts)
        origin = 1 if chart.start > 0 else 0
        opens_in_silence = runs.starts[0] > 0
        if opens_in_silence and round(times[-1] - origin) % 4:
            origin = max(origin, ceil(times[runs.starts[0]] - 0.01))
        roots = np.array([chord.root for chord in runs.chords])
        types = np.array([TYPES[chord.quality] for chord in runs.chords])
        return cls(roots, types, times[runs.starts] - origin, bars)


def _times_in_bars(chart: Chart) -> NDArray[np.float64]:
    """When each chord starts and the last one ends, in bars from the downbeat of bar 1."""
    beats = np.array([chart.start, *chart.durations], dtype=float).cumsum()
    if not chart.meters:
        return np.asarray(beats / chart.beats_per_bar)
    beyond_end = beats[-1] + MAX_BEATS_PER_BAR
    downbeats = list(takewhile(lambda time: time < beyond_end, accumulate(chart.bar_lengths(), initial=0)))
    return np.asarray(np.interp(beats, downbeats, np.arange(len(downbeats))))
