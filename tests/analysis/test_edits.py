"""An edit to a copy of the grammar file changes gold derivation and parsing, with no change to the Python."""

import re

import pytest
from support import ELISION, PRE, QUICK, TWO_STEPS, closed, edited, heads, lattice_of, tune, without

import jazzhmm
from jazzhmm.ccg.grammar import parse_grammar
from jazzhmm.corpora.gold import gold_analyses, training_gold
from jazzhmm.errors import CorpusError
from jazzhmm.options import Learning
from jazzhmm.parsing.cky import parse


@pytest.fixture
def copy(tmp_path):
    def write(text):
        (tmp_path / "copy.ccg").write_text(text, encoding="utf-8")
        return jazzhmm.load_grammar(tmp_path / "copy.ccg")

    return write


def test_an_added_entry_is_learnt_and_used(grammar, bundled, copy):
    tunes = [tune("C | G7sus4 | C | F | C7sus4 | F", "Ton | Sus | Ton | Ton | Sus | Ton")] * 30
    with pytest.raises(CorpusError, match="no entry 'Sus'"):
        jazzhmm.train(tunes)
    model = jazzhmm.train([*bundled[:20], *tunes], copy(grammar.text + TWO_STEPS), learning=Learning(epochs=6))
    assert [point[:3] for point in jazzhmm.analyse("C G7sus4 C").path] == [(0, 0, "T"), (1, 0, "D"), (0, 0, "T")]
    for system in ("best", "parser"):
        assert [point.x for point in jazzhmm.analyse("C G7sus4 C", system, model=model).path] == [0, 2, 1, 0]


@pytest.mark.parametrize("system", ["best", "parser"])
def test_an_added_entry_takes_part_before_any_annotation_uses_it(grammar, copy, system):
    assert jazzhmm.analyse("G7 Cdim7", "parser", grammar=copy(closed())).source == "none"
    added = copy(closed() + 'entry Ton-dim on dim "a diminished chord as the tonic" I:T : [I]')
    assert jazzhmm.analyse("G7 Cdim7", system, grammar=added).to_dict()["chords"][1]["category"] == "Ton-dim"


def test_a_grammar_that_the_trellis_cannot_hold_gives_confidences_and_other_readings(grammar, copy):
    pins, elided = {0: "Dom", 1: "Ton"}, copy(grammar.text + ELISION)
    assert jazzhmm.analyse("D7 C", pins=pins).source == "none"
    assert [point.x for point in jazzhmm.analyse("D7 C", grammar=elided, pins=pins).path] == [2, 1, 0]

    best = jazzhmm.analyse("D7 C", grammar=elided, top=100)
    readings = [best, *best.alternatives]
    assert best.warnings == ()
    assert sum(each.probability for each in readings) == pytest.approx(1, abs=1e-4)
    for chord in range(2):
        same = [each for each in readings if each.chords[chord].category == best.chords[chord].category]
        assert best.chords[chord].confidence == pytest.approx(sum(each.probability for each in same), abs=1e-4)


@pytest.mark.parametrize("system", ["best", "parser"])
def test_removing_the_ending(system, copy):
    assert [jazzhmm.analyse("Dm7 G7", system, grammar=g).path[-1].function for g in (None, copy(closed()))] == [
        "D",
        "T",
    ]


def test_removing_coordination(grammar, copy):
    chords, plain = "Dm7 G7 Dm7 G7 C", copy(without("coordination"))
    assert heads(jazzhmm.analyse(chords).derivation)[1] == 4
    assert heads(jazzhmm.analyse(chords, grammar=plain).derivation).get(1) != 4
    for _ in range(2):
        analysis = jazzhmm.analyse(chords, "parser", grammar=plain)
        assert heads(analysis.derivation).get(1) != 4
        assert "no combinator has the label &" in analysis.warnings[0]

    vamp = tune(chords, "Dom Dom (Dom Dom) Ton")
    with pytest.raises(CorpusError, match="no combinator coordinates"):
        vamp.derive(plain)
    assert gold_analyses([vamp], plain) == gold_analyses([vamp], grammar)
    first, second = jazzhmm.train([vamp], plain, learning=QUICK).warnings
    assert first.endswith("stays the gold one: Test")
    assert "'Test', chord 4" in second


def test_an_edit_that_changes_a_gold_analysis_is_reported():
    tunes = [tune("Em C", "Ton-III Ton"), tune("G7 C", "Dom Ton")]
    gold, (warning,) = training_gold(tunes, edited(":  [bVI]", ":  [I]"))
    assert gold[0].dependencies[0].label == "E"
    assert "of 1 tune gives another gold analysis" in warning


def test_a_model_says_when_the_grammar_lacks_its_entries():
    less = parse_grammar(re.sub(r"entry Dom-IVm .*\n.*\n", "", jazzhmm.load_grammar().text))
    for system in ("best", "best", "grammarless"):
        (warning,) = jazzhmm.analyse("C", system, grammar=less).to_dict()["warnings"]
        assert "lacks Dom-IVm, so what the model learnt" in warning


def test_adding_a_combinator(grammar, copy):
    elided, lattice, added = tune("D7 C", "Dom Ton"), lattice_of("D7 C", "Dom Ton"), copy(grammar.text + ELISION)
    assert parse(grammar, lattice).sign is None
    with pytest.raises(CorpusError):
        elided.derive(grammar)
    for sign in (parse(added, lattice).sign, elided.derive(added)):
        assert [point[:3] for point in sign.interpret().path] == [(2, 0, "D"), (1, 0, "D"), (0, 0, "T")]


def test_changing_a_condition(grammar):
    strict = edited("function(W) = function(Y)", "root(W) = root(Y)")
    found = parse(strict, lattice_of("G7 D7 G7 C", "Dom Dom Dom Ton"))
    assert found.sign is None
    assert "the preferred derivation does not always exist" in found.warnings[0]
    assert parse(grammar, lattice_of("G7 D7 G7 C", "Dom Dom Dom Ton")).sign is not None
    # The first conjunct can no longer reach back, so this reading needs the derivation that is otherwise avoided.
    assert heads(parse(strict, lattice_of("D7 G7 G7 C", "Dom Dom Dom Ton")).sign) == {0: 1, 1: 3, 2: 3, 3: None}


def test_combinators_are_not_known_by_name(grammar, copy):
    renamed = copy(grammar.text.replace("combinator coordination", "combinator sharing").replace("─  &", "─  Φ"))
    assert heads(tune("G7 G7 C", "Dom (Dom) Ton").derive(renamed)) == {0: 2, 1: 2, 2: None}


def test_a_chord_type_left_with_no_entry_backs_off():
    analysis = jazzhmm.analyse("Caug F", "backoff", grammar=edited("dom7, aug, aug7", "dom7, aug7"))
    assert analysis.source == "grammarless"
    assert "no entry of the grammar takes Caug" in analysis.warnings[0]


def test_an_annotated_first_conjunct_starts_where_it_can():
    """The whole cadence before the bracket starts on a subdominant, and only its end can be coordinated."""
    assert heads(tune("F C7 C7 F", "Pre Dom (Dom) Ton").derive(edited(new=PRE))) == {0: 1, 1: 3, 2: 3, 3: None}


@pytest.mark.slow
def test_a_new_combinator_changes_no_derivation_that_does_without_it(grammar, bundled):
    eager = edited(new='combinator eager "" U-W : a  Y / Z : f --- +E U / Z : λx. a ++ f(now(x))')
    assert gold_analyses(bundled[:10], eager) == gold_analyses(bundled[:10], grammar)
