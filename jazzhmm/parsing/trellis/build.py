"""The loops that lay out the trellis. They see only the compiled moves, and no scores.

Layer 0 stands before the tune, layer i + 1 for chord i, and one more after the last chord. A *link* joins a
lexical category in one layer to one in the next, by a move. A *node* is a category with a stack of at most two
targets, which unfinished coordinations await. An *edge* is a link taken from a node.

Two habits make these loops quick. They count in unsigned numbers, which spares numba a test for a negative index. And
they write every candidate but move on only past those that they keep, which spares the processor a guess.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jazzhmm.arrays import Integers, Truths
from jazzhmm.ccg.moves import MoveArrays
from jazzhmm.jit import compiled, inner

# Between two chords a reading goes on, or opens a later conjunct, or closes the one that ends here, or does both.
# Opening and closing each have a bit.
PLAIN, OPENS, CLOSES, CLOSES_AND_OPENS = range(4)
MOVES = 4

FIRST, SECOND, MOVE = range(3)  # the rows of the links
SOURCE, DESTINATION, LINK = range(3)  # the rows of the edges
FULL = -1  # what a loop gives if the array that it writes to is too short

# A category's *reach* says which targets its stack may hold if all of its coordinations are to end. It is three sets of
# twelve roots, as bits from these places on: for the target in a stack of one, and for the top and the bottom of two.
ONLY, TOP, BOTTOM = 0, 12, 24
_ROOTS = 2**12 - 1

Rows = NDArray[np.integer[Any]]


class Layers(NamedTuple):
    """A tune of n chords, for L lexical categories and the one that stands at its ends."""

    roots: Integers  # (n + 2,)
    offered: Truths  # (n + 2, L + 1)
    nests: Truths  # (L + 1,) whether a category may take part in an inner coordination


class Links(NamedTuple):
    """Links run from the last layer back, and within a layer in order of category and move."""

    rows: Rows  # (3, links) and any room to spare
    stops: Integers  # (n + 2,) the link after each layer's last, so that the next layer's stop is its first


class Edges(NamedTuple):
    """Edges run from the first layer on, in order of source."""

    rows: Rows  # (3, edges) and any room to spare
    first_node: Integers  # (n + 3,) of each layer, with the number of nodes at the end
    first_edge: Integers  # (n + 2,) likewise


@compiled
def find_links(moves: MoveArrays, layers: Layers, links: Links, starts: Rows) -> int:
    """Write the links that may lead to the end, and count them. It gives 0 if none leads there from the start.

    `starts` (n + 2, L + 1, MOVES + 1) gets the first link of each layer, category and move.
    """
    roots, offered, _ = layers
    rows, stops = links
    joins, releases, conjoins = moves.joins, moves.releases, moves.conjoins
    size = offered.shape[1]

    # The categories of the next layer that lead to the end, their left sides, and those found so far in this layer.
    onward, sides, alive = np.empty(size, np.uint16), np.empty(size, np.uint16), np.empty(size, np.uint16)
    onward[0], onward_count, used = size - 1, 1, np.uint64(0)
    for layer in range(len(roots) - 2, -1, -1):
        for place in range(onward_count):
            sides[place] = moves.left[roots[layer + 1], onward[place]]
        alive_count = 0
        for first in range(size):
            if not offered[layer, first]:
                continue
            if used + MOVES * onward_count > rows.shape[1]:
                return FULL
            side, target = np.uint64(moves.right[roots[layer], first]), np.uint64(moves.target[roots[layer], first])
            for move in range(MOVES):
                starts[layer, first, move] = used
                if move != PLAIN and not target:
                    continue
                for place in range(onward_count):
                    second = onward[place]
                    if move == PLAIN:
                        possible = joins[side, sides[place]]
                    elif move == CLOSES:
                        possible = releases[target, sides[place]]
                    else:
                        possible = conjoins[first, second]
                    rows[FIRST, used], rows[SECOND, used], rows[MOVE, used] = first, second, move
                    used += np.uint64(possible)
            starts[layer, first, MOVES] = used
            if used > starts[layer, first, PLAIN]:
                alive[alive_count] = first
                alive_count += 1
        stops[layer] = used
        onward, alive, onward_count = alive, onward, alive_count
    return int(stops[0]) if onward_count else 0


@compiled
def find_reach(moves: MoveArrays, layers: Layers, links: Links, starts: Rows) -> Integers:
    """(n + 2, L + 1) that of each layer and category, from the last layer back. It keeps dead ends out."""
    roots, offered, nests = layers
    seconds, reach = links.rows[SECOND], np.zeros(offered.shape, np.int64)
    for layer in range(len(roots) - 2, -1, -1):
        following = reach[layer + 1]
        for first in range(len(nests)):
            if not (offered[layer, first] and moves.inside[first]):
                continue
            awaited, found = moves.target_root[moves.target[roots[layer], first]], 0
            for link in range(starts[layer, first, PLAIN], starts[layer, first, PLAIN + 1]):
                found |= following[seconds[link]]

            # A coordination ends here, and leaves any outer one as the only one.
            for link in range(starts[layer, first, CLOSES], starts[layer, first, CLOSES + 1]):
                found |= awaited << ONLY | awaited << TOP | _roots(following[seconds[link]], ONLY) << BOTTOM

            # Another conjunct follows: of the only coordination, of an inner one, or of one that opens in the only one.
            for link in range(starts[layer, first, OPENS], starts[layer, first, OPENS + 1]):
                there = following[seconds[link]]
                found |= there & awaited << ONLY
                if nests[first] and there & awaited << TOP:
                    found |= awaited << TOP | _roots(there, BOTTOM) << BOTTOM | _roots(there, BOTTOM) << ONLY

            reach[layer, first] = found if nests[first] else _roots(found, ONLY)
    return reach


@inner
def _roots(reach: int, part: int) -> int:
    return reach >> part & _ROOTS


@compiled
def find_edges(moves: MoveArrays, layers: Layers, links: Links, starts: Rows, reach: Integers, edges: Edges) -> int:
    """Write the edges that can be reached from the start, and count them.

    Within a layer, a node has a *code*, whose digits are its bottom target, its top target and its category.
    """
    roots, _, nests = layers
    seconds, (rows, first_node, first_edge) = links.rows[SECOND], edges
    size, targets = np.uint32(len(nests)), np.uint32(len(moves.shared))
    codes, numbers = np.empty(targets * targets * size + 1, np.uint32), np.zeros(targets * targets * size, np.uint32)
    codes[0], first_node[0], first_node[1], first_edge[0] = size - 1, 0, 1, 0
    used = np.uint64(0)
    for layer in range(len(roots) - 1):
        following, lefts, awaited = reach[layer + 1], moves.left[roots[layer + 1]], moves.target[roots[layer]]
        for node in range(first_node[layer], first_node[layer + 1]):
            if used + MOVES * size > rows.shape[1]:
                return FULL
            stack, first = divmod(codes[np.uint64(node - first_node[layer])], size)
            bottom, top = divmod(stack, targets)
            target = np.uint32(awaited[first])
            shared = np.uint32(moves.shared[top, target])  # what the open coordination awaits if its conjunct ends here
            for move in range(MOVES if shared else CLOSES):
                if move == OPENS and (bottom or (top and not nests[first])):
                    continue
                new_top, new_bottom = _stack_after(move, top, bottom, target, shared)
                needed = moves.target_root[new_top] << (TOP if new_bottom else ONLY)
                needed |= moves.target_root[new_bottom] << BOTTOM
                for link in range(np.uint64(starts[layer, first, move]), np.uint64(starts[layer, first, move + 1])):
                    second = seconds[link]
                    possible = following[second] & needed == needed
                    if move == CLOSES:
                        possible &= moves.joins[moves.target_side[shared], lefts[second]]
                    code = (new_bottom * targets + new_top) * size + second
                    rows[SOURCE, used], rows[DESTINATION, used], rows[LINK, used] = node, code, link
                    used += np.uint64(possible)
        first_edge[layer + 1] = used
        reached = rows[DESTINATION][first_edge[layer] : first_edge[layer + 1]]
        first_node[layer + 2] = _number_nodes(reached, first_node[layer + 1], numbers, codes)
    return int(first_edge[-1])


@inner
def _stack_after(move: int, top: Any, bottom: Any, target: Any, shared: Any) -> tuple[Any, Any]:
    """Its top and its bottom."""
    if move == PLAIN:
        return top, bottom
    if move == OPENS:
        return target, top
    if move == CLOSES:
        return bottom, np.uint32(0)
    return shared, bottom


@inner
def _number_nodes(reached: Rows, first: int, numbers: Rows, codes: Rows) -> int:
    """Turn the codes of a layer's nodes into numbers from `first` on, and give the number after the last.

    `numbers` has the latest number of each code, and `codes` gets the layer's codes in order.
    """
    count = np.uint32(0)
    for edge in range(len(reached)):
        code = codes[count] = reached[edge]
        is_new = numbers[code] < first
        numbers[code] = reached[edge] = first + count if is_new else numbers[code]
        count += np.uint32(is_new)
    return first + int(count)
