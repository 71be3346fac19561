"""From a grammar file to its statements."""

from collections.abc import Callable, Iterable, Iterator
from types import MappingProxyType
from typing import TypeVar

from lark import Token

from jazzhmm.ccg.categories import ATOMIC, FUNCTION_BITS, Category, Half
from jazzhmm.ccg.examples import Example
from jazzhmm.ccg.inferences import KINDS, RuleReader, read_functions, read_weight
from jazzhmm.ccg.lexicon import Entry
from jazzhmm.ccg.meanings import MeaningReader
from jazzhmm.ccg.naming_reader import NamingReader, read_members
from jazzhmm.ccg.normal_form import Bracketing, Preference
from jazzhmm.ccg.rules import Rule
from jazzhmm.ccg.source import Node, Source
from jazzhmm.ccg.syntax import Syntax
from jazzhmm.errors import GrammarError, counted
from jazzhmm.music.classes import ChordClass
from jazzhmm.music.pitch import semitones
from jazzhmm.naming.rules import Naming, Vocabulary

MAX_ENTRIES = 500
MAX_COMBINATORS = 50
MAX_PREFERENCES = 100

T = TypeVar("T")

_SIZE = f"a grammar has from 1 to {MAX_ENTRIES} entries and at most {MAX_COMBINATORS} combinators"
_SUBJECTS = {"example": ("entry", "lexical_rule", "combinator", "ending"), "named_example": ("hearing", "naming_rule")}


def read_syntax(text: str, name: str, inherited: Vocabulary) -> Syntax:
    """The statements in `text`, or an error for its first fault. `name` stands for its file in messages."""
    reader = GrammarReader(text, name, inherited)
    if reader.source.faults:
        first, *others = sorted(reader.source.faults, key=lambda fault: fault.line)
        more = f" (`jazzhmm grammar check` shows {counted(len(others), 'more fault')})" if others else ""
        raise GrammarError(first.error.message + more, *first.error.excerpt)
    if not reader.syntax.entries:
        raise GrammarError(f"{name}: {_SIZE}")
    return reader.syntax


