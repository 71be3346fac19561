"""Training the model of keys by conditional likelihood, with Adam, dropout and averaged weights.

A chord may have several fair keys. Every way that keeps to them counts as right, and the best keys count most.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from jazzhmm.arrays import Floats
from jazzhmm.corpora import load_corpus
from jazzhmm.corpora.annotated import AnnotatedTune
from jazzhmm.corpora.sheets import read_keys
from jazzhmm.models.keys.features import STANDINGS, Features, features_of
from jazzhmm.models.keys.inference import Potentials, log_totals, marginals
from jazzhmm.models.keys.model import KeyModel
from jazzhmm.models.keys.network import (
    BY_TIME,
    ENTERING,
    FROM_ROOT,
    LEAVING,
    LOCAL,
    Network,
    potentials_of,
)
from jazzhmm.models.rows import spread_rows, sum_rows
from jazzhmm.music.chords import Chord
from jazzhmm.music.classes import Hearing, heard_chart
from jazzhmm.music.key import KEY_NUMBERS, KEYS, Key
from jazzhmm.music.runs import Outline, Runs

HIDDEN, PASSES, BATCH = 64, 40, 8
RATE, DECAY, DROPOUT, HIDDEN_DROPOUT = 0.003, 0.2, 0.5, 0.2
_FAIR, _UNFAIR = 0.7, 1e-12  # what a key that is not the best counts for
_OWN_TIMES = 5
_NEGLIGIBLE = 1e-3


class Lesson(NamedTuple):
    """A tune, with what each key counts for at each of its held chords, and as its own key."""

    features: Features
    local: Floats  # (n, K)
    home: Floats  # (K,)


def train_keys(own: Sequence[AnnotatedTune], hearings: Sequence[Hearing], seed: int = 0) -> KeyModel:
    """A model of the packaged tunes with key areas and of a user's `own`, which count for more while they are few."""
    packaged = load_corpus("keys")
    known = {(tune.chart, tune.keys) for tune in packaged}
    added = [lessons_of(tune, hearings) for tune in own if (tune.chart, tune.keys) not in known]
    times = min(max(len(packaged) // (len(added) or 1), 1), _OWN_TIMES)
    return KeyModel(learn([lessons_of(tune, hearings) for tune in packaged] + added * times, seed))


def lessons_of(tune: AnnotatedTune, hearings: Sequence[Hearing]) -> list[Lesson]:
    """The tune as it is, without its sections, and without tensions and basses too, since many charts lack those."""
    chart = heard_chart(tune.chart, hearings)
    unmarked = replace(chart, sections=())
    plain = replace(unmarked, chords=tuple(map(_plain, chart.chords)))
    starts = Runs.of(chart).starts
    local, home = np.array([_worth(tune.keys[start]) for start in starts]), _worth(read_keys(tune.key))
    return [Lesson(features_of(Outline.of(version)), local, home) for version in (chart, unmarked, plain)]


def _plain(chord: Chord) -> Chord:
    return replace(chord, bass=None, extensions=("6",) if "6" in chord.extensions else ())


def _worth(fair: Sequence[Key]) -> Floats:
    worth = np.full(len(KEYS), _UNFAIR)
    worth[[KEY_NUMBERS[key] for key in fair]] = _FAIR
    worth[KEY_NUMBERS[fair[0]]] = 1
    return worth


def learn(tunes: Sequence[list[Lesson]], seed: int = 0) -> Network:
    rng = np.random.default_rng(seed)
    network = Network(*(np.zeros(shape) for shape in Network.shapes(HIDDEN)))
    network.rows[:] = rng.normal(0, 0.05, network.rows.shape)
    network.outputs[:] = rng.normal(0, 0.05, network.outputs.shape)
    network.biases.reshape(-1, len(KEYS))[[ENTERING, LEAVING]] = -2.5  # a change of key starts out rare
    means, squares, summed = ([np.zeros(array.shape) for array in network] for _ in range(3))
    steps = averaged = 0
    for number in range(PASSES):
        for batch in np.array_split(rng.permutation(len(tunes)), max(len(tunes) // BATCH, 1)):
            slopes = Network(*(np.zeros(array.shape) for array in network))
            related = network.related_weights()
            for tune in batch:
                lesson = tunes[tune][rng.integers(len(tunes[tune]))]
                n, features = lesson.features.rows.shape
                kept = _kept(rng, (n, features), DROPOUT), _kept(rng, (n, HIDDEN), HIDDEN_DROPOUT)
                add_slopes(network, related, lesson, *kept, slopes)
            steps += 1
            for array, slope, mean, square in zip(network, slopes, means, squares, strict=True):
                mean += 0.1 * (slope - mean)
                square += 0.001 * (slope * slope - square)
                step = mean / (1 - 0.9**steps) / (np.sqrt(square / (1 - 0.999**steps)) + 1e-6)
                array -= RATE * (step + DECAY * array)
        if number >= PASSES // 2:
            averaged += 1
            for total, array in zip(summed, network, strict=True):
                total += array
    return Network(*((total / averaged).astype(np.float32).astype(float) for total in summed))


def _kept(rng: np.random.Generator, shape: tuple[int, int], dropout: float) -> Floats:
    return (rng.random(shape) >= dropout) / (1 - dropout)


def add_slopes(
    network: Network, related: Floats, lesson: Lesson, kept: Floats, kept_units: Floats, slopes: Network
) -> float:
    """Add the gradient of a lesson's negative log-likelihood to `slopes`, and give its value.

    `kept` has an amount of each feature at each chord, and `kept_units` of each hidden unit.
    """
    features = lesson.features
    hidden = np.maximum(sum_rows(network.rows, features.rows, kept), 0) * kept_units
    scores = network.scores(hidden, features.roots)
    potentials, homes = potentials_of(scores, features, related)

    # The slope by each score is how often it is expected to be used, less how often it should be.
    excess = np.zeros(scores.shape)
    loss = _expect(potentials, homes, features, 1, excess, slopes.related)
    right = potentials._replace(local=potentials.local * lesson.local)
    loss -= _expect(right, homes + np.log(lesson.home), features, -1, excess, slopes.related)

    by_chord = excess.transpose(1, 0, 2)
    relative = np.take_along_axis(by_chord, FROM_ROOT[-features.roots][:, None], axis=2).reshape(len(hidden), -1)
    slopes.biases[:] += relative.sum(axis=0)
    slopes.outputs[:] += hidden.T @ relative
    spread_rows(slopes.rows, features.rows, kept, (relative @ network.outputs.T) * (hidden > 0) * kept_units)
    return loss


def _expect(
    potentials: Potentials, homes: Floats, features: Features, sign: int, scores: Floats, related: Floats
) -> float:
    """Add or take away how often each score is expected to be used, and give the log of the total weight."""
    totals = log_totals(potentials) + homes
    total = float(np.logaddexp.reduce(totals))
    chances = np.exp(totals - total)
    scores[BY_TIME:] += sign * features.emphases[:, :, None] * chances
    standing = np.arange(STANDINGS)[:, None] == features.standings
    for home in np.flatnonzero(chances > _NEGLIGIBLE).tolist():
        found, amount = marginals(potentials, home), sign * chances[home]
        for output, uses in zip((LOCAL, ENTERING, LEAVING), found, strict=True):
            scores[output] += amount * uses
        mode, tonic = divmod(home, 12)
        uses = np.vstack([standing @ found.local, found.entering.sum(axis=0)])
        related[mode][:, FROM_ROOT[tonic]] += amount * uses
    return total
