"""The lead sheet with the analysis on it.

From the top, a tile has labels, lanes of arrows, the chords between their bar lines, brackets, numerals, and the
bands of the key areas. In each tile, y = 0 is the top of the bar lines.

On a phone, a row's second tile stands under its first. What it needs only there has the class `again`.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jazzhmm.analysis.record import ChordAnalysis
from jazzhmm.music.form import Bar
from jazzhmm.music.key import Key
from jazzhmm.writers.drawing.layout import Box, Layout, Place, lay_out
from jazzhmm.writers.drawing.links import Arrow, Bracket, find_links, takeoff
from jazzhmm.writers.drawing.notation import LINE, SIMILE, STAFF, Label, bar_lines, endings, labels
from jazzhmm.writers.drawing.pen import Tile, engraved, fitted, measure, numbers
from jazzhmm.writers.drawing.written import Cell, Written
from jazzhmm.writers.markup import escape
from jazzhmm.writers.remarks import note, scale_in_full, short_key_name

# Heights: of a lane of arrows, a line of numerals and a key area's band, and of the space around them.
_LANE, _NUMERAL, _BAND = 10, 15, 16
_TOP_MARGIN, _UNDER_LABELS, _OVER_BAND, _BOTTOM_MARGIN = 4, 3, 5, 12

# Values of y.
_LOWEST_LANE, _TAKEOFF, _SYMBOL_BASELINE, _BRACKETS = -8, 5, 24, STAFF + 6

_KEY_SIZE, _GOAL_SIZE = 10.5, 9.5  # the fonts of a key's name and of an arrow's label
_FULL_SIZE = 0.99  # a scale that is not worth applying
_BEND, _STUB = 16, 12  # the widest curve of an arrow, and the length of one that stops short
_LANDING, _LANDING_STEP, _LANDING_STEPS = 4, 7, 2  # higher arrows land further into their target's symbol
_SHORTEST_BRACKET_END = 22  # how far under its last symbol a bracket reaches at least


class _Frame(NamedTuple):
    """What a row's tiles share: the y of the top of their labels, and that of the top of their bands."""

    top: int
    foot: int


def draw_sheet(written: Written, focusable: bool = False) -> Iterator[list[Tile]]:
    """Each row, as one tile or two of the same height. `focusable` chords can be reached by the page's script."""
    arrows, brackets = find_links(written)
    layout = lay_out(written, arrows)
    links, lanes = _links(written, layout, arrows, brackets)
    under_endings = endings(written.form.bars)
    for row in layout.rows:
        row_labels = {tile: _labels(written, layout.tiles[tile]) for tile in row}
        frame = _frame(layout, row_labels, max([lanes[tile] for tile in row]))
        drop = _TOP_MARGIN - frame.top
        tiles = []
        cell_on_left = None
        for tile in row:
            boxes = layout.tiles[tile]
            parts = [f'<g transform="translate(0 {drop})">', _staff(written.form.bars, boxes, under_endings, frame.top)]
            if boxes[0].segment.starts:
                style = "rule again" if cell_on_left else "rule"
                parts.append(f'<path class="{style}" d="M0 0v{STAFF}"/>')
            parts += [label.draw(frame.top) for label in row_labels[tile]]
            for box in boxes:
                for cell in box.segment.cells:
                    parts.append(_chord(written, cell, layout.places[cell.number], frame.foot, focusable))
            parts += _bands(written, layout, boxes, frame.foot, cell_on_left)
            parts += [links[tile], "</g>"]
            tiles.append(Tile("".join(parts), drop + frame.foot + _BAND + _BOTTOM_MARGIN))
            cell_on_left = boxes[-1].segment.cells[-1]
        yield tiles


def _frame(layout: Layout, row_labels: dict[int, list[Label]], lanes: int) -> _Frame:
    """A row is as high as its labels, arrows and numerals need."""
    label_lines = numeral_lines = 1
    for tile, found in row_labels.items():
        for label in found:
            label_lines = max(label_lines, label.line + 1)
        for box in layout.tiles[tile]:
            for cell in box.segment.cells:
                numeral_lines = max(numeral_lines, len(cell.numerals))
    top = -LINE * label_lines - _LANE * lanes - _UNDER_LABELS
    return _Frame(top, _BRACKETS + _NUMERAL * numeral_lines + _OVER_BAND)


