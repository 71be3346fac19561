"""Chords timed in seconds: Harte's .lab files, and JAMS. They have no bars, so each chord takes one."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from jazzhmm.errors import ChartError, quoted
from jazzhmm.music.chart import Chart, check_length
from jazzhmm.music.chords import Chord
from jazzhmm.music.key import Key, read_key
from jazzhmm.readers.symbols import chord_or_none, read_chord
from jazzhmm.readers.tune import Tune, chord_error

_NUMBER = r"-?\d[\d.]*(?:e[-+]?\d+)?"
_ROW = re.compile(rf"(?i)({_NUMBER})[\s,;]+(?:({_NUMBER})[\s,;]+)?([^\s,;]\S*?)(?:[,;]*|[\s,;]+{_NUMBER})")
_DECIMAL_COMMAS = re.compile(r"(\d+),(\d+[\s;]+\d+),(?=\d)")
_NAMESPACES = ("chord", "chord_harte")


class _Row(NamedTuple):
    """A chord with no end lasts until the next."""

    start: float
    end: float | None
    chord: Chord


class _Observation(NamedTuple):
    """One of a JAMS annotation's, not yet checked."""

    time: Any
    duration: Any
    value: Any


def find(text: str, source: str, stem: str) -> Iterator[Tune]:
    yield Tune(stem, source, partial(_read_lab, text, stem))


def _read_lab(text: str, title: str) -> Chart:
    """Rows of a start, an end if any, and a label. Headings may stand above them."""
    rows: list[_Row] = []
    for number, raw in enumerate(re.finditer(r"(?m)^.*", text), 1):
        line = _DECIMAL_COMMAS.sub(r"\1.\2.", raw[0][:500].replace('"', "").strip(",; \t"), count=1)
        if not line or line.startswith("#"):
            continue
        if not rows and not re.match(r"-?\d[\d.]*[\s,;]+\S", line):  # a heading
            continue
        try:
            rows.append(_lab_row(line))
        except ChartError as error:
            raise error.at(f"line {number}") from None
        check_length(len(rows))
    return _chart(rows, title)


def _lab_row(line: str) -> _Row:
    match = _ROW.fullmatch(line)
    if not match:
        raise ChartError(f"{quoted(line)} is not a start, an end and a chord")
    start, end, label = match.groups()
    return _Row(_seconds(start), _seconds(end) if end else None, _label(label))


def find_in_jams(document: dict[str, Any], source: str, stem: str) -> Iterator[Tune]:
    """Each chord annotation is a tune."""
    annotations = _annotations(document, _NAMESPACES)
    if not annotations:
        raise ChartError("no chords to analyse: it has no annotation in the chord or chord_harte namespace")
    about = document.get("file_metadata")
    title = str(about["title"]) if isinstance(about, dict) and about.get("title") else stem
    key = _key(_annotations(document, ("key_mode",)))
    for number, annotation in enumerate(annotations, 1):
        name, place = title, source
        if len(annotations) > 1:
            name = f"{title} (annotation {number})".strip()
            place = f"{source}, annotation {number}"
        yield Tune(name, place, partial(_read_annotation, annotation, name, key), len(annotations))


def _annotations(document: dict[str, Any], namespaces: tuple[str, ...]) -> list[dict[str, Any]]:
    found = document["annotations"]
    if not isinstance(found, list):
        return []
    return [item for item in found if isinstance(item, dict) and item.get("namespace") in namespaces]


def _read_annotation(annotation: dict[str, Any], title: str, key: Key | None) -> Chart:
    rows: list[_Row] = []
    for number, (time, duration, value) in enumerate(_observations(annotation), 1):
        try:
            start = _seconds(time)
            end = round(start + _seconds(duration), 6)
            rows.append(_Row(start, end, _label(str(value))))
        except ChartError as error:
            raise chord_error(number, error.message) from None
        check_length(number)
    return _chart(rows, title, key)


def _observations(annotation: dict[str, Any]) -> list[_Observation]:
    """They may be stored by row or by column."""
    data = annotation.get("data")
    try:
        if isinstance(data, dict):
            return [_Observation(*row) for row in zip(data["time"], data["duration"], data["value"], strict=True)]
        return [_Observation(row["time"], row["duration"], row["value"]) for row in data or ()]
    except (KeyError, TypeError, ValueError):
        raise ChartError("each observation needs a time, a duration and a value") from None


def _key(annotations: list[dict[str, Any]]) -> Key | None:
    """The key that is held longest, if it is major or minor."""
    with suppress(ChartError, IndexError, ValueError):
        keys = [row for row in _observations(annotations[0]) if row.value != "N"]
        longest = max(keys, key=lambda row: _seconds(row.duration))
        return read_key(str(longest.value))
    return None


def _label(text: str) -> Chord:
    """Recognisers also write typed symbols, such as Am7."""
    return chord_or_none(text, "harte") or read_chord(text)


def _seconds(value: Any) -> float:
    try:
        seconds = float(value)
    except (TypeError, ValueError, OverflowError):
        seconds = math.nan
    if not math.isfinite(seconds) or abs(seconds) >= 1e9:
        raise ChartError(f"{quoted(value)} is not a number of seconds")
    return seconds


def _chart(rows: list[_Row], title: str, key: Key | None = None) -> Chart:
    rows.sort(key=lambda row: row.start)
    seconds = []
    for row, following in pairwise(rows + rows[-1:]):  # a last chord with no end takes no time
        seconds.append((row.start, following.start if row.end is None else row.end))
    return Chart(tuple(row.chord for row in rows), (4,) * len(rows), title, key=key, seconds=tuple(seconds))
