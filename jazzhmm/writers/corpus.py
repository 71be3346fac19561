"""Analyses in the sheet format of corpora, to be corrected by hand and then trained on."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jazzhmm.analysis.result import Analysis
from jazzhmm.ccg.readings import Reading
from jazzhmm.corpora.sheets import even_beats, read_sheets
from jazzhmm.errors import CorpusError, JazzError, quoted
from jazzhmm.music.chart import Chart, barred, tidy
from jazzhmm.music.chords import NO_CHORD
from jazzhmm.music.form import Slot
from jazzhmm.writers.omission import Omission
from jazzhmm.writers.terminal import printable

BARS_IN_A_ROW = 4


class _Bar(NamedTuple):
    length: float
    chords: str
    entries: str


def write_corpus(analyses: Iterable[Analysis]) -> Iterator[str]:
    """A tune that the format cannot hold is left out, with a comment that gives the cause."""
    yield "# Drafted by jazzhmm. Correct the entries, then run `jazzhmm corpus check` on this file.\n"
    for number, analysis in enumerate(analyses, 1):
        title = re.sub(r"#(?: |$)", "#", printable(" ".join(analysis.chart.title.split()))) or f"Tune {number}"
        try:
            yield "\n" + _sheet(analysis, re.sub(r"[ |]#$", "", title))
        except JazzError as error:
            message = f"{quoted(title)} is left out: {error.message}"
            yield Omission.of(f"\n# {printable(message)}\n", message)


def _sheet(analysis: Analysis, title: str) -> str:
    chart, reading = analysis.chart, analysis.reading
    if not reading:
        raise CorpusError("it has no parse, so its chords have no entries")
    length: float = chart.beats_per_bar
    lines = [f"title: {title}", f"key: {analysis.explanation.key_name}", f"meter: {length}"]
    rows: list[list[_Bar]] = []
    for bar in _bars(chart, dict(zip(analysis.runs.starts, _labels(reading), strict=True))):
        if not rows or len(rows[-1]) == BARS_IN_A_ROW or bar.length != rows[-1][0].length:
            rows.append([])
        rows[-1].append(bar)
    for row in rows:
        lines.append("")
        if row[0].length != length:
            lines.append(f"meter: {_number(row[0].length)}")
        lines.append(f"| {' | '.join(bar.chords for bar in row)} |")
        lines.append(f"| {' | '.join(bar.entries for bar in row)} |")
        length = row[0].length
    text = "".join(f"{line}\n" for line in lines)

    (tune,) = read_sheets(text, "its text")
    path, _ = tune.derive(reading.grammar).interpret()
    if tune.annotations != reading.annotations or [p[:3] for p in path] != [p[:3] for p in analysis.path]:
        raise CorpusError("its entries and brackets would read back as another analysis")
    return text


def _labels(reading: Reading) -> Iterator[str]:
    opened = False
    for entry, closes, opens in reading.annotations:
        yield ("(" if opened else "") + entry + ")" * closes
        opened = opens


def _bars(chart: Chart, labels: dict[int, str]) -> Iterator[_Bar]:
    """`labels` goes by the first chord of each run. The time before a pickup is a no-chord."""
    lead_in = [Slot(NO_CHORD, chart.start)] if chart.start else []
    slots = [*lead_in, *map(Slot, chart.chords, chart.durations)]
    index, last = -1 - len(lead_in), None
    for bar, length in zip(barred(slots, chart.bar_lengths()), chart.bar_lengths(), strict=False):
        even = [slot.beats for slot in bar] == [*map(tidy, even_beats(len(bar), length))]
        columns = []
        for chord, beats, held in bar:
            if not held:
                index += 1
            label = "%" if held else labels.get(index, "%")
            same = label == "%" and chord == last != NO_CHORD
            symbol = "%" if same or chord is None else chord.symbol.replace(" ", "")
            columns.append((symbol if even else f"{symbol}*{_number(beats)}", label))
            last = chord
        padded = ([cell.ljust(max(map(len, column))) for cell in column] for column in columns)
        yield _Bar(length, *map(" ".join, zip(*padded, strict=True)))


def _number(beats: float) -> str:
    return f"{beats:f}".rstrip("0").rstrip(".")
