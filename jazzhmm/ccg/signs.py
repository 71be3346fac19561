"""Signs: a category with a meaning, over one chord or a run of them, and how it was derived."""

from collections.abc import Iterator
from dataclasses import dataclass

from jazzhmm.ccg.categories import ATOMIC, Category
from jazzhmm.ccg.forms import Form
from jazzhmm.ccg.lexicon import Entry
from jazzhmm.ccg.paths import Interpretation, interpret
from jazzhmm.ccg.rules import Rule
from jazzhmm.ccg.terms import Context
from jazzhmm.errors import CombinationError


@dataclass(slots=True, eq=False, repr=False)
class Sign:
    """`origin` is a chord's entry, or the combinator that joined `parts`. Chords count from the first."""

    category: Category
    meaning: Form
    origin: Entry | Rule
    parts: tuple["Sign", ...] = ()
    length: int = 1

    @classmethod
    def combined(cls, rule: Rule, left: "Sign", right: "Sign", category: Category) -> "Sign":
        """The sign that `rule` makes of two neighbours, given the category that it infers."""
        forms = {rule.variables[0]: left.meaning, rule.variables[1]: right.meaning.delayed(left.length)}
        meaning = rule.meaning.evaluate(Context(forms, chord=left.length))
        return cls(category, meaning, rule, (left, right), left.length + right.length)

    def entries(self) -> Iterator[Entry]:
        """Each chord's entry, in order."""
        pending = [self]
        while pending:
            sign = pending.pop()
            if isinstance(sign.origin, Entry):
                yield sign.origin
            pending += reversed(sign.parts)

    def interpret(self) -> Interpretation:
        """The path and the dependencies of a finished passage."""
        if self.category.kind != ATOMIC:
            raise CombinationError(f"{self.category} has no path yet: it awaits {self.category.second}")
        return interpret(self.meaning)

    def __repr__(self) -> str:
        return f"{self.category} : {self.meaning}"
