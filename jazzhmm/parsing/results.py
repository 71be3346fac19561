"""What a parser returns, and what each engine's chart must be able to do."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple, Protocol

from jazzhmm.arrays import Floats
from jazzhmm.ccg.readings import Reading
from jazzhmm.ccg.signs import Sign
from jazzhmm.parsing.lattice import Scores

NO_READING = "the grammar has no reading"


class Candidate(NamedTuple):
    """A reading with its log score.

    probability  its share of all the readings in the chart
    confidences  for each chord, the probability that it has this entry, and ends a conjunct before another or not
    """

    reading: Reading
    score: float
    probability: float | None = None
    confidences: tuple[float, ...] = ()


class Parse(NamedTuple):
    """The best readings in order, and the log of the summed scores of all that the chart held.

    Where there is no full parse, `failure` says why. `warnings` say what the parser could not do as the grammar asks.
    """

    candidates: tuple[Candidate, ...] = ()
    total: float = -inf
    failure: str = ""
    warnings: tuple[str, ...] = ()

    @property
    def sign(self) -> Sign | None:
        """The derivation of the best reading."""
        return self.candidates[0].reading.derivation if self.candidates else None

    @property
    def score(self) -> float:
        return self.candidates[0].score if self.candidates else -inf


class ParseChart(Protocol):
    """All the readings of a lattice, packed so that they can be summed and ranked. There is at least one."""

    @property
    def total(self) -> float:
        """The log of the summed exponentials of all readings' scores."""

    def ranked(self, wanted: int) -> Iterator[tuple[Reading, float]]:
        """The best readings in order with their scores, up to so many."""

    def marginals(self) -> Floats:
        """(n, E, 2): each entry's probability at each chord, without and with a later conjunct opening after it."""

    def add_expectations(self, counts: Scores) -> None:
        """Add how often a reading is expected to use each score. That is the gradient of `total`."""


class NoParseError(Exception):
    """A lattice has no reading, or the search for one was given up. The message says why."""
