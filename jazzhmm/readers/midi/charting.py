"""The chart of some bars of a performance."""

from itertools import pairwise

import numpy as np

from jazzhmm.arrays import Floats, Integers, Truths
from jazzhmm.errors import ChartError, counted
from jazzhmm.music.chart import Chart
from jazzhmm.music.hearing import minutes
from jazzhmm.readers.bars import meter_changes
from jazzhmm.readers.midi.accidentals import respelt
from jazzhmm.readers.midi.recogniser import Heard
from jazzhmm.readers.midi.texture import TOO_LITTLE

_DIGITS = 3
_LONG = 8  # beats: a shorter passage with no chord is a pickup or a break
_NAMED = 4  # passages


def chart_of(heard: Heard, beats: Floats, downbeats: Integers) -> Chart:
    """The chords between these downbeats, less any silence at either end. The last chord fills its bar."""
    edges = np.clip(np.append(heard.starts, len(beats) - 1), downbeats[0], downbeats[-1])
    sounding = [
        index for index, chord in enumerate(heard.chords) if chord.root is not None and edges[index] < edges[index + 1]
    ]
    if not sounding:
        raise ChartError(TOO_LITTLE)
    first, stop = sounding[0], sounding[-1] + 1
    edges = edges[first : stop + 1]
    downbeats = downbeats[np.searchsorted(downbeats, edges[0], side="right") - 1 :]
    downbeats = downbeats[: np.searchsorted(downbeats, edges[-1]) + 1]
    lengths = np.diff(downbeats).tolist()
    durations = tuple(np.diff(edges[:-1], append=downbeats[-1]).tolist())
    chords = respelt(heard.chords[first:stop], durations)
    confidences = np.round(heard.confidences[first:stop].astype(float), _DIGITS)
    return Chart(
        chords,
        durations,
        beats_per_bar=lengths[0],
        meters=meter_changes(lengths),
        start=int(edges[0] - downbeats[0]),
        seconds=tuple(pairwise(seconds_at(beats, edges))),
        confidences=tuple(np.where([chord.root is None for chord in chords], 1, confidences).tolist()),
    )


def bare_passages(is_bare: Truths, beats: Floats, downbeats: Integers) -> tuple[str, ...]:
    """A warning of any long passages between these downbeats that have notes but no chord."""
    bare = np.flatnonzero(is_bare)
    bare = bare[(bare >= downbeats[0]) & (bare < downbeats[-1])]
    runs = np.split(bare, np.flatnonzero(np.diff(bare) > _LONG) + 1)
    times = [minutes(*seconds_at(beats, run[[0, -1]] + [0, 1])) for run in runs if len(run) >= _LONG]
    others = f", and in {counted(len(times) - _NAMED, 'later passage')}" if len(times) > _NAMED else ""
    return (f"{TOO_LITTLE} from {', '.join(times[:_NAMED])}{others}",) if times else ()


def seconds_at(beats: Floats, indices: Integers) -> list[float]:
    """A beat may lie a little before the file starts, and a bar beyond the last beat."""
    seconds: list[float] = np.round(np.maximum(beats.take(indices, mode="clip"), 0), _DIGITS).tolist()
    return seconds
