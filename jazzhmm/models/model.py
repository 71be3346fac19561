"""A model: the parameters of every system, how they are trained, and how they carry over to another grammar."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING

from jazzhmm.ccg.grammar import Grammar, load_grammar
from jazzhmm.ccg.matching import match_combinators, match_entries
from jazzhmm.errors import CorpusError, ModelError, expect
from jazzhmm.files import StrPath
from jazzhmm.models.crf.scorer import Scorer, make_scorer
from jazzhmm.models.crf.weights import Weights
from jazzhmm.models.hmm.base import each_chart
from jazzhmm.models.hmm.counts import Counts
from jazzhmm.models.hmm.endings import Endings
from jazzhmm.models.hmm.grammarless import Grammarless, placements
from jazzhmm.models.hmm.parameters import Parameters
from jazzhmm.models.hmm.supertagger import Supertagger
from jazzhmm.models.keys.model import KeyModel
from jazzhmm.models.keys.storage import packaged_keys
from jazzhmm.models.priors import Priors, find_priors, grammar_to_train
from jazzhmm.options import Fitting, Learning, Smoothing, check_settings
from jazzhmm.readers import Chords

if TYPE_CHECKING:
    from jazzhmm.corpora.annotated import AnnotatedTune
    from jazzhmm.corpora.gold import Gold


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Its fields never change. Its two HMMs can, so each model makes its own from them when they are first needed.

    entry_counts        those of the supertagger
    placement_counts    those of the grammarless model
    combinator_uses     how often the training tunes use each new combinator
    weights             those of the log-linear model
    own_keys            its model of keys, unless that is the packaged one
    fitted_supertagger  tables that stand in place of those that the counts give; likewise `fitted_grammarless`
    trained_on          the fingerprint of each annotated tune that it learnt from, if it has a record of them
    warnings            what training had to say
    mismatches          how the grammar differs from the one that it was trained with; each analysis repeats these
    """

    entry_counts: Counts
    placement_counts: Counts
    combinator_uses: tuple[tuple[str, int], ...]
    endings: Endings
    weights: Weights | None
    smoothing: Smoothing
    grammar: Grammar
    own_keys: KeyModel | None = None
    fitted_supertagger: Parameters | None = None
    fitted_grammarless: Parameters | None = None
    trained_on: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    mismatches: tuple[str, ...] = ()

    @classmethod
    def fit(
        cls,
        tunes: Sequence["Gold"],
        grammar: Grammar,
        smoothing: Smoothing,
        learning: Learning | None,
        own_keys: KeyModel | None = None,
    ) -> "Model":
        """With no `learning` it holds only the HMMs, which take no time to train."""
        from jazzhmm.corpora.likeness import fingerprint  # analysing needs none of what training imports

        if not tunes:
            raise CorpusError("there are no tunes to train on")
        entries = Counts.of((tune.chart.chords, tune.entries) for tune in tunes)
        placed = Counts.of((tune.chart.chords, _placement_names(tune)) for tune in tunes)
        uses = tuple(sorted(Counter(name for tune in tunes for name in tune.new_combinators).items()))
        seen = tuple(sorted({fingerprint(tune.chart) for tune in tunes}))
        model = cls(entries, placed, uses, Endings.of(tunes), None, smoothing, grammar, own_keys, trained_on=seen)
        if not learning:
            return model

        from jazzhmm.models.crf.training import learn

        return replace(model, weights=learn(tunes, model.trained_grammar, model.keys, learning))

    @property
    def trained_grammar(self) -> Grammar:
        """The part of its grammar that the log-linear model learns with."""
        return grammar_to_train(self.grammar, self.entry_counts.uses, dict(self.combinator_uses))

    @property
    def keys(self) -> KeyModel:
        return self.own_keys or packaged_keys()

    @cached_property
    def priors(self) -> Priors:
        return find_priors(self.grammar, self.entry_counts.uses, dict(self.combinator_uses))

    @cached_property
    def scorer(self) -> Scorer:
        if self.weights is None:
            raise ModelError("this model was trained for the HMM systems alone")
        return make_scorer(self.weights, self.grammar, self.priors)

    @cached_property
    def supertagger(self) -> Supertagger:
        counts, fitted = self.entry_counts, self.fitted_supertagger
        return Supertagger(counts, self.endings, self.grammar, self.priors, self.smoothing, fitted)

    @cached_property
    def grammarless(self) -> Grammarless:
        return Grammarless(self.placement_counts, self.smoothing, self.fitted_grammarless)

    def fitted(self, charts: Chords | Iterable[Chords], fitting: Fitting | None = None) -> "Model":
        """A copy with both HMMs fitted by Baum-Welch to charts that have no labels."""
        tunes = list(each_chart(charts))
        tagger, grammarless = self.supertagger.fitted(tunes, fitting), self.grammarless.fitted(tunes, fitting)
        return self.with_hmm(tagger).with_hmm(grammarless)

    def with_hmm(self, hmm: Supertagger | Grammarless) -> "Model":
        """A copy with this as its supertagger or its grammarless model. It must have been fitted from one like ours."""
        expect(hmm, Supertagger | Grammarless, "an HMM, such as model.supertagger.fitted(charts) gives")
        if isinstance(hmm, Supertagger) and hmm.is_like(self.supertagger):
            return replace(self.copy(), fitted_supertagger=hmm.changed_parameters)
        if isinstance(hmm, Grammarless) and hmm.is_like(self.grammarless):
            return replace(self.copy(), fitted_grammarless=hmm.changed_parameters)
        raise ModelError("this HMM comes from a model with other entries, training tunes or smoothing")

    def tables_of(self, name: str) -> Parameters | None:
        """The tables of the `supertagger` or the `grammarless` HMM now, if they are not those that its counts give."""
        made = vars(self).get(name)
        found: Parameters | None = made.changed_parameters if made else getattr(self, f"fitted_{name}")
        return found

    def copy(self) -> "Model":
        """One whose HMMs are as this one's are now, and change apart from them."""
        return replace(
            self, fitted_supertagger=self.tables_of("supertagger"), fitted_grammarless=self.tables_of("grammarless")
        )

    def with_grammar(self, grammar: Grammar | StrPath | None) -> "Model":
        """A copy under another grammar, if one is given. Entries are matched by category and meaning.

        What was learnt of anything that has no match is left out, and `mismatches` says so.
        """
        new, model = load_grammar(self.grammar if grammar is None else grammar), self.copy()
        if new.text == self.grammar.text:
            return replace(model, grammar=new)
        entries, combinators = match_entries(self.grammar, new), match_combinators(self.grammar, new)
        uses = tuple((combinators[name], count) for name, count in self.combinator_uses if name in combinators)
        return replace(
            model,
            entry_counts=self.entry_counts.renamed(entries),
            combinator_uses=uses,
            weights=self.weights.renamed(entries, combinators) if self.weights else None,
            grammar=new,
            fitted_supertagger=model.fitted_supertagger if self._keeps_states(new) else None,
            mismatches=(*self.mismatches, *model._mismatches(new)),
        )

    def _keeps_states(self, new: Grammar) -> bool:
        """Whether the supertagger's tables would mean the same under a grammar. At order 3, names sort its states."""
        old, names = self.grammar.entries, match_entries(self.grammar, new)
        if [names.get(name) for name in old] != list(new.entries):
            return False
        same_types = all(entry.qualities == new.entries[names[name]].qualities for name, entry in old.items())
        return same_types and (self.smoothing.order < 3 or list(old) == list(new.entries))

    def _mismatches(self, new: Grammar) -> Iterator[str]:
        old, names = self.grammar, match_entries(self.grammar, new)
        unmatched = [name for name in old.entries if name not in names]
        reused = new.entries.keys() - names.values()
        lost = [name for name in unmatched if name not in reused and name in self.entry_counts.labels]
        lost += [name for name, _ in self.combinator_uses if name not in match_combinators(old, new)]
        if lost:
            yield f"{new.source} lacks {', '.join(lost)}, so what the model learnt of that goes unused"

        changed = [
            name for name in old.entries if name in names and old.entries[name].sense != new.entries[names[name]].sense
        ]
        if changed := changed + [name for name in unmatched if name in reused]:
            yield (
                f"{new.source} changes the category or meaning of {', '.join(changed)} since the model was trained;"
                " train again with this grammar"
            )
        if self.fitted_supertagger and not self._keeps_states(new):
            yield f"the supertagger was fitted with other entries, so under {new.source} it goes back to its counts"

    def __reduce__(self) -> tuple[object, ...]:
        model = self.copy()
        return Model, tuple(getattr(model, field.name) for field in fields(model))

    def __repr__(self) -> str:
        return f"<Model of {self.entry_counts.uses.total():,} chords, {self.smoothing}, {self.grammar}>"


