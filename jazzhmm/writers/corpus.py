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
from jazzhmm.writers.remarks import short_key_name
from jazzhmm.writers.terminal import printable

BARS_IN_A_ROW = 4


class _Bar(NamedTuple):
    length: float
    chords: str
    entries: str
    opens: bool  # a section


class _Draft(NamedTuple):
    """A tune's `text` from the line under its title, or else its `fault`."""

    title: str
    text: str = ""
    fault: str = ""


def draft_sheet(analysis: Analysis) -> _Draft:
    title = re.sub(r"#(?: |$)", "#", printable(" ".join(analysis.chart.title.split())))
    try:
        return _Draft(title, _sheet(analysis, title or "Tune 1"))
    except JazzError as error:
        return _Draft(title, fault=error.message)


def write_corpus(drafts: Iterable[_Draft]) -> Iterator[str]:
    """A tune that the format cannot hold is left out, with a comment that gives the cause."""
    yield "# Drafted by jazzhmm. Correct the entries and the keys, then run `jazzhmm corpus check` on this file.\n"
    for number, (title, text, fault) in enumerate(drafts, 1):
        title = title or f"Tune {number}"
        if fault:
            message = f"{quoted(title)} is left out: {fault}"
            yield Omission.of(f"\n# {printable(message)}\n", message)
        else:
            yield f"\n{_title_line(title)}{text}"


def _title_line(title: str) -> str:
    """A `#` that stood alone at its end would start a comment."""
    return f"title: {re.sub(r'[ |]#$', '', title)}\n"


def _sheet(analysis: Analysis, title: str) -> str:
    """The lines under the title, which are checked by reading them back."""
    chart, reading = analysis.heard, analysis.reading
    if not reading:
        raise CorpusError("it has no parse, so its chords have no entries")
    length: float = chart.beats_per_bar
    lines = [f"key: {analysis.explanation.key_name}", f"meter: {length}"]
    if chart.corrections:  # the format has no place for a numeral
        lines.append(f"# Corrected: {printable(', '.join(map(str, chart.corrections)))}")
    lines += [f"# {remark}" for remark in _hearing(analysis)]
    rows: list[list[_Bar]] = []
    marks = {area.start: f"[{short_key_name(analysis, area.key)}]" for area in analysis.explanation.areas}
    for bar in _bars(chart, dict(zip(analysis.runs.starts, _labels(reading), strict=True)), marks):
        if not rows or len(rows[-1]) == BARS_IN_A_ROW or bar.length != rows[-1][0].length or bar.opens:
            rows.append([])
        rows[-1].append(bar)
    for row in rows:
        lines.append("")
        if row[0].opens:
            lines.append("section:")
        if row[0].length != length:
            lines.append(f"meter: {_number(row[0].length)}")
        lines.append(f"| {' | '.join(bar.chords for bar in row)} |")
        lines.append(f"| {' | '.join(bar.entries for bar in row)} |")
        length = row[0].length
    text = "".join(f"{line}\n" for line in lines)

    (tune,) = read_sheets(_title_line(title) + text, "its text")
    path, _ = tune.derive(reading.grammar).interpret()
    if tune.annotations != reading.annotations or [p[:3] for p in path] != [p[:3] for p in analysis.path]:
        raise CorpusError("its entries and brackets would read back as another analysis")
    return text


def _hearing(analysis: Analysis) -> Iterator[str]:
    """The format has no mark for an unsure chord, so a comment names each."""
    if analysis.chart.excerpt:
        yield str(analysis.chart.excerpt)
    for record in analysis.chords:
        if record.unsure:
            yield f"bar {record.bar}: {printable(record.marked_symbol)} may have been misheard"


def _labels(reading: Reading) -> Iterator[str]:
    opened = False
    for entry, closes, opens in reading.annotations:
        yield ("(" if opened else "") + entry + ")" * closes
        opened = opens


def _bars(chart: Chart, labels: dict[int, str], marks: dict[int, str]) -> Iterator[_Bar]:
    """`labels` goes by the first chord of each run, and `marks` by that of each key area.

    The time before a pickup is a no-chord.
    """
    lead_in = [Slot(NO_CHORD, chart.start)] if chart.start else []
    slots = [*lead_in, *map(Slot, chart.chords, chart.durations)]
    sections = set(chart.sections)
    index = -1 - len(lead_in)  # of the chord that sounds
    last = None
    for bar, length in zip(barred(slots, chart.bar_lengths()), chart.bar_lengths(), strict=False):
        even = [slot.beats for slot in bar] == [*map(tidy, even_beats(len(bar), length))]
        columns: list[tuple[str, str]] = []
        opens = False
        for chord, beats, held, _ in bar:
            if not held:
                index += 1
                opens |= index in sections and not columns
                if index in marks:
                    columns.append((marks[index], ""))
            label = "%" if held else labels.get(index, "%")
            same = label == "%" and chord == last and chord != NO_CHORD
            symbol = "%" if same or chord is None else chord.symbol.replace(" ", "")
            columns.append((symbol if even else f"{symbol}*{_number(beats)}", label))
            last = chord
        chords = " ".join([symbol.ljust(len(label)) for symbol, label in columns])
        entries = " ".join([label.ljust(len(symbol)) for symbol, label in columns])
        yield _Bar(length, chords, entries, opens)


def _number(beats: float) -> str:
    return f"{beats:f}".rstrip("0").rstrip(".")
