"""A pomegranate HMM over chords, behind an interface in musical terms.

pomegranate and torch take seconds to import, so they load only when an HMM is first used.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from jazzhmm.errors import ModelError
from jazzhmm.models.counts import Counts
from jazzhmm.models.observations import ALPHABET, STAND_INS, encode, realise
from jazzhmm.models.smoothing import Parameters, estimate
from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import Chord
from jazzhmm.music.qualities import QUALITIES
from jazzhmm.options import Smoothing
from jazzhmm.parsing.lattice import Floats, log
from jazzhmm.readers import Chords, as_chart

if TYPE_CHECKING:
    from pomegranate.hmm import DenseHMM

Label = TypeVar("Label")


class Decoding(NamedTuple, Generic[Label]):
    """A label for each chord, and the log of their joint probability with the chords."""

    labels: tuple[Label, ...]
    score: float


class Sample(NamedTuple, Generic[Label]):
    labels: tuple[Label, ...]
    chart: Chart


class ChordHmm(Generic[Label]):
    """Methods take typed chords, a list of symbols or a `Chart`, and pass over its no-chords.

    `qualities` maps each label to the chord types that it can emit. In `counts` a label goes by `str(label)`.
    """

    def __init__(self, counts: Counts, qualities: Mapping[Label, frozenset[str]], smoothing: Smoothing) -> None:
        self.labels = tuple(qualities)
        self.smoothing = smoothing
        self._counts = counts
        self._emitters = {q: [q in allowed for allowed in qualities.values()] for q in QUALITIES}
        self.parameters = self._estimate(smoothing)
        numbers = {str(label): number for number, label in enumerate(self.labels)}
        self._owners = np.array([numbers[state[-1]] for state in self.parameters.states])
        self._log_emissions = np.ascontiguousarray(log(self.parameters.emissions).T)

    def _estimate(self, smoothing: Smoothing) -> Parameters:
        possible = np.array([self._emitters[quality] for _, quality in ALPHABET]).T
        return estimate(self._counts, [str(label) for label in self.labels], possible, smoothing)

    @cached_property
    def hmm(self) -> "DenseHMM":
        """The pomegranate model that does the decoding."""
        return self._dense_hmm()

    def _dense_hmm(self, **settings: Any) -> "DenseHMM":
        from pomegranate.distributions import Categorical
        from pomegranate.hmm import DenseHMM

        _, starts, transitions, ends, emissions = self.parameters
        distributions = [Categorical(row[None]) for row in emissions]
        return DenseHMM(distributions, edges=transitions, starts=starts, ends=ends, **settings).double()

    @property
    def states(self) -> tuple[Label, ...]:
        """The label of each state of `hmm`. Below order 3 these are just `labels`."""
        return self._labels_of(range(len(self._owners)))

    def _labels_of(self, states: Iterable[int]) -> tuple[Label, ...]:
        return tuple(self.labels[self._owners[state]] for state in states)

    @cached_property
    def stand_ins(self) -> dict[str, str]:
        """How each chord type that the training data lacks is read, where the same labels can emit both."""
        seen = {ALPHABET[code].quality for (_, code), n in self._counts.emissions.items() if n >= self.smoothing.cutoff}
        return {
            quality: relative
            for quality, relative in STAND_INS.items()
            if quality not in seen and relative in seen and self._emitters[quality] == self._emitters[relative]
        }

    def encode(self, chords: Chords) -> NDArray[np.int64]:
        """The observations as `hmm` takes them: indices into `ALPHABET`, shaped (1, chords, 1)."""
        return np.array(encode(sounding(chords), self.stand_ins), dtype=np.int64)[None, :, None]

    def viterbi(self, chords: Chords) -> Decoding[Label]:
        """The most probable sequence of labels."""
        return self.viterbi_batch([chords])[0]

    def posteriors(self, chords: Chords) -> Floats:
        """Each label's probability at each chord, given all the chords, shaped (chords, labels)."""
        return self.posteriors_batch([chords])[0]

    def log_likelihood(self, chords: Chords) -> float:
        """The log probability of the chords, summed over all sequences of labels."""
        return self.log_likelihood_batch([chords])[0]

    def viterbi_batch(self, tunes: Iterable[Chords]) -> list[Decoding[Label]]:
        _, starts, transitions, ends, _ = self.parameters
        found = {}
        for places, emissions in self._groups(tunes):
            paths = self._run(self.hmm.viterbi, emissions).astype(int)
            for place, path, emitted in zip(places, paths, emissions, strict=True):
                moves = np.r_[starts[path[0]], transitions[path[:-1], path[1:]], ends[path[-1]]]
                score = log(moves).sum() + emitted[np.arange(len(path)), path].sum()
                found[place] = Decoding(self._labels_of(path), float(score))
        return _in_order(found)

    def posteriors_batch(self, tunes: Iterable[Chords]) -> list[Floats]:
        found: dict[int, Floats] = {}
        for places, emissions in self._groups(tunes):
            found.update(zip(places, self._posteriors(emissions), strict=True))
        return _in_order(found)

    def _posteriors(self, emissions: Floats) -> Floats:
        # `predict_proba` fails on one chord, and spends most of its time on expected transition counts.
        joint = self._run(self.hmm.forward, emissions) + self._run(self.hmm.backward, emissions)
        weights = np.exp(joint - joint.max(axis=2, keepdims=True)) @ np.eye(len(self.labels))[self._owners]
        return np.asarray(weights / weights.sum(axis=2, keepdims=True))

    def log_likelihood_batch(self, tunes: Iterable[Chords]) -> list[float]:
        found: dict[int, float] = {}
        for places, emissions in self._groups(tunes):
            finals = self._run(self.hmm.forward, emissions)[:, -1] + log(self.parameters.ends)
            found.update(zip(places, np.logaddexp.reduce(finals, axis=1).tolist(), strict=True))
        return _in_order(found)

    def sample(self, count: int = 1, *, seed: int | None = None, max_length: int = 256) -> list[Sample[Label]]:
        """Tunes drawn from the model, starting on C with a chord to a bar. The same seed gives the same tunes."""
        import torch

        if max_length < 1:
            raise ModelError("a sample needs room for at least one chord")
        sampler = self._dense_hmm(return_sample_paths=True, sample_length=max_length, random_state=seed)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(int(sampler.random_state.randint(2**31)))
            observed, paths = sampler.sample(count)
        return [
            Sample(
                self._labels_of(path),
                Chart(realise(codes.flatten().tolist()), (4,) * len(path)),
            )
            for codes, path in zip(observed, paths, strict=True)
        ]

    def _groups(self, tunes: Iterable[Chords]) -> Iterator[tuple[list[int], Floats]]:
        """The places of the tunes of each length, with their log emissions. Padding would skew the results."""
        if isinstance(tunes, str):
            raise TypeError("a batch is a list of tunes, not one")
        groups: dict[int, dict[int, list[int]]] = defaultdict(dict)
        for place, tune in enumerate(tunes):
            chords = sounding(tune)
            for chord in chords:
                if not any(self._emitters[chord.quality]):
                    raise ModelError(f"no entry of the grammar takes {chord.symbol}, a chord of type {chord.quality}")
            groups[len(chords)][place] = encode(chords, self.stand_ins)
        for group in groups.values():
            yield list(group), self._log_emissions[np.array(list(group.values()))]

    @staticmethod
    def _run(algorithm: Any, emissions: Floats) -> Floats:
        import torch

        with torch.inference_mode():
            return np.asarray(algorithm(emissions=torch.from_numpy(emissions)).numpy())


def sounding(chords: Chords) -> Sequence[Chord]:
    chart = as_chart(chords)
    return [chart.chords[index] for index in chart.sounding]


T = TypeVar("T")


def _in_order(found: dict[int, T]) -> list[T]:
    return [found[place] for place in range(len(found))]
