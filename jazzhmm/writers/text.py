"""Analyses for the terminal: the chart with its numerals, notes on its harder chords, and whatever else is asked."""

from collections.abc import Iterable, Iterator

from jazzhmm.analysis.record import DOUBTFUL, ChordAnalysis
from jazzhmm.analysis.result import Analysis
from jazzhmm.writers.details import DETAILS, other_readings
from jazzhmm.writers.grid import grid
from jazzhmm.writers.terminal import View

_SOURCES = {"parser": "", "grammarless": " (from the grammarless model)", "none": " (no analysis)"}
_PLAIN = View()


def write_text(analyses: Iterable[Analysis], view: View = _PLAIN) -> Iterator[str]:
    for number, analysis in enumerate(analyses):
        yield "\n".join([*[""] * 2 * (number > 0), *_lines(analysis, view), ""])


def _lines(analysis: Analysis, view: View) -> Iterator[str]:
    roles, title = list(analysis.chords), analysis.chart.title
    yield from (view.styled(line, "bold") for line in view.wrapped(title) if title)
    yield from view.wrapped(f"Key: {analysis.explanation.key_name}{_SOURCES[analysis.source]}")
    yield from grid(analysis, roles, view)
    if any(role.doubtful for role in roles):
        yield ""
        yield from view.wrapped(f"? marks a reading that is less than {DOUBTFUL:.0%} sure.")
    if "roles" not in view.show and (notes := _notes(analysis, roles)):
        yield ""
        yield from view.listed(notes)
    parts = [(DETAILS[name][0], DETAILS[name][1](analysis, view)) for name in dict.fromkeys(view.show)]
    for heading, lines in [*parts, *other_readings(analysis, view)]:
        yield from ("", *(view.styled(line, "bold") for line in view.wrapped(heading)), *lines)


def _notes(analysis: Analysis, roles: list[ChordAnalysis]) -> list[list[str]]:
    """The roles of substitutes, of chords whose resolution is delayed, and of the chord that turns around."""
    found, last = [], ""
    rows = zip(analysis.chart.chords, [record.bar for record in analysis.chords], roles, analysis.chords, strict=True)
    for index, (chord, bar, role, comment) in enumerate(rows):
        turns = comment.turnaround and role.resolves_to is not None and role.resolves_to <= index
        if (comment.substitute or comment.delayed or turns) and comment.role != last:
            found.append([f"bar {bar}", chord.symbol, comment.role])
        last = comment.role
    return found
