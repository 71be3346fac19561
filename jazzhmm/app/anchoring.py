"""Keeps each correction with its chords while the text around them is edited.

A correction names bars in playing order, which any edit above them changes. So the words of the old text are matched
with those of the new, and a chord is known by its word and by which pass through it this is.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import Chord
from jazzhmm.music.corrections import Correction, Place
from jazzhmm.music.key import Key

_MOST_MATCHED = 3000  # words between the first change and the last. Matching more would hold up typing.

Position = tuple[int, int]  # a line and a column


def carried_over(old_text: str, old: Chart, new_text: str, new: Chart) -> Callable[[Correction], Correction | None]:
    """What moves a correction of the old chart to the new one. It gives None if the chords are gone."""
    words = _matched(old_text, new_text)
    indices = {name: index for index, name in enumerate(_names(new))}
    moved: list[int | None] = []  # the new index of each old chord
    for chord, (word, turn) in zip(old.chords, _names(old), strict=True):
        index = indices.get((words.get(word), turn))
        moved.append(index if index is not None and _is_the_same(chord, new.chords[index]) else None)
    old_starts, new_starts = list(old.positions()), list(new.positions())

    def move(correction: Correction) -> Correction | None:
        places = [moved[index] for index in chords_under(correction, old_starts)]
        found = [index for index in places if index is not None]
        if not found or (None in places and not isinstance(correction.value, Key)):
            return None
        starts, ends = new_starts[min(found)], new_starts[max(found)]
        return correction._replace(first=_place(starts, correction.first), last=_place(ends, correction.last))

    return move


def chords_under(correction: Correction, starts: Sequence[tuple[int, float]]) -> range:
    """The chords that sound in a correction's bars, given the bar and beat at which each of a chart's starts."""
    first, last = correction.first, correction.last
    start = max(bisect_right(starts, (first.bar, first.beat or 1)) - 1, 0)
    stop = bisect_right(starts, tuple(last)) if last.beat else bisect_left(starts, (last.bar + 1, 1))
    return range(start, stop)


def _is_the_same(old: Chord, new: Chord) -> bool:
    """A word with a slip in it is a no-chord, and may be the same chord as before it was made or after it is mended."""
    return old == new or old.root is None or new.root is None


def _place(start: tuple[int, float], like: Place) -> Place:
    bar, beat = start
    return Place(bar, None if like.beat is None else beat)


def _names(chart: Chart) -> list[tuple[Position | None, int]]:
    """Where each played chord was typed, and how often that has been played before."""
    turns: Counter[Position | None] = Counter()
    names = []
    for span in chart.spans():
        word = (span.line, span.column) if span else None
        names.append((word, turns[word]))
        turns[word] += 1
    return names


def _words(text: str) -> tuple[list[str], list[Position]]:
    """Words, signs and line ends, each with its place. Every chord starts with one of them."""
    words, places = [], []
    for number, line in enumerate(text.split("\n"), 1):
        for match in re.finditer(r"[\w#♭♯]+|\S|$", line):
            words.append(match[0])
            places.append((number, match.start() + 1))
    return words, places


def _alike(old: list[str], new: list[str]) -> int:
    """How many words are the same from the start."""
    pairs = enumerate(zip(old, new, strict=False))
    return next((place for place, (one, other) in pairs if one != other), min(len(old), len(new)))


def _matched(old_text: str, new_text: str) -> dict[Position | None, Position]:
    """The new place of each word that is still there, or of the one that was typed over it."""
    (old, old_places), (new, new_places) = _words(old_text), _words(new_text)
    head = _alike(old, new)
    tail = _alike(old[head:][::-1], new[head:][::-1])
    blocks = [(0, 0, head), (len(old) - tail, len(new) - tail, tail)]
    old_middle, new_middle = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(len(old_middle), len(new_middle)) <= _MOST_MATCHED:
        matcher = SequenceMatcher(None, old_middle, new_middle, autojunk=False)
        for _, one, old_end, other, new_end in matcher.get_opcodes():  # words that are the same, or typed over
            blocks.append((head + one, head + other, min(old_end - one, new_end - other)))
    return {old_places[one + step]: new_places[other + step] for one, other, size in blocks for step in range(size)}
