"""The numpy twin of build.py, for where there is no numba. It lays out the same links and edges, a layer at a time.

Only the numbers of the nodes within a layer differ. A category goes by its *place* among those of its layer that lead
to the end: there are F of them in a layer, and S in the next.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jazzhmm.arrays import Truths
from jazzhmm.ccg.moves import MoveArrays
from jazzhmm.parsing.results import NO_READING, NoParseError
from jazzhmm.parsing.trellis.build import CLOSES, MOVES, OPENS, PLAIN, Edges, Layers, Links

Numbers = NDArray[np.integer[Any]]

_ONLY, _TOP, _BOTTOM = range(3)  # here each part of a reach has a row


class _Layer(NamedTuple):
    categories: Numbers  # (F,)
    sides: Numbers  # (F,) their left sides
    targets: Numbers  # (F,)
    nests: Truths  # (F,)
    links: Truths  # (F, MOVES, S)
    reach: Numbers  # (3, F)


class _Nodes(NamedTuple):
    """Those of one layer, each with its stack's top and bottom target."""

    places: Numbers
    tops: Numbers
    bottoms: Numbers


def lay_out_by_arrays(moves: MoveArrays, layers: Layers) -> tuple[Links, Edges]:
    found = _find_layers(moves, layers)
    links = [_link_rows(*neighbours) for neighbours in pairwise(found)]
    stops = np.cumsum([0, *(rows.shape[1] for rows in reversed(links))], dtype=np.int64)[::-1]

    nodes = _Nodes(*np.zeros((3, 1), dtype=np.intp))
    rows, first_node, first_edge = [], [0, 1], [0]
    for number in range(len(links)):
        edges, nodes = _edges(moves, found[number], found[number + 1], nodes)
        if not edges.size:
            raise NoParseError(NO_READING)
        rows.append(edges + np.array([[first_node[-2]], [first_node[-1]], [stops[number + 1]]], dtype=np.intp))
        first_node.append(first_node[-1] + len(nodes.places))
        first_edge.append(first_edge[-1] + edges.shape[1])
    every_edge = Edges(np.concatenate(rows, axis=1), np.array(first_node), np.array(first_edge))
    return Links(np.concatenate(links[::-1], axis=1), stops), every_edge


def _find_layers(moves: MoveArrays, layers: Layers) -> list[_Layer]:
    """`find_links` and `find_reach`, from the last layer back."""
    roots, offered, nests = layers
    end, nothing = np.array([len(nests) - 1]), np.zeros(1, dtype=np.intp)
    found = [_Layer(end, moves.left[0, end], nothing, nests[end], np.zeros(0, dtype=bool), np.zeros((3, 1), dtype=int))]
    for root, offers in zip(roots[-2::-1], offered[-2::-1], strict=True):
        following, (firsts,) = found[-1], offers.nonzero()
        targets = moves.target[root][firsts]
        links = np.empty((len(firsts), MOVES, len(following.categories)), dtype=bool)
        links[:, PLAIN] = moves.joins[moves.right[root][firsts]][:, following.sides]
        links[:, CLOSES] = moves.releases[targets][:, following.sides]
        conjoins = moves.conjoins[firsts][:, following.categories] & (targets > 0)[:, None]
        links[:, OPENS] = links[:, CLOSES | OPENS] = conjoins

        alive = links.any(axis=(1, 2))
        firsts, targets, links = firsts[alive], targets[alive], links[alive]
        if not len(firsts):
            raise NoParseError(NO_READING)
        reach = _reach(links, moves.target_root[targets], nests[firsts], following.reach) * moves.inside[firsts]
        found.append(_Layer(firsts, moves.left[root][firsts], targets, nests[firsts], links, reach))
    return found[::-1]


def _reach(links: Truths, awaited: Numbers, nests: Truths, following: Numbers) -> Numbers:
    def union(linked: Truths, roots: Numbers) -> Any:
        return np.bitwise_or.reduce(linked * roots, axis=-1)

    only, top, bottom = following
    ending = awaited * links[:, CLOSES].any(axis=1)
    nested = links[:, OPENS] & nests[:, None] & (top & awaited[:, None] > 0)
    around = union(nested, bottom)

    reach: Numbers = union(links[:, PLAIN], following[:, None])
    reach[_ONLY] |= ending | (union(links[:, OPENS], only) & awaited) | around
    reach[_TOP] |= ending | (awaited * nested.any(axis=1))
    reach[_BOTTOM] |= union(links[:, CLOSES], only) | around
    reach[_TOP:] *= nests
    return reach


def _link_rows(layer: _Layer, following: _Layer) -> Numbers:
    first, move, second = layer.links.nonzero()
    return np.array([layer.categories[first], following.categories[second], move], dtype=np.intp)


def _edges(moves: MoveArrays, layer: _Layer, following: _Layer, nodes: _Nodes) -> tuple[Numbers, _Nodes]:
    """`find_edges` for one layer: its edges, with their nodes and links counted from 0, and the next layer's nodes."""
    places, tops, bottoms = nodes
    targets = layer.targets[places]
    shared = moves.shared[tops, targets]

    # Each move that a node may make, and the stack after it.
    allowed = layer.links.any(axis=2).take(places, axis=0)
    allowed[:, OPENS] &= (bottoms == 0) & ((tops == 0) | layer.nests[places])
    allowed[:, CLOSES:] &= (shared > 0)[:, None]
    node, move = allowed.nonzero()
    new_tops = np.array([tops, targets, bottoms, shared])[move, node]
    new_bottoms = np.array([bottoms, tops, 0 * bottoms, bottoms])[move, node]

    # The categories that each of those may lead to. `take` is far quicker than an index at picking rows.
    count, size = len(following.categories), len(moves.shared)
    holds = following.reach[:, None] & moves.target_root[:, None] > 0  # (3, targets, S)
    holds[:, 0] = True
    joins = moves.joins[moves.target_side][:, following.sides]
    joins[0] = True
    bundles = MOVES * places[node] + move
    leads = layer.links.reshape(-1, count).take(bundles, axis=0)
    leads &= holds.reshape(-1, count).take(size * np.where(new_bottoms, _TOP, _ONLY) + new_tops, axis=0)
    leads &= holds[_BOTTOM].take(new_bottoms, axis=0)
    leads &= joins.take(shared[node] * (move == CLOSES), axis=0)
    made, seconds = np.divmod(np.flatnonzero(leads), count)

    codes = (seconds * size + new_tops[made]) * size + new_bottoms[made]
    distinct, destinations = np.unique(codes, return_inverse=True)
    links = layer.links.cumsum()[bundles[made] * count + seconds] - 1
    edges = np.array([node[made], destinations, links], dtype=np.intp)
    return edges, _Nodes(*np.unravel_index(distinct, (count, size, size)))
