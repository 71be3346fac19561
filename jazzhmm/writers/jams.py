"""An analysis as JAMS: chords in Harte's syntax, key areas, numerals and functions, timed in seconds."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from jazzhmm.analysis.record import ChordAnalysis
from jazzhmm.analysis.result import Analysis
from jazzhmm.music.chords import Chord
from jazzhmm.music.spelling import written_notes
from jazzhmm.music.tones import decompose, tone_between
from jazzhmm.version import __version__

_TEMPO = 120  # for a chart that has no times of its own
_JAMS_VERSION = "0.3.4"

_Object = dict[str, Any]


class _Timed(NamedTuple):
    """A chord's record, with the seconds at which it starts and ends."""

    record: ChordAnalysis
    start: float
    end: float


def write_jams(analysis: Analysis) -> Iterator[str]:
    chart = analysis.chart
    timed = list(_timed(analysis))
    duration = round(max(chord.end for chord in timed), 6)

    chords, numerals, functions = [], [], []
    for record, start, end in timed:
        when = _when(start, end)
        chords.append(_observation(when, harte(record.chord)))
        if record.numeral:
            numerals.append(_observation(when, record.numeral, record.certainty))
        if record.function:
            functions.append(_observation(when, record.function, record.confidence))

    sandbox: _Object = {"key": analysis.explanation.key_name, "system": analysis.system, "source": analysis.source}
    if not chart.seconds:
        sandbox |= {"tempo": _TEMPO, "beats_per_bar": chart.beats_per_bar}
    document = {
        "file_metadata": {"title": chart.title, "duration": duration, "jams_version": _JAMS_VERSION},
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
    """Each chord at the chart's own times, or else at a steady tempo. JAMS allows no time or length below 0."""
    seconds = analysis.chart.seconds
    beats = analysis.chart.start
    for index, record in enumerate(analysis.chords):
        if seconds:
            start, end = seconds[index]
        else:
            start = beats * 60 / _TEMPO
            beats += record.duration
            end = beats * 60 / _TEMPO
        yield _Timed(record, max(start, 0), max(start, end, 0))


def _key_areas(timed: list[_Timed]) -> Iterator[_Object]:
    """An observation such as `Bb:major` for each stretch of chords in one key."""
    for name, group in groupby(timed, lambda chord: chord.record.key_name):
        area = list(group)
        yield _observation(_when(area[0].start, area[-1].end), name.replace(" ", ":"))


def _when(start: float, end: float) -> _Object:
    return {"time": round(start, 6), "duration": round(end - start, 6)}


def _observation(when: _Object, value: str, confidence: float | None = None) -> _Object:
    return {**when, "value": value, "confidence": confidence}


def _annotation(namespace: str, name: str, duration: float, observations: list[_Object]) -> _Object:
    return {
        "namespace": namespace,
        "annotation_metadata": {"annotation_tools": f"jazzhmm {__version__}", "data_source": "program"},
        "time": 0,
        "duration": duration,
        "sandbox": {"name": name},
        "data": observations,
    }
