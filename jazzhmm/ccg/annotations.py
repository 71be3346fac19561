"""A tune's annotations, and the derivation that they describe, which is found by shift and reduce."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from jazzhmm.ccg.categories import ATOMIC, BACKWARD
from jazzhmm.ccg.rules import Rule
from jazzhmm.ccg.signs import Sign
from jazzhmm.ccg.syntax import Syntax
from jazzhmm.errors import CombinationError, counted, quoted
from jazzhmm.music.chords import Chord

_LABEL = re.compile(r"(\(?)([^()]+)(\)*)")


class Annotation(NamedTuple):
    """A chord's entry. After the chord, `closes` later conjuncts end, and then one `opens` or not."""

    entry: str
    closes: int = 0
    opens: bool = False


def annotate(annotations: list[Annotation], label: str, holds: Container[str] = ()) -> None:
    """Add an entry as it is written, with any brackets: `(Dom`, `Dom)`. One of `holds` only closes brackets."""
    match = _LABEL.fullmatch(label)
    if not match:
        raise CombinationError(f"{quoted(label)} is not an entry: brackets touch it, as in (Dom Dom)")
    opens, entry, closes = match.groups()
    if opens and (not annotations or entry in holds):
        raise CombinationError("a bracket opens between two entries, before each conjunct but the first")
    if opens:
        annotations[-1] = annotations[-1]._replace(opens=True)
    if entry not in holds:
        annotations.append(Annotation(entry, len(closes)))
    elif annotations:
        annotations[-1] = annotations[-1]._replace(closes=annotations[-1].closes + len(closes))


def read_annotations(text: str, chords: int) -> list[Annotation]:
    """An entry for each of so many chords, such as `Dom Dom | (Dom Dom) | Ton`."""
    annotations: list[Annotation] = []
    for label in text.replace("|", " ").split():
        annotate(annotations, label)
    if len(annotations) != chords:
        raise CombinationError(f"{counted(len(annotations), 'entry')} for {counted(chords, 'chord')}")
    return annotations


class AnnotationError(CombinationError):
    """The annotations do not derive. `chord` is the index of the one at fault."""

    def __init__(self, message: str, chord: int = 0) -> None:
        super().__init__(message)
        self.chord = chord


class _Stack(NamedTuple):
    """`sign` is on top and ends at chord `end`. A marker after it blocks reduction across its end."""

    sign: Sign
    end: int
    below: "_Stack | None"
    depth: int
    marked: bool = False


class _Rules(NamedTuple):
    """Combinators in the order in which they are tried. Only a closing bracket calls for a coordination."""

    plain: list[Rule]
    coordinations: list[Rule]

    @classmethod
    def of(cls, grammar: Syntax, with_new: bool) -> "_Rules":
        rules = [rule for name, rule in grammar.combinators.items() if name not in grammar.new_combinators]
        if with_new:
            rules += [rule for name, rule in grammar.combinators.items() if name in grammar.new_combinators]
        return cls([rule for rule in rules if not rule.coordinates], [rule for rule in rules if rule.coordinates])


def derive(grammar: Syntax, chords: Sequence[Chord], annotations: Sequence[Annotation]) -> Sign:
    """A new combinator is used only in a tune that needs one, so that adding it changes no other's derivation."""
    if grammar.new_combinators:
        with suppress(AnnotationError):
            return _derive(grammar, _Rules.of(grammar, with_new=False), chords, annotations)
    return _derive(grammar, _Rules.of(grammar, with_new=True), chords, annotations)


def partial_derivation(grammar: Syntax, chords: Sequence[Chord], annotations: Sequence[Annotation]) -> list[Sign]:
    """The signs that are left side by side when no more reduce. A bracket that cannot close stays open."""
    stacks = _reduced(grammar, _Rules.of(grammar, with_new=True), chords, annotations, strict=False)
    return [level.sign for level in _levels(stacks[0])]


def _derive(grammar: Syntax, rules: _Rules, chords: Sequence[Chord], annotations: Sequence[Annotation]) -> Sign:
    stacks = _reduced(grammar, rules, chords, annotations, strict=True)
    targets = grammar.targets[chords[-1].root or 0].get(annotations[-1].entry, [])
    ended_open = [_push(stack, target, len(chords) - 1, rules.plain) for stack in stacks for target in targets]
    for stack in stacks + ended_open:
        if stack.below is None and not stack.marked and stack.sign.category.kind == ATOMIC:
            return stack.sign
    raise _diagnose(stacks[0])


