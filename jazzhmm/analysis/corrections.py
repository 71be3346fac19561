"""Applying a teacher's corrections to a tune's keys, and finding the chords whose numerals they settle."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from jazzhmm.errors import ChartError, located, quoted
from jazzhmm.models.keys.model import KeyModel, Keys, longest_key
from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import Chord
from jazzhmm.music.corrections import Correction
from jazzhmm.music.key import Key
from jazzhmm.music.numerals import Numeral
from jazzhmm.music.qualities import FAMILY_OF
from jazzhmm.music.runs import Outline
from jazzhmm.naming.passage import Harmony, Passage
from jazzhmm.naming.rules import Naming


class Corrected(NamedTuple):
    """A tune's keys, the chords whose key is the teacher's, and the numerals that the teacher gave, by index."""

    keys: Keys
    settled: frozenset[int] = frozenset()
    numerals: tuple[tuple[int, Numeral], ...] = ()


def corrected_keys(outline: Outline, model: KeyModel, naming: Naming, home: Key | None) -> Corrected:
    """`outline` is that of a chart as it is heard. A key holds for just its bars.

    A numeral that belongs to another key moves its chord there, with any neighbours that the model then hears in it.
    """
    chart, keys = outline.chart, model.find_in(outline, home)
    if not chart.corrections:
        return Corrected(keys)
    places = _Places(chart)
    local, settled, numerals = list(keys.local), set[int](), dict[int, Numeral]()
    moved: dict[int, int] = {}  # the tonic that a numeral asks for, where that is not the one that its chord has
    for correction in chart.corrections:
        with located(f"the correction {quoted(str(correction))}"):
            indices = places.chords(correction)
            if isinstance(correction.value, Key):
                for index in indices:
                    local[index] = correction.value
                    moved.pop(index, None)
                    if index in numerals and _tonic(chart.chords[index], numerals[index]) != correction.value.tonic:
                        del numerals[index]
            else:
                indices = _named(chart, indices, correction.value, correction.quality, local, naming)
                for index in indices:
                    numerals[index] = correction.value
                    moved[index] = _tonic(chart.chords[index], correction.value)
        settled.update(indices)

    if moved := {index: tonic for index, tonic in moved.items() if tonic != local[index].tonic}:
        _move(local, moved, settled, model.find_in(outline, keys.home, moved))
    keys = replace(keys, local=tuple(local))
    if not home and keys.home not in local:
        keys = replace(keys, home=longest_key(keys, chart), second=None)
    return Corrected(keys, frozenset(settled), tuple(numerals.items()))


class _Places:
    """Finds chords by bar and beat."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.starts = list(chart.positions())
        self.bars = chart.length_in_bars()

    def chords(self, correction: Correction) -> list[int]:
        """Those that sound in a correction's bars, from its first beat to its last."""
        first, last = correction.first, correction.last
        if first.bar < 1 or last.bar > self.bars:
            raise ChartError(f"the tune has bars 1 to {self.bars}, in playing order")
        for bar, beat in (first, last):
            if beat is not None and self.chart.index_at(bar, beat) is None:
                raise ChartError(f"no chord sounds at bar {bar}, beat {beat:g}")
        start = max(bisect_right(self.starts, (first.bar, first.beat or 1)) - 1, 0)
        stop = bisect_right(self.starts, tuple(last)) if last.beat else bisect_left(self.starts, (last.bar + 1, 1))
        if all(chord.root is None for chord in self.chart.chords[start:stop]):
            raise ChartError("no chord sounds there")
        return list(range(start, stop))


def _named(
    chart: Chart, indices: list[int], numeral: Numeral, quality: str, local: Sequence[Key], naming: Naming
) -> list[int]:
    """The statements of the one among these chords that can have a numeral.

    Of several, it is the one of the typed quality's family, and then the one that has the numeral in its present key.
    """
    sounding = [index for index in indices if chart.chords[index].root is not None]
    able = [index for index in sounding if _can_be(chart.chords[index], numeral, naming)]
    if not able:
        symbols = " or ".join(chart.chords[index].symbol for index in sounding)
        raise ChartError(f"no naming rule can make {symbols} a {numeral}: give a plain degree, such as #IV")

    def fitness(index: int) -> tuple[bool, bool]:
        chord = chart.chords[index]
        return FAMILY_OF[chord.quality] == FAMILY_OF.get(quality), _tonic(chord, numeral) == local[index].tonic

    first = last = max(able, key=fitness)
    if any(fitness(index) == fitness(first) and chart.chords[index].root != chart.chords[first].root for index in able):
        raise ChartError("it may mean more than one chord of that bar: give the beat too, as in 5:3")
    while first and chart.chords[first - 1] == chart.chords[first]:
        first -= 1
    while last + 1 < len(chart.chords) and chart.chords[last + 1] == chart.chords[last]:
        last += 1
    return list(range(first, last + 1))


def _can_be(chord: Chord, numeral: Numeral, naming: Naming) -> bool:
    alone = Passage([Harmony.of(chord)], range(1), Key(_tonic(chord, numeral)))
    return naming.name_as(alone, 0, numeral) is not None


def _tonic(chord: Chord, numeral: Numeral) -> int:
    return ((chord.root or 0) - numeral.degree) % 12


def _move(local: list[Key], moved: dict[int, int], settled: set[int], found: Keys) -> None:
    """Give each moved chord its key in `found`, and its neighbours too as far as that key is new to them."""
    for index, tonic in moved.items():
        key = local[index] = found.local[index]._replace(tonic=tonic)
        for step in (-1, 1):
            for other in range(index + step, len(local) if step > 0 else -1, step):
                if other in settled or found.local[other] != key or local[other] == key:
                    break
                local[other] = key
