"""The versions of an annotated tune that the log-linear model learns from, which are more like real charts."""

from collections.abc import Iterator

import numpy as np

from jazzhmm.corpora.gold import Gold
from jazzhmm.corpora.rewriting import TURNAROUNDS, Rewritten, cut, turned_around

_EXCERPTS = 4


def versions(tune: Gold, seed: int) -> list[list[Rewritten]]:
    """In two groups: whole versions, and excerpts. They do not depend on what else is trained on."""
    rng = np.random.default_rng([seed, len(tune.annotations), len(tune.path)])
    return [_whole_versions(tune, rng), list(_excerpts(tune, rng))]


def _whole_versions(tune: Gold, rng: np.random.Generator) -> list[Rewritten]:
    """The tune as it stands, and with other rhythms and endings."""
    whole = Rewritten.of(tune)
    first, second, third = (turned_around(tune, TURNAROUNDS[k]) for k in rng.integers(len(TURNAROUNDS), size=3))
    shortened = cut(tune).bar_by_bar() if rng.random() < 0.5 else cut(tune)
    return [whole, whole.bar_by_bar(), whole.untimed(), first, second.bar_by_bar(), third.untimed(), shortened]


def _excerpts(tune: Gold, rng: np.random.Generator) -> Iterator[Rewritten]:
    """A few chords, as people type them: from a tonic or the chord after one, to a tonic or the chord before one."""
    tonics = [point.chord for point in tune.path if point.function == "T"]
    if not tonics:
        return

    def after(chord: int) -> int:
        """The first chord of the next point, or the end of the tune."""
        return next((point.chord for point in tune.path if point.chord > chord), len(tune.annotations))

    for first in rng.integers(len(tonics), size=_EXCERPTS):
        start = tonics[first]
        if after(start) < len(tune.annotations) and rng.random() < 0.5:
            start = after(start)
        last = tonics[min(first + rng.integers(1, 3), len(tonics) - 1)]
        if start > last:  # only an open cadence follows the last tonic
            stop = len(tune.annotations)
        elif start < last and rng.random() < 0.4:
            stop = last
        else:
            stop = after(last)
        excerpt = Rewritten.of(tune).excerpt(start, stop)
        yield excerpt.untimed() if rng.random() < 0.5 else excerpt
