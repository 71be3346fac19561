"""Everything that can be found wrong with a grammar file before any training."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from jazzhmm.ccg.categories import ATOMIC, FORWARD, Category, in_numerals
from jazzhmm.ccg.grammar import Grammar, load_grammar
from jazzhmm.ccg.lexicon import Entry
from jazzhmm.ccg.loader import GrammarReader
from jazzhmm.ccg.rules import Rule
from jazzhmm.ccg.signs import Sign
from jazzhmm.ccg.soundness import contradiction
from jazzhmm.ccg.source import NAMING_KEYWORDS, Fault
from jazzhmm.ccg.verifying import NoDerivationError
from jazzhmm.errors import GrammarError
from jazzhmm.music.qualities import QUALITIES
from jazzhmm.naming.rules import NamingRule

_TRIALS = 300  # pairs of entries on which to try each combinator's meaning

Findings = Iterator[tuple[int, str]]


class Report(NamedTuple):
    """`findings` are in the order of their lines. `notes` are no faults. `grammar` has the readable statements."""

    grammar: Grammar
    findings: list[GrammarError]
    notes: list[str]


def check_grammar(text: str, name: str = "grammar") -> Report:
    """A statement that cannot be read is one finding: nothing is reported that may only follow from its absence."""
    return _Checker(text, name).report()


class _Checker:
    def __init__(self, text: str, name: str) -> None:
        self.reader = GrammarReader(text, name, load_grammar().naming.vocabulary)
        self.grammar, self.faults = Grammar.of(self.reader.syntax), list(self.reader.source.faults)
        self.lost = {keyword for keyword, _ in self.reader.source.lost} - {"example", "prefer", *NAMING_KEYWORDS}
        self.rules_lost = bool(self.lost - {"class", "entry"})
        self.unsound: set[str] = set()

    def report(self) -> Report:
        grammar, notes = self.grammar, []
        found = [*self._entries(), *self._coverage(), *self._hidden_rules()]
        if grammar.entries and _overflow(grammar):
            found += self._overflowing()
        elif grammar.entries:
            found += [*self._stranded(), *self._combinators(), *self._idle(), *self._preferences()]
            notes = [] if self.lost else list(_notes(grammar))
        self.faults += [Fault(line, GrammarError(f"{grammar.source}:{line}: {message}")) for line, message in found]
        self.faults += self._examples()
        return Report(grammar, [error for _, error in sorted(self.faults, key=lambda fault: fault.line)], notes)

    def _entries(self) -> Findings:
        """An entry that a rule derives from a faulty one is passed over."""
        seen: dict[object, Entry] = {}
        for name, entry in self.grammar.entries.items():
            gaps = (contradiction(category, entry.forms[0]) for category in entry.categories)
            if entry.base in self.unsound:
                self.unsound.add(name)
            elif gap := next(filter(None, gaps), ""):
                self.unsound.add(name)
                yield entry.line, f"entry {name}: {in_numerals(gap)}"
            first = seen.setdefault((entry.chords, entry.sense), entry)
            if first is not entry and name == entry.base and entry.qualities:
                yield entry.line, f"entry {name} duplicates {first.name} on line {first.line}"

    def _coverage(self) -> Findings:
        if not self.grammar.entries and not self.lost:
            yield 1, "the grammar has no entries"
        if not self.grammar.entries or self.reader.source.malformed & {"class", "entry"}:
            return
        lines = {node.children[0]: node.meta.line for node in self.reader.nodes("chord_class")}
        taken = {name for node in self.reader.nodes("entry") for name in node.children[1].children}
        for quality in QUALITIES:
            classes = [name for name, chords in self.reader.classes.items() if quality in chords.qualities]
            whole = [name for name in classes if quality in self.reader.classes[name].whole_qualities]
            if not classes:
                yield min(lines.values(), default=1), f"no entry takes the chord type {quality}: it is in no class"
            elif taken.isdisjoint(classes):
                yield lines[classes[0]], f"no entry takes the chord type {quality}: none is on class {classes[0]}"
            elif taken.isdisjoint(whole):
                yield (
                    lines[classes[0]],
                    f"no entry takes every chord of type {quality}, whatever its bass and extensions",
                )

    def _hidden_rules(self) -> Findings:
        rules = self.grammar.naming.rules
        last = next((place for place, rule in enumerate(rules) if rule.fits_every_chord), len(rules))
        for rule in rules[last + 1 :]:
            yield (
                rule.line,
                f"naming rule {rule.name} can never apply: move it above {rules[last].name}",
            )

    def _overflowing(self) -> Findings:
        """The first combinator with which the closure passes its limit."""
        rules = list(self.grammar.combinators.items())

        def overflows(count: int) -> bool:
            return bool(_overflow(replace(self.grammar, combinators=dict(rules[:count]))))

        message = _overflow(self.grammar)
        if count := bisect_left(range(len(rules)), True, key=overflows):
            name, rule = rules[count - 1]
            yield rule.line, f"with combinator {name}, {message}"
        else:
            yield max(entry.line for entry in self.grammar.entries.values()), f"with these entries, {message}"

    def _stranded(self) -> Findings:
        """The entries with a category that is part of no finished passage of two or more signs."""
        closure = self.grammar.closure
        finished, used = closure.fields.kind == ATOMIC, np.zeros(len(closure.categories), dtype=bool)
        known = -1
        while known < used.sum():
            known = used.sum()
            for left, right, result in closure.products.values():
                wanted = (used | finished)[result]
                used[left[wanted]] = used[right[wanted]] = True
        usable, stranded = {closure.categories[number] for number in np.flatnonzero(used)}, set()
        for name, entry in self.grammar.entries.items():
            category = next((category for category in entry.categories if category not in usable), None)
            if category and entry.base not in stranded and (cause := self._why_stranded(category)):
                stranded.add(name)
                yield entry.line, in_numerals(f"entry {name} can never combine as {category}: {cause}")

    def _why_stranded(self, category: Category) -> str:
        side = int(category.kind != FORWARD)
        others = (other for other in self.grammar.lexical.categories[0] if other != category)
        offered = (other.ends(other.kind)[side] for other in others if not side or other.kind != FORWARD)
        if category.kind != ATOMIC and not any(half.functions & category.second.functions for half in offered):
            return f"no other entry {('starts', 'ends')[side]} on the function of {category.second}"
        return "" if self.rules_lost else "no combinator makes it part of a finished passage"

    def _combinators(self) -> Findings:
        """Each must apply somewhere, and make sound signs of sound entries."""
        closure, entries = self.grammar.closure, self.grammar.entries.values()
        signs = {
            category.transposed(root): Sign(category.transposed(root), entry.forms[root], entry)
            for entry in entries
            if entry.name not in self.unsound
            for category in entry.categories
            for root in range(12)
        }
        lexical = np.array([category in signs for category in closure.categories])
        for name, rule in self.grammar.combinators.items():
            products = np.array(closure.products[rule.label])
            if not products.size and not self.lost:
                yield rule.line, f"combinator {name} can never apply"
            cases = products[:, lexical[products[:2]].all(axis=0)].T
            for case in islice(cases, 0, None, len(cases) // _TRIALS + 1):
                left, right, result = (closure.categories[number] for number in case)
                if gap := contradiction(result, Sign.combined(rule, signs[left], signs[right], result).meaning):
                    yield rule.line, f"combinator {name} makes {result} of {left} and {right}: {gap}"
                    break

    def _idle(self) -> Findings:
        grammar = self.grammar
        for rule in grammar.lexical_rules:
            if not any(derived for entry in grammar.written for derived in entry.derived(rule)):
                yield rule.line, f"rule {rule.name} derives nothing: no written entry fits its premise"
        for ending in grammar.endings:
            if not any(map(ending.fits, grammar.lexical.categories[0])):
                yield ending.line, f"ending {ending.name} fits no entry that awaits a tonic"

    def _preferences(self) -> Findings:
        if self.rules_lost:
            return
        try:
            set_aside = self.grammar.tables.settlement.set_aside
        except GrammarError as error:
            yield self.grammar.preferences[-1].line, error.message.removeprefix(f"{self.grammar.source}: ")
            return
        for preference, reason in set_aside.items():
            yield preference.line, f"this preference is set aside, {reason}"

    def _examples(self) -> Iterator[Fault]:
        names = tuple(name for _, name in self.reader.source.lost if name not in self.grammar.entries)
        naming_lost = any(keyword in ("class", *NAMING_KEYWORDS) for keyword, _ in self.reader.source.lost)
        for example in self.grammar.examples:
            labels = [label.strip("()") for label in example.entries.split()]
            missing = [label for label in labels if label not in self.grammar.entries]
            excused = any(self.rules_lost or label.startswith(names) for label in missing)
            excused |= example.subject not in self.unsound and not self.unsound.isdisjoint(labels)
            if example.key:
                excused = naming_lost or bool(missing and self.lost)
            if excused or any(name == example.subject for _, name in self.reader.source.lost):
                continue
            try:
                self.grammar.verify(example)
            except GrammarError as error:
                if not (isinstance(error, NoDerivationError) and self.lost - {"entry"}):
                    yield Fault(example.line, error)


def _overflow(grammar: Grammar) -> str:
    """Why the closure cannot be built, if it cannot."""
    try:
        _ = grammar.closure
    except GrammarError as error:
        return error.message.removeprefix(f"{grammar.source}: ")
    return ""


def _notes(grammar: Grammar) -> Iterator[str]:
    if misfits := grammar.moves.misfits:
        yield f"the trellis cannot express {', '.join(misfits)}, so `best` will use CKY, which is slower"
    shown = {example.subject_line for example in grammar.examples}
    subjects: list[Entry | Rule | NamingRule] = [*grammar.written, *grammar.combinators.values(), *grammar.naming.rules]
    if bare := [subject.name for subject in subjects if subject.line not in shown]:
        yield f"there is no example for {', '.join(bare)}"
