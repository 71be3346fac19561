"""A chart: chords in playing order, each with its length in beats."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count, islice
from math import ceil

from jazzhmm.errors import ChartError, Span, expect_several, listed
from jazzhmm.music.chords import Chord
from jazzhmm.music.corrections import MAX_CORRECTIONS, Correction
from jazzhmm.music.form import Bar, Form, Meter, Slot
from jazzhmm.music.hearing import Excerpt, is_unsure
from jazzhmm.music.key import Key

MAX_CHORDS = 20_000
MAX_BEATS_PER_BAR = 64
MAX_BARS = 100_000
SLACK = 0.02  # of a beat: enough for thirds that were written as 0.33


def check_length(chords: int) -> None:
    """Refuse too long a tune. Readers call this as they go, so as to stop early."""
    if chords > MAX_CHORDS:
        raise ChartError(f"more than the limit of {MAX_CHORDS:,} chords in one tune")


def tidy(beats: float) -> float:
    """A number of beats without rounding noise, and as an integer if it is whole."""
    if not beats % 1:
        return int(beats)
    rounded = round(beats, 6)
    return int(rounded) if rounded == int(rounded) else rounded


def times_at(places: Sequence[tuple[int, float]], bar_lengths: Iterable[float]) -> list[float]:
    """The beats from the downbeat of bar 1 to each bar and beat, both counted from 1."""
    last_bar = max(bar for bar, _ in places)
    downbeats = list(islice(accumulate(bar_lengths, initial=0), last_bar))
    return [downbeats[bar - 1] + beat - 1 for bar, beat in places]


def barred(slots: Iterable[Slot], lengths: Iterable[float]) -> Iterator[tuple[Slot, ...]]:
    """Slots cut into bars of these lengths, which must not run out. One that crosses a bar line is held there."""
    length = iter(lengths)
    bar: list[Slot] = []
    room = next(length)
    for chord, beats, held, unsure in slots:
        while True:
            if room < SLACK:
                yield tuple(bar)
                bar = []
                room = next(length)
            part = beats if beats < room + SLACK else room
            bar.append(Slot(chord, tidy(part), held, unsure and not held))
            room -= part
            beats -= part
            if not beats:
                break
            held = chord is not None
    yield tuple(bar)


@dataclass(frozen=True, slots=True)
class Chart:
    """At least one chord sounds. Bars count from 1 in playing order.

    durations      the beats of each chord
    beats_per_bar  the length of bar 1, and of the others until `meters` changes it
    meters         each bar at which the length changes, with the new length
    start          the beats from the downbeat of bar 1 to the first chord: 3 for a pickup of one beat in 4/4
    key            a key that the source declares
    signature      a mere key signature, as a number of sharps (of flats if negative)
    seconds        when each chord starts and ends, where the source says
    warnings       what the reader had to leave out or assume
    form           the reader's written form, if any; use `written_form`
    sections       the index of each chord but the first that starts a section or a repeated passage
    corrections    what its user has said of its keys and numerals; a later one overrules an earlier
    composer, year, style   where the source gives them
    file           the name of the file that it was read from, if any
    confidences    how sure it is that each chord was heard rightly, from 0 to 1, if known; a no-chord has 1
    excerpt        the chorus that it holds, if it is only part of a performance
    """

    chords: tuple[Chord, ...]
    durations: tuple[float, ...]
    title: str = ""
    beats_per_bar: int = 4
    meters: tuple[tuple[int, float], ...] = ()
    start: float = 0
    key: Key | None = None
    signature: int | None = None
    seconds: tuple[tuple[float, float], ...] = ()
    warnings: tuple[str, ...] = field(default=(), compare=False)
    form: Form | None = field(default=None, compare=False, repr=False)
    sections: tuple[int, ...] = field(default=(), compare=False)
    corrections: tuple[Correction, ...] = ()
    composer: str = ""
    year: int | None = None
    style: str = ""
    file: str = field(default="", compare=False)
    confidences: tuple[float, ...] = ()
    excerpt: Excerpt | None = None

    def __post_init__(self) -> None:
        listed(self.chords, Chord, "a chart's chords as Chords, such as the readers make")
        expect_several(self.durations, "a duration for each chord")
        if all(chord.root is None for chord in self.chords):
            raise ChartError("no chords to analyse")
        check_length(len(self.chords))
        if len(self.durations) != len(self.chords):
            raise ChartError(f"{len(self.chords)} chords but {len(self.durations)} durations")
        lengths = [self.beats_per_bar, *(beats for _, beats in self.meters)]
        if min(lengths) < SLACK or max(lengths) > MAX_BEATS_PER_BAR:
            raise ChartError(f"a bar must have from 1 to {MAX_BEATS_PER_BAR} beats")
        if self.start + sum(self.durations) > MAX_BARS * min(lengths):
            raise ChartError(f"more than the limit of {MAX_BARS:,} bars in one tune")
        if len(self.corrections) > MAX_CORRECTIONS:
            raise ChartError(f"more than the limit of {MAX_CORRECTIONS:,} corrections in one tune")

    @property
    def sounding(self) -> list[int]:
        """The indices of all chords but the no-chords."""
        return [index for index, chord in enumerate(self.chords) if chord.root is not None]

    def confidence_of(self, index: int) -> float | None:
        """None for a no-chord, and in a chart that has no confidences, or those of other chords."""
        if len(self.confidences) != len(self.chords) or self.chords[index].root is None:
            return None
        return self.confidences[index]

    def unsure(self) -> list[bool]:
        """Whether each chord may have been misheard."""
        return [is_unsure(self.confidence_of(index)) for index in range(len(self.chords))]

    def bar_lengths(self) -> Iterator[float]:
        """The beats in each bar from bar 1 on, without end."""
        changes = dict(self.meters)
        length: float = self.beats_per_bar
        for bar in count(1):
            length = changes.get(bar, length)
            yield length

    def length_in_bars(self) -> int:
        end = self.start + sum(self.durations) - SLACK
        return next(number for number, time in enumerate(accumulate(self.bar_lengths()), 1) if time >= end)

    def positions(self) -> Iterator[tuple[int, float]]:
        """The bar and beat at which each chord starts, both counted from 1."""
        lengths = self.bar_lengths()
        bar, length = 1, next(lengths)
        time = self.start  # since this bar's downbeat
        for duration in self.durations:
            if time % 1 and abs(time - round(time)) < SLACK:
                time = round(time)
            while time > length - SLACK:
                time = time - length if time > length else 0
                bar += 1
                length = next(lengths)
            yield bar, time + 1 if type(time) is int else tidy(time + 1)
            time += duration

    def index_at(self, bar: int, beat: float | None = None) -> int | None:
        """The index of the chord that sounds at a bar and beat. None at a no-chord, or where there is no such place.

        With no beat it is the bar's downbeat, except in bar 1, where it is the first chord even if that is a pickup.
        """
        if not 1 <= bar <= MAX_BARS:
            return None
        if beat is None and bar == 1:
            time: float = 0
        else:
            place = bar, 1 if beat is None else beat
            downbeat, time, next_downbeat = times_at([(bar, 1), place, (bar + 1, 1)], self.bar_lengths())
            if not downbeat <= time < next_downbeat:
                return None
            time += SLACK - self.start  # now from the start of the first chord
        for index, duration in enumerate(self.durations):
            if 0 <= time < duration:
                return None if self.chords[index].root is None else index
            time -= duration
        return None

    def written_form(self) -> Form:
        """The reader's form while it matches the chords, or else the playing order written out in full."""
        if self.form and self._matches(self.form):
            return self.form
        return self._written_out()

    def spans(self) -> list[Span | None]:
        """Where each chord was typed, if it was."""
        form = self.written_form()
        typed = [(form.bars[bar].spans, slot) for bar, slot in form.origins]
        return [spans[min(slot, len(spans) - 1)] if spans else None for spans, slot in typed]

    def _matches(self, form: Form) -> bool:
        """A copy of a chart that was given other chords still has the form of the old ones."""
        if len(form.origins) != len(self.chords):
            return False
        written = (form.bars[bar].slots[slot].chord for bar, slot in form.origins)
        return all(found in (None, chord) for found, chord in zip(written, self.chords, strict=True))

    def _written_out(self) -> Form:
        played = zip(self.chords, self.durations, self.unsure(), strict=True)
        slots = [Slot(chord, beats, unsure=unsure) for chord, beats, unsure in played]
        if self.start:
            slots.insert(0, Slot(None, self.start))
        rows = zip(barred(slots, self.bar_lengths()), self.bar_lengths(), strict=False)
        bars = tuple(Bar(row, Meter(ceil(length))) for row, length in rows)
        origins = [
            (place, number)
            for place, bar in enumerate(bars)
            for number, slot in enumerate(bar.slots)
            if slot.chord and not slot.held
        ]
        return Form(bars, tuple(range(len(bars))), tuple(origins))
