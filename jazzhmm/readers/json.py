"""Finding the tunes in JSON: one object, a list of them, one a line, or a JAMS document.

A tune of several is only skimmed for its title, and is parsed when it is read. json_chart.py makes the chart.
"""

import json
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

from jazzhmm.errors import ChartError
from jazzhmm.music.chart import MAX_CHORDS, Chart
from jazzhmm.readers.tune import Tune, place, refuse

MAX_CONTAINERS = 2_000_000
MAX_VALUES = 5_000_000

_LINE = re.compile(r"\S.*")
_LIST = re.compile(r"\s*\[")


def find(text: str, source: str, stem: str) -> Iterator[Tune]:
    if _is_json_lines(text):
        yield from _find_in_lines(text, source)
        return
    if _LIST.match(text) and (items := _skimmed(text, list)):
        for number, item in enumerate(items, 1):
            yield _unparsed_tune(bytes(item).decode(), len(items), source, f"tune {number}")
        return
    found = _parse(text)
    if isinstance(found, dict) and "annotations" in found and "chords" not in found:
        from jazzhmm.readers.jams import find_in_jams

        yield from find_in_jams(found, source, stem)
    elif isinstance(found, list) and found:
        for number, item in enumerate(found, 1):
            yield _tune(item, len(found), source, f"tune {number}")
    else:
        yield _tune(found or {"chords": []}, 1, source)


def _is_json_lines(text: str) -> bool:
    """Whether the first two lines each start an object, and some line starts one just after another has ended."""
    return bool(re.match(r"\s*\{.*\n\s*\{", text) and re.search(r"\}[ \t]*\n\s*\{", text))


def _find_in_lines(text: str, source: str) -> Iterator[Tune]:
    """A broken line does not stop the others."""
    among = sum(1 for _ in _LINE.finditer(text))
    number = 1
    previous = 0  # where the line before ended
    for line in _LINE.finditer(text):
        number += text.count("\n", previous, line.start())
        previous = line.end()
        yield _unparsed_tune(line[0], among, source, f"line {number}")


def _unparsed_tune(text: str, among: int, *places: str) -> Tune:
    """If it cannot be skimmed, it is parsed at once, to find its title or its fault."""
    try:
        fields = _skimmed(text, dict)
        if fields is None:
            return _tune(_parse(text), among, *places)
        titles = [_parse(bytes(value).decode()) for name, value in fields.items() if _name(name) == "title"]
    except ChartError as error:
        return Tune("", ", ".join(places), partial(refuse, error.message), among)
    title = next((title for title in reversed(titles) if title is not None), "")
    return Tune(str(title).strip(), place(title, *places), partial(_read, text), among)


def _skimmed(text: str, kind: type[list[Any]] | type[dict[str, Any]]) -> Any:
    """A list or an object whose values are still JSON. None if the text is anything else, or is not strictly JSON."""
    from msgspec import DecodeError, Raw
    from msgspec.json import decode

    _check_size(text)
    try:
        return decode(text, type=list[Raw] if kind is list else dict[str, Raw])
    except (DecodeError, RecursionError, UnicodeError):
        return None


def _read(text: str) -> Chart:
    return _chart(_parse(text))


def _parse(text: str) -> Any:
    """The data, with its fields under their usual names. Null counts as absent."""
    _check_size(text)
    chords = 0  # in a row

    def fields(pairs: list[tuple[str, Any]]) -> dict[str, Any] | None:
        nonlocal chords
        found = {_name(name): value for name, value in pairs if value is not None}
        chords = chords + 1 if "symbol" in found else 0
        return found if chords <= MAX_CHORDS else None  # the tune will be refused, so keep no more of it

    try:
        return json.loads(text, object_pairs_hook=fields)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        raise ChartError(f"not valid JSON at {line}column {error.colno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise ChartError("JSON that is nested too deeply, or holds too long a number") from None


def _check_size(text: str) -> None:
    """An object takes 3 bytes of a file and up to 200 of memory, so they are counted first, by their punctuation."""
    if text.count("{") + text.count("[") > MAX_CONTAINERS:
        raise ChartError(f"more than the limit of {MAX_CONTAINERS:,} objects and lists in JSON")
    if text.count(",") > MAX_VALUES:
        raise ChartError(f"more than the limit of {MAX_VALUES:,} values in JSON")


@lru_cache(maxsize=256)
def _name(name: str) -> str:
    """`Beats per bar` and `beatsPerBar` are both `beats_per_bar`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[ -]", "_", name.strip()).lower()


def _tune(item: Any, among: int, *places: str) -> Tune:
    title = item.get("title", "") if isinstance(item, dict) else ""
    return Tune(str(title).strip(), place(title, *places), partial(_chart, item), among)


def _chart(item: Any) -> Chart:
    from jazzhmm.readers.json_chart import read_chart  # JAMS has no use for msgspec

    return read_chart(item)
