"""ChordPro: chords in brackets among the lyrics, each of which takes a bar, and grids."""

import re
from collections.abc import Iterator
from itertools import pairwise

from jazzhmm.errors import ChartError, quoted
from jazzhmm.music.chart import Chart
from jazzhmm.music.form import Bar
from jazzhmm.music.key import plainest_signature
from jazzhmm.readers.bars import DASHES
from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.directions import direction
from jazzhmm.readers.heading import declare, headers
from jazzhmm.readers.lines import Line, Page, names_a_chord, sort_lines
from jazzhmm.readers.rows import HOLDS, REFERS_BACK, Rows
from jazzhmm.readers.symbols import has_chords_in_brackets, is_chord
from jazzhmm.readers.tokens import LETTER, SECTION, Token, tokens
from jazzhmm.readers.tune import Tune, check_size, cut
from jazzhmm.readers.typed import read_page, skip

_NEW_SONG = re.compile(r"(?im)^[ \t]*\{ *(?:ns|new_song)\b[^}\n]*\}")
_TITLE = re.compile(r"(?im)^[ \t]*\{ *(?:meta[: ]+)?(?:t|title)[: ]([^\n]*?)\}")
_DIRECTIVE = re.compile(r"(?i)\{ *(?:meta[: ]+)?([a-z_]+)(?:-[\w!]+)?[: ]*([^{}]*|.*)\}")
_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
_LETTERED = re.compile(rf"\[{LETTER}\]")
_SHORT = {
    "soc": "start_of_chorus", "sov": "start_of_verse", "sob": "start_of_bridge", "sog": "start_of_grid",
    "sot": "start_of_tab", "eoc": "end_of_chorus", "eov": "end_of_verse", "eob": "end_of_bridge",
    "eog": "end_of_grid", "eot": "end_of_tab", "c": "comment", "ci": "comment", "cb": "comment",
}  # fmt: skip
_NO_CHORDS = ("tab", "abc", "ly", "svg", "textblock")


def find(text: str, source: str, stem: str) -> Iterator[Tune]:
    cuts = [match.start() for match in _NEW_SONG.finditer(text)]
    if cuts and not re.search(r"[\[|]", text[: cuts[0]]):  # the first song is announced too
        del cuts[0]
    return cut(text, cuts, source, stem, _title, _read)


def _title(text: str) -> str:
    match = _TITLE.search(text)
    return match[1] if match else ""


def _read(text: str, title: str, first_line: int) -> Chart:
    check_size(text)
    lines = ["" if line.lstrip().startswith("#") else line.strip() for line in text.split("\n")]
    song = _Song(ChartBuilder(title), lines, first_line)
    for number, line in enumerate(lines, first_line):
        try:
            song.read(line, number)
        except ChartError as error:
            raise error.at(f"line {number}", f"bar {len(song.builder.bars) + 1}") from None
    song.rows.finish()
    if not song.marked_up and not has_chords_in_brackets(text):  # many such files are typed charts under directives
        page = sort_lines("\n".join(song.plain), first_line)
        if any(line.kind == "music" for line in page.lines):
            builder = ChartBuilder(title)
            builder.key, builder.meter = song.builder.key, song.builder.meter
            read_page(page, builder)
            return builder.chart()
    return song.chart()


def _untagged(line: str) -> str:
    """A line without its directives, or nothing if its chords are in brackets as ChordPro has them."""
    while directive := _DIRECTIVE.match(line):
        line = line[directive.end() :].lstrip()
    if "[" not in line:
        return line
    outside = [word for kind, word in tokens(_BRACKETS.sub(" ", line)) if kind == "word" and word not in HOLDS]
    typed = any(map(names_a_chord, outside)) and all(map(is_chord, outside)) and not re.search(r"\]\w", line)
    return line if typed else ""


def _is_row(line: str) -> bool:
    return "|" in line or any(row.kind == "music" for row in sort_lines(_untagged(line)).lines)


def _label(value: str) -> str:
    """The label in a directive's value, which is either all of it or an attribute such as `label="Verse 1"`."""
    if match := re.search(r"""label=["']([^"']*)""", value):
        return match[1]
    return "" if "=" in value else value


def _as_typed_page(lines: list[str], first_line: int) -> Page:
    """What a typed chart would make of the lines that have no chords in brackets."""
    bare = list(map(_untagged, lines))
    if any(_LETTERED.fullmatch(line) and _is_row(below) for line, below in pairwise(lines)):  # so [A] is a label
        bare = [line if _LETTERED.fullmatch(line) else kept for line, kept in zip(lines, bare, strict=True)]
    return sort_lines("\n".join(bare), first_line)


