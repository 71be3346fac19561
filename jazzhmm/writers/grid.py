"""A chart as rows of bars in playing order, with numerals and key areas under the chords."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from jazzhmm.analysis.explanation import Explanation
from jazzhmm.analysis.record import ChordAnalysis
from jazzhmm.analysis.result import Analysis
from jazzhmm.music.chart import SLACK, Chart
from jazzhmm.music.key import MINOR
from jazzhmm.writers.terminal import View, printable

_BARS_IN_ROW = 4
_FUNCTION_STYLES = {"T": "green", "D": "yellow", "S": "blue"}


class _Column(NamedTuple):
    """A chord and what stands under it. `starts` says that its key area starts here."""

    symbol: str
    numeral: str
    style: str
    key: str
    starts: bool
    width: int


class _Bar(NamedTuple):
    """A bar, or as much of one as fits a row. Only its first part has a `number`."""

    number: str
    columns: list[_Column]
    width: int

    @classmethod
    def of(cls, number: object, columns: list[_Column]) -> "_Bar":
        return cls(str(number), columns, sum([column.width for column in columns]) + 2)


def grid(analysis: Analysis, roles: list[ChordAnalysis], view: View) -> Iterator[str]:
    """Each section starts a row, and so does the bar after a pickup. Key areas are left out if there is only one."""
    bars = _bars(analysis, roles)
    margin = len(bars[-1].number)
    room = view.width - margin - 2
    usual = min(max(bar.width for bar in bars), room // _BARS_IN_ROW)
    sections = {1: ""} | ({2: ""} if analysis.chart.start else {}) | _sections(analysis)
    for start, stop in pairwise([*sorted(sections), len(bars) + 1]):
        for first in range(start, stop, _BARS_IN_ROW):
            for number, row in enumerate(_rows(bars[first - 1 : min(first + _BARS_IN_ROW, stop) - 1], room)):
                yield ""
                if first == start and not number and sections[start]:
                    yield from (view.styled(line, "bold") for line in view.wrapped(f"[{sections[start]}]"))
                yield from _lines(row, _widths(row, usual, room), margin, view)


def _sections(analysis: Analysis) -> dict[int, str]:
    """The label of each section, by the bar of its first chord."""
    chart = analysis.chart
    if not chart.form:
        return {}
    form = chart.written_form()
    firsts = dict(sorted(form.origins, reverse=True))
    return {
        number: form.bars[bar].section
        for number, (bar, slot) in zip([record.bar for record in analysis.chords], form.origins, strict=True)
        if form.bars[bar].section and slot == firsts[bar]
    }


def _length(chart: Chart) -> int:
    """In bars."""
    end = chart.start + sum(chart.durations) - SLACK
    return next(number for number, time in enumerate(accumulate(chart.bar_lengths()), 1) if time >= end)


def _keys(explanation: Explanation) -> Iterator[tuple[str, bool]]:
    for start, stop, key, _ in explanation.areas:
        name = explanation.spell(key.tonic, key) + "m" * (key.mode == MINOR) if len(explanation.areas) > 1 else ""
        yield name, True
        yield from [(name, False)] * (stop - start - 1)


def _bars(analysis: Analysis, roles: list[ChordAnalysis]) -> list[_Bar]:
    """A bar in which no chord starts shows `%`."""
    explanation = analysis.explanation
    bars: list[list[_Column]] = [[] for _ in range(max(_length(analysis.chart), analysis.chords[-1].bar))]
    rows = zip(
        analysis.chart.chords,
        [record.bar for record in analysis.chords],
        roles,
        explanation.comments,
        _keys(explanation),
        strict=True,
    )
    for chord, bar, role, comment, (key, starts) in rows:
        symbol, numeral = printable(chord.symbol), (comment.numeral or "") + "?" * role.doubtful
        style = (
            "magenta" if comment.substitute else _FUNCTION_STYLES[role.path_point.function] if role.path_point else ""
        )
        bars[bar - 1].append(_Column(symbol, numeral, style, key, starts, max(len(symbol), len(numeral), len(key)) + 1))
    for before, columns in pairwise([[_Column("", "", "", "", False, 0)], *bars]):
        if not columns:
            columns.append(_Column("%" * bool(before[-1].symbol), "", "", before[-1].key, False, 4))
    return [_Bar.of(number, columns) for number, columns in enumerate(bars, 1)]


def _rows(bars: list[_Bar], room: int) -> Iterator[list[_Bar]]:
    """Halve a row until it fits."""
    if sum([bar.width for bar in bars]) <= room:
        yield bars
    elif len(bars) > 1:
        for part in (bars[: (len(bars) + 1) // 2], bars[(len(bars) + 1) // 2 :]):
            yield from _rows(part, room)
    elif (half := len(bars[0].columns) // 2) > 0:
        number, columns, _ = bars[0]
        yield from _rows([_Bar.of(number, columns[:half])], room)
        yield from _rows([_Bar.of("", columns[half:])], room)
    else:
        yield bars


def _widths(row: list[_Bar], usual: int, room: int) -> list[int]:
    """Bars have the usual width, and the plainest give way to crowded ones."""
    while sum(widths := [max(bar.width, usual) for bar in row]) > room and usual > 0:
        usual -= 1
    return widths


def _lines(row: list[_Bar], widths: list[int], margin: int, view: View) -> Iterator[str]:
    line = view.styled("|", "dim")
    symbols, numerals = view.styled(row[0].number.rjust(margin), "dim") + " ", " " * (margin + 1)
    keys, key = "", ""
    for bar, width in zip(row, widths, strict=True):
        symbols += line + " "
        numerals += line + " "
        share, odd = divmod(width - bar.width, len(bar.columns))
        for number, (symbol, numeral, style, name, starts, room) in enumerate(bar.columns, 1):
            last = number == len(bar.columns)
            room += share + odd * last
            symbols += view.styled(symbol, "bold") + " " * (room - len(symbol))
            numerals += view.styled(numeral, style) + " " * (room - len(numeral))
            if starts or name != key:
                keys = keys[:-1] + " " * bool(keys) + f"{name} ".ljust(room + 2 * last, "-" if name else " ")
            else:
                keys += "-" * (room + 2 * last)
            key = name
    yield symbols + line
    yield numerals + line
    if key:
        yield " " * (margin + 3) + view.styled(keys[:-2].rstrip(), "cyan")
