"""The loops that weigh the trellis's paths: Viterbi and forward-backward over its edges.

Large arrays come from the caller, as numpy asks the system for huge pages and numba does not. Above a loop stands its
numpy twin. Training magnifies rounding errors, so adding in another order moves the weights that are learnt, by about
a ten-thousandth.
"""

from itertools import pairwise

import numpy as np

from jazzhmm.arrays import Floats, Integers
from jazzhmm.jit import compiled, compiled_or, inner
from jazzhmm.parsing.trellis.build import DESTINATION, LINK, SOURCE, Edges, Rows


def _by_layer(edges: Edges) -> list[Rows]:
    return [edges.rows[:, start:stop] for start, stop in pairwise(edges.first_edge.tolist())]


@inner
def _between(rows: Rows, start: int, stop: int) -> tuple[Rows, Rows, Rows]:
    """The sources, destinations and links of some edges."""
    return rows[SOURCE][start:stop], rows[DESTINATION][start:stop], rows[LINK][start:stop]


def _viterbi_by_arrays(edges: Edges, link_scores: Floats, best: Floats) -> None:
    best[: edges.first_node[-2]] = -np.inf
    best[edges.first_node[-2] :] = 0.0
    for sources, destinations, links in reversed(_by_layer(edges)):
        np.maximum.at(best, sources, link_scores[links] + best[destinations])


@compiled_or(_viterbi_by_arrays)
def viterbi(edges: Edges, link_scores: Floats, best: Floats) -> None:
    """Write the score of the best way from each node to the end."""
    rows, first_node, first_edge = edges
    best[: first_node[-2]] = -np.inf
    best[first_node[-2] :] = 0.0
    for layer in range(len(first_edge) - 2, -1, -1):
        sources, destinations, links = _between(rows, first_edge[layer], first_edge[layer + 1])
        for edge in range(len(links)):
            best[sources[edge]] = max(best[sources[edge]], link_scores[links[edge]] + best[destinations[edge]])


@compiled
def complete_path(edges: Edges, link_scores: Floats, best: Floats, path: Integers, start: int) -> None:
    """Complete a path of edges in the best way, from the layer `start` on."""
    rows, _, first_edge = edges
    for layer in range(start, len(path)):
        node = rows[DESTINATION, path[layer - 1]] if layer else 0
        edge = first_edge[layer] + np.searchsorted(rows[SOURCE, first_edge[layer] : first_edge[layer + 1]], node)
        while link_scores[rows[LINK, edge]] + best[rows[DESTINATION, edge]] < best[node]:
            edge += 1
        path[layer] = edge


def _forward_backward_by_arrays(
    edges: Edges, stops: Integers, weights: Floats, sums: Floats, posteriors: Floats
) -> float:
    forward, backward = sums
    nodes = [slice(*bounds) for bounds in pairwise(edges.first_node.tolist())]
    layers = _by_layer(edges)
    forward[0], total = 1.0, 0.0
    for layer, (sources, destinations, links) in enumerate(layers):
        np.add.at(forward, destinations, forward[sources] * weights[links])
        scale = forward[nodes[layer + 1]].sum()
        forward[nodes[layer + 1]] *= 1 / scale
        total += np.log(scale)

    backward[nodes[-1]] = forward[nodes[-1]]
    for sources, destinations, links in reversed(layers):
        onward = weights[links] * backward[destinations]
        onward /= forward[sources] @ onward
        np.add.at(backward, sources, onward)
        np.add.at(posteriors, links, forward[sources] * onward)
    return float(total)


