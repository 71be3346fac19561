"""Hears the chords of a performance, by a hidden Markov model over chord and place in the bar.

A network says how well each chord fits each beat. The model adds what is known of harmony: chords change on strong
beats, and some changes are commoner than others. Then each chord of the best path gets its bass and its confidence.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jazzhmm.arrays import Floats, Integers
from jazzhmm.music.chords import NO_CHORD, Chord
from jazzhmm.music.pitch import NOTE_NAMES, shifted
from jazzhmm.music.tones import TONES, interval, steps
from jazzhmm.readers.midi.decoding import Trellis, best_path
from jazzhmm.readers.midi.features import features, in_beats
from jazzhmm.readers.midi.network import Scores, scores
from jazzhmm.readers.midi.performance import Performance
from jazzhmm.readers.midi.states import KIN, KINDS, PLACES, SILENCE
from jazzhmm.readers.midi.weights import Weights, packaged_weights
from jazzhmm.readers.symbols import spelt

_CANDIDATES = 10  # chords for each beat
_BEFORE = np.array([PLACES.index((meter, (beat - 1) % meter)) for meter, beat in PLACES])
_DOWNBEATS = np.array([beat == 0 for _, beat in PLACES])

# Scores of the model, as logarithms.
_CHANGES = {4: (0, -3, -0.5, -3), 3: (0, -3, -2), 5: (0, -3, -3, -0.5, -3)}  # at each beat of each meter's bar
_METERS = {4: 0, 3: -0.02, 5: -0.08}  # for each beat
_SLIP = -12

# How much each kind of evidence counts.
_FIT = 2.0  # the network's chance of a chord
_MOVE = 0.9  # the prior on one chord's following another
_CHANGE = 0.8  # the network's odds of a change
_DOWNBEAT = 0.5  # and of a downbeat
_MOST_ODDS = 3  # as a logarithm: neither of those two may outweigh all else

_SURE_BASS = 0.6  # the chance at which a bass other than the root is written


class Heard(NamedTuple):
    """A chord for each stretch of beats. The last of the given beats only ends the one before it.

    starts       the index of each chord's first beat, from 0
    confidences  for each chord, the chance that its root and family are right
    downbeat     the index of the first beat that opens a bar of the commonest kind
    likelihood   the score that each beat adds to the best path
    """

    chords: tuple[Chord, ...]
    starts: Integers
    confidences: Floats
    beats_per_bar: int
    downbeat: int
    likelihood: Floats


def recognise(performance: Performance, beats: Floats, weights: Weights | None = None) -> Heard:
    """The chords over the beats that fall at these seconds."""
    network, moves = weights or packaged_weights()
    found = scores(network, features(in_beats(performance, beats), max(len(beats) - 1, 1)))
    chances = _chances(found.chords)
    path = best_path(_trellis(found, chances, moves))

    # A chord's bass may move while it lasts, so it is cut wherever the network hears a change.
    cuts = np.flatnonzero((np.diff(path.chords, prepend=-1) != 0) | (found.change > 0))
    lowest = int(performance.pitch.min())
    pieces = zip(path.chords[cuts].tolist(), _means(_chances(found.basses), cuts).tolist(), strict=True)
    chords = [_chord(number, basses, lowest) for number, basses in pieces]
    new = changes_in(chords)

    right = (chances * (KIN[path.chords, None] == KIN)).sum(axis=1, keepdims=True)
    confidences = np.minimum(_means(right, cuts[new])[:, 0], 1, dtype=float)
    return Heard(tuple(chords[index] for index in new), cuts[new], confidences, *_bars(path.places), path.scores)


def changes_in(chords: Sequence[Chord]) -> list[int]:
    """The index of the first chord, and of each that is not the one before it."""
    return [index for index, chord in enumerate(chords) if index == 0 or chord != chords[index - 1]]


def _chances(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(axis=1, keepdims=True))
    chances: Floats = raised / raised.sum(axis=1, keepdims=True)
    return chances


def _means(values: Floats, starts: Integers) -> Floats:
    """The mean row of each stretch."""
    means: Floats = np.add.reduceat(values, starts) / np.diff(starts, append=len(values))[:, None]
    return means


def _trellis(found: Scores, chances: Floats, moves: Floats) -> Trellis:
    """A beat's candidates are the chords that are likeliest at it or next to it."""
    nearby = chances.copy()
    nearby[1:] += chances[:-1] / 4
    nearby[:-1] += chances[1:] / 4
    chords = np.argpartition(-nearby, _CANDIDATES, axis=1)[:, :_CANDIDATES]
    downbeat = np.clip(found.downbeat, -_MOST_ODDS, _MOST_ODDS)[:, None]
    placed = _DOWNBEAT * downbeat * _DOWNBEATS + [_METERS[meter] for meter, _ in PLACES]
    change = np.minimum(found.change, _MOST_ODDS)[:, None]
    changing = _CHANGE * change + [_CHANGES[meter][beat] for meter, beat in PLACES]
    emitted = _FIT * np.log(np.take_along_axis(chances, chords, axis=1) + 1e-9)
    return Trellis(chords, emitted, placed, changing, _MOVE * moves, _BEFORE, _SLIP)


def _chord(number: int, basses: list[float], lowest: int) -> Chord:
    """A state at the file's own pitch, over another of its tones than the root if that is surely the bass."""
    if number == SILENCE:
        return NO_CHORD
    root, kind = number // len(KINDS), KINDS[number % len(KINDS)]
    name = NOTE_NAMES[(root + lowest) % 12]
    for tone in TONES[kind.quality]:
        if basses[(root + interval(tone)) % 12] > _SURE_BASS:
            return spelt(name, kind, shifted(name, steps(tone)))
    return spelt(name, kind)


def _bars(places: Integers) -> tuple[int, int]:
    """The meter, and the first downbeat, that most beats agree on."""
    meters, beats = np.array(PLACES)[places].T
    meter = int(np.bincount(meters).argmax())
    downbeats = (np.arange(len(places)) - beats)[meters == meter] % meter
    return meter, int(np.bincount(downbeats).argmax())
