import pytest
from support import ELISION, edited

import jazzhmm
from jazzhmm.errors import GrammarError

NEW = 'entry New on dom "new" I:D /c IV:T : λx. leftonto(x)\n'


@pytest.mark.parametrize("example", jazzhmm.load_grammar().examples, ids=str)
def test_a_packaged_example(grammar, example):
    grammar.verify(example)


def test_every_part_of_the_packaged_grammar_has_one(grammar):
    parts = [*grammar.written, *grammar.lexical_rules, *grammar.combinators.values(), *grammar.endings]
    names = {part.name for part in (*parts, *grammar.naming.rules)} | {"sus-dominant", "raised-fifth"}
    assert {example.subject for example in grammar.examples if example.gives} == names


@pytest.mark.parametrize(
    "text",
    [
        NEW + 'example "C#7 | F#" as "New | Ton" gives "C#:D@0, Gb:T"',
        ELISION + 'example "D7 C" as "Dom Ton" gives "D:D G:D C:T"',
        'example "G7 G7 G7 C" as "Dom (Dom (Dom)) Ton" gives "G:D G:D G:D C:T"',
        'example "G7 G7 C" as "Dom Dom Ton" fails',
        'example "C/E C/D C" as "Ton-Rep Ton-Rep Ton" gives "C:T"',
        'example "C/D G" as "Dom Ton" gives "D:D G:T"',
        'example "Dm7 G7 C" as "Dom (Dom) Ton" fails',
    ],
)
def test_an_example_that_holds(text):
    grammar = edited(new=text)
    assert grammar.examples[-1].chords in text
    grammar.verify(grammar.examples[-1])


@pytest.mark.parametrize(
    ("example", "message"),
    [
        ('"G7 C" as "New Ton" gives "G:S C:T"', "gives G:D@0 C:T@1, not G:S C:T"),
        ('"G7 C" as "New Ton" gives "G:D C:T@0"', "not G:D C:T@0"),
        ('"G7 C" as "New Ton" gives "G:D"', "not G:D"),
        ('"G7" as "New" gives "G:D /c C:D|T"', r"gives G:D /c C:T, not"),
        ('"G7 C" as "New Ton" fails', "must fail, but gives G:D@0 C:T@1"),
        ('"G7" as "New" fails', "must fail, but gives G:D@0"),
        ('"G7 F" as "New Ton" gives "G:D F:T"', "does not derive at G7: no combinator joins"),
        ('"Gm C" as "New Ton" gives "G:D C:T"', "New needs a chord of class dom"),
        ('"G7 C" as "Dom Ton" gives "G:D C:T"', "does not use New"),
        ('"G7 F" as "Nwe Ton" fails', "cannot be tried: the grammar has no entry 'Nwe'"),
        ('"Q7 F" as "New Ton" fails', "'Q7' is not a chord"),
        ('"G7 F" as "New" fails', "1 entry for 2 chords"),
        ('"G7 G7 C" as "New (New Ton" fails', "never closed"),
        ('"" as "" fails', "from 1 to 16 chords"),
    ],
)
def test_an_example_that_does_not_hold_says_where_and_why(example, message):
    grammar = edited(new=f"{NEW}example {example}")
    with pytest.raises(GrammarError, match=rf"grammar:{grammar.text.count(chr(10)) + 1}: .*{message}"):
        grammar.verify(grammar.examples[-1])