class _Song:
    """Reads a song a line at a time. An environment is what lies between `{start_of_x}` and `{end_of_x}`."""

    def __init__(self, builder: ChartBuilder, lines: list[str], first_line: int) -> None:
        self.builder = builder
        self._page = _as_typed_page(lines, first_line)
        self._typed = {line.number: line for line in self._page.lines}
        bracketed = [symbol for line in lines for symbol in _BRACKETS.findall(line)]
        bare = [word for line in self._page.lines if line.kind == "music" for word in line.words]
        self.rows = Rows(builder, bracketed + bare)
        self.plain: list[str] = []  # the lines, blank where they are directives or tablature
        self.marked_up = False  # it has a grid or a {chorus}, which no typed chart has
        self._environment = ""
        self._start = 0  # its first bar
        self._label = ""
        self._choruses: dict[str, list[Bar]] = {}  # by label, and the latest under ""
        self._shifts = [0]  # the transpositions that can be undone, in fifths
        self._key_shift = 0  # the one in force at the first bar

    def chart(self) -> Chart:
        if key := self.builder.key:
            self.builder.key = key._replace(tonic=(key.tonic + 7 * self._key_shift) % 12)
        return self.builder.chart()

    def read(self, line: str, number: int) -> None:
        self.plain.append("")
        while directive := _DIRECTIVE.match(line):
            name = directive[1].lower()
            self._directive(_SHORT.get(name, name), directive[2].strip())
            line = line[directive.end() :].lstrip()
        if self._environment == "grid":
            self.marked_up = True
            self._grid(line)
        elif self._environment not in _NO_CHORDS:
            self.plain[-1] = line
            if not (number in self._typed and self._as_typed(self._typed[number])):
                self._lyrics(line)

    def _as_typed(self, line: Line) -> bool:
        """Read a header or a row of chords that has no brackets. False if the line may be lyrics."""
        said = [word for word in line.words if word not in (*HOLDS, *DASHES)]
        only_chords = all(names_a_chord(word) or re.fullmatch("[AE]m?", word) for word in said)
        labelled = any(kind == "label" for kind, _ in line.tokens)
        if line.kind == "header":
            if not self.builder.bars:
                for name, value in headers(line.text):
                    declare(self.builder, name, value)
        elif only_chords and line.kind != "aside" and (line.kind == "music" or labelled):
            self.rows.add([t for t in line.tokens if line.barred or t.text not in ("/", ".")], line.barred)
        elif line.kind == "aside" or (line.kind == "music" and any(map(names_a_chord, said))):
            skip(line, self._page, self.builder)
        else:
            return False
        return True

    def _directive(self, name: str, value: str) -> None:
        if name.startswith("start_of_"):
            self._start_environment(name.removeprefix("start_of_"), _label(value))
        elif name.startswith("end_of_"):
            self.rows.finish()
            if name == "end_of_chorus":
                self._choruses[""] = self._choruses[self._label] = self.builder.bars[self._start :]
            self._environment = ""
        elif name == "chorus":
            self.marked_up = True
            self.builder.copy(self._choruses.get(_label(value)) or self._choruses.get("", []))
        elif name in ("key", "time"):
            declare(self.builder, "meter" if name == "time" else name, value)
        elif name == "transpose":
            self._transpose(value)
        elif name.startswith("comment"):
            self._comment(value)

    def _start_environment(self, name: str, label: str) -> None:
        """It starts a section, unless it holds no chords or is a grid with no label."""
        if name == "grid":
            label = re.sub(r"^[\d+x]+\b\s*", "", label)  # its shape, such as 1+4x2+4
        self._environment, self._label = name, label
        if name not in _NO_CHORDS and (label or name != "grid"):
            self.builder.next_marks.pop("section", None)  # a comment that announces it
            self.rows.add([Token("label", label or name.capitalize())])
        self._start = len(self.builder.bars)

    def _transpose(self, value: str) -> None:
        """By semitones. With no value it undoes the last."""
        match = re.fullmatch(r"([-+]?\d{1,3})[sfk]?|", value)
        if not match:
            raise ChartError(f"{quoted(value)} is not a number of semitones to transpose by")
        if match[1]:
            self._shifts.append(plainest_signature(self._shifts[-1] + 7 * int(match[1])))
        elif len(self._shifts) > 1:
            self._shifts.pop()
        self.rows.shift = self._shifts[-1]
        if not self.builder.bars:
            self._key_shift = self.rows.shift

    def _comment(self, text: str) -> None:
        """A comment or an annotation counts where it is a section's name or a direction."""
        text = text.strip(": ")
        if re.fullmatch(f"{LETTER}|{SECTION}", text):
            self.rows.add([Token("label", text)])
        elif direction(text).keys() - {"closes"}:
            self.rows.add([Token("direction", text)])
        elif REFERS_BACK.match(text):
            self.builder.warn(f"{quoted(text)} is a comment, and repeats nothing")

    def _grid(self, line: str) -> None:
        """A row of a grid. Its left margin may have a label or a direction, and its right margin a direction."""
        start, end = line.find("|"), line.rfind("|") + 1
        if start < 0 or re.match(r"[|:]+[sS]\s", line[start:]):  # a note in the margin, or a strumming pattern
            return
        left, right = line[:start].strip(": "), line[end:].strip(":. ")
        if line[:start].endswith(":"):  # the dots belong to the outer bar lines
            start -= 1
        if line[end:].startswith((":", ".")):
            end += 1
        row = tokens(line[start:end])
        if left:
            row.insert(0, Token("direction" if direction(left) else "label", left))
        if direction(right):
            row.append(Token("direction", right))
        self.rows.add(row)

    def _lyrics(self, line: str) -> None:
        """The chords in a line's brackets. Other brackets hold annotations, which start with a star, or remarks."""
        inside = [text.strip() for text in _BRACKETS.findall(line)]
        if "|" in line:  # a row of bars, if it has chords and no lyrics
            row = tokens(_BRACKETS.sub(r" \1 ", line))
            said = [word for kind, word in row if kind == "word" and word not in (*HOLDS, "-")]
            if said and all(names_a_chord(word) or (word[0].isupper() and is_chord(word)) for word in said):
                self.rows.add(row)
                return
        for text in inside:
            said = [word for kind, word in tokens(text) if kind == "word" and word.strip("|-") not in ("", *HOLDS)]
            if text.startswith("*") or not said or (not is_chord(text) and re.fullmatch(SECTION, text)):
                self._comment(text.removeprefix("*"))
            elif len(text) > 3 and not any(is_chord(word) or names_a_chord(word) for word in said):
                self.builder.warn(f"bar {len(self.builder.bars) + 1}: {quoted(text)} is not a chord, and is left out")
            else:
                for word in [text] if is_chord(text) else said:
                    self.builder.add_chord(self.rows.chord(word))
