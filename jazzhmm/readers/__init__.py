"""From files and text to charts."""

import os
from collections.abc import Sequence
from pathlib import PurePath

from jazzhmm.errors import ChartError
from jazzhmm.files import StrPath, read_text
from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import Chord
from jazzhmm.readers.chart_json import is_json, read_json
from jazzhmm.readers.symbols import read_chord
from jazzhmm.readers.typed import read_typed

Chords = str | Chart | Sequence[str | Chord]


def read(path: StrPath) -> list[Chart]:
    """The charts in a file. A broken one raises `ChartError`; `read_each` carries on past it."""
    return [_or_raise(chart) for chart in read_each(read_text(path), os.fspath(path))]


def read_each(text: str, source: str = "") -> list[Chart | ChartError]:
    """Each chart in the text of the file named `source`, with an error in place of each broken one."""
    name = PurePath(source)
    found: list[Chart | ChartError]
    if not text.strip():
        found = []
    elif is_json(text) or name.suffix.lower() in (".json", ".jsonl", ".ndjson"):
        found = list(read_json(text, source))
    else:
        try:
            found = [read_typed(text, source, name.stem if name.suffix else "")]
        except ChartError as error:
            found = [error]
    return found or [ChartError(f"{source}: no chords to analyse")]


def as_chart(chords: Chords) -> Chart:
    """What the API takes wherever it asks for chords: typed text, a chart, or a list of chords, one to a bar."""
    if isinstance(chords, Chart):
        return chords
    if isinstance(chords, str):
        return read_typed(chords)
    if not isinstance(chords, Sequence) or not all(isinstance(chord, str | Chord) for chord in chords):
        raise TypeError("expected typed chords, a list of chord symbols, or one Chart")
    return Chart(tuple(read_chord(c) if isinstance(c, str) else c for c in chords), (4,) * len(chords))


def _or_raise(chart: Chart | ChartError) -> Chart:
    if isinstance(chart, ChartError):
        raise chart
    return chart
