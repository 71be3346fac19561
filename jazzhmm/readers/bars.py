"""The words of a typed bar, and how they share its beats."""

import re
from collections.abc import Sequence
from functools import lru_cache

from jazzhmm.errors import ChartError, quoted
from jazzhmm.music.chart import MAX_BEATS_PER_BAR, tidy
from jazzhmm.music.form import Meter
from jazzhmm.readers.symbols import is_chord

# Spaces, commas and semicolons separate words, except inside the brackets of `C7(b9, #11)` and in `C add 9`.
_WORD = re.compile(r"(?:(?:add|omit|\bno) (?=[b#]?\d)|\([^()]{0,30}\)|[^\s,;])+")
_BEAT_SLASH = re.compile(r"/(?![^/\s])|(?<=/)/(?=[A-H])|[→⇒]|[-=]{1,2}>")
_ALTERATION = re.compile(r"\(?[b#♭♯](5|6|9|11|13)\)?")  # the b9 of `C7 b9` is not a chord on B
_SUFFIX = re.compile(
    r"\(?(?:(?:add|omit|no\b|no ?\d|sus|alt|aug|dim|maj|min|dom|[mM][ai]?\d|[Δ△ø°^]).*|[#b♭♯]?\d.*\)|m|[679]|1[13])"
    r"|6/?9|/[a-hA-H][#b♯♭]?"
)
_DASH = re.compile(r"(?<=.)[-–—](?=[A-H])")
# A lone # inside a bar starts no comment, which would take the later bars with it.
_COMMENT = re.compile(r"^\s*#.*|(?<=\|)\s*+#(?!\S).*|(?<=\s)#(?!\S)(?![^|]{0,200}\|).*|[\u200b\ufeff]")
# The spaces in `G7 # 9`, `F # m7` and `E b7`. A b that may start B minor or an alteration is left alone.
_CHORD_ENDS = r"(?=\ *(?:$|[|:,;/%]|[A-H](?![a-z]{3})))"
_QUALITY = r"(?:[-+^Δø°(\d]|m(?:aj|in?)?(?![a-z])|M\d|dim|aug|sus)"
_DETACHED = re.compile(
    rf"""(?<=\w\ [\#b♯♭])\ (?=(?:5|9|11|13){_CHORD_ENDS})
    | (?<=(?<![^\s|/(:])[A-Ga-g])\ (?=[\#♯♭](?!5|6|9|1[13]|\ (?:5|9|1[13]))(?:\ ?{_QUALITY}|{_CHORD_ENDS}))
    | (?<=(?<![^\s|/(:])[ABDEG])\ (?=b(?:7|maj|M|dim|aug|sus|[\^Δø°/]|(?![^\s|:,;])(?!\ (?:5|9|1[13]))))""",
    re.VERBOSE,
)
_METER = re.compile(r"(\d{1,3})(?:\s*[/ ]\s*(\d{1,2}))?", re.ASCII)
_METER_SIGNS = {"C": Meter(), "𝄴": Meter(), "C|": Meter(2, 2), "¢": Meter(2, 2), "𝄵": Meter(2, 2)}

DASHES = ("-", "--", "---", "–", "—")


def uncommented(line: str) -> str:
    """A line without its comment, its invisible characters, its outer spaces and the space before an accidental."""
    return _COMMENT.sub("", _DETACHED.sub("", line)).strip()


def is_loose(before: str, word: str) -> bool:
    """Whether a word after a bare root may be its accidental or may not, as in `D bm` and `E b9`."""
    return len(before) == 1 and "A" <= before <= "G" and word[0] in "b#♭♯" and word[1:] != "5"


def words(text: str) -> list[str]:
    """The words of a bar, with the parts of `C maj7` put together and those of `Dm7-G7` taken apart."""
    found: list[str] = []
    for word in _WORD.findall(_BEAT_SLASH.sub(lambda match: " / " if match[0] == "/" else " ", text)):
        ending = f"({word.strip('()')})" if _ALTERATION.fullmatch(word) else word
        suffix = _SUFFIX.fullmatch(ending.lower() if len(ending) > 2 else ending)
        if found and suffix and not is_loose(found[-1], word) and is_chord(found[-1] + ending):
            found[-1] += ending
        else:
            found += _parts(word)
    return found


@lru_cache(maxsize=1024)
def _parts(word: str) -> list[str]:
    """The chords in a word. One in brackets that touches another is an alternative, and a star is a footnote."""
    if not is_chord(word):
        bare = re.sub(r"(?<=.)\([A-H].{0,30}\)$", "", word.strip('"').rstrip("*!"))
        for parts in (_DASH.split(bare), re.findall(r"[^-.]+|.", bare) if len(bare) < 100 else [word]):
            if any(map(is_chord, parts)) and all(is_chord(part) or part in "-." for part in parts):
                return parts
    return [word]


def cells(line: str) -> list[str]:
    """What stands between the bar lines of a line. Double bar lines count once."""
    return re.split(r"\|+", line.strip(",; \t").replace("|]", "|").replace("[|", "|").strip("|"))


def shares(count: int, beats_per_bar: int) -> list[float]:
    """The beats that each of `count` words in a bar takes. Spare beats go to the earliest: 2, 1, 1."""
    if count > beats_per_bar:
        return [beats_per_bar / count] * count
    share, spare = divmod(beats_per_bar, count)
    return [share + 1 if index < spare else share for index in range(count)]


def tidied(durations: Sequence[float]) -> tuple[float, ...]:
    return tuple(map(tidy, durations))


def time_signature(text: str) -> Meter:
    """The meter written as `3`, `3/4`, `3 4` or `C`."""
    text = text.strip()
    match = _METER.fullmatch(text)
    if match and 0 < int(match[1]) <= MAX_BEATS_PER_BAR and int(match[2] or 4):
        return Meter(int(match[1]), int(match[2] or 4))
    if text.upper() in _METER_SIGNS:
        return _METER_SIGNS[text.upper()]
    raise ChartError(f"{quoted(text)} is not a meter such as 3/4")


def read_meter(text: str) -> int:
    """The beats in a bar of that meter."""
    return time_signature(text).beats
