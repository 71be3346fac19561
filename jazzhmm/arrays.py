"""The kinds of numpy array that the package passes around."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Truths = NDArray[np.bool_]

Array = TypeVar("Array", bound=NDArray[Any])


def log(probabilities: Floats) -> Floats:
    """The logarithm, with no complaint about zeros."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


def read_only(array: Array) -> Array:
    """The same array, made safe to share between callers."""
    array.flags.writeable = False
    return array
