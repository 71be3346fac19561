"""Which weights make up each score of the log-linear model.

Entries share weights through their *attributes*, so a rare or new entry learns from its relatives.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from jazzhmm.arrays import Floats, Integers, Truths
from jazzhmm.ccg.categories import function_names
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.models.crf.templates import Templates
from jazzhmm.models.crf.weights import block_size
from jazzhmm.models.priors import Priors


class ScoreTables(NamedTuple):
    """The scores that some weights give, for E entries and R combinators that have scores."""

    rows: Floats  # (rows, E + 2 + R) for each entry, for opening and closing a conjunct, and for each combinator
    neighbours: Floats  # (2, 12, E, E) within a conjunct and across two, by the interval between the chords


class Tying:
    """Arrays of places in one vector of weights. A score is the sum of the weights along an array's first axis.

    Place 0 stands for no weight.

    rows   (4, rows, columns) for `ScoreTables.rows`
    pairs  (3, 2, E, E) for `ScoreTables.neighbours`, whatever the interval
    leaps  (2, 12, E, E) for the one weight that each of those adds by the interval
    """

    def __init__(self, grammar: Grammar, templates: Templates, priors: Priors) -> None:
        self.blocks: dict[str, slice] = {}
        self.size = 1
        self._templates = templates

        # Each entry's attributes. One that borrows has the first two of its relative.
        entries = list(grammar.entries.values())
        names = [f"entry={entries[relative].name}" for relative in priors.relatives]
        bases = [f"base={entries[relative].base}" for relative in priors.relatives]
        families = [f"family={entry.family}" for entry in entries]
        functions = [f"function={function_names(entry.family.functions)}" for entry in entries]
        ends = [entry.categories[0].ends(entry.family.kind) for entry in entries]
        left_roots, right_roots = np.array([(left.root, right.root) for left, right in ends]).T

        count, plain = len(entries), np.arange(templates.plain_rows)[:, None]
        shape = 4, templates.plain_rows + templates.implied_rows, count + 2 + len(priors.combinators)
        self.rows = np.zeros(shape, dtype=np.int64)
        plain_part, implied_part = self.rows[:, : templates.plain_rows], self.rows[:, templates.plain_rows :]
        for attribute, values in enumerate((names, bases, families, functions)):
            plain_part[attribute, :, :count] = plain + self._starts("chords", values)
        from_left_root = templates.rows_from_root()[left_roots].T
        for attribute, values in enumerate((families, functions)):
            implied_part[attribute, :, :count] = from_left_root + self._starts("implied", values)
        plain_part[0, :, count : count + 2] = plain + self._starts("conjuncts", ("open", "close"))
        for column, (name, _) in enumerate(priors.combinators, count + 2):
            if name in priors.learnt:
                plain_part[0, :, column, None] = plain + self._starts("combinators", [f"combinator={name}"])

        self.pairs = np.array([self._pair_starts("pairs", values) for values in (names, bases, families)])
        between_implied_roots = (np.arange(12)[:, None, None] + left_roots - right_roots[:, None]) % 12
        self.leaps = self._pair_starts("leaps", families)[:, None] + between_implied_roots

    def _starts(self, kind: str, values: Sequence[str]) -> Integers:
        """Where the block of this kind for each value starts. A new one goes at the end."""
        size = block_size(kind, self._templates)
        starts = {}
        for value in dict.fromkeys(values):
            starts[value] = self.size
            self.blocks[f"{kind} {value}"] = slice(self.size, self.size + size)
            self.size += size
        return np.array([starts[value] for value in values])

    def _pair_starts(self, kind: str, values: Sequence[str]) -> Integers:
        distinct = list(dict.fromkeys(values))
        labels = [f"{first} {move} {second}" for move in ("then", "and") for first in distinct for second in distinct]
        places = [distinct.index(value) for value in values]
        return self._starts(kind, labels).reshape(2, len(distinct), len(distinct))[:, places][:, :, places]

    def tables(self, weights: Floats) -> ScoreTables:
        rows, pairs = _gathered(weights, self.rows), _gathered(weights, self.pairs)
        return ScoreTables(rows, pairs[:, None] + weights.take(self.leaps))

    def mask(self, wanted: Callable[[str], bool]) -> Truths:
        """The places of the blocks whose labels are wanted."""
        return self.flat({label: np.ones(1) for label in self.blocks if wanted(label)}) > 0

    def labelled(self, weights: Floats) -> dict[str, Floats]:
        return {label: weights[block] for label, block in self.blocks.items() if weights[block].any()}

    def flat(self, labelled: Mapping[str, Floats]) -> Floats:
        weights = np.zeros(self.size)
        for label in self.blocks.keys() & labelled.keys():
            weights[self.blocks[label]] = labelled[label]
        return weights


def _gathered(weights: Floats, attributes: Integers) -> Floats:
    """`weights[attributes].sum(axis=0)`, in half the time."""
    total: Floats = weights.take(attributes[0])
    for places in attributes[1:]:
        total += weights.take(places)
    return total
