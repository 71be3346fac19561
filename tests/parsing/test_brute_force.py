"""Without pruning, each engine holds exactly the readings that enumeration finds, each once."""

import re
from dataclasses import replace

import numpy as np
import pytest
from support import (
    ELISION,
    PRE,
    RETROGRESSION,
    TWO_STEPS,
    all_readings,
    dense_lattice,
    edited,
    random_lattice,
    reading,
    without,
)

import jazzhmm
from jazzhmm.ccg.grammar import parse_grammar
from jazzhmm.jit import interpreted
from jazzhmm.models.crf.facts import observe
from jazzhmm.music.runs import Outline
from jazzhmm.options import ParserOptions
from jazzhmm.parsing import parse
from jazzhmm.parsing.cky.forest import Forest
from jazzhmm.parsing.parser import fill_chart
from jazzhmm.parsing.results import NoParseError
from jazzhmm.parsing.trellis import Trellis

EXACT = ParserOptions(ratio=np.inf, beam=0, threshold=0)


def named(found):
    return tuple(a.entry for a in found.annotations), found.interpret(range(len(found.chords))).dependencies


def scores_of(lattice, readings):
    arrays, _ = lattice.arrays
    return {name: sum(getattr(arrays, array)[index] for array, index in uses) for name, uses in readings.items()}


def check_best(found, scores, unique):
    assert (found.sign is None) == (not scores)
    if scores:
        assert found.score == pytest.approx(max(scores.values()))
        assert scores[reading(found.sign)] == pytest.approx(found.score)
    if scores and unique:
        assert found.total == pytest.approx(np.logaddexp.reduce(list(scores.values())))


def check_chart(chart, lattice, readings):
    """Its sum, its gradient, its marginals and all its readings in order."""
    scores = scores_of(lattice, readings)
    assert chart.total == pytest.approx(np.logaddexp.reduce(list(scores.values())), abs=1e-11)

    ranked = list(chart.ranked(len(readings) + 1))
    assert [score for _, score in ranked] == pytest.approx(sorted(scores.values(), reverse=True))
    assert {named(found): score for found, score in ranked} == pytest.approx(scores)
    assert [reading(found.derivation) for found, _ in ranked] == [named(found) for found, _ in ranked]

    expected, counts = lattice.arrays[0].zeros(), lattice.arrays[0].zeros()
    marginals = np.zeros((*lattice.scores.shape, 2))
    for name, uses in readings.items():
        probability = np.exp(scores[name] - chart.total)
        opens = {index[0] for array, index in uses if array == "events" and index[1] == 0}
        for array, index in uses:
            getattr(expected, array)[index] += probability
            if array == "entries":
                marginals[*index, int(index[0] in opens)] += probability
    chart.add_expectations(counts)
    assert all(np.allclose(found, wanted, atol=1e-9) for found, wanted in zip(counts, expected, strict=True))
    assert np.allclose(chart.marginals(), marginals, atol=1e-9)


def check(grammar, lattice):
    every = all_readings(grammar, lattice)
    shallow = {name: uses for name, (uses, depth) in every.items() if depth <= 2}
    unique = not grammar.tables.warnings
    everything = scores_of(lattice, {name: uses for name, (uses, _) in every.items()})
    check_best(parse(grammar, lattice, EXACT, adaptive=True), everything, unique)

    found = parse(grammar, lattice, EXACT, top=3)
    check_best(found, scores_of(lattice, shallow), unique or not grammar.moves.misfits)
    assert len({named(each.reading) for each in found.candidates}) == len(found.candidates) == min(len(shallow), 3)
    if shallow and unique:
        check_chart(Forest.of(grammar, lattice, EXACT), lattice, shallow)
    if shallow and not grammar.moves.misfits:
        check_chart(Trellis(grammar, lattice), lattice, shallow)
        with interpreted():  # the numpy twins
            check_chart(Trellis(grammar, lattice), lattice, shallow)
    elif not grammar.moves.misfits:
        with interpreted(), pytest.raises(NoParseError):
            Trellis(grammar, lattice)
    return len(every)


