"""One tune on the page: the sheet and notes on it, with the path and the derivation beside them."""

from collections.abc import Iterable, Iterator

from jazzhmm.writers.drawing.cells import Written
from jazzhmm.writers.drawing.lattice import draw_path
from jazzhmm.writers.drawing.pen import Tile, engraved
from jazzhmm.writers.drawing.sheet import draw_sheet
from jazzhmm.writers.drawing.tree import draw_tree
from jazzhmm.writers.markup import escape

_DIFFERENCES = 12  # to list for each other reading
_ARROW = '<path d="M2 12Q2 3 13 3T24 8"/><path class="head" d="M24 14l-3-7h6z"/>'
_SIGNS = {
    "resolves to": f'<g class="arrow">{_ARROW}</g>',
    "as a substitute": f'<g class="arrow dashed">{_ARROW}</g>',
    "II–V": '<path class="bracket" d="M2 5v6h24v-6"/>',
    "doubtful": '<text class="numeral" x="18" y="12"><tspan>?</tspan></text>',
    "on a later pass": '<text class="numeral later" x="10" y="12">V7</text>',
}
_POINTS = {
    name: f'<g class="point {function}"><circle cx="20" cy="7" r="6"/></g>'
    for function, name in (("T", "tonic"), ("D", "dominant"), ("S", "subdominant"))
}


def article(written: Written, number: int) -> str:
    analysis = written.analysis
    rows = (f'<div class="row">{_tiles(row)}</div>\n' for row in draw_sheet(written, focusable=True))
    parts = [
        f'<article id="tune-{number}"><header><h1>{escape(written.title)}</h1><p>{written.summary}</p></header>\n',
        _list("warnings", (*analysis.chart.warnings, *analysis.warnings)),
        f'<section class="sheet" aria-label="Lead sheet">{"".join(rows)}{_legend(_SIGNS)}',
        _part("remarks", "Notes", _list("notes", map(engraved, _remarks(written)))),
        _part("readings", "Other readings", _list("notes", map(engraved, _readings(written)))),
        "</section><aside>",
    ]
    if path := _tiles(draw_path(written)):
        legend = _legend(_POINTS, "<li>fifths across, major thirds up</li>")
        parts.append(_part("path", "Path through the tonal space", f'<div class="pane">{path}</div>{legend}'))
    if tree := _tiles(draw_tree(written)):
        parts.append(_part("tree", "Derivation", f'<div class="pane">{tree}</div>'))
    return "".join([*parts, "</aside></article>\n"])


def _tiles(tiles: Iterable[Tile]) -> str:
    return "".join(f'<svg class="jazzhmm" viewBox="0 0 {width} {height}">{body}</svg>' for body, height, width in tiles)


def _part(style: str, heading: str, content: str) -> str:
    return content and f'<details class="{style}" open><summary>{heading}</summary>{content}</details>\n'


def _list(style: str, lines: Iterable[str]) -> str:
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    return items and f'<ul class="{style}">{items}</ul>'


def _legend(signs: dict[str, str], more: str = "") -> str:
    items = (f"<li>{_tiles([Tile(sign, 14, 28)])}{meaning}</li>" for meaning, sign in signs.items())
    return f'<ul class="legend">{"".join(items)}{more}</ul>'


def _remarks(written: Written) -> Iterator[str]:
    """The chords that a teacher would stop at, for a reader who cannot point at them."""
    comments, roles = written.explanation.comments, written.roles
    twos = {first for first, _ in written.explanation.two_fives}  # their V tells the story
    for index in sorted(index for cell in written.cells for index in cell.passes):
        comment, chords = comments[index], written.analysis.chart.chords
        held = index and (roles[index - 1].path_point, chords[index - 1]) == (roles[index].path_point, chords[index])
        if (comment.substitute or comment.delayed) and not held and index not in twos:
            yield f"Bar {written.bar_numbers[index]}, {chords[index].symbol}: {comment.role}"


def _readings(written: Written) -> Iterator[str]:
    chords, comments = written.analysis.chart.chords, written.explanation.comments
    for other in written.analysis.alternatives:
        differences = [
            f"bar {written.bar_numbers[index]}, {chords[index].symbol}: {comment.role}"
            for index, comment in enumerate(other.explanation.comments)
            if comment.role != comments[index].role
        ]
        differences[_DIFFERENCES:] = ["and more"] * (len(differences) > _DIFFERENCES)
        yield f"{other.probability or 0:.1%} – {'; '.join(differences) or 'the same roles, grouped another way'}"
