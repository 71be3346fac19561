"""Spells heard chords, since MIDI does not tell F# from Gb."""

from collections.abc import Sequence
from functools import lru_cache

from jazzhmm.music.chords import Chord
from jazzhmm.music.key import KEY_NOTES, MAJOR
from jazzhmm.music.pitch import fifths, note_at, shifted
from jazzhmm.music.spelling import readable, written_notes
from jazzhmm.music.tones import INTERVALS, TONES, Kind, steps
from jazzhmm.readers.symbols import spelt

_SIGNATURES = sorted(range(-6, 6), key=abs)
_MIDDLE = 1.9  # of a major scale, in fifths above its tonic; just under 2, so that a tie goes to the flat


def respelt(chords: Sequence[Chord], durations: Sequence[float]) -> tuple[Chord, ...]:
    """Each chord with the accidentals that lie nearest to the major scale which holds most of all their tones."""
    amounts = [0.0] * 12
    for chord, duration in zip(chords, durations, strict=True):
        if chord.root is not None:
            for interval in INTERVALS[chord.quality]:
                amounts[(chord.root + interval) % 12] += duration
    signature = max(_SIGNATURES, key=lambda sharps: sum(amounts[(7 * sharps + note) % 12] for note in KEY_NOTES[MAJOR]))
    return tuple(_near(chord, signature) for chord in chords)


@lru_cache(maxsize=4096)
def _near(chord: Chord, signature: int) -> Chord:
    if chord.root is None:
        return chord
    root, bass = written_notes(chord)
    tones = [0, *map(steps, TONES[chord.quality])]
    turns = round((signature + _MIDDLE - fifths(root) - sum(tones) / len(tones)) / 12)
    name = note_at(readable(fifths(root) + 12 * turns, signature))
    if bass:
        bass = shifted(name, fifths(bass) - fifths(root))
    return spelt(name, Kind(chord.quality, chord.extensions), bass)
