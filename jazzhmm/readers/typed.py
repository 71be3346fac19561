"""Typed chords: `Dm7 G7 | Cmaj7 | %`, or just `Dm7 G7 Cmaj7`, under an optional title and headers."""

import re
from collections.abc import Iterator

from jazzhmm.errors import ChartError, located, quoted
from jazzhmm.music.chart import MAX_CHORDS, Chart
from jazzhmm.music.chords import Chord
from jazzhmm.readers.bars import cells, read_meter, shares, tidied, words
from jazzhmm.readers.symbols import is_chord, read_chord

_HEADER = re.compile(r"([^\W\d][\w ]{0,30}?)\s*[:=]\s*([^|]*)")
_METER_HEADERS = ("time", "timesig", "time signature", "meter", "metre")
_CHORD_LIKE = re.compile(r"[A-H](?:[#b♯♭]|[\w+-]*\d).*")


def read_typed(text: str, source: str = "", title: str = "") -> Chart:
    """The chart in `text`. `source` names it in errors, and `title` stands unless the text has its own."""
    lines = [
        (f"line {number}" if "\n" in text else "", line)
        for number, raw in enumerate(text.splitlines(), 1)
        if (line := raw.strip()).strip("|,; \t") and not line.startswith("#")
    ]

    headers: dict[str, str] = {}
    beats_per_bar, top = 4, 0
    for place, line in lines[:-1]:
        if header := _header(line):
            name, value = header
            headers[name] = value
            if name in _METER_HEADERS:
                with located(source, place):
                    beats_per_bar = read_meter(value)
        elif "title" not in headers and _is_title(line):
            headers["title"] = line.rstrip(",; \t")
        else:
            break
        top += 1

    barred = any("|" in line for _, line in lines[top:])
    bars = _Bars(beats_per_bar)
    for place, line in lines[top:]:
        for bar in _bars(line, barred, beats_per_bar):
            with located(source, place, f"bar {len(bars.starts) + 1}"):
                bars.add(bar)
    with located(source):
        _check_capitals([chord.symbol for chord in bars.chords])
        return Chart(tuple(bars.chords), tidied(bars.durations), headers.get("title", title), beats_per_bar)


def _bars(line: str, barred: bool, beats_per_bar: int) -> Iterator[list[str]]:
    if barred:
        return (words(cell, beats_per_bar) for cell in cells(line))
    return ([word] for word in words(line))


def _check_capitals(symbols: list[str]) -> None:
    """In a chart typed all in capitals, M is as likely minor where it stands alone or beside MAJ."""
    text = " ".join(symbols)
    doubtful = re.search(r"\S*M(?![AI])\S*" if "MA" in text else r"\S*M(?=[ /]|$)", text)
    if doubtful and text.isupper() and "MI" not in text and "-" not in text:
        raise ChartError(f"{quoted(doubtful[0])} in a chart of capitals may be major or minor: write m or maj")


def _header(line: str) -> tuple[str, str] | None:
    """The name and value in `Key = value` or `Key: value`. A label before chords, `Intro: C G`, is none."""
    match = _HEADER.fullmatch(line)
    if not match or is_chord(match[1].split()[0]):
        return None
    name, value = match[1].lower(), match[2].rstrip(",; \t")
    if name != "title" and "key" not in name and value and all(map(is_chord, words(value))):
        return None
    return name, value


def _is_title(line: str) -> bool:
    """Whether a line is prose. One that is half chords, or has a misspelt one, is to be read as chords."""
    found = words(line)
    if "|" in line or len(line) > 200:
        return False
    return 2 * sum(is_chord(word) or bool(_CHORD_LIKE.fullmatch(word)) for word in found) < len(found)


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
        if start + len(bar) > MAX_CHORDS:
            raise ChartError(f"more than the limit of {MAX_CHORDS:,} chords in one tune")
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
