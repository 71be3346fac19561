"""An analysis as JAMS: chords in Harte's syntax, key areas, numerals and functions, timed in seconds."""

import json
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from math import inf, nextafter
from typing import Any, NamedTuple

from jazzhmm.analysis.record import ChordAnalysis
from jazzhmm.analysis.result import Analysis
from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import Chord
from jazzhmm.music.spelling import plain_name, written_notes
from jazzhmm.music.tones import decompose, tone_between
from jazzhmm.version import __version__

_TEMPO = 120  # for a chart that has no times of its own
_JAMS_VERSION = "0.3.4"
_DIGITS = 6  # of a time in seconds
_SHORTEST = 0.0001  # seconds

_Object = dict[str, Any]


class _Timed(NamedTuple):
    """A chord's record, with the seconds at which it starts and ends."""

    record: ChordAnalysis
    start: float
    end: float


def write_jams(analysis: Analysis) -> Iterator[str]:
    chart = analysis.chart
    timed = list(_timed(analysis))
    duration = timed[-1].end

    chords, numerals, functions = [], [], []
    for record, start, end in timed:
        when = _when(start, end)
        chords.append(_observation(when, harte(record.chord), record.chord_confidence))
        if record.numeral:
            numerals.append(_observation(when, record.numeral, record.certainty))
        if record.function:
            functions.append(_observation(when, record.function, record.confidence))

    sandbox: _Object = {"key": analysis.explanation.key_name, "system": analysis.system, "source": analysis.source}
    if not chart.seconds:
        sandbox |= {"tempo": _TEMPO, "beats_per_bar": chart.beats_per_bar}
    about = {"composer": chart.composer, "year": chart.year, "style": chart.style, "file": chart.file}
    sandbox |= {name: value for name, value in about.items() if value}
    if chart.excerpt:
        sandbox["excerpt"] = chart.excerpt._asdict()
    metadata = {"title": chart.title, "artist": chart.composer, "duration": duration, "jams_version": _JAMS_VERSION}
    document = {
        "file_metadata": metadata,
        "annotations": [
            _annotation("chord", "chords", duration, chords),
            _annotation("key_mode", "key areas", duration, list(_key_areas(timed))),
            _annotation("tag_open", "numerals", duration, numerals),
            _annotation("tag_open", "functions", duration, functions),
        ],
        "sandbox": sandbox,
    }
    yield json.dumps(document) + "\n"


@lru_cache(maxsize=1024)
def harte(chord: Chord) -> str:
    """A chord's label in Harte's syntax, such as `Bb:sus4(b7)/5`."""
    if chord.root is None:
        return "N"
    root, bass = written_notes(chord)
    shorthand, added, omitted = decompose(chord.quality, chord.extensions)
    label = f"{root}:{shorthand}"
    changes = [*(f"*{tone}" for tone in omitted), *added]
    if changes:
        label += f"({','.join(changes)})"
    if bass:
        label += f"/{tone_between(root, bass)}"
    return label


def _timed(analysis: Analysis) -> Iterator[_Timed]:
    """Each chord at the chart's own times, or else at a steady tempo.

    mir_eval takes no interval that starts before 0, is empty or overlaps the next, though a chart's own times may.
    """
    times = analysis.chart.seconds or _steady_times(analysis.chart)
    next_starts = [*(start for start, _ in times[1:]), inf]
    last_end = 0.0
    for record, (start, end), next_start in zip(analysis.chords, times, next_starts, strict=True):
        start = round(max(last_end, start), _DIGITS)
        last_end = round(max(start + _SHORTEST, min(end, next_start)), _DIGITS)
        yield _Timed(record, start, last_end)


def _steady_times(chart: Chart) -> list[tuple[float, float]]:
    beats = accumulate(map(_exact, (chart.start, *chart.durations)))
    return list(pairwise(float(beat * 60 / _TEMPO) for beat in beats))


@lru_cache(maxsize=256)
def _exact(beats: float) -> Fraction | int:
    """A chart has a third of a beat as 0.333333, which would drift from the bar lines as it is added up."""
    return Fraction(beats).limit_denominator(10_000) if beats % 1 else int(beats)


def _key_areas(timed: list[_Timed]) -> Iterator[_Object]:
    """An observation such as `Bb:major` for each stretch of chords in one key. mir_eval knows B, but not Cb."""
    for name, group in groupby(timed, lambda chord: chord.record.key_name):
        area = list(group)
        tonic, mode = name.split()
        yield _observation(_when(area[0].start, area[-1].end), f"{plain_name(tonic, 0)}:{mode}")


def _when(start: float, end: float) -> _Object:
    """A reader adds the duration to the time, and that must not pass the end by even the last bit of a float."""
    duration = round(end - start, _DIGITS)
    if start + duration != end:
        duration = end - start
    if start + duration > end:
        duration = nextafter(duration, 0)
    return {"time": start, "duration": duration}


def _observation(when: _Object, value: str, confidence: float | None = None) -> _Object:
    return {**when, "value": value, "confidence": None if confidence is None else round(confidence, 4)}


def _annotation(namespace: str, name: str, duration: float, observations: list[_Object]) -> _Object:
    return {
        "namespace": namespace,
        "annotation_metadata": {"annotation_tools": f"jazzhmm {__version__}", "data_source": "program"},
        "time": 0,
        "duration": duration,
        "sandbox": {"name": name},
        "data": observations,
    }
