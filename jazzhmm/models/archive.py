"""The container of a model file: an .npz archive of plain arrays, with no pickles."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jazzhmm.errors import ModelError
from jazzhmm.files import MAX_BYTES

# What zipfile and numpy raise on damaged bytes. RuntimeError covers encrypted and unsupported archives.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, MemoryError, TokenError)


def damaged(name: str) -> ModelError:
    return ModelError(f"not a jazzhmm model: {name} is damaged")


def zipped(arrays: Mapping[str, Any]) -> bytes:
    data = io.BytesIO()
    np.savez_compressed(data, **arrays)
    return data.getvalue()


class Archive(dict[str, NDArray[Any]]):
    """Arrays by name. Each method checks that one is there and of the form asked for."""

    @classmethod
    def unzipped(cls, data: bytes) -> "Archive":
        found = cls()
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                    raise ModelError(f"larger than the limit of {MAX_BYTES // 1_000_000} MB once unzipped")
                for name in archive.namelist():
                    array = np.lib.format.read_array(io.BytesIO(archive.read(name)), allow_pickle=False)
                    found[name.removesuffix(".npy")] = array
        except _DAMAGE:
            raise ModelError("not a jazzhmm model: not an intact .npz archive of plain arrays") from None
        return found

    def array(self, name: str, kind: str, dimensions: int, columns: int | None = None) -> NDArray[Any]:
        """`kind` is numpy's letter for the type of its elements."""
        if name not in self:
            raise ModelError(f"not a jazzhmm model: it has no {name}")
        array = self[name]
        if array.dtype.kind != kind or array.ndim != dimensions or not array.size:
            raise damaged(name)
        if columns is not None and array.shape[-1] != columns:
            raise damaged(name)
        return array

    def number(self, name: str) -> int:
        return int(self.array(name, "i", 0).item())

    def text(self, name: str) -> str:
        return str(self.array(name, "U", 0).item())

    def lines(self, name: str) -> list[str]:
        return self.text(name).splitlines()
