"""The trellis: an exact left-to-right chart, linear in the tune's length, for grammars whose combinators are local.

It holds each reading once, as a path. build.py explains its terms.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from jazzhmm.arrays import Floats, Integers
from jazzhmm.ccg.annotations import Annotation
from jazzhmm.ccg.categories import FORWARD
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.ccg.readings import Reading
from jazzhmm.ccg.signs import Sign
from jazzhmm.parsing.lattice import Lattice, Scores
from jazzhmm.parsing.ranking import ranked_derivations
from jazzhmm.parsing.trellis.build import CLOSES, DESTINATION, LINK, MOVES, OPENS, SOURCE
from jazzhmm.parsing.trellis.inference import complete_path, viterbi
from jazzhmm.parsing.trellis.layout import Layout
from jazzhmm.parsing.trellis.scoring import add_marginals, count_uses


class Trellis:
    """A `ParseChart` for a grammar that has no misfits."""

    def __init__(self, grammar: Grammar, lattice: Lattice) -> None:
        self._grammar, self._lattice = grammar, lattice
        self._uses, self._edges = layout = Layout.of(grammar, lattice)
        self._link_scores, self._posteriors, self.total = layout.weigh(lattice.arrays[0])

    def marginals(self) -> Floats:
        found = np.zeros((*self._lattice.scores.shape, 2))
        add_marginals(self._uses, self._posteriors, found)
        return found

    def add_expectations(self, counts: Scores) -> None:
        count_uses(self._uses, self._posteriors, counts)

    def ranked(self, wanted: int) -> Iterator[tuple[Reading, float]]:
        edges, link_scores = self._edges, self._link_scores
        rows = edges.rows[:, : edges.first_edge[-1]]
        best = np.empty(edges.first_node[-1])
        viterbi(edges, link_scores, best)

        def losses(some: Integers) -> Floats:
            by_them = link_scores[rows[LINK, some]] + best[rows[DESTINATION, some]]
            return np.asarray(best[rows[SOURCE, some]] - by_them)

        def completed(start: Integers) -> Integers:
            path = np.empty(len(self._lattice.chords) + 1, dtype=np.int64)
            path[: len(start)] = start
            complete_path(edges, link_scores, best, path, len(start))
            return path

        for path, score in ranked_derivations(rows[SOURCE], losses, completed, float(best[0]), wanted):
            yield self._reading(path), score

    def _reading(self, path: Integers) -> Reading:
        links = self._edges.rows[LINK].take(path[1:])  # the first only enters the tune
        categories, _, moves = self._uses.links.take(links, axis=1)
        choices = _annotations(self._grammar)
        annotations = tuple([choices[number] for number in (MOVES * categories + moves).tolist()])
        target = self._silent_target(categories[-1], annotations[-1].entry)
        return Reading(self._grammar, self._lattice.chords, annotations, target)

    def _silent_target(self, lexical: int, entry: str) -> Sign | None:
        """The tonic that the last chord awaits, if it ends the tune open."""
        root = self._lattice.chords[-1].root or 0
        category = self._grammar.lexical.categories[root][lexical]
        if category.kind != FORWARD:
            return None
        targets = self._grammar.targets[root][entry]
        return next(sign for sign in targets if sign.category.first.root == category.second.root)


@lru_cache(maxsize=8)
def _annotations(grammar: Grammar) -> list[Annotation]:
    """What each lexical category with each move says of its chord."""
    names = list(grammar.entries)
    return [
        Annotation(names[entry], closes=1 if move & CLOSES else 0, opens=bool(move & OPENS))
        for entry in grammar.lexical.owners
        for move in range(MOVES)
    ]
