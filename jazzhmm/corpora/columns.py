"""The format of the reference corpus: rows of chords, beats, entries and brackets, aligned by column.

Both brackets belong after their chord: `(` marks the last chord before a later conjunct, and `)` that
conjunct's last chord.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

from jazzhmm.ccg.gold import Annotation
from jazzhmm.corpora.tune import AnnotatedTune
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

Line = tuple[int, str]


class RowCountError(CorpusError):
    """A tune has too few rows or too many. Unlike the other errors of reading, its message names the tune."""


def is_columns(text: str) -> bool:
    return _TITLE.search(text) is not None


def read_columns(text: str, source: str) -> list[AnnotatedTune]:
    lines = [
        (number, line.expandtabs())
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    starts = [index for index, (_, line) in enumerate(lines) if _TITLE.match(line)]
    for number, line in lines[: starts[0] if starts else None]:
        if _HEADER.match(line):
            raise CorpusError(f"{source}, line {number}: this tune has no line \"Chords for 'title'\" above it")
    return [_tune(lines[start:end], source) for start, end in pairwise([*starts, len(lines)])]


def _tune(lines: list[Line], source: str) -> AnnotatedTune:
    (top, heading), *rows = lines
    title = re.sub(r"^['‘](.*)['’]$", r"\1", _TITLE.sub(r"\1", heading).strip())
    key, beats_per_bar = "", 4
    while rows and (header := _HEADER.match(rows[0][1])):
        with located(source, f"line {rows.pop(0)[0]}"):
            if header[1].lower().startswith("main"):
                key = header[2].strip()
            else:
                beats_per_bar = read_meter(header[2])
    if len(rows) not in (3, 4):
        raise RowCountError(
            f"{source}, line {top}: {quoted(title)} has {counted(len(rows), 'row')}, but needs"
            " chords, durations, entries and (if any) brackets"
        )

    symbols = rows[0][1].split()
    for (number, row), noun in zip(rows[1:], ("duration", "entry"), strict=False):
        if len(row.split()) != len(symbols):
            found, wanted = counted(len(row.split()), noun), counted(len(symbols), "chord")
            raise CorpusError(f"{source}, line {number}: {found} for {wanted}")
    with located(source, f"line {rows[0][0]}"):
        chords = tuple(map(_chord, symbols))
    with located(source, f"line {rows[1][0]}"):
        durations = tuple(map(_duration, rows[1][1].split()))
    with located(source, f"line {rows[-1][0]}"):
        brackets = _brackets(rows[2][1], rows[3][1] if len(rows) > 3 else "")
    with located(source, f"line {top}"):
        chart = Chart(chords, durations, title, beats_per_bar)
    annotations = tuple(
        Annotation(entry, marks.count(")"), "(" in marks)
        for entry, marks in zip(rows[2][1].split(), brackets, strict=True)
    )
    return AnnotatedTune(chart, annotations, key, (f"{source}, line {rows[2][0]}",) * len(chords))


def _chord(word: str) -> Chord:
    match = _CHORD.fullmatch(word)
    return read_chord(match[1] + _TYPES[match[2]] if match else word)


def _duration(word: str) -> float:
    if not re.fullmatch(r"\d{1,5}(\.\d+)?", word) or float(word) < 0.001:
        raise CorpusError(f"{quoted(word)} is not a number of beats")
    return tidy(float(word))


def _brackets(entries: str, row: str) -> list[str]:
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
    if tune.chart.start or tune.chart.meters:
        feature = "a pickup" if tune.chart.start else "a change of meter"
        raise CorpusError(f"{quoted(tune.chart.title)} has {feature}, which the column format cannot hold")
    yield f"Chords for '{tune.chart.title}'"
    yield f"Main key:    {tune.key}"
    yield f"Bar length:  {tune.chart.beats_per_bar}"
    columns = [
        (_spelling(chord), str(beats), entry, ")" * closes + "(" * opens)
        for chord, beats, (entry, closes, opens) in zip(
            tune.chart.chords, tune.chart.durations, tune.annotations, strict=True
        )
    ]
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
    chords = {native: read_chord("C" + typed) for native, typed in _TYPES.items()}
    return {(chord.quality, chord.extensions): native for native, chord in chords.items()}
