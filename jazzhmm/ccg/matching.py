"""Which entries and combinators of one grammar are those of another, whatever each grammar calls them.

Models and corpora name entries. Matching lets them be used with a grammar in which the names have changed.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from jazzhmm.ccg.lexicon import Entry
from jazzhmm.ccg.rules import Rule
from jazzhmm.ccg.syntax import Syntax

T = TypeVar("T")


@lru_cache(maxsize=16)
def match_entries(old: Syntax, new: Syntax) -> Mapping[str, str]:
    """The new name of each old entry that is still there.

    An entry is its category and its meaning. Several may share those, as `Dim-bII` and `Aug-bII` do, and then their
    chord types and their names tell them apart. An entry that keeps its name and its category is also still itself.
    """
    if old is new:
        return {name: name for name in old.entries}
    written = _match(
        {entry.name: entry for entry in old.written},
        {entry.name: entry for entry in new.written},
        _ENTRY_TESTS,
    )
    # What a lexical rule derives follows its source, so `Ton-Rep` is renamed with `Ton`.
    found = dict(written)
    for old_base, new_base in written.items():
        found |= _match(_derived(old, old_base), _derived(new, new_base), _ENTRY_TESTS)
    rest = {name: entry for name, entry in old.entries.items() if name not in found}
    free = {name: entry for name, entry in new.entries.items() if name not in found.values()}
    return found | _match(rest, free, _ENTRY_TESTS[:2])


def match_combinators(old: Syntax, new: Syntax) -> Mapping[str, str]:
    """The new name of each old combinator that is stated as before, or else keeps its name."""
    tests: list[Callable[[Rule], Hashable]] = [
        lambda rule: (_statement(rule), rule.name),
        _statement,
        lambda rule: rule.name,
    ]
    return _match(old.combinators, new.combinators, tests)


def _match(old: Mapping[str, T], new: Mapping[str, T], tests: Sequence[Callable[[T], Hashable]]) -> dict[str, str]:
    """Pair those that agree on the first test, then those left that agree on the second, and so on."""
    found: dict[str, str] = {}
    for test in tests:
        free: dict[Hashable, list[str]] = {}
        for name, thing in new.items():
            if name not in found.values():
                free.setdefault(test(thing), []).append(name)
        for name, thing in old.items():
            if name not in found and (candidates := free.get(test(thing))):
                found[name] = candidates.pop(0)
    return found


def _derived(syntax: Syntax, base: str) -> dict[str, Entry]:
    return {name: entry for name, entry in syntax.entries.items() if entry.base == base != name}


def _statement(rule: Rule) -> Hashable:
    return rule.premises, rule.condition.text, rule.conclusion, rule.cadential_if.text, rule.meaning


_ENTRY_TESTS: list[Callable[[Entry], Hashable]] = [
    lambda entry: (entry.sense, entry.chords, entry.name),
    lambda entry: (entry.sense, entry.chords),
    lambda entry: (entry.sense, entry.name),
    lambda entry: entry.sense,
    lambda entry: (frozenset(entry.categories), entry.name),
]
