"""The model file: an .npz archive of plain arrays, with no pickles. docs/models.md lists them."""

import io
import os
import zipfile
import zlib
from collections import Counter
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import accumulate, pairwise
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jazzhmm.ccg.loader import MAX_ENTRIES, is_edited, load_grammar, parse_grammar
from jazzhmm.errors import ModelError, located
from jazzhmm.files import MAX_BYTES, StrPath, read_bytes, replacing
from jazzhmm.models.counts import EDGE, Counts
from jazzhmm.models.endings import Endings
from jazzhmm.models.grammarless import Placement
from jazzhmm.models.model import Model
from jazzhmm.models.observations import ALPHABET
from jazzhmm.models.scorer import Weights
from jazzhmm.models.tying import block_size
from jazzhmm.music.qualities import QUALITIES
from jazzhmm.options import Smoothing
from jazzhmm.version import MODEL_FORMAT

_MAX_WEIGHT = 10

Arrays = Mapping[str, NDArray[Any]]

# What zipfile and numpy raise on damaged bytes. RuntimeError covers encrypted and unsupported archives.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
    MemoryError,
    TokenError,
)


def save_model(model: Model, path: StrPath) -> None:
    """Write a model. An edited grammar goes into the file with it."""
    with replacing(path) as stream:
        stream.write(model_bytes(model))


def model_bytes(model: Model) -> bytes:
    arrays: dict[str, Any] = {
        "format_version": MODEL_FORMAT,
        "order": model.smoothing.order,
        "cutoff": model.smoothing.cutoff,
        "grammar": model.grammar.text if is_edited(model.grammar) else "",
        "endings": [*model.endings.tops, *model.endings.qualities],
        **_pack_weights(model.weights),
        **_pack("supertagger", model.entry_counts),
        **_pack("grammarless", model.placement_counts),
    }
    archive = io.BytesIO()
    np.savez_compressed(archive, **arrays)
    return archive.getvalue()


def load_model(path: StrPath | Model | None = None) -> Model:
    """The model in a file, or the packaged one."""
    if isinstance(path, Model):
        return path
    return _packaged() if path is None else read_model(read_bytes(path), os.fspath(path))


@cache
def _packaged() -> Model:
    return read_model(files("jazzhmm.models").joinpath("jazz.npz").read_bytes(), "jazz.npz")


def read_model(data: bytes, name: str) -> Model:
    with located(name):
        arrays = _unzip(data)
        version = _array(arrays, "format_version", "i", ()).item()
        if version != MODEL_FORMAT:
            raise ModelError(f"its format version is {version}, and this jazzhmm reads {MODEL_FORMAT}")
        smoothing = Smoothing(_array(arrays, "order", "i", ()).item(), _array(arrays, "cutoff", "i", ()).item())
        entries, placed = _unpack(arrays, "supertagger"), _unpack(arrays, "grammarless")
        try:
            if any(str(Placement.named(label)) != label for label in placed.labels):
                raise ValueError
        except ValueError:
            raise ModelError("not a jazzhmm model: grammarless_labels is damaged") from None
        ended = tuple(_array(arrays, "endings", "i", (-1,)).tolist())
        if len(ended) != 12 + len(QUALITIES) or min(ended) < 0:
            raise ModelError("not a jazzhmm model: endings is damaged")
        weights = _unpack_weights(arrays)
        text = _array(arrays, "grammar", "U", ()).item()
    return Model(
        entries,
        placed,
        Endings(ended[:12], ended[12:]),
        weights,
        smoothing,
        parse_grammar(text, f"{name}'s grammar") if text else load_grammar(),
    )


def _unzip(data: bytes) -> Arrays:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ModelError(f"larger than the limit of {MAX_BYTES // 1_000_000} MB once unzipped")
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(archive.read(name)), allow_pickle=False)
                for name in archive.namelist()
            }
    except _DAMAGE:
        raise ModelError("not a jazzhmm model: not an intact .npz archive of plain arrays") from None


def _array(arrays: Arrays, name: str, kind: str, shape: tuple[int, ...]) -> NDArray[Any]:
    """The named array, checked for its kind of element and its shape, in which -1 is any number of rows."""
    if name not in arrays:
        raise ModelError(f"not a jazzhmm model: it has no {name}")
    array = arrays[name]
    if array.dtype.kind != kind or array.ndim != len(shape) or array.shape[1:] != shape[1:] or not array.size:
        raise ModelError(f"not a jazzhmm model: {name} is damaged")
    return array


def _pack(prefix: str, counts: Counts) -> Arrays:
    labels = [EDGE, *counts.labels]
    numbers = {label: number for number, label in enumerate(labels)}
    trigrams = [(*(numbers[label] for label in trigram), n) for trigram, n in counts.trigrams.items()]
    emissions = [(numbers[label], code, n) for (label, code), n in counts.emissions.items()]
    return {
        f"{prefix}_labels": np.array(labels),
        f"{prefix}_trigrams": np.array(sorted(trigrams)),
        f"{prefix}_emissions": np.array(sorted(emissions)),
    }


def _unpack(arrays: Arrays, prefix: str) -> Counts:
    labels = _array(arrays, f"{prefix}_labels", "U", (-1,)).tolist()
    trigrams = _array(arrays, f"{prefix}_trigrams", "i", (-1, 4))
    emissions = _array(arrays, f"{prefix}_emissions", "i", (-1, 3))
    if not (
        len(labels) <= MAX_ENTRIES + 1
        and min(trigrams.min(), emissions.min()) >= 0
        and max(trigrams[:, :3].max(), emissions[:, 0].max()) < len(labels)
        and emissions[:, 1].max() < len(ALPHABET)
        and all(labels[label] != EDGE for label in emissions[:, 0])
    ):
        raise ModelError(f"not a jazzhmm model: the {prefix} counts are out of range")
    return Counts(
        Counter({(labels[a], labels[b], labels[c]): n for a, b, c, n in trigrams.tolist()}),
        Counter({(labels[label], code): n for label, code, n in emissions.tolist()}),
    )


def _pack_weights(weights: Weights | None) -> Arrays:
    if not weights or not weights.blocks:
        return {}
    return {
        "best_labels": np.array("\n".join(weights.blocks)),
        "best_weights": np.concatenate(list(weights.blocks.values())).astype(np.float32),
        "best_nesting": np.array("\n".join(weights.nesting)),
    }


def _unpack_weights(arrays: Arrays) -> Weights | None:
    if "best_labels" not in arrays:
        return None
    labels, nesting = (_array(arrays, name, "U", ()).item().splitlines() for name in ("best_labels", "best_nesting"))
    values = _array(arrays, "best_weights", "f", (-1,)).astype(float)
    bounds = [0, *accumulate(map(block_size, labels))]
    if bounds[-1] != len(values) or not (abs(values) < _MAX_WEIGHT).all():
        raise ModelError("not a jazzhmm model: best_weights is damaged")
    blocks = {label: values[start:end] for label, (start, end) in zip(labels, pairwise(bounds), strict=True)}
    return Weights(blocks, tuple(nesting))
