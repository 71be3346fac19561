"""What the terminal shows only when asked: roles, the table of entries, the path, the logic and the derivation."""

from collections.abc import Callable, Iterable, Iterator

from jazzhmm.analysis.result import Analysis
from jazzhmm.writers.terminal import View, table

_FUNCTIONS = {"T": "tonic", "D": "dominant", "S": "subdominant"}
_UNPARSED = "There is none without a parse."


def _roles(analysis: Analysis, view: View) -> Iterable[str]:
    rows = zip(analysis.chart.chords, [record.bar for record in analysis.chords], analysis.chords, strict=True)
    return view.listed(
        [f"bar {bar}", chord.symbol, comment.numeral or "", comment.role + f"; {comment.scale}" * bool(comment.scale)]
        for chord, bar, comment in rows
    )


def _table(analysis: Analysis, view: View) -> Iterable[str]:
    chords, bars, comments = analysis.chart.chords, [record.bar for record in analysis.chords], analysis.chords
    rows = [["bar", "chord", "function", "point", "resolves to", "entry", "description"]]
    for index, record in enumerate(analysis.chords):
        entry, point, target = record.entry, record.path_point, record.resolves_to
        rows.append(
            [
                str(bars[index]) if not index or bars[index] != bars[index - 1] else "",
                chords[index].symbol,
                _FUNCTIONS[point.function] if point else "",
                f"{comments[index].point:2} ({point.x}, {point.y})" if point else "",
                f"{chords[target].symbol}, bar {bars[target]}" if target is not None else "",
                entry.name if entry else "",
                entry.description if entry else "",
            ]
        )
    return table(rows if analysis.reading else [row[:4] for row in rows], right=[0])


def _path(analysis: Analysis, view: View) -> Iterable[str]:
    """A row for each cadence."""
    cadences: list[list[str]] = []
    last = "T"
    for x, y, function, chord in analysis.path:
        if last == "T":
            cadences.append([f"bar {analysis.chords[chord].bar}"])
        cadences[-1].append(f"{analysis.chords[chord].point}:{function}({x},{y})")
        last = function
    return view.listed([bar, " ".join(points)] for bar, *points in cadences) if cadences else view.wrapped(_UNPARSED)


def _logic(analysis: Analysis, view: View) -> Iterable[str]:
    sign = analysis.derivation
    return view.wrapped(str(sign.meaning) if sign else _UNPARSED)


def _derivation(analysis: Analysis, view: View) -> Iterable[str]:
    from jazzhmm.writers.derivation import as_text

    reading = analysis.reading
    return as_text(reading.derivation, reading.chords, view.width).splitlines() if reading else view.wrapped(_UNPARSED)


DETAILS: dict[str, tuple[str, Callable[[Analysis, View], Iterable[str]]]] = {
    "roles": ("Roles and scales", _roles),
    "table": ("Entries", _table),
    "path": ("Path through the tonal space", _path),
    "logic": ("Logical form", _logic),
    "derivation": ("Derivation", _derivation),
}


def other_readings(analysis: Analysis, view: View) -> Iterator[tuple[str, Iterable[str]]]:
    """For each, a heading and the chords on which it differs from the best."""
    chords, best = analysis.chart.chords, analysis.explanation
    for number, other in enumerate(analysis.alternatives, 2):
        found, rows = other.explanation, []
        pairs = zip(analysis.chords, other.roles(), best.comments, found.comments, strict=True)
        for index, (old, new, before, after) in enumerate(pairs):
            same = new.entry is old.entry and new.resolves_to == old.resolves_to and after.key == before.key
            if new.entry and not (same and after.numeral == before.numeral):
                key = f"in {found.spell(after.key.tonic, after.key)} {after.key.mode}: " * (after.key != before.key)
                words = f"{key}{after.role} [{new.entry.name}]"
                rows.append([f"bar {analysis.chords[index].bar}", chords[index].symbol, after.numeral or "", words])
        odds = f"{other.probability or 0:.2g} against {analysis.probability or 0:.2g}"
        key = f", in {found.key_name}" * (found.key != best.key)
        yield f"Reading {number}{key} (probability {odds})", view.listed(rows)
