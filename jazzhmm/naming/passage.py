"""What a naming rule can look at: a tune's harmonies, and the key in which some of them are heard.

A *harmony* is a chord with its restatements. A tune comes round again, so its first harmony follows its last.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import Chord
from jazzhmm.music.key import Key


@dataclass(slots=True)  # several times quicker to make and read than a frozen one
class Harmony:
    """The chart's chords from `start` up to `stop`, which are all `chord` or no-chords.

    shape   its chord without its root
    parsed  what the parser calls it: its function and the names of its entry
    bars    how long its root is held, with any neighbours on the same root
    onward  the place of the next harmony on another root, and `back` that of the last
    """

    start: int
    stop: int
    chord: Chord
    root: int
    bass: int
    shape: str
    parsed: tuple[str, ...] = ()
    bars: float = 0
    onward: int = 0
    back: int = 0

    @classmethod
    def of(cls, chord: Chord, start: int = 0, parsed: tuple[str, ...] = ()) -> "Harmony":
        root = chord.root or 0
        if chord.bass is None and not chord.extensions:
            return cls(start, start + 1, chord, root, root, chord.quality, parsed)
        shape = f"{chord.quality} {' '.join(chord.extensions)} /{chord.inversion}"
        return cls(start, start + 1, chord, root, (root + chord.inversion) % 12, shape, parsed)


@dataclass(slots=True)
class Passage:
    """The harmonies at the places in `area`, heard in a key. The other fields keep what has been found among them."""

    harmonies: Sequence[Harmony]
    area: range
    key: Key
    found: dict[object, bool] = field(default_factory=dict)
    gates: tuple[bool, ...] | None = None

    def case(self, place: int) -> tuple[str, int, str]:
        """All that can be told of a harmony from its chord and the key."""
        harmony, (tonic, mode) = self.harmonies[place], self.key
        return harmony.shape, (harmony.root - tonic) % 12, mode


def harmonies_of(chart: Chart, parsed: Sequence[tuple[str, ...]] = (), breaks: Container[int] = ()) -> list[Harmony]:
    """`parsed` goes by the chart's chords. One whose index is among `breaks` begins a harmony of its own."""
    found: list[Harmony] = []
    last = None
    for index, chord in enumerate(chart.chords):
        if chord.root is not None:
            if chord.symbol != last or index in breaks:
                found.append(Harmony.of(chord, index, parsed[index] if parsed else ()))
                last = chord.symbol
            found[-1].bars += chart.durations[index] / chart.beats_per_bar
        if found:
            found[-1].stop = index + 1
    _link(found)
    return found


def _link(harmonies: list[Harmony]) -> None:
    """Give each stretch on one root its length and its neighbours. The last stretch may run on into the first."""
    size = len(harmonies)
    starts = [place for place in range(size) if harmonies[place].root != harmonies[place - 1].root] or [0]
    for start, stop in pairwise([*starts, starts[0] + size]):
        bars = 0.0
        for place in range(start, stop):
            bars += harmonies[place % size].bars
        for place in range(start, stop):
            harmony = harmonies[place % size]
            harmony.bars, harmony.onward, harmony.back = bars, stop % size, (start - 1) % size
