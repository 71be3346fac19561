"""Analyses as data: JSON in one list or one object a line, and CSV with a row for each chord."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from jazzhmm.analysis.result import Analysis
from jazzhmm.analysis.table import COLUMNS, About, Columns, chord_columns, whole_table
from jazzhmm.writers.omission import shortened
from jazzhmm.writers.terminal import printable

_FREE_TEXT = ("symbol", "role", "device")  # which a chart or a grammar may word as it likes
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")
_BYTE_ORDER_MARK = "\ufeff"  # without which Excel does not take a file for UTF-8
_CONSTANTS = ("TRUE", "FALSE", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#DIV/0!")
_MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_AFTER_A_NUMBER = ("e", "a", "p", "am", "pm")  # as in 1e5 and 3 am


def as_json(analysis: Analysis) -> str:
    """One line of JSON."""
    return json.dumps(analysis.to_dict())


def write_json(lines: Iterable[str]) -> Iterator[str]:
    """One list, with a tune on each line."""
    yield "["
    separator = "\n"
    for line in lines:
        yield separator + line
        separator = ",\n"
    yield "\n]\n"


def write_json_lines(lines: Iterable[str]) -> Iterator[str]:
    """An object on each line, so that a reader can take one tune at a time."""
    return (line + "\n" for line in lines)


def draft_csv(analysis: Analysis) -> tuple[About, Columns]:
    """A tune's labels, and its chords' columns as a CSV has them."""
    columns = chord_columns(analysis)
    for name in _FREE_TEXT:
        columns[name] = [text and safe_cell(text) for text in columns[name]]
    for name in ("doubtful", "held", "unsure"):
        columns[name] = list(map(int, columns[name]))
    return About.of(analysis), columns


def write_csv(tunes: Iterable[tuple[About, Columns]], spreadsheet: bool = False) -> Iterator[str]:
    """A header, and then each tune's rows as it comes. `spreadsheet` is for a file that Excel may open."""
    yield csv_header(COLUMNS, spreadsheet)
    for number, (about, columns) in enumerate(tunes, 1):
        table = whole_table(number, safe_labels(about, spreadsheet), columns)
        yield csv_lines(zip(*table.values(), strict=True))


def csv_header(columns: Iterable[str], spreadsheet: bool) -> str:
    header = ",".join(columns) + "\n"
    return _BYTE_ORDER_MARK + header if spreadsheet else header


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    """All text is quoted."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(rows)
    return text.getvalue()


def safe_labels(about: About, spreadsheet: bool) -> About:
    """A tune's title and credits, as they may stand in every row of a CSV."""
    labels = (about.title, about.composer, about.style, about.file)
    title, composer, style, file = (safe_cell(shortened(label), spreadsheet) for label in labels)
    return About(title, composer, about.year, style, file)


@lru_cache(maxsize=1024)
def safe_cell(text: str, spreadsheet: bool = False) -> str:
    """An apostrophe stops a spreadsheet from running text as a formula, or from turning it into a value."""
    text = printable(text)
    if text.lstrip().startswith(_FORMULA_SIGNS) or (spreadsheet and _looks_like_a_value(text)):
        return "'" + text
    return text


def _looks_like_a_value(text: str) -> bool:
    """Whether Excel may take text for a number, a date, a time or a constant: `007`, `26-2`, `May 5`, `True`."""
    if text.strip().upper() in _CONSTANTS:
        return True
    after_a_number = False
    for word in re.findall(r"\d+|[^\W\d]+", text.lower()):
        is_month = len(word) >= 3 and any(month.startswith(word) for month in _MONTHS)
        if word.isdecimal():
            after_a_number = True
        elif not is_month and not (after_a_number and word in _AFTER_A_NUMBER):
            return False
    return after_a_number
