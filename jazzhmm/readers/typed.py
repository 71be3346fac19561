"""Typed chords: `Dm7 G7 | Cmaj7 | %`, or just `Dm7 G7 Cmaj7`, under an optional title and headers."""

import re
from collections.abc import Iterator

from jazzhmm.errors import ChartError, located, quoted
from jazzhmm.music.chart import Chart, check_length
from jazzhmm.music.chords import Chord
from jazzhmm.readers.bars import cells, shares, tidied, uncommented, words
from jazzhmm.readers.heading import Heading, advice
from jazzhmm.readers.symbols import read_chord

MAX_CHARACTERS = 1_000_000


def read_typed(text: str, source: str = "", title: str = "") -> Chart:
    """The chart in `text`. `source` names it in errors, and `title` stands unless the text has its own."""
    if len(text) > MAX_CHARACTERS:
        with located(source):
            raise ChartError(f"more than the limit of {MAX_CHARACTERS:,} characters in one typed tune")
    lines = [
        (f"line {number}" if "\n" in text else "", line)
        for number, line in enumerate(map(uncommented, text.splitlines()), 1)
        if line.strip("|,; \t")
    ]
    heading, top = Heading(), 0
    for place, line in lines[:-1]:
        with located(source, place):
            if not heading.take(line):
                break
        top += 1

    barred = any("|" in line for _, line in lines[top:])
    bars = _Bars(heading.beats_per_bar)
    for number, (place, line) in enumerate(lines[top:], top):
        try:
            for bar in _bars(line, barred, heading.beats_per_bar):
                bars.add(bar)
        except ChartError as error:
            with located(source, place, f"bar {len(bars.starts) + 1}"):
                raise ChartError(error.message + advice(line, first=number == 0 and len(lines) > 1)) from None
    with located(source):
        _check_capitals([chord.symbol for chord in bars.chords])
        return Chart(tuple(bars.chords), tidied(bars.durations), heading.title or title, heading.beats_per_bar)


def _bars(line: str, barred: bool, beats_per_bar: int) -> Iterator[list[str]]:
    if barred:
        yield from (words(cell, beats_per_bar) for cell in cells(line))
        return
    for word in words(line):
        if word == "/":
            raise ChartError("with no bar lines (|), a slash may be a beat or a bar line")
        yield [word]


def _check_capitals(symbols: list[str]) -> None:
    """In a chart typed all in capitals, M is as likely minor where it stands alone or beside MAJ."""
    text = " ".join(symbols)
    doubtful = re.search(r"\S*M(?![AI])\S*" if "MA" in text else r"\S*M(?=[ /]|$)", text)
    if doubtful and text.isupper() and "MI" not in text and "-" not in text:
        raise ChartError(f"{quoted(doubtful[0])} in a chart of capitals may be major or minor: write m or maj")


class _Bars:
    """The chords of the bars read so far."""

    def __init__(self, beats_per_bar: int) -> None:
        self.beats_per_bar = beats_per_bar
        self.chords: list[Chord] = []
        self.durations: list[float] = []
        self.starts: list[int] = []

    def add(self, bar: list[str]) -> None:
        """`%` repeats the bar before. A slash, or an empty bar, holds the chord before."""
        start = len(self.chords)
        check_length(start + len(bar))
        bar = bar or ["/"]
        if not start and bar[0] in ("%", "/"):
            raise ChartError(f"{quoted(bar[0])} has no chord before it")
        if bar == ["%"]:
            self.chords += self.chords[self.starts[-1] :]
            self.durations += self.durations[self.starts[-1] :]
        else:
            for word, beats in zip(bar, shares(len(bar), self.beats_per_bar), strict=True):
                if word == "/" and len(self.chords) > start:
                    self.durations[-1] += beats
                else:
                    self.chords.append(self.chords[-1] if word == "/" else read_chord(word))
                    self.durations.append(beats)
        self.starts.append(start)
