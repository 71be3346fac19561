"""Which written chords are joined by an arrow or a bracket, and how high each arrow flies."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from jazzhmm.analysis.record import ChordAnalysis
from jazzhmm.writers.drawing.written import Cell, Written

_LEAST_TAKEOFF, _MOST_TAKEOFF, _TAKEOFF_INSET = 22, 32, 6


class Arrow(NamedTuple):
    """A resolution, between cells that are given by their numbers.

    sources  in order; delayed resolutions to one target share an arrow, so that the drawing grows only with the tune
    dashed   it is from a substitute
    label    the target's bar, if the arrow stops short since its target does not come next on the page
    lane     how high it flies, counted from 0
    """

    sources: tuple[int, ...]
    target: int
    dashed: bool
    label: str
    lane: int = 0


class Bracket(NamedTuple):
    """A II-V, from one cell to another. It is dashed if either chord is a substitute."""

    first: int
    last: int
    dashed: bool


def find_links(written: Written) -> tuple[list[Arrow], list[Bracket]]:
    """The arrows and brackets of a sheet. A II that a bracket joins to its V needs no arrow."""
    stretches = _stretches(written)
    brackets, bracketed = _brackets(written, stretches)
    return _in_lanes(_arrows(written, stretches, bracketed), len(written.cells)), brackets


def takeoff(cell: Cell) -> float:
    """How far into its symbol a cell's arrow starts: near the end, and right of where others land."""
    return max(min(cell.lettering.width - _TAKEOFF_INSET, _MOST_TAKEOFF), _LEAST_TAKEOFF)


def _stretches(written: Written) -> list[int]:
    """For each played chord, how often the player has gone back or skipped ahead on the page by then.

    So the eye can follow a line between two chords that have the same count.
    """
    places = list(accumulate(1 if cell.played or not cell.slot.held else 0 for cell in written.cells))
    jumps = 0
    stretches = [jumps]
    for number, following in pairwise(written.homes):
        if places[following] != places[number] + 1:
            jumps += 1
        stretches.append(jumps)
    return stretches


def _brackets(written: Written, stretches: Sequence[int]) -> tuple[list[Bracket], set[int]]:
    """Each bracket once, and the indices of the chords that resolve within one."""
    records, homes = written.analysis.chords, written.homes
    brackets = []
    bracketed = set()
    for first, last in written.analysis.explanation.two_fives:
        while records[last].chord.root is None:
            last -= 1
        if first >= last or stretches[first] != stretches[last]:
            continue
        brackets.append(Bracket(homes[first], homes[last], records[first].substitute or records[last].substitute))
        for index in range(first, last):
            target = records[index].target
            if target is not None and first < target <= last:
                bracketed.add(index)
    return list(dict.fromkeys(brackets)), bracketed


def _arrows(written: Written, stretches: Sequence[int], bracketed: set[int]) -> list[Arrow]:
    records, homes, sounding = written.analysis.chords, written.homes, written.analysis.chart.sounding
    # Each arrow's sources, by its target, dashes and label, and by its one source unless it is shared.
    sources: dict[tuple[int, bool, str, int | None], set[int]] = {}
    shown: set[tuple[int, int | None]] = set()  # each source, with the root that it leads to
    for index, following in zip(sounding, [*sounding[1:], None], strict=True):
        record = records[index]
        target = record.target
        if target is None or index in bracketed:
            continue
        if following is not None and _is_held(record, records[following]):
            continue  # it is held into the next chord, which has the arrow
        source, root = homes[index], records[target].chord.root
        in_sight = target > index and stretches[target] == stretches[index]
        if not in_sight and (source, root) in shown:
            continue  # another ending starts on the same chord, so the first pass's arrow says it all
        shown.add((source, root))

        label = "" if in_sight else f"bar {records[written.cells[homes[target]].played[0]].bar}"
        owner = None if in_sight and target != following else source
        sources.setdefault((homes[target], record.substitute, label, owner), set()).add(source)
    return [Arrow(tuple(sorted(found)), goal, dashed, label) for (goal, dashed, label, _), found in sources.items()]


def _is_held(record: ChordAnalysis, following: ChordAnalysis) -> bool:
    """Whether the next chord is this one again, perhaps in another form such as G7sus4 and then G7."""
    same_root = following.chord.root == record.chord.root or not record.delayed
    return same_root and (following.target, following.delayed) == (record.target, record.delayed)


def _in_lanes(arrows: list[Arrow], cell_count: int) -> list[Arrow]:
    """The same arrows, each just above the shorter ones in its way."""
    spans = [_span(arrow) for arrow in arrows]
    free_lanes = [0] * cell_count  # the lowest above each cell
    placed = list(arrows)
    for number in sorted(range(len(arrows)), key=lambda number: len(spans[number])):
        span = spans[number]
        lane = max(free_lanes[span.start : span.stop])
        free_lanes[span.start : span.stop] = [lane + 1] * len(span)
        if lane:
            placed[number] = arrows[number]._replace(lane=lane)
    return placed


def _span(arrow: Arrow) -> range:
    """The cells that an arrow flies over."""
    first = arrow.sources[0]
    return range(first, first + 1 if arrow.label else arrow.target)
