"""Typed charts: bars such as `Dm7 G7 | Cmaj7 | %`, a plain list of chords, chords over lyrics, or a spreadsheet.

A text goes through these steps. Whatever is left out or guessed on the way gets a warning that has its place.

    syntax.py, tables/     each line as items, by the grammar in row.lark. items.py lists their kinds.
    chords.py, words.py    which words are chords, and what brackets hold
    lines.py, page.py      what each line is: a row of chords, a header, prose or an aside
    layout.py              each row with its bar lines and counts made plain
    rows.py, cells.py      the bars, added to a `ChartBuilder`
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

from jazzhmm.errors import ChartError
from jazzhmm.music.chart import Chart
from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.text.limits import check_limits, is_past_limits
from jazzhmm.readers.text.page import Page, sort_lines
from jazzhmm.readers.text.page_reader import read_page
from jazzhmm.readers.text.syntax import plain_lines
from jazzhmm.readers.text.tables import divider_of, headings_of, table_lines
from jazzhmm.readers.text.tables.records import MARKDOWN
from jazzhmm.readers.text.titles import stated_title, title_of, tune_starts
from jazzhmm.readers.tune import Tune, place

_TITLE = re.compile(
    r"(?im)^[ \t*\"]*title[ \t*\"]*(?:[:=]|[,;\t](?![ \t\"]*(?:key|chords?|tune|composer|section|bar)\b))"
)
_MARKDOWN = re.compile(r"(?m)^#{2,6} \w|^\|? ?:?---+:? ?\||\*\*\w")
_MAX_HEADING = 5000  # characters in which to look for a title
_MAX_OPENING = 20_000  # and in which a text that is too long for one tune must show that it has several
_MAX_UNTITLED = 5_000_000  # and in a text of several tunes that have no `Title:`


class _Style(NamedTuple):
    """How a file is written. A table has a `divider`, and may have `headings`."""

    markdown: bool
    divider: str
    headings: tuple[str, ...] = ()


def find(text: str, source: str, stem: str) -> Iterator[Tune]:
    """Each `Title:` after the first starts another tune. With none, so does a title between rows."""
    ending = PurePath(source).suffix.lower()
    style = _Style(ending in (".md", ".markdown") or bool(_MARKDOWN.search(text)), divider_of(text, ending))
    lines = text.split("\n")
    starts, heads = _starts(text, lines, style)
    later_style = style
    if style.divider and len(starts) > 1:
        with suppress(ChartError):  # which only the tune that has the fault need give
            later_style = style._replace(headings=headings_of(text, style.divider))
    for start, end in pairwise([*starts, len(lines)]):
        own, own_style = "\n".join(lines[start:end]), later_style if start else style
        head = "\n".join(heads[start:end])
        title = _title(head, start + 1, own_style) if end > start + 1 or own_style.headings else ""
        read = partial(_read, own, title or stem, start + 1, own_style, starts[start])
        yield Tune(title or stem, place(title, source), read, len(starts))


def _starts(text: str, lines: list[str], style: _Style) -> tuple[dict[int, bool], list[str]]:
    """The index of the first line of each tune, with whether that is a guess, and the lines to find their titles in."""
    titles = [index for index, line in enumerate(lines) if _TITLE.match(line)]
    if len(titles) > 1 or len(lines) < 3:
        return dict.fromkeys([0, *titles[1:]], False), lines
    is_a_book = len(text) > _MAX_OPENING and _has_several_tunes(text[:_MAX_HEADING], style)
    if not is_a_book and is_past_limits(text) and not _has_several_tunes(text[:_MAX_OPENING], style):
        return {0: False}, lines
    if len(text) > _MAX_UNTITLED:
        raise ChartError(f'more than {_MAX_UNTITLED:,} characters of tunes that do not each start with "Title:"')
    if is_a_book and style.divider != MARKDOWN:
        from jazzhmm.readers.text.outline import outline

        text = outline(text, is_table=bool(style.divider))
    return tune_starts(_page(text, 1, style)), text.split("\n")


def _has_several_tunes(opening: str, style: _Style) -> bool:
    """An opening may be cut anywhere, as within a table's quotation marks, so a fault in it says nothing."""
    with suppress(ChartError):
        return len(tune_starts(_page(opening, 1, style))) > 1
    return False


def _title(text: str, first_line: int, style: _Style) -> str:
    """Nothing if the tune is too broken to have one, which shows when it is read."""
    if _TITLE.match(text):
        text = text.partition("\n")[0]
        if not style.divider and (title := stated_title(text)):
            return title
    with suppress(ChartError):
        return title_of(_page(text[:_MAX_HEADING], first_line, style))
    return ""


@lru_cache(maxsize=2)
def _page(text: str, first_line: int, style: _Style) -> Page:
    if style.divider:
        return sort_lines(list(table_lines(text, first_line, style.divider, style.headings)), style.markdown)
    return sort_lines(list(plain_lines(text, first_line)), style.markdown)


def _read(text: str, title: str, first_line: int, style: _Style, is_guess: bool) -> Chart:
    check_limits(text)
    page, builder = _page(text, first_line, style), ChartBuilder(title)
    if is_guess:
        message = 'this line is read as the title of another tune; "Title:" before it would make sure'
        builder.warn(message, page.lines[0].span())
    read_page(page, builder)
    return builder.chart()
