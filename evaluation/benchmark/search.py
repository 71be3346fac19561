"""Making a library and searching it, from Python and as a command."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from unittest.mock import patch

import jazzhmm
from jazzhmm.evaluation.benchmark import inputs
from jazzhmm.evaluation.benchmark.timing import command, cpu_time

SIZES = 146, 1460, 14_600

_PROGRESSION = "ii V I"


def rows(folder: Path, sizes: Sequence[int] = SIZES) -> Iterator[Sequence[str]]:
    """Each size of library has a cache of its own in `folder`, which starts empty."""
    yield "what", *(f"{size:,} tunes" for size in sizes)
    columns = []
    for size in sizes:
        with patch.dict(os.environ, JAZZHMM_CACHE=str(folder / f"library-{size}")):
            columns.append(_costs(size, folder))
    for what in columns[0]:
        yield what, *(column[what] for column in columns)


def _costs(size: int, folder: Path) -> dict[str, str]:
    *charts, asked = inputs.spliced(size + 1, 48, seed=size)
    playlist = inputs.playlist(charts, folder / f"library-{size}.txt")
    searching = "search", playlist, "--limit", "10"
    costs = {
        "`jazzhmm search --progression`, the first time": str(command(*searching, "--progression", _PROGRESSION)),
        "the same, from the cache": str(command(*searching, "--progression", _PROGRESSION, runs=3)),
        "`jazzhmm search --like`, from the cache": str(command(*searching, "--like", charts[0].title)),
        "`Library`, from the cache": _milliseconds(partial(jazzhmm.Library, playlist)),
    }
    library = jazzhmm.Library(playlist)
    return costs | {
        "`search` for a progression": _milliseconds(partial(library.search, _PROGRESSION, substitutes=True)),
        "`search` for a title": _milliseconds(partial(library.search, title=charts[0].title)),
        "`like`, the first time": _milliseconds(partial(library.like, charts[0]), runs=1),
        "`like`, for another tune": _milliseconds(partial(library.like, asked), runs=1),
    }


def _milliseconds(work: Callable[[], object], runs: int = 3) -> str:
    return f"{1000 * cpu_time(work, runs):,.1f} ms"
