"""Lexical entries, and the lexical rules that derive more of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from jazzhmm.ccg.categories import Category
from jazzhmm.ccg.forms import Form
from jazzhmm.ccg.rules import Rule
from jazzhmm.ccg.terms import Context, Term, substituted


@dataclass(frozen=True)
class Entry:
    """One role that a chord can play. Its categories, one or more, are those of a chord on C."""

    name: str
    description: str
    classes: tuple[str, ...]
    qualities: frozenset[str]
    categories: tuple[Category, ...]
    meaning: Term

    @cached_property
    def forms(self) -> tuple[Form, ...]:
        """Its meaning on each of the twelve roots."""
        return tuple(self.meaning.evaluate(Context({}, root=root)) for root in range(12))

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
            )
