"""Filling CKY's chart for one lattice, within limits of time and memory."""

import math
from time import monotonic
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jazzhmm.arrays import Integers, Truths, log
from jazzhmm.ccg.categories import ATOMIC
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.ccg.tables import Tables
from jazzhmm.options import ParserOptions
from jazzhmm.parsing.cky.loops import EDGE, EDGES, ITEM, ITEMS, NONE, TARGETS, TO_END, Pruning, Store, Tags, fill
from jazzhmm.parsing.lattice import Lattice
from jazzhmm.parsing.results import NoParseError

MAX_ITEMS = 20_000_000  # and as many edges
_ROOM = 256  # for each chord's items and edges, at first
_CHORDS_BETWEEN_CHECKS = 16


class LimitError(NoParseError):
    """The search ran out of time or of room."""


class Search(NamedTuple):
    """A lattice made ready for CKY, with the limits on its search. `deadline` is a time by `monotonic`."""

    tables: Tables
    tags: Tags
    pruning: Pruning
    width: int
    deadline: float

    @classmethod
    def of(cls, grammar: Grammar, lattice: Lattice, options: ParserOptions, whole: bool) -> "Search":
        """A `whole` search is for the readings that the trellis would hold, and keeps what it needs to sum them."""
        tags, tables = _tags(grammar, lattice), grammar.tables
        least_merit = math.log(options.threshold) if options.threshold else -math.inf
        pruning = Pruning(int(options.beam), least_merit, limits_nesting=whole, keeps_edges=whole)
        # Filling no cells loads the loops, so that compiling them does not count against the tune.
        fill(tables.arrays, tags, _store(tables, 0, 0), pruning, -1, 0)
        return cls(tables, tags, pruning, min(int(options.width), len(tags.roots)), monotonic() + options.time_limit)

    def among(self, entries: Truths) -> "Search":
        """The same search over only some of each chord's entries."""
        return self._replace(tags=self.tags._replace(offered=self.tags.offered & entries[:, self.tags.columns]))


class CkyChart:
    """The `items` and `edges` that a search finds. `goals` are the full parses: atomic items over the whole tune."""

    def __init__(self, search: Search) -> None:
        tables, self.tags, pruning, width, deadline = search
        store = _store(tables, len(self.tags.roots), width)
        chord = len(self.tags.roots) - 1
        while chord >= 0 and not _is_dead(store, chord):
            if monotonic() > deadline:
                raise LimitError("the parser reached its time limit")
            stop = max(0, chord + 1 - _CHORDS_BETWEEN_CHECKS)
            chord = fill(tables.arrays, self.tags, store, pruning, chord, stop)
            if chord >= stop:
                store = _larger(store)

        self.items, self.edges = store.items[: store.used[ITEMS]], store.edges[: store.used[EDGES]]
        whole = np.arange(*store.cells[0, TO_END], dtype=np.int64)
        self.goals: Integers = whole[tables.arrays.kind[self.items["category"][whole]] == ATOMIC]


def _tags(grammar: Grammar, lattice: Lattice) -> Tags:
    roots, columns, offered = lattice.offers(grammar)
    best = lattice.probabilities.max(axis=1, keepdims=True)
    merits = np.ascontiguousarray(log(lattice.probabilities / np.where(best > 0, best, 1)))
    targets = np.zeros((len(lattice.entries), TARGETS), dtype=bool)
    for column, name in enumerate(lattice.entries):
        for target in grammar.targets[roots[-1]].get(name, ()):
            targets[column, target.category.first.root] = True
    nests = np.ones(len(lattice.entries), dtype=bool) if lattice.nesting is None else lattice.nesting.copy()
    events = np.array([lattice.event_of(name) for name in grammar.combinators], dtype=np.int64)
    scores, contexts = lattice.arrays
    return Tags(roots, columns, offered, merits, targets, nests, events, contexts, scores)


def _store(tables: Tables, chords: int, width: int) -> Store:
    """One that holds only the silent targets."""
    room = min(_ROOM * chords + TARGETS, MAX_ITEMS)
    items, cells = np.empty(room, dtype=ITEM), np.zeros((chords + 1, width + 1, 2), dtype=np.int32)
    targets = items[:TARGETS]
    targets[:] = 0
    targets["category"], targets["shape"], targets["edge"] = tables.tonics, ATOMIC, NONE
    targets["start"] = targets["stop"] = chords
    cells[chords, TO_END] = 0, TARGETS
    latest = np.full(len(tables.categories), NONE, dtype=np.int32)
    return Store(items, np.empty(room, dtype=EDGE), np.array([TARGETS, 0]), cells, latest)


def _larger(store: Store) -> Store:
    if len(store.items) >= MAX_ITEMS:
        raise LimitError(f"the parser reached its limit of {MAX_ITEMS:,} chart items")

    def grown(rows: NDArray[Any], used: int) -> NDArray[Any]:
        more = np.empty(min(4 * len(rows), MAX_ITEMS), dtype=rows.dtype)
        more.view(np.uint8)[: used * rows.itemsize] = rows[:used].view(np.uint8)  # far quicker than field by field
        return more

    return store._replace(items=grown(store.items, store.used[ITEMS]), edges=grown(store.edges, store.used[EDGES]))


def _is_dead(store: Store, chord: int) -> bool:
    """Whether every parse has died out, so that nothing from `chord` back can reach the end."""
    within_reach = store.cells[chord + 1 : chord + store.cells.shape[1], TO_END]
    return bool((within_reach[:, 0] == within_reach[:, 1]).all())
