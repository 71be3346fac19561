"""The grammarless model: an HMM that goes from chords straight to a path through the tonal space."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jazzhmm.ccg.paths import owners
from jazzhmm.models.hmm.base import ChordHmm, sounding
from jazzhmm.models.hmm.counts import Counts
from jazzhmm.models.hmm.parameters import Parameters
from jazzhmm.music.chords import Chord
from jazzhmm.music.qualities import QUALITIES
from jazzhmm.music.space import Point, block_between, home, nearest, pitch_at, renumbered, shifted
from jazzhmm.options import Smoothing
from jazzhmm.readers import Chords, as_chart


class Placement(NamedTuple):
    """Where a chord's point lies, and its function.

    (x, y) is the interval from the played root to the point, spelt in the home block: (0, 0) as a rule,
    (2, 1) for a tritone substitute. (block_x, block_y) is the shift to the point from the instance of its
    pitch class that is nearest the previous point.
    """

    x: int
    y: int
    block_x: int
    block_y: int
    function: str

    def __str__(self) -> str:
        return ",".join(map(str, self))

    @staticmethod
    def is_name(name: str) -> bool:
        return re.fullmatch(r"((0|-?[1-9][0-9]{0,5}),){4}[TDS]", name) is not None

    @classmethod
    def named(cls, name: str) -> "Placement":
        x, y, block_x, block_y, function = name.split(",")
        return cls(int(x), int(y), int(block_x), int(block_y), function)


def placements(chords: Sequence[Chord], path: tuple[Point, ...]) -> list[Placement]:
    """A gold path as one label for each chord. A chord that adds no point repeats the point of its run."""
    labels = []
    previous = None
    for chord, owner in zip(chords, owners(path, len(chords)), strict=True):
        point = path[owner]
        pitch = pitch_at(point.x, point.y)
        block = block_between(nearest(pitch, previous), point[:2]) if previous else (0, 0)
        labels.append(Placement(*home(pitch - (chord.root or 0)), *block, point.function))
        previous = point
    return labels


def trace(chords: Sequence[Chord], labels: Iterable[Placement]) -> tuple[Point, ...]:
    """The path that labels describe. Neighbours with the same point and function merge."""
    path: list[Point] = []
    for index, (chord, label) in enumerate(zip(chords, labels, strict=True)):
        place = nearest((chord.root or 0) + pitch_at(label.x, label.y), path[-1] if path else None)
        point = Point(*(shifted(place, label[2:4]) if path else place), label.function, index)
        if not path or point[:3] != path[-1][:3]:
            path.append(point)
    return tuple(path)


class Grammarless(ChordHmm[Placement]):
    def __init__(self, counts: Counts, smoothing: Smoothing, fitted: Parameters | None = None) -> None:
        labels = dict.fromkeys(map(Placement.named, counts.labels), frozenset(QUALITIES))
        super().__init__(counts, labels, smoothing, fitted)

    def path(self, chords: Chords) -> tuple[Point, ...]:
        """The Viterbi labels as a path."""
        chart = as_chart(chords)
        return renumbered(trace(sounding(chart), self.viterbi(chart).labels), chart.sounding)
