"""The bars that a reader has found so far, and the chart that they make."""

from collections.abc import Iterable, Sequence
from typing import Any

from jazzhmm.errors import ChartError, Message, Span
from jazzhmm.music.chart import SLACK, Chart, check_length, tidy
from jazzhmm.music.chords import Chord
from jazzhmm.music.corrections import Correction
from jazzhmm.music.form import SHORT_BAR, Bar, Form, Meter, Slot
from jazzhmm.music.hearing import QUERIED
from jazzhmm.music.key import Key
from jazzhmm.readers.bars import meter_changes
from jazzhmm.readers.repeats import Repeats

_MAX_WARNINGS = 20


class ChartBuilder:
    """Every reader of bars adds them here as they are written, and then asks for the `chart`.

    A slot with no chord holds the one before, and a simile bar has no slots. A bar's marks are the other fields of
    `Bar`. Those that a reader meets before their bar, such as a section's label, wait in `next_marks`.
    """

    def __init__(self, title: str = "") -> None:
        self.title = title
        self.composer = ""
        self.year: int | None = None
        self.style = ""
        self.meter = Meter()
        self.key: Key | None = None
        self.signature: int | None = None
        self.corrections: list[Correction] = []
        self.bars: list[Bar] = []
        self.next_marks: dict[str, Any] = {}
        self._warnings: list[str] = []
        self._slots = 0

    def add(self, slots: Iterable[Slot] = (), **marks: Any) -> None:
        """A bar in the current meter."""
        if self.next_marks:
            marks = self.next_marks | marks
            self.next_marks = {}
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

    def warn(self, text: str, span: Span | None = None) -> None:
        """Note what was left out or assumed, for the chart's `warnings`."""
        message = Message(f"{span}: {text}" if span else text)
        message.span = span
        if len(self._warnings) < _MAX_WARNINGS:
            self._warnings.append(message)
        else:
            self._warnings[_MAX_WARNINGS:] = ["and more"]

    def chart(self, order: Sequence[int] | None = None) -> Chart:
        """The chart, played as its signs say unless the source gives an order of bars."""
        if not self.bars or order == []:
            raise ChartError("no chords to analyse")
        self._settle_coda_signs()
        self._check_segnos()
        repeats = Repeats(self.bars)
        self._spell_out(repeats.predecessors())
        order = tuple(order or repeats.order())
        played = _Played()
        for index in order:
            played.add(index, self.bars[index], is_alone=len(order) == 1)
        if not played.chords:
            raise ChartError("no chords to analyse")
        beats_per_bar, meters = played.meters()
        return Chart(
            tuple(played.chords),
            tuple(played.durations),
            self.title,
            beats_per_bar,
            meters,
            tidy(played.start),
            self.key,
            self.signature,
            warnings=tuple(self._warnings),
            form=Form(tuple(self.bars), order, tuple(played.origins)),
            sections=tuple(played.sections),
            corrections=tuple(self.corrections),
            composer=self.composer,
            year=self.year,
            style=self.style,
            confidences=tuple(played.confidences) if QUERIED in played.confidences else (),
        )

    def _settle_coda_signs(self) -> None:
        """The same sign marks where a coda starts and where to leave for it. Tell the two apart."""
        bars = self.bars
        signs = [index for index, bar in enumerate(bars) if bar.coda]
        if len(signs) == 1 and not any(bar.to_coda for bar in bars) and any(bar.jump for bar in bars[signs[0] :]):
            self.mark(signs[0], coda=False, to_coda=True)  # a lone sign before a jump
        named = {bars[index].coda_name: index for index in signs}
        led_to = {named.get(bar.to_coda_name) for bar in bars if bar.to_coda_name}
        for index in signs[:-1]:
            follows_jump = index > 0 and bars[index - 1].jump
            if not follows_jump and index not in led_to:
                self.mark(index, coda=False, to_coda=True)

    def _check_segnos(self) -> None:
        for index, bar in enumerate(self.bars):
            if bar.segno:
                return
            if bar.jump and bar.jump.segno:
                self.warn(f"bar {index + 1}: D.S. has no sign to go back to, so it goes to the top")

    def _spell_out(self, predecessors: dict[int, int]) -> None:
        """Give held slots and simile bars their chords, from the bars that are played before them."""
        bars = self.bars
        for index, bar in enumerate(bars):
            before = predecessors.get(index, index - 1)
            if bar.simile:
                source = before
                for _ in range(bar.simile - 1):
                    source = predecessors.get(source, source - 1)
                if source < 0:
                    raise ChartError("a simile mark has no bar before it to repeat").at(f"bar {index + 1}")
                bars[index] = bar._replace(slots=_fitted(bars[source], bar.meter))
            elif bar.slots[0].chord is None and before >= 0:
                first, *others = bar.slots
                if chord := bars[before].slots[-1].chord:
                    bars[index] = bar._replace(slots=(Slot(chord, first.beats, held=True), *others))


def _fitted(bar: Bar, meter: Meter) -> tuple[Slot, ...]:
    """A bar's slots, stretched to a meter that may not be its own."""
    if meter.beats == bar.meter.beats:
        return bar.slots
    scale = meter.beats / bar.meter.beats
    return tuple(slot._replace(beats=tidy(slot.beats * scale)) for slot in bar.slots)


class _Played:
    """The chords and bar lengths of a chart, gathered from its written bars in the order in which they are played.

    A written bar that falls short of its meter is a pickup if it comes first. Otherwise the next one completes it if
    it fits exactly, as where a repeat sign splits a bar, and the two are played as one.
    """

    def __init__(self) -> None:
        self.chords: list[Chord] = []
        self.durations: list[float] = []
        self.confidences: list[float] = []
        self.origins: list[tuple[int, int]] = []
        self.sections: list[int] = []
        self.start: float = 0
        self._lengths: list[float] = []
        self._room: float = 0  # the beats that the last bar lacks

    def add(self, index: int, bar: Bar, is_alone: bool) -> None:
        length = sum([slot.beats for slot in bar.slots])
        lacking = bar.meter.beats - length
        completes = self._room > SLACK and abs(self._room - length) < SLACK
        if completes:
            self._lengths[-1] += length
            self._room = 0
        elif lacking < SLACK:
            self._lengths.append(bar.meter.beats)
            self._room = 0
        elif index == 0 and not any(slot.chord for slot in bar.slots):  # a pickup with no chord is no bar
            return
        elif not self._lengths and not (is_alone and bar.text == SHORT_BAR):  # a pickup
            self._lengths.append(bar.meter.beats)
            self.start = lacking
        else:
            self._lengths.append(length)
            self._room = lacking

        if self.chords and (bar.section or bar.opens):
            self.sections.append(len(self.chords))
        for number, (chord, beats, held, unsure) in enumerate(bar.slots):
            if chord is None and not self.chords:
                self.start += beats
            elif (completes or bar.tied) and (held or chord is None):
                self.durations[-1] = tidy(self.durations[-1] + beats)
            else:
                self.chords.append(chord or self.chords[-1])
                self.durations.append(beats)
                self.confidences.append(QUERIED if unsure else 1)
                self.origins.append((index, number))
        check_length(len(self.chords))

    def meters(self) -> tuple[int, tuple[tuple[int, float], ...]]:
        """The length of bar 1, and each bar that changes it. A short last bar is no change of meter."""
        lengths = [*self._lengths[:-1], self._lengths[-1] + self._room]
        return round(lengths[0]), meter_changes(lengths)
