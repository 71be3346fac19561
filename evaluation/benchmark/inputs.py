"""Tunes to time, and files of them in every input format.

The tunes are new each seed: passages of the bundled corpus, spliced in random keys.
"""

import json
import random
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any, TypeVar

import jazzhmm
from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import Chord, plain_chord
from jazzhmm.music.form import Slot
from jazzhmm.music.pitch import NOTE_NAMES
from jazzhmm.readers.builder import ChartBuilder

T = TypeVar("T")

# The qualities that the tunes keep, as iReal Pro and as Harte spell them.
_SPELLINGS = {
    "maj7": ("^7", "maj7"), "min7": ("-7", "min7"), "dom7": ("7", "7"), "halfdim7": ("h7", "hdim7"),
    "dim7": ("o7", "dim7"), "maj": ("", "maj"), "min": ("-", "min"),
}  # fmt: skip
_MUSIC21_KINDS = {
    "maj7": "major-seventh", "min7": "minor-seventh", "dom7": "dominant-seventh",
    "halfdim7": "half-diminished-seventh", "dim7": "diminished-seventh", "maj": "major", "min": "minor",
}  # fmt: skip
_PASSAGE = 8
_ROW = 4  # bars
_TWO_FIVE_ONE = ((2, "min7"), (7, "dom7"), (0, "maj7"))


@cache
def _corpus() -> list[tuple[Chord, ...]]:
    return [tune.chart.chords for tune in jazzhmm.load_corpus()]


def spliced(count: int, length: int, seed: int = 0) -> list[Chart]:
    """Tunes of so many chords, two to a bar."""
    rng, corpus = random.Random(seed), _corpus()
    charts = []
    for number in range(count):
        chords: list[Chord] = []
        while len(chords) < length:
            source, shift = rng.choice(corpus), rng.randrange(12)
            passage = islice(cycle(source), start := rng.randrange(len(source)), start + _PASSAGE)
            chords += [plain_chord(((c.root or 0) + shift) % 12, c.quality) for c in passage if c.quality in _SPELLINGS]
        charts.append(Chart(tuple(chords[:length]), (2,) * length, f"Tune {number + 1}"))
    return charts


def _two_to_a_bar(chords: Sequence[Chord], seed: int) -> Chart:
    """A spliced passage takes the place of the first few chords, so that no two tunes are the same."""
    opening = spliced(1, _PASSAGE, seed)[0].chords
    return Chart((*opening, *chords[_PASSAGE:]), (2,) * len(chords), f"Tune {seed}")


def dominants(length: int, seed: int = 0) -> Chart:
    """One endless cadence."""
    return _two_to_a_bar([plain_chord((seed + 5 * step) % 12, "dom7") for step in range(length)], seed)


def _one_chord(length: int, seed: int) -> Chart:
    return _two_to_a_bar([plain_chord(seed % 12, "maj7")] * length, seed)