def _labels(written: Written, boxes: Sequence[Box]) -> list[Label]:
    """A tile's labels. Its first bar shows its numbers in playing order, since the roles cite those."""
    played = next((cell.played for cell in boxes[0].segment.cells if cell.played), ())
    played_as = [written.analysis.chords[index].bar for index in played]
    found = []
    for box in boxes:
        found += labels(box, written.form.bars[box.segment.bar], played_as)
        played_as = []
    return found


def _staff(bars: Sequence[Bar], boxes: Sequence[Box], under_endings: set[int], top: int) -> str:
    """Bar lines, meters and the brackets of endings."""
    rules = signs = ""
    for box in boxes:
        index = box.segment.bar
        thin, others = bar_lines(box, bars[index], index == len(bars) - 1)
        rules += thin
        signs += others
        if index in under_endings:
            hook = f"{top + 13}V" if box.segment.starts and bars[index].ending else ""
            end = box.right - 3 if bars[index].closes else box.right
            rules += f"M{box.left} {hook}{top - 2}H{end}"
    return f'{signs}<path class="rule" d="{rules}"/>'


def _chord(written: Written, cell: Cell, place: Place, foot: int, focusable: bool) -> str:
    """A cell's text, over a rectangle that lights up, and with the words that pointing at it shows."""
    if not cell.slot.chord:
        return ""
    attributes = f'transform="translate({place.x:.0f})"'
    body = _chord_text(cell, place.scale)
    if not cell.played:
        return f'<g class="chord unplayed" {attributes}>{body}</g>'

    records = written.analysis.chords
    if focusable:
        attributes += f' tabindex="0" role="img" data-i="{numbers(cell.played)}"'
        resolutions = [records[index].target for index in cell.played]
        targets = [target for target in resolutions if target is not None]
        if targets:
            attributes += f' data-to="{numbers(targets)}"'
    style = "chord doubtful" if cell.doubtful else "chord"
    title = "\n".join([escape(_description(records[index])) for index in cell.passes])
    light = f'<rect x="-3" y="2" width="{min(place.need, place.room):.0f}" height="{foot - 4}" rx="4"/>'
    return f'<g class="{style}" {attributes}><title>{title}</title>{light}{body}</g>'


def _chord_text(cell: Cell, scale: float) -> str:
    """The symbol, and the numerals under it."""
    if cell.simile:
        body = SIMILE
    else:
        root, suffix, _ = cell.lettering
        body = f"<text {_baseline(_SYMBOL_BASELINE, scale)}><tspan>{escape(root)}</tspan>{escape(suffix)}</text>"
    for line, numeral in enumerate(cell.numerals, 1):
        style = "numeral" if line == 1 else "numeral later"
        doubt = "<tspan> ?</tspan>" if cell.doubtful and line == 1 else ""
        baseline = _baseline(_BRACKETS + _NUMERAL * line - 1, scale)
        body += f'<text class="{style}" {baseline}>{escape(numeral)}{doubt}</text>'
    return body


def _baseline(y: int, scale: float) -> str:
    return f'y="{y}"' if scale > _FULL_SIZE else f'transform="translate(0 {y}) scale({scale:.2f})"'


def _description(record: ChordAnalysis) -> str:
    """All that there is to say of one played chord."""
    words = f"{record.chord.symbol}, bar {record.bar}"
    if record.numeral:
        words += f": {record.numeral} in {record.key_name}"
    if record.role:
        words += f"; {note(record)}"
    if record.scale:
        words += f"; scale: {scale_in_full(record)}"
    if record.doubtful:
        words += f"; doubtful ({record.certainty:.0%} sure)"
    return words


def _key(cell: Cell) -> Key | None:
    return cell.record.key if cell.record else None


