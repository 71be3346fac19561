"""Trying naming rules alone: typed chords in a given key, with no model and no parser."""

import re
from typing import NamedTuple

from jazzhmm.ccg.categories import FUNCTION_BITS
from jazzhmm.ccg.examples import Example
from jazzhmm.ccg.syntax import Syntax
from jazzhmm.errors import CombinationError, GrammarError, JazzError, counted, quoted, suggestion
from jazzhmm.music.classes import heard_chart
from jazzhmm.music.key import read_key
from jazzhmm.naming.passage import Passage, harmonies_of
from jazzhmm.naming.rules import Naming
from jazzhmm.readers import as_chart

_MARKED = re.compile(r"([^\[\]]*)\[([^\[\]\s]+)\]([^\[\]]*)")


class NamedChord(NamedTuple):
    """What the rules say of a chord. `rule` is the name of the one that fits it first."""

    symbol: str
    rule: str
    numeral: str
    device: str
    role: str
    scale: str


def name_chords(grammar: Syntax, naming: Naming, chords: str, key: str, parsed: str) -> list[NamedChord]:
    """One for each chord that sounds."""
    chart, home = as_chart(chords), read_key(key)
    labels = parsed.split() or ["_"] * len(chart.chords)
    if len(labels) != len(chart.chords):
        raise CombinationError(f"{counted(len(labels), 'entry')} for {counted(len(chart.chords), 'chord')}")
    harmonies = harmonies_of(heard_chart(chart, naming.hearings), [_parsed(grammar, label) for label in labels])
    passage = Passage(harmonies, range(len(harmonies)), home)
    found = []
    for place, harmony in enumerate(harmonies):
        name = naming.name(passage, place)
        numeral, role, scale = naming.wording(name, passage, place)
        for chord in chart.chords[harmony.start : harmony.stop]:
            if chord.root is not None:
                found.append(NamedChord(chord.symbol, name.rule.name, numeral, name.rule.device, role, scale.name))
    return found


def _parsed(grammar: Syntax, label: str) -> tuple[str, ...]:
    if label in grammar.entries:
        entry = grammar.entries[label]
        functions = [name for name, bit in FUNCTION_BITS.items() if bit == entry.categories[0].first.functions]
        return label, entry.base, *functions
    if label not in (*FUNCTION_BITS, "_"):
        raise CombinationError(f"{quoted(label)} is not T, D, S, _ or an entry{suggestion(label, grammar.entries)}")
    return (label,)


def verify_name(grammar: Syntax, naming: Naming, example: Example) -> None:
    """An example gives a numeral, and perhaps a scale after a comma. One that fails is not named by its rule."""
    place = f"{grammar.source}:{example.line}: the example {quoted(example.chords)}"
    try:
        marked = _MARKED.fullmatch(example.chords)
        if not marked:
            raise CombinationError("put square brackets round the one chord that it names")
        before, chord, after = marked.groups()
        index = len(as_chart(before + chord).sounding) - 1
        named = name_chords(grammar, naming, before + chord + after, example.key, example.entries)[index]
    except JazzError as error:
        raise GrammarError(f"{place} cannot be tried: {error}") from None
    under_rule = any(rule.line == example.subject_line for rule in grammar.naming.rules)
    if example.gives is None:
        if not under_rule:
            raise GrammarError(
                f"{place} cannot be tried: one that fails stands under the naming rule that must not fit"
            )
        if named.rule == example.subject:
            raise GrammarError(f"{place} must fail, but {named.rule} names it {named.numeral}")
        return
    wanted = [part.strip() for part in example.gives.split(",")]
    if wanted != (found := [named.numeral, named.scale][: len(wanted)]):
        raise GrammarError(f"{place} gives {', '.join(found)} by the rule {named.rule}, not {example.gives}")
    if under_rule and named.rule != example.subject:
        raise GrammarError(f"{place} is named by {named.rule}, not by {example.subject}, which it stands under")
