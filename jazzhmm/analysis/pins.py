"""Pins: a user's word on what some chords are, around which the rest is analysed."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from jazzhmm.arrays import Truths
from jazzhmm.ccg.categories import FUNCTION_BITS
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.errors import CombinationError, quoted, suggestion
from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import Chord
from jazzhmm.music.runs import Runs

Pins = Mapping[int, str]  # an entry's name or a function (T, D or S), by the index of a chord


def breaks(chart: Chart, pins: Pins) -> list[int]:
    """A pin holds for the whole of a held chord, up to any other pin on it. These are the other pins."""
    for index in pins:
        if index not in range(len(chart.chords)) or chart.chords[index].root is None:
            raise CombinationError(f"there is no chord at index {quoted(index)} to pin")
    if len(pins) < 2:
        return []
    runs = Runs.of(chart)
    return [b for a, b in pairwise(sorted(pins)) if runs.at(a) == runs.at(b) and pins[a] != pins[b]]


def allowed(grammar: Grammar, runs: Runs, pins: Pins) -> Truths:
    """The entries that each run may take, shaped (runs, entries)."""
    found = np.ones((len(runs.starts), len(grammar.entries)), dtype=bool)
    for index, pin in pins.items():
        run = runs.at(index)
        found[run] = _matching(grammar, runs.chords[run], pin)
    return found


def _matching(grammar: Grammar, chord: Chord, pin: str) -> list[bool]:
    if pin in grammar.entries:
        grammar.signs(pin, chord)
        return [name == pin for name in grammar.entries]
    if pin not in FUNCTION_BITS:
        raise CombinationError(f"{quoted(pin)} is not T, D, S or an entry{suggestion(str(pin), grammar.entries)}")
    # An entry that has other functions too could take one of those, so it serves only where no other does.
    for quantifier in (all, any):
        found = [
            chord.quality in entry.qualities
            and quantifier(category.first.functions == FUNCTION_BITS[pin] for category in entry.categories)
            for entry in grammar.entries.values()
        ]
        if any(found):
            return found
    raise CombinationError(f"no entry gives {chord.symbol} the function {pin}")
