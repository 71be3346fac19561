import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ELISION, TWO_STEPS, without

import jazzhmm
from jazzhmm.ccg.checking import check_grammar
from jazzhmm.ccg.grammar import parse_grammar
from jazzhmm.errors import GrammarError

TEXT = jazzhmm.load_grammar().text
NEXT_LINE = TEXT.count("\n") + 1

FAULTS = {
    "class odd = maj, mj7": "no chord quality mj7",
    'entry A on ani "a" II:T : [II]': "no class ani",
    'entry Ton on maj "again" IV:T : [IV]': "entry Ton is already defined",
    'entry B on min, maj "b" I:T : [I]': "entry B duplicates Ton",
    "entry C on maj I:T : [I]": "expected .*a description",
    'entri D on maj "d" I:T : [I]': "but found 'entri'",
    'entry E on dim "e" I:T : [V]': "category starts on I:T, but its meaning starts on V:T",
    'entry F on dom "f" I:D /c V:T : λx. leftonto(x)': "starts on I:D, but its meaning starts on II:D",
    'entry G on dom "g" I:S /c IV:T : λx. leftonto(x)': "starts on I:S, but its meaning starts on I:D",
    'entry H on dom "h" I:T / II:T : λx. now(x)': "starts on I:T, but its meaning starts on II:T",
    'entry J on dom "j" I:T \\ V:T : λx. x': "ends on I:T, but its meaning ends on V:T",
    'entry K on dom "k" I:D \\ I:D : λx. x': r"K can never combine as I:D \\ I:D: no other entry ends on",
    'entry L on dom "l" II:T : [II] weight 0': "a weight is from",
    'rule r "r" X:S --- R X / X : λx. now(x)': "rule r derives nothing",
    'ending e "e" W /c X if function(W) = T': "ending e fits no entry",
    'combinator m "m" W / X : f  Y-Z : a --- >M W-Z : f(a) if X admits Q': "no premise binds Q",
    'combinator n "n" W / X : f  Y / Z : x --- >N W / Z : λx. f(x)': "x already names a premise",
    'combinator o "o" U-W : a  Y-Z : b --- +O U-Z : b ++ a': "combinator o makes .* but its meaning",
    'example "G7 C" as "Dom Ton" gives "C:T"': "gives G:D@0 C:T@1, not C:T",
}


def findings(text):
    """Each finding's line and message."""
    matches = (re.fullmatch(r"my\.ccg:(\d+)(?::\d+)?: (.*)", f.message) for f in check_grammar(text, "my.ccg").findings)
    return [(int(match[1]), match[2]) for match in matches]


def test_the_packaged_grammar_is_clean():
    assert check_grammar(TEXT)[1:] == ([], [])


def test_one_run_finds_every_fault_once_at_its_line():
    found = findings(TEXT + "\nclass spare = maj\n".join(FAULTS).replace("spare", "s{}").format(*range(len(FAULTS))))
    assert [line for line, _ in found] == list(range(NEXT_LINE, NEXT_LINE + 2 * len(FAULTS), 2))
    for (_, message), wanted in zip(found, FAULTS.values(), strict=True):
        assert re.search(wanted, message)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('combinator n "n" U:S-W : a  Y-Z:D : b --- +N U-Z : a ++ b', "combinator n can never apply"),
        ("prefer a % (b % c) to (a % b) % c", "no combinator has the label %"),
    ],
)
def test_parts_that_do_nothing(text, message):
    ((line, found),) = findings(TEXT + text)
    assert (line, message in found) == (NEXT_LINE, True)


@pytest.mark.sample
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("entry Dom            on", "entry Dom            onn"),
        ("entry Dom            on dom,", "entry Dom            on dominant,"),
        ("I:D /c IV:D|T                 :  λx. leftonto(x)", "I:D /c IV:D|T :  λx. leftont(x)"),
        ("class dom   =", "class dom   :"),
        ("W–Z : f(a)                    if X admits Y", "W–Z : f(a) if X admits Q"),
        ("W–Z : f(a)                    if X admits Y", "W–Z : f(a) iff X admits Y"),
        ("X /c Y\n", "X /c\n"),
        ("min   =  min, min7, minmaj7\n", "min   =  min, min7, minmaj7,\n"),
        (":  [bVI]", ":"),
    ],
)
def test_what_only_follows_from_a_fault_is_not_reported(old, new):
    assert TEXT.count(old) == 1
    assert len(findings(TEXT.replace(old, new))) == 1


def test_a_chord_type_with_no_entry():
    text = TEXT.replace("dom7, aug, aug7, maj, 7b5,", "dom7, aug, maj,") + "class odd = 7b5"
    assert [message for _, message in findings(text)] == [
        "no entry takes the chord type aug7: it is in no class",
        "no entry takes the chord type 7b5: none is on class odd",
    ]


def test_a_closure_past_its_limit_names_the_combinator(monkeypatch):
    monkeypatch.setattr("jazzhmm.ccg.closure.MAX_CATEGORIES", 1500)
    wild = 'combinator wild "w" W / X : f  Y / Z : g --- >W W \\ Z : λx. f(g(x))\n'
    ((line, message),) = findings(TEXT + wild + 'combinator tame "t" U-W : a  Y-Z : b --- +T U-Z : a ++ b')
    assert (line, message.split(",")[0]) == (NEXT_LINE, "with combinator wild")


def test_removing_a_combinator_strands_entries_and_preferences():
    messages = [message for _, message in findings(without("backward-application"))]
    assert sum("can never combine" in message for message in messages) == 2
    assert sum("no combinator has the label <" in message for message in messages) == 3


def test_notes_are_no_findings():
    _, found, notes = check_grammar(re.sub(".* fails\n", "", TEXT) + TWO_STEPS + ELISION)
    assert not found
    assert "cannot express combinator elision" in notes[0]
    assert notes[1] == "there is no example for Sus, elision"


@pytest.mark.parametrize(("text", "count"), [("", 1), ("words", 1), ("class\n" * 500, 20)])
def test_a_file_that_is_no_grammar(text, count):
    assert len(findings(text)) == count


def test_loading_points_to_the_other_faults():
    with pytest.raises(GrammarError, match=r"grammar:1:11: .*grammar check` shows 1 more fault"):
        parse_grammar("class a = x\nclass b = y")


@settings(max_examples=5)
@given(st.data())
def test_a_grammar_that_does_not_load_has_findings(data):
    words = TEXT.split(" ")
    filled = st.sampled_from([index for index, word in enumerate(words) if word])
    for _ in range(3):
        words[data.draw(filled)] = words[data.draw(filled)]
    found = findings(" ".join(words))
    try:
        parse_grammar(" ".join(words))
    except GrammarError:
        assert found
