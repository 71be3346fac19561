"""The recogniser's Viterbi algorithm, against every path of tiny trellises."""

from itertools import product

import numpy as np
import pytest

from jazzhmm.readers.midi.decoding import Trellis, best_path

BEFORE = np.array([1, 0, 2])  # a bar of two beats, and a bar of one


def random_trellis(seed):
    rng = np.random.default_rng(seed)
    beats = 1 + seed % 4
    chords = np.array([rng.permutation(3)[:2] for _ in range(beats)])
    shapes = (beats, 2), (beats, 3), (beats, 3), (3, 3)
    return Trellis(chords, *(rng.normal(size=shape) for shape in shapes), BEFORE, -rng.random())


def added_scores(trellis, chords, places):
    for beat, (chord, place) in enumerate(zip(chords, places, strict=True)):
        score = trellis.emitted[beat, list(trellis.chords[beat]).index(chord)] + trellis.placed[beat, place]
        if beat and chord != chords[beat - 1]:
            score += trellis.changing[beat, place] + trellis.moves[chords[beat - 1], chord]
        if beat and places[beat - 1] != BEFORE[place]:
            score += trellis.slip
        yield score


@pytest.mark.parametrize("block", [2, 512])
@pytest.mark.parametrize("seed", range(24))
def test_the_path_is_the_best_of_all(seed, block, monkeypatch):
    monkeypatch.setattr("jazzhmm.readers.midi.decoding._BLOCK", block)
    trellis = random_trellis(seed)
    ways = product(product(*trellis.chords), product(range(3), repeat=len(trellis.chords)))
    best = max(sum(added_scores(trellis, *way)) for way in ways)
    path = best_path(trellis)
    assert path.scores.sum() == pytest.approx(best)
    assert path.scores == pytest.approx(list(added_scores(trellis, path.chords, path.places)))
