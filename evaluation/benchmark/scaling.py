"""How costs grow: with a tune's length, with a file's other tunes, and with the number of processes.

No part is given the same input twice, so that no cache of whole tunes flatters it. The garbage collector is left on.
Its full passes, over every object in the process, are counted apart: a user's program makes them, but the command
collects too seldom to reach one.
"""

import gc
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import jazzhmm
from jazzhmm.analysis.result import Analysis
from jazzhmm.evaluation.benchmark import inputs
from jazzhmm.evaluation.benchmark.timing import command
from jazzhmm.music.chart import MAX_CHORDS, Chart
from jazzhmm.readers import as_chart
from jazzhmm.writers import FORMATS, encoded
from jazzhmm.writers.terminal import SHOWN, View

GROWTH = 10
# Each column's chords in the shorter tunes, and its shapes of tune, of which the worst is given.
COLUMNS = {100: ("spliced",), 1000: tuple(inputs.SHAPES), 2000: ("spliced",)}

_RUNS = 5
_LONGEST_MIDI = 5000  # chords: a MIDI file may last an hour and hold 1 MB
_LONGEST_SCORE = 5000  # chords: music21 takes a millisecond to make each
_FULL_PASS = 2  # the collector's oldest generation
_TEMPO = 200
_TUNES = 1460  # in a playlist

_seeds = count(1)


class Parts(NamedTuple):
    """The `works` to time, by name, on what `prepare` makes of a chart. Their tunes have at most `longest` chords."""

    prepare: Callable[[Chart], Any]
    works: dict[str, Callable[[Any], object]]
    longest: int = MAX_CHORDS


class Measure(NamedTuple):
    """A CPU time, or a ratio of two: without the collector's full passes, and with them."""

    own: float
    whole: float

    def __str__(self) -> str:
        return f"{self.own:.1f} ({self.whole:.1f})"


def rows(folder: Path) -> Iterator[Sequence[str]]:
    """The cost of ten times the chords, for each reader and writer. Files are written in `folder`."""
    yield "part", *(f"{chords:,} to {GROWTH * chords:,}" for chords in COLUMNS)
    for parts in all_parts(folder):
        columns = [
            [growth(parts, shape, min(chords, parts.longest // GROWTH)) for shape in shapes]
            for chords, shapes in COLUMNS.items()
        ]
        for name in parts.works:
            yield name, *(str(_summary(max, [found[name] for found in column])) for column in columns)


def _summary(pick: Callable[[Iterable[float]], float], measures: Sequence[Measure]) -> Measure:
    return Measure(pick(measure.own for measure in measures), pick(measure.whole for measure in measures))


def all_parts(folder: Path) -> Iterator[Parts]:
    for name, (ending, spell) in inputs.FILES.items():
        yield Parts(partial(_saved, folder, ending, spell), {f"read {name}": jazzhmm.read})
    yield Parts(
        partial(_saved, folder, "mid", _played),
        {
            f"read midi, to {_LONGEST_MIDI:,} at most": jazzhmm.read,
            "the same, whole": partial(jazzhmm.read, whole=True),
        },
        _LONGEST_MIDI,
    )
    writers: dict[str, Callable[[Any], object]] = {
        f"write {name}": partial(jazzhmm.render, format=name) for name in FORMATS
    }
    writers["write text, showing all"] = partial(jazzhmm.render, format="text", view=View(show=SHOWN))
    yield Parts(_explained, writers)
    # Last, since music21's own objects slow every later pass of the garbage collector.
    yield Parts(inputs.music21_part, {f"read music21, to {_LONGEST_SCORE:,} at most": as_chart}, _LONGEST_SCORE)


def growth(parts: Parts, shape: str, chords: int, runs: int = _RUNS) -> dict[str, Measure]:
    """How many times as much CPU time each part takes on a tune of ten times the chords: the median of a few runs.

    Each run times one long tune against ten short ones. Both sides then take about as long, and so have about the
    same share of the machine's noise.
    """

    def fresh(length: int) -> Any:
        return parts.prepare(inputs.SHAPES[shape](length, next(_seeds)))

    first = fresh(chords)
    for work in parts.works.values():
        work(first)  # which imports what it needs
    ratios: dict[str, list[Measure]] = {name: [] for name in parts.works}
    for _ in range(runs):
        short, long = [fresh(chords) for _ in range(GROWTH)], [fresh(GROWTH * chords)]
        for name, work in parts.works.items():
            one, ten = _cpu_time(work, long), _cpu_time(work, short)
            ratios[name].append(Measure(GROWTH * one.own / ten.own, GROWTH * one.whole / ten.whole))
    return {name: _summary(median, found) for name, found in ratios.items()}


def _cpu_time(work: Callable[[Any], object], items: list[Any]) -> Measure:
    marks: list[float] = []  # the start and end of each full pass

    def mark(_phase: str, info: dict[str, int]) -> None:
        if info["generation"] == _FULL_PASS:
            marks.append(time.process_time())

    gc.collect()  # or what is left from making the inputs would be charged to whichever side came first
    gc.callbacks.append(mark)
    try:
        start = time.process_time()
        for item in items:
            work(item)
        whole = time.process_time() - start
    finally:
        gc.callbacks.remove(mark)
    return Measure(whole - (sum(marks[1::2]) - sum(marks[::2])), whole)


def _saved(folder: Path, ending: str, spell: Callable[[Chart], str | bytes], chart: Chart) -> Path:
    path = folder / f"{next(_seeds)}.{ending}"
    path.write_bytes(encoded(spell(chart)))
    return path


def _played(chart: Chart) -> bytes:
    return jazzhmm.render(jazzhmm.analyse(chart), "midi", tempo=_TEMPO)


def _explained(chart: Chart) -> Analysis:
    """An analysis whose chords are named already, since that is no part of writing."""
    analysis = jazzhmm.analyse(chart)
    _ = analysis.explanation
    return analysis


def song_rows(folder: Path) -> Iterator[Sequence[str]]:
    """A whole command that picks one tune from a large file, against one on a file of that tune alone."""
    yield f"`--song` among {_TUNES:,} tunes", "file", "cost", "that tune alone", "ratio"
    charts = inputs.spliced(_TUNES, 48, next(_seeds))
    wanted = charts[_TUNES // 2]
    for name, (ending, spell) in inputs.BOOKS.items():
        book, alone = folder / f"book.{ending}", folder / f"alone.{ending}"
        book.write_text(spell(charts), "utf-8")
        alone.write_text(spell([wanted]), "utf-8")
        picked, single = (command("analyse", str(path), "--song", wanted.title, runs=_RUNS) for path in (book, alone))
        size = f"{book.stat().st_size / 1e6:.1f} MB"
        yield name, size, str(picked), str(single), f"{picked.seconds / single.seconds:.2f}"


def jobs_rows(folder: Path) -> Iterator[Sequence[str]]:
    """Whole commands that draw a playlist, by the clock."""
    yield f"{_TUNES:,} tunes to", "one job", "`--jobs 2`", "ratio"
    playlist = inputs.playlist(inputs.spliced(_TUNES, 48, next(_seeds)), folder / "drawn.txt")
    for name in ("html", "worksheet", "svg", "musicxml", "midi"):
        ending = "/" if FORMATS[name].one_tune else ".html"
        one, two = (
            command("analyse", playlist, "--format", name, "--jobs", jobs, "--output", f"{folder / name}{jobs}{ending}")
            for jobs in "12"
        )
        yield name, str(one), str(two), f"{two.seconds / one.seconds:.2f}"
