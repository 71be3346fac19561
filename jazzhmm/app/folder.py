"""The served app's library: the charts in a folder and below it. Threads may share it, and servers the folder.

Reading changes nothing on disk. A file's *version* is a digest of its content, and it is changed only by a caller who
names that version. contents.py explains the ids.
"""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path
from threading import Lock
from typing import Any

from filelock import FileLock, Timeout

from jazzhmm.app.contents import Contents, contents_of, may_be_own, numbered_tunes, split_id, tune_in
from jazzhmm.app.filenames import Names, is_untitled, numbered, stem_for
from jazzhmm.app.tunes import as_text
from jazzhmm.errors import JazzError, quoted
from jazzhmm.files import MAX_BYTES, StrPath, decode, files_under, read_stream, replacing, reporting
from jazzhmm.readers.formats import ENDINGS

HIDDEN = ".jazzhmm"  # holds the lock, and the charts that were removed

_PATIENCE = 10  # seconds to wait for another save

Reply = dict[str, Any]


class Folder:
    """Its public methods are the library's requests, and give their replies. It is made at the first save."""

    def __init__(self, path: StrPath) -> None:
        self.root = Path(os.path.realpath(path))
        self.identity = _version(os.fsencode(self.root))[:16]
        self._listing = Lock()
        self._known: dict[str, tuple[object, Contents]] = {}  # by name, with the size and times that the file had
        self._drafts: dict[Path, str] = {}  # the new charts that this server has saved, each with its title's stem

    def tunes(self) -> Reply:
        """A summary of every tune with its file's version, and a line for each that cannot be read."""
        tunes: list[dict[str, str]] = []
        problems: list[str] = []
        with self._listing:
            names = self._names(problems)
            for name in names:
                try:
                    contents = self._contents(name)
                except JazzError as error:
                    contents = Contents([], [error.message])
                except Exception as error:  # even a reader's own fault must not hide the other files
                    contents = Contents([], [f"{name}: cannot read it, through a fault in jazzhmm: {error!r}"])
                tunes += contents.tunes
                problems += contents.problems
            self._known = {name: self._known[name] for name in names if name in self._known}
        return {"place": str(self.root), "tunes": tunes, "problems": problems}

    def load(self, tune_id: str) -> Reply:
        name, number = split_id(tune_id)
        data = self._read(name)
        if number is None and may_be_own(name):
            return {"text": decode(data, name), "version": _version(data), "own": True, "warnings": []}
        text, warnings = tune_in(data, name, number or 1)
        return {"text": text, "version": _version(text.encode(errors="replace")), "own": False, "warnings": warnings}

    def texts(self, ids: Sequence[str]) -> Reply:
        """The text of each of these tunes that can be read, by its id. Each file is read once."""
        numbers: dict[str, set[int | None]] = defaultdict(set)
        for name, number in map(split_id, ids):
            numbers[name].add(number)
        texts = {}
        for name, wanted in numbers.items():
            with suppress(JazzError):
                data = self._read(name)
                if None in wanted:
                    texts[name] = decode(data, name)
                if chosen := {number for number in wanted if number is not None}:
                    for number, tune in numbered_tunes(data, name, chosen):
                        with suppress(JazzError):
                            texts[f"{name}#{number}"] = as_text(tune.read())
        return {"texts": texts}

    def save(self, tune_id: str | None, version: str | None, title: str, text: str) -> Reply:
        """With no id it makes a new file. That is renamed, and so has a new id, as its title is typed or changed."""
        stem = stem_for(title)
        if tune_id is None:
            (name,) = self._write_new([(title, text)])
            self._drafts[self.root / name] = stem
            return {"id": name, "version": _version(_encoded(text))}
        with self._changing(tune_id, version) as old:
            if old is None:
                return {"conflict": True}
            path = self._path(tune_id)
            data = old if text == decode(old, tune_id) else _encoded(text, _line_ending(old))
            is_retitled = is_untitled(path.stem) or self._drafts.get(path, stem) != stem
            if is_retitled and not is_untitled(stem):
                with _new_file(Names(path.parent), stem, path.suffix, data) as renamed:
                    path.unlink()
                self._drafts.pop(path, None)
                path = renamed
                self._drafts[path] = stem
            elif data != old:
                with replacing(path) as stream:
                    stream.write(data)
        return {"id": path.relative_to(self.root).as_posix(), "version": _version(data)}

    def add(self, tunes: Sequence[tuple[str, str]]) -> Reply:
        """A file for each title and text, unless one that is named after that title has that text already."""
        namesakes = cache(self._namesakes)
        names = {(title, text): namesakes(stem_for(title)).get(_encoded(text)) for title, text in tunes}
        new = [tune for tune, name in names.items() if name is None]
        names.update(zip(new, self._write_new(new), strict=True))
        return {"ids": [names[tune] for tune in tunes]}

    def _namesakes(self, stem: str) -> dict[bytes, str]:
        """The names `Blues.txt`, `Blues 2.txt` and so on, up to the first that cannot be read, by their contents."""
        found: dict[bytes, str] = {}
        with suppress(JazzError):
            for number in count(1):
                name = numbered(stem, number, ".txt")
                found.setdefault(self._read(name), name)
        return found

    def _write_new(self, tunes: Sequence[tuple[str, str]]) -> list[str]:
        """The names of new files. If one cannot be written, none is kept."""
        ids = []
        with reporting(self.root, "write"), ExitStack() as stack:
            self.root.mkdir(parents=True, exist_ok=True)
            names = Names(self.root)
            for title, text in tunes:
                path = stack.enter_context(_new_file(names, stem_for(title), ".txt", _encoded(text)))
                ids.append(path.name)
        return ids

    def remove(self, tune_id: str, version: str | None) -> Reply:
        """Move a file to the hidden folder."""
        with self._changing(tune_id, version) as old:
            if old is None:
                return {"conflict": True}
            path = self._path(tune_id)
            path.replace(Names(self._hidden("removed")).claim(stem_for(path.stem), path.suffix))
        return {}

    def _names(self, problems: list[str]) -> list[str]:
        """The chart files. A folder that cannot be read is added to `problems`."""
        if not os.path.lexists(self.root):
            return []
        paths = files_under(str(self.root), ENDINGS, lambda error: problems.append(error.message))
        return [Path(path).relative_to(self.root).as_posix() for path in paths]

    def _contents(self, name: str) -> Contents:
        """The file is read only if it has changed since the last listing."""
        with reporting(name, "read"):
            status = os.stat(self.root / name)
        stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
        if name not in self._known or self._known[name][0] != stamp:
            data = self._read(name)
            tunes, problems = contents_of(data, name)
            version = _version(data)[:16]
            self._known[name] = stamp, Contents([tune | {"version": version} for tune in tunes], problems)
        return self._known[name][1]

    def _read(self, name: str) -> bytes:
        path = self._path(name)
        if not os.path.isfile(path):
            raise JazzError(f"{name}: there is no such file in the folder")
        with reporting(name, "read"), open(path, "rb") as stream:
            return read_stream(stream, name)

    def _path(self, name: str) -> Path:
        """Where a chart's file is. Every name from outside comes through here."""
        relative = Path(name)
        is_hidden = any(part.startswith(".") for part in relative.parts)
        if relative.anchor or is_hidden or relative.suffix.lower() not in ENDINGS or not _is_a_file_name(name):
            raise JazzError(f"{quoted(name)} is not a chart in the folder")
        return self._inside(relative)

    def _inside(self, relative: Path) -> Path:
        path = self.root / relative
        if not Path(os.path.realpath(path)).is_relative_to(self.root):
            raise JazzError(f"{relative.as_posix()}: this link leads out of the folder, so it is not followed")
        return path

    def _hidden(self, *below: str) -> Path:
        folder = self._inside(Path(HIDDEN, *below))
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    @contextmanager
    def _changing(self, tune_id: str, version: str | None) -> Iterator[bytes | None]:
        """An own file's content, or None if it is not at that version. No other save runs meanwhile."""
        if not may_be_own(tune_id):
            raise JazzError(f"{quoted(tune_id)} is only read: a file is changed only if it is one typed chart")
        path = self._path(tune_id)
        if not os.path.isfile(path):
            yield None
            return
        with reporting(path, "write"), self._locked():
            data = self._read(tune_id) if path.is_file() else None
            if data is None or _version(data) != version:
                yield None
            elif os.access(path, os.W_OK):
                yield data
            else:
                raise JazzError(f"{path}: cannot write it: it is read-only")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with FileLock(self._hidden() / "lock", timeout=_PATIENCE):
                yield
        except Timeout:
            raise JazzError(f"{self.root}: another jazzhmm is still writing to this folder") from None


@contextmanager
def _new_file(names: Names, stem: str, ending: str, data: bytes) -> Iterator[Path]:
    """A file with a name of its own, which is taken away again if the block fails."""
    path = names.claim(stem, ending)
    try:
        with replacing(path) as stream:
            stream.write(data)
        yield path
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def _is_a_file_name(name: str) -> bool:
    try:
        return b"\0" not in os.fsencode(name)
    except UnicodeError:
        return False


def _version(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _line_ending(data: bytes) -> str:
    """That of a file's first line. Without its zero bytes, UTF-16 ends lines as the other encodings do."""
    match = re.search(rb"\r\n?|\n", data.replace(b"\0", b""))
    return match[0].decode() if match else "\n"


def _encoded(text: str, line_ending: str = "\n") -> bytes:
    """The text as a file that can be read again, which one with a null character or past the size limit could not."""
    lines = re.split(r"\r\n?|\n", text.replace("\0", "\N{REPLACEMENT CHARACTER}"))
    data = line_ending.join(lines).encode(errors="replace")
    if len(data) > MAX_BYTES:
        raise JazzError(f"this text is larger than the limit of {MAX_BYTES // 1_000_000} MB")
    return data
