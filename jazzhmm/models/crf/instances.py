"""What the log-linear model learns from: annotated tunes, each also rewritten as real charts are."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from jazzhmm.arrays import Floats, Integers
from jazzhmm.ccg.annotations import Annotation
from jazzhmm.ccg.categories import FUNCTION_BITS, Half
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.corpora.gold import Gold
from jazzhmm.corpora.rewriting import TURNAROUNDS, Rewritten, cut, turned_around
from jazzhmm.models.crf.facts import Observed, observe
from jazzhmm.models.crf.scorer import Columns
from jazzhmm.models.keys.model import KeyModel
from jazzhmm.models.priors import Priors
from jazzhmm.music.runs import Outline
from jazzhmm.parsing.parser import fill_chart
from jazzhmm.parsing.results import NoParseError

_EXCERPTS = 4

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


class Instance(NamedTuple):
    """A chart, and how often its annotated reading uses each score of its lattice. `uses` go as in `Scores`."""

    observed: Observed
    uses: tuple[SparseCounts, ...]


@lru_cache(maxsize=1024)  # the folds of an evaluation share most of their tunes
def instances(
    tune: Gold, grammar: Grammar, keys: KeyModel, nesting: tuple[str, ...], seed: int, rewrite: bool
) -> list[list[Instance]]:
    """A tune's instances in groups: its whole versions, and its excerpts."""
    rng = np.random.default_rng([seed, len(tune.annotations), len(tune.path)])
    groups = (_versions(tune, rng), _excerpts(tune, rng)) if rewrite else ([Rewritten.of(tune)],)
    columns = training_columns(grammar, nesting)
    made = ([found for version in group if (found := instance(version, grammar, keys, columns))] for group in groups)
    return [group for group in made if group]


def training_columns(grammar: Grammar, nesting: tuple[str, ...]) -> Columns:
    return Columns.of(grammar, dict(Priors.none(grammar).combinators), nesting)


def _versions(tune: Gold, rng: np.random.Generator) -> list[Rewritten]:
    """The tune as it stands, and with other rhythms and endings."""
    whole = Rewritten.of(tune)
    first, second, third = (turned_around(tune, TURNAROUNDS[k]) for k in rng.integers(len(TURNAROUNDS), size=3))
    shortened = cut(tune).bar_by_bar() if rng.random() < 0.5 else cut(tune)
    return [whole, whole.bar_by_bar(), whole.untimed(), first, second.bar_by_bar(), third.untimed(), shortened]


def _excerpts(tune: Gold, rng: np.random.Generator) -> Iterator[Rewritten]:
    """A few chords, as people type them: from a tonic or the chord after one, to a tonic or the chord before one."""
    tonics = [point.chord for point in tune.path if point.function == "T"]
    if not tonics:
        return

    def after(chord: int) -> int:
        """The first chord of the next point, or the end of the tune."""
        return next((point.chord for point in tune.path if point.chord > chord), len(tune.annotations))

    for first in rng.integers(len(tonics), size=_EXCERPTS):
        start = tonics[first]
        if after(start) < len(tune.annotations) and rng.random() < 0.5:
            start = after(start)
        last = tonics[min(first + rng.integers(1, 3), len(tonics) - 1)]
        if start > last:  # only an open cadence follows the last tonic
            stop = len(tune.annotations)
        elif start < last and rng.random() < 0.4:
            stop = last
        else:
            stop = after(last)
        excerpt = Rewritten.of(tune).excerpt(start, stop)
        yield excerpt.untimed() if rng.random() < 0.5 else excerpt


def instance(version: Rewritten, grammar: Grammar, keys: KeyModel, columns: Columns) -> Instance | None:
    """The readings that come closest to the annotations share the credit.

    So a tune that nests too deep, or that an edit has broken, still teaches what it can, unless it has no reading.
    """
    observed = observe(outline := Outline.of(version.chart), keys.find_in(outline))
    annotations, origins = version.annotations, [*version.origins, -1]
    agreement = [
        _agreement(grammar, annotations[stop - 1], whole=origins[stop] != origins[stop - 1])
        for stop in observed.runs.stops(version.chart)
    ]
    no_scores = np.zeros((2, 12, len(columns.entries), len(columns.entries)))
    lattice = columns.lattice(observed, _STRICTNESS * np.array(agreement), no_scores)
    counts = lattice.arrays[0].zeros()
    try:
        fill_chart(grammar, lattice).add_expectations(counts)
    except NoParseError:
        return None
    return Instance(observed, tuple(map(SparseCounts.of, counts)))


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
