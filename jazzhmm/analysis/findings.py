"""What the parser, or the grammarless model, says of each chord of a chart."""

from typing import NamedTuple

from jazzhmm.analysis.structure import Structure
from jazzhmm.ccg.lexicon import Entry
from jazzhmm.music.space import Point, pitch_at


class Finding(NamedTuple):
    """As in `ChordAnalysis`. `pitch` is the point's, and `labels` are those that a naming rule can test."""

    entry: Entry | None = None
    point: Point | None = None
    pitch: int = 0
    resolves_to: int | None = None
    confidence: float | None = None
    labels: tuple[str, ...] = ()


def findings(structure: Structure) -> list[Finding]:
    """One for each chord, from that of its run.

    The last statement of a held chord has the run's entry, and the others are held into it.
    """
    chart, runs, path, reading = structure.chart, structure.runs, structure.path, structure.reading
    found = [Finding()] * len(chart.chords)
    if not path:
        return found
    numbers = {point.chord: number for number, point in enumerate(path)}
    confidences = structure.confidences or [None] * len(runs.starts)
    number = 0
    for run, (start, stop) in enumerate(zip(runs.starts, runs.stops(chart), strict=True)):
        number = numbers.get(start, number)
        x, y, function, _ = point = path[number]
        pitch = pitch_at(x, y)
        if not reading:
            found[start:stop] = [Finding(None, point, pitch, labels=(function,))] * (stop - start)
            continue
        name = reading.annotations[run].entry
        entry = reading.grammar.entries[name]
        said = point, pitch, structure.dependencies[number].head, confidences[run], (function, name, entry.base)
        last = start if stop == start + 1 else runs.last(chart, run)
        found[last] = Finding(entry, *said)
        if start < last:
            found[start:last] = [Finding(reading.grammar.held[name], *said)] * (last - start)
    return found
