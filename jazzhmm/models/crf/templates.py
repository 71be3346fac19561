"""Feature templates. Each is a few facts about a chord, and each combination of their values is a *row* of weights.

A model keeps the templates that it was trained with, so changing those below affects only new models.
"""

from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from jazzhmm.arrays import Floats, Integers
from jazzhmm.models.crf.facts import FACTS

Template = tuple[str, ...]


@dataclass(frozen=True)
class Templates:
    """The rows of the `plain` ones come first.

    In each `implied` one the first fact is an interval, which is reckoned from the root that an entry implies.
    """

    plain: tuple[Template, ...]
    implied: tuple[Template, ...]

    @classmethod
    def of(cls, plain: str, implied: str) -> "Templates":
        """From lists of them with semicolons between."""
        return cls(*(tuple(tuple(each.split()) for each in text.split(";")) for text in (plain, implied)))

    @property
    def all(self) -> tuple[Template, ...]:
        return self.plain + self.implied

    @cached_property
    def first_rows(self) -> Integers:
        """Of each template."""
        return np.cumsum([0, *map(size, self.all)])[:-1]

    @cached_property
    def plain_rows(self) -> int:
        return sum(map(size, self.plain))

    @cached_property
    def implied_rows(self) -> int:
        return sum(map(size, self.implied))

    def rows(self, facts: Floats) -> Integers:
        """(chords, templates): the row that each chord takes in each template."""
        return np.asarray((facts @ self._place_values).astype(int) + self.first_rows)

    @cached_property
    def _place_values(self) -> Floats:
        """(facts, templates): a template's facts are the digits of its row, the last the least."""
        values = np.zeros((len(FACTS), len(self.all)))
        for column, template in enumerate(self.all):
            for place, fact in enumerate(template):
                values[list(FACTS).index(fact), column] += size(template[place + 1 :])
        return values

    def rows_from_root(self) -> Integers:
        """(12, implied rows): what each implied row becomes when its interval starts so many semitones higher."""
        found = np.tile(np.arange(self.implied_rows), (12, 1))
        first = 0
        for template in self.implied:
            by_interval = first + np.arange(12 * size(template[1:])).reshape(12, -1)
            for root in range(12):
                found[root, by_interval] = np.roll(by_interval, root, axis=0)
            first += size(template)
        return found


def size(template: Template) -> int:
    return prod(FACTS[fact] for fact in template)


TEMPLATES = Templates.of(
    plain="""
        part; part degree; part step+1; place kind; top kind;
        type; step+1; step-1; type+1; type-1;
        type step+1; type step-1; step+1 type+1; step-1 type-1; kind step+1 kind+1; kind step-1 kind-1;
        step+1 step+2; step+2 kind+2; step-1 step+1;
        degree mode; degree mode kind; degree step+1;
        length; length kind; start; start kind; end; start length; length length+1; length length-1; kind length start;
        degree-local mode-local kind; bass kind; colour kind
    """,
    implied="degree mode; step+1 kind+1; step-1; top; degree-local mode-local",
)
