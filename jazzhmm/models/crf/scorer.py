"""From what is observed of a chart to its lattice, by the log-linear model."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from jazzhmm.arrays import Floats, Truths, read_only
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.models.crf.facts import Observed
from jazzhmm.models.crf.templates import Templates
from jazzhmm.models.crf.tying import ScoreTables, Tying
from jazzhmm.models.crf.weights import Weights
from jazzhmm.models.priors import Priors
from jazzhmm.models.rows import sum_rows
from jazzhmm.parsing.lattice import Lattice


class Columns(NamedTuple):
    """What the columns of a row of scores are for: the entries, an opening, a closing, and the combinators."""

    entries: tuple[str, ...]
    combinators: tuple[str, ...]
    nesting: Truths  # which entries an inner coordination may use

    @classmethod
    def of(cls, grammar: Grammar, combinators: Collection[str], nesting: Collection[str]) -> "Columns":
        nests = np.array([entry.base in nesting for entry in grammar.entries.values()])
        return cls(tuple(grammar.entries), tuple(combinators), read_only(nests))

    def lattice(self, observed: Observed, scores: Floats, neighbours: Floats, allowed: Truths | None = None) -> Lattice:
        """That with a row of `scores` for each chord. Its entries are ranked by their own scores alone."""
        count = len(self.entries)
        entries = np.ascontiguousarray(scores[:, :count])
        weights = np.exp(entries - entries.max(axis=1, keepdims=True))
        probabilities = weights / weights.sum(axis=1, keepdims=True)
        return Lattice(
            observed.runs.chords,
            self.entries,
            probabilities if allowed is None else probabilities * allowed,
            entries,
            pairs=neighbours[0],
            coordinations=neighbours[1],
            openings=scores[:, count],
            closings=scores[:, count + 1],
            contexts=observed.steps,
            combinators={name: scores[:, column] for column, name in enumerate(self.combinators, count + 2)},
            nesting=self.nesting,
        )


class Scorer(NamedTuple):
    """Weights laid out for one grammar. It never changes, so callers may share one."""

    templates: Templates
    columns: Columns
    tables: ScoreTables

    def lattice(self, observed: Observed, allowed: Truths | None = None) -> Lattice:
        """`allowed` (chords, entries) limits what is offered."""
        rows = self.templates.rows(observed.facts)
        scores = sum_rows(self.tables.rows, rows, np.ones(rows.shape))
        return self.columns.lattice(observed, scores, self.tables.neighbours, allowed)


@lru_cache(maxsize=8)
def make_scorer(weights: Weights, grammar: Grammar, priors: Priors) -> Scorer:
    tying = Tying(grammar, weights.templates, priors)
    rows, neighbours = tying.tables(tying.flat(weights.blocks))
    log_weights = [*priors.entries, 0, 0, *(log_weight for _, log_weight in priors.combinators)]
    rows[: weights.templates.first_rows[1]] += log_weights  # each chord takes just one row of a template
    columns = Columns.of(grammar, dict(priors.combinators), weights.nesting)
    return Scorer(weights.templates, columns, ScoreTables(read_only(rows), read_only(np.ascontiguousarray(neighbours))))
