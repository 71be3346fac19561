"""What a grammar holds, with how often a corpus uses each part."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from jazzhmm.ccg.categories import in_numerals
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.corpora.annotated import AnnotatedTune
from jazzhmm.errors import CorpusError, counted
from jazzhmm.writers.terminal import printable, table

T = TypeVar("T")


def write_inventory(grammar: Grammar, tunes: Sequence[AnnotatedTune], corpus: str) -> Iterator[str]:
    """Entries are counted in all annotations, and combinators and endings in the tunes that derive."""
    tunes = [tune.in_terms_of(grammar) for tune in tunes]
    annotated = [Counter(tune.entries) for tune in tunes]
    derived = []
    for tune in tunes:
        with suppress(CorpusError):
            derived.append(Counter(id(node.origin) for node in tune.derive(grammar).nodes()))

    entries = [
        [
            name,
            *_use(name, annotated),
            ", ".join(entry.classes),
            in_numerals(" or ".join(map(str, entry.categories))),
            in_numerals(str(entry.forms[0])) + _weight(entry.weight),
            entry.description,
        ]
        for name, entry in grammar.entries.items()
    ]
    combinators = [
        [name, *_use(id(rule), derived), rule.label + _weight(rule.weight), rule.description]
        for name, rule in grammar.combinators.items()
    ]
    endings = [[end.name, *_use(id(end), derived), end.description] for end in grammar.endings]

    lines = [printable(f"Grammar: {grammar.source}"), printable(f"Corpus: {corpus}, {counted(len(tunes), 'tune')}")]
    if broken := len(tunes) - len(derived):
        lines[-1] += f", of which {broken} cannot be derived; `jazzhmm corpus check` names them"
    for (noun, *columns), rows in (
        (["entry", "classes", "category", "meaning"], entries),
        (["combinator", "label"], combinators),
        (["ending"], endings),
    ):
        if rows:
            lines += "", *table([[noun, "uses", "tunes", *columns, "description"], *rows], right=(1, 2))
    if rules := grammar.naming.rules:
        rows = [[rule.name, f"{rule.head}/x" if rule.head else "degree", rule.device, rule.role] for rule in rules]
        lines += "", *table([["naming rule", "numeral", "device", "role"], *rows])
    return (f"{line}\n" for line in lines)


def _use(part: T, tunes: Sequence[Counter[T]]) -> list[str]:
    """How often a part is used in all, and in how many of the tunes."""
    counts = [tune[part] for tune in tunes]
    return [f"{sum(counts):,}", f"{sum(map(bool, counts)):,}"]


def _weight(weight: float | None) -> str:
    return f" weight {weight:g}" if weight else ""
