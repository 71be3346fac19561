"""A trellis without its scores. Parsing scores one once, and training scores it again in every pass."""

from typing import NamedTuple

import numpy as np

from jazzhmm.arrays import Floats
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.ccg.moves import MoveArrays
from jazzhmm.jit import is_compiling
from jazzhmm.parsing.lattice import Lattice, Offers, Scores
from jazzhmm.parsing.results import NO_READING, NoParseError
from jazzhmm.parsing.trellis.build import FULL, LINK, MOVES, Edges, Layers, Links, find_edges, find_links, find_reach
from jazzhmm.parsing.trellis.build_arrays import lay_out_by_arrays
from jazzhmm.parsing.trellis.inference import forward_backward, forward_backward_in_logs
from jazzhmm.parsing.trellis.scoring import Uses, count_uses, score_links

# Room for each chord's links and edges at first. That is enough for nearly every tune under the packaged grammar.
_LINKS, _EDGES = 320, 1200
_MODERATE = 25  # the exponentials of scores beyond this may overflow or vanish


class Weighed(NamedTuple):
    """Each link's score and its posterior probability, and the log of the summed weights of all paths."""

    link_scores: Floats
    posteriors: Floats
    total: float


class Layout(NamedTuple):
    uses: Uses
    edges: Edges

    @classmethod
    def of(cls, grammar: Grammar, lattice: Lattice) -> "Layout":
        """That of the entries which a lattice offers. It raises `NoParseError` if they have no reading."""
        offers, (_, contexts) = lattice.offers(grammar), lattice.arrays
        lay_out = _lay_out_by_loops if is_compiling() else lay_out_by_arrays
        links, edges = lay_out(grammar.moves.arrays, _layers(grammar, lattice, offers))
        columns = np.zeros(len(offers.columns) + 1, dtype=np.uint16)
        columns[:-1] = offers.columns
        return cls(Uses(*links, columns, contexts, lattice.event_of(grammar.moves.coordination)), edges)

    def weigh(self, scores: Scores) -> Weighed:
        """The exponentials are numpy's, which are several times as quick as numba's."""
        edges, stops = self.edges, self.uses.stops
        link_scores = np.empty(stops[0])
        score_links(self.uses, scores, link_scores)
        if np.abs(link_scores).max() < _MODERATE:
            sums, posteriors = np.zeros((2, edges.first_node[-1])), np.zeros(len(link_scores))
            return Weighed(
                link_scores, posteriors, forward_backward(edges, stops, np.exp(link_scores), sums, posteriors)
            )

        by_edge = np.empty(edges.first_edge[-1])
        total = forward_backward_in_logs(edges, link_scores, by_edge)
        if total == -np.inf:
            raise NoParseError(NO_READING)
        by_link = np.bincount(edges.rows[LINK, : len(by_edge)], np.exp(by_edge), minlength=len(link_scores))
        return Weighed(link_scores, by_link.astype(float), total)

    def add_expectations(self, scores: Scores, counts: Scores) -> None:
        """Add how often a reading is expected to use each of these scores."""
        count_uses(self.uses, self.weigh(scores).posteriors, counts)

    def compact(self) -> "Layout":
        """The same with no room to spare, and with narrower numbers where they will do."""
        uses, edges = self
        number = np.uint16 if max(uses.stops[0], edges.first_node[-1]) < 2**16 else np.uint32
        link_rows, edge_rows = uses.links[:, : uses.stops[0]].copy(), edges.rows[:, : edges.first_edge[-1]]
        return Layout(uses._replace(links=link_rows), edges._replace(rows=edge_rows.astype(number)))

    @property
    def size(self) -> int:
        """About so many bytes."""
        return self.uses.links.nbytes + self.edges.rows.nbytes


def _layers(grammar: Grammar, lattice: Lattice, offers: Offers) -> Layers:
    chords, size = offers.offered.shape
    roots, offered = np.zeros(chords + 2, dtype=np.int64), np.zeros((chords + 2, size + 1), dtype=bool)
    roots[1:-1], offered[1:-1, :-1] = offers.roots, offers.offered
    offered[-2, :-1] &= grammar.moves.last
    offered[0, -1] = True
    nests = np.ones(size + 1, dtype=bool)
    if lattice.nesting is not None:
        nests[:-1] = lattice.nesting[offers.columns]
    return Layers(roots, offered, nests)


def _lay_out_by_loops(moves: MoveArrays, layers: Layers) -> tuple[Links, Edges]:
    count = len(layers.roots)
    starts = np.empty((*layers.offered.shape, MOVES + 1), dtype=np.uint32)
    links = Links(np.empty((3, _LINKS * count), dtype=np.uint16), np.zeros(count, dtype=np.int64))
    while (found := find_links(moves, layers, links, starts)) == FULL:
        links = links._replace(rows=np.empty((3, 4 * links.rows.shape[1]), dtype=np.uint16))
    if not found:
        raise NoParseError(NO_READING)

    reach = find_reach(moves, layers, links, starts)
    first_node, first_edge = np.empty(count + 1, dtype=np.int64), np.empty(count, dtype=np.int64)
    edges = Edges(np.empty((3, _EDGES * count), dtype=np.uint32), first_node, first_edge)
    while find_edges(moves, layers, links, starts, reach, edges) == FULL:
        edges = edges._replace(rows=np.empty((3, 4 * edges.rows.shape[1]), dtype=np.uint32))
    if first_node[-1] == first_node[-2]:  # nothing reaches the last layer
        raise NoParseError(NO_READING)
    return links, edges
