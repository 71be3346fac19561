"""Reads a song a line at a time. An environment is what lies between `{start_of_x}` and `{end_of_x}`."""

import re
from dataclasses import dataclass, field

from jazzhmm.errors import ChartError, Span, quoted
from jazzhmm.music.chart import Chart
from jazzhmm.music.form import Bar
from jazzhmm.music.key import plainest_signature
from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.chordpro.lines import END, START, Directive, SongLine, has_no_chords
from jazzhmm.readers.chordpro.rows import Marked, comment_row
from jazzhmm.readers.heading import declare
from jazzhmm.readers.note_names import LETTERS
from jazzhmm.readers.symbols import read_chord
from jazzhmm.readers.text.items import CHORDS, Item, has
from jazzhmm.readers.text.lines import Kind, Line, is_sure
from jazzhmm.readers.text.page_reader import PageReader
from jazzhmm.readers.text.references import with_labels
from jazzhmm.readers.text.remarks import instructs
from jazzhmm.readers.text.syntax import parse_row
from jazzhmm.readers.text.words import read_words

_HEADERS = {"key": "key", "time": "meter", "composer": "composer", "year": "year", "style": "style", "genre": "style"}


@dataclass
class _Environment:
    """`memory` names the chords that `[^]` recalls in it, and `sung` has its own so far."""

    name: str
    label: str
    first_bar: int
    memory: str
    sung: list[str] = field(default_factory=list)