@pytest.mark.slow
def test_random_lattices(grammar, bundled):
    counts = [check(grammar, random_lattice(grammar, bundled, seed)) for seed in range(200)]
    assert 0 in counts
    assert sum(count > 1 for count in counts) > 40


@pytest.mark.sample
@pytest.mark.parametrize(
    ("chords", "entries"),
    [
        ("G7 G7 G7 G7 G7 C", "Dom Dom-Rep Ton Ton-Rep"),
        ("A7 D7 D7 G7 D7 D7 G7 C", "Dom Dom-Rep Ton"),
        ("G7 D7 A7 D7 G7 D7 G7 C", "Dom Ton"),
        ("G7 C7 G7 C7 F7 C7 F7 Bb", "Dom Ton"),
        ("G7 Fm D7 G7 C7", "Dom Dom-IVm Ton"),
        ("F C7 F G7 F C", "Subdom Subdom-Rep Dom Ton"),
        ("C F F C F C", "Ton Ton-Rep Colour-IVb Colour-IVf Subdom"),
    ],
)
def test_lattices_dense_in_coordination(grammar, chords, entries):
    assert check(grammar, dense_lattice(grammar, chords, entries)) > 3


TEXT = jazzhmm.load_grammar().text
OTHER_HALF = 'combinator rest "" U-W : a  Y-Z : b --- +R U-Z : a ++ b if not root(U) = root(Z)'
EDITS = {
    **{name: lambda name=name: parse_grammar(without(name)) for name in jazzhmm.load_grammar().combinators},
    "new entry": lambda: edited(new=TWO_STEPS),
    "new combinator": lambda: edited(new=ELISION),
    "no open ending": lambda: edited("      W /c X\n", "      W /c X if function(W) = T\n"),
    "any two functions conjoin": lambda: edited(" and function(W) = function(Y)", ""),
    "a subdominant leads to a dominant": lambda: edited(new='entry Pre on maj "" I:S /c II:D : λx. rightonto(x)'),
    "a backward entry adds a point": lambda: edited(new='entry Echo on maj "" I:T \\ I:T : λx. x ++ [I]'),
    "application into a subdominant": lambda: edited(
        "W–Z : f(a)                    if X admits Y", "W–Z : f(a) if root(X) = root(Y)"
    ),
    "narrower coordination": lambda: edited("function(W) = function(Y)", "root(W) = root(Y)"),
    "a dominant falls back": lambda: edited(new=RETROGRESSION),
    "elision, less one preference": lambda: parse_grammar(re.sub(r"prefer  a \+ \(b \+ c.*", "", TEXT) + ELISION),
    "elision, with no preferences": lambda: parse_grammar(re.sub(r"(?m)^prefer.*", "", TEXT) + ELISION),
    "IV before V": lambda: edited(new=PRE),
    "IV before V, and elision": lambda: edited(new=PRE + ELISION),
    "two new combinators": lambda: edited(new=RETROGRESSION + ELISION),
    "a weighted coordination": lambda: edited("and g ends cadential", "and g ends cadential weight 2"),
    "a weighted development": lambda: edited("a ++ b", "a ++ b weight 2"),
    "development in two halves": lambda: edited("a ++ b", f"a ++ b if root(U) = root(Z) {OTHER_HALF}"),
    "narrower development": lambda: edited("a ++ b", "a ++ b if not root(W) = root(Y)"),
}
CHANGING = "combinator coordination (a cadence changes its function on the way)"
MISFITS = {
    "forward-composition": "combinator coordination (composition does not build every conjunct)",
    "new combinator": "combinator elision",
    "a subdominant leads to a dominant": CHANGING,
    "a backward entry adds a point": "entry Echo",
    "application into a subdominant": "combinator coordination (composition does not build every conjunct)",
    "narrower coordination": "combinator coordination",
    "a dominant falls back": CHANGING,
    "IV before V": CHANGING,
    "IV before V, and elision": "combinator elision",
    "elision, less one preference": "combinator elision",
    "elision, with no preferences": "combinator elision",
    "two new combinators": "combinator elision",
    "a weighted development": "the weight of combinator development",
}
# Under these the preferences leave several derivations of some readings, and the parser says so.
AMBIGUOUS = {*jazzhmm.load_grammar().combinators, "application into a subdominant", "narrower coordination"}
DENSE = [
    ("F G7 F C", "Subdom Dom Ton Colour-IVb Pre Echo"),
    ("F C7 G7 C7 C7 F", "Pre Dom Dom-Rep Ton"),
    ("F G7 G7 C C", "Pre Dom Ton Echo"),
    ("D7 G7 F F C", "Dom Subdom Subdom-Rep Ton"),
    ("A7 D7 D7 C C", "Dom Dom-Rep Ton Ton-Rep"),
    ("Bb F C7 Bb F C7 F", "Pre Subdom Dom Ton"),
]


