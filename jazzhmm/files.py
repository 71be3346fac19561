"""Reading text and writing files, with failures as our own errors."""

import os
import shutil
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from glob import glob
from pathlib import Path
from typing import IO, BinaryIO

from jazzhmm.errors import JazzError, expect

MAX_BYTES = 50_000_000
INPUT_FORMATS = ("text", "ireal", "musicxml", "chordpro", "humdrum", "lab", "jams", "json", "midi")

_PARTIAL = ".jazzhmm-{}.partial"

StrPath = str | os.PathLike[str]


def check_path(path: object) -> None:
    expect(path, str | os.PathLike, "a path")


@contextmanager
def reporting(path: StrPath, verb: str) -> Iterator[None]:
    """Turn the operating system's errors into ours."""
    try:
        yield
    except OSError as error:
        raise _failure(path, verb, error) from error


def _failure(path: StrPath, verb: str, error: OSError) -> JazzError:
    return JazzError(f"{os.fspath(path)}: cannot {verb} it: {error.strerror or error}")


def read_stream(stream: IO[bytes], name: str) -> bytes:
    """All of a stream, refusing one past the size limit."""
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise JazzError(f"{name}: larger than the limit of {MAX_BYTES // 1_000_000} MB")
    return data


def read_bytes(path: StrPath) -> bytes:
    with reporting(path, "read"), open(path, "rb") as stream:
        return read_stream(stream, os.fspath(path))


def expanded(name: str) -> list[str]:
    """The files that a name with `~` or wildcards stands for, or else just the name. No shell does this on Windows."""
    if os.path.lexists(name):
        return [name]
    return sorted(glob(os.path.expanduser(name), recursive=True)) or [name]


def files_under(folder: str, endings: Container[str], skip: Callable[[JazzError], None] | None = None) -> list[str]:
    """The files with these endings in a folder and those below it, in order of name. Hidden ones are left out.

    A folder that cannot be read raises an error, unless there is a `skip` to hand the error to.
    """

    def fail(error: OSError) -> None:
        if skip is None:
            raise _failure(error.filename, "read", error) from error
        skip(_failure(error.filename, "read", error))

    found: list[str] = []
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for name in sorted(names):
            path = os.path.join(parent, name)
            if not name.startswith(".") and Path(name).suffix.lower() in endings and os.path.isfile(path):
                found.append(path)
    return found


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or Windows text, with every kind of line ending made a newline."""
    # Statistical detectors take short charts such as "C7 C°7" for the wrong encoding. This one has fixed rules.
    from ftfy import guess_bytes

    with suppress(UnicodeError):
        text, _ = guess_bytes(data)
        if "\0" not in text:
            return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    raise JazzError(f"{name}: not a text file; if it is one, save it with the UTF-8 encoding")


def read_text(path: StrPath) -> str:
    return decode(read_bytes(path), os.fspath(path))


def cache_folder() -> Path:
    """Where to keep what can be fetched or worked out again. It may not exist yet."""
    from platformdirs import user_cache_dir

    return Path(os.environ.get("JAZZHMM_CACHE") or user_cache_dir("jazzhmm"))


def is_partial(name: str) -> bool:
    """Whether a file's name is one that `replacing` writes under. Only a process that is killed leaves one."""
    return fnmatch(name, _PARTIAL.format("*"))


@contextmanager
def replacing(path: StrPath, durable: bool = True) -> Iterator[BinaryIO]:
    """A stream whose bytes replace the file at `path` only once all are written, and are on disk if it is `durable`."""
    check_path(path)
    with reporting(path, "write"):
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe must not be replaced
            with open(path, "wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        partial = target.with_name(_PARTIAL.format(os.urandom(6).hex()))
        try:
            with open(partial, "xb") as stream:
                if target.exists():
                    shutil.copymode(target, partial)
                yield stream
                stream.flush()
                if durable:
                    os.fsync(stream.fileno())
            os.replace(partial, target)
        finally:
            partial.unlink(missing_ok=True)