class GrammarReader:
    """`syntax` has the statements that are sound, and `source` the faults of the others."""

    def __init__(self, text: str, name: str, inherited: Vocabulary) -> None:
        self.source = source = Source(text, name)
        self.statements = source.parse()
        self.classes: dict[str, ChordClass] = {}
        self._read("chord_class", "class", self._define_class)
        written = self._read("entry", "entry", self._entry)
        lexical_rules = self._read("lexical_rule", "rule", lambda node: RuleReader(source).read(node))
        entries = self._with_derived(written, lexical_rules)
        self._labels: dict[str, Token] = {}
        combinators = {rule.name: rule for rule in self._read("combinator", "combinator", self._combinator)}
        if len(combinators) > MAX_COMBINATORS:
            raise GrammarError(f"{name}: {_SIZE}")
        endings = self._read("ending", "ending", lambda node: RuleReader(source).read_ending(node))
        self.syntax = Syntax(
            source=name,
            text=text,
            entries=MappingProxyType(entries),
            combinators=MappingProxyType(combinators),
            endings=tuple(endings),
            preferences=self._preferences(),
            lexical_rules=tuple(lexical_rules),
            naming=self._naming(entries, inherited),
            examples=tuple(self._examples()),
        )

    def nodes(self, data: str) -> list[Node]:
        return [node for node in self.statements if node.data == data]

    def _read(self, data: str, noun: str, read: Callable[[Node], T]) -> list[T]:
        seen: dict[str, Token] = {}

        def read_new(node: Node) -> T:
            self._distinct(node.children[0], seen, noun)
            return read(node)

        return [found for node in self.nodes(data) if (found := self.source.attempt(read_new, node))]

    def _distinct(self, name: Token, seen: dict[str, Token], noun: str) -> None:
        if seen.setdefault(name, name) is not name:
            self.source.report(name, f"{noun} {name} is already defined on line {seen[name].line}")

    def _define_class(self, node: Node) -> None:
        name, *members = node.children
        self.classes.setdefault(str(name), read_members(self.source, members))

    def _naming(self, entries: Iterable[str], inherited: Vocabulary) -> Naming:
        reader = NamingReader(self.source, self.classes, {*entries, *FUNCTION_BITS}, inherited)
        self._read("kind", "kind", reader.kind)
        hearings, scales = self._read("hearing", "hearing", reader.hearing), self._read("scale", "scale", reader.scale)
        self._read("group", "group", reader.group)
        rules = self._read("naming_rule", "naming rule", reader.rule)
        return Naming(tuple(hearings), tuple(scales), tuple(rules), reader.vocabulary)

    def _combinator(self, node: Node) -> Rule:
        self._distinct(node.children[4], self._labels, "label")
        return RuleReader(self.source).read(node)

    def _entry(self, node: Node) -> Entry:
        name, class_names, description, written, meaning, number = node.children
        names = tuple(self.source.known(class_names.children, self.classes, "class"))
        categories = tuple(dict.fromkeys(map(self._category, written.children)))
        weight = read_weight(self.source, number)
        terms = [MeaningReader(self.source, {}, lexical=True).read(meaning, c.kind) for c in categories]
        return Entry(
            name=str(name),
            base=str(name),
            description=description[1:-1],
            classes=names,
            chords=ChordClass.union(self.classes[class_name] for class_name in names),
            categories=categories,
            meaning=terms[0],
            weight=weight,
            line=node.meta.line,
        )

    def _category(self, node: Node) -> Category:
        first, joint, second = node.children
        kind, cadential = KINDS[joint and str(joint)], joint == "/c"
        halves = self._half(first, argument=False), self._half(second or first, argument=kind != ATOMIC)
        return Category(kind, *halves, cadential, cadential)

    def _half(self, node: Node, argument: bool) -> Half:
        numeral, functions = node.children
        if "|" in functions and not argument:
            self.source.report(functions, "only a slash's argument may allow several functions")
        return Half(semitones(numeral), read_functions(functions))

    def _with_derived(self, written: list[Entry], rules: list[Rule]) -> dict[str, Entry]:
        entries = {entry.name: entry for entry in written}
        names = {node.meta.line: node.children[0] for node in self.nodes("lexical_rule")}
        for rule in rules:
            for derived in (derived for entry in written for derived in entry.derived(rule)):
                if entries.setdefault(derived.name, derived) is not derived:
                    self.source.report(names[rule.line], f"it derives {derived.name}, which already exists")
                    break
        if len(entries) > MAX_ENTRIES:
            raise GrammarError(f"{self.source.name}: {_SIZE}")
        return entries

    def _examples(self) -> Iterator[Example]:
        """Each is about the statement above it, if that is of a kind that it can try."""
        above: Node | None = None
        for node in self.statements:
            if node.data not in _SUBJECTS:
                above = node
                continue
            subject = (
                (str(above.children[0]), above.meta.line) if above and above.data in _SUBJECTS[node.data] else ("", 0)
            )
            texts = [text[1:-1] if text else "" for text in node.children]
            key = (texts.pop(2) or "?") if node.data == "named_example" else ""
            chords, entries, *outcome = texts
            yield Example(chords, entries, outcome[0] if outcome else None, node.meta.line, *subject, key=key)

    def _preferences(self) -> tuple[Preference, ...]:
        nodes = self.nodes("preference")
        if len(nodes) > MAX_PREFERENCES:
            self.source.report(nodes[MAX_PREFERENCES], f"more than the limit of {MAX_PREFERENCES} preferences")
            return ()
        preferences = [_preference(node) for node in nodes]

        def check(node: Node) -> bool:
            first, second = node.children
            if _leaves(first) != _leaves(second):
                raise self.source.error(second, "both derivations must have the same letters in the same order")
            preference = _preference(node)
            if line := next((other.line for other in preferences if other.rules_out(preference)), None):
                raise self.source.error(first, f"this derivation is preferred here, but avoided on line {line}")
            return True

        return tuple(p for p, node in zip(preferences, nodes, strict=True) if self.source.attempt(check, node))


def _preference(node: Node) -> Preference:
    return Preference(_bracketing(node.children[0]), _bracketing(node.children[1]), node.meta.line)


def _leaves(node: Node) -> list[str]:
    return [leaf for side in node.children[::2] for leaf in ([side] if isinstance(side, Token) else _leaves(side))]


def _bracketing(node: Node) -> Bracketing:
    left, right = (None if isinstance(branch, Token) else _bracketing(branch) for branch in node.children[::2])
    return Bracketing(str(node.children[1]), left, right)
