"""What the parser, or the grammarless model, says of each chord of a chart."""

from typing import NamedTuple

from jazzhmm.analysis.structure import Structure
from jazzhmm.ccg.lexicon import Entry
from jazzhmm.music.space import Point


class Finding(NamedTuple):
    """`ChordAnalysis` describes the first four fields. `labels` are those that a naming rule can test."""

    entry: Entry | None = None
    point: Point | None = None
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
    number = 0
    for run, start in enumerate(runs.starts):
        number, last = numbers.get(start, number), runs.last(chart, run)
        point = path[number]
        if not reading:
            found[start : last + 1] = [Finding(point=point, labels=(point.function,))] * (last + 1 - start)
            continue
        name = reading.annotations[run].entry
        entry, head = reading.grammar.entries[name], structure.dependencies[number].head
        confidence = structure.confidences[run] if structure.confidences else None
        found[last] = Finding(entry, point, head, confidence, (point.function, name, entry.base))
        if start < last:
            found[start:last] = [found[last]._replace(entry=reading.grammar.held[name])] * (last - start)
    return found
