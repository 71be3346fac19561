"""Tables and paragraphs that rich lays out, and so measures as a terminal does.

Text goes to rich as `Text`, never as a string, which it would read as markup.
"""

from collections.abc import Container, Sequence
from io import StringIO

from rich.console import Console
from rich.table import Table
from rich.text import Text

_UNLIMITED = 10**9  # columns


def table_lines(rows: Sequence[Sequence[str]], right: Container[int], gap: int) -> list[str]:
    """Rows in columns that are `gap` apart, and as wide as their cells need."""
    if not rows:
        return []
    grid = Table.grid(padding=(0, gap, 0, 0))
    for number in range(len(rows[0])):
        grid.add_column(justify="right" if number in right else "left", no_wrap=True)
    for row in rows:
        grid.add_row(*map(Text, row))
    lines = _console().render_lines(grid, pad=False)
    return ["".join(segment.text for segment in line).rstrip() for line in lines]


def wrapped_lines(text: str, width: int) -> list[str]:
    """Lines that fill at most `width` columns."""
    return [line.plain.rstrip() for line in Text(text).wrap(_console(), width)]


def _console() -> Console:
    """One that only measures, whatever terminal or notebook the program runs in."""
    return Console(file=StringIO(), width=_UNLIMITED, force_terminal=False, force_jupyter=False)
