"""From a logical form to a path through the tonal space, and its dependencies.

`leftonto` puts a dominant one fifth above its argument's first point, and `rightonto` a subdominant
one below. Each conjunct is built back from the shared resolution. Each cadence is then shifted whole,
so that its first point is the instance nearest the last point of the cadence before.

An open cadence is built back from its silent target. If that admits the tune's first point, the cadence
is a turnaround and resolves there. Otherwise its last points depend on nothing.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from jazzhmm.ccg.categories import FUNCTION_BITS
from jazzhmm.ccg.forms import AND, CLOSE, NOW, TARGET, TONIC
from jazzhmm.music.pitch import NOTE_NAMES
from jazzhmm.music.space import Dependency, Point, nearest, pitch_at

# How many fifths above its argument each predicate puts a point, and that point's function.
MOVES = {"leftonto": (1, "D"), "rightonto": (-1, "S")}

# By a cadence point's function, the semitones from it up to the point that it awaits.
AWAITED = {function: pitch_at(-fifths, 0) for fifths, function in MOVES.values()}

Steps = Sequence[tuple[str, int, int, int]]  # the fields of `forms.Step`


class Interpretation(NamedTuple):
    """A path, with one dependency for each point."""

    path: tuple[Point, ...]
    dependencies: tuple[Dependency, ...]


class _Node:
    """A point that lies `fifths` above `tonic`, the pitch class that its cadence ends on."""

    __slots__ = ("chord", "fifths", "function", "head", "label", "tonic")

    def __init__(self, label: str, function: str, chord: int, tonic: int, fifths: int, head: "_Node | None") -> None:
        self.label, self.function, self.chord = label, function, chord
        self.tonic, self.fifths, self.head = tonic, fifths, head

    @property
    def pitch(self) -> int:
        return (self.tonic + pitch_at(self.fifths, 0)) % 12


def interpret(steps: Steps) -> Interpretation:
    """The meaning of a list of cadences, given as its steps."""
    name, _, pitch, awaited = steps[-1]
    target = _Node(TARGET, "T", 0, pitch, 0, None)
    nodes = _nodes(steps, target)
    turns_around = name == TARGET and nodes and nodes[0].pitch == pitch and awaited & FUNCTION_BITS[nodes[0].function]
    top = nodes[0].chord if turns_around else None

    path: list[Point] = []
    dependencies = []
    x = y = 0
    last = None
    for node in nodes:
        if last is None or last.function == "T":
            x, y = nearest(node.pitch, last)
            x -= node.fifths
        last = Point(x + node.fifths, y, node.function, node.chord)
        path.append(last)
        head = None if node.head is None else top if node.head is target else node.head.chord
        dependencies.append(Dependency(node.chord, head, node.label))
    return Interpretation(tuple(path), tuple(dependencies))


def _nodes(steps: Steps, target: _Node) -> list[_Node]:
    """The points in playing order. They are found from the end, where each cadence has its tonic."""
    nodes = []
    resolutions = []
    first = target
    for name, chord, pitch, _ in reversed(steps):
        if name in MOVES:
            fifths, function = MOVES[name]
            first = _Node(name, function, chord, first.tonic, first.fifths + fifths, first)
            nodes.append(first)
        elif name == TONIC:
            first = _Node(NOTE_NAMES[pitch], "T", chord, pitch, 0, None)
            nodes.append(first)
        elif name == NOW:
            first.chord = chord
        elif name == CLOSE:
            resolutions.append(first)
        elif name == AND:
            first = resolutions[-1]
        elif name != TARGET:
            resolutions.pop()
    return nodes[::-1]


def owners(path: tuple[Point, ...], length: int) -> list[int]:
    """For each of a tune's chords, the index of the point whose run it lies in."""
    starts = {point.chord: index for index, point in enumerate(path)}
    return list(accumulate(range(1, length), lambda point, chord: starts.get(chord, point), initial=starts.get(0, 0)))
