"""The language of hearings, scales and naming rules. The packaged rules' own examples run in tests/ccg."""

import re

import pytest
from support import ROOT, edited

import jazzhmm
from jazzhmm.ccg.checking import check_grammar
from jazzhmm.ccg.grammar import parse_grammar
from jazzhmm.errors import GrammarError
from jazzhmm.music.chords import plain_chord
from jazzhmm.music.classes import heard
from jazzhmm.music.key import KEYS
from jazzhmm.music.qualities import QUALITIES
from jazzhmm.naming import decisions
from jazzhmm.naming.passage import Passage, harmonies_of
from jazzhmm.readers.symbols import read_chord

RELEASED = (ROOT / "tests/releases/0.1.0/edited.ccg").read_text("utf-8")
FIRST, LAST = "name cliche-fifth ", "name other "


def with_rule(rule):
    return edited(FIRST, f"{rule}\n{FIRST}")


@pytest.mark.parametrize(
    ("traits", "chords", "expected"),
    [
        ("minor, seventh", "C Dm7 G7", "Dm7 G7"),
        ("on II bVII", "C Dm7 Bb7", "Dm7 Bb7"),
        ("in minor", "C Dm7", ""),
        ("major on I or seventh", "C F G7", "C G7"),
        ("major (on I or on V) not suspended", "C F G", "C G"),
        ("before seventh", "Dm7 G7sus4 G7 C", "Dm7 G7sus4"),
        ("to (on I)", "Dm7 G7sus4 G7 C", "G7sus4 G7"),
        ("after (same root)", "Dm7 G7sus4 G7 C", "G7"),
        ("from (a fifth above minor)", "Dm7 G7sus4 G7 C", "G7sus4 G7"),
        ("to (a minor third below to (a fourth above))", "C Am7 Dm7 G7", "C"),
        ("before (bass a semitone below)", "C G/B Am", "C"),
        ("before (same bass)", "C D/C F", "C"),
        ("before (on I)", "C F G7", "G7"),
        ("held 2 bars", "C | C6 | F | G7", "C C6"),
        ("on I among seventh", "C F G7", "C"),
        ("on I among seventh", "C F", ""),
        ("vamping", "Em7 F G F G A7", "F G F G"),
        ("dom on IV", "C F", "F"),
    ],
)
def test_each_trait(traits, chords, expected):
    grammar = with_rule(f'name mine = {traits} is degree mine "mine"')
    assert [chord.symbol for chord in grammar.name(chords, "C") if chord.rule == "mine"] == expected.split()


def test_a_rule_gives_its_numeral_device_role_scale_and_arrow():
    grammar = with_rule(
        'name mine = seventh on #V is bVII/x my-device "on {I}, for {x}" expects a tone above play "altered" unsure'
    )
    record = jazzhmm.analyse("Cmaj7 | Ab7#5 | Bbmaj7 | G7", key="C", corrections="3=C", grammar=grammar).chords[1]
    assert (record.numeral, record.device, record.scale, record.target) == (
        "bVII7#5/bVII",
        "my-device",
        "Ab altered",
        2,
    )
    assert record.role == "on Ab, for bVII, resolves to Bbmaj7 in bar 3"
    assert record.doubtful
    assert record.others[-1].numeral == "subV7#5/V"


def test_a_scale_that_is_asked_for_is_given_if_it_holds_the_chord():
    grammar = with_rule('name mine = half-diminished is degree mine "mine" play "Locrian natural 2"')
    assert [grammar.name(chord, "Cm")[0].scale for chord in ("Dm7b5", "Dm7b5b9")] == [
        "D Locrian natural 2",
        "D Locrian",
    ]


def test_a_rule_can_test_the_parse():
    grammar = with_rule('name mine = seventh parsed as Dom-tritone, S is degree mine "mine"')
    assert [record.device for record in jazzhmm.analyse("Dm7 Db7 | C", grammar=grammar).chords][1] == "mine"
    assert [grammar.name("Db7 C", "C", parsed)[0].rule for parsed in ("Dom-tritone _", "S T", "D T")] == [
        "mine",
        "mine",
        "substitute",
    ]