def _reduced(
    grammar: Syntax, rules: _Rules, chords: Sequence[Chord], annotations: Sequence[Annotation], strict: bool
) -> list[_Stack]:
    """Each stack that the last chord can leave."""
    stacks: list[_Stack] = []
    for index, (chord, annotation) in enumerate(zip(chords, annotations, strict=True)):
        try:
            signs = grammar.signs(annotation.entry, chord)
        except CombinationError as error:
            raise AnnotationError(str(error), index) from None
        below: Sequence[_Stack | None] = stacks or (None,)
        stacks = _shallowest(_push(stack, sign, index, rules.plain) for stack in below for sign in signs)
        for _ in range(annotation.closes):
            if closed := [found for stack in stacks if (found := _close(stack, rules))]:
                stacks = _shallowest(closed)
            elif strict:
                raise AnnotationError(_why_not_closed(stacks[0]), index)
        if annotation.opens:
            stacks = [stack._replace(marked=True) for stack in stacks]
    return stacks


def _combine(rules: Sequence[Rule], left: Sign, right: Sign) -> Sign | None:
    for rule in rules:
        if (rule.form.left, rule.form.right) == (left.category.kind, right.category.kind):
            applies, category = rule.infer((left.category, right.category))
            if applies:
                return Sign.combined(rule, left, right, category)
    return None


def _push(stack: _Stack | None, sign: Sign, end: int, rules: Sequence[Rule]) -> _Stack:
    while stack is not None and not stack.marked and (reduced := _combine(rules, stack.sign, sign)):
        stack, sign = stack.below, reduced
    return _Stack(sign, end, stack, stack.depth + 1 if stack else 1)


def _shallowest(candidates: Iterable[_Stack]) -> list[_Stack]:
    """Where an entry has several categories each is tried, until a neighbour reduces only some of them."""
    stacks = list(candidates)
    depth = min(stack.depth for stack in stacks)
    return list({stack.sign.category: stack for stack in stacks if stack.depth == depth}.values())


def _close(top: _Stack, rules: _Rules) -> _Stack | None:
    """Coordinate the sign on top with the conjunct before its bracket."""
    if top.below and top.below.marked:
        for rest, first in _first_conjuncts(top.below, rules.plain):
            if sign := _combine(rules.coordinations, first, top.sign):
                return _push(rest, sign, top.end, rules.plain)
    return None


def _first_conjuncts(marked: _Stack, plain: Sequence[Rule]) -> Iterator[tuple[_Stack | None, Sign]]:
    """Nothing marks where a first conjunct starts. It is the whole of a sign if it can be, or else an end of it.

    Each comes with the stack of what lies before it.
    """
    yield marked.below, marked.sign
    rest, end = marked.sign, None
    while isinstance(rest.origin, Rule) and not rest.origin.coordinates:
        rest, last = rest.parts
        end = _combine(plain, last, end) if end else last
        if end is None:
            return
        yield marked._replace(sign=rest, end=marked.end - end.length, marked=False), end


def _why_not_closed(top: _Stack) -> str:
    below = top.below
    if below is None or not any(stack.marked for stack in _levels(below)):
        return "this bracket closes no conjunct"
    verb = "coordinates" if below.marked else "joins, inside the conjunct that ends here,"
    return f"no combinator {verb} {below.sign.category} and {top.sign.category}"


def _levels(top: _Stack) -> list[_Stack]:
    """The stack from the bottom up."""
    stacks = [top]
    while below := stacks[-1].below:
        stacks.append(below)
    return stacks[::-1]


def _diagnose(top: _Stack) -> AnnotationError:
    """The first place where reduction stuck."""
    stack, *later = _levels(top)
    finished = stack.sign.category.kind == ATOMIC and not stack.marked
    if finished and later and later[0].sign.category.kind != ATOMIC:  # the fault lies in what follows
        stack, *later = later
    category = stack.sign.category
    if stack.marked:
        return AnnotationError("the conjunct that follows is never closed", stack.end)
    if category.kind == BACKWARD:
        return AnnotationError(f"it needs {category.second} before it", stack.end + 1 - stack.sign.length)
    if not later:
        return AnnotationError(f"the tune ends while {category.second} is still awaited", stack.end)
    hint = " (if it resolves later, bracket the conjunct between)" if category.cadential else ""
    return AnnotationError(f"no combinator joins {category} to what follows, {later[0].sign.category}{hint}", stack.end)
