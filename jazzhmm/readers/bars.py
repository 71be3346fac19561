"""The bars of a typed line, and how the chords in a bar share its beats."""

import re
from collections.abc import Sequence

from jazzhmm.errors import ChartError, quoted
from jazzhmm.music.chart import tidy

# Spaces, commas and semicolons separate words, except inside the brackets of `C7(b9, #11)`.
_WORD = re.compile(r"(?:[^\s,;(]|\([^()]{0,30}\)|\()+")
_BEAT_SLASH = re.compile(r"/(?![^/\s])")
_ALTERABLE = re.compile(r"[A-G].{0,40}")
_ALTERATION = re.compile(r"\(?[b#♭♯](5|6|9|11|13)\)?")  # the b9 of `C7 b9` is not a chord on B
_COMMENT = re.compile(r"^\s*#.*|(?<=[\s|])#(?!\S).*|[\u200b\ufeff]")
_DASHES = ("-", "–", "—")
_METER = re.compile(r"(\d{1,3})(?:\s*[/ ]\s*\d{1,2})?", re.ASCII)


def uncommented(line: str) -> str:
    """A line without its comment, its invisible characters and its outer spaces."""
    return _COMMENT.sub("", line).strip()


def words(text: str, beats_per_bar: int = 0) -> list[str]:
    """The words of a bar. Dashes are beat slashes where they fill it (`C - - G`), and else separators."""
    found: list[str] = []
    for word in _WORD.findall(_BEAT_SLASH.sub(" / ", text)):
        if found and _ALTERABLE.fullmatch(found[-1]) and _ALTERATION.fullmatch(word):
            found[-1] += f"({word.strip('()')})"
        else:
            found.append(word)
    if len(found) == beats_per_bar:
        return ["/" if word in _DASHES else word for word in found]
    return [word for word in found if word not in _DASHES]


def cells(line: str) -> list[str]:
    """What stands between the bar lines of a line. Double bar lines count once."""
    return re.split(r"\|+", line.strip(",; \t").replace("|]", "|").replace("[|", "|").strip("|"))


def shares(count: int, beats_per_bar: int) -> list[float]:
    """The beats that each of `count` words in a bar takes. Spare beats go to the earliest: 2, 1, 1."""
    if count > beats_per_bar:
        return [beats_per_bar / count] * count
    share, spare = divmod(beats_per_bar, count)
    return [share + (index < spare) for index in range(count)]


def tidied(durations: Sequence[float]) -> tuple[float, ...]:
    return tuple(map(tidy, durations))


def read_meter(text: str) -> int:
    """The beats in a bar, from `3`, `3/4` or `3 4`."""
    match = _METER.fullmatch(text.strip())
    if not match or not int(match[1]):
        raise ChartError(f"{quoted(text.strip())} is not a meter such as 3/4")
    return int(match[1])
