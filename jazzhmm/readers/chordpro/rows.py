"""The chords that a song marks up, in brackets or in a grid, as the rows that a typed chart has."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from jazzhmm.errors import quoted
from jazzhmm.readers.chordpro.definitions import defined
from jazzhmm.readers.chordpro.lines import SongLine
from jazzhmm.readers.directions import TIMES, direction
from jazzhmm.readers.note_names import SYSTEMS, in_letters
from jazzhmm.readers.text.chords import is_misspelt
from jazzhmm.readers.text.items import CHORDS, WORDS, Item, bar_line_at, has
from jazzhmm.readers.text.lines import Kind, Line, is_sure
from jazzhmm.readers.text.page import sort_lines
from jazzhmm.readers.text.syntax import parse_row, plain_lines
from jazzhmm.readers.text.words import LETTER, read_words

_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
_HALF_BRACKETED = re.compile(r"\[[A-H][^\s\[\]]*|(?<!\S)[A-H][^\s\[\]]*\]")  # `[G` or `G]`
_NO_BAR_LINES = "this row of the grid has no bar lines, so its chords are left out"


class Marked:
    """`rows` has each line with marked chords by its number, and `page` the others, read as a typed chart."""

    def __init__(self, lines: list[SongLine]) -> None:
        self._names = _declared(lines)
        words = {text.strip() for line in lines for text in _BRACKETS.findall(line.text)}
        self._system = max(SYSTEMS, key=lambda system: sum(bool(in_letters(word, system)) for word in words))
        self.rows: dict[int, Line] = {}
        written = [line for line in lines if line.text.strip()]
        for line, below in zip_longest(written, written[1:]):
            if line.in_grid:
                self.rows[line.number] = Line(line.number, line.text, Kind.ROW, self._grid(line.text))
            elif self._has_marked_chords(line.text, below.text if below else ""):
                self.rows[line.number] = Line(line.number, line.text, Kind.ROW, self._lyrics(line.text))
        plain = ["" if line.number in self.rows else line.text for line in lines]
        self.page = sort_lines(list(plain_lines("\n".join(plain), lines[0].number)))
        if any(self.chords()):
            kept = [line for line in self.page.lines if _is_no_lyric(line)]
            self.page = replace(self.page, lines=kept, system=self._system, sung=True)

    def chords(self) -> Iterator[tuple[Line, Item]]:
        return ((line, item) for line in self.rows.values() for item in line.chords)

    def take_row(self, line: SongLine) -> Line:
        """A line's marked chords, if any. They are not kept, so a long song is not held both as rows and as bars."""
        return self.rows.pop(line.number, None) or Line(line.number, line.text, Kind.SIGNS, [])

    def _read(self, text: str, start: int = 0, end: int | None = None) -> list[Item]:
        return read_words(parse_row(text, start, end), self._system)

    def _has_marked_chords(self, text: str, below: str) -> bool:
        """Brackets hold none in a typed row such as `[Intro] Dm7 G7`, nor in `[A]` above one."""
        if "[" not in text or re.search(r"\]\w", text):
            return "[" in text or bool(_HALF_BRACKETED.search(text))
        heads_a_row = LETTER.fullmatch(text.strip()[1:-1]) and "[" not in below
        outside = self._read(below if heads_a_row else _BRACKETS.sub(" ", text))
        return has(outside, "word") or not any(map(is_sure, outside))

    def _grid(self, text: str) -> list[Item]:
        """A row of a grid. Its left margin may have a label or a direction, and its right margin a direction."""
        start, end = text.find("|"), text.rfind("|") + 1
        if start < 0:  # a note in the margin
            chords = list(filter(is_sure, self._read(text)))
            return [chord._replace(kind="guess", text=_NO_BAR_LINES) for chord in chords[:1]]
        if re.match(r"[|:]+[sS]\s", text[start:]):  # a strumming pattern
            return []
        left, right = text[:start].strip(": "), text[end:].strip(":. ")
        start -= text[:start].endswith(":")  # the dots belong to the outer bar lines
        end += text[end:].startswith((":", "."))
        row = [Item("direction" if direction(left) else "label", left, 0, start)] if left else []
        for item in parse_row(text, start, end):
            row += self._cell(item) if item.kind == "word" else [item]
        return [*row, Item("direction", right, end, len(text))] if direction(right) else row

    def _cell(self, word: Item) -> list[Item]:
        """A cell of a grid. `C~A` splits it, and `~A` holds the chord before for half of it."""
        if word.text.isdigit() and not in_letters(word.text, self._system):
            return [word.as_a("number")]
        parts = [self._chord(word._replace(text=text)) if text else word.as_a("hold") for text in word.text.split("~")]
        return parts if len(parts) == 1 else [word._replace(kind="split", inner=tuple(parts))]

    def _chord(self, word: Item) -> Item:
        if word.text == "^":
            return word.as_a("recall")
        if symbol := self._names.get(word.text):
            return word._replace(kind="chord", text=symbol)
        first, *others = self._read(word.text) or [word]
        is_one = first.kind in ("chord", "bass", "hold") and not others
        return word._replace(kind=first.kind, text=first.text) if is_one else word.as_a("slip")

    def _lyrics(self, text: str) -> list[Item]:
        """The chords in a line's brackets. Other brackets hold annotations, which start with a star, or remarks."""
        if "|" in text:  # a row of bars, if it has chords and no lyrics
            row = self._read(text.replace("[", " ").replace("]", " "))
            if not has(row, *WORDS):
                return row
        row = []
        for match in _BRACKETS.finditer(text):
            for item in self._in_brackets(text, *match.span(1)):
                row += [item, bar_line_at(item.end)]
        if has(row, *CHORDS) and text.rstrip().endswith("]") and re.fullmatch(TIMES, row[-2].text):
            row[-2:] = [row[-2].as_a("row_count")]
        outside = _BRACKETS.sub(lambda match: " " * len(match[0]), text)
        for match in _HALF_BRACKETED.finditer(outside):
            row.append(Item("guess", f"{quoted(match[0])} lacks a bracket, and is left out", *match.span()))
        return row

    def _in_brackets(self, text: str, start: int, end: int) -> list[Item]:
        """One chord, a sign, several chords, or words that are none."""
        inside = text[start:end].strip()
        word = self._chord(Item("word", inside, start, end))
        if word.kind in ("chord", "bass", "recall"):
            return [word]
        if inside in self._names:
            return [word.as_a("unknown")]
        signs = comment_row(inside.removeprefix("*"), start, end)
        if signs or inside.startswith("*"):
            return signs
        items = [each for item in self._read(text, start, end) for each in item.inner or [item]]
        words = [item.as_a("stranger") for item in items if item.kind == "word"]
        if chords := [item for item in items if item.kind in CHORDS]:
            return chords + words
        if not any(char.isalnum() for item in words for char in item.text):
            return [item.as_a("stranger") for item in items if item.kind == "count"]
        return [word.as_a("slip" if len(inside) < 4 or is_misspelt(inside) else "stranger")]


def _declared(lines: list[SongLine]) -> dict[str, str]:
    """The symbol that each declared name stands for, where that is known."""
    names: dict[str, str] = {}
    for line in lines:
        for directive in line.directives:
            if directive.name in ("define", "chord"):
                name, symbol = defined(directive.value, names)
                names[name] = names.get(name) or symbol
    return names


def comment_row(text: str, start: int, end: int) -> list[Item]:
    """A comment or an annotation counts where it is a section's name or a direction."""
    text = text.strip(": ")
    if LETTER.fullmatch(text) or [item.kind for item in parse_row(text[:200])] == ["section"]:
        return [Item("label", text, start, end)]
    return [Item("direction", text, start, end)] if direction(text).keys() - {"closes"} else []


def _is_no_lyric(line: Line) -> bool:
    """Among marked chords, a line with none is lyrics unless it can only be something else."""
    if line.kind == Kind.ROW:
        is_plain = not has(line.items, "word")
        if not any(is_sure(item) for item in line.chords):
            return line.barred and is_plain
        line.kind = Kind.ROW if is_plain or line.barred else Kind.ASIDE
    return line.kind != Kind.SIGNS or bool(line.label)
