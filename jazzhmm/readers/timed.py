"""Chords timed in seconds: Harte's .lab files, and JAMS. They have no bars, so each chord takes one."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from jazzhmm.errors import ChartError, located, quoted
from jazzhmm.music.chart import Chart, check_length
from jazzhmm.music.chords import Chord
from jazzhmm.music.key import Key, read_key
from jazzhmm.readers.symbols import chord_or_none, read_chord
from jazzhmm.readers.tune import Tune, chord_error

_NUMBER = r"-?\d[\d.]*(?:e[-+]?\d+)?"
_ROW = re.compile(rf"(?i)({_NUMBER})[\s,;]+(?:({_NUMBER})[\s,;]+)?([^\s,;]\S*?)(?:[,;]*|[\s,;]+{_NUMBER})")
_DECIMAL_COMMAS = re.compile(r"(\d+),(\d+[\s;]+\d+),(?=\d)")
_NAMESPACES = ("chord", "chord_harte")

_Row = tuple[float, float | None, Chord]


def find(text: str, source: str, stem: str) -> Iterator[Tune]:
    yield Tune(stem, source, partial(_read_lab, text, stem))


def _read_lab(text: str, title: str) -> Chart:
    """Rows of a start, an end if any, and a label. Headings may stand above them."""
    rows: list[_Row] = []
    for number, raw in enumerate(re.finditer(r"(?m)^.*", text), 1):
        line = _DECIMAL_COMMAS.sub(r"\1.\2.", raw[0][:500].replace('"', "").strip(",; \t"), count=1)
        if line and not line.startswith("#") and (rows or re.match(r"-?\d[\d.]*[\s,;]+\S", line)):
            with located(f"line {number}"):
                if not (match := _ROW.fullmatch(line)):
                    raise ChartError(f"{quoted(line)} is not a start, an end and a chord")
                rows.append((_seconds(match[1]), _seconds(match[2]) if match[2] else None, _label(match[3])))
            check_length(len(rows))
    return _chart(rows, title)


def find_in_jams(document: dict[str, Any], source: str, stem: str) -> Iterator[Tune]:
    """Each chord annotation is a tune."""
    found, about = document["annotations"], document.get("file_metadata")
    annotations = [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []
    chords = [item for item in annotations if item.get("namespace") in _NAMESPACES]
    if not chords:
        raise ChartError("no chords to analyse: it has no annotation in the chord or chord_harte namespace")
    title = str((isinstance(about, dict) and about.get("title")) or stem)
    key = _key([item for item in annotations if item.get("namespace") == "key_mode"])
    for number, annotation in enumerate(chords, 1):
        place = f"{source}, annotation {number}" if len(chords) > 1 else source
        name = f"{title} (annotation {number})".strip() if len(chords) > 1 else title
        yield Tune(name, place, partial(_read_annotation, annotation, name, key), len(chords))


def _read_annotation(annotation: dict[str, Any], title: str, key: Key | None) -> Chart:
    rows: list[_Row] = []
    for number, (time, duration, value) in enumerate(_observations(annotation), 1):
        try:
            start = _seconds(time)
            end = round(start + _seconds(duration), 6)
            rows.append((start, end, _label(str(value))))
        except ChartError as error:
            raise chord_error(number, error.message) from None
        check_length(number)
    return _chart(rows, title, key)


def _observations(annotation: dict[str, Any]) -> list[tuple[Any, ...]]:
    """The time, duration and value of each, whether they are stored by row or by column."""
    data, names = annotation.get("data"), ("time", "duration", "value")
    try:
        if isinstance(data, dict):
            return list(zip(*(data[name] for name in names), strict=True))
        return [tuple(row[name] for name in names) for row in data or ()]
    except (KeyError, TypeError, ValueError):
        raise ChartError("each observation needs a time, a duration and a value") from None


def _key(annotations: list[dict[str, Any]]) -> Key | None:
    """The key that is held longest, if it is major or minor."""
    with suppress(ChartError, IndexError, ValueError):
        keys = [row for row in _observations(annotations[0]) if row[2] != "N"]
        return read_key(str(max(keys, key=lambda row: _seconds(row[1]))[2]))
    return None


def _label(text: str) -> Chord:
    """Recognisers also write typed symbols, such as Am7."""
    return chord_or_none(text, "harte") or read_chord(text)


def _seconds(value: Any) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(seconds := float(value)) and abs(seconds) < 1e9:
            return seconds
    raise ChartError(f"{quoted(value)} is not a number of seconds")


def _chart(rows: list[_Row], title: str, key: Key | None = None) -> Chart:
    rows.sort(key=lambda row: row[0])
    following = [row[0] for row in rows[1:] + rows[-1:]]
    seconds = [(start, then if end is None else end) for (start, end, _), then in zip(rows, following, strict=True)]
    return Chart(tuple(row[2] for row in rows), (4,) * len(rows), title, key=key, seconds=tuple(seconds))
