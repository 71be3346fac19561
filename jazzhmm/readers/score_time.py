"""Chords timed as in the scores of the ChoCo corpus, where the time 12.3 is bar 12, beat 3.

Such files differ, and do not say how: beats count from 0 or from 1, a beat may be the meter's, a quarter note or a
dotted note, or the decimals may be a fraction of the bar. We take the way of counting in which the most chords end
just where the next one starts.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise, product
from typing import NamedTuple

from jazzhmm.errors import ChartError
from jazzhmm.music.chart import MAX_BARS, SLACK, Chart, tidy
from jazzhmm.music.chords import Chord
from jazzhmm.music.form import Meter
from jazzhmm.readers.bars import meter_changes

_LIKELY_METERS = [Meter(beats) for beats in (4, 3, 2, 6, 5, 7, 8, 9, 12)]
_NEAR = 0.1  # of a beat


class Entry(NamedTuple):
    """A chord as the file has it."""

    time: float
    duration: float
    chord: Chord


class _Place(NamedTuple):
    """`bar` counts from 0, and `tenths` are the decimals of the time: 3 for 12.3."""

    bar: int
    tenths: float


class _Counting(NamedTuple):
    """The chords as one way of counting has them, in beats from the downbeat of the first bar.

    overflows  how many start past the end of their bar
    misfits    the index of each that does not end where the next starts
    """

    meters: list[Meter]
    starts: list[float]
    end: float
    overflows: int
    misfits: list[int]


def chart_in_bars(entries: Sequence[Entry], meters: dict[int, Meter]) -> Chart:
    """Each chord lasts until the next. `meters` has the bar at which each starts, if the file says."""
    entries = sorted(entries, key=lambda entry: entry.time)
    if not entries:
        raise ChartError("no chords to analyse")
    if entries[0].time < 0 or entries[-1].time > MAX_BARS:
        raise ChartError(f"in a score, a time is a bar from 0 to {MAX_BARS:,} and a beat, such as 12.3")
    bars = range(min(int(entries[0].time), 1), int(entries[-1].time) + 1)
    places = [_Place(int(entry.time) - bars.start, round(entry.time % 1 * 10, 4)) for entry in entries]
    if meters:
        choices, units = [_each_bars_meter(meters, bars)], ["beat", "quarter", "dotted"]
    else:
        choices, units = [[meter] * len(bars) for meter in _LIKELY_METERS], ["beat"]
    ways = product(choices, [*units, "tenth"], [*units, "bar"])
    countings = (_count(entries, places, *way) for way in ways)
    return _chart(entries, min(countings, key=lambda counting: (counting.overflows, len(counting.misfits))))


def _each_bars_meter(meters: dict[int, Meter], bars: range) -> list[Meter]:
    meter = meters[min(meters)]
    found = []
    for bar in bars:
        meter = meters.get(bar, meter)
        found.append(meter)
    return found


def _beats_in(unit: str, meter: Meter) -> float:
    """How many of a meter's beats make one unit of a time or a duration. A `tenth` is of a bar."""
    dotted = 3 if meter.unit >= 8 and meter.beats % 3 == 0 else 1
    return {"beat": 1, "quarter": meter.unit / 4, "dotted": dotted, "tenth": meter.beats / 10, "bar": meter.beats}[unit]


def _count(
    entries: Sequence[Entry], places: list[_Place], meters: list[Meter], time_unit: str, duration_unit: str
) -> _Counting:
    from_zero = time_unit == "tenth" or any(place.tenths < 1 for place in places)
    downbeats = list(accumulate((meter.beats for meter in meters), initial=0))
    starts, ends = [], []
    overflows = 0
    for entry, (bar, tenths) in zip(entries, places, strict=True):
        meter = meters[bar]
        beats = (tenths if from_zero else tenths - 1) * _beats_in(time_unit, meter)
        if beats >= meter.beats:
            overflows += 1
        starts.append(downbeats[bar] + beats)
        ends.append(starts[-1] + entry.duration * _beats_in(duration_unit, meter))
    misfits = [index for index, start in enumerate(starts[1:]) if abs(ends[index] - start) > _NEAR]
    end = ends[-1] if ends[-1] > starts[-1] + SLACK else downbeats[-1]
    return _Counting(meters, starts, end, overflows, misfits)


def _chart(entries: Sequence[Entry], counting: _Counting) -> Chart:
    if counting.overflows:
        raise ChartError("a chord's beat lies past the end of its bar")
    warnings = []
    if counting.misfits:
        first = entries[counting.misfits[0]]
        warnings.append(
            f"time {first.time:g}: the duration of {first.chord.symbol} does not end at the next chord,"
            " so each chord is taken to last until the next"
        )
    durations = [tidy(end - start) for start, end in pairwise([*counting.starts, counting.end])]
    kept = [index for index, beats in enumerate(durations) if beats > 0]
    if lost := [entry for entry, beats in zip(entries, durations, strict=True) if beats <= 0]:
        warnings.append(f"time {lost[0].time:g}: of chords that start together, only the last is read")
    lengths = [meter.beats for meter in counting.meters]
    return Chart(
        tuple(entries[index].chord for index in kept),
        tuple(durations[index] for index in kept),
        beats_per_bar=lengths[0],
        meters=meter_changes(lengths),
        start=tidy(counting.starts[0]),
        warnings=tuple(warnings),
    )
