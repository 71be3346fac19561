"""The path on its lattice of note names: fifths run to the right, and major thirds up.

A path drifts, since each turnaround ends four fifths from where it began. So each tile shows a window on the
lattice, and the next one takes over where the path leaves it.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import gcd, hypot

from jazzhmm.music.space import Point, Vector, pitch_at
from jazzhmm.writers.drawing.cells import Written
from jazzhmm.writers.drawing.pen import TILE, Tile, engraved, numbers, text

_COLUMNS, _ROWS = 9, 5
_ACROSS, _DOWN, _RADIUS = 38, 42, 11.5
_LEFT, _TOP = 36, 40


def draw_path(written: Written) -> Iterator[Tile]:
    path, bars = written.analysis.path, written.bar_numbers
    chords: dict[Point, list[int]] = {point: [] for point in path}
    for index, role in enumerate(written.roles):
        if role.path_point:
            chords[role.path_point].append(index)
    for before, points in _windows(path):
        first, last = bars[points[0].chord], bars[max([points[-1].chord, *chords[points[-1]]])]
        yield _window(written, before, points, chords, f"bars {first}–{last}" if last > first else f"bar {first}")


def _fits(places: set[Vector]) -> bool:
    xs, ys = zip(*places, strict=True)
    return bool(max(xs) - min(xs) < _COLUMNS and max(ys) - min(ys) < _ROWS)


def _windows(path: Sequence[Point]) -> Iterator[tuple[list[Point], Sequence[Point]]]:
    """The points of each window, after the last point of the one before if that fits too."""
    start = 0
    while start < len(path):
        before = [point for point in path[start - 1 : start] if start and _fits({point[:2], path[start][:2]})]
        places, stop = {point[:2] for point in before}, start
        while stop < len(path) and (path[stop][:2] in places or _fits(places | {path[stop][:2]})):
            places.add(path[stop][:2])
            stop += 1
        if stop < len(path):  # keep a cadence whole where a tonic came before it
            stop = next((end for end in range(stop, start, -1) if path[end - 1].function == "T"), stop)
        yield before, path[start:stop]
        start = stop


def _window(
    written: Written, before: list[Point], points: Sequence[Point], chords: dict[Point, list[int]], caption: str
) -> Tile:
    route = [point[:2] for point in (*before, *points)]
    xs, ys = zip(*route, strict=True)
    left = (min(xs) + max(xs) - _COLUMNS + 2) // 2
    rows = range(max(ys), min(*ys, max(ys) - 1) - 1, -1)
    centres = {
        (x, y): (_LEFT + _ACROSS * (x - left), _TOP + _DOWN * row)
        for row, y in enumerate(rows)
        for x in range(left, left + _COLUMNS)
    }
    visits: dict[Vector, list[Point]] = {point[:2]: [] for point in before}
    for point in points:
        visits.setdefault(point[:2], []).append(point)

    bottom = _TOP + _DOWN * len(rows) - 6
    parts = [f'<rect class="panel" y="18" width="{TILE}" height="{bottom - 12}" rx="6"/>']
    parts += [text(caption, 2, 12, "caption"), '<g class="axis">']
    parts += [f'<text x="{centres[x, rows[0]][0]}" y="{bottom}">{x}</text>' for x in range(left, left + _COLUMNS)]
    parts += [f'<text x="12" y="{centres[left, y][1] + 3}">{y}</text>' for y in rows]
    steps = [_step(centres[a], centres[b]) for a, b in dict.fromkeys(pairwise(route)) if a != b]
    parts.append(f'</g><path class="step" d="{"".join(line for line, _ in steps)}"/>')
    parts.append(f'<path class="tip" d="{"".join(head for _, head in steps)}"/>')
    parts.append('<g class="notes">')
    explanation = written.explanation
    key = explanation.comments[points[0].chord].key
    for place, (x, y) in centres.items():
        if place not in visits:
            parts.append(f'<text x="{x}" y="{y + 4}">{engraved(explanation.spell(pitch_at(*place), key))}</text>')
    parts.append("</g>")
    for place, found in visits.items():
        (x, y), indices = centres[place], [index for point in found for index in chords[point]]
        name = explanation.comments[(found or before)[0].chord].point or ""
        style = " ".join(["point", *sorted({point.function for point in found})])
        parts.append(
            f'<g class="{style}" data-i="{numbers(indices)}" transform="translate({x} {y})">'
            f'<circle r="{_RADIUS}"/><text y="4">{engraved(name)}</text></g>'
        )
    return Tile("".join(parts), bottom + 14)


def _step(start: tuple[int, int], end: tuple[int, int]) -> tuple[str, str]:
    """A line and its head. It bows to one side where a note, or a cadence's own step, is in the way."""
    (x, y), (u, v) = start, end
    length = hypot(u - x, v - y)
    across, down = (u - x) // _ACROSS, (v - y) // _DOWN
    bow = 0 if gcd(across, down) == 1 and (across, down) != (1, 0) else min(length * 0.45, 42) / length
    a, b = (x + u) / 2 - (v - y) * bow, (y + v) / 2 + (u - x) * bow
    out, back = hypot(a - x, b - y), hypot(a - u, b - v)
    x0, y0 = x + (a - x) * _RADIUS / out, y + (b - y) * _RADIUS / out
    dx, dy = (a - u) / back, (b - v) / back
    tip, base = _RADIUS + 1, _RADIUS + 7
    line = f"M{x0:.0f} {y0:.0f}Q{a:.0f} {b:.0f} {u + dx * base:.0f} {v + dy * base:.0f}"
    corner = f"{6 * dx - 3 * dy:.1f} {6 * dy + 3 * dx:.1f} {6 * dy:.1f} {-6 * dx:.1f}"
    return line, f"M{u + dx * tip:.0f} {v + dy * tip:.0f}l{corner}z"
