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
    """Add the bars of a song's unscrambled music to a builder."""
    song = _Song(builder)
    for match in STRETCH.finditer(music):
        song.read(match[1], match[2])
    song.finish()


class _Song:
    """Reads a song a stretch at a time, since much of what a mark means depends on what came before it."""

    def __init__(self, builder: ChartBuilder) -> None:
        self.builder = builder
        self._last_chord = ""  # for `W` to stand for
        self._last_line = ""  # the last bar line
        self._last_ending = 0
        self._inside = False  # whether blank cells are a bar here, and not the space after a closing bar line
        self._simile_pending = False  # the second bar of an `r` is still to come
        self._times = 2  # how often the open repeat is played
        self._jump: dict[str, Any] = {}  # text stands before the closing bar line at which its jump is made
        self._seen_coda_sign = False

    def read(self, text: str, line: str) -> None:
        """Read the text between two bar lines, and the second of them. At the end of the song that is empty."""
        stretch = read_stretch(text)
        filled = bool(stretch.chords or stretch.simile)
        if filled:
            self._finish_simile()
        end_marks = self._marks(stretch.marks) if stretch.marks else {}
        for words in stretch.text:
            self._unknown_chord(words)
        if filled or self._is_blank_bar(text, line):
            self._add(stretch)
            self._inside = True
        if line != "|":
            self._finish_simile()
        if end_marks:
            self.builder.mark(**end_marks)
        self._bar_line(line)

    def _is_blank_bar(self, text: str, line: str) -> bool:
        """Whether cells with no chords hold the chord before for a bar, or only lay out the page."""
        if not text.strip(",Y") or line in ("[", "{", ""):
            return False
        return self._inside or (self._last_line == "|" and "ending" in self.builder.next_marks)

    def _bar_line(self, line: str) -> None:
        builder = self.builder
        self._last_line = line
        if line == "|":
            if not builder.bars:
                self._inside = True
            return
        if line == "}":
            builder.mark(closes=self._times)
            self._inside, self._times = False, 2
        elif line in ("]", "Z"):
            builder.mark(double=True)
            self._inside = False
        elif line == "{":
            builder.next_marks["opens"] = True
            self._inside, self._times = True, 2
        elif line == "[":
            self._inside = True
        self._place_jump()

    def finish(self) -> None:
        """The app plays no D.C. or D.S. that has nowhere to stop: it only sends the band round again."""
        bars = self.builder.bars
        if not any(bar.fine or bar.coda for bar in bars):
            for index, bar in enumerate(bars):
                if bar.jump and not bar.jump.ending and not bar.jump.until:
                    self.builder.mark(index, jump=None, text=str(bar.jump))

    def _finish_simile(self) -> None:
        """Add the second bar of a two-bar simile mark, if it is still to come."""
        if self._simile_pending:
            self._simile_pending = False
            self.builder.add(simile=2)

    def _place_jump(self) -> None:
        """Put any jump that has been announced on the last bar."""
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
            builder.add(self._slots(stretch))

    def _slots(self, stretch: Stretch) -> list[Slot]:
        """A cell that gives no chord lengthens the one before."""
        lengths = cell_beats(stretch.widths or (1,), self.builder.meter.beats)
        slots: list[Slot] = []
        for text, beats in zip(stretch.chords or [""], lengths, strict=True):
            chord = self._chord(text) if text else None
            if chord or not slots:
                slots.append(Slot(chord, beats))
            else:
                slots[-1] = Slot(slots[-1].chord, tidy(slots[-1].beats + beats))
        return slots

    def _chord(self, text: str) -> Chord | None:
        """The chord in a cell. Between stars stands a quality of the user's own, which may be any text."""
        custom = "*" in text
        symbol = text.replace("*", "").replace(" ", "") if custom else text
        if symbol.startswith("W"):  # the chord before over a new bass, or else that note's own chord
            symbol = re.sub("/[A-G].*", "", self._last_chord or symbol[2:]) + symbol[1:]
        chord = chord_or_none(symbol, "ireal") or self._unknown_chord(text, symbol if custom else "")
        if chord and chord.root is not None:
            self._last_chord = chord.written or chord.symbol
        return chord

    def _unknown_chord(self, text: str, symbol: str = "") -> Chord | None:
        """Warn of a cell that is no chord, and keep as much of the start of its symbol as is one."""
        chord = None
        while symbol and not chord:
            chord = chord_or_none(symbol, "ireal")
            symbol = symbol[:-1]
        message = f"{quoted(text)} is not a chord"
        try:
            read_chord(text)  # for the sake of its suggestion
        except ChartError as error:
            message = error.message
        outcome = f"it is read as {chord.symbol}" if chord else "it is left out"
        self.builder.warn(f"bar {len(self.builder.bars) + 1}: {message}, so {outcome}")
        return chord

    def _marks(self, marks: tuple[str, ...]) -> dict[str, Any]:
        """Apply the marks for the start of a bar, and return those for its end."""
        builder = self.builder
        end_marks: dict[str, Any] = {}
        if self._jump and any(map(self._starts_a_passage, marks)):
            self._place_jump()
        for mark in marks:
            letter, rest = mark[0], mark[1:]
            if letter == "*":
                builder.next_marks["section"] = _SECTIONS.get(rest, rest)
            elif letter == "T" and int(rest[0]) and int(rest[1]):
                builder.meter = Meter(12, 8) if rest == "12" else Meter(int(rest[0]), int(rest[1]))
            elif letter == "N" and (int(rest) or self._last_ending):  # N0 has no number, and follows on
                self._last_ending = int(rest) or self._last_ending + 1
                builder.next_marks["ending"] = (self._last_ending,)
            elif letter == "S":
                builder.next_marks["segno"] = True
            elif letter == "Q":
                builder.next_marks["coda"] = True
                self._seen_coda_sign = True
            elif letter == "<":
                end_marks |= self._comment(re.sub(r"^\*\d\d", "", rest.removesuffix(">")).strip())
        return end_marks

    def _starts_a_passage(self, mark: str) -> bool:
        """Whether a mark starts an ending, a section or the coda itself, so that a jump is made before it."""
        return mark[0] in "N*" or (mark == "Q" and self._seen_coda_sign)

    def _comment(self, text: str) -> dict[str, Any]:
        """The marks that a comment puts on the end of its bar. A count or a jump waits for its bar line."""
        marks = direction(text)
        if "closes" in marks:
            self._times = marks["closes"]
            just_closed = not self._inside and self.builder.bars and self.builder.bars[-1].closes
            return marks if just_closed else {}
        if "jump" in marks:
            self._jump = marks
            return {}
        return marks if "fine" in marks or "to_coda" in marks else {"text": text}
