"""Text that is safe to show on a terminal, fitted to its width and coloured.

Every command imports this module, even for `--help`, so rich is imported only where it is used.
"""

import os
import re
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from rich.style import Style

SHOWN = ("roles", "table", "path", "logic", "derivation")  # what `--show` can add

# Control characters, marks that reorder text, and halves of characters that cannot be encoded.
_UNSAFE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_GAP = "  "  # between two columns
_NARROWEST = 20  # the least room in which words wrap beside other columns


def printable(text: str) -> str:
    """A user's text, with anything that a terminal would act on written as an escape."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: ascii(match[0]).strip("'"), text)


def table(rows: Sequence[Sequence[str]], right: Container[int] = ()) -> list[str]:
    """The lines of a report's table, which never wrap. The columns numbered in `right` align to the right."""
    from jazzhmm.writers.terminal.rich_text import table_lines

    return table_lines([[printable(cell) for cell in row] for row in rows], right, len(_GAP))


def aligned(rows: Sequence[Sequence[str]], right: Container[int] = ()) -> Iterator[str]:
    """Like `table`, for the rows that every tune of a playlist has, since rich takes a hundred times as long.

    It takes each character to fill one column, as those of chord symbols and numerals do.
    """
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = [
            cell.rjust(widths[number]) if number in right else cell.ljust(widths[number])
            for number, cell in enumerate(row)
        ]
        yield printable(_GAP.join(cells).rstrip())


class View(NamedTuple):
    """How to write text: in how many columns, whether in colour, and which of `SHOWN` to add."""

    width: int = 80
    colour: bool = False
    show: Sequence[str] = ()

    @classmethod
    def of_standard_output(cls, show: Sequence[str] = ()) -> "View":
        from shutil import get_terminal_size

        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return cls(get_terminal_size().columns, colour, show)

    def styled(self, text: str, style: str) -> str:
        """The text in a style that rich knows, such as `bold` or `green`, if this view has colour."""
        return _style(style).render(text) if self.colour and style else text

    def heading(self, text: str) -> list[str]:
        """Bold lines that fit."""
        return [self.styled(line, "bold") for line in self.wrapped(text)]

    def wrapped(self, text: str, indent: int = 0) -> list[str]:
        """Safe lines that fit after so many columns. They break at a space if there is one."""
        text = printable(text)
        room = max(self.width - indent, 1)
        width = _columns_filled(text)
        if width <= room:
            return [text]
        if width != len(text):
            from jazzhmm.writers.terminal.rich_text import wrapped_lines

            return wrapped_lines(text, room)
        whole_words = rf".{{1,{room}}}(?= |$)"
        part_of_a_word = rf".{{{room}}}"
        return re.findall(rf"(?=\S)(?:{whole_words}|{part_of_a_word})", text)

    def listed(self, rows: Iterable[Sequence[str]]) -> Iterator[str]:
        """Aligned columns, of which the last is words that wrap. With little room, they go on lines of their own."""
        rows = list(rows)
        heads = list(aligned([row[:-1] for row in rows]))
        indent = max(map(len, heads), default=0) + len(_GAP)
        for head, row in zip(heads, rows, strict=True):
            if self.width - indent < _NARROWEST:
                yield from self.wrapped(head)
                for line in self.wrapped(row[-1], len(_GAP)):
                    yield _GAP + line
            else:
                for line in self.wrapped(row[-1], indent):
                    yield head.ljust(indent) + line
                    head = ""


@cache
def _style(name: str) -> "Style":
    from rich.style import Style

    return Style.parse(name)


def _columns_filled(text: str) -> int:
    """A Japanese character fills two columns, and a combining accent none."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
