"""What has been worked out from each file, kept as JSON in the user's cache folder."""

import json
from functools import cache
from typing import Any

import numpy as np

from jazzhmm.cache import Shelf, code_digest, digest
from jazzhmm.jit import is_installed
from jazzhmm.models.model import Model
from jazzhmm.models.storage import model_bytes

MAX_BYTES = 250_000_000


class Cache:
    """The records that were made by this code and a model, which is the packaged one if None."""

    def __init__(self, model: Model | None) -> None:
        self._shelf = Shelf("library", MAX_BYTES)
        self._maker = digest(package_digest(), b"" if model is None else model_bytes(model))

    def path(self, *inputs: bytes) -> bytes:
        """The key to the record of what follows from these inputs."""
        return digest(self._maker, *inputs)

    def load(self, key: bytes) -> Any:
        """None if there is no such record, or it is damaged."""
        try:
            return json.loads(self._shelf.load(key) or b"null")
        except ValueError:
            return None

    def save(self, key: bytes, record: object) -> None:
        self._shelf.save(key, json.dumps(record).encode())

    def trim(self) -> None:
        self._shelf.trim()


@cache
def package_digest() -> bytes:
    """Of our code, the packaged grammar and models, and what else bears on an analysis."""
    return digest(code_digest("jazzhmm", "jazzhmm.grammar"), np.__version__, str(is_installed("pomegranate")))
