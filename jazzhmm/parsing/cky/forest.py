"""The readings that CKY's chart holds: their sum, the probabilities of their parts, and the best of them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from jazzhmm.arrays import Floats, Integers
from jazzhmm.ccg.categories import Category
from jazzhmm.ccg.forms import Form
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.ccg.readings import Reading
from jazzhmm.ccg.signs import Origin, assemble
from jazzhmm.options import ParserOptions
from jazzhmm.parsing.cky.loops import NONE, TARGETS
from jazzhmm.parsing.cky.outside import add_expectations
from jazzhmm.parsing.cky.search import CkyChart, Search
from jazzhmm.parsing.lattice import Lattice, Scores
from jazzhmm.parsing.ranking import ranked_derivations
from jazzhmm.parsing.results import NO_READING, NoParseError

_TRIES = 10  # derivations to look at for each reading wanted, as a weak normal form leaves several of one reading

# A sum needs more of the chart than a best reading does. With these, the default options come close to the trellis.
_WIDER_BEAM, _LOWER_THRESHOLD = 4, 100


class Forest:
    """A `ParseChart` for any grammar.

    A derivation is a list of *choices*: a goal, and then an edge for each item that has parts, from the top down and
    from right to left. The goals are numbered first, and then the edges.
    """

    def __init__(self, grammar: Grammar, lattice: Lattice, chart: CkyChart) -> None:
        if not len(chart.goals):
            raise NoParseError(NO_READING)
        self._grammar, self._lattice, self._chart = grammar, lattice, chart
        self.total = float(np.logaddexp.reduce(chart.items["inside"][chart.goals]))

    @classmethod
    def of(cls, grammar: Grammar, lattice: Lattice, options: ParserOptions) -> "Forest":
        """That of a whole lattice."""
        wider = replace(
            options, beam=min(options.beam * _WIDER_BEAM, 1_000_000), threshold=options.threshold / _LOWER_THRESHOLD
        )
        return cls(grammar, lattice, CkyChart(Search.of(grammar, lattice, wider, whole=True)))

    def add_expectations(self, counts: Scores) -> None:
        self._outside(counts)

    def marginals(self) -> Floats:
        counts = self._chart.tags.scores.zeros()
        openings = self._outside(counts)
        return np.stack([counts.entries - openings, openings], axis=2)

    def _outside(self, counts: Scores) -> Floats:
        chart, coordinates = self._chart, self._grammar.tables.arrays.coordinates
        posteriors, openings = np.zeros(len(chart.items)), np.zeros(counts.entries.shape)
        posteriors[chart.goals] = np.exp(chart.items["inside"][chart.goals] - self.total)
        add_expectations(chart.items, chart.edges, chart.tags, coordinates, posteriors, counts, openings)
        return openings

    def ranked(self, wanted: int) -> Iterator[tuple[Reading, float]]:
        if wanted == 1:
            yield self._reading(self._completed([])), self._best_score
            return
        seen = set()
        for choices, score in self._derivations(_TRIES * wanted):
            reading = self._reading(choices)
            identity = tuple(entry for entry, _, _ in reading.annotations), reading.derivation.interpret()
            if identity not in seen:
                seen.add(identity)
                yield reading, score
            if len(seen) == wanted:
                return

    @cached_property
    def _best_score(self) -> float:
        return float(self._chart.items["best"][self._chart.goals].max())

    def _derivations(self, wanted: int) -> Iterator[tuple[list[int], float]]:
        """`ranked_derivations` needs the choices in order of their items, so they are renumbered for it."""
        goals, edges, best = self._chart.goals, self._chart.edges, self._chart.items["best"]
        items = np.append(np.full(len(goals), NONE), edges["item"])
        by_edge = best[edges["item"]] - (best[edges["left"]] + best[edges["right"]] + edges["score"])
        losses = np.append(self._best_score - best[goals], by_edge)
        order = np.argsort(items, kind="stable")
        places = np.argsort(order)

        def completed(start: Integers) -> Integers:
            return places[self._completed(order[start].tolist())]

        found = ranked_derivations(items[order], losses[order].take, completed, self._best_score, wanted)
        return ((order[derivation].tolist(), score) for derivation, score in found)

    def _completed(self, start: list[int]) -> list[int]:
        """The best derivation that starts with these choices."""
        goals, items, edges = self._chart.goals, self._chart.items, self._chart.edges
        best_edges, lefts, rights = items["edge"], edges["left"], edges["right"]
        choices = start or [int(items["best"][goals].argmax())]
        pending, place = [goals[choices[0]]], 1
        while pending:
            best_edge = best_edges[pending.pop()]
            if best_edge != NONE:
                if place == len(choices):
                    choices.append(len(goals) + int(best_edge))
                edge = choices[place] - len(goals)
                pending += lefts[edge], rights[edge]
                place += 1
        return choices

    def _reading(self, choices: list[int]) -> Reading:
        """Only now are meanings built."""
        goals, tables = self._chart.goals, self._grammar.tables
        categories, best_edges = self._chart.items["category"], self._chart.items["edge"]
        edges = iter(self._chart.edges[np.array(choices[1:], dtype=np.int64) - len(goals)].tolist())
        nodes: list[tuple[int, int]] = []  # each one's item and rule
        pending = [goals[choices[0]]]
        while pending:
            item, rule = pending.pop(), NONE
            if best_edges[item] != NONE:
                _, _, left, right, rule = next(edges)
                pending += left, right
            nodes.append((item, rule))

        steps: list[tuple[Category, Origin, Form | None]] = []
        chords, lexical = iter(self._lattice.chords), self._chart.items["lexical"]
        for item, rule in reversed(nodes):
            category = tables.categories[categories[item]]
            if rule != NONE:
                steps.append((category, tables.rules[rule], None))
            elif item >= TARGETS:
                entry, root = tables.entries[lexical[item]], next(chords).root or 0
                steps.append((category, entry, entry.forms[root]))
            else:  # the silent target that the last chord awaits
                target = next(sign for sign in self._grammar.targets[root][entry.name] if sign.category == category)
                steps.append((category, target.origin, target.meaning))
        return Reading.derived(self._grammar, self._lattice.chords, assemble(steps))