def test_a_grammar_with_no_naming_rules_has_the_packaged_ones_and_may_add_to_them():
    chords = "Cmaj7 | E7 | Fmaj7 | F/G | C"
    numerals = [record.numeral for record in jazzhmm.analyse(chords).chords]
    assert [record.numeral for record in jazzhmm.analyse(chords, grammar=parse_grammar(RELEASED)).chords] == numerals
    longer = parse_grammar(RELEASED + 'name three = dom not of-the-key on III is degree other "III" play "altered"')
    assert [chord.numeral for chord in longer.name(chords, "C")] == ["Imaj7", "III7", "IVmaj7", "V7sus4", "I"]


def test_a_class_of_the_lexicon_may_share_its_name_with_a_kind():
    grammar = edited(new="class seventh = sus")
    assert grammar.name("G7 C", "C")[0].numeral == "V7"


def test_what_is_remembered_of_a_rule_agrees_with_the_rule_itself(grammar, bundled):
    for number, tune in enumerate(bundled[::10]):
        harmonies = harmonies_of(tune.chart)
        for key in KEYS[number % 5 :: 5]:
            passage = Passage(harmonies, range(len(harmonies)), key)
            for place in passage.area:
                fitting = [rule for rule in grammar.names.rules if rule.trait.holds(passage, place, place)]
                assert [name.rule for name in grammar.names.names(passage, place)] == fitting


@pytest.mark.parametrize("key", ["C", "Cm"])
def test_every_chord_on_every_degree_has_a_name_and_a_plain_scale(grammar, key):
    for quality in QUALITIES:
        named = grammar.name(" ".join(plain_chord(root, quality).symbol for root in range(12)), key)
        assert len(named) == 12
        assert not any(" with " in chord.scale for chord in named)


@pytest.mark.parametrize(
    ("symbol", "scale"),
    [
        ("Em7", "E Phrygian"), ("Em9", "E Aeolian"), ("Fmaj7", "F Lydian"), ("Cmaj7#11", "C Lydian"),
        ("Bm7b5", "B Locrian"), ("G7#11", "G Lydian dominant"), ("G13#9", "G half-whole diminished"),
        ("G7alt", "G altered"), ("G9#5", "G whole-tone"), ("Bm9b5", "B Locrian natural 2"),
        ("C7(no3)", "C Mixolydian"), ("Am/G#", "A harmonic minor"), ("Dm7/F#", "D Dorian with 3"),
    ],
)  # fmt: skip
def test_scales_in_c_major(grammar, symbol, scale):
    assert grammar.name(f"Fmaj7 {symbol} Fmaj7 G7", "C")[1].scale == scale


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [("F/G", "G9sus4"), ("Dm7/G", "G9sus4"), ("Bbmaj7/C", "C13sus4(add9)"), ("Fm/G", "G7sus4b9"), ("F/A", "F/A")],
)
def test_a_chord_is_heard_on_its_bass_with_all_its_notes(grammar, symbol, expected):
    found, wanted = heard(read_chord(symbol), grammar.names.hearings), read_chord(expected)
    assert (found.root, found.quality, {*found.extensions}) == (wanted.root, wanted.quality, {*wanted.extensions})
    assert read_chord(found.symbol).root == found.root


@pytest.mark.parametrize("system", ["best", "backoff", "grammarless"])
@pytest.mark.parametrize("symbol", ["F/G", "Dm7/G"])
def test_a_sus_dominant_is_one_for_the_parser_too(system, symbol):
    analysis = jazzhmm.analyse(f"Cmaj7 | Am7 | Dm7 | {symbol} | Cmaj7", system)
    record = analysis.chords[3]
    assert (record.chord.symbol, record.function, record.point, record.numeral) == (symbol, "D", "G", "V7sus4")
    assert analysis.path == jazzhmm.analyse("Cmaj7 | Am7 | Dm7 | G7sus4 | Cmaj7", system).path


def test_a_class_can_test_the_bass_and_the_extensions():
    grammar = edited(
        new="class six-four = maj without 6 over V\n"
        'class spicy = dom7 with b9 #9\nentry Six-four on six-four, spicy "test" V:D / V:D : λx. now(x)\n'
    )
    for symbol, fits in {"C/G": True, "C6/G": False, "C/E": False, "C7#9": True, "C9": False}.items():
        assert (read_chord(symbol) in grammar.entries["Six-four"].chords) == fits
    for system in ("best", "parser"):
        analysis = jazzhmm.analyse("C | C/G | G7 | C", system, grammar=grammar, pins={1: "Six-four"})
        assert [record.category for record in analysis.chords] == ["Ton", "Six-four", "Dom", "Ton"]
    with pytest.raises(jazzhmm.JazzError, match="C/E is not one"):
        jazzhmm.analyse("C/E | G7 | C", grammar=grammar, pins={0: "Six-four"})


