"""Naming rules, and the table of them in which a chord's name is looked up."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from jazzhmm.errors import GrammarError
from jazzhmm.music.chords import Chord, plain_chord
from jazzhmm.music.classes import ChordClass, Hearing
from jazzhmm.music.key import KEY_NOTES, KEYS, Key
from jazzhmm.music.numerals import DEGREES, Numeral, step_of
from jazzhmm.music.qualities import QUALITIES
from jazzhmm.music.spelling import plain_name, written_notes
from jazzhmm.naming.passage import Harmony, Passage
from jazzhmm.naming.scales import ChordScale, Scale, choose_scale, nearest_notes
from jazzhmm.naming.traits import Among, Not, OnDegree, Trait, narrowed, parts_of, remember

BLANK = re.compile(r"\{([^{}]*)\}")  # in a role: {x} is the degree after the slash, and {bV} a note above the root
_NEARBY = (1, -1, 2, -2, 3, -3, 4, -4)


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
    def numerals(self) -> tuple[Numeral, ...]:
        """That of a chord on each degree. A plain degree is spelt as the rule spells it."""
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
        return all(narrowed(self.trait, passage, 0) is True for passage in alone)

    def role_of(self, chord: Chord, key: Key) -> str:
        root, of = written_notes(chord)[0], self.numerals[((chord.root or 0) - key.tonic) % 12].of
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


class Candidate(NamedTuple):
    """A name that a chord has if its surroundings have a trait, or in any."""

    name: Name
    surroundings: Trait | None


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
    _candidates: dict[object, list[Candidate]] = field(default_factory=dict, repr=False)
    _wordings: dict[object, Wording] = field(default_factory=dict, repr=False)

    def backed_by(self, other: "Naming") -> "Naming":
        """With another's statements after its own, unless it names every chord itself and has scales."""
        if self.scales and any(rule.fits_every_chord for rule in self.rules):
            return self
        return Naming(self.hearings + other.hearings, self.scales + other.scales, self.rules + other.rules)

    @cached_property
    def _gates(self) -> tuple[Trait, ...]:
        """The tests of a whole key area on which some rule hangs. They are made once, and not for each chord."""
        parts = (part.trait if isinstance(part, Not) else part for rule in self.rules for part in parts_of(rule.trait))
        return tuple({part: None for part in parts if isinstance(part, Among)})

    def candidates(self, passage: Passage, place: int) -> list[Candidate]:
        """The names that a harmony's chord may have in its key area, with some neighbours or other."""
        if passage.gates is None:
            passage.gates = tuple([gate.holds(passage, place, place) for gate in self._gates])
        case = passage.case(place)
        if (found := self._candidates.get((case, passage.gates))) is None:
            if (ungated := self._candidates.get(case)) is None:
                every = (Candidate(Name(rule, rule.numerals[case[1]]), rule.trait) for rule in self.rules)
                ungated = remember(self._candidates, case, _narrowed(every, passage, place, ()))
            found = remember(self._candidates, (case, passage.gates), _narrowed(ungated, passage, place, self._gates))
        return found

    def name(self, passage: Passage, place: int) -> Name:
        """That of the first rule that fits."""
        for name, surroundings in self.candidates(passage, place):
            if surroundings is None or surroundings.holds(passage, place, place):
                return name
        raise GrammarError(f"no naming rule fits {passage.harmonies[place].chord.symbol}")

    def names(self, passage: Passage, place: int) -> list[Name]:
        """Those of all the rules that fit a harmony, in order."""
        return [name for name, rest in self.candidates(passage, place) if not rest or rest.holds(passage, place, place)]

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
        elsewhere = (Passage(passage.harmonies, range(place, place + 1), key) for key in KEYS)
        rules = {name.rule for other in elsewhere for name, _ in self.candidates(other, place)}
        applied = [rule for rule in self.rules if rule in rules and rule.head == numeral.head and not rule.unsure]
        return Name(applied[-1], numeral) if applied else None

    def wording(self, name: Name, passage: Passage, place: int) -> Wording:
        harmony, (rule, numeral) = passage.harmonies[place], name
        chord, nearby = (
            harmony.chord,
            rule.play.source == "neighbours" and _surrounding_notes(rule.play, passage, place),
        )
        case = name, chord.symbol, harmony.root, harmony.shape, passage.key, nearby
        if (found := self._wordings.get(case)) is None:
            notes, tonic = _surrounding_notes(rule.play, passage, place)
            around = frozenset((tonic + note - harmony.root) % 12 for note in notes)
            scale = choose_scale(self.scales, chord, around, rule.play.scale if rule.play.source == "root" else None)
            found = remember(
                self._wordings, case, Wording(numeral.written(chord), rule.role_of(chord, passage.key), scale)
            )
        return found


def _narrowed(
    candidates: Iterable[Candidate], passage: Passage, place: int, settled: Container[Trait]
) -> list[Candidate]:
    """Those that a harmony may still be, each with what is left to test."""
    left = ((name, trait is None or narrowed(trait, passage, place, settled)) for name, trait in candidates)
    return [Candidate(name, None if isinstance(rest, bool) else rest) for name, rest in left if rest]


def _surrounding_notes(play: Play, passage: Passage, place: int) -> tuple[frozenset[int], int]:
    """Semitones above some pitch class, and that pitch class."""
    harmony, (tonic, mode) = passage.harmonies[place], passage.key
    if play.source == "neighbours":
        nearby = (passage.harmonies[other].chord for step in _NEARBY if (other := place + step) in passage.area)
        return nearest_notes(harmony.chord, nearby), harmony.root
    if play.scale is None:
        return KEY_NOTES[mode], tonic
    return play.scale.intervals, tonic if play.source == "tonic" else harmony.root
