"""What a grammar file states: entries to put on chords, and combinators to join the resulting signs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from jazzhmm.ccg.categories import FORWARD, tonic
from jazzhmm.ccg.examples import Example
from jazzhmm.ccg.forms import TARGET, Form, Step
from jazzhmm.ccg.lexicon import Entry, Lexical
from jazzhmm.ccg.normal_form import Preference
from jazzhmm.ccg.rules import Ending, Rule
from jazzhmm.ccg.signs import Sign
from jazzhmm.errors import CombinationError, located, quoted, suggestion
from jazzhmm.music.chords import Chord
from jazzhmm.music.classes import ChordClass
from jazzhmm.naming.rules import Naming
from jazzhmm.readers.symbols import read_chord

if TYPE_CHECKING:
    from jazzhmm.ccg.closure import Closure

T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class Syntax:
    """`source` names the file that `text` came from. `entries` includes those that the lexical rules derive.

    `naming` has only the file's own statements, which may be none.
    """

    source: str
    text: str
    entries: Mapping[str, Entry]
    combinators: Mapping[str, Rule]
    endings: tuple[Ending, ...]
    preferences: tuple[Preference, ...]
    lexical_rules: tuple[Rule, ...]
    naming: Naming
    examples: tuple[Example, ...]

    @property
    def written(self) -> list[Entry]:
        """The entries that no lexical rule derived."""
        return [entry for name, entry in self.entries.items() if name == entry.base]

    @cached_property
    def new_combinators(self) -> frozenset[str]:
        """Those that an annotation calls for only where the others do not derive it.

        A file by itself has none, as they are new only beside the packaged grammar. `Grammar` makes that comparison,
        and this is declared here for annotations.py, which cannot import `Grammar`.
        """
        return frozenset()

    @cached_property
    def narrow_classes(self) -> tuple[ChordClass, ...]:
        """Those of the entries that test a chord's extensions or its bass."""
        return tuple({entry.chords: None for entry in self.entries.values() if not entry.chords.is_plain})

    @cached_property
    def lexical(self) -> Lexical:
        return Lexical.of(self.entries.values())

    @cached_property
    def closure(self) -> "Closure":
        """Every category that the combinators can make, and every way that they apply."""
        from jazzhmm.ccg.closure import Closure  # it needs numpy, which testing an entry does not

        seeds = [*(category for row in self.lexical.categories for category in row), *map(tonic, range(12))]
        with located(self.source):
            return Closure(seeds, tuple(self.combinators.values()))

    def signs(self, entry: str, chord: str | Chord) -> list[Sign]:
        """An entry put on a chord: one sign for each of its categories."""
        found = _named(self.entries, "entry", entry)
        if isinstance(chord, str):
            chord = read_chord(chord)
        if chord.root is None or chord not in found.chords:
            classes = " or ".join(found.classes)
            raise CombinationError(f"{entry} needs a chord of class {classes}, and {chord.symbol} is not one")
        form = found.forms[chord.root]
        return [Sign(category.transposed(chord.root), form, found) for category in found.categories]

    def sign(self, entry: str, chord: str | Chord) -> Sign:
        """An entry that has one category, put on a chord."""
        signs = self.signs(entry, chord)
        if len(signs) > 1:
            raise CombinationError(f"{entry} has {len(signs)} categories: choose one from Grammar.signs")
        return signs[0]

    def combine(self, combinator: str, left: Sign, right: Sign) -> Sign:
        """Join two neighbouring signs by a named combinator, or say why it does not apply."""
        rule = _named(self.combinators, "combinator", combinator)
        categories = (left.category, right.category)
        applies, category = rule.infer(categories)
        if not applies:
            raise CombinationError(
                f"{combinator} does not join {left.category} and {right.category}: {rule.objection(categories)}"
            )
        return Sign.combined(rule, left, right, category)

    @cached_property
    def targets(self) -> list[dict[str, list[Sign]]]:
        """For a last chord on each root, the entries that may end the tune open, with the silent tonics they await."""
        found: list[dict[str, list[Sign]]] = [{} for _ in range(12)]
        for name, entry in self.entries.items():
            for category in entry.categories:
                if ending := next((ending for ending in self.endings if ending.fits(category)), None):
                    for root, targets in enumerate(found):
                        awaited = category.second.transposed(root)
                        sign = Sign(tonic(awaited.root), Form(Step(TARGET, 0, *awaited)), ending, length=0)
                        targets.setdefault(name, []).append(sign)
        return found

    @cached_property
    def held(self) -> dict[str, Entry]:
        """For each entry, the one for a chord that is held into it: the related entry that adds no point, if any."""
        holding = {
            entry.base: entry
            for entry in self.entries.values()
            if entry.family.kind == FORWARD and not entry.adds_point
        }
        return {name: holding.get(entry.base, entry) for name, entry in self.entries.items()}

    def __repr__(self) -> str:
        return f"<Grammar {self.source}: {len(self.entries)} entries, {len(self.combinators)} combinators>"


def _named(things: Mapping[str, T], kind: str, name: str) -> T:
    if name not in things:
        raise CombinationError(f"the grammar has no {kind} {quoted(name)}{suggestion(name, things)}")
    return things[name]
