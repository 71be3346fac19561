"""Reading a combinator, a lexical rule or an ending from a grammar file."""

from functools import partial
from operator import attrgetter
from typing import Any

from lark import Token

from jazzhmm.ccg import rules
from jazzhmm.ccg.categories import ATOMIC, BACKWARD, FORWARD, function_set
from jazzhmm.ccg.meanings import MeaningReader, type_of
from jazzhmm.ccg.rules import ALWAYS, NEVER, Condition, Ending, Pattern, Rule, Side, Test
from jazzhmm.ccg.source import Node, Source
from jazzhmm.music.pitch import semitones

MAX_WEIGHT = 1_000_000
KINDS = {None: ATOMIC, "-": ATOMIC, "–": ATOMIC, "/": FORWARD, "/c": FORWARD, "\\": BACKWARD}


def read_functions(token: Token) -> int:
    """The set of functions in `:D|T`."""
    return function_set(token[1:].split("|"))


def read_weight(source: Source, number: Token | None) -> float | None:
    """The weight that an entry or a combinator declares, if any."""
    if number is None:
        return None
    if not 1 / MAX_WEIGHT <= float(number) <= MAX_WEIGHT:
        source.report(number, f"a weight is from {1 / MAX_WEIGHT:f} to {MAX_WEIGHT}")
    return float(number)


class RuleReader:
    """Reads one rule, keeping track of the variables that its premises bind."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.halves: set[str] = set()
        self.types: dict[str, str] = {}

    def read(self, node: Node) -> Rule:
        lexical = node.data == "lexical_rule"
        if lexical:
            name, description, premise, variable, label, conclusion = node.children
            written, weight = [[premise, variable]], None
        else:
            name, description, left, right, label, conclusion, weight = node.children
            written = [left.children, right.children]
        premises = tuple(self._premise(pattern, variable) for pattern, variable in written)
        result, meaning, condition, cadential_if = conclusion.children
        pattern = self._pattern(result, binding=False)
        if cadential_if is not None and pattern.kind != FORWARD:
            self.source.report(cadential_if, "only a forward slash can be cadential")
        return Rule(
            name=str(name),
            description=description[1:-1],
            label=str(label),
            premises=premises,
            variables=tuple(self.types),
            condition=self._condition(condition) if condition else ALWAYS,
            conclusion=pattern,
            cadential_if=self._condition(cadential_if) if cadential_if else NEVER,
            meaning=MeaningReader(self.source, self.types, lexical).read(meaning, pattern.kind),
            weight=read_weight(self.source, weight),
            line=node.meta.line,
        )

    def read_ending(self, node: Node) -> Ending:
        name, description, written, condition = node.children
        pattern = self._pattern(written, binding=True)
        if pattern.kind != FORWARD:
            raise self.source.error(written, "an ending awaits a tonic, so it needs a forward slash")
        tests = self._condition(condition) if condition else ALWAYS
        return Ending(str(name), description[1:-1], pattern, tests, node.meta.line)

    def _premise(self, node: Node, variable: Token | None) -> Pattern:
        pattern = self._pattern(node, binding=True)
        if variable is not None and (variable in self.types or not variable[0].islower()):
            raise self.source.error(variable, "each premise's meaning needs a lower-case name of its own")
        self.types[str(variable or "")] = type_of(pattern.kind)
        return pattern

    def _pattern(self, node: Node, binding: bool) -> Pattern:
        first, joint, second = node.children
        sides = [self._side(side, binding) for side in (first, second) if side]
        return Pattern(KINDS[joint and str(joint)], sides[0], sides[-1], joint == "/c")

    def _side(self, node: Node, binding: bool) -> Side:
        variable, other = node.children
        if node.data == "intersection":
            if binding:
                raise self.source.error(node, "an intersection belongs in a conclusion")
            return Side(self._half(variable), shared_with=self._half(other))
        if binding:
            self.halves.add(variable)
        return Side(self._half(variable), read_functions(other) if other else None)

    def _half(self, variable: Token) -> str:
        if variable not in self.halves:
            self.source.report(variable, f"no premise binds {variable}")
        return str(variable)

    def _condition(self, node: Node) -> Condition:
        clauses = tuple(tuple(map(self._test, clause.children)) for clause in node.children)
        return Condition(clauses, self.source.excerpt(node).removeprefix("if "))

    def _test(self, node: Node) -> Test:
        negated, test = node.children
        relation: Any
        operands: list[Any]
        sign: Any
        match test.data, *test.children:
            case "state", sign, verb:
                if sign not in self.types:
                    self.source.report(sign, f"no premise binds {sign}")
                field = "cadential" if verb == "is" else "ends_cadential"
                return Test(attrgetter(field), (str(sign),), bool(negated))
            case "halves", first, verb, second:
                relation, operands = rules.admits if verb == "admits" else rules.overlaps, [first, second]
            case "roots", *operands, numeral:
                relation = partial(rules.root_above, semitones(numeral or "I"))
            case "named_function", *operands, function:
                relation = partial(rules.has_function, function_set(function))
            case _, *operands:
                relation = rules.same_function
        return Test(relation, tuple(map(self._half, operands)), bool(negated))
