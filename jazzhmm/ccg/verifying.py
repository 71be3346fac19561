"""Running a grammar's examples. Every derivation of the stated entries and brackets is tried, with no model."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from jazzhmm.ccg.annotations import Annotation, AnnotationError, derive, read_annotations
from jazzhmm.ccg.categories import ATOMIC
from jazzhmm.ccg.examples import Example
from jazzhmm.ccg.signs import Sign
from jazzhmm.ccg.syntax import Syntax
from jazzhmm.errors import CombinationError, GrammarError, JazzError, quoted
from jazzhmm.music.chords import Chord
from jazzhmm.music.classes import Hearing, heard_chords
from jazzhmm.music.pitch import NOTE_NAMES, pitch_class
from jazzhmm.music.space import pitch_at
from jazzhmm.readers.symbols import read_chord
from jazzhmm.readers.text.words import symbols_in

MAX_CHORDS = 16
MAX_SIGNS = 50

Span = tuple[int, int]


class NoDerivationError(GrammarError):
    """An example lacks the derivation that it states."""


def verify(grammar: Syntax, example: Example, hearings: Sequence[Hearing]) -> None:
    place = f"{grammar.source}:{example.line}: the example {quoted(example.chords)}"
    try:
        chords = heard_chords([*map(read_chord, symbols_in(example.chords.replace("|", " ")))], hearings)
        if not 0 < len(chords) <= MAX_CHORDS:
            raise CombinationError(f"an example has from 1 to {MAX_CHORDS} chords")
        annotations = read_annotations(example.entries, len(chords))
        signs = list(_derivations(grammar, chords, annotations, example.subject_line))
    except JazzError as error:
        raise GrammarError(f"{place} cannot be tried: {error}") from None
    finished = [sign for sign in signs if sign.category.kind == ATOMIC]
    if example.gives is None:
        if finished:
            raise GrammarError(f"{place} must fail, but gives {_outcome(finished[0])}")
    elif not (right := [sign for sign in signs if _matches(example.gives, _outcome(sign))]):
        if found := signs if re.search(r"[/\\]", example.gives) else finished:
            raise GrammarError(f"{place} gives {_outcome(found[0])}, not {example.gives}")
        raise NoDerivationError(f"{place} does not derive{_cause(grammar, chords, annotations)}")
    elif example.subject and not any(_uses(sign, example.subject_line) for sign in right):
        raise GrammarError(f"{place} does not use {example.subject}, which it stands under")


def _outcome(sign: Sign) -> str:
    """The path of a finished passage, and the category of any other."""
    if sign.category.kind != ATOMIC:
        return str(sign.category)
    return " ".join(
        f"{NOTE_NAMES[pitch_at(x, y)]}:{function}@{chord}" for x, y, function, chord in sign.interpret().path
    )


def _matches(stated: str, outcome: str) -> bool:
    """Notes may be spelt either way, and a point need not name its chord."""
    wanted = (
        re.sub(r"[A-G][b#♭♯]?(?=:)", lambda note: NOTE_NAMES[pitch_class(note[0])], stated).replace(",", " ").split()
    )
    found = outcome.split()
    return len(wanted) == len(found) and all(a in (b, b.partition("@")[0]) for a, b in zip(wanted, found, strict=True))


def _uses(sign: Sign, line: int) -> bool:
    return any(node.origin.line == line for node in sign.nodes())


def _cause(grammar: Syntax, chords: Sequence[Chord], annotations: Sequence[Annotation]) -> str:
    try:
        derive(grammar, chords, annotations)
    except AnnotationError as error:
        return f" at {chords[error.chord].symbol}: {error}"
    return ""


def _conjuncts(annotations: Sequence[Annotation]) -> set[Span]:
    """Where each pair of brackets starts and stops."""
    found, opened = set(), list[int]()
    for stop, (_, closes, opens) in enumerate(annotations, 1):
        if closes > len(opened):
            raise CombinationError("a bracket closes no conjunct")
        found |= {(opened.pop(), stop) for _ in range(closes)}
        if opens:
            opened.append(stop)
    if opened:
        raise CombinationError("a bracket is never closed")
    return found


def _derivations(grammar: Syntax, chords: Sequence[Chord], labels: Sequence[Annotation], line: int) -> Iterator[Sign]:
    """The signs over all the chords, and over those and a silent tonic. Each is given with and without `line`."""
    conjuncts, size = _conjuncts(labels), len(chords)
    cells = {(size, size + 1): grammar.targets[chords[-1].root or 0].get(labels[-1].entry, [])}
    for start, (chord, label) in enumerate(zip(chords, labels, strict=True)):
        fits = label.entry not in grammar.entries or chord in grammar.entries[label.entry].chords
        cells[start, start + 1] = grammar.signs(label.entry, chord) if fits else []

    def combinations(start: int, stop: int) -> Iterable[Sign]:
        for middle, rule in product(range(start + 1, stop), grammar.combinators.values()):
            fits_brackets = (middle, stop) in conjuncts if rule.coordinates else not labels[middle - 1].opens
            if fits_brackets:
                for left, right in product(cells[start, middle], cells[middle, stop]):
                    applies, category = rule.infer((left.category, right.category))
                    if applies:
                        yield Sign.combined(rule, left, right, category)

    for stop in range(2, size + 2):
        for start in reversed(range(stop - 1)):
            distinct = {(repr(sign), _uses(sign, line)): sign for sign in combinations(start, stop)}
            if len(distinct) > MAX_SIGNS:
                raise CombinationError(f"some of its chords combine in more than the limit of {MAX_SIGNS} ways")
            cells[start, stop] = list(distinct.values())
    yield from (*cells[0, size], *cells[0, size + 1])
