"""How close an analysis is to the gold one. Each metric takes (gold, predicted) and gives a `Tally`.

Tallies are summed over tunes before they are divided. An unparsed tune adds only its gold items.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from jazzhmm.errors import expect_several, listed
from jazzhmm.music.space import Dependency, Point, home, pitch_at

Step = tuple[tuple[int, int], str]
Halves = tuple[Hashable, Hashable]  # an item that is scored, each half of which earns half a mark


class Tally(NamedTuple):
    """The score earned, out of so many predicted and gold items. The ratios are in per cent."""

    score: float = 0
    predicted: int = 0
    gold: int = 0

    @property
    def precision(self) -> float:
        return 100 * self.score / (self.predicted or 1)

    @property
    def recall(self) -> float:
        return 100 * self.score / (self.gold or 1)

    @property
    def f(self) -> float:
        return 200 * self.score / (self.predicted + self.gold or 1)


def summed(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*listed(tallies, Tally, "tallies to sum"), strict=True)))


def _steps(path: Sequence[Point]) -> list[Step]:
    """Each point as its move from the one before, so that one wrong move spoils only one step."""
    moves = [home(pitch_at(point.x, point.y)) for point in path[:1]]
    moves += [(b.x - a.x, b.y - a.y) for a, b in pairwise(path)]
    return [(move, point.function) for move, point in zip(moves, path, strict=True)]


def tonal_space(gold: Sequence[Point], predicted: Sequence[Point]) -> Tally:
    """Align the paths' steps by edit distance, and score 1 for a full match and 0.5 for a half match.

    A missing or extra step costs 1, and a wrong move or function 0.5 each. On a tie the backtrace drops a
    predicted step, then a gold one, and only then pairs them.
    """
    wanted, found = (_steps(listed(path, Point, "a path, such as analysis.path")) for path in (gold, predicted))
    return _aligned(wanted, found)


def strict(gold: Sequence[Point], predicted: Sequence[Point]) -> Tally:
    """The same alignment of the points themselves, by pitch class and function, with no half marks."""
    wanted, found = ([(pitch_at(x, y), function) for x, y, function, _ in path] for path in (gold, predicted))
    return _aligned([(point, point) for point in wanted], [(point, point) for point in found])


def _aligned(wanted: Sequence[Halves], found: Sequence[Halves]) -> Tally:
    # Costs are in halves. Each cell carries the halves earned on the way that the backtrace would take.
    row = [(2 * j, 0) for j in range(len(found) + 1)]
    for i, want in enumerate(wanted, 1):
        above, row = row, [(2 * i, 0)]
        for j, step in enumerate(found, 1):
            cost, earned = row[j - 1] if row[j - 1][0] <= above[j][0] else above[j]
            paired_cost, paired_earned = above[j - 1]
            faults = (want[0] != step[0]) + (want[1] != step[1])
            if paired_cost + faults < cost + 2:
                row.append((paired_cost + faults, paired_earned + 2 - faults))
            else:
                row.append((cost + 2, earned))
    return Tally(row[-1][1] / 2, len(found), len(wanted))


def _overlap(gold: Sequence[Hashable], predicted: Sequence[Hashable]) -> Tally:
    return Tally((Counter(gold) & Counter(predicted)).total(), len(predicted), len(gold))


def dependencies(gold: Sequence[Dependency], predicted: Sequence[Dependency]) -> Tally:
    """Dependent, head and label must all match."""
    wanted = "dependencies, such as analysis.dependencies"
    return _overlap(listed(gold, Dependency, wanted), listed(predicted, Dependency, wanted))


def tags(gold: Sequence[str], predicted: Sequence[str | None]) -> Tally:
    """Chords with the right entry. Its recall is the tag accuracy."""
    for entries in (gold, predicted):
        expect_several(entries, "a list with the name of each chord's entry")
    return _overlap(list(enumerate(gold)), list(enumerate(predicted)))
