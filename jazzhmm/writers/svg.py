"""The sheet and the path as an SVG file: the page's tiles, two abreast."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jazzhmm.analysis.result import Analysis
from jazzhmm.writers.drawing.path import draw_path
from jazzhmm.writers.drawing.pen import TILE, Tile, in_twos, stylesheet, text, wrap
from jazzhmm.writers.drawing.sheet import draw_sheet
from jazzhmm.writers.drawing.written import Written, credits, subtitle, title
from jazzhmm.writers.markup import escape
from jazzhmm.writers.remarks import hearing_caveat

_MARGIN, _GUTTER = 20, 12  # around the drawing, and between two windows on the path
_TITLE_SIZE = 27  # its 24-pixel serifs run wider than the letters that are measured
_SUBTITLE_SIZE = 13


class _Row(NamedTuple):
    """Tiles side by side, with a gap between them."""

    tiles: Sequence[Tile]
    gap: int = 0


def write_svg(analysis: Analysis) -> Iterator[str]:
    """The sheet over the path."""
    return _document(analysis, _sheet(analysis) + _path(analysis))


def write_sheet(analysis: Analysis) -> Iterator[str]:
    """The sheet alone."""
    return _document(analysis, _sheet(analysis))


def write_path(analysis: Analysis) -> Iterator[str]:
    """The path alone."""
    return _document(analysis, _path(analysis))


def _heading(analysis: Analysis) -> list[_Row]:
    lines = [Tile(text(line, 0, 22, "title"), height=30) for line in wrap(title(analysis), _TITLE_SIZE, 2 * TILE)]
    for small_print in (" · ".join(credits(analysis)), hearing_caveat(analysis)):
        for line in wrap(small_print, _SUBTITLE_SIZE, 2 * TILE):
            lines.append(Tile(text(line, 0, 12, "subtitle"), height=18))
    lines.append(Tile(text(subtitle(analysis), 0, 12, "subtitle"), height=26))
    return [_Row([line]) for line in lines]


def _sheet(analysis: Analysis) -> list[_Row]:
    return [_Row(tiles) for tiles in draw_sheet(Written.of(analysis))]


def _path(analysis: Analysis) -> list[_Row]:
    windows = list(draw_path(analysis))
    if not windows:
        return []
    heading = Tile(text("Path through the tonal space", 0, 20, "heading"), height=28)
    return [_Row(tiles, _GUTTER) for tiles in [[heading], *in_twos(windows)]]


def _document(analysis: Analysis, drawings: list[_Row]) -> Iterator[str]:
    rows = _heading(analysis) + drawings
    heights = [max(tile.height for tile in row.tiles) for row in rows]
    width, height = 2 * (TILE + _MARGIN), sum(heights) + 2 * _MARGIN
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="jazzhmm" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}">\n<title>{escape(title(analysis))}</title>\n<style>{stylesheet()}</style>\n'
        f'<rect width="{width}" height="{height}" fill="#fff"/>\n'
    )
    y: float = _MARGIN
    for (tiles, gap), row_height in zip(rows, heights, strict=True):
        for column, tile in enumerate(tiles):
            x = _MARGIN - gap // 2 + column * (TILE + gap)
            yield f'<g transform="translate({x} {y})">{tile.body}</g>\n'
        y += row_height
    yield "</svg>\n"
