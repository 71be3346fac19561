"""What the sheet shows for each written chord, gathered from every time that it is played.

An analysis counts chords in playing order, with the repeats unrolled, and an `index` is a place in that order. The
sheet shows the written form, in which each chord is a cell, and a `number` is a place among the cells.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import cycle, groupby
from typing import NamedTuple

from jazzhmm.analysis.record import ChordAnalysis, OtherName
from jazzhmm.analysis.result import Analysis
from jazzhmm.music.form import Form, Slot
from jazzhmm.music.key import Key
from jazzhmm.writers.drawing.pen import engraved, measure
from jazzhmm.writers.remarks import key_names, short_key_name
from jazzhmm.writers.terminal import printable

_ROOT_SIZE, _SUFFIX_SIZE = 21, 14
_ROOT = re.compile(r"[A-H][♭♯]*")
_SOURCES = {
    "pieces": " · parsed in pieces",
    "grammarless": " · the path is the grammarless model's",
    "none": " · no parse",
}
_HOME_STYLE = "k0"
_OTHER_STYLES = ("k1", "k2", "k3", "k4", "k5", "k6", "k7", "k8")


class Lettering(NamedTuple):
    """A chord symbol as it is set: its root, which is large, the rest of it, and the width of both."""

    root: str
    suffix: str
    width: float


class Cell(NamedTuple):
    """A slot of a written bar, with what the analysis says of it.

    played    the index of each chord that is played from it
    passes    the first of those for each different analysis
    numerals  the lines under the symbol, one for each pass that has its own, and one for a pivot
    heard     the index of its first pass, or of the chord that is held into it
    record    that chord's, which gives its key area
    simile    it shows the sign that repeats the bar before, in place of its symbol
    doubted   those of its numerals whose key or name is in doubt
    """

    number: int
    slot: Slot
    lettering: Lettering
    played: tuple[int, ...]
    passes: tuple[int, ...]
    numerals: tuple[str, ...]
    heard: int | None
    record: ChordAnalysis | None
    simile: bool
    doubted: tuple[str, ...]


class Written(NamedTuple):
    """An analysis laid over the written form.

    cells    all of them, in written order
    bars     the cells of each of the form's bars
    homes    the number of each played chord's cell
    styles   the class in the stylesheet of each key's bands
    """

    analysis: Analysis
    form: Form
    cells: Sequence[Cell]
    bars: Sequence[Sequence[Cell]]
    homes: Sequence[int]
    styles: dict[Key, str]

    @classmethod
    def of(cls, analysis: Analysis) -> "Written":
        form = analysis.chart.written_form()
        starts = [0]  # the number of each bar's first cell, and then the number of cells
        for bar in form.bars:
            starts.append(starts[-1] + len(bar.slots))
        homes = tuple([starts[bar] + slot for bar, slot in form.origins])
        cells = tuple(_cells(analysis, form, homes))
        bars = tuple([cells[starts[bar] : starts[bar + 1]] for bar in range(len(form.bars))])
        return cls(analysis, form, cells, bars, homes, _styles(analysis))

    def blank(self) -> "Written":
        """The same chords with no numerals, so that not even a bar's width gives an answer away."""
        bars = [[cell._replace(numerals=(), doubted=()) for cell in bar] for bar in self.bars]
        return self._replace(cells=[cell for bar in bars for cell in bar], bars=bars)


def title(analysis: Analysis) -> str:
    """The tune's title, on one line."""
    return printable(" ".join(analysis.chart.title.split())) or "Untitled"


def credits(analysis: Analysis) -> list[str]:
    """Those of its composer, year, style, file and excerpt that the chart has."""
    chart = analysis.chart
    parts = (chart.composer, str(chart.year or ""), chart.style, chart.file, str(chart.excerpt or ""))
    return [printable(" ".join(part.split())) for part in parts if part.strip()]


