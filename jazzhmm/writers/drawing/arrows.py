"""The arrows and brackets of a sheet as SVG, cut where they pass from one tile to the next."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jazzhmm.writers.drawing.layout import Layout, Place
from jazzhmm.writers.drawing.links import Arrow, Bracket, takeoff
from jazzhmm.writers.drawing.notation import STAFF
from jazzhmm.writers.drawing.pen import fitted
from jazzhmm.writers.drawing.written import Cell, Written

LANE = 10  # the height of a lane of arrows
BRACKETS, _LOWEST_LANE, _TAKEOFF = STAFF + 6, -8, 5  # values of y

_GOAL_SIZE = 10  # the font of an arrow's label
_BEND, _STUB = 16, 12  # the widest curve of an arrow, and the length of one that stops short
_LANDING, _LANDING_STEP, _LANDING_STEPS = 4, 7, 2  # higher arrows land further into their target's symbol
_SHORTEST_BRACKET_END = 22  # how far under its last symbol a bracket reaches at least


class Links(NamedTuple):
    """A sheet's arrows and brackets. Each has a number, by which the page lights it.

    drawings  the parts of them that lie in each tile
    lanes     how many those take in each tile
    starting  the numbers of those that start at each cell
    """

    drawings: list[str]
    lanes: list[int]
    starting: list[tuple[int, ...]]


def draw_links(written: Written, layout: Layout, arrows: Sequence[Arrow], brackets: Sequence[Bracket]) -> Links:
    links = Links([""] * len(layout.tiles), [0] * len(layout.tiles), [()] * len(written.cells))
    for number, arrow in enumerate(arrows):
        for source in arrow.sources:
            links.starting[source] += (number,)
        for tile, drawn in _stub(written, layout, arrow) if arrow.label else _flight(written, layout, arrow):
            links.drawings[tile] += f'<g class="arrow {arrow.style}" data-link="{number}">{drawn}</g>'
            links.lanes[tile] = max(links.lanes[tile], arrow.lane + 1)
    for number, bracket in enumerate(brackets, len(arrows)):
        for source in range(bracket.first, bracket.last + 1):
            links.starting[source] += (number,)
        style = "bracket dashed" if bracket.dashed else "bracket"
        for tile, line in _bracket(written, layout, bracket):
            links.drawings[tile] += f'<path class="{style}" data-link="{number}" d="{line}"/>'
    return links


def _takeoff_x(cell: Cell, place: Place) -> int:
    return round(place.x + place.scale * takeoff(cell))


def _rise(x: int, y: int, bend: int) -> str:
    """The curve from a chord up to an arrow's lane."""
    return f"M{x} {_TAKEOFF}q0 {y - _TAKEOFF} {bend} {y - _TAKEOFF}"


def _stub(written: Written, layout: Layout, arrow: Arrow) -> Iterator[tuple[int, str]]:
    """An arrow that stops short at its label, with the one tile that it lies in."""
    (source,) = arrow.sources
    place = layout.places[source]
    x, y = _takeoff_x(written.cells[source], place), _LOWEST_LANE - LANE * arrow.lane
    end = x + _STUB
    line = f'<path d="{_rise(x, y, _STUB)}H{end}"/><path class="head" d="M{end + 6} {y}l-7-3v6z"/>'
    yield place.tile, line + fitted(arrow.label, end + 8, y + 3, "goal", _GOAL_SIZE, place.x + place.room - end - 8)


def _flight(written: Written, layout: Layout, arrow: Arrow) -> Iterator[tuple[int, str]]:
    """Each tile that an arrow crosses on the way to its target, with the part that lies there."""
    y, target = _LOWEST_LANE - LANE * arrow.lane, layout.places[arrow.target]
    takeoffs: dict[int, list[int]] = {}  # by tile
    for source in arrow.sources:
        place = layout.places[source]
        takeoffs.setdefault(place.tile, []).append(_takeoff_x(written.cells[source], place))

    first_tile = min(takeoffs)
    for tile in range(first_tile, target.tile + 1):
        xs, lands = takeoffs.get(tile, []), tile == target.tile
        if lands:
            end = round(target.x + target.scale * (_LANDING + _LANDING_STEP * min(arrow.lane, _LANDING_STEPS)))
        else:
            end = layout.tiles[tile][-1].right
        room = end - xs[-1] if xs else end
        if xs and lands:
            room //= 2  # for the curve up and the curve down
        bend = max(min(_BEND, room), 0)

        # The stroke that goes on to the end is drawn last: from the first chord, or else from the tile's left edge.
        rises = [_rise(x, y, bend) for x in xs]
        line = "".join([*rises[1:], rises[0]] if tile == first_tile else [*rises, f"M0 {y}"])
        if lands:
            yield tile, f'<path d="{line}H{end - bend}Q{end} {y} {end} 0"/><path class="head" d="M{end} 6l-3-7h6z"/>'
        else:
            yield tile, f'<path d="{line}H{end}"/>'


def _bracket(written: Written, layout: Layout, bracket: Bracket) -> Iterator[tuple[int, str]]:
    """Each tile that a bracket crosses, with its line there. An end that goes on elsewhere has no hook."""
    first, last = layout.places[bracket.first], layout.places[bracket.last]
    reach = max(written.cells[bracket.last].lettering.width, _SHORTEST_BRACKET_END)
    opening = f"{first.x:.0f} {BRACKETS - 6}v6" if bracket.opens else f"{max(first.x - 7, 0):.0f} {BRACKETS}"
    closing = f"{last.x + last.scale * reach:.0f}v-6" if bracket.closes else f"{last.x + last.room:.0f}"
    for tile in range(first.tile, last.tile + 1):
        start = opening if tile == first.tile else f"0 {BRACKETS}"
        end = closing if tile == last.tile else layout.tiles[tile][-1].right
        yield tile, f"M{start}H{end}"
