"""The N best derivations in a chart, by Lawler's method, for both engines.

A derivation is a list of edges, each of which is chosen at a node that the edges before it lead to. Every derivation
but the best follows a better one up to some edge, takes another edge from the same node, and goes on in the best way.
"""

import heapq
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jazzhmm.arrays import Floats, Integers


def ranked_derivations(
    nodes: NDArray[np.integer[Any]],
    losses: Callable[[Integers], Floats],
    completed: Callable[[Integers], Integers],
    best_score: float,
    wanted: int,
) -> Iterator[tuple[Integers, float]]:
    """Up to `wanted` derivations in order, each with its score.

    nodes      the node at which each edge is chosen, in rising order
    losses     how much worse some edges are than the best at their nodes
    completed  the best derivation that starts with some edges
    """
    order = count()
    waiting = [(-best_score, next(order), np.empty(0, dtype=np.int64))]
    while waiting and wanted:
        cost, _, start = heapq.heappop(waiting)
        derivation = completed(start)
        yield derivation, -cost
        wanted -= 1
        if wanted:
            for loss, detour in _detours(nodes, losses, derivation, len(start), wanted):
                waiting.append((cost + loss, next(order), detour))
            waiting = heapq.nsmallest(wanted, waiting)


def _detours(
    nodes: NDArray[np.integer[Any]], losses: Callable[[Integers], Floats], derivation: Integers, start: int, wanted: int
) -> list[tuple[float, Integers]]:
    """The cheapest ways to leave a derivation from `start` on: what each loses, and its edges up to the new one."""
    visited = nodes[derivation[start:]]
    firsts, stops = np.searchsorted(nodes, visited), np.searchsorted(nodes, visited, side="right")
    sizes = stops - firsts
    edges = np.arange(sizes.sum()) + np.repeat(stops - np.cumsum(sizes), sizes)  # all those at the visited nodes
    places = np.repeat(np.arange(start, len(derivation)), sizes)  # where in the derivation each could be taken
    lost = np.where(edges == derivation[places], np.inf, losses(edges))
    cheapest = np.argsort(lost, kind="stable")[:wanted]
    return [(float(lost[i]), np.append(derivation[: places[i]], edges[i])) for i in cheapest if lost[i] < np.inf]