class Song:
    def __init__(self, title: str, lines: list[SongLine]) -> None:
        self._lines = lines
        self._builder = ChartBuilder(title)
        self._marked = Marked(lines)
        self._reader = PageReader(self._marked.page, self._builder, list(self._marked.chords()))
        self._rows = self._reader.rows
        self._above_a_chorus = _above_a_chorus(lines)
        self._environments: list[_Environment] = []
        self._choruses: dict[str, tuple[list[Bar], int]] = {}  # with their shifts: by label, and the latest under ""
        self._memories: dict[str, list[str]] = {}
        self._shifts = [0]  # the transpositions that can be undone, in fifths
        self._key_shift = 0  # the one in force at the first bar

    def chart(self) -> Chart:
        typed = {line.number: line for line in self._marked.page.lines}
        for song_line in self._lines:
            line = self._marked.take_row(song_line)
            try:
                for directive in song_line.directives:
                    self._carry_out(directive, Line(line.number, "", Kind.SIGNS, []))
                if line.items:
                    self._rows.add(line, self._recalled(line))
            except ChartError as error:
                raise self._reader.placed(error, line) from None
            if song_line.number in typed:
                self._reader.read(typed[song_line.number])
        self._reader.finish()
        if key := self._builder.key:
            self._builder.key = key._replace(tonic=(key.tonic + 7 * self._key_shift) % 12)
        return self._builder.chart()

    def _carry_out(self, directive: Directive, line: Line) -> None:
        name, value, selector, start, end = directive
        span = Span(line.number, start + 1, end + 1)
        if has_no_chords(directive):
            return
        if selector:
            if name.startswith(START) or name == "chorus":
                self._builder.warn(f"this section is only for {quoted(selector)}, and is left out", span)
        elif name.startswith(START):
            self._start(directive, line)
        elif name.startswith(END):
            self._end(name.removeprefix(END))
        elif name == "chorus":
            self._recall_chorus(directive.label, span)
        elif name in _HEADERS:
            declare(self._builder, _HEADERS[name], value, span)
            self._reader.habits.key = self._builder.key
        elif name == "transpose":
            self._transpose(value, span)
        elif name == "title" and self._builder.bars and value != self._builder.title:
            self._builder.warn("this title is passed over; if it starts another song, put {new_song} above it", span)
        elif name == "comment" and (items := comment_row(value, start, end)):
            self._rows.add(line, items)
        elif name == "comment":
            self._comment(value, line, span)

    def _comment(self, text: str, line: Line, span: Span) -> None:
        """`Repeat chorus` plays that section, unless a directive then does. Other words change nothing."""
        items = read_words(parse_row(text[:200]), LETTERS)
        if has(reference := with_labels(items), "again"):
            if line.number not in self._above_a_chorus:
                self._rows.add(line, reference)
        elif sum(map(is_sure, items)) > 1:
            self._builder.warn(f"{quoted(text)} is a comment, so its chords are left out", span)
        elif instructs(parse_row(text[:200])):
            self._builder.warn(f"{quoted(text)} is a comment, and repeats nothing", span)

    def _start(self, directive: Directive, line: Line) -> None:
        """It starts a section, unless it is a grid with no label."""
        name, label = directive.name.removeprefix(START), directive.label
        if name == "grid":
            label = re.sub(r"^[\d+x]+\b\s*", "", label)  # its shape, such as 1+4x2+4
        if label or name != "grid":
            self._builder.next_marks.pop("section", None)  # a comment that announces it
            self._rows.add(line, [Item("label", label or name.capitalize(), directive.start, directive.end)])
        memory, colon, chords = directive.attribute("cc").partition(":")
        if " " in memory.strip() and not colon:
            memory, chords = "", memory
        if chords:
            self._memories[memory or name] = chords.split()
        self._environments.append(_Environment(name, label, len(self._builder.bars), memory or name))

    def _end(self, name: str) -> None:
        while any(each.name == name for each in self._environments[-4:]):
            ended = self._environments.pop()
            self._rows.finish()
            if ended.name == "chorus":
                bars = self._builder.bars[ended.first_bar :]
                self._choruses[""] = self._choruses[ended.label] = bars, self._shifts[-1]
            if ended.sung:
                self._memories.setdefault(ended.memory, ended.sung)
            if ended.name == name:
                break

    def _recalled(self, line: Line) -> list[Item]:
        """Each `[^]` as the chord at that place in the first section of this kind."""
        environment = self._environments[-1] if self._environments else None
        items = []
        for item in line.items:
            if item.kind == "recall":
                memory = self._memories.get(environment.memory, []) if environment else []
                if not environment or len(environment.sung) >= len(memory):
                    raise ChartError("[^] has no chord left to recall from an earlier section").marking(line.span(item))
                item = item._replace(kind="chord", text=memory[len(environment.sung)])
            if environment and item.kind in CHORDS:
                environment.sung.append(item.text)
            items.append(item)
        return items

    def _recall_chorus(self, label: str, span: Span) -> None:
        """It is played in the transposition that is now in force."""
        bars, shift = self._choruses.get(label) or self._choruses.get("", ([], 0))
        if not bars:
            self._builder.warn("{chorus} has no chorus before it to play", span)
        self._builder.copy(_shifted(bar, plainest_signature(self._shifts[-1] - shift)) for bar in bars)

    def _transpose(self, value: str, span: Span) -> None:
        """By semitones. With no value it undoes the last."""
        match = re.fullmatch(r"([-+]?\d{1,3})[sfk]?|", value)
        if not match:
            raise ChartError(f"{quoted(value)} is not a number of semitones to transpose by").marking(span)
        if match[1]:
            self._shifts.append(plainest_signature(self._shifts[-1] + 7 * int(match[1])))
        elif len(self._shifts) > 1:
            self._shifts.pop()
        self._rows.cells.shift = self._shifts[-1]
        if not self._builder.bars:
            self._key_shift = self._shifts[-1]


def _above_a_chorus(lines: list[SongLine]) -> set[int]:
    """The numbers of the lines right above a `{chorus}` or a `{start_of_chorus}`."""
    return {line.number - 1 for line in lines for each in line.directives if each.name in ("chorus", START + "chorus")}


def _shifted(bar: Bar, shift: int) -> Bar:
    if not shift:
        return bar
    slots = (slot._replace(chord=slot.chord and read_chord(slot.chord.symbol, shift=shift)) for slot in bar.slots)
    return bar._replace(slots=tuple(slots))
