"""A grammar compiled for the trellis: which entry may follow which, and where conjuncts begin and end.

The moves come from the grammar's local combinators. Whatever they cannot express is named in `Moves.misfits`.

A category's left and right *sides* are numbered by their halves. From `HALVES` on, the number means that a right side
is a finished passage, or that a left side needs one. The last number stands for the start and the end of the tune.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from jazzhmm.arrays import Integers, Truths
from jazzhmm.cache import code_digest, kept
from jazzhmm.ccg.categories import ATOMIC, BACKWARD, FORWARD, FUNCTION_SETS, Category, Half, tonic
from jazzhmm.ccg.closure import Products
from jazzhmm.ccg.locality import HALVES, Relation, half_number, local_relation
from jazzhmm.ccg.rules import Rule, RuleForm, overlaps
from jazzhmm.ccg.syntax import Syntax

_UNFINISHED, _FINISHED, _EDGE = slice(HALVES), slice(HALVES, 2 * HALVES), 2 * HALVES

_APPLICATION = RuleForm(FORWARD, ATOMIC, ATOMIC)
_BACKWARD_APPLICATION = RuleForm(ATOMIC, BACKWARD, ATOMIC)
_COMPOSITION = RuleForm(FORWARD, FORWARD, FORWARD)
_BACKWARD_COMPOSITION = RuleForm(BACKWARD, BACKWARD, BACKWARD)
_DEVELOPMENT = RuleForm(ATOMIC, ATOMIC, ATOMIC)
_COORDINATION = RuleForm(FORWARD, FORWARD, FORWARD, coordinates=True)


class MoveArrays(NamedTuple):
    """For L lexical categories and one more that stands at both ends of a tune, and K *targets*.

    A target is a half that conjuncts can await. They count from 1, and 0 is none.
    """

    left: Integers  # (12, L + 1) each category's left side, on each root
    right: Integers  # (12, L + 1)
    joins: Truths  # (sides, sides) whether a right side may meet a left one
    target: Integers  # (12, L + 1) what a category awaits, if it can end a conjunct
    target_side: Integers  # (K + 1,) a target as a right side
    target_root: Integers  # (K + 1,) a target's root, as one bit of twelve
    shared: Integers  # (K + 1, K + 1) what two conjuncts await together
    releases: Truths  # (K + 1, sides) whether a coordination that ends on a target can ever meet a left side
    conjoins: Truths  # (L + 1, L + 1) whether the next conjunct may begin with the second, after the first
    inside: Truths  # (L + 1,) whether a category can lie in a conjunct


@dataclass(frozen=True, eq=False)
class Moves:
    """`arrays` hold the whole grammar only if there are no `misfits`.

    last          (L,) the lexical categories that may end a tune
    coordination  the name of the combinator that coordinates, if there is just one
    unscored      the other combinators that ever apply, whose uses the trellis does not tell apart and cannot score
    """

    arrays: MoveArrays
    last: Truths
    coordination: str | None
    unscored: frozenset[str]
    misfits: tuple[str, ...]


def compile_moves(syntax: Syntax, weights: Mapping[str, float]) -> Moves:
    """`weights` are those of the combinators that have one. The result is kept in the cache."""

    def as_plain_data() -> tuple[Any, ...]:
        moves = _compiled(syntax, weights)
        arrays = [(array.shape, array.dtype.str, array.tobytes()) for array in (*moves.arrays, moves.last)]
        return arrays, moves.coordination, moves.unscored, moves.misfits

    code = code_digest("jazzhmm.ccg", "jazzhmm.music")
    in_use = [*syntax.entries], [*syntax.combinators], weights  # training may leave out some of the file's
    stored, *rest = kept(as_plain_data, "moves", code, syntax.text, repr(in_use))
    *arrays, last = (np.frombuffer(data, kind).reshape(shape).copy() for shape, kind, data in stored)
    return Moves(MoveArrays(*arrays), last, *rest)


def _compiled(syntax: Syntax, weights: Mapping[str, float]) -> Moves:
    relations = _relations(syntax, weights)
    rules = syntax.combinators
    local = _Local([(rules[name], relation) for name, relation in relations.items() if relation])
    coordinations = local.names(_COORDINATION)
    coordination = coordinations[0] if len(coordinations) == 1 else None
    unscored = frozenset(relations) - {coordination}

    arrays, steady = _arrays(syntax.lexical.categories, local)
    misfits = [f"combinator {name}" for name, relation in relations.items() if not relation]
    misfits += local.misfits()
    if not steady:
        misfits += [f"combinator {name} (a cadence changes its function on the way)" for name in coordinations]
    misfits += [f"the weight of combinator {name}" for name in weights if name in unscored and relations[name]]
    misfits += [f"entry {entry.name}" for entry in syntax.entries.values() if not entry.keeps_order]

    last = [
        category.kind != FORWARD or any(ending.fits(category) for ending in syntax.endings)
        for category in syntax.lexical.categories[0]
    ]
    return Moves(arrays, np.array(last), coordination, unscored, tuple(misfits))


def _relations(syntax: Syntax, weights: Mapping[str, float]) -> dict[str, Relation | None]:
    """The relation of each combinator that ever applies, or None if it is not local.

    Unweighted ones of one form and meaning are taken together, so it makes no difference how the file divides a rule.
    """
    products = syntax.closure.distinct_products(weights)
    groups: dict[object, list[Rule]] = {}
    for name, rule in syntax.combinators.items():
        if len(products[rule.label].left):
            groups.setdefault(name if name in weights else (rule.form, rule.steps), []).append(rule)
    found: dict[str, Relation | None] = {}
    for group in groups.values():
        together = Products(*np.concatenate([products[rule.label] for rule in group], axis=1))
        found |= dict.fromkeys((rule.name for rule in group), local_relation(group[0], together, syntax.closure))
    return found


class _Local(NamedTuple):
    """The local combinators of a grammar."""

    relations: Sequence[tuple[Rule, Relation]]

    def names(self, form: RuleForm) -> list[str]:
        return [rule.name for rule, _ in self.relations if rule.form == form]

    def union(self, form: RuleForm) -> Relation:
        """Where any of those of one form applies."""
        holds, tried = np.zeros((2, HALVES, HALVES), dtype=bool)
        for rule, relation in self.relations:
            if rule.form == form:
                holds, tried = holds | relation.holds, tried | relation.tried
        return Relation(holds, tried)

    def joins(self) -> Truths:
        """Which sides may meet. An open ending meets the end of the tune as it would the tonic that it awaits."""
        joins = np.zeros((_EDGE + 1, _EDGE + 1), dtype=bool)
        joins[_UNFINISHED, _UNFINISHED] = self.union(_APPLICATION).holds
        joins[_FINISHED, _FINISHED] = self.union(_BACKWARD_APPLICATION).holds
        joins[_FINISHED, _UNFINISHED] = self.union(_DEVELOPMENT).holds
        joins[_EDGE, _UNFINISHED] = joins[_FINISHED, _EDGE] = True
        for side in range(HALVES):
            joins[side, _EDGE] = joins[side, half_number(tonic(side // FUNCTION_SETS).first)]
        return joins

    def misfits(self) -> list[str]:
        """The trellis has one table for application and composition, so they must join the same things."""
        found = []
        for applying, composing in ((_APPLICATION, _COMPOSITION), (_BACKWARD_APPLICATION, _BACKWARD_COMPOSITION)):
            applied, composed = self.union(applying), self.union(composing)
            if (composed.holds & ~applied.holds & applied.tried).any():
                found += [f"combinator {name} (it joins what application does not)" for name in self.names(composing)]
        applied, composed = self.union(_APPLICATION), self.union(_COMPOSITION)
        if not composed.tried.any() or (applied.holds & ~composed.holds & composed.tried).any():
            names = self.names(_COORDINATION)
            found += [f"combinator {name} (composition does not build every conjunct)" for name in names]
        return found


def _arrays(lexical: list[list[Category]], local: _Local) -> tuple[MoveArrays, bool]:
    """The arrays, and whether a conjunct's last entry tells what it may be conjoined with, as its first would."""
    joins = local.joins()
    left, right = np.array([[*map(_sides, row), (_EDGE, _EDGE)] for row in lexical]).transpose(2, 0, 1).copy()
    forward = np.array([*(category.kind == FORWARD for category in lexical[0]), False])
    cadential = np.array([*(category.cadential for category in lexical[0]), False])
    functions = np.array([*(category.first.functions for category in lexical[0]), 0])

    follows = joins[right[0][None, :, None], left[:, None, :]].any(axis=0) & forward[:, None] & forward
    inside = _leading_to(cadential, follows)
    conjoins = local.union(_COORDINATION).holds[np.ix_(functions, functions)] & inside & inside[:, None]
    first, second = np.nonzero((follows & inside) | conjoins)
    steady = bool((conjoins[first] == conjoins[second]).all())

    targets, shared = _targets(right[:, cadential & conjoins.any(axis=1)].ravel().tolist())
    target_side = np.array([half_number(half) for half in targets])
    target_root = np.array([0, *(1 << half.root for half in targets[1:])])
    numbers = np.zeros(_EDGE + 1, dtype=np.int64)
    numbers[target_side[1:]] = range(1, len(targets))
    target = np.where(cadential, numbers[right], 0)
    releases = np.asarray((joins[target_side[shared]] & (shared > 0)[..., None]).any(axis=0))
    return MoveArrays(left, right, joins, target, target_side, target_root, shared, releases, conjoins, inside), steady


def _sides(category: Category) -> tuple[int, int]:
    left, right = map(half_number, category.ends(category.kind))
    if category.kind == BACKWARD:
        left += HALVES
    if category.kind != FORWARD:
        right += HALVES
    return left, right


def _leading_to(goals: Truths, follows: Truths) -> Truths:
    """The categories from which a chain of them reaches one of the goals."""
    found = goals
    while True:
        more = found | (follows & found).any(axis=1)
        if (more == found).all():
            return found
        found = more


def _targets(awaited: list[int]) -> tuple[list[Half], Integers]:
    """All targets after one that stands for none, and the table of what two await together."""

    def together(a: Half, b: Half) -> Half:
        return Half(a.root, a.functions & b.functions)

    halves = {Half(*divmod(side, FUNCTION_SETS)) for side in awaited}
    while more := {together(a, b) for a in halves for b in halves if overlaps(a, b)} - halves:
        halves |= more
    numbers = {half: number for number, half in enumerate([Half(0, 0), *sorted(halves)])}
    shared = [[numbers[together(a, b)] if overlaps(a, b) else 0 for b in numbers] for a in numbers]
    return list(numbers), np.array(shared)
