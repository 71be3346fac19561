"""From files and text to charts."""

import os
from pathlib import PurePath

from jazzhmm.errors import ChartError
from jazzhmm.files import StrPath, read_text
from jazzhmm.music.chart import Chart
from jazzhmm.readers.chart_json import is_json, read_json
from jazzhmm.readers.typed import read_typed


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
        found = [read_typed(text, source, name.stem if name.suffix else "")]
    return found or [ChartError(f"{source}: no chords to analyse")]


def as_chart(chords: str | Chart) -> Chart:
    """What the API takes wherever it asks for chords: typed text, or a chart."""
    if isinstance(chords, str):
        return read_typed(chords)
    if not isinstance(chords, Chart):
        raise TypeError(f"expected typed chords or one Chart, not {type(chords).__name__}")
    return chords


def _or_raise(chart: Chart | ChartError) -> Chart:
    if isinstance(chart, ChartError):
        raise chart
    return chart
