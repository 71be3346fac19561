"""Finding the first of some traits that a harmony has, without testing them all.

Most tests depend only on a harmony's *case*: its shape, its degree and the mode. What is left for each case is a few
*questions* about its surroundings. They are kept as a decision tree, which grows a branch when one is first needed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

from jazzhmm.music.chords import Chord
from jazzhmm.music.classes import Member
from jazzhmm.music.qualities import QUALITIES
from jazzhmm.naming.passage import Passage
from jazzhmm.naming.traits import AllOf, AnyOf, InMode, Not, OfClass, OnDegree, Trait

MAX_NODES = 50_000  # past which a table forgets its trees

T = TypeVar("T")

Case = tuple[str, int, str]

_OF_THE_CASE = (OfClass, OnDegree, InMode)
_QUALITIES, _DEGREES = frozenset(QUALITIES), frozenset(range(12))


@dataclass(slots=True)
class _Node:
    """No option before number `first` holds here. That one does, unless there is a `question` still to ask."""

    first: int
    question: Trait | None
    branches: list["_Node | None"] = field(default_factory=lambda: [None, None])  # for no, and for yes


class Decision(Generic[T]):
    """`outcomes` has one for each of the `options`, and a last for when none holds."""

    def __init__(self, options: Sequence[Trait], outcomes: Sequence[T]) -> None:
        self._options, self._outcomes = options, outcomes
        self._trees: dict[Case, _Node] = {}
        self._shapes: dict[object, str] = {}
        self._size = 0

    def outcome(self, passage: Passage, place: int, origin: int) -> T:
        harmony = passage.harmonies[place]
        case = harmony.chord.shape, (harmony.root - passage.tonic) % 12, passage.mode
        node = self._trees.get(case)
        while node and node.question:
            node = node.branches[node.question.holds(passage, place, origin)]
        return self._outcomes[(node or self._grown(case, passage, place, origin)).first]

    def _grown(self, case: Case, passage: Passage, place: int, origin: int) -> _Node:
        """The leaf that a harmony leads to, once the nodes on the way have been made."""
        if self._size > MAX_NODES:
            self._trees, self._shapes, self._size = {}, {}, 0
        self._size += 1
        answers: dict[Trait, bool] = {}
        alike = self._first_like(passage.harmonies[place].chord), *case[1:]
        node = self._trees[case] = self._trees[alike] = self._trees.get(alike) or self._node(0, passage, place, answers)
        while node.question:
            answer = answers[node.question] = node.question.holds(passage, place, origin)
            branch = node.branches[answer] or self._node(node.first, passage, place, answers)
            node.branches[answer] = branch
            node = branch
        return node

    def _first_like(self, chord: Chord) -> str:
        """The first shape to come that no option tells from a chord's. The two share their trees."""
        fits = tuple([member.fits(chord) for member in self._narrow_members.get(chord.quality, ())])
        return self._shapes.setdefault((chord.quality, fits), chord.shape)

    @cached_property
    def _narrow_members(self) -> dict[str, list[Member]]:
        """For each quality, the options' tests of its extensions and its bass."""
        found: dict[str, list[Member]] = {}
        for member in {member for option in self._options for member in _members(option) if not member.is_plain}:
            found.setdefault(member.quality, []).append(member)
        return found

    @cached_property
    def _demands(self) -> list[tuple[frozenset[str], frozenset[int]]]:
        return [*map(_demands, self._options)]

    def _node(self, first: int, passage: Passage, place: int, answers: Mapping[Trait, bool]) -> _Node:
        self._size += 1
        harmony = passage.harmonies[place]
        quality, degree = harmony.chord.quality, (harmony.root - passage.tonic) % 12
        for number, (qualities, degrees) in enumerate(self._demands[first:], first):
            if quality in qualities and degree in degrees:
                found = settled(self._options[number], passage, place, answers)
                if found is not False:
                    return _Node(number, None if found is True else found)
        return _Node(len(self._options), None)


class Remembered(Decision[bool]):
    """The same trait, tested sooner."""

    def __init__(self, trait: Trait) -> None:
        super().__init__([trait], [True, False])

    holds = Decision.outcome


def settled(trait: Trait, passage: Passage, place: int, answers: Mapping[Trait, bool]) -> bool | Trait:
    """Whether a trait holds, if a harmony's case and these answers tell, or else the next question to ask."""
    if isinstance(trait, _OF_THE_CASE):
        return trait.holds(passage, place, place)
    if isinstance(trait, (AllOf, AnyOf)):
        decisive = isinstance(trait, AnyOf)
        question = None
        for part in trait.traits:
            found = settled(part, passage, place, answers)
            if found is decisive:
                return decisive
            if question is None and not isinstance(found, bool):
                question = found
        return question or not decisive
    if isinstance(trait, Not):
        found = settled(trait.trait, passage, place, answers)
        return not found if isinstance(found, bool) else found
    return answers.get(trait, trait)


def _members(trait: Trait) -> list[Member]:
    """Those of the classes that a trait tests the harmony itself for."""
    if isinstance(trait, AllOf | AnyOf):
        return [member for part in trait.traits for member in _members(part)]
    if isinstance(trait, Not):
        return _members(trait.trait)
    return [*trait.chords.members] if isinstance(trait, OfClass) else []


def _demands(trait: Trait) -> tuple[frozenset[str], frozenset[int]]:
    """The qualities and the degrees outside which a trait never holds."""
    if isinstance(trait, AllOf | AnyOf):
        qualities, degrees = zip(*map(_demands, trait.traits), strict=True)
        combined = frozenset.intersection if isinstance(trait, AllOf) else frozenset.union
        return combined(*qualities), combined(*degrees)
    return (
        trait.chords.qualities if isinstance(trait, OfClass) else _QUALITIES,
        frozenset(trait.degrees) if isinstance(trait, OnDegree) else _DEGREES,
    )
