"""The tests that a naming rule makes of a chord. docs/names.md has the words for each.

A trait is asked about the harmony at some `place` of a passage. Intervals are reckoned from the one at `origin`, from
which that place was reached.
"""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from jazzhmm.music.classes import ChordClass
from jazzhmm.naming.passage import Passage

REMEMBERED = 20_000  # the most cases that any one table keeps

T = TypeVar("T")


class Trait(Protocol):
    def holds(self, passage: Passage, place: int, origin: int) -> bool: ...


@dataclass(frozen=True, slots=True)
class OfClass:
    chords: ChordClass

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        return passage.harmonies[place].chord in self.chords


@dataclass(frozen=True, slots=True)
class OnDegree:
    """`names` has the file's spelling of each of the `degrees`."""

    degrees: tuple[int, ...]
    names: tuple[str, ...]

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        return (passage.harmonies[place].root - passage.key.tonic) % 12 in self.degrees


@dataclass(frozen=True, slots=True)
class InMode:
    mode: str

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        return passage.key.mode == self.mode


@dataclass(frozen=True, slots=True)
class AtInterval:
    """Its root is so many semitones above that of the origin, or its bass is above that one's bass."""

    semitones: int
    of_bass: bool

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        this, other = passage.harmonies[place], passage.harmonies[origin]
        return (this.bass - other.bass if self.of_bass else this.root - other.root) % 12 == self.semitones


@dataclass(frozen=True, slots=True)
class Held:
    bars: float

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        return passage.harmonies[place].bars >= self.bars


@dataclass(frozen=True, slots=True)
class Vamping:
    """It is part of a figure of two to four chords that is played twice running."""

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        for size in (2, 3, 4):
            first = max(place - 2 * size + 1, 0)
            chords = [(harmony.root, harmony.chord.quality) for harmony in passage.harmonies[first : place + 2 * size]]
            for start in range(len(chords) - 2 * size + 1):
                if chords[start : start + size] == chords[start + size : start + 2 * size]:
                    return True
        return False


@dataclass(frozen=True, slots=True)
class Parsed:
    """The parser gives it one of these functions or entries."""

    names: frozenset[str]

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        return not self.names.isdisjoint(passage.harmonies[place].parsed)


@dataclass(frozen=True, slots=True)
class Beside:
    """The harmony one `step` on or back has a trait."""

    step: int
    trait: Trait

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        return self.trait.holds(passage, (place + self.step) % len(passage.harmonies), place)


@dataclass(frozen=True, slots=True)
class Moving:
    """The next harmony on another root has a trait, or the last one if it is not `onward`."""

    onward: bool
    trait: Trait

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        harmony = passage.harmonies[place]
        return self.trait.holds(passage, harmony.onward if self.onward else harmony.back, place)


@dataclass(frozen=True, slots=True, eq=False)
class Among:
    """Some harmony of the key area has a trait."""

    trait: Trait

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        if (found := passage.found.get(self)) is None:
            found = passage.found[self] = any(self.trait.holds(passage, each, each) for each in passage.area)
        return found


@dataclass(frozen=True, slots=True)
class Not:
    trait: Trait

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        return not self.trait.holds(passage, place, origin)


@dataclass(frozen=True, slots=True)
class AllOf:
    traits: tuple[Trait, ...]

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        for trait in self.traits:  # noqa: SIM110, as this is twice as quick as all()
            if not trait.holds(passage, place, origin):
                return False
        return True


@dataclass(frozen=True, slots=True)
class AnyOf:
    traits: tuple[Trait, ...]

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        for trait in self.traits:  # noqa: SIM110
            if trait.holds(passage, place, origin):
                return True
        return False


@dataclass(frozen=True, slots=True, eq=False)
class Remembered:
    """The same trait, tested sooner: it keeps what is left to test of each kind of chord on each degree."""

    trait: Trait
    _left: dict[object, Trait | bool] = field(default_factory=dict, repr=False)

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        case = passage.case(place)
        if (left := self._left.get(case)) is None:
            left = remember(self._left, case, narrowed(self.trait, passage, place))
        return left if isinstance(left, bool) else left.holds(passage, place, origin)


def remember(table: dict[object, T], case: object, value: T) -> T:
    """The value, which the table keeps if it has room."""
    if len(table) < REMEMBERED:
        table[case] = value
    return value


def narrowed(trait: Trait, passage: Passage, place: int, settled: Container[Trait] = ()) -> Trait | bool:
    """What is left to test of a harmony's surroundings, once its chord, its key and `settled` have been tested."""
    if isinstance(trait, OfClass | OnDegree | InMode) or (isinstance(trait, Among) and trait in settled):
        return trait.holds(passage, place, place)
    if isinstance(trait, Not):
        rest = narrowed(trait.trait, passage, place, settled)
        return not rest if isinstance(rest, bool) else Not(rest)
    if not isinstance(trait, AllOf | AnyOf):
        return trait
    decisive, left = isinstance(trait, AnyOf), []
    for part in trait.traits:
        rest = narrowed(part, passage, place, settled)
        if rest is decisive:
            return decisive
        if not isinstance(rest, bool):
            left.append(rest)
    if len(left) > 1:
        return type(trait)(tuple(left))
    return left[0] if left else not decisive


def parts_of(trait: Trait) -> list[Trait]:
    """The traits that must all hold for this one to."""
    return [part for each in trait.traits for part in parts_of(each)] if isinstance(trait, AllOf) else [trait]
