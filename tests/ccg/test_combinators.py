import random

import pytest

from jazzhmm.errors import CombinationError

CASES = [
    ("forward-application", "Dom G7", "Ton C", "G:D–C:T : [leftonto@0(C@1)]"),
    ("forward-application", "Dom G7", "Ton D", None),
    ("forward-application", "Dom-Rep G7", "Ton G7", None),
    ("backward-application", "Ton C", "Colour-IVb F", "C:T : [C@0]"),
    ("backward-application", "Ton G", "Colour-IVb F", None),
    ("forward-composition", "Dom Dm7", "Dom G7", "D:D /c C:D|T : λx.leftonto@0(leftonto@1(x))"),
    ("forward-composition", "Dom-Rep G7", "Dom G7", "G:D /c C:D|T : λx.now@0(leftonto@1(x))"),
    ("forward-composition", "Dom G7", "Ton-Rep C", "G:D /c C:T : λx.leftonto@0(now@1(x))"),
    ("forward-composition", "Ton-Rep C", "Colour-IVf F", "C:T / C:T : λx.now@0(now@1(x))"),
    ("forward-composition", "Dom G7", "Subdom C", None),
    ("backward-composition", "Colour-IVb F", "Colour-IIb Dm", "C:T \\ C:T : λx.x"),
    ("coordination", "Dom G7", "Dom-IVm Fm", "G:D /c C:T : λx.(λx.leftonto@0(x) & λx.leftonto@1(x))(x)"),
    ("coordination", "Dom G7", "Subdom F", None),
    ("coordination", "Dom G7", "Dom D7", None),
    ("coordination", "Dom-Rep G7", "Dom-Rep G7", None),
    ("development", "Ton C", "Ton E", "C:T–E:T : [C@0, E@1]"),
    ("development", "Ton C", "Dom G7", None),
]


@pytest.mark.parametrize(("combinator", "left", "right", "expected"), CASES)
def test_two_chords(grammar, combinator, left, right, expected):
    signs = grammar.sign(*left.split()), grammar.sign(*right.split())
    if expected:
        assert repr(grammar.combine(combinator, *signs)) == expected
    else:
        with pytest.raises(CombinationError, match=f"{combinator} does not join"):
            grammar.combine(combinator, *signs)


def test_a_failure_says_why(grammar):
    with pytest.raises(CombinationError, match=r"it needs X admits Y, but W = G:D, X = C:D\|T, Y = D:T"):
        grammar.combine("forward-application", grammar.sign("Dom", "G7"), grammar.sign("Ton", "D"))


def test_a_conjunct_must_end_in_a_cadential_entry(grammar):
    held = grammar.combine("forward-composition", grammar.sign("Dom", "D7"), grammar.sign("Dom-Rep", "G7"))
    with pytest.raises(CombinationError, match="ends cadential"):
        grammar.combine("coordination", held, grammar.sign("Dom", "D7"))


def test_an_unfinished_sign_has_no_path(grammar):
    with pytest.raises(CombinationError, match="awaits C:D"):
        grammar.sign("Dom", "G7").interpret()


def test_the_compiled_tables_agree_with_the_rules(grammar):
    tables, rng = grammar.tables, random.Random(0)
    numbers = range(len(tables.categories))
    applied = 0
    for left, right in ((rng.choice(numbers), rng.choice(numbers)) for _ in range(3000)):
        inferred = [rule.infer((tables.categories[left], tables.categories[right])) for rule in tables.rules]
        compiled, row = [], tables.arrays.first_product[left, right]
        while row:
            rule, _, result, more = tables.arrays.products[row]
            compiled.append((rule, tables.categories[result]))
            row = row + 1 if more else 0
        assert compiled == [(rule, category) for rule, (applies, category) in enumerate(inferred) if applies]
        applied += len(compiled)
    assert applied > 200
