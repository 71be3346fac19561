"""Classes of chord, and the chords that are heard as another than their symbol names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import Chord
from jazzhmm.music.spelling import written_notes
from jazzhmm.music.tones import INTERVALS, intervals_of, suffix, tension_at


class Member(NamedTuple):
    """One kind of chord in a class: a quality, and any tests of its extensions and its bass.

    having   it has at least one of these extensions
    lacking  it has none of these
    basses   its bass is so many semitones above its root; 0 is root position
    """

    quality: str
    having: frozenset[str] = frozenset()
    lacking: frozenset[str] = frozenset()
    basses: frozenset[int] = frozenset()

    @property
    def is_plain(self) -> bool:
        return not (self.having or self.lacking or self.basses)

    def fits(self, chord: Chord) -> bool:
        return (
            chord.quality == self.quality
            and not (self.having and self.having.isdisjoint(chord.extensions))
            and self.lacking.isdisjoint(chord.extensions)
            and (not self.basses or chord.inversion in self.basses)
        )


@dataclass(frozen=True)
class ChordClass:
    members: frozenset[Member]

    @classmethod
    def union(cls, classes: Iterable["ChordClass"]) -> "ChordClass":
        return cls(frozenset(member for each in classes for member in each.members))

    @cached_property
    def qualities(self) -> frozenset[str]:
        """Those of which it has any chords."""
        return frozenset(member.quality for member in self.members)

    @cached_property
    def whole_qualities(self) -> frozenset[str]:
        """Those of which it has all chords, whatever their extensions and bass."""
        return frozenset(member.quality for member in self.members if member.is_plain)

    @property
    def is_plain(self) -> bool:
        return self.qualities == self.whole_qualities

    def __contains__(self, chord: Chord) -> bool:
        if chord.quality in self.whole_qualities:
            return True
        return chord.quality in self.qualities and any(member.fits(chord) for member in self.members)


class Hearing(NamedTuple):
    """Chords of a class are heard as chords of another quality on their bass, as F/G is heard as G9sus4."""

    chords: ChordClass
    quality: str


def heard(chord: Chord, hearings: Sequence[Hearing]) -> Chord:
    """The chord by the first hearing that fits it, with its other notes as extensions, or else as it is written."""
    if chord.root is None or chord.bass is None:
        return chord
    for chords, quality in hearings:
        if chord in chords:
            return _on_its_bass(chord, quality)
    return chord


@lru_cache(maxsize=1024)
def _on_its_bass(chord: Chord, quality: str) -> Chord:
    notes = {(note - chord.inversion) % 12 for note in intervals_of(chord.quality, chord.extensions)}
    extensions = tuple(map(tension_at, sorted(notes - INTERVALS[quality])))
    return Chord(written_notes(chord)[1] + suffix(quality, extensions), chord.bass, quality, None, extensions)


def heard_chart(chart: Chart, hearings: Sequence[Hearing]) -> Chart:
    """The same chart with each chord as it is heard. A bass that only passes under a held chord is no new root."""
    changed = {}
    for index, chord in enumerate(chart.chords):
        if chord.bass is None or (found := heard(chord, hearings)) is chord:
            continue
        if not _has_passing_bass(chart.chords[max(index - 1, 0) : index + 2]):
            changed[index] = found
    if not changed:
        return chart
    return replace(chart, chords=tuple(changed.get(index, chord) for index, chord in enumerate(chart.chords)))


def _has_passing_bass(chords: Sequence[Chord]) -> bool:
    """Whether the bass moves by step through the middle of three chords on one root, as in `C/E C/D C`."""
    if len(chords) < 3 or len({chord.root for chord in chords}) > 1:
        return False
    steps = {(after.inversion - before.inversion) % 12 for before, after in pairwise(chords)}
    return steps <= {1, 2} or steps <= {10, 11}
