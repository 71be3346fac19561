"""Naming rules, and the table of them in which a chord's name is looked up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from jazzhmm.errors import GrammarError
from jazzhmm.music.chords import plain_chord
from jazzhmm.music.classes import ChordClass, Hearing
from jazzhmm.music.key import KEY_NOTES, KEYS
from jazzhmm.music.numerals import DEGREES, Numeral, step_of
from jazzhmm.music.qualities import QUALITIES
from jazzhmm.music.spelling import plain_name, root_name
from jazzhmm.naming.decisions import Decision, settled
from jazzhmm.naming.passage import Harmony, Passage
from jazzhmm.naming.scales import ChordScale, Scale, choose_scale, nearest_notes
from jazzhmm.naming.traits import OnDegree, Trait, parts_of

BLANK = re.compile(r"\{([^{}]*)\}")  # in a role: {x} is the degree after the slash, and {bV} a note above the root
_NEARBY = (1, -1, 2, -2, 3, -3, 4, -4)
_MAX_WORDINGS = 20_000


class Play(NamedTuple):
    """Where a scale looks for the notes that its chord lacks: `root`, `tonic`, `key` or `neighbours`.

    The first two have a `scale`, which stands on the chord's root or on the key's tonic.
    """

    source: str = "key"
    scale: Scale | None = None


@dataclass(frozen=True, eq=False)
class NamingRule:
    """A chord with this `trait` has this name.

    head     the start of an applied numeral, such as `V` for V/x, or empty for a plain degree
    role     words, with blanks
    expects  the semitones up to the root that it leads to, if any
    unsure   its name is a guess, so it is marked
    """

    name: str
    trait: Trait
    head: str
    device: str
    role: str
    expects: int | None
    play: Play
    unsure: bool
    line: int

    @cached_property
    def names(self) -> tuple["Name", ...]:
        """That of a chord on each degree."""
        return tuple(Name(self, numeral) for numeral in self._numerals())

    def _numerals(self) -> tuple[Numeral, ...]:
        """A plain degree is spelt as the rule spells it."""
        if self.head:
            return tuple(Numeral(self.head, DEGREES[(degree - step_of(self.head)) % 12]) for degree in range(12))
        spelt = dict(enumerate(DEGREES))
        for part in parts_of(self.trait):
            if isinstance(part, OnDegree):
                spelt.update(zip(part.degrees, part.names, strict=True))
        return tuple(Numeral(spelt[degree]) for degree in range(12))

    @cached_property
    def fits_every_chord(self) -> bool:
        """Whatever its quality, its degree, its mode and its neighbours."""
        alone = (Passage([Harmony.of(plain_chord(0, quality))], range(1), key) for quality in QUALITIES for key in KEYS)
        return all(settled(self.trait, passage, 0, {}) is True for passage in alone)

    def role_of(self, root: str, degree: int) -> str:
        """For a chord on a spelt root, so many semitones above the tonic."""
        if "{" not in self.role:
            return self.role
        of = self.names[degree].numeral.of
        return BLANK.sub(lambda blank: of if blank[1] == "x" else plain_name(root, Numeral(blank[1]).fifths), self.role)


class Name(NamedTuple):
    """What a rule calls a chord."""

    rule: NamingRule
    numeral: Numeral


class Wording(NamedTuple):
    """A name as it is written of one chord in one key."""

    numeral: str
    role: str
    scale: ChordScale


class Group(NamedTuple):
    """Tests that have a name, with how many they are and how deep when they are written out."""

    trait: Trait
    size: int
    depth: int


@dataclass(frozen=True)
class Vocabulary:
    """What a file defines for its rules to use, by name. Another file's rules may use the packaged one's."""

    kinds: dict[str, ChordClass] = field(default_factory=dict)
    groups: dict[str, Group] = field(default_factory=dict)
    scales: dict[str, Scale] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Naming:
    """What a grammar says of how chords are heard and named. The first rule that fits a chord names it."""

    hearings: tuple[Hearing, ...] = ()
    scales: tuple[Scale, ...] = ()
    rules: tuple[NamingRule, ...] = ()
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    _wordings: dict[object, Wording] = field(default_factory=dict, repr=False)

    def backed_by(self, other: "Naming") -> "Naming":
        """With another's statements after its own, unless it names every chord itself and has scales."""
        if self.scales and any(rule.fits_every_chord for rule in self.rules):
            return self
        return Naming(self.hearings + other.hearings, self.scales + other.scales, self.rules + other.rules)

    @cached_property
    def _decision(self) -> Decision[NamingRule | None]:
        return Decision([rule.trait for rule in self.rules], [*self.rules, None])

    def name(self, passage: Passage, place: int) -> Name:
        """That of the first rule that fits."""
        rule, harmony = self._decision.outcome(passage, place, place), passage.harmonies[place]
        if rule is None:
            raise GrammarError(f"no naming rule fits {harmony.chord.symbol}")
        return rule.names[(harmony.root - passage.tonic) % 12]

    def names(self, passage: Passage, place: int) -> Iterator[Name]:
        """Those of all the rules that fit a harmony, in order."""
        first, degree = self.name(passage, place), (passage.harmonies[place].root - passage.tonic) % 12
        yield first
        for rule in self.rules[self.rules.index(first.rule) + 1 :]:
            if rule.trait.holds(passage, place, place):
                yield rule.names[degree]

    def name_as(self, passage: Passage, place: int, numeral: Numeral) -> Name | None:
        """A harmony's name when it is told to have this numeral, if it can have it.

        The rule is one that fits it and gives that numeral. Failing that, a plain degree leaves the chord its own
        rule, and an applied numeral takes the last that gives such a chord one of that kind in some key.
        """
        for rule, own in self.names(passage, place):
            if own.sound == numeral.sound and not rule.unsure:
                return Name(rule, numeral)
        if not numeral.is_applied:
            return Name(self.name(passage, place).rule, numeral)
        elsewhere = [Passage(passage.harmonies, range(place, place + 1), key) for key in KEYS]
        for rule in reversed(self.rules):
            applies = rule.head == numeral.head and not rule.unsure
            if applies and any(settled(rule.trait, other, place, {}) for other in elsewhere):
                return Name(rule, numeral)
        return None

    def wording(self, name: Name, passage: Passage, place: int) -> Wording:
        """It is kept for the next chord of the same case, unless its scale depends on its neighbours."""
        harmony = passage.harmonies[place]
        case = name, harmony.chord.symbol, harmony.root, harmony.chord.shape, passage.key
        if found := self._wordings.get(case):
            return found
        (rule, numeral), chord = name, harmony.chord
        root, asked = root_name(chord), rule.play.scale if rule.play.source == "root" else None
        scale = choose_scale(self.scales, chord, _surrounding_notes(rule.play, passage, place), asked)
        found = Wording(numeral.written(chord), rule.role_of(root, (harmony.root - passage.tonic) % 12), scale)
        if rule.play.source != "neighbours" and len(self._wordings) < _MAX_WORDINGS:
            self._wordings[case] = found
        return found


def _surrounding_notes(play: Play, passage: Passage, place: int) -> frozenset[int]:
    """As semitones above the harmony's root."""
    harmony = passage.harmonies[place]
    if play.source == "neighbours":
        nearby = (passage.harmonies[other].chord for step in _NEARBY if (other := place + step) in passage.area)
        return nearest_notes(harmony.chord, nearby)
    if play.scale and play.source == "root":
        return play.scale.intervals
    notes = play.scale.intervals if play.scale else KEY_NOTES[passage.mode]
    return _above(notes, (harmony.root - passage.tonic) % 12)


@lru_cache(maxsize=1024)
def _above(notes: frozenset[int], root: int) -> frozenset[int]:
    return frozenset((note - root) % 12 for note in notes)
