"""From features to potentials, by a network with one hidden layer.

For each chord it scores the 24 keys five times: as the chord's key, as one that starts at the chord, as one that has
just ended, and twice as the tune's key, to be weighted by the chord's length and by its place. It knows a key by its
mode and the interval from the chord's root up to its tonic.
"""

from typing import NamedTuple

import numpy as np

from jazzhmm.arrays import Floats, Integers
from jazzhmm.jit import compiled_or
from jazzhmm.models.keys.features import ROWS, STANDINGS, Features
from jazzhmm.models.keys.inference import Potentials
from jazzhmm.music.key import KEYS

LOCAL, ENTERING, LEAVING, BY_TIME, BY_PLACE = range(5)
OUTPUTS = 5

_MODES, _TONICS = np.divmod(np.arange(len(KEYS)), 12)
# (12, K): each key's number when its tonic is reckoned from each root.
FROM_ROOT: Integers = 12 * _MODES + (_TONICS - np.arange(12)[:, None]) % 12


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

    def scores(self, hidden: Floats, roots: Integers) -> Floats:
        """(OUTPUTS, n, K) with the keys at concert pitch. A hidden unit below 0 counts as 0."""
        return _scores(hidden, self.outputs, self.biases, roots, FROM_ROOT)

    def related_weights(self) -> Floats:
        """`Potentials.related`."""
        by_home = [self.related[mode][:, FROM_ROOT[tonic]] for mode, tonic in zip(_MODES, _TONICS, strict=True)]
        return np.ascontiguousarray(np.exp(np.stack(by_home, axis=2)))


def _scores_by_arrays(hidden: Floats, outputs: Floats, biases: Floats, roots: Integers, from_root: Integers) -> Floats:
    relative = (np.maximum(hidden, 0) @ outputs + biases).reshape(len(roots), OUTPUTS, -1)
    return np.take_along_axis(relative, from_root[roots][:, None], axis=2).transpose(1, 0, 2).copy()


@compiled_or(_scores_by_arrays)
def _scores(hidden: Floats, outputs: Floats, biases: Floats, roots: Integers, from_root: Integers) -> Floats:
    """Most units are 0, so this is quicker than a product of matrices."""
    keys = from_root.shape[1]
    scores, relative = np.empty((OUTPUTS, len(roots), keys)), np.empty(len(biases))
    for i in range(len(roots)):
        for column in range(len(biases)):
            relative[column] = biases[column]
        for unit in range(len(outputs)):
            amount = hidden[i, unit]
            if amount > 0:
                for column in range(len(biases)):
                    relative[column] += amount * outputs[unit, column]
        for key in range(keys):
            for output in range(OUTPUTS):
                scores[output, i, key] = relative[np.uint64(output * keys + from_root[roots[i], key])]
    return scores


def potentials_of(scores: Floats, features: Features, related: Floats) -> tuple[Potentials, Floats]:
    """Those of a tune, and its own score for each key that it may be in."""
    local, entering, leaving = np.exp(scores[:BY_TIME])
    homes = features.emphases.ravel() @ scores[BY_TIME:].reshape(-1, len(KEYS))
    return Potentials(local, entering, leaving, features.standings, related), homes
