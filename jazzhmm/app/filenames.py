"""Names for new charts' files, which are safe on Windows and macOS too, since a folder may be copied or shared."""

import os
import re
from collections import Counter
from pathlib import Path
from unicodedata import normalize

from pathvalidate import sanitize_filename

UNTITLED = "Untitled"

_MAX_STEM = 100  # bytes


def stem_for(title: str) -> str:
    """A file's name without its ending. It has no dots, which hide a file or make `NUL .x` a device."""
    printable = "".join(letter if letter.isprintable() else " " for letter in title[: 2 * _MAX_STEM])
    safe = sanitize_filename(printable.replace(".", " "), replacement_text=" ", max_len=_MAX_STEM, fs_encoding="utf-8")
    return sanitize_filename(" ".join(safe.split())) or UNTITLED  # again, as trimming may leave a reserved name


def is_untitled(stem: str) -> bool:
    return bool(re.fullmatch(rf"{UNTITLED}( \d+)?", stem))


def numbered(stem: str, number: int, ending: str) -> str:
    """`Blues.txt` is the first of its name, and `Blues 2.txt` the second."""
    return f"{stem} {number}{ending}" if number > 1 else stem + ending


class Names:
    """Gives out names that a folder does not have yet, even in another case."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._taken = set(map(_folded, os.listdir(folder)))
        self._tries: Counter[str] = Counter()

    def claim(self, stem: str, ending: str) -> Path:
        """A new, empty file. Making it is what keeps another program from taking the same name."""
        while True:
            self._tries[_folded(stem)] += 1
            name = numbered(stem, self._tries[_folded(stem)], ending)
            if _folded(name) in self._taken:
                continue
            self._taken.add(_folded(name))
            try:
                (self._folder / name).touch(exist_ok=False)
            except FileExistsError:
                continue
            return self._folder / name


def _folded(name: str) -> str:
    return normalize("NFD", name).casefold()
