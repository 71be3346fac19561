"""The format of the reference corpus: rows of chords, beats, entries and brackets, aligned by column.

Both brackets belong after their chord: `(` marks the last chord before a later conjunct, and `)` that
conjunct's last chord.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from jazzhmm.ccg.annotations import Annotation
from jazzhmm.corpora.annotated import AnnotatedTune
from jazzhmm.errors import CorpusError, counted, located, quoted
from jazzhmm.music.chart import Chart, tidy
from jazzhmm.music.chords import Chord
from jazzhmm.music.pitch import NOTE_NAMES
from jazzhmm.readers.bars import read_meter
from jazzhmm.readers.symbols import read_chord

_TITLE = re.compile(r"^[ \t]*Chords\s+for\s+(.*)$", re.MULTILINE | re.IGNORECASE)
_HEADER = re.compile(r"\s*(main\s+key|bar\s+length)\s*:(.*)", re.IGNORECASE)

# The format's chord types, and how the same are typed. `Bb5,7` is B with `b5,7`, so the type is matched first.
_TYPES = {
    "#5,m7": "m7#5", "b5,M7": "maj7b5", "b5,7": "7b5", "sus4,7": "7sus4", "m,M7": "m(maj7)", "%7": "m7b5",
    "aug7": "aug7", "o7": "dim7", "m7": "m7", "M7": "maj7", "7": "7", "m": "m", "": "",
}  # fmt: skip
_CHORD = re.compile(rf"([A-G][b#]??)({'|'.join(_TYPES)})")


class _Line(NamedTuple):
    number: int
    text: str


class RowCountError(CorpusError):
    """A tune has too few rows or too many. Unlike the other errors of reading, its message names the tune."""


def is_columns(text: str) -> bool:
    return _TITLE.search(text) is not None


def read_columns(text: str, source: str) -> list[AnnotatedTune]:
    lines = [
        _Line(number, line.expandtabs())
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    starts = [index for index, line in enumerate(lines) if _TITLE.match(line.text)]
    preamble = lines[: starts[0]] if starts else lines
    for number, line in preamble:
        if _HEADER.match(line):
            raise CorpusError(f"{source}, line {number}: this tune has no line \"Chords for 'title'\" above it")
    return [_tune(lines[start:end], source) for start, end in pairwise([*starts, len(lines)])]


def _tune(lines: list[_Line], source: str) -> AnnotatedTune:
    """A tune from its title, its headers, and its three or four rows."""

    def place(line: _Line) -> str:
        return f"{source}, line {line.number}"

    heading, *rows = lines
    title = re.sub(r"^['‘](.*)['’]$", r"\1", _TITLE.sub(r"\1", heading.text).strip())
    key, beats_per_bar = "", 4
    while rows and (header := _HEADER.match(rows[0].text)):
        line = rows.pop(0)
        name, value = header.groups()
        if name.lower().startswith("main"):
            key = value.strip()
        else:
            with located(place(line)):
                beats_per_bar = read_meter(value)
    if len(rows) not in (3, 4):
        raise RowCountError(
            f"{place(heading)}: {quoted(title)} has {counted(len(rows), 'row')}, but needs"
            " chords, durations, entries and (if any) brackets"
        )

    chord_row, duration_row, entry_row = rows[:3]
    symbols, beats, entries = chord_row.text.split(), duration_row.text.split(), entry_row.text.split()
    for row, found, noun in ((duration_row, beats, "duration"), (entry_row, entries, "entry")):
        if len(found) != len(symbols):
            raise CorpusError(f"{place(row)}: {counted(len(found), noun)} for {counted(len(symbols), 'chord')}")
    with located(place(chord_row)):
        chords = tuple(map(_chord, symbols))
    with located(place(duration_row)):
        durations = tuple(map(_duration, beats))
    with located(place(rows[-1])):
        brackets = _brackets(entry_row.text, rows[3].text if len(rows) == 4 else "")
    with located(place(heading)):
        chart = Chart(chords, durations, title, beats_per_bar)
    annotations = tuple(
        Annotation(entry, marks.count(")"), "(" in marks) for entry, marks in zip(entries, brackets, strict=True)
    )
    return AnnotatedTune(chart, annotations, key, (place(entry_row),) * len(chords))


def _chord(word: str) -> Chord:
    match = _CHORD.fullmatch(word)
    return read_chord(match[1] + _TYPES[match[2]] if match else word)


def _duration(word: str) -> float:
    if not re.fullmatch(r"\d{1,5}(\.\d+)?", word) or float(word) < 0.001:
        raise CorpusError(f"{quoted(word)} is not a number of beats")
    return tidy(float(word))


def _brackets(entries: str, row: str) -> list[str]:
    """The brackets that stand under each entry."""
    columns = {match.start(): "" for match in re.finditer(r"\S+", entries)}
    for match in re.finditer(r"\S+", row):
        if not re.fullmatch(r"\)*\(?", match[0]):
            raise CorpusError(f"column {match.start() + 1}: {quoted(match[0])} is not (, ) or )(")
        if match.start() not in columns:
            raise CorpusError(f"column {match.start() + 1}: this bracket is not under the start of an entry")
        columns[match.start()] = match[0]
    return list(columns.values())


def write_columns(tunes: Iterable[AnnotatedTune]) -> str:
    """The text of a corpus. A chord that the format has no type for is written as typed."""
    return "".join(f"{line}\n" for tune in tunes for line in _lines(tune))


def _lines(tune: AnnotatedTune) -> Iterator[str]:
    features = {"a pickup": tune.chart.start, "a change of meter": tune.chart.meters, "only keys": not tune.annotations}
    if feature := next((name for name, present in features.items() if present), ""):
        raise CorpusError(f"{quoted(tune.chart.title)} has {feature}, which the column format cannot hold")
    yield f"Chords for '{tune.chart.title}'"
    yield f"Main key:    {tune.key}"
    yield f"Bar length:  {tune.chart.beats_per_bar}"
    columns = []
    for chord, beats, annotation in zip(tune.chart.chords, tune.chart.durations, tune.annotations, strict=True):
        brackets = ")" * annotation.closes
        if annotation.opens:
            brackets += "("
        columns.append((_spelling(chord), str(beats), annotation.entry, brackets))
    widths = [max(map(len, column)) for column in columns]
    for row in zip(*columns, strict=True):
        yield "   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
    yield ""


def _spelling(chord: Chord) -> str:
    native = _native_types().get((chord.quality, chord.extensions))
    if chord.root is None or chord.bass is not None or native is None:
        return chord.symbol.replace(" ", "")
    return NOTE_NAMES[chord.root] + native


@cache
def _native_types() -> dict[tuple[str, tuple[str, ...]], str]:
    """The format's chord types, by their quality and extensions."""
    chords = {native: read_chord("C" + typed) for native, typed in _TYPES.items()}
    return {(chord.quality, chord.extensions): native for native, chord in chords.items()}
