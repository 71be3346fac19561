"""An analysis as a teacher would write it on the chart: keys, numerals, roles and scales. See docs/reading.md."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from jazzhmm.analysis.findings import Finding, findings
from jazzhmm.analysis.labels import NamedTune
from jazzhmm.analysis.record import ChordAnalysis
from jazzhmm.analysis.structure import Structure
from jazzhmm.ccg.paths import AWAITED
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

    second_key      another fair key for the tune, if there is one, which is called `second_key_name`
    comments        the records, one for each chord of the chart
    two_fives       the first and last chord of each II-V
    implied_target  the pitch class that the tune awaits if it ends in an open cadence
    """

    key: Key
    key_name: str
    second_key: Key | None
    second_key_name: str | None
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
    chart, keys = structure.chart, structure.keys
    starts = _area_starts(structure)
    spans = [
        (start, stop, keys.local[first]) for (start, first), (stop, _) in pairwise([*starts, (len(chart.chords), 0)])
    ]
    spellings = _spellings(structure, spans)
    areas = tuple(Area(start, stop, key, spellings[key].name) for start, stop, key in spans)

    positions, found = list(chart.positions()), findings(structure)
    tune = NamedTune(structure, found, [area.start for area in areas], [bar for bar, _ in positions], spellings)
    return Explanation(
        keys.home,
        spellings[keys.home].name,
        keys.second,
        spellings[keys.second].name if keys.second else None,
        areas,
        _records(structure, tune, found, positions, spellings),
        tune.two_fives(),
        _implied_target(structure, found[structure.runs.starts[-1]]),
        spellings,
    )


def _area_starts(structure: Structure) -> list[tuple[int, int]]:
    """Each key area's first chord, and its first that sounds. No-chords count with the chord before them."""
    local, (first, *others) = structure.keys.local, structure.chart.sounding
    changes = [index for before, index in pairwise([first, *others]) if local[index] != local[before]]
    return [(0, first), *((index, index) for index in changes)]


def _spellings(structure: Structure, spans: list[tuple[int, int, Key]]) -> dict[Key, Spelling]:
    """A key is spelt alike in all of its areas."""
    chart, keys = structure.chart, structure.keys
    chords: dict[Key, list[Chord]] = {keys.home: []}
    for start, stop, key in spans:
        chords.setdefault(key, []).extend(chart.chords[start:stop])
    if keys.second:
        chords.setdefault(keys.second, list(chart.chords))
    return {key: spelling(key, chords[key], chart.signature) for key in chords}


def _implied_target(structure: Structure, last: Finding) -> int | None:
    if not last.point or structure.path[-1].function not in AWAITED:
        return None
    x, y, function, _ = structure.path[-1]
    return (pitch_at(x, y) + AWAITED[function]) % 12


def _records(
    structure: Structure,
    tune: NamedTune,
    found: Sequence[Finding],
    positions: Sequence[tuple[int, float]],
    spellings: Mapping[Key, Spelling],
) -> tuple[ChordAnalysis, ...]:
    chart, records = structure.chart, []
    for place, harmony in enumerate(tune.harmonies):
        key, label = tune.passages[place].key, tune.label(place)
        key_name, notes = spellings[key]
        for index in range(harmony.start if place else 0, harmony.stop):
            chord, (bar, beat), duration = chart.chords[index], positions[index], chart.durations[index]
            if chord.root is None:
                records.append(ChordAnalysis(chord, bar, beat, duration, key, key_name))
                continue
            said, sureness = found[index], chart.confidence_of(index) if chart.confidences else None
            note = notes[said.pitch] if said.point else None
            played = chord, bar, beat, duration, key, key_name
            parsed = said.entry, said.point, note, said.resolves_to, said.confidence
            records.append(ChordAnalysis._make(played + parsed + label + (sureness,)))
    return tuple(records)
