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


def breaks(chart: Chart, grammar: Grammar, pins: Pins) -> set[int]:
    """The chords that take an entry of their own, though they restate the root and quality of the one before.

    A pin holds for the whole of a held chord, up to any other pin on it, so those are among them. So is a chord that
    a class tells from the one before by its bass or its extensions.
    """
    for index in pins:
        if index not in range(len(chart.chords)) or chart.chords[index].root is None:
            raise CombinationError(f"there is no chord at index {quoted(index)} to pin")
    found: list[int] = []
    if len(pins) > 1:
        runs = Runs.of(chart)
        found += [b for a, b in pairwise(sorted(pins)) if runs.at(a) == runs.at(b) and pins[a] != pins[b]]
    for chords in grammar.narrow_classes:
        found += [b for a, b in pairwise(chart.sounding) if (chart.chords[a] in chords) != (chart.chords[b] in chords)]
    return set(found)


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
            chord in entry.chords
            and quantifier(category.first.functions == FUNCTION_BITS[pin] for category in entry.categories)
            for entry in grammar.entries.values()
        ]
        if any(found):
            return found
    raise CombinationError(f"no entry gives {chord.symbol} the function {pin}")
