"""Meters as they are typed, and how the chords of a bar share its beats."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from jazzhmm.errors import ChartError, quoted
from jazzhmm.music.chart import MAX_BEATS_PER_BAR, SLACK, tidy
from jazzhmm.music.form import Meter

_METER = re.compile(r"(\d{1,3})(?:\s*[/ ]\s*(\d{1,2}))?", re.ASCII)
_METER_SIGNS = {"C": Meter(), "𝄴": Meter(), "C|": Meter(2, 2), "¢": Meter(2, 2), "𝄵": Meter(2, 2)}


def shares(count: int, beats_per_bar: int) -> list[float]:
    """The beats that each of `count` words in a bar takes. Spare beats go to the earliest: 2, 1, 1."""
    if count > beats_per_bar:
        return [beats_per_bar / count] * count
    share, spare = divmod(beats_per_bar, count)
    return [share + 1 if index < spare else share for index in range(count)]


def tidied(durations: Sequence[float]) -> tuple[float, ...]:
    return tuple(map(tidy, durations))


def meter_changes(lengths: Iterable[float]) -> tuple[tuple[int, float], ...]:
    """A chart's `meters`, from the beats in each bar: each bar whose length is not that of the one before."""
    pairs = enumerate(pairwise(lengths), 2)
    return tuple((bar, tidy(length)) for bar, (before, length) in pairs if abs(length - before) > SLACK)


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
