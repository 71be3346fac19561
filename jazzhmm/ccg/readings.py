"""A reading of a tune: an entry for each chord, and brackets round its later conjuncts."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from jazzhmm.ccg.annotations import Annotation, derive
from jazzhmm.ccg.forms import AND, CLOSE, OPEN, Step
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.ccg.lexicon import Entry
from jazzhmm.ccg.paths import Interpretation, interpret
from jazzhmm.ccg.rules import Rule
from jazzhmm.ccg.signs import Sign
from jazzhmm.music.chords import Chord


@dataclass(frozen=True)
class Reading:
    """It has its derivation as `sign`, or needs none, as its grammar only puts meanings end to end.

    In that case `target` is the silent tonic of an open ending.
    """

    grammar: Grammar = field(compare=False)
    chords: tuple[Chord, ...]
    annotations: tuple[Annotation, ...]
    target: Sign | None = field(default=None, compare=False, repr=False)
    sign: Sign | None = field(default=None, compare=False, repr=False)

    @classmethod
    def derived(cls, grammar: Grammar, chords: Sequence[Chord], sign: Sign) -> "Reading":
        """The reading that a derivation gives."""
        closes, opens = [0] * len(chords), [False] * len(chords)
        last = len(chords) - 1  # the last chord of the node at hand, as nodes come from right to left
        for node in sign.nodes():
            if isinstance(node.origin, Rule) and node.origin.coordinates:
                closes[last] += 1
                opens[last - node.parts[1].length] = True
            elif isinstance(node.origin, Entry):
                last -= 1
        annotations = tuple(map(Annotation, (entry.name for entry in sign.entries()), closes, opens))
        return cls(grammar, tuple(chords), annotations, sign=sign)

    @property
    def derivation(self) -> Sign:
        return self.sign or derive(self.grammar, self.chords, self.annotations)

    def interpret(self, places: Sequence[int]) -> Interpretation:
        """The path and the dependencies, with each chord named by its place in some larger chart."""
        if self.sign:
            places = [*places, 0]  # a silent target has none
            return interpret([(name, places[i], pitch, rest) for name, i, pitch, rest in self.sign.meaning.steps()])
        steps: list[tuple[str, int, int, int]] = []
        entries = self.grammar.entries
        for place, chord, (entry, closes, opens) in zip(places, self.chords, self.annotations, strict=True):
            for name, _, pitch, _ in entries[entry].steps[chord.root or 0]:
                steps.append((name, place, pitch, 0))
            if closes:
                steps += [Step(CLOSE)] * closes
            if opens:
                steps += Step(OPEN), Step(AND)
        return interpret(steps + self.target.meaning.steps() if self.target else steps)
