"""The counts that an HMM is estimated from. They are all that a model keeps of its corpus."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jazzhmm.models.observations import encode
from jazzhmm.music.chords import Chord

EDGE = ""  # stands before a tune's first label, and after its last


class Counts(NamedTuple):
    """Runs of three labels, and pairs of a label and an observation's code."""

    trigrams: Counter[tuple[str, str, str]]
    emissions: Counter[tuple[str, int]]

    @classmethod
    def of(cls, tunes: Iterable[tuple[Sequence[Chord], Sequence[str]]]) -> "Counts":
        counts = cls(Counter(), Counter())
        for chords, labels in tunes:
            padded = [EDGE, EDGE, *labels, EDGE]
            counts.trigrams.update(zip(padded, padded[1:], padded[2:], strict=False))
            counts.emissions.update(zip(labels, encode(chords), strict=True))
        return counts

    @property
    def labels(self) -> list[str]:
        return sorted({label for label, _ in self.emissions})
