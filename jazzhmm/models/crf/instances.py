"""What the log-linear model learns from: a chart, and how often its annotated reading uses each score."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from jazzhmm.arrays import Floats, Integers
from jazzhmm.ccg.annotations import Annotation
from jazzhmm.ccg.categories import FUNCTION_BITS, Half
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.corpora.rewriting import Rewritten
from jazzhmm.models.crf.facts import Observed, observe
from jazzhmm.models.crf.scorer import Columns
from jazzhmm.models.crf.templates import Templates
from jazzhmm.models.keys.model import KeyModel
from jazzhmm.models.priors import Priors
from jazzhmm.music.runs import Outline
from jazzhmm.parsing.lattice import Lattice, Scores
from jazzhmm.parsing.parser import fill_chart, fits_trellis
from jazzhmm.parsing.results import NoParseError
from jazzhmm.parsing.trellis.layout import Layout

# The points that a reading earns for agreeing with the annotations, and what each point adds to its log weight.
_SAME_BASE, _SAME_ENTRY, _SAME_BRACKET = 2.0, 1.0, 2.0
_NEW_COMBINATOR = -0.5  # as in an annotation, one is used only where the others would not do
_STRICTNESS = 15
_NEGLIGIBLE = 1e-4


class SparseCounts(NamedTuple):
    """How often a reading uses the scores at some places of a flattened array."""

    places: Integers
    counts: Floats

    @classmethod
    def of(cls, counts: Floats) -> "SparseCounts":
        places = np.flatnonzero(counts > _NEGLIGIBLE)
        return cls(places, counts.ravel()[places])


@dataclass(frozen=True)
class Recipe:
    """All that an instance follows from, besides its tune."""

    grammar: Grammar
    keys: KeyModel
    templates: Templates
    nesting: tuple[str, ...]

    @cached_property
    def columns(self) -> Columns:
        return Columns.of(self.grammar, dict(Priors.none(self.grammar).combinators), self.nesting)


class Instance(NamedTuple):
    recipe: Recipe
    observed: Observed
    rows: Integers  # (chords, templates)
    uses: tuple[SparseCounts, ...]  # of the annotated reading, as in `Scores`
    trellis: Layout | None  # None if it needs CKY, or there was no room to keep it

    def add_slopes(self, scores: Scores, slopes: Scores) -> None:
        """The slope by each score is how often it is expected to be used, less how often it should be."""
        if self.trellis:
            self.trellis.add_expectations(scores, slopes)
        else:
            by_chord = np.hstack((scores.entries, scores.events))
            lattice = self.recipe.columns.lattice(
                self.observed, by_chord, np.array([scores.pairs, scores.coordinations])
            )
            try:
                _parse(self.recipe.grammar, lattice, slopes)
            except NoParseError:  # a pruned search lost every reading
                return
        for slope, (places, counts) in zip(slopes, self.uses, strict=True):
            slope.ravel()[places] -= counts


def instance(version: Rewritten, recipe: Recipe) -> Instance | None:
    """The readings that come closest to the annotations share the credit.

    So a tune that nests too deep, or that an edit has broken, still teaches what it can, unless it has no reading.
    """
    grammar, columns = recipe.grammar, recipe.columns
    outline = Outline.of(version.chart)
    observed = observe(outline, recipe.keys.find_in(outline))
    annotations, origins = version.annotations, [*version.origins, -1]
    agreement = [
        _agreement(grammar, annotations[stop - 1], whole=origins[stop] != origins[stop - 1])
        for stop in observed.runs.stops(version.chart)
    ]
    no_scores = np.zeros((2, 12, len(columns.entries), len(columns.entries)))
    lattice = columns.lattice(observed, _STRICTNESS * np.array(agreement), no_scores)
    counts = lattice.arrays[0].zeros()
    try:
        trellis = _parse(grammar, lattice, counts)
    except NoParseError:
        return None
    return Instance(
        recipe, observed, recipe.templates.rows(observed.facts), tuple(map(SparseCounts.of, counts)), trellis
    )


def _parse(grammar: Grammar, lattice: Lattice, counts: Scores) -> Layout | None:
    """Add how often each score is expected to be used, and give the trellis if the grammar fits one."""
    if not fits_trellis(grammar, lattice):
        fill_chart(grammar, lattice).add_expectations(counts)
        return None
    trellis = Layout.of(grammar, lattice).compact()
    trellis.add_expectations(lattice.arrays[0], counts)
    return trellis


@lru_cache(maxsize=1024)
def _agreement(grammar: Grammar, annotation: Annotation | int, whole: bool) -> Floats:
    """The points in each of the training columns, for a chord with this annotation.

    If the chord is not `whole`, its annotated role goes on into the next, so an entry that adds no point is best.
    A chord of an added turnaround has an interval for its annotation: it is a dominant step on the root there.
    """
    entries = grammar.entries.values()
    if isinstance(annotation, int):
        step = Half(annotation, FUNCTION_BITS["D"])
        fits = [any(category.cadential and category.first == step for category in e.categories) for e in entries]
        points, opens, closes = [_SAME_BASE + _SAME_ENTRY if fit else 0.0 for fit in fits], False, False
    else:
        wanted = (grammar.entries if whole else grammar.held).get(annotation.entry)
        points = [
            _SAME_BASE * (e.base == wanted.base) + _SAME_ENTRY * (e is wanted) if wanted else 0.0 for e in entries
        ]
        opens, closes = whole and annotation.opens, whole and annotation.closes > 0
    brackets = [_SAME_BRACKET if bracket else -_SAME_BRACKET for bracket in (opens, closes)]
    return np.array([*points, *brackets, *(_NEW_COMBINATOR for _ in grammar.new_combinators)])
