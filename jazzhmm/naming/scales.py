"""The scale to play over a chord: one that holds all its notes, and strays least from the notes around it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from jazzhmm.music.chords import Chord
from jazzhmm.music.classes import ChordClass
from jazzhmm.music.pitch import fifths, note_at
from jazzhmm.music.spelling import plain_name, written_notes
from jazzhmm.music.tones import interval, intervals_of, steps, tension_at

_OTHER_FORM = {1: 2, 2: 1, 3: 4, 4: 3, 5: 6, 6: 5, 8: 9, 9: 8, 10: 11, 11: 10}  # of the same degree


@dataclass(frozen=True, eq=False)
class Scale:
    """One that the grammar declares, for a class of chords. Its tones are as a chord's, such as `b3`."""

    name: str
    chords: ChordClass
    tones: tuple[str, ...]
    rare: bool

    @cached_property
    def intervals(self) -> frozenset[int]:
        return frozenset(map(interval, self.tones))


class ChordScale(NamedTuple):
    """A scale on a chord's root, such as `G Mixolydian`, with its pitch classes and their names, from the root up."""

    name: str
    notes: tuple[int, ...]
    spelt: tuple[str, ...]


def choose_scale(scales: Sequence[Scale], chord: Chord, around: frozenset[int], asked: Scale | None) -> ChordScale:
    """`around` has semitones above the chord's root. The one that is `asked` for is taken if it suits the chord.

    Of scales that stray equally, the first is taken. Where none holds all of a chord's notes, the nearest has the
    others added.
    """
    needed = _needed_notes(chord)
    familiar = needed | around

    def faults(scale: Scale) -> tuple[bool, int, bool, int]:
        return chord not in scale.chords, len(needed - scale.intervals), scale.rare, len(scale.intervals - familiar)

    suits = asked and chord in asked.chords and needed <= asked.intervals
    best = asked if asked and suits else min(scales, key=faults)
    name, tones = best.name, best.tones
    if added := [_added_tone(note) for note in sorted(needed - best.intervals)]:
        name, tones = f"{name} with {' and '.join(added)}", tuple(sorted([*tones, *added], key=interval))
    root = written_notes(chord)[0]
    notes = tuple(((chord.root or 0) + interval(tone)) % 12 for tone in tones)
    spelt = [note_at(fifths(root) + steps(tone)) for tone in tones]
    if max(map(len, spelt)) > 2:  # one would have a double accidental
        spelt = [root, *(plain_name(root, steps(tone)) for tone in tones[1:])]
    return ChordScale(f"{root} {name}", notes, tuple(spelt))


def nearest_notes(chord: Chord, neighbours: Iterable[Chord]) -> frozenset[int]:
    """The notes of its neighbours, as semitones above a chord's root. Of two forms of a degree, the nearer is kept."""
    notes = set(intervals_of(chord.quality, chord.extensions))
    for neighbour in neighbours:
        step = (neighbour.root or 0) - (chord.root or 0)
        theirs = {(step + note) % 12 for note in intervals_of(neighbour.quality, neighbour.extensions)}
        notes |= {note for note in theirs if _OTHER_FORM.get(note) not in notes}
    return frozenset(notes)


@lru_cache(maxsize=1024)
def _needed_notes(chord: Chord) -> frozenset[int]:
    """Its tones and its bass. An altered chord has no natural fifth, and a chart's sharp seventh is the major one."""
    extensions = tuple("maj7" if extension == "#7" else extension for extension in chord.extensions)
    if "alt" in extensions and chord.quality == "dom7":
        extensions += ("no5",)
    return intervals_of(chord.quality, extensions) | {chord.inversion}


def _added_tone(semitones: int) -> str:
    return tension_at(semitones).removeprefix("maj")
