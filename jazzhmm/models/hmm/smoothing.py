"""Witten-Bell smoothing: from counts to the tables of an HMM."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jazzhmm.arrays import Floats, Truths
from jazzhmm.models.hmm.counts import EDGE, Counts
from jazzhmm.models.hmm.parameters import Parameters
from jazzhmm.options import Smoothing

History = tuple[str, ...]


def witten_bell(counts: Floats, backoff: Floats, cutoff: int = 0) -> Floats:
    """A distribution over the outcomes to which `backoff` gives any weight.

    With N events of T types, a seen outcome gets count / (N + T). The unseen ones share the other
    T / (N + T) in proportion to `backoff`. Counts below `cutoff` count as unseen.
    """
    seen = (counts >= max(cutoff, 1)) & (backoff > 0)
    kept, unseen = np.where(seen, counts, 0), np.where(seen, 0, backoff)
    weights = kept + unseen * (max(seen.sum(), 1) / unseen.sum()) if unseen.any() else kept
    return np.asarray(weights / weights.sum())


class Estimate(NamedTuple):
    """Each state is a label with as much of its history as matters."""

    states: tuple[History, ...]
    parameters: Parameters


def estimate(counts: Counts, labels: Sequence[str], possible: Truths, smoothing: Smoothing) -> Estimate:
    """An HMM over `labels`, each of which can emit the observations in its row of `possible`.

    The first states are the labels alone. A trigram model adds one for each pair of labels after which
    some trigram survives the cutoff. After any other pair it backs off whole, so the label's state serves.
    """
    numbers = {label: number for number, label in enumerate([*labels, EDGE])}
    following: dict[History, Floats] = defaultdict(lambda: np.zeros(len(numbers)))
    for trigram, count in counts.trigrams.items():
        for length in range(1, smoothing.order + 1):
            ngram = trigram[-length:]
            if all(label in numbers for label in ngram):
                following[ngram[:-1]][numbers[ngram[-1]]] += count

    pairs = (h for h, row in following.items() if len(h) == 2 and h[1] != EDGE and row.max() >= smoothing.cutoff)
    states = (*((label,) for label in labels), *sorted(pairs))
    places = {state: place for place, state in enumerate(states)}
    tables: dict[History, Floats] = {(): witten_bell(following[()], np.ones(len(numbers)), smoothing.cutoff)}
    moves = np.zeros((len(states) + 1, len(states) + 1))  # the last row starts a tune, and the last column ends it
    for place, state in enumerate([*states, (EDGE,)]):
        backoff = tables[state[1:]]
        if state == (EDGE,):
            backoff = np.append(backoff[:-1], 0)  # no tune is empty
        tables[state] = witten_bell(following[state], backoff, smoothing.cutoff)
        targets = [places.get((state[-1], label), numbers[label]) for label in labels]
        moves[place, [*targets, -1]] = tables[state]

    observed = np.zeros(possible.shape)
    for (label, code), count in counts.emissions.items():
        if label in numbers:
            observed[numbers[label], code] = count
    emissions = np.array([witten_bell(*rows, smoothing.cutoff) for rows in zip(observed, possible * 1.0, strict=True)])
    owners = [numbers[state[-1]] for state in states]
    return Estimate(states, Parameters(moves[-1, :-1], moves[:-1, :-1], moves[:-1, -1], emissions[owners]))
