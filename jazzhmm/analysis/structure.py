"""What a system finds in a chart, before any chord is named."""

from dataclasses import dataclass, field

from jazzhmm.analysis.corrections import Corrected
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.ccg.readings import Reading
from jazzhmm.models.keys.model import Keys
from jazzhmm.music.chart import Chart
from jazzhmm.music.runs import Outline, Runs
from jazzhmm.music.space import Dependency, Point
from jazzhmm.parsing.pieces import Piece


@dataclass(frozen=True)
class Structure:
    """The path of a chart through the tonal space, and the reading that gave it.

    outline       that of the chart as it is heard
    corrected     the keys in which it was parsed, and what its corrections settle
    system        the one that was asked for
    source        what gave the path: `parser`, `pieces`, `grammarless`, or `none` if it is empty
    runs          the held chords, which are what a system sees
    dependencies  one for each point of the path, if it is the parser's
    reading       an entry for each run, if the parser found one
    probability   that of this reading among all, where the system knows it
    confidences   likewise, that of what the reading says of each run
    pieces        in place of a reading, those of the stretches of runs that parse alone
    """

    chart: Chart
    outline: Outline = field(compare=False, repr=False)
    grammar: Grammar = field(compare=False, repr=False)
    corrected: Corrected = field(repr=False)
    system: str
    source: str
    runs: Runs = field(repr=False, hash=False)
    path: tuple[Point, ...] = ()
    dependencies: tuple[Dependency, ...] = ()
    reading: Reading | None = field(default=None, repr=False)
    probability: float | None = None
    confidences: tuple[float, ...] = field(default=(), repr=False)
    pieces: tuple[Piece, ...] = field(default=(), repr=False)

    @property
    def keys(self) -> Keys:
        return self.corrected.keys

    @property
    def heard(self) -> Chart:
        """The chart with each chord as the grammar hears it, such as G9sus4 for F/G."""
        return self.outline.chart
