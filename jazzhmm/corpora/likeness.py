"""Whether two charts are the same tune, in whatever key and with somewhat different changes."""

from collections.abc import Sequence
from hashlib import sha256
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from jazzhmm.music.chart import Chart
from jazzhmm.music.runs import Outline, Runs

SAME_TUNE = 0.75
PASSAGE = 6  # moves of the root


def same_tunes(first: Sequence[Chart], second: Sequence[Chart], share: float = SAME_TUNE) -> NDArray[np.bool_]:
    """For each pair, whether some transposition gives both the same root in this share of the longer's half bars."""
    rows, columns = ([_roots(chart) for chart in charts] for charts in (first, second))
    shares = [np.bincount((a[: len(b)] - b[: len(a)]) % 12).max() / max(len(a), len(b)) for a in rows for b in columns]
    return np.reshape(shares, (len(first), len(second))) >= share


def shared_passages(first: Sequence[Chart], second: Sequence[Chart]) -> NDArray[np.float64]:
    """For each pair, the share of the second's passages that the first has too, anywhere and in any key.

    It finds a tune whose repeats or bar lengths are written otherwise, which `same_tunes` does not.
    """
    rows, columns = ([_passages(chart) for chart in charts] for charts in (first, second))
    return np.reshape([len(a & b) / len(b) for a in rows for b in columns], (len(first), len(second)))


def _passages(chart: Chart) -> set[tuple[int, ...]]:
    roots = [chord.root for chord in chart.chords if chord.root is not None]
    moves = [(b - a) % 12 for a, b in pairwise(roots) if a != b]
    return {tuple(moves[start : start + PASSAGE]) for start in range(max(len(moves) - PASSAGE + 1, 1))}


def fingerprint(chart: Chart) -> str:
    """The same for all charts with the same roots and qualities in the same order, in whatever key."""
    chords = Runs.of(chart).chords
    first = chords[0].root or 0
    text = " ".join(f"{((chord.root or 0) - first) % 12}{chord.quality}" for chord in chords)
    return sha256(text.encode()).hexdigest()[:16]


def _roots(chart: Chart) -> NDArray[np.int64]:
    outline = Outline.of(chart)
    roots, ends = outline.roots, outline.bars.cumsum()
    return roots[np.searchsorted(ends, np.arange(0, ends[-1] - 0.01, 0.5), side="right")] if ends[-1] > 0.01 else roots
