"""The Viterbi algorithm over chord and place in the bar. It knows no music, and only adds up scores."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from jazzhmm.arrays import Floats, Integers

_BLOCK = 512  # beats whose steps are worked out at once: all those of a long performance would take 100 MB


class Trellis(NamedTuple):
    """The scores of so many beats, each with a few candidate chords.

    chords    (beats, candidates): the number of each candidate
    emitted   (beats, candidates): how well it fits the beat
    placed    (beats, places): how well each place in the bar does
    changing  (beats, places): the score of any change of chord on arriving there; keeping the chord scores nothing
    moves     (chords, chords): the further score of a change from one chord to another
    before    (places,): the place that each one follows
    slip      the score of arriving from any other place, as after an odd bar
    """

    chords: Integers
    emitted: Floats
    placed: Floats
    changing: Floats
    moves: Floats
    before: Integers
    slip: float


class Path(NamedTuple):
    """For each beat its chord, its place, and the score that it adds."""

    chords: Integers
    places: Integers
    scores: Floats


def best_path(trellis: Trellis) -> Path:
    chords, emitted, placed, _, _, before, slip = trellis
    block_of_steps = lru_cache(maxsize=1)(partial(_steps, trellis))

    def steps_after(beat: int) -> Floats:
        steps: Floats = block_of_steps(beat // _BLOCK)[beat % _BLOCK]
        return steps

    totals = emitted[:, :, None] + placed[:, None, :]
    for beat in range(1, len(chords)):
        last = totals[beat - 1]
        arriving = np.maximum(last.take(before, axis=1), last.max(axis=1, keepdims=True) + slip)
        totals[beat] += (arriving[:, None] + steps_after(beat - 1)).max(axis=0)

    slips = np.where(before[:, None] == np.arange(len(before)), 0, slip)
    way = [divmod(int(totals[-1].argmax()), len(before))]
    for beat in reversed(range(len(chords) - 1)):
        candidate, place = way[-1]
        arrivals = totals[beat] + slips[place] + steps_after(beat)[:, candidate, place, None]
        way.append(divmod(int(arrivals.argmax()), len(before)))
    candidates, places = np.array(way[::-1]).T
    beats = np.arange(len(chords))
    return Path(chords[beats, candidates], places, np.diff(totals[beats, candidates, places], prepend=0))


def _steps(trellis: Trellis, block: int) -> Floats:
    """The score of going from each beat of a block to the next, of shape (beats, old, new, places)."""
    beats = slice(block * _BLOCK, (block + 1) * _BLOCK + 1)
    chords, changing = trellis.chords[beats], trellis.changing[beats]
    old, new = chords[:-1, :, None], chords[1:, None, :]
    steps: Floats = trellis.moves[old, new][..., None] + changing[1:, None, None, :]
    steps[old == new] = 0
    return steps