def _bands(written: Written, layout: Layout, boxes: Sequence[Box], y: int, cell_on_left: Cell | None) -> Iterator[str]:
    """A coloured band for each key area in a tile, with the key's name in full if that fits."""
    starts: list[tuple[Cell, float]] = []  # each band's first cell and left edge
    for box in boxes:
        for cell in box.segment.cells:
            if not starts or _key(cell) != _key(starts[-1][0]):
                left = box.left if cell is box.segment.cells[0] else layout.places[cell.number].x - 4
                starts.append((cell, left))

    for number, (cell, left) in enumerate(starts):
        if not cell.record:
            continue
        # A hairline parts it from the next band, but the last overlaps the next tile, so that no seam shows.
        is_last = number == len(starts) - 1
        width = boxes[-1].right - left + 1 if is_last else starts[number + 1][1] - 1 - left
        key = cell.record.key
        yield f'<rect fill="{written.colours[key]}" x="{left:.0f}" y="{y}" width="{width:.0f}" height="{_BAND}"/>'

        name = engraved(cell.record.key_name)
        if measure(name, _KEY_SIZE) >= width - 8:
            name = engraved(short_key_name(written.analysis, key))
        goes_on = number == 0 and cell_on_left and _key(cell_on_left) == key
        yield fitted(name, left + 5, y + 12, "key again" if goes_on else "key", _KEY_SIZE, width - 6)


def _links(
    written: Written, layout: Layout, arrows: list[Arrow], brackets: list[Bracket]
) -> tuple[list[str], list[int]]:
    """For each tile, its parts of the arrows and brackets, and the number of lanes that they take."""
    drawings = [""] * len(layout.tiles)
    lanes = [0] * len(layout.tiles)
    for arrow in arrows:
        style = "arrow dashed" if arrow.dashed else "arrow"
        end = written.cells[arrow.target].played[0]
        for tile, drawn in _stub(written, layout, arrow) if arrow.label else _flight(written, layout, arrow):
            drawings[tile] += f'<g class="{style}" data-end="{end}">{drawn}</g>'
            lanes[tile] = max(lanes[tile], arrow.lane + 1)
    for bracket in brackets:
        for tile, drawn in _bracket(written, layout, bracket):
            drawings[tile] += drawn
    return drawings, lanes


def _takeoff_x(cell: Cell, place: Place) -> int:
    return round(place.x + place.scale * takeoff(cell))


def _rise(x: int, y: int, bend: int) -> str:
    """The curve from a chord up to an arrow's lane."""
    return f"M{x} {_TAKEOFF}q0 {y - _TAKEOFF} {bend} {y - _TAKEOFF}"


def _stub(written: Written, layout: Layout, arrow: Arrow) -> Iterator[tuple[int, str]]:
    """An arrow that stops short at its label, with the one tile that it lies in."""
    (source,) = arrow.sources
    place = layout.places[source]
    x, y = _takeoff_x(written.cells[source], place), _LOWEST_LANE - _LANE * arrow.lane
    end = x + _STUB
    line = f'<path d="{_rise(x, y, _STUB)}H{end}"/><path class="head" d="M{end + 6} {y}l-7-3v6z"/>'
    yield place.tile, line + fitted(arrow.label, end + 8, y + 3, "goal", _GOAL_SIZE, place.x + place.room - end - 8)


def _flight(written: Written, layout: Layout, arrow: Arrow) -> Iterator[tuple[int, str]]:
    """Each tile that an arrow crosses on the way to its target, with the part that lies there."""
    y, target = _LOWEST_LANE - _LANE * arrow.lane, layout.places[arrow.target]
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
    """Each tile that a bracket crosses, with the part that lies there."""
    first, last = layout.places[bracket.first], layout.places[bracket.last]
    reach = max(written.cells[bracket.last].lettering.width, _SHORTEST_BRACKET_END)
    style = "bracket dashed" if bracket.dashed else "bracket"
    for tile in range(first.tile, last.tile + 1):
        start = f"{first.x:.0f} {_BRACKETS - 6}v6" if tile == first.tile else f"0 {_BRACKETS}"
        end = f"{last.x + last.scale * reach:.0f}v-6" if tile == last.tile else layout.tiles[tile][-1].right
        yield tile, f'<path class="{style}" d="M{start}H{end}"/>'
