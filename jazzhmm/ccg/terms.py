"""The meanings written in a grammar file, which evaluate to logical forms."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from jazzhmm.ccg.forms import NOW, TONIC, Form, Step
from jazzhmm.ccg.paths import MOVES

PREDICATES = (*MOVES, NOW)


class Context(NamedTuple):
    """The forms that variables stand for, and the chord that new steps belong to, with its root."""

    forms: Mapping[str, Form]
    chord: int = 0
    root: int = 0


@dataclass(frozen=True)
class Variable:
    name: str

    def evaluate(self, context: Context) -> Form:
        return context.forms[self.name]


@dataclass(frozen=True)
class Argument:
    """The variable that a lambda binds. A lambda's value is its body's, with this place left open."""

    def evaluate(self, context: Context) -> Form:
        return Form(None, awaits=True)


@dataclass(frozen=True)
class Predicate:
    name: str

    def evaluate(self, context: Context) -> Form:
        return Form(Step(self.name, context.chord), awaits=True)


@dataclass(frozen=True)
class Tonic:
    semitones: int

    def evaluate(self, context: Context) -> Form:
        return Form(Step(TONIC, context.chord, (context.root + self.semitones) % 12))


@dataclass(frozen=True)
class Operation:
    """Application, `++` or `&`, as the method of `Form` that carries it out."""

    method: Callable[[Form, Form], Form]
    left: "Term"
    right: "Term"

    def evaluate(self, context: Context) -> Form:
        return self.method(self.left.evaluate(context), self.right.evaluate(context))


Term = Variable | Argument | Predicate | Tonic | Operation


def conjoins(term: Term) -> bool:
    """Whether a meaning uses `&`. That, and not its name, makes a combinator a coordination."""
    return isinstance(term, Operation) and (
        term.method is Form.conjoined or conjoins(term.left) or conjoins(term.right)
    )


def substituted(term: Term, name: str, value: Term) -> Term:
    if isinstance(term, Operation):
        return Operation(term.method, substituted(term.left, name, value), substituted(term.right, name, value))
    return value if term == Variable(name) else term
