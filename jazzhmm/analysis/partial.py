"""The derivation of some chords or, if they have none, its largest pieces and what keeps them apart."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from jazzhmm.analysis.pins import Pins
from jazzhmm.analysis.systems import keyed, tag_by_scorer
from jazzhmm.ccg.annotations import Annotation, AnnotationError, derive, partial_derivation, read_annotations
from jazzhmm.ccg.categories import ATOMIC, BACKWARD, FORWARD, FUNCTION_BITS
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.ccg.signs import Sign
from jazzhmm.errors import CombinationError
from jazzhmm.jit import FEW_CHORDS, interpreted
from jazzhmm.models.storage import model_to_use
from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import Chord
from jazzhmm.music.classes import heard_chords
from jazzhmm.parsing.lattice import Lattice
from jazzhmm.parsing.parser import parse

FREE = ("_", "?")
MAX_CHORDS = 200  # in a tune that must be searched for pieces
_PATIENCE = 24  # a stretch is given up once so many more chords have not made it parse


class PartialParse(NamedTuple):
    """Signs side by side over `chords`. A full parse is one sign with no `mismatches`."""

    chords: Sequence[Chord]
    signs: list[Sign]
    mismatches: list[str]
    warnings: tuple[str, ...] = ()


def partial_parse(chart: Chart, grammar: Grammar, entries: str = "") -> PartialParse:
    """`entries` has a word for each chord that sounds: an entry, a function, or `_` to leave it to the packaged model.

    Where every word is an entry, they may have a corpus's brackets.
    """
    chords = [chord for chord in heard_chords(chart.chords, grammar.names.hearings) if chord.root is not None]
    stated = read_annotations(entries or "_ " * len(chords), len(chords))
    pins = {index: label for index, (label, _, _) in zip(chart.sounding, stated, strict=True) if label not in FREE}
    if any(closes or opens for _, closes, opens in stated):
        if any(label in (*FREE, *FUNCTION_BITS) for label, _, _ in stated):
            raise CombinationError("brackets need an entry for every chord")
        return _reduced(grammar, chords, stated)
    with suppress(AnnotationError):
        return PartialParse(chords, [derive(grammar, chords, stated)], [])
    return _parsed(chart, grammar, pins)


def _parsed(chart: Chart, grammar: Grammar, pins: Pins) -> PartialParse:
    model = model_to_use(None, grammar)
    with interpreted(len(chart.chords) <= FEW_CHORDS):
        lattice = tag_by_scorer(keyed(chart, "best", model), model, pins).lattice
        found = parse(grammar, lattice)
    warnings = model.mismatches + found.warnings
    if found.sign:
        return PartialParse(lattice.chords, [found.sign], [], warnings)

    if len(lattice.chords) > MAX_CHORDS:
        raise CombinationError(f"there is no full parse, and pieces are found only for up to {MAX_CHORDS} chords")
    annotations: list[Annotation] = []
    while len(annotations) < len(lattice.chords):
        annotations += _longest(grammar, lattice, len(annotations))
    return _reduced(grammar, lattice.chords, annotations)._replace(warnings=warnings)


def _longest(grammar: Grammar, lattice: Lattice, start: int) -> Sequence[Annotation]:
    """The best reading of the longest stretch from `start` that parses, or else that chord's best entry."""
    chord, (ranked,) = lattice.chords[start], lattice.stretch(start, start + 1).ranked()
    fitting = [name for name, _ in ranked if chord in grammar.entries[name].chords]
    if not fitting:
        raise CombinationError(f"no entry of the grammar takes {chord.symbol}, a chord of type {chord.quality}")
    found: Sequence[Annotation] = [Annotation(fitting[0])]
    for stop in range(start + 1, len(lattice.chords) + 1):
        if stop - start > len(found) + _PATIENCE:
            break
        if candidates := parse(grammar, lattice.stretch(start, stop)).candidates:
            found = candidates[0].reading.annotations
    return found


def _reduced(grammar: Grammar, chords: Sequence[Chord], annotations: Sequence[Annotation]) -> PartialParse:
    try:
        return PartialParse(chords, [derive(grammar, chords, annotations)], [])
    except AnnotationError as error:
        cause = f"at chord {error.chord + 1}, {error}"
    signs = partial_derivation(grammar, chords, annotations)
    return PartialParse(chords, signs, list(_mismatches(grammar, signs)) or [cause])


def _mismatches(grammar: Grammar, signs: Sequence[Sign]) -> Iterator[str]:
    """A finished piece is not said to clash with an unfinished one that follows, whose own fault comes next."""
    categories = [sign.category for sign in signs]
    if categories[0].kind == BACKWARD:
        yield f"piece 1 needs {categories[0].second} before it"
    for number, pair in enumerate(pairwise(categories), 1):
        kinds = [category.kind for category in pair]
        reasons = [
            f"{name}: {'the brackets do not allow it' if rule.infer(pair)[0] else rule.objection(pair)}"
            for name, rule in grammar.combinators.items()
            if [rule.form.left, rule.form.right] == kinds
        ]
        if reasons or kinds != [ATOMIC, FORWARD]:
            clash = f"piece {number}, {pair[0]}, does not join piece {number + 1}, {pair[1]}"
            yield "\n  ".join([clash, *(reasons or ["no combinator takes categories of these two forms"])])
    if categories[-1].kind == FORWARD:
        yield f"the chords end while piece {len(signs)} awaits {categories[-1].second}"
