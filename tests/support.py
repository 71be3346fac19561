"""Helpers and oracles that several test files share."""

import re
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

import jazzhmm
from jazzhmm.ccg.categories import ATOMIC
from jazzhmm.ccg.loader import parse_grammar
from jazzhmm.ccg.signs import Sign
from jazzhmm.corpora import read_corpus
from jazzhmm.music.chords import plain_chord
from jazzhmm.music.pitch import NOTE_NAMES
from jazzhmm.music.space import Dependency, Point, pitch_at
from jazzhmm.parsing.lattice import Lattice
from jazzhmm.readers import as_chart

ROOT = Path(__file__).parent.parent

TWO_STEPS = """
class sus = sus, sus7
entry Sus on sus "a suspended dominant, standing for a whole II-V"
      V:D /c IV:D|T : λx. leftonto(leftonto(x))
"""

ELISION = """
combinator elision "a cadence skips its last dominant"
      W /c X : f     Y-Z : a
      ---------------------- >E
        W-Z : f(leftonto(a))     if root(X) = root(Y) + V and function(Y) = T
"""


def without(combinator):
    """The packaged grammar's text, less one combinator."""
    pattern = rf"^combinator {combinator} .*?(?=^combinator|^# 5)"
    text, count = re.subn(pattern, "", jazzhmm.load_grammar().text, flags=re.M | re.S)
    assert count == 1
    return text


def edited(old="", new=""):
    """The packaged grammar with one piece of text replaced, or with `new` at its end."""
    text = jazzhmm.load_grammar().text
    assert not old or text.count(old) == 1
    return parse_grammar(text.replace(old, new) if old else text + new)


def tune(chords, entries):
    return read_corpus(f"title: Test\n{chords}\n{entries}\n")[0]


def lattice_of(chords, entries):
    """A lattice with one entry for each chord."""
    return Lattice.of(as_chart(chords).chords, [{entry: 1} for entry in entries.split()])


def transposed(chart, semitones):
    return replace(chart, chords=tuple(plain_chord((c.root + semitones) % 12, c.quality) for c in chart.chords))


def heads(sign):
    return {dependency.dependent: dependency.head for dependency in sign.interpret().dependencies}


def points(rows):
    """A path as the outside data writes it."""
    return tuple(Point(row["x"], row["y"], row["function"], row["chord_index"]) for row in rows or ())


def dependencies(rows):
    def label(text):
        return NOTE_NAMES[pitch_at(*map(int, text[1:-1].split(",")))] if text.startswith("<") else text

    return tuple(Dependency(row["dependent"], row["head"], label(row["label"])) for row in rows or ())


def reading(sign):
    return tuple(entry.name for entry in sign.entries()), sign.interpret().dependencies


def all_readings(grammar, lattice):
    """Each reading's score, from every bracketing of every choice of entries. It uses no table or normal form."""
    n, size = lattice.scores.shape
    pairs, coordinations = (np.broadcast_to(s, (n - 1, size, size)) for s in (lattice.pairs, lattice.coordinations))

    @cache
    def derivations(start, columns):
        if len(columns) == 1:
            signs = grammar.signs(lattice.entries[columns[0]], lattice.chords[start])
            return [(sign, lattice.scores[start, columns[0]]) for sign in signs]
        found = []
        for k in range(1, len(columns)):
            join = start + k - 1, columns[k - 1], columns[k]
            halves = derivations(start, columns[:k]), derivations(start + k, columns[k:])
            for (left, a), (right, b), rule in product(*halves, grammar.combinators.values()):
                applies, category = rule.infer((left.category, right.category))
                if applies:
                    score = a + b + pairs[join] + rule.coordinates * coordinations[join]
                    found.append((Sign.combined(rule, left, right, category), score))
        return found

    choices = product(*(np.flatnonzero(row).tolist() for row in lattice.probabilities))
    return {
        reading(sign): score
        for columns in choices
        for sign, score in derivations(0, columns)
        if sign.category.kind == ATOMIC
    }
