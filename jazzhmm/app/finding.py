"""The app's search by progression, device and likeness, which is that of `jazzhmm.Library`.

The front end has the tunes, and names each by a *stamp* that changes with its text. `find` says which stamps are
new. The front end then sends those tunes to `learn`, a few at a time so that typing can go on, and keeps the entries
that come back, so that no tune is analysed twice.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from msgspec import Struct

from jazzhmm.app.work import View, Work, chart_of, shown
from jazzhmm.ccg.grammar import load_grammar
from jazzhmm.errors import JazzError
from jazzhmm.library.cache import package_digest
from jazzhmm.library.entry import Entry
from jazzhmm.library.hits import Alike, Hit
from jazzhmm.library.library import Library
from jazzhmm.library.query import read_query

MOST_ALIKE = 30

_BARS_NAMED = 4  # runs of bars, in a tune's line

Reply = dict[str, Any]

_entries: dict[str, Entry | None] = {}  # by stamp. None is a tune that cannot be analysed.


class Lesson(Struct):
    """A tune to learn: from the `entry` that was made for it before, or else from its `work`."""

    stamp: str
    work: Work | None = None
    entry: dict[str, Any] | None = None


class Learn(Struct):
    tunes: list[Lesson]


class Find(Struct):
    """With `like`, it asks for the tunes that are most like that one."""

    stamps: tuple[str, ...]
    progression: str = ""
    device: str = ""
    substitutes: bool = False
    like: Work | None = None


def learn(request: Learn) -> Reply:
    """The entry of each tune that had to be analysed, by its stamp. A damaged entry is not learnt."""
    made = {}
    for lesson in request.tunes:
        with suppress(JazzError):
            if lesson.work:
                made[lesson.stamp] = _analyse(lesson.stamp, lesson.work).to_dict()
            else:
                _recall(lesson.stamp, lesson.entry)
    return {"entries": made}


def _analyse(stamp: str, work: Work) -> Entry:
    """A tune is known only once its analysis has ended, well or badly, since another tab may search meanwhile."""
    entry = None
    try:
        entry = Entry.of(shown(work, View()).analysis)
    finally:
        _entries[stamp] = entry
    return entry


def _recall(stamp: str, fields: object) -> None:
    entry = Entry.from_dict(fields)
    entry.steps()  # which raises if they are damaged
    _entries[stamp] = entry


def find(request: Find) -> Reply:
    """The `hits`, or else the stamps that are `missing`, with the `maker` that a kept entry must have come from."""
    progression, device = request.progression.strip() or None, request.device or None
    substitutes = request.substitutes and progression is not None
    query = read_query(load_grammar(), progression=progression, device=device, substitutes=substitutes)
    chart = request.like and chart_of(request.like.text)
    if missing := [stamp for stamp in request.stamps if stamp not in _entries]:
        return {"missing": missing, "maker": package_digest().hex()}
    library, stamps = _library(request.stamps)
    if chart:
        hits = [_alike(each) | {"stamp": stamps[each.number]} for each in library.like(chart)[:MOST_ALIKE]]
    else:
        hits = [_hit(each) | {"stamp": stamps[each.number]} for each in library.find(query)]
    return {"hits": hits, "unread": len(request.stamps) - len(stamps)}


@lru_cache(maxsize=1)
def _library(asked: tuple[str, ...]) -> tuple[Library, list[str]]:
    """The library of these tunes, and the stamp of each that is in it. Other tunes are forgotten."""
    known = {stamp: _entries.get(stamp) for stamp in asked}
    for stamp in _entries.keys() - known.keys():
        _entries.pop(stamp, None)
    entries = {stamp: entry for stamp, entry in known.items() if entry}
    return Library(entries.values(), cache=False), list(entries)


def _hit(hit: Hit) -> Reply:
    """`chords` are the slices to light."""
    return {
        "words": _bars([match.bars for match in hit.matches]),
        "chords": [(match.start, match.stop) for match in hit.matches],
    }


def _alike(alike: Alike) -> Reply:
    passages = alike.correspondence.passages
    bars = [bar for bar, _ in alike.chart.positions()]
    chords = [(bisect_left(bars, first), bisect_right(bars, last)) for _, (first, last) in passages]
    words = f"{alike.score:.0%} alike"
    if passages:
        longest = max(passages, key=lambda passage: passage.bars[1] - passage.bars[0])
        words += f": its {_bars([longest.other_bars])} as {_bars([longest.bars])}"
    return {"words": words, "chords": chords}


def _bars(runs: Sequence[tuple[int, int]]) -> str:
    """Such as `bars 3-5, 9 and 2 more`."""
    names = list(dict.fromkeys(str(first) if first == last else f"{first}–{last}" for first, last in runs))
    if not names:
        return ""
    more = f" and {len(names) - _BARS_NAMED} more" if len(names) > _BARS_NAMED else ""
    noun = "bar" if len(names) == 1 and names[0].isdigit() else "bars"
    return f"{noun} {', '.join(names[:_BARS_NAMED])}{more}"
