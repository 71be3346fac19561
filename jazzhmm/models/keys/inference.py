"""Sums over every way to give n chords their keys, in a tune whose own key is known.

A way's weight is a product. Each chord gives `local[i, key]` and `related[standing, key]`. A change of key just before
chord i gives `leaving[i, old]`, `entering[i, new]` and `related[-1, new]`.
"""

from typing import NamedTuple

import numpy as np

from jazzhmm.arrays import Floats, Integers
from jazzhmm.jit import compiled_or


class Potentials(NamedTuple):
    """Weights, not their logarithms, for K keys and S standings."""

    local: Floats  # (n, K)
    entering: Floats  # (n, K)
    leaving: Floats  # (n, K)
    standings: Integers  # (n,)
    related: Floats  # (S + 1, K, K) by the chord's key, and last by the tune's


class Marginals(NamedTuple):
    """How likely it is that each chord is in each key, that an area of it starts there, and that one has just ended."""

    local: Floats
    entering: Floats
    leaving: Floats


def log_totals(potentials: Potentials) -> Floats:
    """(K,) the log of the weight of all ways, for each key that the tune may be in."""
    return np.asarray(np.log(_forward(*potentials)[0]).sum(axis=0))


def marginals(potentials: Potentials, home: int) -> Marginals:
    local, entering, leaving, standings, related = potentials
    own = related[:, :, home : home + 1].copy()
    _, forward = _forward(local, entering, leaving, standings, own)
    return Marginals(*_backward(forward, local, entering, leaving, standings, own.reshape(len(own), -1)))


def _forward_by_arrays(
    local: Floats, entering: Floats, leaving: Floats, standings: Integers, related: Floats
) -> tuple[Floats, Floats]:
    by_home = related.transpose(0, 2, 1)
    totals, forward = np.empty((len(local), related.shape[2])), np.empty(local.shape)
    arriving = np.ones(by_home.shape[1:])
    for i, standing in enumerate(standings):
        shares = local[i] * by_home[standing] * arriving
        totals[i] = shares.sum(axis=1)
        shares /= totals[i, :, None]
        forward[i] = shares[0]
        if i + 1 < len(local):
            arriving = shares + _others(shares * leaving[i + 1]) * entering[i + 1] * by_home[-1]
    return totals, forward


def _others(weights: Floats) -> Floats:
    """For each key, the sum of the weights of all the others."""
    return np.asarray(weights.sum(axis=-1, keepdims=True) - weights)


@compiled_or(_forward_by_arrays)
def _forward(
    local: Floats, entering: Floats, leaving: Floats, standings: Integers, related: Floats
) -> tuple[Floats, Floats]:
    """(n, H) the factor by which each chord raises the total weight, for each of H keys that the tune may be in.

    With it comes (n, K) each key's share up to each chord, in the first of those.
    """
    (n, keys), homes, change = local.shape, related.shape[2], len(related) - 1
    totals, forward = np.zeros((n, homes)), np.empty((n, keys))
    weights, scales = np.ones((keys, homes)), np.ones(homes)  # a share is a weight times its home's scale
    left = np.zeros((n + 1, homes))  # the weight of leaving any key before each chord
    for i in range(n):
        standing = np.uint64(standings[i])
        for key in range(keys):
            here, enters = local[i, key], entering[i, key]
            leaves, leaves_next = leaving[i, key], leaving[(i + 1) % n, key]
            for home in range(homes):
                before = weights[key, home]
                from_others = max(left[i, home] - before * leaves, 0.0)
                arriving = (before + from_others * enters * related[change, key, home]) * scales[home]
                weight = weights[key, home] = arriving * here * related[standing, key, home]
                totals[i, home] += weight
                left[i + 1, home] += weight * leaves_next
        for home in range(homes):
            scales[home] = 1 / totals[i, home]
        for key in range(keys):
            forward[i, key] = weights[key, 0] * scales[0]
    return totals, forward


def _backward_by_arrays(
    forward: Floats, local: Floats, entering: Floats, leaving: Floats, standings: Integers, related: Floats
) -> tuple[Floats, Floats, Floats]:
    weights, entries = local * related[standings], entering * related[-1]
    backward, onward = np.ones(local.shape), np.zeros(local.shape)
    for i in range(len(local) - 1, 0, -1):
        ahead = backward[i] * weights[i]
        behind = ahead + leaving[i] * _others(ahead * entries[i])
        total = forward[i - 1] @ behind
        backward[i - 1], onward[i] = behind / total, ahead / total
    left, entry = np.roll(forward, 1, axis=0) * leaving, onward * entries
    return forward * backward, _others(left) * entry, left * _others(entry)


@compiled_or(_backward_by_arrays)
def _backward(
    forward: Floats, local: Floats, entering: Floats, leaving: Floats, standings: Integers, related: Floats
) -> tuple[Floats, Floats, Floats]:
    n, keys = local.shape
    inside, entered, exited = np.zeros((n, keys)), np.zeros((n, keys)), np.zeros((n, keys))
    inside[n - 1] = forward[n - 1]
    backward, onward, entry = np.ones(keys), np.empty(keys), np.empty(keys)
    for i in range(n - 1, 0, -1):
        left = all_entries = total = 0.0
        for key in range(keys):
            onward[key] = backward[key] * local[i, key] * related[standings[i], key]
            entry[key] = onward[key] * entering[i, key] * related[-1, key]
            all_entries += entry[key]
            left += forward[i - 1, key] * leaving[i, key]
        for key in range(keys):
            leaves = leaving[i, key] * max(all_entries - entry[key], 0.0)
            backward[key] = onward[key] + leaves
            exited[i, key] = forward[i - 1, key] * leaves
            entered[i, key] = max(left - forward[i - 1, key] * leaving[i, key], 0.0) * entry[key]
            total += forward[i - 1, key] * backward[key]
        for key in range(keys):
            backward[key] /= total
            inside[i - 1, key] = forward[i - 1, key] * backward[key]
            entered[i, key] /= total
            exited[i, key] /= total
    return inside, entered, exited
