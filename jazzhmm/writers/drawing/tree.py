"""The derivation as a tree on its side: a row for each held chord, and each combinator between two rows.

In a short tune each combinator stands to the right of both its parts. A longer one is mostly one long branch, so there
a combinator stands in the same column as one of its parts where it can. The tree then stays narrow however deep it is.
"""

from collections.abc import Iterator
from typing import NamedTuple

from jazzhmm.analysis.result import Analysis
from jazzhmm.ccg.lexicon import Entry
from jazzhmm.ccg.signs import Sign
from jazzhmm.writers.drawing.pen import TILE, Tile, button, engraved, fitted, text
from jazzhmm.writers.drawing.spelling import category_over
from jazzhmm.writers.markup import escape

_ROW, _ROWS = 30, 8  # the height of a row, and the rows in a tile
_HEIGHT = _ROW * _ROWS
_LEAF_Y, _JOINT_Y = 7, 21  # in a row, where a chord's branch starts, and where the combinator under it stands

# Values of x: where a leaf's bar number ends and its symbol and entry start, then the tree, and the categories.
_BAR, _SYMBOL, _ENTRY, _TREE, _RESULTS = 24, 29, 89, 168, 276
_TREE_WIDTH, _WIDEST_COLUMN = _RESULTS - _TREE - 12, 22
_SYMBOL_SIZE, _ENTRY_SIZE, _CATEGORY_SIZE, _LABEL_SIZE = 12, 10, 9.5, 9


class _Node(NamedTuple):
    """Where a sign stands, with y from the top of the whole tree. `column` is 0 for a chord.

    `up` and `down` say whether its upper and its lower part stand in the same column, and so have a line in it.
    """

    y: int
    column: int = 0
    up: bool = False
    down: bool = False


class _Joint(NamedTuple):
    """A combinator's result, with the rows that it spans, its own place and those of its parts."""

    sign: Sign
    rows: range
    node: _Node
    upper: _Node
    lower: _Node


def draw_tree(analysis: Analysis) -> Iterator[Tile]:
    """A tile for every few rows, and none without a parse."""
    derivation = analysis.derivation  # which is built each time that it is asked for
    if not derivation:
        return
    leaves, joints = _placed(derivation, is_short=len(analysis.runs.starts) <= _ROWS)
    columns = max([joint.node.column for joint in joints], default=1)
    column_width = min(_WIDEST_COLUMN, _TREE_WIDTH / columns)

    # The layers of each tile: dotted lines to the categories, the branches, and the leaves and joints.
    count = (len(leaves) - 1) // _ROWS + 1
    leaders, branches, nodes = [""] * count, [""] * count, [""] * count
    runs = list(map(range, analysis.runs.starts, analysis.runs.stops(analysis.chart)))
    for row, sign in enumerate(leaves):
        chords = runs[min(row, len(runs) - 1)]
        nodes[row // _ROWS] += _leaf(analysis, sign, chords, row % _ROWS * _ROW)
    for sign, spanned, node, upper, lower in joints:
        x = round(_TREE + column_width * node.column)
        for part in (upper, lower):
            if part.column < node.column:
                tile, y = divmod(part.y, _HEIGHT)
                branches[tile] += f"M{_TREE + column_width * part.column:.0f} {y}H{x}"
        for tile in range(upper.y // _HEIGHT, lower.y // _HEIGHT + 1):
            top = tile * _HEIGHT
            branches[tile] += f"M{x} {max(upper.y - top, 0)}V{min(lower.y - top, _HEIGHT)}"
        tile, y = divmod(node.y, _HEIGHT)
        leaders[tile] += f"M{x} {y}H{_RESULTS - 3}"
        chords = range(runs[spanned.start].start, runs[min(spanned.stop, len(runs)) - 1].stop)
        nodes[tile] += _joint(sign, category_over(analysis, sign.category, chords), x, y)

    for tile in range(count):
        rows = min(len(leaves) - tile * _ROWS, _ROWS)
        lines = f'<path class="leader" d="{leaders[tile]}"/><path class="branch" d="{branches[tile]}"/>'
        yield Tile(lines + nodes[tile], rows * _ROW)


def _placed(derivation: Sign, is_short: bool) -> tuple[list[Sign], list[_Joint]]:
    """The leaves in order, and the combinators from the chords up."""
    leaves: list[Sign] = []
    joints = []
    pending: list[tuple[_Node, range]] = []  # each finished part, with its rows
    for sign in reversed(list(derivation.nodes())):
        if not sign.parts:
            row = len(leaves)
            pending.append((_Node(_ROW * row + _LEAF_Y), range(row, row + 1)))
            leaves.append(sign)
            continue
        lower, lower_rows = pending.pop()
        upper, upper_rows = pending.pop()
        column = max(upper.column, lower.column) + 1 if is_short else _column(upper, lower)
        node = _Node(_ROW * upper_rows[-1] + _JOINT_Y, column, upper.column == column, lower.column == column)
        rows = range(upper_rows.start, lower_rows.stop)
        joints.append(_Joint(sign, rows, node, upper, lower))
        pending.append((node, rows))
    return leaves, joints


def _column(upper: _Node, lower: _Node) -> int:
    """The first in which two parts can join. It may be one part's own, unless that has a line on the side between."""
    clear_of_upper = upper.column + 1 if upper.down else upper.column
    clear_of_lower = lower.column + 1 if lower.up else lower.column
    return max(clear_of_upper, clear_of_lower, min(upper.column, lower.column) + 1)


def _leaf(analysis: Analysis, sign: Sign, chords: range, y: int) -> str:
    """A held chord's bar, symbol, entry and category. The silent target of an open ending only follows `chords`."""
    bar, symbol, attributes = "", "(open)", ""
    category = category_over(analysis, sign.category, chords)
    if isinstance(sign.origin, Entry):
        record = analysis.chords[chords[0]]
        bar, symbol = text(str(record.bar), _BAR, 11, "bar"), engraved(record.chord.symbol)
        label = f"bar {record.bar} {symbol} {sign.origin.name} {category}"
        attributes = button(chords, label, is_first=chords.start == 0)
    return (
        f'<g class="leaf" transform="translate(0 {y})" {attributes}>'
        f'<rect width="{_TREE}" height="{_ROW - 4}" rx="4"/>{bar} '
        f"{fitted(symbol, _SYMBOL, 12, 'symbol', _SYMBOL_SIZE, _ENTRY - _SYMBOL - 4)} "
        f"{fitted(sign.origin.name, _ENTRY, 11, 'entry', _ENTRY_SIZE, _TREE - _ENTRY - 2)} "
        f"{fitted(category, _ENTRY, 22, 'category', _CATEGORY_SIZE, _TREE - _ENTRY + 5)}</g>"
    )


def _joint(sign: Sign, category: str, x: int, y: int) -> str:
    """A combinator's label in a circle, and the category that it gives."""
    label = getattr(sign.origin, "label", "")
    return (
        f'<g class="joint" transform="translate({x} {y})"><title>{escape(sign.origin.name)}</title>'
        f'<circle r="8"/>{fitted(label, 0, 3, "label", _LABEL_SIZE, 14)}'
        f"{fitted(category, _RESULTS - x, 3, 'category', _CATEGORY_SIZE, TILE - _RESULTS)}</g>"
    )
