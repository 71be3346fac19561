"""Annotated tunes rewritten as real charts are: restated bar by bar, without durations, or not ending on a tonic."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from jazzhmm.ccg.annotations import Annotation
from jazzhmm.corpora.gold import Gold
from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import plain_chord
from jazzhmm.music.space import pitch_at

# Ways back to the top: each chord's interval above the tune's first point, and its type.
TURNAROUNDS = (
    ((2, "min7"), (7, "dom7")),
    ((9, "dom7"), (2, "min7"), (7, "dom7")),
    ((7, "dom7"),),
    ((9, "min7"), (2, "min7"), (7, "dom7")),
    ((2, "min7"), (1, "dom7")),
)


class Rewritten(NamedTuple):
    """`origins` has, for each chord of the chart, the index in `gold` of the chord that it stands for.

    It is None for a chord of an added turnaround.
    """

    gold: Gold
    chart: Chart
    origins: Sequence[int | None]

    @classmethod
    def of(cls, gold: Gold) -> "Rewritten":
        return cls(gold, gold.chart, range(len(gold.annotations)))

    @property
    def annotations(self) -> list[Annotation | int]:
        """An added chord has only the interval up to the root that it stands for: a tritone for bII7, or none."""
        flat_two = (pitch_at(*self.gold.path[0][:2]) + 1) % 12
        return [
            (6 if chord.root == flat_two else 0) if origin is None else self.gold.annotations[origin]
            for chord, origin in zip(self.chart.chords, self.origins, strict=True)
        ]

    def _with(self, rows: Sequence[tuple[int, float]]) -> "Rewritten":
        """The chords at these places, with these durations."""
        places, durations = zip(*rows, strict=True)
        chords = tuple(self.chart.chords[place] for place in places)
        chart = replace(self.chart, chords=chords, durations=durations, sections=())
        return Rewritten(self.gold, chart, [self.origins[place] for place in places])

    def bar_by_bar(self) -> "Rewritten":
        """A held chord is restated in each bar, and never within one."""
        chords, length = self.chart.chords, self.chart.beats_per_bar
        rows: list[tuple[int, float]] = []
        time: float = 0
        for place, end in enumerate(accumulate(self.chart.durations)):
            while end - time > 1e-6:
                beats = min(end, (time // length + 1) * length) - time
                held = time % length and chords[rows[-1][0]] == chords[place]
                rows.append((place, beats + (rows.pop()[1] if held else 0)))
                time += beats
        return self._with(rows)

    def untimed(self) -> "Rewritten":
        """Each chord takes a bar."""
        return self._with([(place, self.chart.beats_per_bar) for place in range(len(self.origins))])

    def excerpt(self, start: int, stop: int) -> "Rewritten":
        return self._with(list(enumerate(self.chart.durations))[start:stop])


def cut(gold: Gold) -> Rewritten:
    """A tune without its last tonic, unless that is all it has."""
    return Rewritten.of(gold).excerpt(0, gold.path[-1].chord or len(gold.annotations))


def turned_around(gold: Gold, turnaround: Sequence[tuple[int, str]] = TURNAROUNDS[0]) -> Rewritten:
    """A tune whose last chord gives the second half of its time to a turnaround."""
    chart, top = gold.chart, pitch_at(*gold.path[0][:2])
    minor = chart.chords[0].quality.startswith("min")
    added = [
        plain_chord((top + interval) % 12, "halfdim7" if minor and quality == "min7" else quality)
        for interval, quality in turnaround
    ]
    half = chart.durations[-1] / 2
    shares = [half] if len(added) == 1 else [half / 2] * len(added)
    durations = (*chart.durations[:-1], 2 * half - sum(shares), *shares)
    longer = replace(chart, chords=(*chart.chords, *added), durations=durations)
    return Rewritten(gold, longer, [*range(len(gold.annotations)), *[None] * len(added)])
