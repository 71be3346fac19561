"""A chart: chords in playing order, each with its length in beats."""

from collections.abc import Iterator
from dataclasses import dataclass

from jazzhmm.errors import ChartError
from jazzhmm.music.chords import Chord

MAX_CHORDS = 20_000
MAX_BEATS_PER_BAR = 64


def check_length(chords: int) -> None:
    if chords > MAX_CHORDS:
        raise ChartError(f"more than the limit of {MAX_CHORDS:,} chords in one tune")


def tidy(beats: float) -> float:
    """A number of beats without rounding noise, and as an integer if it is whole."""
    rounded = round(beats, 6)
    return int(rounded) if rounded == int(rounded) else rounded


@dataclass(frozen=True, slots=True)
class Chart:
    """`durations` runs parallel to `chords`. At least one chord sounds."""

    chords: tuple[Chord, ...]
    durations: tuple[float, ...]
    title: str = ""
    beats_per_bar: int = 4

    def __post_init__(self) -> None:
        if all(chord.root is None for chord in self.chords):
            raise ChartError("no chords to analyse")
        check_length(len(self.chords))
        if len(self.durations) != len(self.chords):
            raise ChartError(f"{len(self.chords)} chords but {len(self.durations)} durations")
        if not 1 <= self.beats_per_bar <= MAX_BEATS_PER_BAR:
            raise ChartError(f"a bar must have from 1 to {MAX_BEATS_PER_BAR} beats")

    @property
    def sounding(self) -> list[int]:
        """The indices of all chords but the no-chords."""
        return [index for index, chord in enumerate(self.chords) if chord.root is not None]

    def positions(self) -> Iterator[tuple[int, float]]:
        """The bar and beat at which each chord starts, both counted from 1."""
        time: float = 0
        for duration in self.durations:
            if abs(time - round(time)) < 0.02:  # thirds of a beat that were written as 0.33
                time = round(time)
            bar, beat = divmod(time, self.beats_per_bar)
            yield int(bar) + 1, tidy(beat + 1)
            time += duration
