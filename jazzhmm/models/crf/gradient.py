"""The gradient of the negative log-likelihood of a batch of instances.

A batch takes only some rows of the tables of scores, so only those are filled from the weights, and only their slopes
are handed back.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise, starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jazzhmm.arrays import Floats, Integers, Truths
from jazzhmm.jit import always_compiled, inner
from jazzhmm.models.crf.instances import Instance
from jazzhmm.models.crf.tying import ScoreTables, Tying
from jazzhmm.models.rows import spread_rows, sum_rows
from jazzhmm.parsing.lattice import Scores

_ROW_ATTRIBUTES, _PAIR_ATTRIBUTES = 4, 3


class _Places(NamedTuple):
    """As in `Tying`, but with the attributes last, and among the weights that training can move."""

    rows: NDArray[np.uint32]  # (rows, columns, attributes)
    pairs: NDArray[np.uint32]  # (2, E * E, attributes)
    leaps: NDArray[np.uint32]  # (2, 12, E * E)


class Gradient:
    """A function of the weights that can move, which are those of `tying` at the places `movable`.

    They are those that are `free` and that the instances bear on, in the order that the loops take them in. The first
    stands for all the others, and stays 0.
    """

    def __init__(self, tying: Tying, free: Truths, instances: Iterable[Instance]) -> None:
        taken = np.zeros(tying.rows.shape[1], dtype=bool)
        for instance in instances:
            taken[instance.rows] = True
        rows, pairs = np.moveaxis(tying.rows, 0, -1), np.moveaxis(tying.pairs, 0, -1)
        wanted = np.concatenate([rows[taken].ravel(), pairs.ravel(), tying.leaps.ravel()])
        self.movable = np.append(0, _distinct(wanted[free[wanted]], tying.size))

        numbers = np.zeros(tying.size, dtype=np.uint32)
        numbers[self.movable] = np.arange(len(self.movable))
        arrays = rows, pairs.reshape(2, -1, _PAIR_ATTRIBUTES), tying.leaps.reshape(2, 12, -1)
        self._places = _Places(*(np.ascontiguousarray(numbers[places]) for places in arrays))
        self._tables = ScoreTables(np.zeros(rows.shape[:2]), np.zeros(tying.leaps.shape))
        self._slopes = ScoreTables(np.zeros(rows.shape[:2]), np.zeros(tying.leaps.shape))

    def add(self, weights: Floats, batch: Sequence[Instance], amounts: Floats, gradient: Floats) -> None:
        """`amounts` (chords, templates) has how much of each template to take at each chord of the batch."""
        rows = np.concatenate([instance.rows for instance in batch])
        taken = _fill_tables(weights, *self._places, rows, amounts, *self._tables)
        scores, count = sum_rows(self._tables.rows, rows, amounts), self._tables.neighbours.shape[-1]
        entries, events = scores[:, :count].copy(), scores[:, count:].copy()
        by_entry, by_event = np.zeros(entries.shape), np.zeros(events.shape)
        neighbours, by_neighbours = tuple(self._tables.neighbours), tuple(self._slopes.neighbours)

        bounds = accumulate((len(instance.rows) for instance in batch), initial=0)
        for instance, part in zip(batch, starmap(slice, pairwise(bounds)), strict=True):
            instance.add_slopes(
                Scores(entries[part], events[part], *neighbours), Scores(by_entry[part], by_event[part], *by_neighbours)
            )
        spread_rows(self._slopes.rows, rows, amounts, np.concatenate((by_entry, by_event), axis=1))
        _hand_back(gradient, *self._places, taken, *self._slopes)


def _distinct(places: Integers, size: int) -> Integers:
    """Each once, still in their order. `np.unique` would take ten times as long."""
    order, seen_at = np.arange(len(places)), np.empty(size, dtype=np.int64)
    seen_at[places] = order
    return places.compress(seen_at[places] == order)


@always_compiled
def _fill_tables(
    weights: Floats,
    row_places: NDArray[np.uint32],
    pair_places: NDArray[np.uint32],
    leap_places: NDArray[np.uint32],
    rows: Integers,
    amounts: Floats,
    row_scores: Floats,
    neighbours: Floats,
) -> Integers:
    """As `Tying.tables`, but only for the rows that the batch takes some amount of. It gives those."""
    is_taken = np.zeros(len(row_scores), dtype=np.bool_)
    for chord in range(len(rows)):
        for template in range(rows.shape[1]):
            is_taken[rows[chord, template]] |= amounts[chord, template] != 0
    taken = np.flatnonzero(is_taken)
    for row in taken:
        _gather(weights, row_places[row], _ROW_ATTRIBUTES, row_scores[row])

    pairs = np.empty(pair_places.shape[1])
    for move in range(2):
        _gather(weights, pair_places[move], _PAIR_ATTRIBUTES, pairs)
        for interval in range(12):
            scores, leaps = neighbours[move, interval].ravel(), leap_places[move, interval]
            for pair in range(len(pairs)):
                scores[pair] = pairs[pair] + weights[leaps[pair]]
    return taken


@always_compiled
def _hand_back(
    gradient: Floats,
    row_places: NDArray[np.uint32],
    pair_places: NDArray[np.uint32],
    leap_places: NDArray[np.uint32],
    taken: Integers,
    by_row: Floats,
    by_neighbours: Floats,
) -> None:
    """The transpose of `_fill_tables`. It leaves the slopes by the scores at 0, for the next batch."""
    for row in taken:
        _scatter(gradient, row_places[row], _ROW_ATTRIBUTES, by_row[row])

    by_pair = np.zeros(pair_places.shape[1])
    for move in range(2):
        for interval in range(12):
            slopes, leaps = by_neighbours[move, interval].ravel(), leap_places[move, interval]
            for pair in range(len(by_pair)):
                if slopes[pair]:
                    by_pair[pair] += slopes[pair]
                    gradient[leaps[pair]] += slopes[pair]
                    slopes[pair] = 0
        _scatter(gradient, pair_places[move], _PAIR_ATTRIBUTES, by_pair)
    gradient[0] = 0


@inner
def _gather(weights: Floats, places: NDArray[np.uint32], attributes: int, scores: Floats) -> None:
    for column in range(len(scores)):
        score = 0.0
        for attribute in range(attributes):
            score += weights[places[column, attribute]]
        scores[column] = score


@inner
def _scatter(gradient: Floats, places: NDArray[np.uint32], attributes: int, slopes: Floats) -> None:
    for column in range(len(slopes)):
        slope, slopes[column] = slopes[column], 0
        for attribute in range(attributes):
            gradient[places[column, attribute]] += slope
