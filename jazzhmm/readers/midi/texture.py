"""Tells where too little harmony sounds to name chords, as in a single voice or a solo line over a bass."""

import numpy as np

from jazzhmm.arrays import Floats, Integers, Truths
from jazzhmm.errors import ChartError
from jazzhmm.music.chords import NO_CHORD, Chord
from jazzhmm.music.hearing import UNSURE
from jazzhmm.readers.midi.beats import at_places
from jazzhmm.readers.midi.performance import Performance
from jazzhmm.readers.midi.recogniser import Heard, changes_in

TOO_LITTLE = "too little harmony sounds to name chords"

_SAMPLES = 4  # in a beat
_OVERLAP = 0.04  # seconds by which the notes of a legato line overlap
_PASSAGE = 24  # beats to each side
_THIN = 0.15  # the share of a passage's beats that have three notes at once
_PLAIN = 0.7  # the mean confidence at which thin playing still shows its chords, as arpeggios do
_LEAST = 0.25  # the share of the beats that are played which must have a chord
_LEAST_IF_THIN = 0.6  # the same where most are thin, since a line may now and then spell a chord by chance


def without_guesses(heard: Heard, performance: Performance, beats: Floats) -> Heard:
    """The same chords, but none where the playing is thin and they are unsure. It raises if too few are left."""
    voices = _voices(performance, beats)
    is_played = voices > 0
    is_thin = _nearby(voices >= 3) < _THIN * _nearby(is_played)
    is_unsure = _nearby(clarity(heard, beats) * is_played) < _PLAIN * _nearby(is_played)
    lengths = np.diff(heard.starts, append=len(voices))
    is_guess = 2 * np.add.reduceat((is_thin & is_unsure).astype(int), heard.starts) > lengths
    is_guess |= (np.maximum.reduceat(voices, heard.starts) < 2) & (heard.confidences < UNSURE)
    chords = [NO_CHORD if guess else chord for chord, guess in zip(heard.chords, is_guess, strict=True)]
    heard = _joined(heard._replace(chords=tuple(chords)))
    heard = _joined(heard._replace(chords=_held(heard, len(voices))))
    least = _LEAST_IF_THIN if is_thin.mean() > 1 / 2 else _LEAST
    if np.count_nonzero(clarity(heard, beats)) <= least * is_played.sum():
        raise ChartError(f"{TOO_LITTLE}: this seems to be a single voice, or a solo line over a bass")
    return heard


def _held(heard: Heard, count: int) -> tuple[Chord, ...]:
    """A rest of less than a bar belongs to the chord before it, as it would on a chart."""
    is_short = np.diff(heard.starts, append=count) < heard.beats_per_bar
    befores = (NO_CHORD, *heard.chords[:-1])
    return tuple(
        before if chord.root is None and short else chord
        for before, chord, short in zip(befores, heard.chords, is_short, strict=True)
    )


def _joined(heard: Heard) -> Heard:
    """Neighbours that are the same chord become one, with the first one's confidence."""
    new = changes_in(heard.chords)
    chords = tuple(heard.chords[index] for index in new)
    return heard._replace(chords=chords, starts=heard.starts[new], confidences=heard.confidences[new])


def clarity(heard: Heard, beats: Floats) -> Floats:
    """The confidence in each beat's chord, which is 0 where it has none."""
    confidences = heard.confidences * [chord.root is not None for chord in heard.chords]
    return np.repeat(confidences, np.diff(heard.starts, append=len(beats) - 1))


def bare_beats(heard: Heard, performance: Performance, beats: Floats) -> Truths:
    """Which beats have notes but no chord."""
    bare: Truths = (_voices(performance, beats) > 0) & (clarity(heard, beats) == 0)
    return bare


def _voices(performance: Performance, beats: Floats) -> Integers:
    """The most pitch classes that sound at once in each beat."""
    times = at_places(beats, (np.arange(_SAMPLES * (len(beats) - 1)) + 0.5) / _SAMPLES)
    first = np.minimum(np.searchsorted(times, performance.start), len(times) - 1)
    stop = np.maximum(np.searchsorted(times, performance.end - _OVERLAP), first + 1)
    voices = np.count_nonzero(sounding(first, stop, performance, len(times)), axis=1)
    most: Integers = voices.reshape(-1, _SAMPLES).max(axis=1)
    return most


def sounding(first: Integers, stop: Integers, performance: Performance, count: int) -> Floats:
    """How many notes of each pitch class sound at each of `count` times. Each lasts from `first` to `stop`."""
    classes = performance.pitch % 12
    starts, stops = (np.bincount(12 * times + classes, minlength=12 * (count + 1)) for times in (first, stop))
    amounts: Floats = (starts - stops).reshape(-1, 12)[:-1].cumsum(axis=0, dtype=float)
    return amounts


def _nearby(values: Floats | Truths) -> Floats:
    """The sum over the passage round each beat."""
    return np.convolve(values, np.ones(2 * _PASSAGE + 1))[_PASSAGE:-_PASSAGE]
