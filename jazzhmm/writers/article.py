"""One tune as an `<article>`, which the exported page and the app both show.

It needs only `article_style` and the script templates/sheet.js, and has no styles or scripts of its own. The sheet
comes first. Each chord's details wait in a `<template>`, from which the script fills its panel.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from markupsafe import Markup

from jazzhmm.analysis.result import Analysis
from jazzhmm.writers.cards import cards
from jazzhmm.writers.drawing.path import draw_path
from jazzhmm.writers.drawing.pen import Tile, engraved, stylesheet
from jazzhmm.writers.drawing.sheet import draw_blank, draw_sheet
from jazzhmm.writers.drawing.tree import draw_tree
from jazzhmm.writers.drawing.written import Written, credits, subtitle, title, without_repeats
from jazzhmm.writers.paper import tile_width
from jazzhmm.writers.remarks import differences, hearing_caveat, note, parsed_role, short_key_name, worth_a_note
from jazzhmm.writers.templates import asset, rendered

UNNUMBERED = Markup("\0")  # stands for a number that is put in later; users' text has no such character left

_DIFFERENCES = 12  # to list for each other reading
_LEAST_SHOWN = 0.001  # of a reading's probability


class _Line(NamedTuple):
    """Some words on a played chord, which its `name` links to."""

    chord: int
    name: str
    words: str


class _Reading(NamedTuple):
    """Another parse: the first chords on which it differs from the best, and how many more do."""

    probability: str
    lines: Sequence[_Line]
    more: int


def article(analysis: Analysis, number: int | Markup = 1, worksheet: bool = False, theory: bool = True) -> str:
    """The tune, with the address `#tune-NUMBER`.

    A `worksheet` has the bare chords first, and then the analysis as their answer key. Without `theory`, the
    `<details class="theory">` holds only its summary, and the function of that name gives its content.
    """
    written = Written.of(analysis)
    warnings = [*analysis.chart.warnings, *analysis.warnings]
    doubts, caveat = _doubts(written), hearing_caveat(analysis)
    return rendered(
        "article.html",
        number=number,
        title=title(analysis),
        subtitle=subtitle(analysis),
        credits=credits(analysis),
        warnings=warnings,
        blank=_rows(analysis, list(draw_blank(written)), []) if worksheet else None,
        sheet=_rows(analysis, list(draw_sheet(written, focusable=True)), [*warnings, doubts, caveat]),
        doubts=doubts,
        legend=_legend(caveat),
        cards=((cell.played[0], cards(written, cell)) for cell in written.cells if cell.played),
        notes=_notes(written),
        theory=Markup(_theory(written)) if theory else None,
    )


def theory(analysis: Analysis) -> str:
    """The whole content of an article's `<details class="theory">`: its summary, the path and the derivation."""
    return _theory(Written.of(analysis))


def article_style() -> str:
    """All the CSS that articles need. It styles nothing outside them, but sets the margins of a printed page."""
    return stylesheet() + str(asset("article.css"))


@cache
def _legend(caveat: str) -> Markup:
    return Markup(rendered("legend.html", caveat=caveat))


def _theory(written: Written) -> str:
    analysis = written.analysis
    readings = [_other_reading(written, other) for other in analysis.alternatives]
    return rendered(
        "theory.html",
        path=_inline(draw_path(analysis, focusable=True)),
        tree=_inline(draw_tree(analysis)),
        combinators=analysis.grammar.combinators.values(),
        readings=[reading for reading in readings if reading.lines],
        regrouped=sum(not reading.lines for reading in readings),
    )


def _rows(analysis: Analysis, rows: Sequence[Sequence[Tile]], small_print: Sequence[str]) -> list[Markup]:
    """A tile's `width` is its width on paper, which the styles for a screen overrule."""
    small_print = [*small_print, " · ".join(credits(analysis))]
    width = tile_width([row[0].height for row in rows], title(analysis), small_print)
    return [_inline(row, f' width="{width:.1f}mm"') for row in rows]


def _inline(tiles: Iterable[Tile], attributes: str = "") -> Markup:
    """An `<svg>` element for each tile. The drawings have escaped their own text."""
    elements = [
        f'<svg class="jazzhmm" viewBox="0 0 {width} {height}"{attributes}>{body}</svg>' for body, height, width in tiles
    ]
    return Markup("".join(elements))


def _line(analysis: Analysis, index: int, words: str) -> _Line:
    record = analysis.chords[index]
    return _Line(index, engraved(f"Bar {record.bar}, {record.chord.symbol}"), words)


def _notes(written: Written) -> list[_Line]:
    """The terminal's notes, but once for a repeated bar."""
    analysis = written.analysis
    indices = without_repeats(worth_a_note(analysis), analysis.chords, written.homes)
    return [_line(analysis, index, engraved(note(analysis.chords[index]))) for index in indices]


def _doubts(written: Written) -> str:
    """The other readings of each chord that is marked `?`, in brief, since nobody can tap a chord on paper."""
    analysis, parts = written.analysis, []
    for record in [analysis.chords[index] for cell in written.cells for index in cell.passes]:
        if record.doubtful:
            others = [f"{other.numeral} in {short_key_name(analysis, other.key)}" for other in record.others]
            parts.append(engraved(f"bar {record.bar}, {record.chord.symbol}: {' or '.join(others)}"))
    return "; ".join(parts)


def _other_reading(written: Written, other: Analysis) -> _Reading:
    indices = without_repeats(differences(written.analysis, other), other.chords, written.homes)
    lines = []
    for index in indices[:_DIFFERENCES]:
        record = other.chords[index]
        words = engraved(f"{record.numeral} in {record.key_name}; {parsed_role(other, record)}")
        lines.append(_line(other, index, f"{words} [{record.category}]"))
    probability = other.probability or 0
    shown = f"{probability:.1%}" if probability >= _LEAST_SHOWN else f"under {_LEAST_SHOWN:.1%}"
    return _Reading(shown, lines, len(indices) - len(lines))