@compiled_or(_forward_backward_by_arrays)
def forward_backward(edges: Edges, stops: Integers, weights: Floats, sums: Floats, posteriors: Floats) -> float:
    """Write each link's posterior probability, and give the log of the summed weights of all paths.

    There must be a path. `stops` are as in `Links`. `sums` (2, nodes) is room for each node's forward and backward
    sum, which are rescaled in each layer. It and `posteriors` must hold zeros.
    """
    rows, first_node, first_edge = edges
    forward, backward = sums[0], sums[1]
    layers = len(first_edge) - 1
    forward[0], total = 1.0, 0.0
    for layer in range(layers):
        sources, destinations, links = _between(rows, first_edge[layer], first_edge[layer + 1])
        for edge in range(len(links)):
            forward[destinations[edge]] += forward[sources[edge]] * weights[links[edge]]
        reached = forward[first_node[layer + 1] : first_node[layer + 2]]
        scale = reached.sum()
        _multiply(reached, 1 / scale)
        total += np.log(scale)

    backward[first_node[layers] :] = forward[first_node[layers] :]
    for layer in range(layers - 1, -1, -1):
        sources, destinations, links = _between(rows, first_edge[layer], first_edge[layer + 1])
        for edge in range(len(links)):
            source, link = sources[edge], links[edge]
            onward = weights[link] * backward[destinations[edge]]
            backward[source] += onward
            posteriors[link] += forward[source] * onward
        shares = posteriors[stops[layer + 1] : stops[layer]]
        scale = 1 / shares.sum()
        _multiply(shares, scale)
        _multiply(backward[first_node[layer] : first_node[layer + 1]], scale)
    return float(total)


@inner
def _multiply(values: Floats, factor: float) -> None:
    """Quicker than numba's `*=`."""
    for place in range(len(values)):
        values[place] *= factor


def _forward_backward_in_logs_by_arrays(edges: Edges, link_scores: Floats, log_posteriors: Floats) -> float:
    forward, backward = np.full((2, edges.first_node[-1]), -np.inf)
    forward[0] = backward[edges.first_node[-2] :] = 0.0
    layers = _by_layer(edges)
    for sources, destinations, links in layers:
        np.logaddexp.at(forward, destinations, forward[sources] + link_scores[links])
    for sources, destinations, links in reversed(layers):
        np.logaddexp.at(backward, sources, link_scores[links] + backward[destinations])
    if backward[0] > -np.inf:
        shares = [forward[sources] + link_scores[links] + backward[ends] for sources, ends, links in layers]
        np.concatenate([each - np.logaddexp.reduce(each) for each in shares], out=log_posteriors)
    return float(backward[0])


@compiled_or(_forward_backward_in_logs_by_arrays)
def forward_backward_in_logs(edges: Edges, link_scores: Floats, log_posteriors: Floats) -> float:
    """As `forward_backward`, but for each edge, and in logs. That is slower, but right for scores of any size.

    If every path scores -inf it gives that, and `log_posteriors` mean nothing.
    """
    rows, first_node, first_edge = edges
    forward, backward = np.full(first_node[-1], -np.inf), np.full(first_node[-1], -np.inf)
    forward[0] = backward[first_node[-2] :] = 0.0
    sources, destinations, links = _between(rows, 0, first_edge[-1])
    for edge in range(len(links)):
        arriving = forward[sources[edge]] + link_scores[links[edge]]
        forward[destinations[edge]] = _log_add(forward[destinations[edge]], arriving)

    for layer in range(len(first_edge) - 2, -1, -1):
        sources, destinations, links = _between(rows, first_edge[layer], first_edge[layer + 1])
        shares, total = log_posteriors[first_edge[layer] : first_edge[layer + 1]], -np.inf
        for edge in range(len(links)):
            source, score, onward = sources[edge], link_scores[links[edge]], backward[destinations[edge]]
            backward[source] = _log_add(backward[source], score + onward)
            shares[edge] = forward[source] + score + onward
            total = _log_add(total, shares[edge])
        shares -= total
    return float(backward[0])


@inner
def _log_add(first: float, second: float) -> float:
    """Most terms are too small to change the sum at all."""
    larger, smaller = max(first, second), min(first, second)
    if smaller == -np.inf or (smaller < larger - 40 and abs(larger) >= 1):
        return larger
    return float(np.logaddexp(first, second))
