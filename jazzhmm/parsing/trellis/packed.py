"""A trellis that is laid out once and scored many times, as training needs.

It counts what `Trellis.add_expectations` does, in far less time. Its loops take a layer at a time, as slices with
unsigned indices, and multiply by 0 or 1 in place of a branch. Training magnifies rounding errors, so adding in another
order moves the weights that are learnt, by about a ten-thousandth.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jazzhmm.arrays import Floats, Integers
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.jit import always_compiled, inner
from jazzhmm.parsing.lattice import CLOSING, OPENING, Lattice, Scores
from jazzhmm.parsing.parser import _fits_trellis
from jazzhmm.parsing.trellis import _MODERATE, _lay_out_by_loops, _layers
from jazzhmm.parsing.trellis.build import CLOSES, FIRST, MOVE, MOVES, OPENS, SECOND

_NODE, _EDGE, _LINK, _LINK_STOP, _CONTEXT = range(5)  # the columns of `Packed.layers`
_OPENS, _CLOSES = (np.array([1.0 if move & bit else 0.0 for move in range(MOVES)]) for bit in (OPENS, CLOSES))

Rows = NDArray[np.unsignedinteger[Any]]


class Packed(NamedTuple):
    """For n chords. build.py explains the terms, and the order of the links and edges."""

    layers: Integers  # (n + 3, 5) each one's first node, edge and link, the link after its last, and its context
    links: Rows  # (3, links) the lattice's entry at each end, and the move
    edges: Rows  # (3, edges) the source, the destination and the link
    coordination: int  # the column of `Scores.events` for the combinator that coordinates, or -1

    @property
    def size(self) -> int:
        """In bytes."""
        return self.layers.nbytes + self.links.nbytes + self.edges.nbytes

    def add_expectations(self, scores: Scores, counts: Scores) -> None:
        """The scores must be finite. The exponentials are numpy's, which are several times as quick as numba's."""
        layers, links, edges, coordination = self
        link_scores = np.empty(links.shape[1])
        if _score_links(layers, links, coordination, *scores, link_scores) < _MODERATE:
            posteriors = _link_posteriors(layers, edges, np.exp(link_scores))
        else:
            by_edge = np.exp(_edge_log_posteriors(layers, edges, link_scores))
            posteriors = np.bincount(edges[2], by_edge, minlength=len(link_scores)).astype(float)
        _count_uses(layers, links, coordination, posteriors, *counts)


def pack(grammar: Grammar, lattice: Lattice) -> Packed | None:
    """That of the entries which a lattice offers, or None if it needs CKY. It raises if there is no reading."""
    if not _fits_trellis(grammar, lattice):
        return None
    offers, (_, contexts) = lattice.offers(grammar), lattice.arrays
    links, stops, (edges, first_node, first_edge) = _lay_out_by_loops(
        grammar.moves.arrays, _layers(grammar, lattice, offers)
    )
    layers = np.zeros((len(first_node), 5), dtype=np.int64)
    layers[:, _NODE], layers[:-1, _EDGE] = first_node, first_edge
    layers[:-2, _LINK], layers[:-1, _LINK_STOP] = stops[1:], stops
    layers[1 : len(contexts) + 1, _CONTEXT] = contexts

    entries = np.append(offers.columns, 0).astype(np.uint16)  # any will do for the ends of the tune
    ends = np.array([entries.take(links[:, FIRST]), entries.take(links[:, SECOND]), links[:, MOVE]])
    index = np.uint16 if max(len(links), first_node[-1]) < 2**16 else np.uint32
    return Packed(layers, ends, edges[:, : first_edge[-1]].astype(index), lattice.event_of(grammar.moves.coordination))


@always_compiled
def _score_links(
    layers: Integers,
    links: Rows,
    coordination: int,
    entries: Floats,
    events: Floats,
    pairs: Floats,
    coordinations: Floats,
    link_scores: Floats,
) -> float:
    """Write each link's score, and give the size of the largest."""
    link_scores[layers[0, _LINK] :] = 0
    largest = 0.0
    for chord in range(len(entries)):
        _, _, start, stop, context = layers[chord + 1]
        firsts, seconds, moves = _between(links, start, stop)
        found, alone = link_scores[start:stop], entries[chord]
        paired, conjoined = pairs[context], coordinations[context]
        opening, closing = events[chord, OPENING], events[chord, CLOSING]
        joining = events[chord, coordination] if coordination >= 0 else 0.0
        has_next = 1.0 if chord < len(entries) - 1 else 0.0
        for link in range(len(found)):
            first, second = firsts[link], seconds[link]
            opens, closes = _OPENS[moves[link]], _CLOSES[moves[link]]
            score = alone[first] + has_next * paired[first, second]
            score = score + opens * (opening + conjoined[first, second]) + opens * joining + closes * closing
            found[link], largest = score, max(largest, abs(score))
    return largest


