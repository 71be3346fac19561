"""What a system finds in a chart, before any key or numeral is worked out."""

from dataclasses import dataclass, field

from jazzhmm.arrays import Floats
from jazzhmm.ccg.readings import Reading
from jazzhmm.music.chart import Chart
from jazzhmm.music.key import Key
from jazzhmm.music.runs import Runs
from jazzhmm.music.space import Dependency, Point


@dataclass(frozen=True)
class Structure:
    """The path of a chart through the tonal space, and the reading that gave it.

    system        the one that was asked for
    source        what gave the path: `parser`, `grammarless`, or `none` if it is empty
    runs          the held chords, which are what a system sees
    dependencies  one for each point of the path, if it is the parser's
    reading       an entry for each run, if the parser found one
    probability   that of this reading among all, where the system knows it
    confidences   likewise, that of what the reading says of each run
    given_key     the caller's key, if any
    key_scores    the guess at each key, if one was made before parsing
    """

    chart: Chart
    system: str
    source: str
    runs: Runs = field(repr=False, hash=False)
    path: tuple[Point, ...] = ()
    dependencies: tuple[Dependency, ...] = ()
    reading: Reading | None = field(default=None, repr=False)
    probability: float | None = None
    confidences: tuple[float, ...] = field(default=(), repr=False)
    given_key: Key | None = None
    key_scores: Floats | None = field(default=None, compare=False, repr=False)
