import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import edited

import jazzhmm
from jazzhmm.ccg.grammar import parse_grammar
from jazzhmm.errors import CombinationError, GrammarError

START = 'class any = maj, dom7\nentry Ton on any "tonic" I:T : [I]\n'
ENTRY = 'entry New on any "new" '
RULE = 'combinator new "new" W / X : f  Y-Z : a --- >N '

# ⌃ marks where the caret must point.
FAULTS = [
    ("⌃entri New", "expected 'class', 'combinator'|expected '&', .*but found 'entri'"),
    ("entry New on any ⌃I:T : [I]", "a description in double quotes"),
    (ENTRY + "⌃VIII:T : [I]", "expected a numeral"),
    (ENTRY + "I:T :⌃", "but found the end of the file"),
    ("class more = ⌃mj7", r"no chord quality mj7 \(did you mean maj7"),
    ('entry New on ⌃ani "new" I:T : [I]', r"no class ani \(did you mean any"),
    ('entry ⌃Ton on any "again" I:T : [I]', "entry Ton is already defined on line 2"),
    (ENTRY + "I⌃:D|T : [I]", "only a slash's argument"),
    (ENTRY + "I:T : ⌃λx. x", "an atomic category means a list"),
    (ENTRY + "I:D /c IV:T : ⌃[I]", "a function is needed"),
    (ENTRY + "I:D /c IV:T : λx. ⌃leftont(x)", "did you mean leftonto"),
    (ENTRY + "I:D /c IV:T : λ⌃x. [I]", "x is never used"),
    (ENTRY + "I:D /c IV:T : λx. x ++ ⌃x", "used twice"),
    (RULE + "W-⌃Q : f(a)", "no premise binds Q"),
    (RULE + "W-Z : f(a) if X admits ⌃Q", "no premise binds Q"),
    (RULE + "W-Z : f(a) if ⌃h is cadential", "no premise binds h"),
    (RULE + "W-Z : ⌃a(f)", "a function is needed"),
    (RULE + "W-Z : f(⌃[I])", "no chord for a tonic"),
    (RULE + "W-Z : f(a) cadential ⌃if f is cadential", "only a forward slash"),
    ('combinator new "new" W / X : f  Y-Z : ⌃f --- >N W-Z : f', "name of its own"),
    ('rule ⌃r "r" X:T --- A X : [I] entry Ton-A on any "a" I:T : [I]', "derives Ton-A, which already exists"),
    (RULE + "W-Z : ⌃a", "f is never used"),
    ("prefer ⌃a + (b + c) to (a + b) + c prefer (a + b) + c to a + (b + c)", "preferred here, but avoided on line 3"),
    ("prefer a + (b + c) to ⌃(a + c) + b", "same letters"),
]


@pytest.mark.parametrize(("marked", "message"), FAULTS)
def test_a_fault_has_file_line_column_and_caret(marked, message):
    line, column = marked.replace("⌃", ""), marked.index("⌃")
    with pytest.raises(GrammarError, match=message) as caught:
        parse_grammar(START + line, "my.ccg")
    assert caught.value.message.startswith(f"my.ccg:3:{column + 1}: ")
    assert str(caught.value).split("\n")[1:] == [line, " " * column + "^"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "from 1 to 500 entries"),
        (START + ENTRY + "I:T : " + "now(" * 5000 + "[I]" + ")" * 5000, "nested deeper than the limit"),
        (" " * 200_001, "longer than the limit"),
    ],
    ids=["empty", "deep", "long"],
)
def test_limits(text, message):
    with pytest.raises(GrammarError, match=message):
        parse_grammar(text)


def test_the_grammar_can_be_typed_in_ascii_and_saved_on_windows(grammar, tmp_path):
    plain = grammar.text.translate(str.maketrans("λ–─∩", "\\--^"))
    (tmp_path / "plain.ccg").write_bytes(plain.replace("\n", "\r\n").encode("cp1252"))
    copy = jazzhmm.load_grammar(tmp_path / "plain.ccg")
    assert copy.entries == grammar.entries
    assert copy.tables.categories == grammar.tables.categories


def test_a_sharp_numeral_is_not_a_comment():
    assert repr(parse_grammar(START + ENTRY + "#IV:T : [#IV] #It is").sign("New", "C")) == "Gb:T : [Gb@0]"


def test_a_lexical_rule_can_build_on_its_sources_meaning():
    grammar = edited(new='rule twice "twice" X /c Y : f --- Twice X /c Y : f & leftonto if function(X) = D')
    assert str(grammar.sign("Dom-Twice", "G7").meaning) == "λx.(λx.leftonto@0(x) & λx.leftonto@0(x))(x)"
    assert "Subdom-Twice" not in grammar.entries


def test_a_backward_entry_can_add_a_point_after_its_argument():
    grammar = edited(new='entry Echo on maj "echo" I:T \\ V:T : λx. x ++ [I]')
    sign = grammar.combine("backward-application", grammar.sign("Ton", "C"), grammar.sign("Echo", "F"))
    assert repr(sign) == "C:T–F:T : [C@0, F@1]"


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("root(Y) = root(W) + II", True),
        ("root(Y) = root(W)", False),
        ("not root(Y) = root(W)", True),
        ("function(W) = function(Y)", False),
        ("function(W) = D and function(Y) = S", False),
        ("function(W) = S and f is cadential or function(Y) = T", True),
        ("X overlaps Y or a ends cadential", False),
    ],
)
def test_conditions(condition, holds):
    grammar = edited(new=f"{RULE} W-Z : f(a) if {condition}")
    signs = grammar.sign("Dom", "G7"), grammar.sign("Ton", "A")
    if holds:
        assert str(grammar.combine("new", *signs).category) == "G:D–A:T"
    else:
        with pytest.raises(CombinationError, match="it needs"):
            grammar.combine("new", *signs)


@pytest.mark.slow
@given(st.data())
def test_a_damaged_grammar_loads_or_gives_our_error(grammar, data):
    words = grammar.text.split(" ")
    filled = st.sampled_from([index for index, word in enumerate(words) if word])
    words[data.draw(filled)] = words[data.draw(filled)]
    try:
        outcome = repr(parse_grammar(" ".join(words), "my.ccg"))
    except GrammarError as error:
        outcome = error.message
    assert outcome.startswith(("<Grammar my.ccg: ", "my.ccg:"))