def _placement_names(tune: "Gold") -> list[str]:
    return [str(placement) for placement in placements(tune.chart.chords, tune.path)]


def train(
    tunes: Iterable["AnnotatedTune"],
    grammar: Grammar | StrPath | None = None,
    smoothing: Smoothing | None = None,
    learning: Learning | None = None,
) -> Model:
    """A model of annotated tunes, such as `load_corpus` gives. Its `warnings` name any that an edit has broken.

    If any mark their key areas it gets a model of keys of its own, which learns from the packaged one's tunes too.
    """
    from jazzhmm.corpora.annotated import annotated_tunes
    from jazzhmm.corpora.gold import training_gold
    from jazzhmm.models.keys.training import train_keys

    check_settings(smoothing=smoothing, learning=learning)
    tunes, loaded, learning = annotated_tunes(tunes), load_grammar(grammar), learning or Learning()
    gold, warnings = training_gold([tune for tune in tunes if tune.annotations], loaded)
    if tunes and not gold:
        raise CorpusError("these tunes have keys but no entries: train on some with entries too, such as bundled")
    keyed = [tune for tune in tunes if tune.keys]
    keys = train_keys(keyed, loaded.names.hearings, learning.seed) if keyed else None
    return replace(Model.fit(gold, loaded, smoothing or Smoothing(), learning, keys), warnings=warnings)