@pytest.mark.sample
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('name x = sevnth is degree a1 "r"', "there is no kind of chord sevnth (did you mean seventh?)"),
        ('name x = seventh is V7 a1 "r"', "expected"),
        ('name x = seventh is degree a1 "{next}"', "a role's blanks are"),
        ('name x = seventh is degree a1 "{bV7"', "a role's blanks are"),
        ('name x = seventh is degree a1 "{x}"', "{x} needs a numeral such as V/x"),
        ('name x = seventh is degree a1 "r" play "Dorien"', 'there is no scale "Dorien"'),
        ('name x = parsed as Dim is degree a1 "r"', "there is no entry Dim"),
        ('name other = seventh is degree a1 "r"', "naming rule other is already defined"),
        ('scale "odd" for major = 2 3 9', "a scale starts on 1"),
        ("kind x = maj with 8", "there is no extension 8"),
        ("hear x = maj over II as susp on its bass", "there is no chord quality susp"),
        ("chords c0 = major\n" + "".join(f"chords c{n + 1} = c{n} c{n}\n" for n in range(10)), "limit of 1,000 tests"),
        ("chords c0 = major\n" + "".join(f"chords c{n + 1} = not c{n}\n" for n in range(25)), "or 50 deep"),
        ('name x = on II is degree a1 "r"\nexample "[Dm7] G7" in "C" gives "IIm7"', "two-of-the-key, not by x"),
        ('name x = on II is degree a1 "r"\nexample "[Dm7] G7" in "C" gives "II7"', "gives IIm7 by the rule"),
        ('name x = on II is degree a1 "r"\nexample "Dm7 G7" in "C" gives "IIm7"', "put square brackets round"),
        ('name x = on II is degree a1 "r"\nexample "[Dm7] G7" in "X" gives "IIm7"', "'X' is not a key"),
    ],
    ids=lambda value: value[-25:],
)  # fmt: skip
def test_a_fault_is_one_finding(grammar, text, message):
    (finding,) = check_grammar(grammar.text.replace(LAST, f"{text}\n{LAST}")).findings
    assert message in finding.message


def test_a_rule_below_the_last_is_a_finding(grammar):
    (finding,) = check_grammar(grammar.text + 'name x = on II is degree a1 "r"').findings
    assert finding.message.endswith("naming rule x can never apply: move it above other")


def test_a_full_copy_can_do_without_a_hearing(grammar):
    text = re.sub(r"(?ms)^hear .*?(?=^# 8)", "", grammar.text)
    assert parse_grammar(text).name("F/G C", "C")[0].numeral == "IV"


def test_an_example_may_say_what_its_rule_must_not_name():
    grammar = with_rule('name x = on II is degree a1 "r"\nexample "[G7]" in "C" fails\nexample "[D7]" in "C" fails')
    passes, fails = (example for example in grammar.examples if example.subject == "x")
    grammar.verify(passes)
    with pytest.raises(GrammarError, match="must fail, but x names it II7"):
        grammar.verify(fails)


def test_rules_name_chords_alike_when_their_tables_keep_overflowing(bundled, monkeypatch):
    charts = [tune.chart for tune in bundled[::40]]
    wanted = [jazzhmm.analyse(chart).to_dict() for chart in charts]
    monkeypatch.setattr(decisions, "MAX_NODES", 3)
    fresh = edited(new="# with tables of its own")
    assert [jazzhmm.analyse(chart, grammar=fresh).to_dict() for chart in charts] == wanted


def test_chords_of_one_quality_share_a_name_only_where_no_rule_tells_them_apart():
    grammar = with_rule('kind spicy = dom7 with b9 over I\nname mine = not (not spicy) on V is degree mine "mine"')
    chords = ("G7", "G7b9", "G9", "G13b9", "G7b9/B")
    assert [grammar.name(f"{chord} C", "C")[0].rule == "mine" for chord in chords] == [False, True, False, True, False]
