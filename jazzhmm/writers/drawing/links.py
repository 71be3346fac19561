"""Which written chords are joined by an arrow or a bracket, and how high each arrow flies."""

from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from jazzhmm.writers.drawing.cells import Cell, Written

_SIGNPOST = 56  # the room for an arrow that names its target's bar


@dataclass(slots=True, eq=False)
class Arrow:
    """Delayed resolutions to one target share an arrow, so that the drawing grows only with the tune.

    One with a `label` stops short, since its target does not come next on the page.
    """

    target: Cell
    dashed: bool
    label: str
    sources: dict[int, Cell] = field(default_factory=dict)
    lane: int = 0

    @property
    def span(self) -> range:
        first = min(self.sources)
        return range(first, first + 1 if self.label else self.target.number)


class Bracket(NamedTuple):
    first: Cell
    last: Cell
    dashed: bool


def find_links(written: Written) -> tuple[list[Arrow], list[Bracket]]:
    """A II that a bracket joins to its V needs no arrow, and nor does a chord that is held into the next."""
    homes, roles, comments = written.homes, written.roles, written.explanation.comments
    chords, sounding, stretches = written.analysis.chart.chords, written.analysis.chart.sounding, _stretches(written)
    brackets: dict[Bracket, None] = {}
    joined: set[int] = set()
    for first, last in written.explanation.two_fives:
        while chords[last].root is None:
            last -= 1
        if first < last and stretches[first] == stretches[last]:
            brackets[Bracket(homes[first], homes[last], comments[first].substitute or comments[last].substitute)] = None
            joined.update(index for index in range(first, last) if first < (roles[index].resolves_to or 0) <= last)
    arrows: dict[tuple[object, ...], Arrow] = {}
    drawn: set[tuple[Cell, int | None]] = set()
    for index, following in zip(sounding, [*sounding[1:], None], strict=True):
        target = roles[index].resolves_to
        if target is None or index in joined or (following and roles[following].path_point == roles[index].path_point):
            continue
        source, goal, dashed = homes[index], homes[target], comments[index].substitute
        ahead = target > index and stretches[target] == stretches[index]
        label = "" if ahead else f"bar {written.bar_numbers[goal.played[0]]}"
        # Where another ending starts on the same chord, the first pass's arrow says it all.
        if not ahead and (source, chords[target].root) in drawn:
            continue
        drawn.add((source, chords[target].root))
        shared = ahead and target != following
        arrow = arrows.setdefault((goal, dashed, label, shared or source), Arrow(goal, dashed, label))
        arrow.sources[source.number] = source
        source.need = max(source.need, (source.foot + _SIGNPOST) * (not ahead))
    heights = [0] * len(written.cells)
    for arrow in sorted(arrows.values(), key=lambda arrow: len(arrow.span)):
        span = arrow.span
        arrow.lane = max(heights[span.start : span.stop])
        heights[span.start : span.stop] = [arrow.lane + 1] * len(span)
    return list(arrows.values()), list(brackets)


def _stretches(written: Written) -> list[int]:
    """For each played chord, how often the player has gone back or skipped ahead on the page."""
    places = list(accumulate(bool(cell.played) or not cell.slot.held for cell in written.cells))
    steps = (places[after.number] - places[cell.number] for cell, after in pairwise(written.homes))
    return list(accumulate((step != 1 for step in steps), initial=0))
