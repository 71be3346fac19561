"""Inference rules over categories: patterns with variables, conditions and a meaning.

Matching uses only `==`, `&`, `|` and `^`, never `if` on a category, so the fields of the categories
may be numbers or whole arrays. The compiled tables and single derivations share this code.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import and_, or_
from typing import Any, NamedTuple

from jazzhmm.ccg.categories import ATOMIC, BACKWARD, Category, Half, tonic
from jazzhmm.ccg.forms import AND, CLOSE, OPEN, Form, Step
from jazzhmm.ccg.terms import Context, Term, conjoins

Truth = Any  # a bool, or an array of them
Bindings = dict[str, Any]  # halves by their variables, and whole categories by their meanings' names


def same(a: Half, b: Half) -> Truth:
    return (a.root == b.root) & (a.functions == b.functions)


def admits(a: Half, b: Half) -> Truth:
    return (a.root == b.root) & (a.functions & b.functions == b.functions)


def overlaps(a: Half, b: Half) -> Truth:
    return (a.root == b.root) & (a.functions & b.functions != 0)


def root_above(semitones: int, a: Half, b: Half) -> Truth:
    return a.root == (b.root + semitones) % 12


def same_function(a: Half, b: Half) -> Truth:
    return a.functions == b.functions


def has_function(functions: int, a: Half) -> Truth:
    return a.functions == functions


@dataclass(frozen=True)
class Test:
    relation: Callable[..., Truth]
    operands: tuple[str, ...]
    negated: bool = False

    def holds(self, bindings: Bindings) -> Truth:
        return self.relation(*(bindings[name] for name in self.operands)) ^ self.negated


@dataclass(frozen=True)
class Condition:
    """It holds when all the tests of any one clause do. `text` is how the file put it."""

    clauses: tuple[tuple[Test, ...], ...]
    text: str = ""

    def holds(self, bindings: Bindings) -> Truth:
        clauses = (reduce(and_, (test.holds(bindings) for test in tests), True) for tests in self.clauses)
        return reduce(or_, clauses, False)


ALWAYS = Condition(((),))
NEVER = Condition(())


class Side(NamedTuple):
    """Half of a pattern: `X`, `X:T`, or in a conclusion `X ∩ Z`."""

    variable: str
    functions: int | None = None
    shared_with: str | None = None

    def match(self, half: Half, bindings: Bindings) -> Truth:
        fits = same(bindings.setdefault(self.variable, half), half)
        return fits if self.functions is None else fits & has_function(self.functions, half)

    def build(self, bindings: Bindings) -> Half:
        half = bindings[self.variable]
        if self.shared_with is not None:
            return Half(half.root, half.functions & bindings[self.shared_with].functions)
        return Half(half.root, self.functions or half.functions)


class Pattern(NamedTuple):
    """As a premise, a plain forward slash matches a cadential one too."""

    kind: int
    first: Side
    second: Side
    cadential: bool = False

    def match(self, category: Category, bindings: Bindings) -> Truth:
        fits = (category.kind == self.kind) & (category.cadential | (not self.cadential))
        return fits & self.first.match(category.first, bindings) & self.second.match(category.second, bindings)


class RuleForm(NamedTuple):
    """The kinds of category that a combinator takes and makes, and whether it is a coordination."""

    left: int
    right: int
    result: int
    coordinates: bool = False


_LEFT, _RIGHT, _ARGUMENT = "left premise", "right premise", "argument"


@dataclass(frozen=True)
class Rule:
    """A combinator (two premises) or a lexical rule (one). `label` is what stands beside its line.

    `variables` names each premise's meaning, and `weight` is any that the file declares.
    """

    name: str
    description: str
    label: str
    premises: tuple[Pattern, ...]
    variables: tuple[str, ...]
    condition: Condition
    conclusion: Pattern
    cadential_if: Condition
    meaning: Term
    weight: float | None
    line: int = field(compare=False)

    @cached_property
    def coordinates(self) -> bool:
        return conjoins(self.meaning)

    @cached_property
    def form(self) -> RuleForm:
        return RuleForm(self.premises[0].kind, self.premises[1].kind, self.conclusion.kind, self.coordinates)

    @cached_property
    def steps(self) -> tuple[str, ...]:
        """A combinator's meaning as a run of steps, in which one stands for all those of each premise.

        Application and composition have the same, as both put their premises' steps end to end.
        """
        forms = {}
        for variable, premise, name in zip(self.variables, self.premises, (_LEFT, _RIGHT), strict=True):
            if premise.kind == BACKWARD:
                forms[variable] = Form(None, Step(name), awaits=True)
            else:
                forms[variable] = Form(Step(name), awaits=premise.kind != ATOMIC)
        made = self.meaning.evaluate(Context(forms))
        if not made.awaits:
            return tuple(step.name for step in made.steps())
        names = tuple(step.name for step in made.applied(Form(Step(_ARGUMENT))).steps())
        # The argument is left out where it lies on the side on which the slash awaits it.
        if self.conclusion.kind == BACKWARD:
            return names[1:] if names[0] == _ARGUMENT else names
        return names[:-1] if names[-1] == _ARGUMENT else names

    @property
    def keeps_order(self) -> bool:
        """Whether a combinator's meaning is its premises' meanings end to end, and no more."""
        return self.steps == ((OPEN, _LEFT, AND, _RIGHT, CLOSE) if self.coordinates else (_LEFT, _RIGHT))

    def infer(self, categories: Sequence[Category]) -> tuple[Truth, Category]:
        """Whether the rule applies, and the category that it gives where it does."""
        bindings: Bindings = dict(zip(self.variables, categories, strict=True))
        fits = reduce(and_, [p.match(c, bindings) for p, c in zip(self.premises, categories, strict=True)])
        first, second = self.conclusion.first.build(bindings), self.conclusion.second.build(bindings)
        applies = fits & (first.functions != 0) & (second.functions != 0) & self.condition.holds(bindings)
        cadential = self.cadential_if.holds(bindings) | self.conclusion.cadential
        ends_cadential = categories[-1].ends_cadential if len(categories) > 1 else cadential
        return applies, Category(self.conclusion.kind, first, second, cadential, ends_cadential)

    def objection(self, categories: Sequence[Category]) -> str:
        """Why the rule does not apply to these categories."""
        bindings: Bindings = {}
        for pattern, category in zip(self.premises, categories, strict=True):
            if not pattern.match(category, bindings):
                return f"{category} does not have the form of its premise"
        values = ", ".join(f"{name} = {half}" for name, half in bindings.items())
        return f"it needs {self.condition.text or 'a function in common'}, but {values}"


@dataclass(frozen=True)
class Ending:
    """A tune may end on an entry that fits `pattern`, as if the tonic that it awaits came next."""

    name: str
    description: str
    pattern: Pattern
    condition: Condition
    line: int = field(compare=False)

    def fits(self, category: Category) -> bool:
        bindings: Bindings = {}
        matches = self.pattern.match(category, bindings) and self.condition.holds(bindings)
        return bool(matches and admits(category.second, tonic(category.second.root).first))