def subtitle(analysis: Analysis) -> str:
    """The tune's key, any bars that were corrected, and a caveat unless the analysis is the parser's."""
    ranges = sorted({(each.first.bar, each.last.bar) for each in analysis.chart.corrections})
    bars = ", ".join(str(first) if first == last else f"{first}–{last}" for first, last in ranges)
    corrected = f" · corrected in {'bar' if bars.isdigit() else 'bars'} {bars}" if bars else ""
    return engraved(key_names(analysis) + corrected) + _SOURCES.get(analysis.source, "")


def without_repeats(indices: Iterable[int], records: Sequence[ChordAnalysis], homes: Sequence[int]) -> tuple[int, ...]:
    """These played chords, less any that an earlier one has shown: the same cell, read in the same way."""
    return tuple([alike[0] for alike in read_alike(indices, records, homes)])


def read_alike(indices: Iterable[int], records: Sequence[ChordAnalysis], homes: Sequence[int]) -> list[list[int]]:
    """These played chords in groups, each of one cell with the same name, scale, resolution and doubts."""
    groups: dict[object, list[int]] = {}
    for index in indices:
        record = records[index]
        goal = None if record.arrival is None else homes[record.arrival]
        name = record.numeral, record.key, record.device, record.pivot, record.others
        groups.setdefault((homes[index], name, record.scale, goal, record.deceptive), []).append(index)
    return list(groups.values())


def _cells(analysis: Analysis, form: Form, homes: Sequence[int]) -> Iterator[Cell]:
    records = analysis.chords
    by_cell = sorted(range(len(homes)), key=homes.__getitem__)
    played = {number: tuple(indices) for number, indices in groupby(by_cell, homes.__getitem__)}
    number = 0
    before: Cell | None = None
    last_numerals: tuple[str, ...] = ()
    for bar in form.bars:
        for slot in bar.slots:
            indices = played.get(number, ())
            passes = without_repeats(indices, records, homes) if len(indices) > 1 else indices
            numerals = _numerals(analysis, [records[index] for index in passes])
            doubts = [records[index] for index in passes if records[index].doubtful]
            doubted = tuple([_line(analysis, record, records[passes[0]].key) for record in doubts])

            heard = None
            if indices:
                heard = indices[0]
            elif before and slot.held:
                heard = before.heard
            record = None if heard is None else records[heard]

            simile = False
            if before and len(bar.slots) == 1 and slot.chord and slot.chord == before.slot.chord:
                simile = bar.simile == 1 or slot.held
            if simile and numerals == last_numerals and not doubted:
                numerals = ()  # the sign repeats them too
            last_numerals = numerals or last_numerals

            lettering = _lettering(slot.marked_symbol)
            before = Cell(number, slot, lettering, indices, passes, numerals, heard, record, simile, doubted)
            yield before
            number += 1


def _numerals(analysis: Analysis, passes: list[ChordAnalysis]) -> tuple[str, ...]:
    """Each different line once: those of the passes, and then a pivot's numeral in its other key."""
    lines = [_line(analysis, record, passes[0].key) for record in passes if record.numeral]
    lines += [_line(analysis, record.pivot, None) for record in passes if record.pivot]
    return tuple(dict.fromkeys(lines))


def _line(analysis: Analysis, name: ChordAnalysis | OtherName, band: Key | None) -> str:
    """A numeral. One that is not in the key of the band under it says so, as in `Gm: V7`."""
    if name.key == band:
        return engraved(name.numeral or "")
    return engraved(f"{short_key_name(analysis, name.key)}: {name.numeral}")


@lru_cache(maxsize=4096)
def _lettering(symbol: str) -> Lettering:
    symbol = engraved(symbol)
    match = _ROOT.match(symbol)
    root = match[0] if match else ""
    suffix = symbol.removeprefix(root)
    return Lettering(root, suffix, measure(root, _ROOT_SIZE) + measure(suffix, _SUFFIX_SIZE))


def _styles(analysis: Analysis) -> dict[Key, str]:
    """Other keys than the tune's take theirs in the order in which they come."""
    styles = {analysis.explanation.key: _HOME_STYLE}
    spare = cycle(_OTHER_STYLES)
    for area in analysis.explanation.areas:
        if area.key not in styles:
            styles[area.key] = next(spare)
    return styles
