"""Analyses as data: JSON in one list or one object a line, and CSV with a row for each chord."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from functools import lru_cache

from jazzhmm.analysis.result import Analysis
from jazzhmm.writers.terminal import printable

# The title comes first, where its quotes also hold in a spreadsheet that splits rows at semicolons.
_COLUMNS = (
    "title,tune,chord,bar,beat,duration,symbol,root,bass,quality,tune_key,key,numeral,role,scale,"
    "category,function,x,y,resolves_to,confidence,source,device,scale_notes,certainty,doubtful"
)
_CONFIDENCE_DIGITS = 4
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")
_NO_POINT = (None, None, None, None)


def as_json(analysis: Analysis | str) -> str:
    """One line of JSON. A worker process may have made it already."""
    return analysis if isinstance(analysis, str) else json.dumps(analysis.to_dict())


def write_json(analyses: Iterable[Analysis | str]) -> Iterator[str]:
    """One list, with a tune on each line."""
    yield "["
    separator = "\n"
    for analysis in analyses:
        yield separator + as_json(analysis)
        separator = ",\n"
    yield "\n]\n"


def write_json_lines(analyses: Iterable[Analysis | str]) -> Iterator[str]:
    """An object on each line, so that a reader can take one tune at a time."""
    return (as_json(analysis) + "\n" for analysis in analyses)


def write_csv(analyses: Iterable[Analysis]) -> Iterator[str]:
    """A header, and then each tune's rows as it comes."""
    yield _COLUMNS + "\n"
    for number, analysis in enumerate(analyses, 1):
        text = io.StringIO()
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(_rows(analysis, number))
        yield text.getvalue()


def _rows(analysis: Analysis, number: int) -> Iterator[tuple[object, ...]]:
    title, tune_key = _cell(analysis.chart.title), analysis.explanation.key_name
    for index, record in enumerate(analysis.chords):
        chord = record.chord
        x, y, function, _ = record.path_point or _NO_POINT
        confidence = None if record.confidence is None else round(record.confidence, _CONFIDENCE_DIGITS)
        certainty = None if record.certainty is None else round(record.certainty, _CONFIDENCE_DIGITS)
        yield (
            title, number, index, record.bar, record.beat, record.duration, _cell(chord.symbol), chord.root, chord.bass,
            chord.quality, tune_key, record.key_name, record.numeral, _cell(record.role), record.scale, record.category,
            function, x, y, record.resolves_to, confidence, analysis.source, record.device and _cell(record.device),
            " ".join(record.scale_names), certainty, int(record.doubtful),
        )  # fmt: skip


@lru_cache(maxsize=1024)
def _cell(text: str) -> str:
    """An apostrophe stops a spreadsheet from running text as a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(_FORMULA_SIGNS) else text
