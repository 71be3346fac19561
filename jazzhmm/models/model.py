"""A model: the parameters of every system, and how they are trained."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from jazzhmm.ccg.grammar import Grammar
from jazzhmm.ccg.loader import load_grammar
from jazzhmm.corpora.gold import Gold, gold_analyses
from jazzhmm.corpora.tune import AnnotatedTune
from jazzhmm.errors import CorpusError
from jazzhmm.files import StrPath
from jazzhmm.models.counts import Counts
from jazzhmm.models.grammarless import Grammarless, placements
from jazzhmm.models.supertagger import Supertagger
from jazzhmm.options import Smoothing


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Counts, from which each HMM is estimated when it is first needed."""

    entry_counts: Counts
    placement_counts: Counts
    smoothing: Smoothing
    grammar: Grammar

    @classmethod
    def fit(cls, tunes: Sequence[Gold], grammar: Grammar, smoothing: Smoothing) -> "Model":
        if not tunes:
            raise CorpusError("there are no tunes to train on")
        entries = Counts.of((tune.chart.chords, tune.entries) for tune in tunes)
        placed = Counts.of((t.chart.chords, [*map(str, placements(t.chart.chords, t.path))]) for t in tunes)
        return cls(entries, placed, smoothing, grammar)

    @cached_property
    def supertagger(self) -> Supertagger:
        return Supertagger(self.entry_counts, self.grammar, self.smoothing)

    @cached_property
    def grammarless(self) -> Grammarless:
        return Grammarless(self.placement_counts, self.smoothing)

    def with_grammar(self, grammar: Grammar | StrPath | None) -> "Model":
        """The same counts under another grammar, if one is given. Entries are matched by name."""
        loaded = load_grammar(self.grammar if grammar is None else grammar)
        return self if loaded is self.grammar else _under(self, loaded)

    def __repr__(self) -> str:
        return f"<Model of {self.entry_counts.emissions.total():,} chords, {self.smoothing}, {self.grammar}>"


@lru_cache(maxsize=8)
def _under(model: Model, grammar: Grammar) -> Model:
    return replace(model, grammar=grammar)


def train(
    tunes: Iterable[AnnotatedTune],
    grammar: Grammar | StrPath | None = None,
    smoothing: Smoothing | None = None,
) -> Model:
    """A model of annotated tunes, such as `load_corpus` gives."""
    loaded = load_grammar(grammar)
    return Model.fit(gold_analyses(tunes, loaded), loaded, smoothing or Smoothing())
