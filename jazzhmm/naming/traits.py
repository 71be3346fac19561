"""The tests that a naming rule makes of a chord. docs/names.md has the words for each.

A trait is asked about the harmony at some `place` of a passage. Intervals are reckoned from the one at `origin`, from
which that place was reached.
"""

from dataclasses import dataclass
from typing import Protocol

from jazzhmm.music.classes import ChordClass
from jazzhmm.naming.passage import Passage

_LONGEST_VAMP = 4


class Trait(Protocol):
    def holds(self, passage: Passage, place: int, origin: int) -> bool: ...


@dataclass(frozen=True, slots=True, eq=False)
class OfClass:
    chords: ChordClass

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        return passage.harmonies[place].chord in self.chords


@dataclass(frozen=True, slots=True, eq=False)
class OnDegree:
    """`names` has the file's spelling of each of the `degrees`."""

    degrees: tuple[int, ...]
    names: tuple[str, ...]

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        return (passage.harmonies[place].root - passage.tonic) % 12 in self.degrees


@dataclass(frozen=True, slots=True, eq=False)
class InMode:
    mode: str

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        return passage.mode == self.mode


@dataclass(frozen=True, slots=True, eq=False)
class AtInterval:
    """Its root is so many semitones above that of the origin, or its bass is above that one's bass."""

    semitones: int
    of_bass: bool

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        this, other = passage.harmonies[place], passage.harmonies[origin]
        return (this.bass - other.bass if self.of_bass else this.root - other.root) % 12 == self.semitones


@dataclass(frozen=True, slots=True, eq=False)
class Held:
    bars: float

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        return passage.harmonies[place].bars >= self.bars


@dataclass(frozen=True, slots=True, eq=False)
class Vamping:
    """It is part of a figure of two to four chords that is played twice running."""

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        first = max(place - 2 * _LONGEST_VAMP + 1, 0)
        nearby = passage.harmonies[first : place + 2 * _LONGEST_VAMP]
        chords, here = [(harmony.root, harmony.chord.quality) for harmony in nearby], place - first
        for size in range(2, _LONGEST_VAMP + 1):
            for start in range(max(here - 2 * size + 1, 0), min(here, len(chords) - 2 * size) + 1):
                if chords[start : start + size] == chords[start + size : start + 2 * size]:
                    return True
        return False


@dataclass(frozen=True, slots=True, eq=False)
class Parsed:
    """The parser gives it one of these functions or entries."""

    names: frozenset[str]

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        return not self.names.isdisjoint(passage.harmonies[place].parsed)


@dataclass(frozen=True, slots=True, eq=False)
class Beside:
    """The harmony one `step` on or back has a trait."""

    step: int
    trait: Trait

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        return self.trait.holds(passage, (place + self.step) % len(passage.harmonies), place)


@dataclass(frozen=True, slots=True, eq=False)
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


@dataclass(frozen=True, slots=True, eq=False)
class Not:
    trait: Trait

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        return not self.trait.holds(passage, place, origin)


@dataclass(frozen=True, slots=True, eq=False)
class AllOf:
    traits: tuple[Trait, ...]

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        return all(trait.holds(passage, place, origin) for trait in self.traits)


@dataclass(frozen=True, slots=True, eq=False)
class AnyOf:
    traits: tuple[Trait, ...]

    def holds(self, passage: Passage, place: int, origin: int) -> bool:
        return any(trait.holds(passage, place, origin) for trait in self.traits)


def parts_of(trait: Trait) -> list[Trait]:
    """The traits that must all hold for this one to."""
    return [part for each in trait.traits for part in parts_of(each)] if isinstance(trait, AllOf) else [trait]
