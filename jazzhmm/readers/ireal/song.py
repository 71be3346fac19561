"""From the cells of an iReal Pro song to its written bars."""

import re
from typing import Any

from jazzhmm.errors import ChartError, quoted
from jazzhmm.music.chart import tidy
from jazzhmm.music.chords import Chord
from jazzhmm.music.form import Meter, Slot
from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.directions import direction
from jazzhmm.readers.ireal.cells import STRETCH, Stretch, cell_beats, read_stretch
from jazzhmm.readers.symbols import chord_or_none, read_chord

_SECTIONS = {"i": "Intro", "v": "Verse", "V": "Verse"}


def read_music(music: str, builder: ChartBuilder) -> None:
    song = _Song(builder)
    for match in STRETCH.finditer(music):
        song.read(match[1], match[2])
    song.finish()


class _Song:
    def __init__(self, builder: ChartBuilder) -> None:
        self.builder = builder
        self._last = ""  # the last chord, for `W` to stand for
        self._inside = False  # whether blank cells are a bar here, and not the space after a closing bar line
        self._line = ""  # the last bar line
        self._simile_pending = False  # the second bar of an `r`
        self._times = 2
        self._jump: dict[str, Any] = {}  # text stands before the closing bar line at which its jump is made
        self._ending = 0
        self._coda = False

    def read(self, text: str, line: str) -> None:
        builder, stretch = self.builder, read_stretch(text)
        filled = bool(stretch.chords or stretch.simile)
        if self._simile_pending and filled:
            self._finish_simile()
        end_marks = self._marks(stretch.marks) if stretch.marks else {}
        for words in stretch.text:
            self._chord(words, free=True)
        ending = "ending" in builder.next_marks
        if filled or (text.strip(",Y") and line not in "[{" and (self._inside or (self._line == "|" and ending))):
            self._add(stretch)
            self._inside = True
        if line != "|":
            self._finish_simile()
        if end_marks:
            builder.mark(**end_marks)
        self._bar_line(line)

    def _bar_line(self, line: str) -> None:
        builder, self._line = self.builder, line
        if line in "]}Z" and line:
            builder.mark(**{"closes": self._times} if line == "}" else {"double": True})
            self._inside, self._times = False, 2 if line == "}" else self._times
        if line != "|":
            self._place_jump()
        if line in ("[", "{") or (line == "|" and not builder.bars):
            self._inside = True
        if line == "{":
            builder.next_marks["opens"], self._times = True, 2

    def finish(self) -> None:
        """The app plays no D.C. or D.S. that has nowhere to stop: it only sends the band round again."""
        bars = self.builder.bars
        if not any(bar.fine or bar.coda for bar in bars):
            for index, bar in enumerate(bars):
                if bar.jump and not bar.jump.ending and not bar.jump.until:
                    self.builder.mark(index, jump=None, text=str(bar.jump))

    def _finish_simile(self) -> None:
        if self._simile_pending:
            self._simile_pending = False
            self.builder.add(simile=2)

    def _place_jump(self) -> None:
        self.builder.mark(**self._jump)
        self._jump = {}

    def _add(self, stretch: Stretch) -> None:
        builder = self.builder
        if self._simile_pending:
            self._finish_simile()
        elif stretch.simile and len(builder.bars) >= stretch.simile:
            builder.add(simile=stretch.simile)
            self._simile_pending = stretch.simile == 2
        else:
            slots: list[Slot] = []
            for text, beats in zip(
                stretch.chords or [""], cell_beats(stretch.widths or (1,), builder.meter.beats), strict=True
            ):
                chord = self._chord(text) if text else None
                if chord or not slots:
                    slots.append(Slot(chord, beats))
                else:
                    slots[-1] = Slot(slots[-1].chord, tidy(slots[-1].beats + beats))
            builder.add(slots)

    def _chord(self, text: str, free: bool = False) -> Chord | None:
        """The chord in a cell. Between stars stands a quality of the user's own, which may be any text."""
        symbol = text.replace("*", "").replace(" ", "") if "*" in text else text
        if symbol[:1] == "W" and not free:
            symbol = re.sub("/[A-G].*", "", self._last or symbol[2:]) + symbol[1:]
        chord = None if free else chord_or_none(symbol, "ireal")
        if not chord:
            chord = self._unknown_chord(text, "" if free or "*" not in text else symbol)
        if chord and chord.root is not None:
            self._last = chord.written or chord.symbol
        return chord

    def _unknown_chord(self, text: str, symbol: str) -> Chord | None:
        """Warn of a cell that is no chord, and keep as much of its start as is one."""
        chord = next(filter(None, (chord_or_none(symbol[:end], "ireal") for end in range(len(symbol), 0, -1))), None)
        message = f"{quoted(text)} is not a chord"
        try:
            read_chord(text)
        except ChartError as error:
            message = error.message
        outcome = f"it is read as {chord.symbol}" if chord else "it is left out"
        self.builder.warn(f"bar {len(self.builder.bars) + 1}: {message}, so {outcome}")
        return chord

    def _marks(self, marks: tuple[str, ...]) -> dict[str, Any]:
        """Apply the marks for the start of a bar, and return those for its end."""
        builder = self.builder
        end_marks: dict[str, Any] = {}
        if self._jump and any(mark[0] in "N*" or (mark == "Q" and self._coda) for mark in marks):
            self._place_jump()
        for mark in marks:
            if mark[0] == "*":
                builder.next_marks["section"] = _SECTIONS.get(mark[1], mark[1])
            elif mark[0] == "T" and int(mark[1]) and int(mark[2]):
                builder.meter = Meter(12, 8) if mark == "T12" else Meter(int(mark[1]), int(mark[2]))
            elif mark[0] == "N" and (int(mark[1]) or self._ending):
                self._ending = int(mark[1]) or self._ending + 1
                builder.next_marks["ending"] = (self._ending,)
            elif mark in "SQ":
                builder.next_marks["segno" if mark == "S" else "coda"] = True
                self._coda |= mark == "Q"
            elif mark[0] == "<":
                end_marks |= self._comment(re.sub(r"^\*\d\d", "", mark[1:-1]).strip())
        return end_marks

    def _comment(self, text: str) -> dict[str, Any]:
        marks = direction(text)
        if "closes" in marks:
            self._times = marks["closes"]
            return marks if not self._inside and self.builder.bars and self.builder.bars[-1].closes else {}
        if "jump" in marks:
            self._jump = marks
            return {}
        return marks if "fine" in marks or "to_coda" in marks else {"text": text}
