"""The counts that an HMM is estimated from. They are all that it keeps of its corpus."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from jazzhmm.models.observations import encode
from jazzhmm.music.chords import Chord

EDGE = ""  # stands before a tune's first label, and after its last


@dataclass(frozen=True)
class Counts:
    """Runs of three labels, and pairs of a label and an observation's code. They never change."""

    trigrams: Mapping[tuple[str, ...], int]
    emissions: Mapping[tuple[str, int], int]

    def __post_init__(self) -> None:
        object.__setattr__(self, "trigrams", MappingProxyType(dict(self.trigrams)))
        object.__setattr__(self, "emissions", MappingProxyType(dict(self.emissions)))

    @classmethod
    def of(cls, tunes: Iterable[tuple[Sequence[Chord], Sequence[str]]]) -> "Counts":
        trigrams: Counter[tuple[str, ...]] = Counter()
        emissions: Counter[tuple[str, int]] = Counter()
        for chords, labels in tunes:
            padded = [EDGE, EDGE, *labels, EDGE]
            trigrams.update(zip(padded, padded[1:], padded[2:], strict=False))
            emissions.update(zip(labels, encode(chords), strict=True))
        return cls(trigrams, emissions)

    @property
    def labels(self) -> list[str]:
        return sorted({label for label, _ in self.emissions})

    @property
    def uses(self) -> Counter[str]:
        """How many chords have each label."""
        found: Counter[str] = Counter()
        for (label, _), count in self.emissions.items():
            found[label] += count
        return found

    def renamed(self, names: Mapping[str, str]) -> "Counts":
        """With these new labels, and without those that have none."""
        names = {**names, EDGE: EDGE}
        trigrams = {
            tuple(names[label] for label in labels): count
            for labels, count in self.trigrams.items()
            if all(label in names for label in labels)
        }
        return Counts(
            trigrams, {(names[label], code): n for (label, code), n in self.emissions.items() if label in names}
        )

    def __reduce__(self) -> tuple[object, ...]:
        return Counts, (dict(self.trigrams), dict(self.emissions))
