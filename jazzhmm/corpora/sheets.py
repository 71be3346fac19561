"""The corpus format made for editing: each row of bars has a row of entries beneath it.

    title: Turnaround
    | Cmaj7 | %   | Dm7 G7  | Em7  A7  | Dm7 G7   | C6  |
    | Ton   | %   | Dom Dom | (Dom Dom | Dom Dom) | Ton |

Brackets enclose each conjunct after the first. `%` or `/` in both rows holds the chord before, and `G7*1.5`
states a chord's beats.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from jazzhmm.ccg.annotations import Annotation, annotate
from jazzhmm.corpora.annotated import AnnotatedTune
from jazzhmm.errors import CorpusError, counted, located, quoted
from jazzhmm.music.chart import SLACK, Chart, tidy
from jazzhmm.music.chords import NO_CHORD, Chord
from jazzhmm.readers.bars import cells, read_meter, shares, tidied, uncommented, words
from jazzhmm.readers.symbols import is_chord, read_chord

_HEADER = re.compile(r"(\w+)\s*:(.*)")
_BEATS = re.compile(r"\*(\d{1,3}(?:\.\d+)?)")
_HOLDS = ("%", "/")


def read_sheets(text: str, source: str) -> list[AnnotatedTune]:
    sheets: list[_Sheet] = []
    lines = _lines(text, source)
    for place, line in lines:
        header = _HEADER.fullmatch(line)
        name, value = (header[1].lower(), header[2].strip()) if header else ("", "")
        if name == "title":
            sheets.append(_Sheet(place, value))
        elif not sheets:  # prose may stand above the first tune
            if name in ("key", "meter") or "|" in line:
                raise CorpusError(f'{place}: a tune starts with a line "title: ..."')
        elif header:
            with located(place):
                sheets[-1].set(name, value)
        else:
            lower_place, lower = next(lines, (place, ""))
            sheets[-1].add_row(place, line, lower_place, lower)
    return [sheet.finish() for sheet in sheets]


def _lines(text: str, source: str) -> Iterator[tuple[str, str]]:
    """Each line that holds more than a comment, after its place."""
    for number, raw in enumerate(text.split("\n"), 1):
        line = uncommented(raw) if raw else ""
        if line:
            yield f"{source}, line {number}", line


@dataclass
class _Sheet:
    """A tune as far as it has been read.

    place      that of its title
    places     that of each annotation
    bars       how many it has so far
    short_bar  the place of a bar that is not full, which must be the last
    """

    place: str
    title: str
    key: str = ""
    beats_per_bar: int = 4
    chords: list[Chord] = field(default_factory=list)
    durations: list[float] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    meters: dict[int, float] = field(default_factory=dict)
    start: float = 0
    bars: int = 0
    short_bar: str = ""

    def set(self, name: str, value: str) -> None:
        """Apply a header. A meter holds from the next bar on."""
        if name not in ("key", "meter"):
            raise CorpusError(f"the headers are title, key and meter, not {quoted(name)}")
        if name == "key":
            if self.bars:
                raise CorpusError("the key belongs above the tune's first bar")
            self.key = value
        elif self.bars:
            self.meters[self.bars + 1] = float(value) if re.fullmatch(r"\d+\.\d+", value) else read_meter(value)
        else:
            self.beats_per_bar = read_meter(value)

    def add_row(self, upper_place: str, upper: str, lower_place: str, lower: str) -> None:
        """A row of chords, and the row of entries beneath it."""
        above = cells(upper)
        below = [cell.split() for cell in cells(lower)]
        if not lower or _HEADER.fullmatch(lower) or all(map(is_chord, words(lower.replace("|", " ")))):
            raise CorpusError(f"{upper_place}: this row of chords has no row of entries beneath it")
        if len(above) != len(below):
            raise CorpusError(f"{lower_place}: {counted(len(below), 'bar')} of entries under {len(above)} of chords")
        for number, (cell, labels) in enumerate(zip(above, below, strict=True), 1):
            place = f"{lower_place}, bar {number}"
            slots = self._slots(cell, f"{upper_place}, bar {number}")
            if not slots or len(slots) != len(labels):
                raise CorpusError(f"{place}: {counted(len(labels), 'entry')} for {counted(len(slots), 'chord')}")
            for (symbol, beats), label in zip(slots, labels, strict=True):
                with located(upper_place, f"bar {number}"):
                    chord = self._chord(symbol)
                with located(place):
                    self._add(chord, label, beats)
                if len(self.chords) > len(self.places):  # it was no held chord
                    self.places.append(place)
            self.bars += 1

    def _slots(self, cell: str, place: str) -> list[tuple[str, float]]:
        """The symbols of a bar, each with its beats."""
        if self.short_bar:
            raise CorpusError(f"{self.short_bar}: only the last bar may be short; fill a pickup's with N.C.")
        length = next(reversed(self.meters.values()), self.beats_per_bar)
        symbols = words(_BEATS.sub(" ", cell))
        beats = [float(stated) for stated in _BEATS.findall(cell)]
        if not symbols and not beats:
            return []
        if not beats:
            return list(zip(symbols, even_beats(len(symbols), length), strict=True))
        if len(beats) != len(symbols) or not min(beats):
            raise CorpusError(f"{place}: if one chord of a bar states its beats, all do, and none is 0")
        if sum(beats) > length + SLACK:
            raise CorpusError(f"{place}: {sum(beats):g} beats in a bar of {length:g}")
        self.short_bar = place if sum(beats) < length - SLACK else ""
        return list(zip(symbols, beats, strict=True))

    def _chord(self, symbol: str) -> Chord:
        if symbol not in _HOLDS:
            return read_chord(symbol)
        if not self.chords and not self.start:
            raise CorpusError(f"{quoted(symbol)} has no chord before it")
        return self.chords[-1] if self.chords else NO_CHORD

    def _add(self, chord: Chord, label: str, beats: float) -> None:
        """A chord with an entry is a new one. With a hold under it, its beats go to the one before."""
        annotate(self.annotations, label, _HOLDS)
        if len(self.annotations) > len(self.chords):
            if chord.root is None:
                raise CorpusError(f"{chord.symbol} takes no entry: put % under it")
            self.chords.append(chord)
            self.durations.append(beats)
        elif chord.root is None and not self.chords:
            self.start += beats
        elif chord.root is None or self._restates(chord):
            self.durations[-1] += beats
        else:
            raise CorpusError(f"{chord.symbol} needs an entry: {label.strip(')')} belongs only under a held chord")

    def _restates(self, chord: Chord) -> bool:
        if not self.chords:
            return False
        return (chord.root, chord.quality) == (self.chords[-1].root, self.chords[-1].quality)

    def finish(self) -> AnnotatedTune:
        with located(self.place):
            chart = Chart(
                tuple(self.chords),
                tidied(self.durations),
                self.title,
                self.beats_per_bar,
                meters=tuple(self.meters.items()),
                start=tidy(self.start),
            )
        return AnnotatedTune(chart, tuple(self.annotations), self.key, tuple(self.places))


def even_beats(count: int, length: float) -> list[float]:
    """The beats of the chords in a bar that states none."""
    return [length / count] * count if length % 1 else shares(count, int(length))
