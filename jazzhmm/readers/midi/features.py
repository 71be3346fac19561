"""What the recogniser is told of the notes: a few numbers for each beat and pitch class.

No number depends on absolute pitch. Pitch classes count up from the performance's lowest note, and registers from its
mean pitch, so a transposed file has the very same features.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jazzhmm.arrays import Floats, Integers
from jazzhmm.readers.midi.performance import Performance

Singles = NDArray[np.float32]

REGISTERS = (-18, -6, 6, 18)  # their middles, in semitones from the mean pitch
WIDTH = 2 * (len(REGISTERS) + 6) + 1  # the features of each half of the beat, and one of the passage round it

_EARLY = 0.1  # beats by which a note may come before the half beat that it is meant for
_TOGETHER = 0.08  # beats between the notes of one stroke
_PRESENT = 0.25  # of a half beat: a note that sounds for less, and is not struck, is the tail of the one before
_BASS_REACH = 4  # half beats to each side, in which the lowest note shows where the bass lies
_PASSAGE = 16  # beats to each side


class Notes(NamedTuple):
    """`start` and `end` are in beats, and `track` says which notes one player plays."""

    start: Floats
    end: Floats
    pitch: Integers
    track: Integers


def in_beats(performance: Performance, beats: Floats) -> Notes:
    """A performance's notes, timed by the beats that fall at these seconds."""
    start, end = (np.interp(times, beats, np.arange(len(beats))) for times in (performance.start, performance.end))
    return Notes(start, end, performance.pitch, performance.track)


def features(notes: Notes, beats: int) -> Singles:
    """Values from 0 to 1, of shape (beats, 12, WIDTH). Pitch class 0 is that of the lowest note."""
    pitch = notes.pitch.astype(np.int64) - notes.pitch.min()
    shape = 2 * beats, 12 * (int(pitch.max()) // 12 + 1)
    start, end = np.clip(2 * notes.start, 0, shape[0]), np.clip(2 * notes.end, 0, shape[0])
    sounding = _roll(start, end, pitch, shape)
    chordal = _in_strokes(notes)
    halves = np.minimum(start + 2 * _EARLY, shape[0] - 1).astype(int)
    struck, struck_in_chord = np.zeros((2, *shape), np.float32)
    struck[halves, pitch] = 1
    struck_in_chord[halves[chordal], pitch[chordal]] = 1

    present = (sounding > _PRESENT) | (struck > 0)
    heights = np.arange(shape[1], dtype=np.float32)
    lowest = np.where(present.any(axis=1), present.argmax(axis=1), shape[1])
    highest = shape[1] - 1 - present[:, ::-1].argmax(axis=1)
    bottom = present & (heights == lowest[:, None])
    above_bass = heights - _least_nearby(lowest)[:, None].astype(np.float32)

    centre = np.average(pitch, weights=end - start + 0.01)
    registers = [np.interp(heights - centre, REGISTERS, share).astype(np.float32) for share in np.eye(len(REGISTERS))]
    held = np.maximum(sounding, struck / 2)
    rolls = [
        *(_folded(held * register) for register in registers),
        _folded(bottom),
        _folded(present & (heights == highest[:, None])),
        _folded(struck),
        _folded(struck * bottom),
        _folded(present * np.clip(1 - above_bass / 14, 0, 1)),
        _folded((_roll(start[chordal], end[chordal], pitch[chordal], shape) + struck_in_chord) / 2),
    ]
    folded = np.stack(rolls).reshape(len(rolls), beats, 2, 12)
    by_half = folded.transpose(1, 3, 2, 0).reshape(beats, 12, -1)
    passage = _passage(folded[: len(REGISTERS)].sum(axis=(0, 2)))
    return np.concatenate([by_half, passage[:, :, None]], axis=2, dtype=np.float32)


def _folded(roll: NDArray[Any]) -> Singles:
    """Amounts for each half beat and pitch as amounts for each pitch class, of at most 1."""
    octaves = roll.astype(np.float32, copy=False).reshape(len(roll), -1, 12)
    amounts: Singles = np.minimum(np.einsum("hop->hp", octaves), 1)
    return amounts


def _roll(start: Floats, end: Floats, pitch: Integers, shape: tuple[int, int]) -> Singles:
    """The share of each half beat for which each pitch sounds. A long note costs no more than a short one."""
    times = np.concatenate([start, end])
    signs = np.repeat([1, -1], len(start))
    late, whole = np.modf(times)
    cells = whole.astype(int) * shape[1] + np.tile(pitch, 2)
    size = (shape[0] + 2) * shape[1]
    changes = np.bincount(cells, signs * (1 - late), size) + np.bincount(cells + shape[1], signs * late, size)
    shares: Singles = changes.reshape(-1, shape[1])[: shape[0]].cumsum(axis=0, dtype=np.float32).clip(0, 1)
    return shares


def _in_strokes(notes: Notes) -> NDArray[np.bool_]:
    """Which notes one player strikes with at least two others, as a chord and not as a line."""
    order = np.lexsort((notes.start, notes.track))
    apart = (np.diff(notes.start[order]) > _TOGETHER) | (np.diff(notes.track[order]) != 0)
    strokes = np.concatenate([[0], apart.cumsum()])
    found = np.empty(len(order), bool)
    found[order] = np.bincount(strokes)[strokes] >= 3
    return found


def _least_nearby(pitches: Integers) -> Integers:
    padded = np.pad(pitches, _BASS_REACH, mode="edge")
    least: Integers = np.min([padded[shift : shift + len(pitches)] for shift in range(2 * _BASS_REACH + 1)], axis=0)
    return least


def _passage(amounts: Singles) -> Floats:
    """How much each pitch class sounds round each beat, beside the one that sounds most. It hints at the key."""
    totals = np.vstack([np.zeros(12), amounts.cumsum(axis=0, dtype=float)])
    beats = np.arange(len(amounts))
    nearby = totals[np.minimum(beats + _PASSAGE, len(amounts))] - totals[np.maximum(beats - _PASSAGE, 0)]
    shares: Floats = nearby / (nearby.max(axis=1, keepdims=True) + 1)
    return shares
