"""The normal form: of two derivations that give the same reading, which one the parser builds.

The dispreferred derivations are tree patterns. To rule them out, a chart item needs to remember only
its *shape*: its kind of category, and which parts of those patterns it matches.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from jazzhmm.ccg.categories import ATOMIC, BACKWARD, FORWARD
from jazzhmm.ccg.rules import Rule
from jazzhmm.errors import GrammarError

MAX_SHAPES = 200


class Bracketing(NamedTuple):
    """A derivation pattern such as `(a >B b) > c`: a combinator's label over two branches. None is any sign."""

    label: str
    left: "Bracketing | None"
    right: "Bracketing | None"

    def nodes(self) -> Iterator["Bracketing"]:
        yield self
        for branch in (self.left, self.right):
            if branch is not None:
                yield from branch.nodes()

    def covers(self, other: "Bracketing | None") -> bool:
        """Whether every derivation of the other form is also of this one."""
        if other is None or other.label != self.label:
            return False
        return all(
            mine is None or mine.covers(theirs) for mine, theirs in ((self.left, other.left), (self.right, other.right))
        )


class Preference(NamedTuple):
    preferred: Bracketing
    avoided: Bracketing
    line: int

    @property
    def labels(self) -> set[str]:
        return {node.label for tree in (self.preferred, self.avoided) for node in tree.nodes()}


class Shapes(NamedTuple):
    """Shapes are numbered. A single chord's shape is its category's kind.

    `moves` maps (rule, left shape, right shape) to the result's shape, for all that the normal form allows.
    `inner` shapes can be part of a full parse away from the end of the tune, and `final` shapes at it.
    """

    total: int
    moves: dict[tuple[int, int, int], int]
    inner: set[int]
    final: set[int]


def find_shapes(rules: Sequence[Rule], avoided: Sequence[Bracketing]) -> Shapes:
    parts = {node for tree in avoided for node in tree.nodes()}
    shapes: list[tuple[int, frozenset[Bracketing]]] = [(k, frozenset()) for k in (ATOMIC, FORWARD, BACKWARD)]
    moves = {}
    done = 0
    while done < len(shapes):
        done = len(shapes)
        if done > MAX_SHAPES:
            raise GrammarError(f"the normal form tells apart more than the limit of {MAX_SHAPES} shapes")
        for (number, rule), left, right in product(enumerate(rules), range(done), range(done)):
            (left_kind, left_parts), (right_kind, right_parts) = shapes[left], shapes[right]
            if (left_kind, right_kind) != (rule.premises[0].kind, rule.premises[1].kind):
                continue
            matched = frozenset(
                part
                for part in parts
                if part.label == rule.label and part.left in (None, *left_parts) and part.right in (None, *right_parts)
            )
            if matched.isdisjoint(avoided):
                if (rule.conclusion.kind, matched) not in shapes:
                    shapes.append((rule.conclusion.kind, matched))
                moves[number, left, right] = shapes.index((rule.conclusion.kind, matched))

    final = {number for number, (kind, _) in enumerate(shapes) if kind == ATOMIC}
    inner: set[int] = set()
    for _ in shapes:
        for (_, left, right), result in moves.items():
            if result in final:
                inner.add(left)
                final.add(right)
            if result in inner:
                inner |= {left, right}
    return Shapes(len(shapes), moves, inner, final)
