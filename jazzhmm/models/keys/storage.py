"""The model of keys as arrays of a model file, and the packaged one."""

from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from jazzhmm.errors import ModelError
from jazzhmm.models.archive import Archive, damaged
from jazzhmm.models.keys.features import DESCRIPTION
from jazzhmm.models.keys.model import KeyModel
from jazzhmm.models.keys.network import Network

_MAX_WEIGHT = 20


def key_arrays(model: KeyModel) -> dict[str, Any]:
    weights = {f"keys_{name}": array.astype(np.float32) for name, array in model.network._asdict().items()}
    return {"keys_features": DESCRIPTION, **weights}


def read_key_model(arrays: Archive) -> KeyModel:
    if arrays.text("keys_features") != DESCRIPTION:
        raise ModelError("its model of keys has other features than this jazzhmm does")
    found = []
    for name, shape in zip(Network._fields, Network.shapes(arrays.array("keys_rows", "f", 2).shape[1]), strict=True):
        array = arrays.array(f"keys_{name}", "f", len(shape)).astype(float)
        if array.shape != shape or not (abs(array) < _MAX_WEIGHT).all():
            raise damaged(f"keys_{name}")
        found.append(array)
    return KeyModel(Network(*found))


@cache
def packaged_keys() -> KeyModel:
    return read_key_model(Archive.unzipped(files("jazzhmm.models").joinpath("keys.npz").read_bytes()))