def _modulating(length: int, seed: int) -> Chart:
    """II V I, in a new key each time."""
    tonics = random.Random(seed).choices(range(12), k=length // len(_TWO_FIVE_ONE) + 1)
    chords = [plain_chord((tonic + degree) % 12, quality) for tonic in tonics for degree, quality in _TWO_FIVE_ONE]
    return _two_to_a_bar(chords[:length], seed)


def _sections(length: int, seed: int) -> Chart:
    """Each row is a section that is played twice, so half of the chords are written."""
    (written,) = spliced(1, length // 2, seed)
    builder = ChartBuilder(f"Tune {seed}")
    for row in _rows(written, lambda chord: chord):
        builder.next_marks = {"section": "A", "opens": True}
        for bar in row:
            builder.add(Slot(chord, 2) for chord in bar)
        builder.mark(closes=2)
    return builder.chart()


# Kinds of tune, each made from a number of chords and a seed.
SHAPES: dict[str, Callable[[int, int], Chart]] = {
    "spliced": lambda length, seed: replace(spliced(1, length, seed)[0], title=f"Tune {seed}"),
    "dominants": dominants,
    "one chord": _one_chord,
    "modulating": _modulating,
    "sections": _sections,
}


def _rows(chart: Chart, spell: Callable[[Chord], T]) -> list[list[list[T]]]:
    """The written chords, in bars and rows. If the chart has `sections`, each row is one and is repeated."""
    bars = [[spell(slot.chord) for slot in bar.slots if slot.chord] for bar in chart.written_form().bars]
    return [bars[start : start + _ROW] for start in range(0, len(bars), _ROW)]


def _ireal_symbol(chord: Chord) -> str:
    return NOTE_NAMES[chord.root or 0] + _SPELLINGS[chord.quality][0]


def _typed(chart: Chart) -> str:
    row_form = "[A] |: {} :|" if chart.sections else "| {} |"
    return "".join(row_form.format(" | ".join(map(" ".join, row))) + "\n" for row in _rows(chart, _ireal_symbol))


def _typed_on_one_line(chart: Chart) -> str:
    return _typed(chart).replace("\n[A] |:", ":").replace("|\n|", "|")


def _spreadsheet(chart: Chart) -> str:
    section = "A," if chart.sections else ""
    rows = _rows(replace(chart, form=None), _ireal_symbol)
    return "".join(section + ",".join(map(" ".join, row)) + "\n" for row in rows)


def _ireal(chart: Chart) -> str:
    rows = ["|".join(" ".join(bar) + " " for bar in row) for row in _rows(chart, _ireal_symbol)]
    music = f"*A{{T44{'}*A{'.join(rows)}}}" if chart.sections else f"[T44{'|'.join(rows)}Z"
    return f"irealbook://{chart.title}=Nobody=Swing=C=n={music}"


def _chordpro(chart: Chart, line_end: str = "\n") -> str:
    starts = set(chart.sections) if line_end == "\n" else set()
    return "".join(
        ("{comment: Verse}\n" if index in starts else "") + f"[{chord.symbol}]la la{line_end}"
        for index, chord in enumerate(chart.chords)
    )


def _humdrum_token(chord: Chord) -> str:
    root, quality = NOTE_NAMES[chord.root or 0], _SPELLINGS[chord.quality][1]
    return f"2{root.replace('b', '-')}:{quality.replace('hdim', 'h')}"


def _humdrum(chart: Chart) -> str:
    row_form = "*>A\n=|:\n{}\n=:|\n" if chart.sections else "{}\n=\n"
    rows = [row_form.format("\n=\n".join(map("\n".join, row))) for row in _rows(chart, _humdrum_token)]
    return f"!!!OTL: {chart.title}\n**jazz\n*M4/4\n{''.join(rows)}*-\n"


def _lab(chart: Chart) -> str:
    rows = enumerate(chart.chords)
    return "".join(f"{time} {time + 1} {NOTE_NAMES[c.root or 0]}:{_SPELLINGS[c.quality][1]}\n" for time, c in rows)


def _json(chart: Chart) -> str:
    chords = [{"symbol": chord.symbol, "duration": 2} for chord in chart.chords]
    return json.dumps({"title": chart.title, "chords": chords})


FILES: dict[str, tuple[str, Callable[[Chart], str]]] = {
    "text": ("txt", _typed),
    "text on one line": ("txt", _typed_on_one_line),
    "csv": ("csv", _spreadsheet),
    "ireal": ("irealbook", _ireal),
    "musicxml": ("musicxml", lambda chart: jazzhmm.render(jazzhmm.analyse(chart), "musicxml")),
    "chordpro": ("cho", _chordpro),
    "chordpro on one line": ("cho", partial(_chordpro, line_end=" ")),
    "humdrum": ("jazz", _humdrum),
    "lab": ("lab", _lab),
    "jams": ("jams", lambda chart: jazzhmm.render(jazzhmm.analyse(chart), "jams")),
    "json": ("json", _json),
}


def _book(spell: Callable[[Chart], str], heading: str = "") -> Callable[[Sequence[Chart]], str]:
    return lambda charts: "".join(heading.format(chart.title) + spell(chart) + "\n" for chart in charts)


def _written(format_name: str) -> Callable[[Sequence[Chart]], str]:
    return lambda charts: jazzhmm.render(map(jazzhmm.analyse, charts), format_name)


# Files of many tunes, each with its ending.
BOOKS: dict[str, tuple[str, Callable[[Sequence[Chart]], str]]] = {
    "ireal": ("irealbook", _book(_ireal)),
    "text": ("txt", _book(_typed, "Title: {}\n")),
    "text with bare titles": ("md", _book(_typed, "## {}\n")),
    "chordpro": ("cho", _book(_chordpro, "{{new_song}}\n{{title: {}}}\n")),
    "humdrum": ("jazz", _book(_humdrum)),
    "json, of analyses": ("json", _written("json")),
    "jsonl, of analyses": ("jsonl", _written("jsonl")),
}


def music21_part(chart: Chart) -> Any:
    """A music21 part, with a measure for each bar."""
    from music21 import harmony, note, stream

    @cache
    def symbol(chord: Chord) -> Any:
        root = NOTE_NAMES[chord.root or 0].replace("b", "-")
        return harmony.ChordSymbol(root=root, kind=_MUSIC21_KINDS[chord.quality])

    part = stream.Part()
    for start in range(0, len(chart.chords), 2):
        measure = stream.Measure(number=start // 2 + 1)
        for chord in chart.chords[start : start + 2]:
            measure.append([deepcopy(symbol(chord)), note.Rest(quarterLength=2)])
        part.coreInsert(2 * start, measure)
    part.coreElementsChanged()
    return part


def saved(charts: Sequence[Chart], format_name: str, folder: Path) -> str:
    """A new folder with a file for each chart."""
    ending, spell = FILES[format_name]
    folder.mkdir(parents=True)
    for number, chart in enumerate(charts):
        (folder / f"{number:05}.{ending}").write_text(spell(chart), "utf-8")
    return str(folder)


def playlist(charts: Sequence[Chart], path: Path) -> str:
    """One file with an iReal Pro link for each chart."""
    path.write_text(_book(_ireal)(charts), "utf-8")
    return str(path)
