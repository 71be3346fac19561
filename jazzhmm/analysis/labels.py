"""What a teacher writes under each chord once its key is known, and the II-Vs among them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from jazzhmm.analysis.held import HeldChord
from jazzhmm.analysis.numerals import Names, names
from jazzhmm.analysis.structure import Structure
from jazzhmm.ccg.paths import AWAITED
from jazzhmm.music.chords import Chord
from jazzhmm.music.key import Key
from jazzhmm.music.qualities import DOMINANTS, TWOS
from jazzhmm.music.spelling import Spelling, written_root

_TURNAROUND_BARS = 4


@dataclass(slots=True)
class Label:
    """What a teacher says of a chord. `ChordAnalysis` describes the fields."""

    numeral: str
    role: str
    scale: str
    point: str | None
    substitute: bool
    delayed: bool
    turnaround: bool


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What a chord's label depends on in the rest of its tune.

    keys        the key of each held chord
    bars        the bar in which each chord of the chart starts
    two_fives   the last chord of each II-V, by its first
    goals       the held chord that stands for each point, by the point's first chord
    targets     the one that each held chord resolves to, if any
    turnaround  the first chord of the closing cadence, if that leads back to the top, or else the number of chords
    """

    structure: Structure
    held: Sequence[HeldChord]
    keys: Sequence[Key]
    spellings: Mapping[Key, Spelling]
    bars: Sequence[int]
    two_fives: Mapping[int, int]
    goals: Mapping[int, HeldChord]
    targets: Sequence[HeldChord | None]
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


def find_targets(structure: Structure, held: list[HeldChord], goals: Mapping[int, HeldChord]) -> list[HeldChord | None]:
    """Only the parser says what a cadence step resolves to."""
    if not structure.dependencies:
        return [None] * len(held)
    heads = [structure.dependencies[chord.point].head if chord.function in AWAITED else None for chord in held]
    return [None if head is None else goals.get(head) for head in heads]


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
    structure, held, target = tune.structure, tune.held[place], tune.targets[place]
    path, notes = structure.path, tune.spellings[tune.keys[place]].notes
    numeral, _, scale, role, other_root, role_end, substitute = _names(tune, place, chord.extensions)
    turnaround, delayed = held.start >= tune.turnaround, False

    if other_root is not None:
        role += _other_chord(tune, held, notes[(held.root + other_root) % 12]) + role_end
    if target:
        delayed = held.point + 1 < len(path) and path[held.point + 1].chord != path[target.point].chord
        remark = " (delayed)" if delayed else " (turnaround)" if turnaround else ""
        symbol, bar = structure.chart.chords[target.start].symbol, tune.bars[target.start]
        role = f"{role}, resolves to {symbol} in bar {bar}{remark}"
    elif held.function in AWAITED and structure.dependencies and structure.dependencies[held.point].head is None:
        role = f"{role}, left open, awaiting {notes[held.awaited]}"

    point = notes[(held.root + held.implied) % 12] if path else None
    return Label(numeral, role, f"{written_root(chord.symbol)} {scale}", point, substitute, delayed, turnaround)


def _names(tune: Surroundings, place: int, extensions: tuple[str, ...]) -> Names:
    held, target, (tonic, mode) = tune.held[place], tune.targets[place], tune.keys[place]
    following = tune.structure.chart.chords[tune.held[(place + 1) % len(tune.held)].start]
    next_bass = following.bass if following.bass is not None else (following.root or 0)
    degree, motion = (held.root - tonic) % 12, (next_bass - held.root) % 12
    goal = (target.quality, target.implied, target.function) if target else None
    five = _names(tune, place + 1, following.extensions) if held.start in tune.two_fives else None  # a II goes by its V
    return names(
        held.quality, extensions, degree, mode, held.function, held.implied, held.description, motion, goal, five
    )


def _other_chord(tune: Surroundings, held: HeldChord, root: str) -> str:
    """The name of the chord that this one stands for or colours. One that it colours is named as the chart has it."""
    if not held.function:
        coloured = tune.goals.get(tune.structure.path[held.point].chord)
        if coloured and not coloured.implied:
            return tune.structure.chart.chords[coloured.start].symbol
    return root
