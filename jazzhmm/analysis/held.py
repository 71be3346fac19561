"""What a parse says of each held chord before any key is known, and which of them it treats as tonics."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from jazzhmm.analysis.structure import Structure
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.ccg.paths import AWAITED
from jazzhmm.music.key import Key
from jazzhmm.music.qualities import DIMINISHED, DOMINANTS
from jazzhmm.music.scales import mode_over
from jazzhmm.music.space import pitch_at

ANY_STEP = "cadence step"  # a description that says no more than the function does

_MODAL_BARS = 8  # so long on one chord makes it a centre, wherever it then leads
_RESTLESS = DOMINANTS | DIMINISHED
_PLAIN_WORDS = {"T": "tonic", "D": ANY_STEP, "S": "plagal step"}


@dataclass(slots=True)  # several times quicker to make and read than a frozen one
class HeldChord:
    """A chord with its restatements.

    start, stop  the indices of the chart's chords that it covers
    bars         how long it sounds
    end          the bars that have sounded by its end, as no-chords do not count
    point        the index of the path's point whose run it lies in
    implied      the semitones from its root up to that point
    function     that point's, or empty if the chord only colours the point or there is no path
    """

    start: int
    stop: int
    bars: float
    end: float
    root: int
    quality: str
    point: int
    implied: int
    function: str
    description: str

    @property
    def awaited(self) -> int:
        """The pitch class that a cadence step leads to."""
        return (self.root + self.implied + AWAITED[self.function]) % 12


@dataclass(slots=True)
class Tonicisation:
    """A held chord that is treated as a tonic, and the cadence that leads to it.

    lead      the index of the held chord that starts the cadence
    place     the index of the tonic
    key       the key that it would be the tonic of
    bars      how long it lasts, with the chords that colour it afterwards
    cadenced  whether a dominant leads to it
    """

    lead: int
    place: int
    key: Key
    bars: float
    cadenced: bool


class _Part(NamedTuple):
    """The part that a chord plays: its description, and whether it only colours another chord's point."""

    description: str
    colours: bool


def held_chords(structure: Structure) -> list[HeldChord]:
    """One for each run, except that neighbours which play the same part in the same point are joined."""
    chart, path, runs = structure.chart, structure.path, structure.runs
    sounded = [0 if chord.root is None else beats for chord, beats in zip(chart.chords, chart.durations, strict=True)]
    times = list(accumulate(sounded, initial=0))
    points = {point.chord: number for number, point in enumerate(path)}

    found: list[HeldChord] = []
    point, implied, function = 0, 0, ""
    previous = None
    for chord, start, stop, part in zip(runs.chords, runs.starts, runs.stops(chart), _parts(structure), strict=True):
        root, point = chord.root or 0, points.get(start, point)
        if path:
            x, y, function, _ = path[point]
            implied = (pitch_at(x, y) - root) % 12
        part = part or _part_without_grammar(function, implied)
        bars, end = (times[stop] - times[start]) / chart.beats_per_bar, times[stop] / chart.beats_per_bar
        if previous == (point, root, chord.quality, part):
            found[-1].stop, found[-1].end = stop, end
            found[-1].bars += bars
        else:
            own = "" if part.colours else function
            found.append(HeldChord(start, stop, bars, end, root, chord.quality, point, implied, own, part.description))
        previous = point, root, chord.quality, part
    return found


def tonicisations(held: list[HeldChord]) -> list[Tonicisation]:
    found: list[Tonicisation] = []
    lead, tonic_point, cadenced = 0, None, False
    for place, chord in enumerate(held):
        modal = chord.bars >= _MODAL_BARS and chord.function and chord.quality not in _RESTLESS
        if chord.function == "T" or modal:
            implied = chord.implied if chord.function == "T" else 0
            key = Key((chord.root + implied) % 12, mode_over(chord.quality, implied))
            found.append(Tonicisation(lead, place, key, chord.bars, cadenced))
            lead, tonic_point, cadenced = place + 1, chord.point, False
        elif chord.point == tonic_point:
            lead = place + 1
            found[-1].bars += chord.bars
        elif chord.function:
            cadenced = chord.function == "D" and chord.quality != "maj7"
    return found


def _parts(structure: Structure) -> Iterator[_Part | None]:
    """The part that each run's entry gives it, or None for each if there is no reading."""
    if not structure.reading:
        return (None for _ in structure.runs.starts)
    parts = _parts_of_entries(structure.reading.grammar)
    return (parts[annotation.entry] for annotation in structure.reading.annotations)


@lru_cache(maxsize=8)
def _parts_of_entries(grammar: Grammar) -> dict[str, _Part]:
    """An entry that only prolongs the point of the written entry that it comes from plays that one's part."""
    parts = {}
    for name, entry in grammar.entries.items():
        base = grammar.entries[entry.base]
        prolongs = not entry.adds_point and entry.categories[0].first == base.categories[0].first
        source = base if prolongs else entry
        parts[name] = _Part(source.description, colours=not source.adds_point)
    return parts


def _part_without_grammar(function: str, implied: int) -> _Part:
    if not function:
        return _Part("not analysed", colours=True)
    if not implied:
        return _Part(_PLAIN_WORDS[function], colours=False)
    if function == "T":
        return _Part("chord colouring the tonic", colours=True)
    return _Part("tritone substitute" if implied == 6 else "substitute", colours=False)
