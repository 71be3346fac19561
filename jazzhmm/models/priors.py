"""How likely each entry and combinator is apart from what a model learns: by its weight, and by its relatives.

An entry that no annotation uses yet has no scores of its own, so it borrows those of its nearest relative.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from math import log
from typing import NamedTuple

from jazzhmm.ccg.grammar import NEW_WEIGHT, Grammar
from jazzhmm.ccg.lexicon import Entry

ENOUGH_USES = 5  # with fewer, something new that declares a weight still counts as unannotated


class Priors(NamedTuple):
    """Entries are numbered as in the grammar.

    relatives    for each entry, the one whose scores it takes, which as a rule is itself
    entries      the log of each entry's weight
    combinators  the name and the log weight of each combinator that has scores
    learnt       those of them that are annotated, and so have weights in the log-linear model
    """

    relatives: tuple[int, ...]
    entries: tuple[float, ...]
    combinators: tuple[tuple[str, float], ...]
    learnt: frozenset[str]

    @classmethod
    def none(cls, grammar: Grammar) -> "Priors":
        """Those of training, which must not unlearn a weight that the user gave, and so ignores them all."""
        new = [name for name in grammar.combinators if name in grammar.new_combinators]
        count = len(grammar.entries)
        return cls(tuple(range(count)), (0.0,) * count, tuple((name, 0.0) for name in new), grammar.new_combinators)


def find_priors(grammar: Grammar, entry_uses: Mapping[str, int], combinator_uses: Mapping[str, int]) -> Priors:
    """The uses are those in the training tunes."""
    entries, unannotated = list(grammar.entries.values()), unannotated_entries(grammar, entry_uses)
    uses = [0 if entry.name in unannotated else entry_uses.get(entry.name, 0) for entry in entries]
    relatives, weights = [], []
    for number, entry in enumerate(entries):
        if entry.name in unannotated:
            relatives.append(_relative(number, entries, uses))
            # What derives from an entry is never likelier than a new entry, or than that one.
            weights.append(entry.weight or min(NEW_WEIGHT, grammar.entries[entry.base].weight or NEW_WEIGHT))
        else:
            relatives.append(number)
            weights.append(entry.weight or 1)

    learnt = grammar.new_combinators - {*unannotated_combinators(grammar, combinator_uses)}
    combinators = tuple(
        (name, log((grammar.combinators[name].weight or 1) if name in learnt else weight))
        for name, weight in grammar.weighted_combinators.items()
    )
    return Priors(tuple(relatives), tuple(map(log, weights)), combinators, learnt)


def grammar_to_train(grammar: Grammar, entry_uses: Mapping[str, int], combinator_uses: Mapping[str, int]) -> Grammar:
    """A grammar less what is new and in none of the training tunes.

    Annotators who did not have an entry or a combinator have said nothing against it. To train with it would count
    each of its readings as an error, and shift the weights of everything else to make up for that.
    """
    annotated = {entry.base for name, entry in grammar.entries.items() if entry_uses.get(name)} & grammar.new_entries
    entries = {n for n in grammar.new_entries if not entry_uses.get(n) and grammar.entries[n].base not in annotated}
    combinators = {name for name in grammar.new_combinators if not combinator_uses.get(name)}
    return _without(grammar, frozenset(entries), frozenset(combinators)) if entries or combinators else grammar


@lru_cache(maxsize=8)  # the folds of an evaluation then share one, and what it compiles to
def _without(grammar: Grammar, entries: frozenset[str], combinators: frozenset[str]) -> Grammar:
    return replace(
        grammar,
        entries={name: entry for name, entry in grammar.entries.items() if name not in entries},
        combinators={name: rule for name, rule in grammar.combinators.items() if name not in combinators},
    )


def unannotated_entries(grammar: Grammar, uses: Mapping[str, int]) -> list[str]:
    """The packaged entries are never among them: the rare ones keep their smoothed scores."""
    return [
        name
        for name, entry in grammar.entries.items()
        if name in grammar.new_entries and _too_few(uses.get(name, 0), entry.weight)
    ]


def unannotated_combinators(grammar: Grammar, uses: Mapping[str, int]) -> list[str]:
    return [
        name
        for name, rule in grammar.combinators.items()
        if name in grammar.new_combinators and _too_few(uses.get(name, 0), rule.weight)
    ]


def _too_few(uses: int, weight: float | None) -> bool:
    return uses < (ENOUGH_USES if weight else 1)


def _relative(number: int, entries: list[Entry], uses: list[int]) -> int:
    """The annotated entry of the same family that is most like this one, or else this one."""
    entry, category = entries[number], entries[number].categories[0]

    def likeness(other: int) -> tuple[bool, bool, bool, int]:
        awaits_the_same_root = entries[other].categories[0].second.root == category.second.root
        shares_a_chord_type = not entries[other].qualities.isdisjoint(entry.qualities)
        starts_on_the_same_root = entries[other].categories[0].first.root == category.first.root
        return awaits_the_same_root, shares_a_chord_type, starts_on_the_same_root, uses[other]

    family = [other for other, count in enumerate(uses) if count and entries[other].family == entry.family]
    return max(family, key=likeness, default=number)