@pytest.mark.sample
@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_grammar(edit, bundled):
    grammar = EDITS[edit]()
    assert next(iter(grammar.moves.misfits), "") == MISFITS.get(edit, "")
    assert bool(grammar.tables.warnings) == (edit in AMBIGUOUS)
    lattices = [random_lattice(grammar, bundled, seed) for seed in range(20)]
    lattices += [dense_lattice(grammar, *each) for each in DENSE]
    found = [each.reading for lattice in lattices for each in parse(grammar, lattice, top=100).candidates]
    used = {node.origin.name for each in found for node in each.derivation.nodes()}
    assert used >= grammar.new_combinators | (grammar.new_entries & {"Pre", "Echo"})
    assert sum(check(grammar, lattice) for lattice in lattices) > 0


def test_a_packaged_preference_is_not_followed_against_the_grammars_own():
    """Together the two would leave no derivation of three tonics."""
    grammar = parse_grammar(re.sub(r"(?m)^prefer.*", "", TEXT) + "prefer (a + b) + c to a + (b + c)")
    found = parse(grammar, dense_lattice(grammar, "C D E", "Ton"), EXACT, adaptive=True)
    assert [part.length for part in found.sign.parts] == [2, 1]


def test_both_engines_limit_what_may_nest_alike(grammar, both_twins):
    lattice = dense_lattice(grammar, "G7 D7 A7 A7 D7 Ab7 D7 G7 C", "Dom Dom-tritone Dom-Rep Ton")
    lattice = replace(
        lattice, scores=0 * lattice.scores, pairs=0, coordinations=0, openings=0, closings=0, contexts=None
    )
    totals = []
    for names in ([], ["Dom"], ["Dom", "Dom-tritone"], list(grammar.entries)):
        limited = replace(lattice, nesting=np.isin(lattice.entries, names))
        totals.append(Trellis(grammar, limited).total)
        assert Forest.of(grammar, limited, EXACT).total == pytest.approx(totals[-1], abs=1e-12)
    assert np.diff(totals).min() > 1e-9


def test_pruning_loses_little_of_real_tunes(grammar, model, bundled):
    for tune in bundled[::10]:
        lattice = model.scorer.lattice(observe(Outline.of(tune.chart), model.keys.find(tune.chart)))
        exact, pruned = Trellis(grammar, lattice), Forest.of(grammar, lattice, ParserOptions())
        assert next(pruned.ranked(1))[1] == pytest.approx(next(exact.ranked(1))[1])
        assert np.allclose(pruned.marginals(), exact.marginals(), atol=0.01), tune.chart.title


@pytest.mark.parametrize("new", ["", ELISION])
def test_a_chart_with_no_reading_is_not_made(new):
    grammar = edited(new=new)
    with pytest.raises(NoParseError, match="no reading"):
        fill_chart(grammar, dense_lattice(grammar, "G7 D", "Dom-Rep"))
