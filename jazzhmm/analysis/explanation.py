"""An analysis as a teacher would write it on the chart: keys, numerals, roles and scales. See docs/reading.md."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from jazzhmm.analysis.areas import key_changes
from jazzhmm.analysis.held import held_chords, tonicisations
from jazzhmm.analysis.keys import find_key
from jazzhmm.analysis.labels import Surroundings, find_goals, find_targets, find_turnaround, find_two_fives, label
from jazzhmm.analysis.record import ChordAnalysis
from jazzhmm.analysis.structure import Structure
from jazzhmm.ccg.lexicon import Entry
from jazzhmm.ccg.paths import AWAITED
from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import Chord
from jazzhmm.music.key import Key
from jazzhmm.music.space import Point, pitch_at
from jazzhmm.music.spelling import Spelling, spelling


class Area(NamedTuple):
    """The chords from `start` up to `stop` are in this key."""

    start: int
    stop: int
    key: Key
    name: str


@dataclass(frozen=True)
class Explanation:
    """A tune's keys, and a record of each of its chords.

    comments        the records, one for each chord of the chart
    two_fives       the first and last chord of each II-V
    implied_target  the pitch class that the tune awaits if it ends in an open cadence
    """

    key: Key
    key_name: str
    areas: tuple[Area, ...]
    comments: tuple[ChordAnalysis, ...]
    two_fives: tuple[tuple[int, int], ...]
    implied_target: int | None
    spellings: Mapping[Key, Spelling] = field(repr=False, hash=False)

    def spell(self, pitch: int, key: Key | None = None) -> str:
        """The name of a pitch class in a key, by default the tune's."""
        key = key or self.key
        return (self.spellings.get(key) or spelling(key)).notes[pitch % 12]

    def name_of(self, point: Point) -> str:
        """The note at a point of the path, in its chord's key. One chord may have several points."""
        return self.spell(pitch_at(point.x, point.y), self.comments[point.chord].key)


def explain(structure: Structure) -> Explanation:
    chart, held = structure.chart, held_chords(structure)
    tonics, two_fives = tonicisations(held), dict(find_two_fives(held))
    home = find_key(structure, held, tonics)

    changes = key_changes(held, tonics, home, two_fives)
    places = [*(place for place, _ in changes), len(held)]
    starts = [0, *(held[place].start for place in places[1:-1]), len(chart.chords)]
    spans = [(start, stop, key) for (start, stop), (_, key) in zip(pairwise(starts), changes, strict=True)]
    spellings = _spellings(chart, home, spans)
    areas = tuple(Area(start, stop, key, spellings[key].name) for start, stop, key in spans)
    keys = [area.key for area, (first, stop) in zip(areas, pairwise(places), strict=True) for _ in range(first, stop)]

    positions = list(chart.positions())
    bars = [bar for bar, _ in positions]
    goals, turnaround = find_goals(structure, held), find_turnaround(structure, bars)
    targets = find_targets(structure, held, goals)
    tune = Surroundings(structure, held, keys, spellings, bars, two_fives, goals, targets, turnaround)
    records = _records(tune, positions)
    target = _implied_target(structure)
    return Explanation(home, spellings[home].name, areas, tuple(records), tuple(two_fives.items()), target, spellings)


def _spellings(chart: Chart, home: Key, spans: list[tuple[int, int, Key]]) -> dict[Key, Spelling]:
    """A key is spelt alike in all of its areas."""
    chords: dict[Key, list[Chord]] = {home: []}
    for start, stop, key in spans:
        chords.setdefault(key, []).extend(chart.chords[start:stop])
    return {key: spelling(key, chords[key], chart.signature) for key in chords}


def _implied_target(structure: Structure) -> int | None:
    if not structure.path or structure.path[-1].function not in AWAITED:
        return None
    x, y, function, _ = structure.path[-1]
    return (pitch_at(x, y) + AWAITED[function]) % 12


def _records(tune: Surroundings, positions: list[tuple[int, float]]) -> Iterator[ChordAnalysis]:
    structure = tune.structure
    chords, durations = structure.chart.chords, structure.chart.durations
    path, dependencies = structure.path, structure.dependencies
    entries, confidences = _by_chord(structure)
    for place, held in enumerate(tune.held):
        key = tune.keys[place]
        key_name = tune.spellings[key].name
        point = path[held.point] if path else None
        resolves_to = dependencies[held.point].head if dependencies else None
        labelled = None
        for index in range(held.start if place else 0, held.stop):
            chord, (bar, beat) = chords[index], positions[index]
            if chord.root is None:
                yield ChordAnalysis(chord, bar, beat, durations[index], key, key_name)
                continue
            if chord is not labelled:
                labelled, said = chord, label(tune, place, chord)
            yield ChordAnalysis(
                chord, bar, beat, durations[index], key, key_name,
                entries[index], point, resolves_to, confidences[index],
                said.numeral, said.role, said.scale, said.point, said.substitute, said.delayed, said.turnaround,
            )  # fmt: skip


def _by_chord(structure: Structure) -> tuple[list[Entry | None], list[float | None]]:
    """Each chord's entry and confidence, from those of its run.

    The last statement of a held chord has the run's entry, and the others are held into it.
    """
    chart, runs, reading = structure.chart, structure.runs, structure.reading
    entries: list[Entry | None] = [None] * len(chart.chords)
    confidences: list[float | None] = [None] * len(chart.chords)
    if not reading:
        return entries, confidences
    named, held = reading.grammar.entries, reading.grammar.held
    known = structure.confidences or [None] * len(runs.starts)
    for run, (name, _, _) in enumerate(reading.annotations):
        start, last = runs.starts[run], runs.last(chart, run)
        entries[last], confidences[last] = named[name], known[run]
        if start < last:
            entries[start:last] = [held[name]] * (last - start)
            confidences[start:last] = [known[run]] * (last - start)
    return entries, confidences