@always_compiled
def _count_uses(
    layers: Integers,
    links: Rows,
    coordination: int,
    posteriors: Floats,
    entries: Floats,
    events: Floats,
    pairs: Floats,
    coordinations: Floats,
) -> None:
    """The transpose of `_score_links`: add each link's posterior to the count of every score that it uses."""
    for chord in range(len(entries) - 1, -1, -1):
        _, _, start, stop, context = layers[chord + 1]
        firsts, seconds, moves = _between(links, start, stop)
        shares, alone = posteriors[start:stop], entries[chord]
        paired, conjoined = pairs[context], coordinations[context]
        opening = closing = 0.0
        has_next = 1.0 if chord < len(entries) - 1 else 0.0
        for link in range(len(shares)):
            first, second, share = firsts[link], seconds[link], shares[link]
            opens, closes = _OPENS[moves[link]], _CLOSES[moves[link]]
            alone[first] += share
            paired[first, second] += has_next * share
            conjoined[first, second] += opens * share
            opening += opens * share
            closing += closes * share
        events[chord, OPENING] += opening
        events[chord, CLOSING] += closing
        if coordination >= 0:
            events[chord, coordination] += opening


@always_compiled
def _link_posteriors(layers: Integers, edges: Rows, weights: Floats) -> Floats:
    """By forward-backward. Each node's two sums are rescaled in each layer."""
    first_node, first_edge, last = layers[:, _NODE], layers[:, _EDGE], len(layers) - 2
    forward, backward, posteriors = np.zeros(first_node[-1]), np.zeros(first_node[-1]), np.zeros(len(weights))
    forward[0] = 1.0
    for layer in range(last):
        sources, destinations, links = _between(edges, first_edge[layer], first_edge[layer + 1])
        for edge in range(len(links)):
            forward[destinations[edge]] += forward[sources[edge]] * weights[links[edge]]
        reached = forward[first_node[layer + 1] : first_node[layer + 2]]
        _scale(reached, 1 / reached.sum())

    backward[first_node[last] :] = forward[first_node[last] :]
    for layer in range(last - 1, -1, -1):
        sources, destinations, links = _between(edges, first_edge[layer], first_edge[layer + 1])
        for edge in range(len(links)):
            source, link = sources[edge], links[edge]
            onward = weights[link] * backward[destinations[edge]]
            backward[source] += onward
            posteriors[link] += forward[source] * onward
        shares = posteriors[layers[layer, _LINK] : layers[layer, _LINK_STOP]]
        scale = 1 / shares.sum()
        _scale(shares, scale)
        _scale(backward[first_node[layer] : first_node[layer + 1]], scale)
    return posteriors


@always_compiled
def _edge_log_posteriors(layers: Integers, edges: Rows, link_scores: Floats) -> Floats:
    """By forward-backward in logs, which is slower, but right for scores of any size."""
    first_node, first_edge, last = layers[:, _NODE], layers[:, _EDGE], len(layers) - 2
    forward, backward = np.full(first_node[-1], -np.inf), np.full(first_node[-1], -np.inf)
    forward[0] = backward[first_node[last] :] = 0.0
    for edge in range(edges.shape[1]):
        source, destination, link = edges[0, edge], edges[1, edge], edges[2, edge]
        forward[destination] = _log_add(forward[destination], forward[source] + link_scores[link])

    found = np.empty(edges.shape[1])
    for layer in range(last - 1, -1, -1):
        sources, destinations, links = _between(edges, first_edge[layer], first_edge[layer + 1])
        shares, total = found[first_edge[layer] : first_edge[layer + 1]], -np.inf
        for edge in range(len(links)):
            source, score, onward = sources[edge], link_scores[links[edge]], backward[destinations[edge]]
            backward[source] = _log_add(backward[source], score + onward)
            shares[edge] = forward[source] + score + onward
            total = _log_add(total, shares[edge])
        shares -= total
    return found


@inner
def _log_add(first: float, second: float) -> float:
    """Most terms are too small to change the sum at all."""
    larger, smaller = max(first, second), min(first, second)
    if smaller == -np.inf or (smaller < larger - 40 and abs(larger) >= 1):
        return larger
    return float(np.logaddexp(first, second))


@inner
def _between(rows: Rows, start: int, stop: int) -> tuple[Rows, Rows, Rows]:
    return rows[0][start:stop], rows[1][start:stop], rows[2][start:stop]


@inner
def _scale(values: Floats, factor: float) -> None:
    """Quicker than numba's `*=`."""
    for place in range(len(values)):
        values[place] *= factor
