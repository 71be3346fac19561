"""The tonal space: a lattice of fifths (x) and major thirds (y), with C at the origin.

The home block, 0 <= x <= 3 and 0 <= y <= 2, holds each pitch class once. Shifting a point by
X * (4, -1) + Y * (0, 3) reaches the same pitch class in enharmonic block (X, Y).
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

Vector = tuple[int, int]

_NEAREST = (
    (0, 0), (-1, -1), (2, 0), (1, -1), (0, 1), (-1, 0), (-2, -1), (1, 0), (0, -1), (-1, 1), (-2, 0), (1, 1),
)  # fmt: skip


class Point(NamedTuple):
    """A point of a path, with its function (T, D or S) and the index of the chord that it belongs to."""

    x: int
    y: int
    function: str
    chord: int


class Dependency(NamedTuple):
    """What a point depends on, both named by their chords. A tonic has no head, and its note as label."""

    dependent: int
    head: int | None
    label: str


def renumbered(path: Iterable[Point], places: Sequence[int]) -> tuple[Point, ...]:
    """A path over some of a chart's chords, with each chord named by its place in the whole chart."""
    return tuple(Point(x, y, function, places[chord]) for x, y, function, chord in path)


def pitch_at(x: int, y: int) -> int:
    return (7 * x + 4 * y) % 12


_HOME = {pitch_at(x, y): (x, y) for x in range(4) for y in range(3)}


def home(pitch: int) -> Vector:
    """The instance of a pitch class in the home block."""
    return _HOME[pitch % 12]


def nearest(pitch: int, previous: Point | None) -> Vector:
    """The instance of a pitch class nearest the previous point, or in the home block if there is none."""
    if previous is None:
        return home(pitch)
    dx, dy = _NEAREST[(pitch - pitch_at(previous.x, previous.y)) % 12]
    return previous.x + dx, previous.y + dy


def shifted(place: Vector, block: Vector) -> Vector:
    """The same pitch class, `block` enharmonic blocks away."""
    return place[0] + 4 * block[0], place[1] - block[0] + 3 * block[1]


def block_between(start: Vector, end: Vector) -> Vector:
    """The block shift that takes one instance of a pitch class to another."""
    across = (end[0] - start[0]) // 4
    return across, (end[1] - start[1] + across) // 3
