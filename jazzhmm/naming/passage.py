"""What a naming rule can look at: a tune's harmonies, and the key in which some of them are heard.

A *harmony* is a chord with its restatements. A tune comes round again, so its first harmony follows its last.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import pairwise

from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import Chord
from jazzhmm.music.key import Key


@dataclass(slots=True)  # several times quicker to make and read than a frozen one
class Harmony:
    """The chart's chords from `start` up to `stop`, which are all `chord` or no-chords.

    parsed  what the parser calls it: its function and the names of its entry
    bars    how long its root is held, with any neighbours on the same root
    onward  the place of the next harmony on another root, and `back` that of the last
    """

    start: int
    stop: int
    chord: Chord
    root: int
    bass: int
    parsed: tuple[str, ...] = ()
    bars: float = 0
    onward: int = 0
    back: int = 0

    @classmethod
    def of(cls, chord: Chord) -> "Harmony":
        """A chord alone."""
        root = chord.root or 0
        return cls(0, 1, chord, root, (root + chord.inversion) % 12)


class Passage:
    """The harmonies at the places in `area`, heard in a key. `found` keeps what has been looked for among them."""

    __slots__ = ("area", "found", "harmonies", "key", "mode", "tonic")

    def __init__(self, harmonies: Sequence[Harmony], area: range, key: Key) -> None:
        self.harmonies, self.area, self.key = harmonies, area, key
        self.tonic, self.mode = key
        self.found: dict[object, bool] = {}


def harmonies_of(chart: Chart, parsed: Sequence[tuple[str, ...]] = (), breaks: Container[int] = ()) -> list[Harmony]:
    """`parsed` goes by the chart's chords. One whose index is among `breaks` begins a harmony of its own."""
    found: list[Harmony] = []
    last = None
    for index, chord in enumerate(chart.chords):
        root = chord.root
        bars = 0 if root is None else chart.durations[index] / chart.beats_per_bar
        if root is not None and (chord.symbol != last or index in breaks):
            bass = (root + chord.inversion) % 12
            found.append(Harmony(index, index + 1, chord, root, bass, parsed[index] if parsed else (), bars))
            last = chord.symbol
        elif found:
            found[-1].stop = index + 1
            found[-1].bars += bars
    _link(found)
    return found


def _link(harmonies: list[Harmony]) -> None:
    """Give each stretch on one root its length and its neighbours. The last stretch may run on into the first."""
    size = len(harmonies)
    starts = [place for place in range(size) if harmonies[place].root != harmonies[place - 1].root] or [0]
    for start, stop in pairwise([*starts, starts[0] + size]):
        first = harmonies[start]
        first.onward, first.back = stop % size, (start - 1) % size
        if stop > start + 1:
            stretch = [harmonies[place % size] for place in range(start, stop)]
            bars = sum(harmony.bars for harmony in stretch)
            for harmony in stretch:
                harmony.bars, harmony.onward, harmony.back = bars, first.onward, first.back
