"""Rows of typed bars, as plain text and ChordPro's grids have them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from jazzhmm.errors import ChartError, quoted
from jazzhmm.music.chart import check_length, tidy
from jazzhmm.music.chords import Chord
from jazzhmm.music.form import Slot
from jazzhmm.readers.bars import DASHES, is_loose, shares, time_signature
from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.directions import direction
from jazzhmm.readers.sections import Sections
from jazzhmm.readers.symbols import is_chord, read_chord
from jazzhmm.readers.tokens import Token

HOLDS = ("/", ".", "_", "%", "%%")
REFERS_BACK = re.compile(r"(?i)\W*(?:repeat|same|ditto|as (?:above|before))\b")
_COUNT = re.compile(r"(.+)\(([1-68])\)")


class Rows:
    """Adds rows to a builder. `shift` moves their chords up by that many fifths."""

    def __init__(self, builder: ChartBuilder, symbols: Sequence[str]) -> None:
        self.builder = builder
        self.shift = 0
        self._dialect = _dialect({*symbols}, builder)
        self._counted = _has_counts(symbols)
        self._sections = Sections(builder)
        self._words: list[str] = []  # of the bar in hand
        self._end_marks: dict[str, Any] = {}  # marks for its end
        self._row = 0  # the first bar of the last row that had any
        self._open: list[int] = []  # how often each open repeat is to be played
        self._section = (0, 0)  # the first bar of a section that is played several times, and how many
        self._ending = 0
        self._simile_pending = False  # the second bar of a `%%` is still to come

    def chord(self, symbol: str) -> Chord:
        return read_chord(symbol, self._dialect, self.shift)

    def add(self, row: Sequence[Token], barred: bool = True) -> None:
        """Where the row is not barred, each chord takes a bar."""
        first, open_bar = len(self.builder.bars), False
        for place, (kind, text) in enumerate(row):
            if kind == "bar":
                closes, opens = text[0] == ":", text[-1] == ":"
                self._end_bar(even_if_empty=open_bar and not self._end_marks and (closes or not opens))
                self._bar_line(text, closes, opens)
                open_bar = opens or not closes
            elif kind == "word":
                if self._words and is_loose(self._words[-1], text):
                    both = quoted(f"{self._words[-1]} {text}")
                    raise ChartError(
                        f"{both} is ambiguous: join an accidental to its root, put an alteration in brackets, and"
                        " start a chord with a capital"
                    )
                if not barred and text not in DASHES:
                    self._end_bar()
                self._words.append(text)
                check_length(len(self._words))
            elif kind == "direction":
                self._direct(direction(text), first, last=place == len(row) - 1)
            elif kind == "again":
                self._sections.again(text)
            elif kind == "remark" and text.lower() == "repeat" and 0 < place == len(row) - 1:
                self._count(2, first)
            elif kind == "remark":
                self._end_marks["text"] = text
                if REFERS_BACK.match(text):
                    self.builder.warn(f"{quoted(text)} is read as a remark, and nothing is repeated")
            else:
                self._end_bar()
                open_bar = open_bar and kind == "meter" and row[place + 1 : place + 2] != [("bar", "|")]
                self._start(kind, text, place)
        self._end_bar()
        if len(self.builder.bars) > first:
            self._row = first

    def finish(self) -> None:
        """End the section in hand."""
        self._finish_simile()
        self._sections.close()
        self._repeat(*self._section)
        self._section = (0, 0)

    def _start(self, kind: str, text: str, place: int) -> None:
        if kind == "meter":
            self.builder.meter = time_signature(text.strip("()[]"))
        elif kind == "label":
            self.finish()
            self._sections.open(text)
        else:
            numbers = [int(number) for number in re.findall(r"\d+", text)]
            if "-" in text:
                numbers = list(range(numbers[0], numbers[-1] + 1)) or numbers
            if (numbers[0] == 1 and self.builder.bars) or 1 < numbers[0] <= self._ending + 1:
                self.builder.next_marks["ending"], self._ending = tuple(numbers), max(*numbers, self._ending)
            elif place:  # at the start of a row it numbers the bar
                raise ChartError(f"{quoted(text)} is not a chord, or an ending that follows a first one")

    def _bar_line(self, text: str, closes: bool, opens: bool) -> None:
        if closes or opens or text != "|":
            self._finish_simile()
        if closes:
            self.builder.mark(closes=self._open.pop() if self._open else 2)
        elif text.strip(":") != "|" and "ending" not in self.builder.next_marks:
            self.builder.mark(double=True)
        if opens:
            self.builder.next_marks["opens"] = True
            self._open.append(2)

    def _direct(self, marks: dict[str, Any], first: int, last: bool) -> None:
        ends_bar = bool(self._words) or (last and len(self.builder.bars) > first)
        if times := marks.get("closes"):
            self._count(times, first)
        elif "coda" in marks and ends_bar:
            self._end_marks["to_coda"] = True
        elif "coda" in marks or "segno" in marks:
            self.builder.next_marks |= marks
        else:
            self._end_marks |= marks

    def _count(self, times: int, first: int) -> None:
        """`x3` counts the repeat that is open or has just closed, or else its section or its row."""
        bars = self.builder.bars
        closed = bars and bars[-1].closes and not self._words and "opens" not in self.builder.next_marks
        if self._open and not closed:
            self._open[-1] = times
            return
        self._end_bar()
        self._finish_simile()
        if "section" in self.builder.next_marks:
            self._section = (len(bars), times)
        elif bars and bars[-1].closes:
            self.builder.mark(closes=times)
        else:
            self._repeat(first if len(bars) > first else self._row, times)

    def _repeat(self, first: int, times: int) -> None:
        bars = self.builder.bars[first:] if times else []
        if bars and (bars[0].opens or bars[-1].closes):  # a bar has room for one sign
            for _ in range(times - 1):
                self.builder.copy(bars)
        elif bars:
            self.builder.mark(first, opens=True)
            self.builder.mark(closes=times)

    def _finish_simile(self) -> None:
        if self._simile_pending:
            self._simile_pending = False
            next_marks, self.builder.next_marks = self.builder.next_marks, {}
            self.builder.add(simile=2)
            self.builder.next_marks = next_marks

    def _end_bar(self, even_if_empty: bool = False) -> None:
        """Dashes are beat slashes where they fill the bar (`C - - G`), and else separators."""
        found, self._words = self._words, []
        if found or even_if_empty:
            fills = len(found) == self.builder.meter.beats
            self._add_bar(["/" if word in DASHES else word for word in found if fills or word not in DASHES] or ["/"])
        self.builder.mark(**self._end_marks)
        self._end_marks = {}

    def _add_bar(self, found: list[str]) -> None:
        builder, blank = self.builder, all(word in HOLDS for word in found)
        if not builder.bars and found[0] in HOLDS and (blank or "%" in found[0]):
            raise ChartError(f"{quoted(found[0])} has no chord before it")
        if self._simile_pending and blank and "%" not in found:
            self._simile_pending = False
            builder.add(simile=2)
            return
        self._finish_simile()
        if blank and ("%" in found or "%%" in found):
            self._simile_pending = "%%" in found
            builder.add(simile=2 if self._simile_pending else 1)
            return
        slots: list[Slot] = []
        for word, share in self._shared(found):
            parts = word.split("~")  # ChordPro's way to split a cell
            for part in parts:
                chord = self.chord(part) if part and part not in HOLDS else None
                if chord or not slots:
                    slots.append(Slot(chord, 0))
                slots[-1] = Slot(slots[-1].chord, slots[-1].beats + share / len(parts))
        builder.add(Slot(slot.chord, tidy(slot.beats)) for slot in slots)

    def _shared(self, found: list[str]) -> list[tuple[str, float]]:
        """Each word of a bar with its beats."""
        beats = self.builder.meter.beats
        counts = [(m[1], float(m[2])) for m in map(_COUNT.fullmatch, found) if m] if self._counted else []
        if counts and (len(counts) < len(found) or sum(count for _, count in counts) != beats):
            raise ChartError(f"the numbers in brackets look like beats, but do not make a bar of {beats}")
        return counts or list(zip(found, shares(len(found), beats), strict=True))


def _has_counts(symbols: Sequence[str]) -> bool:
    """Whether numbers in brackets are beats, as in `Dm7(2) G7(2)`, and not tones, as in a lone `G7(4)`."""
    counts = [int(match[2]) if match else 0 for match in map(_COUNT.fullmatch, symbols)]
    return any(0 < one < 4 and 0 < other < 4 for one, other in pairwise(counts)) or (len(counts) > 2 and all(counts))


def _dialect(symbols: set[str], builder: ChartBuilder) -> str:
    """A chart that has an H and no Bb is German, so that its B is B flat."""
    text = " ".join(symbol for symbol in symbols if re.search("[HB]", symbol) and is_chord(symbol))
    if not re.search(r"(?<![^ /(])H", text) or re.search(r"B[b♭]", text) or not re.search(r"(?<![^ /(])B", text):
        return "typed"
    builder.warn("the chart uses the German H, so its B is read as B flat")
    return "german"
