"""Where the bars go: four to a row and two to a tile, or fewer where they are crowded."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from jazzhmm.music.chart import SLACK
from jazzhmm.music.form import Bar
from jazzhmm.writers.drawing.links import Arrow, takeoff
from jazzhmm.writers.drawing.pen import TILE, in_twos, measure
from jazzhmm.writers.drawing.written import Cell, Written

_BARS_IN_ROW = 4
_SQUEEZE = 0.75  # how far text may shrink before its bar gets a tile to itself
_NUMERAL_SIZE = 12.5

# Widths in a bar: its margins, and the signs at its ends.
_LEFT_MARGIN, _RIGHT_MARGIN = 7, 3
OPENING_REPEAT, _CLOSING_REPEAT, _METER = 10, 12, 20

# Widths in a cell: the least for its text, the space after that, and an arrow that names its target's bar.
_LEAST_TEXT, _SPACE, _LABELLED_ARROW = 30, 7, 56


class Segment(NamedTuple):
    """A written bar, or as much of one as fits a tile.

    bar           its place in the form
    starts, ends  it has the bar's start, and its end
    meter         it shows the meter
    lead, tail    the room for signs before and after its cells
    needs         the width that each cell needs at full size
    """

    bar: int
    cells: Sequence[Cell]
    starts: bool
    ends: bool
    meter: bool
    lead: float
    tail: float
    needs: Sequence[float]

    def width(self, scale: float) -> float:
        """With its text at this scale."""
        return self.lead + self.tail + scale * sum(self.needs)


class Box(NamedTuple):
    """A segment, with its edges in its tile."""

    segment: Segment
    left: int
    right: int


class Place(NamedTuple):
    """A cell starts at `x` in its tile. Its text shrinks by `scale` if it has less `room` than it would `need`."""

    tile: int
    x: float
    room: float
    need: float
    scale: float


class Layout(NamedTuple):
    """The boxes of each tile, the numbers of each row's one or two tiles, and the place of each cell."""

    tiles: Sequence[Sequence[Box]]
    rows: Sequence[Sequence[int]]
    places: Sequence[Place]


def lay_out(written: Written, arrows: Sequence[Arrow]) -> Layout:
    """Give every bar and every cell its place. The arrows matter since a label on one takes room."""
    labelled = {arrow.sources[0] for arrow in arrows if arrow.label}
    tiles: list[list[Box]] = []
    rows: list[Sequence[int]] = []
    places: list[Place] = []
    for line in _lines(written.form.bars):
        segments = [segment for bar in line for segment in _segments(written, bar, labelled)]
        groups = in_twos(segments)
        too_wide = any(sum([segment.width(_SQUEEZE) for segment in group]) > TILE for group in groups)
        if too_wide or len(segments) > len(line):
            groups = [[segment] for segment in segments]
        one_to_a_tile = len(groups) > 1 and len(groups[0]) == 1
        rows += in_twos(range(len(tiles), len(tiles) + len(groups)))
        for group in groups:
            boxes, group_places = _fill_tile(group, len(tiles), one_to_a_tile)
            tiles.append(boxes)
            places += group_places
    return Layout(tiles, rows, places)


def _lines(bars: Sequence[Bar]) -> Iterator[range]:
    """Bars in fours. A section or a coda starts a line, and so does the bar after a pickup."""
    first = bars[0]
    has_pickup = sum(slot.beats for slot in first.slots if slot.chord) < first.meter.beats - SLACK
    leading = (0, 1) if has_pickup else (0,)
    starts = [index for index, bar in enumerate(bars) if index in leading or bar.section or bar.coda]
    for start, stop in pairwise([*starts, len(bars)]):
        for index in range(start, stop, _BARS_IN_ROW):
            yield range(index, min(index + _BARS_IN_ROW, stop))


def _need(cell: Cell, has_labelled_arrow: bool) -> float:
    """The width of a cell at full size."""
    text = max(cell.lettering.width, _LEAST_TEXT)
    for numeral in cell.numerals:
        text = max(text, measure(f"{numeral} ?" if numeral in cell.doubted else numeral, _NUMERAL_SIZE))
    if has_labelled_arrow:
        return max(text + _SPACE, takeoff(cell) + _LABELLED_ARROW)
    return text + _SPACE


def _segments(written: Written, index: int, labelled: set[int]) -> Iterator[Segment]:
    """A bar, cut wherever its next cell would overrun a tile even when squeezed."""
    bars, cells = written.form.bars, written.bars[index]
    meter = index == 0 or bars[index].meter != bars[index - 1].meter
    lead, tail = _LEFT_MARGIN, _RIGHT_MARGIN
    if bars[index].opens:
        lead += OPENING_REPEAT
    if meter:
        lead += _METER
    if bars[index].closes:
        tail += _CLOSING_REPEAT

    needs = tuple([_need(cell, cell.number in labelled) for cell in cells])
    start = 0
    for stop in range(1, len(cells)):
        if lead + tail + _SQUEEZE * sum(needs[start:stop]) + _SQUEEZE * needs[stop] > TILE:
            yield Segment(index, cells[start:stop], start == 0, False, meter, lead, tail, needs[start:stop])
            start, meter, lead = stop, False, _LEFT_MARGIN
    yield Segment(index, cells[start:], start == 0, True, meter, lead, tail, needs[start:])


def _fill_tile(segments: Sequence[Segment], tile: int, one_to_a_tile: bool) -> tuple[list[Box], list[Place]]:
    """Share a tile evenly among its segments, and each segment among its cells by their beats."""
    needs = [segment.width(1) for segment in segments]
    total: float = TILE
    if len(segments) == 1 and not one_to_a_tile:  # an odd bar at the end of a line is as wide as the others
        total = min(max(TILE / 2, needs[0]), TILE)
    if sum(needs) > total:  # squeeze the bars' text alike
        fixed = sum([segment.width(0) for segment in segments])
        scale = (total - fixed) / (sum(needs) - fixed)
        needs = [segment.width(scale) for segment in segments]

    boxes, places = [], []
    left = 0.0
    for segment, width in zip(segments, _shares(total, [1] * len(segments), needs), strict=True):
        boxes.append(Box(segment, round(left), round(left + width)))
        beats = [cell.slot.beats for cell in segment.cells]
        x = left + segment.lead
        for number, room in enumerate(_shares(width - segment.lead - segment.tail, beats, segment.needs)):
            need = segment.needs[number]
            places.append(Place(tile, x, room, need, min(room / need, 1)))
            x += room
        left += width
    return boxes, places


def _shares(total: float, weights: Sequence[float], needs: Sequence[float]) -> list[float]:
    """Widths in proportion to the weights, as far as each can still have what it needs."""
    needed = sum(needs)
    if len(needs) == 1 or needed >= total:
        return [need * total / needed for need in needs]
    widths = list(needs)
    weight = sum(weights)
    neediest_first = sorted(range(len(needs)), key=lambda index: weights[index] / needs[index])
    for index in neediest_first:
        widths[index] = max(needs[index], total * weights[index] / max(weight, SLACK))
        total -= widths[index]
        weight -= weights[index]
    return widths
