"""All that an analysis says of one chord. Every writer reads this record."""

from typing import NamedTuple

from jazzhmm.ccg.lexicon import Entry
from jazzhmm.music.chords import Chord
from jazzhmm.music.key import Key
from jazzhmm.music.space import Point

DOUBTFUL = 0.6  # the confidence below which a chord is marked


class ChordAnalysis(NamedTuple):
    """A chord of the chart. A no-chord has only its time, its key and a role.

    When it is played:
    bar, beat    where it starts, both counted from 1
    duration     in beats

    What the parser says:
    entry        its lexical entry, unless the grammarless model gave the path
    path_point   the point of the path whose run it lies in
    resolves_to  the index of the chord that this point resolves to
    confidence   the probability that all this is right, where the system knows it

    What a teacher says:
    key          that of its key area, which is called `key_name`
    numeral      such as `V7/II`
    role         its part in the tune, in words
    scale        one to play on it, such as `G Mixolydian`
    point        the name of the note at `path_point`
    substitute   its role names a chord that it stands for
    delayed      another cadence comes between it and its resolution
    turnaround   it is part of the closing cadence that leads back to the top
    """

    chord: Chord
    bar: int
    beat: float
    duration: float
    key: Key
    key_name: str
    entry: Entry | None = None
    path_point: Point | None = None
    resolves_to: int | None = None
    confidence: float | None = None
    numeral: str | None = None
    role: str = "no chord"
    scale: str | None = None
    point: str | None = None
    substitute: bool = False
    delayed: bool = False
    turnaround: bool = False

    @property
    def category(self) -> str | None:
        """The name of its entry."""
        return self.entry.name if self.entry else None

    @property
    def function(self) -> str | None:
        """`T`, `D` or `S`."""
        return self.path_point.function if self.path_point else None

    @property
    def doubtful(self) -> bool:
        return self.confidence is not None and self.confidence < DOUBTFUL
