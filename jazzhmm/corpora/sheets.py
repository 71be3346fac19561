"""The corpus format made for editing: each row of bars has a row of entries beneath it.

    title: Turnaround
    | Cmaj7 | %   | Dm7 G7  | Em7  A7  | Dm7 G7   | C6  |
    | Ton   | %   | Dom Dom | (Dom Dom | Dom Dom) | Ton |

Brackets enclose each conjunct after the first. `%` or `/` in both rows holds the chord before.
"""

import re
from dataclasses import dataclass, field

from jazzhmm.ccg.gold import Annotation
from jazzhmm.corpora.tune import AnnotatedTune
from jazzhmm.errors import CorpusError, counted, located, quoted
from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import Chord
from jazzhmm.readers.bars import cells, read_meter, shares, tidied, uncommented, words
from jazzhmm.readers.symbols import is_chord, read_chord

_HEADER = re.compile(r"(\w+)\s*:(.*)")
_ENTRY = re.compile(r"(\(?)([^()]+)(\)*)")
_HOLDS = ("%", "/")


def read_sheets(text: str, source: str) -> list[AnnotatedTune]:
    drafts: list[_Draft] = []
    lines = (
        (f"{source}, line {number}", line)
        for number, raw in enumerate(text.split("\n"), 1)
        if (line := uncommented(raw))
    )
    for place, line in lines:
        header = _HEADER.fullmatch(line)
        name, value = (header[1].lower(), header[2].strip()) if header else ("", "")
        if name == "title":
            drafts.append(_Draft(place, value))
        elif not drafts:
            if name in ("key", "meter") or "|" in line:
                raise CorpusError(f'{place}: a tune starts with a line "title: ..."')
        elif header:
            with located(place):
                drafts[-1].set(name, value)
        else:
            drafts[-1].add_row(place, line, *next(lines, (place, "")))
    return [draft.finish() for draft in drafts]


@dataclass
class _Draft:
    place: str
    title: str
    key: str = ""
    beats_per_bar: int = 4
    chords: list[Chord] = field(default_factory=list)
    durations: list[float] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)
    places: list[str] = field(default_factory=list)

    def set(self, name: str, value: str) -> None:
        if name not in ("key", "meter"):
            raise CorpusError(f"the headers are title, key and meter, not {quoted(name)}")
        if self.chords:
            raise CorpusError(f"the {name} belongs above the tune's first bar")
        if name == "key":
            self.key = value
        else:
            self.beats_per_bar = read_meter(value)

    def add_row(self, upper_place: str, upper: str, lower_place: str, lower: str) -> None:
        above, below = [words(cell) for cell in cells(upper)], [cell.split() for cell in cells(lower)]
        if not lower or _HEADER.fullmatch(lower) or all(map(is_chord, words(lower.replace("|", " ")))):
            raise CorpusError(f"{upper_place}: this row of chords has no row of entries beneath it")
        if len(above) != len(below):
            raise CorpusError(f"{lower_place}: {counted(len(below), 'bar')} of entries under {len(above)} of chords")
        for number, (symbols, labels) in enumerate(zip(above, below, strict=True), 1):
            place = f"{lower_place}, bar {number}"
            if not symbols or len(symbols) != len(labels):
                raise CorpusError(f"{place}: {counted(len(labels), 'entry')} for {counted(len(symbols), 'chord')}")
            for symbol, label, beats in zip(symbols, labels, shares(len(symbols), self.beats_per_bar), strict=True):
                with located(upper_place, f"bar {number}"):
                    chord = self._chord(symbol)
                with located(place):
                    self._add(chord, symbol in _HOLDS, label, beats)
                self.places += [place] * (len(self.chords) - len(self.places))

    def _chord(self, symbol: str) -> Chord:
        if symbol not in _HOLDS:
            return read_chord(symbol)
        if not self.chords:
            raise CorpusError(f"{quoted(symbol)} has no chord before it")
        return self.chords[-1]

    def _add(self, chord: Chord, held: bool, label: str, beats: float) -> None:
        match = _ENTRY.fullmatch(label)
        if not match:
            raise CorpusError(f"{quoted(label)} is not an entry: brackets touch it, as in (Dom Dom)")
        opens, entry, closes = match.groups()
        if opens and (not self.annotations or entry in _HOLDS):
            raise CorpusError("a bracket opens between two entries, before each conjunct but the first")
        if opens:
            self.annotations[-1] = self.annotations[-1]._replace(opens=True)
        if entry not in _HOLDS:
            self.chords.append(chord)
            self.durations.append(beats)
            self.annotations.append(Annotation(entry, len(closes)))
        elif held:
            self.durations[-1] += beats
            self.annotations[-1] = self.annotations[-1]._replace(closes=self.annotations[-1].closes + len(closes))
        else:
            raise CorpusError(f"{chord.symbol} needs an entry: {entry} belongs only under a held chord")

    def finish(self) -> AnnotatedTune:
        with located(self.place):
            chart = Chart(tuple(self.chords), tidied(self.durations), self.title, self.beats_per_bar)
        return AnnotatedTune(chart, tuple(self.annotations), self.key, tuple(self.places))
