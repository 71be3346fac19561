"""Notes and categories, spelt as the chart spells them. The grammar itself knows only pitch classes."""

import re
from collections.abc import Iterable
from functools import lru_cache

from jazzhmm.analysis.result import Analysis
from jazzhmm.ccg.categories import Category
from jazzhmm.music.chords import Chord
from jazzhmm.music.spelling import written_notes
from jazzhmm.writers.drawing.pen import engraved

_ROOT = re.compile(r"[A-G][b#]?(?=:)")  # of a half, such as the Gb of Gb:D


def note_near(analysis: Analysis, pitch: int, indices: Iterable[int]) -> str:
    """A note as the first of these chords that is on it is written, or else as the first one's key has it."""
    records = analysis.chords
    key = None
    for index in indices:
        if 0 <= index < len(records):
            record = records[index]
            if record.chord.root == pitch:
                return _root_name(record.chord)
            key = key or record.key
    return engraved(analysis.explanation.spell(pitch, key))


@lru_cache(maxsize=4096)
def _root_name(chord: Chord) -> str:
    return engraved(written_notes(chord)[0])


def category_over(analysis: Analysis, category: Category, chords: range) -> str:
    """The category of some chords. It starts on the first of them, and ends on the last or awaits a neighbour."""
    first, last = chords.start, chords.stop - 1
    return _with_roots(
        category,
        note_near(analysis, category.first.root, [first, last, last + 1, first - 1]),
        note_near(analysis, category.second.root, [last, last + 1, first, first - 1]),
    )


@lru_cache(maxsize=4096)
def _with_roots(category: Category, first: str, second: str) -> str:
    roots = iter([first, second])
    return _ROOT.sub(lambda _: next(roots), str(category))
