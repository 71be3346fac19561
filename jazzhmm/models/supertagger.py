"""The supertagger: an HMM whose labels are the grammar's lexical entries."""

import warnings
from dataclasses import replace
from functools import cached_property

from jazzhmm.ccg.grammar import Grammar
from jazzhmm.errors import JazzWarning, ModelError
from jazzhmm.models.counts import Counts
from jazzhmm.models.hmm import ChordHmm, sounding
from jazzhmm.options import SCORINGS, Smoothing
from jazzhmm.parsing.lattice import Floats, Lattice, log
from jazzhmm.readers import Chords, as_chart

# The HMM knows nothing of coordination. This only breaks ties: of two readings with the same entries, the plainer wins.
COORDINATION_SCORE = -1e-6


class Supertagger(ChordHmm[str]):
    """An entry emits only the chord types of its classes. One that was never annotated has a smoothed weight."""

    def __init__(self, counts: Counts, grammar: Grammar, smoothing: Smoothing) -> None:
        if lost := [label for label in counts.labels if label not in grammar.entries]:
            message = f"{grammar.source} lacks {', '.join(lost)}, so what the model learnt of that goes unused"
            warnings.warn(f"{message}; after renaming an entry, train again", JazzWarning, stacklevel=2)
        super().__init__(counts, {name: entry.qualities for name, entry in grammar.entries.items()}, smoothing)

    def lattice(self, chords: Chords, scoring: str = "joint") -> Lattice:
        """Each chord's entries, ranked by their posteriors, and scored for the parser.

        With `joint` scoring a reading's entries score their log joint probability with the chords. With
        `posterior` scoring they score the log product of their posteriors.
        """
        if scoring not in SCORINGS:
            raise ModelError(f"the scoring must be {' or '.join(SCORINGS)}")
        chart = as_chart(chords)
        posteriors = self.posteriors(chart)
        pairs: Floats | float
        if scoring == "posterior":
            scores, pairs = log(posteriors), 0.0
        else:
            starts, pairs, ends = self._log_bigrams
            scores = self._log_emissions[self.encode(chart).ravel(), : len(self.labels)]
            scores[0] += starts
            scores[-1] += ends
        return Lattice(tuple(sounding(chart)), self.labels, posteriors, scores, pairs, COORDINATION_SCORE)

    @cached_property
    def _log_bigrams(self) -> tuple[Floats, Floats, Floats]:
        """A lattice scores pairs at most, so a trigram model ranks by trigrams and scores by its bigrams."""
        bigrams = self._estimate(replace(self.smoothing, order=2)) if self.smoothing.order > 2 else self.parameters
        return log(bigrams.starts), log(bigrams.transitions), log(bigrams.ends)
