"""The scale to play over a chord: one that holds all its notes, and strays least from the notes around it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from jazzhmm.music.chords import Chord
from jazzhmm.music.classes import ChordClass
from jazzhmm.music.pitch import fifths, note_at, pitch_class
from jazzhmm.music.spelling import plain_name, root_name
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


def choose_scale(scales: tuple[Scale, ...], chord: Chord, around: frozenset[int], asked: Scale | None) -> ChordScale:
    """`around` has semitones above the chord's root. The one that is `asked` for is taken if it suits the chord.

    Of scales that stray equally, the first is taken. Where none holds all of a chord's notes, the nearest has the
    others added.
    """
    name, tones = _best_scale(scales, chord.quality, chord.extensions, chord.inversion, around, asked)
    return _on_root(root_name(chord), name, tones)


@lru_cache(maxsize=4096)
def _best_scale(
    scales: tuple[Scale, ...],
    quality: str,
    extensions: tuple[str, ...],
    inversion: int,
    around: frozenset[int],
    asked: Scale | None,
) -> tuple[str, tuple[str, ...]]:
    """Its name and its tones, which are the same on every root."""
    chord = Chord("", 0, quality, inversion, extensions)
    needed = _needed_notes(chord)
    familiar = needed | around

    def faults(scale: Scale) -> tuple[int, bool, int]:
        return len(needed - scale.intervals), scale.rare, len(scale.intervals - familiar)

    if asked and chord in asked.chords and needed <= asked.intervals:
        return asked.name, asked.tones
    best = min([scale for scale in scales if chord in scale.chords] or scales, key=faults)
    if added := [_added_tone(note) for note in sorted(needed - best.intervals)]:
        return f"{best.name} with {' and '.join(added)}", tuple(sorted([*best.tones, *added], key=interval))
    return best.name, best.tones


@lru_cache(maxsize=4096)
def _on_root(root: str, name: str, tones: tuple[str, ...]) -> ChordScale:
    pitch, place = pitch_class(root), fifths(root)
    notes = tuple((pitch + interval(tone)) % 12 for tone in tones)
    spelt = [note_at(place + steps(tone)) for tone in tones]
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


def _needed_notes(chord: Chord) -> frozenset[int]:
    """Its tones and its bass. An altered chord has no natural fifth, and a chart's sharp seventh is the major one."""
    extensions = tuple("maj7" if extension == "#7" else extension for extension in chord.extensions)
    if "alt" in extensions and chord.quality == "dom7":
        extensions += ("no5",)
    return intervals_of(chord.quality, extensions) | {chord.inversion}


def _added_tone(semitones: int) -> str:
    return tension_at(semitones).removeprefix("maj")
