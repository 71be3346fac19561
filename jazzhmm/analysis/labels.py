"""What a teacher writes under each chord once its key is known, and the II-Vs among them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from jazzhmm.analysis.held import HeldChord
from jazzhmm.analysis.numerals import Goal, Names, Setting, names
from jazzhmm.analysis.structure import Structure
from jazzhmm.ccg.paths import AWAITED
from jazzhmm.music.chords import Chord
from jazzhmm.music.key import Key
from jazzhmm.music.qualities import DOMINANTS, TWOS
from jazzhmm.music.spelling import Spelling, written_root

_TURNAROUND_BARS = 4


class Label(NamedTuple):
    """The last fields of `ChordAnalysis`, which describes them."""

    numeral: str
    role: str
    scale: str
    point: str | None
    substitute: bool
    delayed: bool
    turnaround: bool


class Surroundings(NamedTuple):
    """What a chord's label depends on in the rest of its tune.

    keys        the key of each held chord
    bars        the bar in which each chord of the chart starts
    two_fives   the last chord of each II-V, by its first
    goals       the held chord that stands for each point, by the point's first chord
    turnaround  the first chord of the closing cadence, if that leads back to the top, or else the number of chords
    """

    structure: Structure
    held: Sequence[HeldChord]
    keys: Sequence[Key]
    spellings: Mapping[Key, Spelling]
    bars: Sequence[int]
    two_fives: Mapping[int, int]
    goals: Mapping[int, HeldChord]
    turnaround: int


def find_two_fives(held: list[HeldChord]) -> Iterator[tuple[int, int]]:
    """A minor chord's step onto a dominant a fifth below it, or onto that one's tritone substitute."""
    for place, (two, five) in enumerate(pairwise(held)):
        if not (two.quality in TWOS and five.quality in DOMINANTS and two.function == five.function == "D"):
            continue
        interval = (five.root - two.root) % 12
        down_a_fifth = interval == 5 and five.implied == two.implied
        onto_a_substitute = interval == 11 and two.implied == 0 and five.implied == 6
        if down_a_fifth or onto_a_substitute:
            after = held[min(place + 2, len(held) - 1)]
            five_goes_on = after.point == five.point and after.root == five.root and after.quality in DOMINANTS
            yield two.start, (after if five_goes_on else five).stop - 1


def find_goals(structure: Structure, held: list[HeldChord]) -> dict[int, HeldChord]:
    """The chord to name as each point is the first that does more than colour it."""
    return {structure.path[chord.point].chord: chord for chord in reversed(held) if chord.function}


def find_turnaround(structure: Structure, bars: Sequence[int]) -> int:
    """A turnaround has at least the last point, and goes back no further than the last tonic or the last bars."""
    path, dependencies = structure.path, structure.dependencies
    if not dependencies or dependencies[-1].head is None:
        return len(bars)
    start = path[-1].chord
    for point in reversed(path):
        if point.function == "T" or bars[point.chord] <= bars[-1] - _TURNAROUND_BARS:
            break
        start = point.chord
    return start


def label(tune: Surroundings, place: int, chord: Chord) -> Label:
    """The label of `chord`, which is a statement of the held chord at `place`."""
    held, path = tune.held[place], tune.structure.path
    notes = tune.spellings[tune.keys[place]].notes
    goal = _goal(tune, held)
    named = _names(tune, place, chord.extensions, goal)
    turnaround = held.start >= tune.turnaround
    delayed = goal is not None and held.point + 1 < len(path) and path[held.point + 1].chord != path[goal.point].chord

    role = named.role
    if named.other_root is not None:
        role += _other_chord(tune, held, notes[(held.root + named.other_root) % 12]) + named.role_end
    if goal:
        remark = " (delayed)" if delayed else " (turnaround)" if turnaround else ""
        role += f", resolves to {tune.structure.chart.chords[goal.start].symbol} in bar {tune.bars[goal.start]}{remark}"
    elif _is_cadence_step(tune, held) and tune.structure.dependencies[held.point].head is None:
        role += f", left open, awaiting {notes[held.awaited]}"

    scale = f"{written_root(chord.symbol)} {named.scale}"
    point = notes[(held.root + held.implied) % 12] if path else None
    return Label(named.numeral, role, scale, point, named.substitute, delayed, turnaround)


def _is_cadence_step(tune: Surroundings, held: HeldChord) -> bool:
    """Only the parser says what a step resolves to."""
    return held.function in AWAITED and bool(tune.structure.dependencies)


def _goal(tune: Surroundings, held: HeldChord) -> HeldChord | None:
    """The held chord that this one resolves to."""
    head = tune.structure.dependencies[held.point].head if _is_cadence_step(tune, held) else None
    return None if head is None else tune.goals.get(head)


def _names(tune: Surroundings, place: int, extensions: tuple[str, ...], goal: HeldChord | None) -> Names:
    held, key = tune.held[place], tune.keys[place]
    following = tune.structure.chart.chords[tune.held[(place + 1) % len(tune.held)].start]
    next_bass = following.root or 0 if following.bass is None else following.bass
    five = None
    if held.start in tune.two_fives:  # a II is named after its V
        five = _names(tune, place + 1, following.extensions, _goal(tune, tune.held[place + 1]))
    degree, motion = (held.root - key.tonic) % 12, (next_bass - held.root) % 12
    resolution = Goal(goal.quality, goal.implied, goal.function) if goal else None
    part = held.function, held.implied, held.description
    return names(Setting(held.quality, extensions, degree, key.mode, *part, motion, resolution, five))


def _other_chord(tune: Surroundings, held: HeldChord, root: str) -> str:
    """The name of the chord that this one stands for or colours. One that it colours is named as the chart has it."""
    if not held.function:
        coloured = tune.goals.get(tune.structure.path[held.point].chord)
        if coloured and not coloured.implied:
            return tune.structure.chart.chords[coloured.start].symbol
    return root
