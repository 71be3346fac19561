"""What one file of the library holds, and the ids of its tunes.

An id such as `sets/Friday.html#3` is the third tune of a file, which is only read. A bare name such as `Blues.txt` is
the whole text of a text file, which may be saved again whatever it has come to hold.
"""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from jazzhmm.app.tunes import as_text, summary
from jazzhmm.errors import JazzError, NotAChartError
from jazzhmm.files import decode
from jazzhmm.music.chart import Chart
from jazzhmm.readers import read_each
from jazzhmm.readers.formats import GENERAL_ENDINGS, find_tunes, is_typed
from jazzhmm.readers.tune import Tune

OWN_ENDINGS = (".txt", ".text", ".chords")


class Contents(NamedTuple):
    tunes: list[dict[str, str]]
    problems: list[str]


def split_id(tune_id: str) -> tuple[str, int | None]:
    """The file's name, and the tune's number in it if the id has one."""
    if match := re.fullmatch(r"(?s)(.+)#([1-9][0-9]{0,8})", tune_id):
        return match[1], int(match[2])
    return tune_id, None


def may_be_own(name: str) -> bool:
    return name.lower().endswith(OWN_ENDINGS)


def contents_of(data: bytes, name: str) -> Contents:
    """A summary of each tune. Typed text with a fault is listed whole, so that it can be opened and mended."""
    found = read_each(data, name)
    if name.lower().endswith(GENERAL_ENDINGS) and all(isinstance(each, NotAChartError) for each in found):
        return Contents([], [])
    charts = {number: each for number, each in enumerate(found, 1) if isinstance(each, Chart)}
    problems = [each.message for each in found if isinstance(each, JazzError)]
    tunes = [{"id": f"{name}#{number}", **summary(chart)} for number, chart in charts.items()]
    text = _own_text(data, name)
    if text is None:
        return Contents(tunes, problems)
    if not text.strip():
        return Contents([_draft(name, PurePath(name).stem, "empty")], [])
    if not charts or (problems and is_typed(text)):
        return Contents([_draft(name, _only_title(text, name), "has a fault"), *tunes], problems)
    if len(charts) == 1 and is_typed(text):
        tunes[0]["id"] = name
    return Contents(tunes, problems)


def numbered_tunes(data: bytes, name: str, numbers: Collection[int]) -> Iterator[tuple[int, Tune]]:
    """Those of a file's tunes that have these numbers, not yet read."""
    found = enumerate(islice(find_tunes(data, name), max(numbers)), 1)
    return ((number, tune) for number, tune in found if number in numbers)


def tune_in(data: bytes, name: str, number: int) -> tuple[str, list[str]]:
    """One tune as typed text, and the warnings from reading it. The file's other tunes are not read."""
    for _, tune in numbered_tunes(data, name, {number}):
        chart = tune.read()
        return as_text(chart), list(chart.warnings)
    raise JazzError(f"{name}: it has no tune {number}")


def _own_text(data: bytes, name: str) -> str | None:
    try:
        return decode(data, name) if may_be_own(name) else None
    except JazzError:
        return None


def _only_title(text: str, name: str) -> str:
    """The title of a text's tune. With several or none, it is the file's."""
    try:
        tune = next(find_tunes(text, name), None)
    except JazzError:
        tune = None
    return tune.title if tune and tune.title and tune.among == 1 else PurePath(name).stem


def _draft(name: str, title: str, about: str) -> dict[str, str]:
    return {"id": name, "title": title, "composer": "", "key": "", "about": about}
