"""The weights that each fold has learnt, kept in the user's cache folder as model files.

Only training is saved. Every run analyses and scores each tune, so its report is the one that it would make from cold.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from jazzhmm.cache import Shelf, code_digest, digest
from jazzhmm.ccg.grammar import load_grammar
from jazzhmm.corpora.gold import Gold
from jazzhmm.errors import ModelError
from jazzhmm.jit import is_compiling
from jazzhmm.models.crf import training
from jazzhmm.models.crf.weights import Weights
from jazzhmm.models.model import Model
from jazzhmm.models.storage import model_bytes, read_model
from jazzhmm.options import Learning

MAX_BYTES = 100_000_000


class WeightsCache:
    """For models that have the packaged model of keys, which the digest of the code covers."""

    def __init__(self, learning: Learning) -> None:
        self._shelf = Shelf("folds", MAX_BYTES)
        constants = [value for name, value in vars(training).items() if name.isupper()]  # a script may have set them
        code = code_digest("jazzhmm", "jazzhmm.grammar", "jazzhmm.evaluation")
        self._maker = digest(code, _arithmetic(), repr((learning, constants)))
        self._tunes: dict[int, tuple[Gold, bytes]] = {}  # by identity, as folds have most of their tunes in common

    def load(self, model: Model, tunes: Sequence[Gold]) -> Weights | None:
        """What a model would learn from these tunes, or None if that is not kept."""
        try:
            return read_model(self._shelf.load(self._key(model, tunes)) or b"", "the cache").weights
        except ModelError:
            return None

    def save(self, model: Model, tunes: Sequence[Gold]) -> None:
        """Only the weights will be read, so the file need not have a grammar that is slow to load."""
        self._shelf.save(self._key(model, tunes), model_bytes(replace(model, grammar=load_grammar())))

    def trim(self) -> None:
        self._shelf.trim()

    def _key(self, model: Model, tunes: Sequence[Gold]) -> bytes:
        return digest(self._maker, model.grammar.text, *map(self._digest, tunes))

    def _digest(self, tune: Gold) -> bytes:
        if id(tune) not in self._tunes:
            self._tunes[id(tune)] = tune, digest(repr((tune, tune.chart.form)))
        return self._tunes[id(tune)][1]


def _arithmetic() -> bytes:
    """Training magnifies rounding errors, and processors that share a cache folder may round differently."""
    return digest(np.__version__, np.exp(np.linspace(-20, 20, 1000)).tobytes(), str(is_compiling()))
