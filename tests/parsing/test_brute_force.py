"""Without pruning, the chart holds exactly the readings that enumeration finds, each once."""

import warnings

import numpy as np
import pytest
from support import ELISION, TWO_STEPS, all_readings, edited, reading, without

import jazzhmm
from jazzhmm.ccg.loader import parse_grammar
from jazzhmm.options import ParserOptions
from jazzhmm.parsing.cky import parse
from jazzhmm.parsing.lattice import Lattice

EXACT = ParserOptions(ratio=np.inf, beam=0, threshold=0)


def random_lattice(grammar, bundled, seed):
    """Up to six chords from a real tune. Entries chosen at random seldom combine, so each chord has its
    annotated entry and two from among the commonest beside one from all that fit.
    """
    rng = np.random.default_rng(seed)
    names, n, tune = tuple(grammar.entries), rng.integers(1, 7), bundled[rng.integers(len(bundled))]
    start = rng.integers(len(tune.entries) - n)
    chords = tune.chart.chords[start : start + n]
    probabilities = np.zeros((n, len(names)))
    for row, chord, entry in zip(probabilities, chords, tune.entries[start:], strict=False):
        drawn = [entry, *rng.choice(["Ton", "Dom", "Ton-Rep", "Dom-Rep", "Dom-tritone"], 2)]
        fitting = [name for name in names if chord.quality in grammar.entries[name].qualities]
        for name in [rng.choice(fitting), *(name for name in drawn if name in fitting)]:
            row[names.index(name)] = rng.uniform(0.1, 1)
    pairs, coordinations = rng.normal(size=(2, n - 1, len(names), len(names)))
    return Lattice(tuple(chords), names, probabilities, rng.normal(size=probabilities.shape), pairs, coordinations)


def check(grammar, lattice, unique=True):
    readings, found = all_readings(grammar, lattice), parse(grammar, lattice, EXACT)
    if not readings:
        assert found.sign is None
        return 0
    assert found.score == pytest.approx(max(readings.values()))
    assert readings[reading(found.sign)] == pytest.approx(found.score)
    if unique:
        assert found.total == pytest.approx(np.logaddexp.reduce(list(readings.values())))
    return len(readings)


def test_random_lattices(grammar, bundled):
    counts = [check(grammar, random_lattice(grammar, bundled, seed)) for seed in range(200)]
    assert 0 in counts
    assert sum(count > 1 for count in counts) > 40


@pytest.mark.parametrize(
    ("chords", "entries"),
    [
        ("G7 G7 G7 G7 G7 C", "Dom Dom-Rep Ton Ton-Rep"),
        ("A7 D7 D7 G7 D7 D7 G7 C", "Dom Dom-Rep Ton"),
        ("G7 D7 A7 D7 G7 D7 G7 C", "Dom Ton"),
        ("G7 C7 G7 C7 F7 C7 F7 Bb", "Dom Ton"),
        ("C F F C F C", "Ton Ton-Rep Colour-IVb Colour-IVf Subdom"),
    ],
)
def test_lattices_dense_in_coordination(grammar, chords, entries):
    chart = jazzhmm.readers.as_chart(chords)
    assert check(grammar, Lattice.of(chart.chords, [dict.fromkeys(entries.split(), 1)] * len(chart.chords))) > 3


EDITS = {
    **{name: lambda name=name: parse_grammar(without(name)) for name in jazzhmm.load_grammar().combinators},
    "new entry": lambda: edited(new=TWO_STEPS),
    "new combinator": lambda: edited(new=ELISION),
    "narrower coordination": lambda: edited("function(W) = function(Y)", "root(W) = root(Y)"),
    "narrower development": lambda: edited("a ++ b", "a ++ b if not root(W) = root(Y)"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_grammar_loses_no_reading(edit, bundled):
    with warnings.catch_warnings(action="ignore"):
        grammar = EDITS[edit]()
        assert sum(check(grammar, random_lattice(grammar, bundled, seed), unique=False) for seed in range(20)) > 0
