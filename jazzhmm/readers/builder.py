"""The bars that a reader has found so far, and the chart that they make."""

from collections.abc import Iterable, Sequence
from typing import Any

from jazzhmm.errors import ChartError
from jazzhmm.music.chart import SLACK, Chart, check_length, tidy
from jazzhmm.music.chords import Chord
from jazzhmm.music.form import Bar, Form, Meter, Slot
from jazzhmm.music.key import Key
from jazzhmm.readers.repeats import Repeats

_MAX_WARNINGS = 20


class ChartBuilder:
    """Readers add bars in which a slot with no chord holds the one before, and a simile bar has no slots."""

    def __init__(self, title: str = "") -> None:
        self.title = title
        self.meter = Meter()
        self.key: Key | None = None
        self.signature: int | None = None
        self.bars: list[Bar] = []
        self.next_marks: dict[str, Any] = {}  # marks for the next bar
        self._warnings: list[str] = []
        self._slots = 0

    def add(self, slots: Iterable[Slot] = (), **marks: Any) -> None:
        if self.next_marks:
            marks, self.next_marks = self.next_marks | marks, {}
        self.bars.append(Bar(tuple(slots), self.meter, **marks))
        self._slots += len(self.bars[-1].slots) or 1
        check_length(self._slots)

    def add_chord(self, chord: Chord) -> None:
        """A bar of one chord."""
        self.add([Slot(chord, self.meter.beats)])

    def copy(self, bars: Iterable[Bar]) -> None:
        """Write bars out again."""
        meter = self.meter
        for bar in bars:
            marks = bar._asdict()
            self.meter = marks.pop("meter")
            self.add(**marks)
        self.meter = meter

    def mark(self, index: int = -1, **marks: Any) -> None:
        """Mark a bar that is already there: the last, unless told otherwise."""
        if self.bars and marks:
            self.bars[index] = self.bars[index]._replace(**marks)

    def warn(self, message: str) -> None:
        if len(self._warnings) < _MAX_WARNINGS:
            self._warnings.append(message)
        else:
            self._warnings[_MAX_WARNINGS:] = ["and more"]

    def chart(self, order: Sequence[int] | None = None) -> Chart:
        """The chart, played as its signs say unless the source gives an order of bars."""
        if not self.bars or order == []:
            raise ChartError("no chords to analyse")
        self._settle_signs()
        repeats = Repeats(self.bars)
        self._spell_out(repeats.predecessors())
        return self._played(tuple(order or repeats.order()))

    def _settle_signs(self) -> None:
        """The same sign marks where a coda starts and where to leave for it."""
        bars = self.bars
        signs = [index for index, bar in enumerate(bars) if bar.coda]
        jumps = [index for index, bar in enumerate(bars) if bar.jump]
        marked = any(bar.to_coda for bar in bars)
        for index in signs:
            alone = len(signs) == 1 and not marked and any(index <= jump for jump in jumps)
            if alone or (index != signs[-1] and not (index and bars[index - 1].jump)):
                self.mark(index, coda=False, to_coda=True)
        segno = next((index for index, bar in enumerate(bars) if bar.segno), len(bars))
        for index in jumps:
            if (jump := bars[index].jump) and jump.segno and segno > index:
                self.warn(f"bar {index + 1}: D.S. has no sign to go back to, so it goes to the top")

    def _spell_out(self, predecessors: dict[int, int]) -> None:
        """Give held slots and simile bars their chords."""
        bars = self.bars
        for index, bar in enumerate(bars):
            before = predecessors.get(index, index - 1)
            if bar.simile:
                source = predecessors.get(before, before - 1) if bar.simile == 2 else before
                if source < 0:
                    raise ChartError("a simile mark has no bar before it to repeat").at(f"bar {index + 1}")
                slots = bars[source].slots
                if (scale := bar.meter.beats / bars[source].meter.beats) != 1:
                    slots = tuple(slot._replace(beats=tidy(slot.beats * scale)) for slot in slots)
                bars[index] = Bar(slots, *bar[1:])
            elif bar.slots[0].chord is None and before >= 0 and (chord := bars[before].slots[-1].chord):
                bars[index] = Bar((Slot(chord, bar.slots[0].beats, True), *bar.slots[1:]), *bar[1:])

    def _played(self, order: tuple[int, ...]) -> Chart:
        chords: list[Chord] = []
        durations: list[float] = []
        origins: list[tuple[int, int]] = []
        lengths: list[float] = []  # of the bars as played, where the halves of a split bar are one
        start: float = 0
        room: float = 0
        for index in order:
            bar = self.bars[index]
            length = sum([slot.beats for slot in bar.slots])
            if joins := room > SLACK and abs(room - length) < SLACK:
                lengths[-1], room = lengths[-1] + length, 0
            elif (short := bar.meter.beats - length) < SLACK:
                lengths.append(bar.meter.beats)
                room = 0
            elif not index and not any(slot.chord for slot in bar.slots):  # a pickup with no chord is no bar
                continue
            elif not lengths:
                lengths, start = [bar.meter.beats], short
            else:
                lengths.append(length)
                room = short
            for number, (chord, beats, held) in enumerate(bar.slots):
                if chord is None and not chords:
                    start += beats
                elif joins and (held or chord is None):
                    durations[-1] = tidy(durations[-1] + beats)
                else:
                    chords.append(chord or chords[-1])
                    durations.append(beats)
                    origins.append((index, number))
            check_length(len(chords))
        if not chords:
            raise ChartError("no chords to analyse")
        lengths[-1] += room
        meters = [(n + 1, tidy(lengths[n])) for n in range(1, len(lengths)) if abs(lengths[n] - lengths[n - 1]) > SLACK]
        return Chart(
            tuple(chords),
            tuple(durations),
            self.title,
            round(lengths[0]),
            tuple(meters),
            tidy(start),
            self.key,
            self.signature,
            warnings=tuple(self._warnings),
            form=Form(tuple(self.bars), order, tuple(origins)),
        )
