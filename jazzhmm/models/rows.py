"""Summing rows of weights for each chord, which both learnt models do, and its gradient."""

import numpy as np

from jazzhmm.arrays import Floats, Integers
from jazzhmm.jit import compiled, compiled_or


def _sum_rows_by_arrays(table: Floats, rows: Integers, amounts: Floats) -> Floats:
    sums = np.zeros((len(rows), table.shape[1]))
    for template in range(rows.shape[1]):
        sums += amounts[:, template, None] * table[rows[:, template]]
    return sums


@compiled_or(_sum_rows_by_arrays)
def sum_rows(table: Floats, rows: Integers, amounts: Floats) -> Floats:
    """For each chord, the sum of some amount of each of its rows."""
    sums = np.zeros((len(rows), table.shape[1]))
    for template in range(rows.shape[1]):
        for i in range(len(rows)):
            row, amount = np.uint64(rows[i, template]), amounts[i, template]  # unsigned, as it cannot count back
            if amount:
                for column in range(table.shape[1]):
                    sums[i, column] += amount * table[row, column]
    return sums


@compiled
def spread_rows(table: Floats, rows: Integers, amounts: Floats, sums: Floats) -> None:
    """The transpose of `sum_rows`: add some amount of each chord's sums to each of its rows."""
    for i in range(len(rows)):
        for template in range(rows.shape[1]):
            row, amount = rows[i, template], amounts[i, template]
            if amount:
                for column in range(table.shape[1]):
                    table[row, column] += amount * sums[i, column]
