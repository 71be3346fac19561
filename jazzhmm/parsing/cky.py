"""The chart parser: CKY over a compiled grammar, fed by adaptive supertagging."""

import math
from time import monotonic
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jazzhmm.ccg.categories import ATOMIC
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.ccg.signs import Sign, assemble
from jazzhmm.ccg.tables import Tables
from jazzhmm.errors import CombinationError, quoted
from jazzhmm.options import ParserOptions
from jazzhmm.parsing import kernel
from jazzhmm.parsing.kernel import BEST, CATEGORY, LEFT, NO_RULE, RIGHT, RULE, TO_END, TOTAL, Pruning, Store, Tags
from jazzhmm.parsing.lattice import Floats, Lattice, log

MAX_ITEMS = 20_000_000
_CHORDS_BETWEEN_CHECKS = 16


class Parse(NamedTuple):
    """The best reading with its log score, and the log of the summed scores of all that the chart held.

    Where there is no full parse, `sign` is None and `failure` says why the parser gave up.
    """

    sign: Sign | None
    score: float = -np.inf
    total: float = -np.inf
    failure: str = ""


class _LimitError(Exception):
    pass


def parse(grammar: Grammar, lattice: Lattice, options: ParserOptions | None = None) -> Parse:
    """Offer the lattice's entries batch by batch, and return the best reading of the first that has one."""
    options = options or ParserOptions()
    tables = grammar.tables
    tags = _tags(grammar, lattice)
    deadline = None
    for batch in lattice.batches(options.ratio, options.floor):
        chart = _Chart(tables, tags._replace(offered=tags.offered & batch[:, tags.columns]), options)
        deadline = deadline or chart.ready() + options.time_limit
        try:
            chart.fill(deadline)
        except _LimitError as limit:
            return Parse(None, failure=f"the parser reached its {limit}")
        if len(goals := chart.goals()):
            best, total = chart.store.weights[goals, BEST], chart.store.weights[goals, TOTAL]
            sign = chart.sign(goals[best.argmax()])
            return Parse(sign, float(best.max()), float(np.logaddexp.reduce(total)))
    return Parse(None, failure="no reading above the floor" if options.floor else "the grammar has no reading")


def _tags(grammar: Grammar, lattice: Lattice) -> Tags:
    """The lattice in the grammar's terms, offering each chord only the entries of its classes."""
    tables = grammar.tables
    if unknown := sorted({*lattice.entries} - grammar.entries.keys()):
        raise CombinationError(f"the lattice has an entry, {quoted(unknown[0])}, that the grammar does not")
    numbers = {name: number for number, name in enumerate(lattice.entries)}
    columns = np.array([numbers.get(name, -1) for name in grammar.entries])[tables.arrays.lexical_entry]
    fitting = np.array([tables.fitting[chord.quality] for chord in lattice.chords])
    best = lattice.probabilities.max(axis=1, keepdims=True)
    return Tags(
        np.array([chord.root or 0 for chord in lattice.chords]),
        columns,
        fitting & (columns >= 0) & (lattice.scores[:, columns] > -np.inf),
        np.array(lattice.scores, dtype=float, order="C"),
        np.ascontiguousarray(log(lattice.probabilities / np.where(best > 0, best, 1))),
        _by_position(lattice.pairs, lattice),
        _by_position(lattice.coordinations, lattice),
    )


def _by_position(scores: Floats | float, lattice: Lattice) -> Floats:
    varies = np.ndim(scores) == 3 and np.shape(scores)[0] != 1
    table = np.empty((len(lattice.chords) - 1 if varies else 1, len(lattice.entries), len(lattice.entries)))
    table[:] = scores
    return table


class _Chart:
    def __init__(self, tables: Tables, tags: Tags, options: ParserOptions) -> None:
        self.tables, self.tags = tables, tags
        self.pruning = Pruning(int(options.beam), math.log(options.threshold) if options.threshold else -math.inf)
        n = len(tags.roots)
        self.store = Store(
            np.empty((64 * n, 8), dtype=np.int32),
            np.empty((64 * n, 3)),
            np.zeros((n, min(int(options.width), n) + 1, 2), dtype=np.int32),
            np.full(len(tables.categories), -1, dtype=np.int32),
        )

    def ready(self) -> float:
        """The time once the kernel is loaded. Compiling it does not count against a tune."""
        kernel.fill(self.tables.arrays, self.tags, self.store, self.pruning, -1, 0, 0)
        return monotonic()

    def fill(self, deadline: float) -> None:
        chord, used = len(self.tags.roots) - 1, 0
        while chord >= 0:
            if monotonic() > deadline:
                raise _LimitError("time limit")
            stop = max(0, chord + 1 - _CHORDS_BETWEEN_CHECKS)
            chord, used = kernel.fill(self.tables.arrays, self.tags, self.store, self.pruning, chord, stop, used)
            if chord >= stop:
                self._grow(used)
            elif self._dead(chord):
                return

    def _dead(self, chord: int) -> bool:
        """Whether every parse has died out, so that nothing from `chord` back can reach the end."""
        within_reach = self.store.cells[chord + 1 : chord + self.store.cells.shape[1], TO_END]
        return bool((within_reach[:, 0] == within_reach[:, 1]).all())

    def _grow(self, used: int) -> None:
        items, weights = self.store.items, self.store.weights
        if len(items) >= MAX_ITEMS:
            raise _LimitError(f"limit of {MAX_ITEMS:,} chart items")
        size = min(4 * len(items), MAX_ITEMS)
        self.store = self.store._replace(items=np.empty((size, 8), np.int32), weights=np.empty((size, 3)))
        self.store.items[:used], self.store.weights[:used] = items[:used], weights[:used]

    def goals(self) -> NDArray[np.int64]:
        """The full parses: atomic items over the whole tune."""
        whole = np.arange(*self.store.cells[0, TO_END], dtype=np.int64)
        return np.extract(self.tables.arrays.kind[self.store.items[whole, CATEGORY]] == ATOMIC, whole)

    def sign(self, goal: int) -> Sign:
        """An item's best derivation. Only now are meanings built."""
        nodes = []
        pending = [goal]
        while pending:
            nodes.append(node := self.store.items[pending.pop()].tolist())
            if node[RULE] != NO_RULE:
                pending += node[LEFT], node[RIGHT]
        roots = iter(self.tags.roots.tolist())
        categories, rules, entries = self.tables.categories, self.tables.rules, self.tables.entries
        return assemble(
            (categories[node[CATEGORY]], entries[node[LEFT]], entries[node[LEFT]].forms[next(roots)])
            if node[RULE] == NO_RULE
            else (categories[node[CATEGORY]], rules[node[RULE]], None)
            for node in reversed(nodes)
        )
