"""Lexical entries, and the lexical rules that derive more of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from jazzhmm.ccg.categories import BACKWARD, Category, Family
from jazzhmm.ccg.forms import NOW, Form, Step
from jazzhmm.ccg.rules import Rule
from jazzhmm.ccg.terms import Context, Term, substituted
from jazzhmm.music.chords import TYPES
from jazzhmm.music.classes import ChordClass


@dataclass(frozen=True)
class Entry:
    """One role that a chord can play. Its categories, one or more, are those of a chord on C.

    `base` names the written entry that a lexical rule derived this one from, or else this one. `weight` is any that
    the file declares, and `line` is that of the entry or the lexical rule.
    """

    name: str
    base: str
    description: str
    classes: tuple[str, ...]
    chords: ChordClass
    categories: tuple[Category, ...]
    meaning: Term
    weight: float | None
    line: int = field(compare=False)

    @property
    def qualities(self) -> frozenset[str]:
        """Those of which it takes any chords."""
        return self.chords.qualities

    @cached_property
    def forms(self) -> tuple[Form, ...]:
        """Its meaning on each of the twelve roots."""
        return tuple(self.meaning.evaluate(Context({}, root=root)) for root in range(12))

    @cached_property
    def steps(self) -> tuple[list[Step], ...]:
        """The steps that it adds to a logical form, on each root."""
        return tuple(form.steps() for form in self.forms)

    @cached_property
    def sense(self) -> tuple[frozenset[Category], str]:
        """Its categories and its meaning, which make it the entry that it is whatever its name."""
        return frozenset(self.categories), str(self.forms[0])

    @property
    def family(self) -> Family:
        return self.categories[0].family

    @property
    def keeps_order(self) -> bool:
        """Whether its points lie in the order of their chords, so that its steps can simply follow those before."""
        backward = any(category.kind == BACKWARD for category in self.categories)
        return not self.forms[0].after and not (backward and self.steps[0])

    @cached_property
    def adds_point(self) -> bool:
        """Whether its chord has a point of its own, and does not just hold or colour a neighbour's."""
        return any(step.name != NOW for step in self.steps[0])

    def derived(self, rule: Rule) -> Iterator["Entry"]:
        """The entry that a lexical rule makes of this one, if it fits."""
        results = (rule.infer([category]) for category in self.categories)
        if categories := tuple(dict.fromkeys(category for applies, category in results if applies)):
            yield replace(
                self,
                name=f"{self.name}-{rule.label}",
                description=f"{self.description}; {rule.description}",
                categories=categories,
                meaning=substituted(rule.meaning, rule.variables[0], self.meaning),
                weight=None,
                line=rule.line,
            )


class Lexical(NamedTuple):
    """The categories of all entries in one row, as the charts number them.

    `owners` has the number of each one's entry, `categories` a row for each root, and `fitting` a row for each
    chord type in `TYPES`, which says whether that type may take it.
    """

    owners: list[int]
    categories: list[list[Category]]
    fitting: list[list[bool]]

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Lexical":
        row = [(number, entry, category) for number, entry in enumerate(entries) for category in entry.categories]
        return cls(
            [number for number, _, _ in row],
            [[category.transposed(root) for _, _, category in row] for root in range(12)],
            [[quality in entry.qualities for _, entry, _ in row] for quality in TYPES],
        )
