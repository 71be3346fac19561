"""The pictures of docs/concepts.md are what jazzhmm draws today. To draw them again, run this file as a script."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

import jazzhmm
from jazzhmm.writers.drawing.path import draw_path
from jazzhmm.writers.drawing.pen import TILE, stylesheet
from jazzhmm.writers.drawing.tree import draw_tree

DOCS = Path(__file__).parents[1] / "docs"
CHART = "Title: Two Cadences\nCmaj7 | Dm7 G7 | Dm7 Db7 | Cmaj7"
MARGIN, ZOOM = 12, 1.75


def enlarged(tiles):
    """One drawing of the HTML page as a file. Its white ground keeps it legible on a dark page."""
    (tile,) = tiles
    width, height = TILE + 2 * MARGIN, tile.height + 2 * MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="jazzhmm" width="{ZOOM * width:g}" height="{ZOOM * height:g}" '
        f'viewBox="0 0 {width} {height}">\n<style>{stylesheet()}</style>\n'
        f'<rect width="{width}" height="{height}" fill="#fff"/>\n'
        f'<g transform="translate({MARGIN} {MARGIN})">{tile.body}</g>\n</svg>\n'
    )


PICTURES = {
    "concepts-sheet.svg": lambda analysis: jazzhmm.render(analysis, "svg-sheet"),
    "concepts-path.svg": lambda analysis: enlarged(draw_path(analysis)),
    "concepts-derivation.svg": lambda analysis: enlarged(draw_tree(analysis)),
}


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_is_todays(name):
    drawn = PICTURES[name](jazzhmm.analyse(CHART))
    assert (DOCS / name).read_text("utf-8") == drawn, "run python tests/test_pictures.py, and look at the result"


def test_the_notes_of_the_tonal_space():
    """That picture is not jazzhmm's. Its rows run down from y = 1, and its columns from x = -2."""
    svg = ElementTree.parse(DOCS / "concepts-space.svg")
    rows = [[note.text for note in row] for row in svg.iterfind(".//*[@class='row']")]
    assert [len(row) for row in rows] == [7, 7, 7]
    for y, row in zip((1, 0, -1), rows, strict=True):
        for x, name in enumerate(row, -2):
            (chord,) = jazzhmm.analyse([name]).chart.chords
            assert chord.root == (7 * x + 4 * y) % 12, name


if __name__ == "__main__":
    for name, draw in PICTURES.items():
        (DOCS / name).write_text(draw(jazzhmm.analyse(CHART)), "utf-8")
