"""Which derivations CKY may leave out without losing a reading, given the preferences that a grammar states.

A preference is followed only where its preferred derivation exists. After an edit that may hold for some families of
category and not for others, so each combination of families is settled by itself. A combinator that no preference
names is treated as a named one of its form is, and a packaged preference that the file leaves out is followed anyway.

There can be millions of derivations of one form, so each decision rests on a fixed sample of them.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from jazzhmm.arrays import Integers, Truths
from jazzhmm.ccg.closure import Products
from jazzhmm.ccg.matching import match_combinators
from jazzhmm.ccg.normal_form import Bracketing, Preference
from jazzhmm.ccg.rules import Rule
from jazzhmm.ccg.syntax import Syntax

_SAMPLE = 20_000
_MAX_VARIANTS = 32  # of one preference, for the combinators that follow it


class Settlement(NamedTuple):
    """What comes of a grammar's preferences.

    stated     the derivations to avoid just as the file states them
    adapted    more to avoid: those of certain families, or of combinators or preferences that the file leaves out
    set_aside  the preferences that cannot be followed, each with the reason
    ungoverned the combinators that no preference names or applies to
    """

    stated: list[Bracketing]
    adapted: list[Bracketing]
    set_aside: dict[Preference, str]
    ungoverned: list[str]


class _Sample(NamedTuple):
    """Derivations of one form, as the numbers of their categories. Each array has a column for each derivation."""

    leaves: Integers  # (signs, derivations)
    premises: Integers  # (2 * joins, derivations) the left and the right premise of each join, from left to right
    results: Integers  # (derivations,)


def settle(syntax: Syntax, packaged: Syntax, products: Mapping[str, Products]) -> Settlement:
    """`products` are those that the parser will use, by label."""
    rules = {rule.label: rule for rule in syntax.combinators.values()}
    preferences = [*syntax.preferences, *_left_out(syntax, packaged)]
    named = {label for preference in preferences for label in preference.labels if label in rules}
    unnamed = [rule for label, rule in rules.items() if label not in named and len(products[label].left)]
    alike = {label: [rules[label], *(rule for rule in unnamed if _is_like(rule, rules[label]))] for label in named}
    governed = {rule.name for group in alike.values() for rule in group}
    settlement = Settlement([], [], {}, [rule.name for rule in unnamed if rule.name not in governed])

    for preference in preferences:
        is_stated = preference in syntax.preferences
        if missing := sorted(preference.labels - named):
            settlement.set_aside[preference] = f"as no combinator has the label {missing[0]}"
            continue
        for avoided, preferred in islice(_variants(preference, alike), _MAX_VARIANTS):
            sample = _sample(avoided, products, len(syntax.closure.categories), np.random.default_rng(0))
            safe = np.zeros(len(sample.results), dtype=bool)
            for tree in preferred:
                safe |= _derive(tree, list(sample.leaves), products, len(syntax.closure.categories)) == sample.results
            if safe.all():
                as_stated = is_stated and avoided == preference.avoided
                (settlement.stated if as_stated else settlement.adapted).append(avoided)
                continue
            trees, settled = _by_family(syntax, avoided, sample, safe)
            settlement.adapted.extend(trees)
            if avoided != preference.avoided or (settled and trees):
                continue
            if is_stated:
                settlement.set_aside[preference] = "as the preferred derivation does not always exist"
            else:
                names = {rules[label].name for label in preference.labels}
                settlement.ungoverned.extend(sorted(names.difference(settlement.ungoverned)))
    return settlement


def _left_out(syntax: Syntax, packaged: Syntax) -> list[Preference]:
    """The packaged preferences that a grammar lacks, though it still has their combinators, with its labels for those.

    Without one, the derivations of a reading multiply with the length of the tune, and swamp its probability. There
    are none if the grammar contradicts any, as it then has a normal form of its own.
    """
    rules = {}  # the grammar's own, by their packaged labels
    for old_name, new_name in match_combinators(packaged, syntax).items():
        old, new = packaged.combinators[old_name], syntax.combinators[new_name]
        if (old.form, old.steps) == (new.form, new.steps):
            rules[old.label] = new

    def relabelled(tree: Bracketing) -> Bracketing:
        return _with(tree, [rules[node.label] for node in tree.nodes()])

    found = [
        Preference(relabelled(preference.preferred), relabelled(preference.avoided), preference.line)
        for preference in packaged.preferences
        if preference.labels <= rules.keys()
    ]
    if any(own.rules_out(other) or other.rules_out(own) for own in syntax.preferences for other in found):
        return []
    avoided = {own.avoided for own in syntax.preferences}
    return [preference for preference in found if preference.avoided not in avoided]


def _is_like(rule: Rule, named: Rule) -> bool:
    """Whether a combinator has the form of a named one, and a meaning that rebracketing would leave as it is."""
    if rule.form != named.form:
        return False
    only_adds_between = not rule.coordinates and (rule.steps[0], rule.steps[-1]) == (named.steps[0], named.steps[-1])
    return rule.steps == named.steps or only_adds_between


def _variants(
    preference: Preference, alike: Mapping[str, Sequence[Rule]]
) -> Iterator[tuple[Bracketing, list[Bracketing]]]:
    """The avoided derivation as stated and then with like combinators, each with those that would mean the same."""
    avoided, preferred = ([node.label for node in tree.nodes()] for tree in (preference.avoided, preference.preferred))
    for rules in product(*(alike[label] for label in avoided)):
        choices = []
        for rule, old, new in zip(rules, avoided, preferred, strict=True):
            steps = alike[new][0].steps if rule.label == old else rule.steps
            choices.append([other for other in alike[new] if other.steps == steps])
        replacements = [_with(preference.preferred, others) for others in islice(product(*choices), _MAX_VARIANTS)]
        yield _with(preference.avoided, rules), replacements


def _with(tree: Bracketing, rules: Sequence[Rule]) -> Bracketing:
    return tree.restated((rule.label, None) for rule in rules)


def _by_family(syntax: Syntax, tree: Bracketing, sample: _Sample, safe: Truths) -> tuple[list[Bracketing], bool]:
    """The tree with each combination of families that is always safe to avoid, and whether all the others never are."""
    families, family_of = syntax.closure.families
    combinations, groups = np.unique(family_of[sample.premises], axis=1, return_inverse=True)
    shares = np.bincount(groups.ravel(), safe) / np.bincount(groups.ravel())
    labels = [node.label for node in tree.nodes()]
    trees = []
    for combination in combinations[:, shares == 1].T:
        pairs = [(families[left], families[right]) for left, right in combination.reshape(-1, 2)]
        trees.append(tree.restated(zip(labels, pairs, strict=True)))
    return trees, bool(np.isin(shares, (0, 1)).all())


def _sample(tree: Bracketing | None, products: Mapping[str, Products], size: int, rng: np.random.Generator) -> _Sample:
    """Draw products of the top combinator, and under each premise a derivation that gives it, if there is one."""
    if tree is None:
        every = np.arange(size)
        return _Sample(every[None, :], np.empty((0, size), dtype=np.int64), every)
    lefts, rights, results = products[tree.label]
    drawn = rng.integers(len(results), size=_SAMPLE) if len(results) else results
    below = _sample(tree.left, products, size, rng), _sample(tree.right, products, size, rng)
    left, right = _pick(below[0], lefts[drawn], size, rng), _pick(below[1], rights[drawn], size, rng)
    found = (left >= 0) & (right >= 0)
    drawn, left, right = drawn[found], left[found], right[found]
    return _Sample(
        np.vstack([below[0].leaves[:, left], below[1].leaves[:, right]]),
        np.vstack([below[0].premises[:, left], lefts[drawn], rights[drawn], below[1].premises[:, right]]),
        results[drawn],
    )


def _pick(sample: _Sample, wanted: Integers, size: int, rng: np.random.Generator) -> Integers:
    """For each wanted category, one of the sample's derivations that give it, or -1."""
    order = np.argsort(sample.results.astype(np.int16), kind="stable")
    counts = np.bincount(sample.results, minlength=size)
    firsts = np.cumsum(counts) - counts
    places = firsts[wanted] + (rng.random(len(wanted)) * counts[wanted]).astype(int)
    return np.where(counts[wanted] > 0, np.append(order, -1)[places], -1)


def _derive(tree: Bracketing | None, leaves: list[Integers], products: Mapping[str, Products], size: int) -> Integers:
    """The category that this form of derivation gives, or -1. It uses up its leaves."""
    if tree is None:
        return leaves.pop(0)
    left, right = _derive(tree.left, leaves, products, size), _derive(tree.right, leaves, products, size)
    lefts, rights, results = products[tree.label]
    pairs = np.append(lefts * size + rights, size * size)
    places = np.searchsorted(pairs, left * size + right)
    exists = (pairs[places] == left * size + right) & (left >= 0) & (right >= 0)
    return np.where(exists, np.append(results, -1)[places], -1)
