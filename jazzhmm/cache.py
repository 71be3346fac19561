"""Results that can be worked out again, kept as bytes in the user's cache folder.

A record is named by a digest of all that it follows from, so it is never out of date: a change only makes another
name. It is gzipped, and gzip's checksum shows any damage. A cache that cannot be read or written costs only time.

    shelf, key = Shelf("grammars", max_bytes=10_000_000), digest(code_digest("jazzhmm.ccg"), text)
    if (record := shelf.load(key)) is None:
        shelf.save(key, record := work_out(text))
        shelf.trim()
"""

import gzip
import hashlib
import marshal
import os
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import TypeVar

from jazzhmm.errors import JazzError
from jazzhmm.files import cache_folder, files_under, is_partial, replacing

_ENDING = ".gz"
_BLOCK = 4096  # the least that a file takes on disk
_CODE_ENDINGS = (".py", ".lark", ".ccg", ".npz")
_LOADED_AT = time.time_ns()
_KEPT_BYTES = 10_000_000

T = TypeVar("T")


class Shelf:
    """One folder of the cache. Any number of threads and processes may use it at once."""

    def __init__(self, name: str, max_bytes: int) -> None:
        self._folder, self._max_bytes = cache_folder() / name, max_bytes
        self._has_grown = False

    def load(self, key: bytes) -> bytes | None:
        """None if there is no such record, or it is damaged or empty."""
        path = self._folder / (key.hex() + _ENDING)
        try:
            record = gzip.decompress(path.read_bytes())
        except (OSError, EOFError, zlib.error):
            return None
        with suppress(OSError):
            os.utime(path)  # which marks it as lately used
        return record or None

    def save(self, key: bytes, record: bytes) -> None:
        """Call `trim` after the last of a run's saves."""
        with suppress(OSError, JazzError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(self._folder / (key.hex() + _ENDING), durable=False) as stream:
                stream.write(gzip.compress(record, compresslevel=1))
            self._has_grown = True

    def trim(self) -> None:
        """Remove the records that have gone longest unused, until the rest are within the limit."""
        if not self._has_grown:
            return
        self._has_grown = False
        room = self._max_bytes
        for _, size, path in sorted(self._records(), reverse=True):
            if size <= room:
                room -= size
            else:
                with suppress(OSError):
                    os.unlink(path)

    def _records(self) -> list[tuple[int, int, str]]:
        """When each was last used, its size and its path. Another run may be removing them meanwhile."""
        found = []
        with suppress(OSError), os.scandir(self._folder) as listing:
            for file in listing:
                if file.name.endswith(_ENDING) or is_partial(file.name):
                    with suppress(OSError):
                        found.append((file.stat().st_mtime_ns, max(file.stat().st_size, _BLOCK), file.path))
        return found


def kept(work_out: Callable[[], T], *sources: bytes | str) -> T:
    """What `work_out` gives, which must be plain data that follows from `sources` alone. It serves to start sooner."""
    if sys.platform == "emscripten":  # in a browser, no file outlasts the page
        return work_out()
    shelf, key = Shelf("compiled", _KEPT_BYTES), digest(sys.version, *sources)
    if record := shelf.load(key):
        found: T = marshal.loads(record)
    else:
        found = work_out()
        shelf.save(key, marshal.dumps(found))  # type: ignore[arg-type]
        shelf.trim()
    return found


def digest(*parts: bytes | str) -> bytes:
    """A key for these parts in this order."""
    encoded = (part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in encoded)).digest()


def code_digest(*packages: str) -> bytes:
    """Of Python's version, and the code, grammars and models in these packages' folders and those below them.

    If a file has been edited since this process loaded the code, it may be running either version. The digest is then
    random, so that nothing which another process made is used, and no other process uses what this one makes.
    """
    folders = [os.path.dirname(import_module(package).__file__ or "") for package in packages]
    contents = []
    for path in (path for folder in folders for path in files_under(folder, _CODE_ENDINGS)):
        with open(path, "rb") as stream:
            contents.append(stream.read())
            if _LOADED_AT < os.fstat(stream.fileno()).st_mtime_ns <= time.time_ns():
                return os.urandom(32)
    return digest(sys.version, *contents)
