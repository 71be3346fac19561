"""The signs of the written form: bar lines and meters, and the labels above a bar."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from jazzhmm.music.form import Bar
from jazzhmm.writers.drawing.layout import OPENING_REPEAT, Box
from jazzhmm.writers.drawing.pen import measure, text, wrap
from jazzhmm.writers.terminal import printable

STAFF, LINE = 32, 17  # the heights of a bar line and of a line of labels

# Few fonts have these signs, so they are drawn.
SIMILE = '<path class="sign" d="M5 25L19 9"/><path class="dots" d="M6 12h0M18 22h0"/>'
_DRAWN = {
    "coda": "M0 7h14M7 0v14M7 2.5a3.5 4.5 0 1 0 .01 0",
    "segno": "M8 4C10 0 3 -1 3.5 3C4 6 10 8 10.5 11C11 15 4 14 6 10M2 13L12 1M1 7h1.5M11.5 7h1.5",
}
_DRAWN_WIDTH = 14

_SIZES = {"section": 12, "ending": 11, "number": 9.5, "words": 11, "jump": 11}  # of each style's font
_BASELINE = 12  # below the top of a line of labels
_LABEL_GAP, _LABEL_MARGIN = 5, 4  # between labels, and after the last
_SECTION_PADDING = 8  # within its box
_NUMBERS_SHOWN = 3  # of a bar that is played more often
_PLAIN_REPEAT = 2  # times through

# How far inside a bar's edge these stand.
_DOUBLE_LINE, _LINE_BY_HEAVY, _DOTS, _METER = 3, 5, 9, 14


class Label(NamedTuple):
    """Words or a drawn sign above a bar. `line` counts from the top."""

    words: str
    style: str
    x: float
    width: float
    line: int

    def draw(self, top: float) -> str:
        y = top + LINE * self.line
        if self.style in _DRAWN:
            return f'<path class="sign" transform="translate({self.x:.0f} {y + 1})" d="{_DRAWN[self.style]}"/>'
        if self.style == "section":
            box = f'<rect class="box" x="{self.x:.0f}" y="{y}" width="{self.width:.0f}" height="16" rx="2"/>'
            return box + text(self.words, self.x + self.width / 2, y + _BASELINE, "section")
        return text(self.words, self.x, y + _BASELINE, self.style)


def labels(box: Box, bar: Bar, played_as: Sequence[int]) -> list[Label]:
    """What stands above a bar, on as many lines as it needs. `played_as` are its numbers in playing order."""
    opening = _opening(bar, played_as) if box.segment.starts else []
    closing = _closing(bar) if box.segment.ends else []
    left = box.left
    if bar.ending or not bar.section:  # only a section's box touches the bar line
        left += _LABEL_GAP
    room = box.right - left - _LABEL_MARGIN

    found = []
    x: float = left
    line = 0
    for words, style in opening + closing:
        for part, width in _measured(words, style, room):
            if x > left and x + width > left + room:
                x, line = left, line + 1
            found.append(Label(part, style, x, width, line))
            x += width + _LABEL_GAP
    if closing:  # those on the last line go to the right
        last = [n for n, label in enumerate(found) if label.line == line and label.style in ("jump", "coda")]
        for number in last[-len(closing) :]:
            found[number] = found[number]._replace(x=found[number].x + left + room + _LABEL_GAP - x)
    return found


@lru_cache(maxsize=4096)
def _measured(words: str, style: str, room: float) -> tuple[tuple[str, float], ...]:
    """A label in parts that fit the room, each with its width."""
    if style in _DRAWN:
        return (("", _DRAWN_WIDTH),)
    size = _SIZES[style]
    padding = _SECTION_PADDING if style == "section" else 0
    parts = wrap(printable(" ".join(words.split())), size, room - padding)
    return tuple((part, measure(part, size) + padding) for part in parts)


def _opening(bar: Bar, played_as: Sequence[int]) -> list[tuple[str, str]]:
    """The words and the style of each label at a bar's start."""
    found = []
    if bar.section:
        found.append((bar.section, "section"))
    if bar.ending:
        found.append((" ".join(f"{number}." for number in bar.ending), "ending"))
    if bar.segno:
        found.append(("", "segno"))
    if bar.coda:
        found.append(("", "coda"))
    if played_as:
        shown = ", ".join(map(str, played_as[:_NUMBERS_SHOWN]))
        found.append((f"{shown} …" if len(played_as) > _NUMBERS_SHOWN else shown, "number"))
    if bar.text:
        found.append((bar.text, "words"))
    return found


def _closing(bar: Bar) -> list[tuple[str, str]]:
    """The words and the style of each label at a bar's end."""
    found = []
    if bar.closes > _PLAIN_REPEAT:
        found.append((f"{bar.closes}×", "jump"))
    if bar.to_coda:
        found += [("to", "jump"), ("", "coda")]
    if bar.fine:
        found.append(("Fine", "jump"))
    if bar.jump:
        found.append((str(bar.jump), "jump"))
    return found


def bar_lines(box: Box, bar: Bar, last: bool) -> tuple[str, str]:
    """The path of a bar's thin lines, and its other signs, from y = 0 down. The line on its left is not its own."""
    segment, left, right = box
    thin = signs = ""
    if segment.ends:
        thin += _upright(right)
    if segment.starts and bar.opens:
        thin += _upright(left + _LINE_BY_HEAVY)
        signs += _heavy_line(left + 1) + _repeat_dots(left + _DOTS)
    if segment.ends and (bar.closes or last):
        thin += _upright(right - _LINE_BY_HEAVY)
        signs += _heavy_line(right - 1)
        if bar.closes:
            signs += _repeat_dots(right - _DOTS)
    elif segment.ends and bar.double:
        thin += _upright(right - _DOUBLE_LINE)
    if segment.meter:
        x = left + _METER + (OPENING_REPEAT if bar.opens else 0)
        signs += text(str(bar.meter.beats), x, 15, "meter") + text(str(bar.meter.unit), x, 28, "meter")
    return thin, signs


def _upright(x: int) -> str:
    return f"M{x} 0v{STAFF}"


def _heavy_line(x: int) -> str:
    return f'<path class="heavy" d="{_upright(x)}"/>'


def _repeat_dots(x: int) -> str:
    return f'<path class="dots" d="M{x} 12h0m0 8h0"/>'


def endings(bars: Sequence[Bar]) -> set[int]:
    """The bars under an ending's bracket: up to its repeat sign, or just the first if it has none."""
    covered: set[int] = set()
    start = None
    for index, bar in enumerate(bars):
        if bar.ending:
            start = index
            covered.add(index)
        elif bar.opens or bar.section:
            start = None
        if bar.closes and start is not None:
            covered.update(range(start, index + 1))
            start = None
    return covered
