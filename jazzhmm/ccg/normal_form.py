"""The normal form: of two derivations that give the same reading, which one CKY builds.

The derivations to avoid are tree patterns. To rule them out, a chart item needs to remember only its *shape*: its
kind of category, and which parts of those patterns it matches.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from jazzhmm.ccg.categories import ATOMIC, BACKWARD, FORWARD, Family
from jazzhmm.errors import GrammarError

MAX_SHAPES = 200


class Bracketing(NamedTuple):
    """A derivation pattern such as `(a >B b) > c`: a combinator's label over two branches. None is any sign.

    With `families`, it holds only where the two premises are of those families.
    """

    label: str
    left: "Bracketing | None"
    right: "Bracketing | None"
    families: tuple[Family, Family] | None = None

    def nodes(self) -> Iterator["Bracketing"]:
        """From left to right, so that each stands for the join between two of the signs."""
        if self.left:
            yield from self.left.nodes()
        yield self
        if self.right:
            yield from self.right.nodes()

    def restated(self, joins: Iterator[tuple[str, tuple[Family, Family] | None]]) -> "Bracketing":
        """The same tree with another label and other families at each node, from left to right."""
        left = self.left.restated(joins) if self.left else None
        label, families = next(joins)
        right = self.right.restated(joins) if self.right else None
        return Bracketing(label, left, right, families)

    def covers(self, other: "Bracketing | None") -> bool:
        """Whether every derivation of the other form is also of this one."""
        if other is None or other.label != self.label:
            return False
        branches = (self.left, other.left), (self.right, other.right)
        return all(mine is None or mine.covers(theirs) for mine, theirs in branches)


class Preference(NamedTuple):
    preferred: Bracketing
    avoided: Bracketing
    line: int

    @property
    def labels(self) -> set[str]:
        return {node.label for tree in (self.preferred, self.avoided) for node in tree.nodes()}

    def rules_out(self, other: "Preference") -> bool:
        """Whether this one avoids the derivation that another prefers, or a part of it."""
        return any(map(self.avoided.covers, other.preferred.nodes()))


class Case(NamedTuple):
    """One way in which a combinator applies: its label, and the families of its premises and of its result."""

    label: str
    left: Family
    right: Family
    result: Family


class Shapes(NamedTuple):
    """Shapes are numbered, up to `total`. A single chord's shape is its category's kind.

    after  maps (case, left shape, right shape) to the result's shape, for all that the normal form allows
    inner  the shapes that can be part of a full parse away from the end of the tune
    final  those that can at its end
    """

    total: int
    after: dict[tuple[int, int, int], int]
    inner: set[int]
    final: set[int]


_Shape = tuple[int, frozenset[Bracketing]]


def find_shapes(cases: Sequence[Case], avoided: Collection[Bracketing]) -> Shapes:
    parts = {node for tree in avoided for node in tree.nodes()}
    parts_by_case = [[part for part in parts if _is_of(part, case)] for case in cases]
    shapes: list[_Shape] = [(kind, frozenset()) for kind in (ATOMIC, FORWARD, BACKWARD)]
    reached = {family: {family.kind} for case in cases for family in (case.left, case.right, case.result)}
    after: dict[tuple[int, int, int], int] = {}
    tried: set[tuple[int, int, int]] = set()

    while untried := sorted(_combinations(cases, reached) - tried):
        tried.update(untried)
        for number, left, right in untried:
            matched = _matching(parts_by_case[number], shapes[left][1], shapes[right][1])
            if matched.isdisjoint(avoided):
                shape = cases[number].result.kind, matched
                if shape not in shapes:
                    shapes.append(shape)
                after[number, left, right] = shapes.index(shape)
                reached[cases[number].result].add(shapes.index(shape))
            if len(shapes) > MAX_SHAPES:
                raise GrammarError(f"the normal form tells apart more than the limit of {MAX_SHAPES} shapes")

    finished = {number for number, (kind, _) in enumerate(shapes) if kind == ATOMIC}
    return Shapes(len(shapes), after, *_useful(after, finished))


def _is_of(part: Bracketing, case: Case) -> bool:
    return part.label == case.label and part.families in (None, (case.left, case.right))


def _combinations(cases: Sequence[Case], reached: dict[Family, set[int]]) -> set[tuple[int, int, int]]:
    """Each case with every pair of shapes that its premises can have."""
    return {
        (number, left, right)
        for number, case in enumerate(cases)
        for left in reached[case.left]
        for right in reached[case.right]
    }


def _matching(
    parts: list[Bracketing], left: frozenset[Bracketing], right: frozenset[Bracketing]
) -> frozenset[Bracketing]:
    """The parts whose branches are among those that two premises match."""
    return frozenset(
        part
        for part in parts
        if (part.left is None or part.left in left) and (part.right is None or part.right in right)
    )


def _useful(after: dict[tuple[int, int, int], int], finished: set[int]) -> tuple[set[int], set[int]]:
    """Working down from a full parse, the shapes that can lie inside a tune, and those that can end it."""
    inner: set[int] = set()
    final = set(finished)
    known = 0
    while known < len(inner) + len(final):
        known = len(inner) + len(final)
        for (_, left, right), result in after.items():
            if result in final:
                inner.add(left)
                final.add(right)
            if result in inner:
                inner |= {left, right}
    return inner, final
