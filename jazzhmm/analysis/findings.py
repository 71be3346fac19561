"""What the parser, or the grammarless model, says of each chord of a chart."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from jazzhmm.analysis.structure import Structure
from jazzhmm.ccg.lexicon import Entry
from jazzhmm.music.space import Point, pitch_at
from jazzhmm.parsing.pieces import Piece


@dataclass(slots=True)  # several times quicker to make and read than a frozen one
class Finding:
    """As in `ChordAnalysis`. `pitch` is the point's, and `labels` are those that a naming rule can test."""

    entry: Entry | None = None
    point: Point | None = None
    pitch: int = 0
    resolves_to: int | None = None
    confidence: float | None = None
    labels: tuple[str, ...] = ()


def findings(structure: Structure) -> list[Finding]:
    """One for each chord, from that of its run."""
    found = [Finding()] * len(structure.chart.chords)
    pieces = [Piece(0, structure.reading, structure.confidences)] if structure.reading else structure.pieces
    if pieces:
        _add_parsed(structure, pieces, found)
    else:
        _add_points(structure, found)
    return found


def _add_points(structure: Structure, found: list[Finding]) -> None:
    """The grammarless model gives only a path. A point lasts until the next."""
    path = structure.path
    stops = [*(point.chord for point in path[1:]), len(found)]
    for point, stop in zip(path, stops, strict=False):
        finding = Finding(None, point, pitch_at(point.x, point.y), labels=(point.function,))
        found[point.chord : stop] = [finding] * (stop - point.chord)


def _add_parsed(structure: Structure, pieces: Sequence[Piece], found: list[Finding]) -> None:
    """The last statement of a held chord has the run's entry, and the others are held into it."""
    chart, runs, path, grammar = structure.chart, structure.runs, structure.path, structure.grammar
    numbers = {point.chord: number for number, point in enumerate(path)}
    starts, stops, number = runs.starts, runs.stops(chart), 0
    for first_run, reading, confidences in pieces:
        for run, (annotation, confidence) in enumerate(zip_longest(reading.annotations, confidences), first_run):
            start, entry = starts[run], grammar.entries[annotation.entry]
            number = numbers.get(start, number)
            x, y, function, _ = point = path[number]
            pitch, head = pitch_at(x, y), structure.dependencies[number].head
            labels = function, entry.name, entry.base
            last = start if stops[run] == start + 1 else runs.last(chart, run)
            found[last] = Finding(entry, point, pitch, head, confidence, labels)
            if start < last:
                held = Finding(grammar.held[entry.name], point, pitch, head, confidence, labels)
                found[start:last] = [held] * (last - start)
