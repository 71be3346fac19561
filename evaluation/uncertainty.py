"""How much a score depends on which tunes happen to be in the corpus."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

from jazzhmm.evaluation.metrics import Tally


def f_interval(tallies: Sequence[Tally]) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of F, resampling whole tunes with a fixed seed."""
    scores, predicted, gold = np.array(tallies, dtype=float).T
    result = stats.bootstrap(
        (scores, predicted + gold),
        lambda score, items, axis: 200 * score.sum(axis) / items.sum(axis),
        paired=True,
        n_resamples=2000,
        batch=200,
        method="percentile",
        random_state=0,
    )
    return float(result.confidence_interval.low), float(result.confidence_interval.high)
