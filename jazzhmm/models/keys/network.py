"""From features to potentials, by a network with one hidden layer.

For each chord it scores the 24 keys five times: as the chord's key, as one that starts at the chord, as one that has
just ended, and twice as the tune's key, to be weighted by the chord's length and by its place. It knows a key by its
mode and the interval from the chord's root up to its tonic.
"""

from typing import NamedTuple

import numpy as np

from jazzhmm.arrays import Floats, Integers
from jazzhmm.models.keys.features import ROWS, STANDINGS, Features
from jazzhmm.models.keys.inference import Potentials
from jazzhmm.music.key import KEYS

LOCAL, ENTERING, LEAVING, BY_TIME, BY_PLACE = range(5)
OUTPUTS = 5

_MODES, _TONICS = np.divmod(np.arange(len(KEYS)), 12)
# (12, K): each key's number when its tonic is reckoned from each root.
FROM_ROOT: Integers = 12 * _MODES + (_TONICS - np.arange(12)[:, None]) % 12
_COLUMNS = np.concatenate([FROM_ROOT + output * len(KEYS) for output in range(OUTPUTS)], axis=1)


class Network(NamedTuple):
    """For H hidden units, K keys and S standings.

    `related` goes by the tune's mode, and knows a chord's key by its interval above the tune's. Its last row is for
    entering that key.
    """

    rows: Floats  # (ROWS, H)
    outputs: Floats  # (H, OUTPUTS * K)
    biases: Floats  # (OUTPUTS * K,)
    related: Floats  # (2, S + 1, K)

    @staticmethod
    def shapes(hidden: int) -> list[tuple[int, ...]]:
        return [(ROWS, hidden), (hidden, OUTPUTS * len(KEYS)), (OUTPUTS * len(KEYS),), (2, STANDINGS + 1, len(KEYS))]

    def scores(self, products: Floats, roots: Integers) -> Floats:
        """(n, OUTPUTS, K) with the keys at concert pitch, from the hidden units' products with `outputs`."""
        relative = (products + self.biases).ravel()
        columns = _COLUMNS[roots] + np.arange(0, len(relative), len(self.biases))[:, None]
        return np.reshape(relative.take(columns), (len(roots), OUTPUTS, -1))

    def related_weights(self) -> Floats:
        """`Potentials.related`."""
        return np.exp([self.related[mode][:, FROM_ROOT[tonic]] for mode, tonic in zip(_MODES, _TONICS, strict=True)])


def potentials_of(scores: Floats, features: Features, related: Floats) -> tuple[Potentials, Floats]:
    """Those of a tune, and its own score for each key that it may be in."""
    local, entering, leaving = (np.exp(scores[:, output]) for output in (LOCAL, ENTERING, LEAVING))
    homes = features.shares @ scores[:, BY_TIME] + place_weights(len(scores)) @ scores[:, BY_PLACE]
    return Potentials(local, entering, leaving, features.standings, related), homes


def place_weights(chords: int) -> Floats:
    """The chords at each end of a tune say most about its key."""
    weights = np.zeros(chords)
    weights[:3] = weights[-5:] = 0.25
    return weights
