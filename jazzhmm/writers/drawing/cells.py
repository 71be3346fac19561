"""What the sheet shows for each written chord, gathered from every time that it is played."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import cycle

from jazzhmm.analysis.result import Analysis
from jazzhmm.music.form import Slot
from jazzhmm.music.key import MINOR, Key
from jazzhmm.writers.drawing.pen import engraved, measure
from jazzhmm.writers.terminal import printable

ROOT_SIZE, SUFFIX_SIZE, NUMERAL_SIZE = 21, 14, 12.5

_HOME, _AWAY = "#c9dff2", ("#fbe3b4", "#cdebcf", "#f4cfd8", "#ddd3f2", "#c5ebe7", "#eeeeb0", "#f7d2bb", "#dedcd6")
_SOURCES = {"grammarless": " · from the grammarless model, which finds no resolutions", "none": " · no parse"}
_SYMBOL = re.compile(r"([A-H][♭♯]*|)(.*)")


@dataclass(slots=True, eq=False)
class Cell:
    """`played` indexes the chart's chords. `passes` has the first of them for each different analysis.

    The layout sets `tile`, `x`, `room` and `scale`.
    """

    number: int
    slot: Slot
    played: list[int] = field(default_factory=list)
    passes: list[int] = field(default_factory=list)
    numerals: list[str] = field(default_factory=list)
    key: Key | None = None
    simile: bool = False
    doubtful: bool = False
    need: float = 0
    tile: int = 0
    x: float = 0
    room: float = 0
    scale: float = 1

    @property
    def lettering(self) -> tuple[str, str, float]:
        return lettering(self.slot.chord.symbol if self.slot.chord else "")

    @property
    def foot(self) -> float:
        """How far into the symbol an arrow starts: right of where others land."""
        return max(min(self.lettering[2] - 6, 32), 22)


@lru_cache(maxsize=4096)
def lettering(symbol: str) -> tuple[str, str, float]:
    """A chord's root, which is set large, the rest of its symbol, and the width of both."""
    (root, rest), *_ = _SYMBOL.findall(engraved(symbol))
    return root, rest, measure(root, ROOT_SIZE) + measure(rest, SUFFIX_SIZE)


class Written:
    """An analysis laid over the written form. `bars` holds the cells, and `homes` the cell of each played chord."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.explanation = analysis, analysis.explanation
        self.form = analysis.chart.written_form()
        self.roles = list(analysis.chords)
        self.bar_numbers = [record.bar for record in analysis.chords]
        self.key_names = {area.key: area.name for area in self.explanation.areas}
        others = (key for key in self.key_names if key != self.explanation.key)
        self.colours = {self.explanation.key: _HOME} | dict(zip(others, cycle(_AWAY)))
        self.cells: list[Cell] = []
        self.bars: list[list[Cell]] = []
        for bar in self.form.bars:
            self.bars.append([Cell(number, slot) for number, slot in enumerate(bar.slots, len(self.cells))])
            self.cells += self.bars[-1]
        self.homes = [self.bars[bar][slot] for bar, slot in self.form.origins]
        for index, cell in enumerate(self.homes):
            cell.played.append(index)
        before, said = None, list[str]()
        for bar, cells in zip(self.form.bars, self.bars, strict=True):
            for cell in cells:
                self._fill(cell)
                if before and cell.slot.held and not cell.played:
                    cell.key = before.key
                if before and len(cells) == 1 and cell.slot.chord and cell.slot.chord == before.slot.chord:
                    cell.simile = bar.simile == 1 or cell.slot.held
                    if cell.simile and cell.numerals == said and not cell.doubtful:
                        cell.numerals = []
                said = cell.numerals or said
                widths = [measure(numeral + " ?" * cell.doubtful, NUMERAL_SIZE) for numeral in cell.numerals]
                cell.need = max(cell.lettering[2], 30, *widths) + 7
                before = cell

    def _fill(self, cell: Cell) -> None:
        comments, seen = self.explanation.comments, set()
        cell.key = comments[cell.played[0]].key if cell.played else None
        for index in cell.played:
            comment, role = comments[index], self.roles[index]
            goal = None if role.resolves_to is None else self.homes[role.resolves_to].number
            if (reading := (comment.numeral, comment.key, role.function, goal)) not in seen:
                seen.add(reading)
                cell.passes.append(index)
            cell.doubtful |= role.doubtful
        for index in cell.passes:
            if numeral := comments[index].numeral:
                key = comments[index].key
                elsewhere = f"{self.short_name(key)}: " if key != cell.key else ""
                if (line := elsewhere + engraved(numeral)) not in cell.numerals:
                    cell.numerals.append(line)

    @property
    def title(self) -> str:
        return printable(" ".join(self.analysis.chart.title.split())) or "Untitled"

    @property
    def summary(self) -> str:
        return engraved(self.explanation.key_name) + _SOURCES.get(self.analysis.source, "")

    def short_name(self, key: Key) -> str:
        return engraved(self.explanation.spell(key.tonic, key)) + "m" * (key.mode == MINOR)

    def describe(self, index: int) -> str:
        """All that there is to say of one played chord."""
        comment, role = self.explanation.comments[index], self.roles[index]
        parts = [f"{self.analysis.chart.chords[index].symbol}, bar {self.bar_numbers[index]}"]
        if comment.numeral:
            parts[0] += f": {comment.numeral} in {self.key_names[comment.key]}"
        parts += [comment.role, f"scale: {comment.scale}" if comment.scale else ""]
        if role.doubtful:
            parts.append(f"doubtful ({role.confidence:.0%} sure)")
        return "; ".join(filter(None, parts))
