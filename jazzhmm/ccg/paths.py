"""From a logical form to a path through the tonal space, and its dependencies.

`leftonto` puts a dominant one fifth above its argument's first point, and `rightonto` a subdominant
one below. Each conjunct is built back from the shared resolution. Each cadence is then shifted whole,
so that its first point is the instance nearest the last point of the cadence before.
"""

from dataclasses import dataclass
from typing import NamedTuple

from jazzhmm.ccg.forms import AND, CLOSE, NOW, OPEN, TONIC, Form
from jazzhmm.music.pitch import NOTE_NAMES
from jazzhmm.music.space import Dependency, Point, nearest, pitch_at

MOVES = {"leftonto": (1, "D"), "rightonto": (-1, "S")}


class Interpretation(NamedTuple):
    """A path, with one dependency for each point."""

    path: tuple[Point, ...]
    dependencies: tuple[Dependency, ...]


@dataclass(slots=True)
class _Node:
    label: str
    function: str
    chord: int
    tonic: int  # the pitch class that the cadence ends on
    fifths: int = 0  # how far above that tonic
    head: "_Node | None" = None


def interpret(form: Form) -> Interpretation:
    path: list[Point] = []
    dependencies = []
    x = y = 0
    for node in _nodes(form):
        if not path or path[-1].function == "T":
            x, y = nearest(node.tonic + pitch_at(node.fifths, 0), path[-1] if path else None)
            x -= node.fifths
        path.append(Point(x + node.fifths, y, node.function, node.chord))
        dependencies.append(Dependency(node.chord, node.head.chord if node.head else None, node.label))
    return Interpretation(tuple(path), tuple(dependencies))


def _nodes(form: Form) -> list[_Node]:
    """The form's points in playing order. They are found from the end, where each cadence has its tonic."""
    nodes = []
    resolutions = []
    first = _Node("", "T", 0, 0)  # replaced at once: a list's last step is a tonic
    for name, chord, pitch in reversed(form.steps()):
        if name == TONIC:
            first = _Node(NOTE_NAMES[pitch], "T", chord, pitch)
            nodes.append(first)
        elif name == NOW:
            first.chord = chord
        elif name == CLOSE:
            resolutions.append(first)
        elif name == AND:
            first = resolutions[-1]
        elif name == OPEN:
            resolutions.pop()
        else:
            fifths, function = MOVES[name]
            first = _Node(name, function, chord, first.tonic, first.fifths + fifths, first)
            nodes.append(first)
    return nodes[::-1]


def owners(path: tuple[Point, ...], length: int) -> list[int]:
    """For each of a tune's chords, the index of the point whose run it lies in."""
    starts = {point.chord: index for index, point in enumerate(path)}
    current = 0
    return [current := starts.get(chord, current) for chord in range(length)]
