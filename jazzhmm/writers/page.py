"""One HTML page that needs nothing else, for a tune or for a playlist.

A playlist is written as it comes. Each tune after the first few is packed into its line of the index, and the
page's script unpacks it when it is opened.
"""

import gzip
from base64 import b64encode
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from markupsafe import Markup

from jazzhmm.analysis.result import Analysis
from jazzhmm.version import __version__
from jazzhmm.writers.drawing.path import draw_path
from jazzhmm.writers.drawing.pen import Tile, engraved, stylesheet
from jazzhmm.writers.drawing.sheet import draw_sheet
from jazzhmm.writers.drawing.tree import draw_tree
from jazzhmm.writers.drawing.written import Written, subtitle, title, without_repeats
from jazzhmm.writers.remarks import differences, note, parsed_role, worth_a_note
from jazzhmm.writers.templates import asset, template

_UNPACKED = 8  # tunes that can be read without scripts
_COMPRESSION = 6  # of gzip's 9 levels
_DIFFERENCES = 12  # to list for each other reading


class _Tune(NamedTuple):
    """All that the page keeps of an analysis. A `packed` article is gzip in base 64."""

    number: int
    title: str
    key_name: str
    article: Markup
    packed: bool


def write_page(analyses: Iterable[Analysis]) -> Iterator[str]:
    """The page in parts. Anything but exactly one tune is a playlist, which has an index."""
    tunes = (_tune(analysis, number) for number, analysis in enumerate(analyses, 1))
    unpacked = list(islice(tunes, _UNPACKED))
    yield from template("page.html").generate(
        is_playlist=len(unpacked) != 1,
        index=chain(unpacked, tunes),
        unpacked=unpacked,
        style=Markup(stylesheet()) + asset("page.css"),
        script=asset("page.js"),
        version=__version__,
    )


def _tune(analysis: Analysis, number: int) -> _Tune:
    article, packed = _article(analysis, number), number > _UNPACKED
    if packed:
        article = b64encode(gzip.compress(article.encode(), _COMPRESSION, mtime=0)).decode()
    return _Tune(number, title(analysis), engraved(analysis.explanation.key_name), Markup(article), packed)


def _article(analysis: Analysis, number: int) -> str:
    written = Written.of(analysis)
    return template("article.html").render(
        number=number,
        title=title(analysis),
        subtitle=subtitle(analysis),
        warnings=[*analysis.chart.warnings, *analysis.warnings],
        sheet=[_inline(row) for row in draw_sheet(written, focusable=True)],
        notes=_notes(written),
        readings=[_other_reading(written, other) for other in analysis.alternatives],
        path=_inline(draw_path(analysis)),
        tree=_inline(draw_tree(analysis)),
    )


def _inline(tiles: Iterable[Tile]) -> Markup:
    """An `<svg>` element for each tile. The drawings have escaped their own text."""
    elements = [f'<svg class="jazzhmm" viewBox="0 0 {width} {height}">{body}</svg>' for body, height, width in tiles]
    return Markup("".join(elements))


def _notes(written: Written) -> list[str]:
    """The terminal's notes, for a reader who cannot point at the chords."""
    records = written.analysis.chords
    lines = []
    for index in without_repeats(worth_a_note(written.analysis), records, written.homes):
        record = records[index]
        lines.append(engraved(f"Bar {record.bar}, {record.chord.symbol}: {note(record)}"))
    return lines


def _other_reading(written: Written, other: Analysis) -> str:
    """Its probability, and the first chords on which it differs from the best."""
    best = written.analysis
    indices = without_repeats(differences(best, other), other.chords, written.homes)
    parts = []
    for index in indices[:_DIFFERENCES]:
        record = other.chords[index]
        words = engraved(f"bar {record.bar}, {record.chord.symbol}: {parsed_role(other, record)}")
        parts.append(f"{words} [{record.category}]")
    if len(indices) > _DIFFERENCES:
        parts.append("and more")
    return f"{other.probability or 0:.1%} – {'; '.join(parts) or 'the same roles, grouped another way'}"
