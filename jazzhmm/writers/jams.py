"""An analysis as JAMS: chords in Harte's syntax, key areas, numerals and functions, timed in seconds."""

import json
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Any

from jazzhmm.analysis.result import Analysis
from jazzhmm.music.chords import Chord
from jazzhmm.music.pitch import fifths
from jazzhmm.version import __version__
from jazzhmm.writers.tones import decompose, notes

_TEMPO = 120  # for a chart that has no times of its own
_JAMS_VERSION = "0.3.4"

_Row = tuple[int, int, str | None, float | None]  # the first and last chord, a value and a confidence


def write_jams(analysis: Analysis) -> Iterator[str]:
    chart, explanation, roles = analysis.chart, analysis.explanation, list(analysis.chords)
    times = list(chart.seconds or pairwise(b * 60 / _TEMPO for b in accumulate(chart.durations, initial=chart.start)))
    times = [(max(start, 0), max(start, end, 0)) for start, end in times]
    duration = round(max(end for _, end in times), 6)

    def annotation(namespace: str, name: str, rows: Iterable[_Row]) -> dict[str, Any]:
        data = [
            {
                "time": round(times[first][0], 6),
                "duration": round(times[last][1] - times[first][0], 6),
                "value": value,
                "confidence": confidence,
            }
            for first, last, value, confidence in rows
            if value
        ]
        about = {"annotation_tools": f"jazzhmm {__version__}", "data_source": "program"}
        fields = {"time": 0, "duration": duration, "sandbox": {"name": name}}
        return {"namespace": namespace, "annotation_metadata": about, **fields, "data": data}

    keys = [
        (start, stop - 1, f"{explanation.spell(key.tonic, key)}:{key.mode}", None)
        for start, stop, key, _ in explanation.areas
    ]
    numerals = [(n, n, comment.numeral, roles[n].confidence) for n, comment in enumerate(explanation.comments)]
    functions = [(n, n, role.function, role.confidence) for n, role in enumerate(roles)]
    document = {
        "file_metadata": {"title": chart.title, "duration": duration, "jams_version": _JAMS_VERSION},
        "annotations": [
            annotation("chord", "chords", [(n, n, harte(chord), None) for n, chord in enumerate(chart.chords)]),
            annotation("key_mode", "key areas", keys),
            annotation("tag_open", "numerals", numerals),
            annotation("tag_open", "functions", functions),
        ],
        "sandbox": {"key": explanation.key_name, "system": analysis.system, "source": analysis.source}
        | ({} if chart.seconds else {"tempo": _TEMPO, "beats_per_bar": chart.beats_per_bar}),
    }
    yield json.dumps(document) + "\n"


def harte(chord: Chord) -> str:
    if chord.root is None:
        return "N"
    (root, bass), (name, added, missing) = notes(chord), decompose(chord.quality, chord.extensions)
    changes = ",".join([*(f"*{tone}" for tone in missing), *added])
    label = f"{root}:{name}" + (changes and f"({changes})")
    if bass:
        sharps, place = divmod(fifths(bass) - fifths(root) + 1, 7)
        label += "/" + "#" * sharps + "b" * -sharps + "4152637"[place]
    return label
