"""Entries that no annotation uses, declared weights, and a model under a grammar that it was not trained for."""

import re

import numpy as np
import pytest
from support import ELISION, QUICK, RETROGRESSION, TWO_STEPS, edited, tune

import jazzhmm
from jazzhmm.models.priors import Priors

SYSTEMS = pytest.mark.parametrize("system", ["best", "parser", "backoff"])


def entries(chords, system, **settings):
    return [role.entry.name for role in jazzhmm.analyse(chords, system, **settings).roles()]


def lender(model, name):
    names = list(model.grammar.entries)
    return names[model.priors.relatives[names.index(name)]]


def test_the_packaged_grammar_borrows_nothing(grammar, model):
    assert model.priors == Priors.none(grammar)


@SYSTEMS
def test_a_declared_weight_wins_before_any_annotation(system):
    assert entries("C G7sus4 C", system, grammar=edited(new=TWO_STEPS))[1] == "Dom"
    weighted = edited(new=TWO_STEPS + "weight 3")
    assert entries("C G7sus4 C", system, grammar=weighted)[1] == "Sus"
    assert entries("C G7 C", system, grammar=weighted)[1] == "Dom"


def test_a_weight_outlasts_training_and_a_few_annotations(bundled):
    weighted, annotated = edited(new=TWO_STEPS + "weight 10"), tune("C G7sus4 C", "Ton Sus Ton")
    model = jazzhmm.train([*bundled[:20], annotated], weighted, learning=QUICK)
    assert [entries("F C7sus4 F", system, model=model)[1] for system in ("best", "parser")] == ["Sus", "Sus"]
    assert lender(model, "Sus") == "Dom"
    assert lender(jazzhmm.train([annotated] * 5, weighted, learning=QUICK), "Sus") == "Sus"


def test_a_twins_odds_are_its_weight(model):
    twin = edited(new='entry Twin on dom, min7 "twin" I:D /c IV:D|T : λx. leftonto(x) weight 4')
    lattice = model.with_grammar(twin).supertagger.lattice("C G7 C")
    ranks = dict(lattice.ranked()[1])
    assert ranks["Twin"] / ranks["Dom"] == pytest.approx(4)
    assert np.allclose(lattice.probabilities.sum(axis=1), 1)
    analysis = jazzhmm.analyse("C G7 C", grammar=twin, top=2)
    assert analysis.probability / analysis.alternatives[0].probability == pytest.approx(4)


@SYSTEMS
def test_a_weight_on_a_known_entry(system):
    category = "bV:D /c VII:D|T               :  λx. leftonto(x)"
    assert entries("C Db7 C", system)[1] == "Dom-tritone"
    assert entries("C Db7 C", system, grammar=edited(category, f"{category} weight 1e-6"))[1] != "Dom-tritone"


@pytest.mark.parametrize("system", ["best", "parser"])
@pytest.mark.parametrize("written", ["V:D /c IV:D|T : λx. leftonto(leftonto(x))", "VI:T : [VI]"])
def test_a_new_entry_does_not_swamp_ordinary_tunes(bundled, system, written):
    grammar = edited(new=f'entry New on dom, min7, maj "new" {written}')
    found = [name for each in bundled[:20] for name in entries(each.chart, system, grammar=grammar)]
    assert sum(name.startswith("New") for name in found) < len(found) / 100


def test_a_changed_category_is_new_and_a_changed_meaning_is_reported(model, tmp_path):
    adapted = model.with_grammar(edited("bV:D /c VII:D|T ", "VI:D /c II:D|T "))
    assert re.search("category or meaning of Dom-tritone, Dom-tritone-Rep .*train again", adapted.mismatches[0])
    jazzhmm.save_model(adapted, tmp_path / "m.npz")
    assert lender(jazzhmm.load_model(tmp_path / "m.npz"), "Dom-tritone") == "Dom-backdoor"
    assert not any("entry=Dom-tritone" in label.split() for label in adapted.weights.blocks)
    reworded = model.with_grammar(edited(":  [bVI]", ":  now([bVI])"))
    assert reworded.entry_counts == model.entry_counts
    assert "category or meaning of Ton-III since" in reworded.mismatches[0]


def test_what_derives_from_an_unlikely_entry_is_as_unlikely(model):
    for weight, derived in ((1e-6, 1e-6), (3, 0.1)):
        priors = model.with_grammar(edited(new=f"{TWO_STEPS} weight {weight}")).priors
        assert sorted(np.exp([w for w in priors.entries if w])) == pytest.approx(sorted([weight, derived]))


def odds(grammar, chords, entries, model=None):
    """Of the reading with these entries against that in which every chord is a tonic."""
    best = jazzhmm.analyse(chords, grammar=grammar, model=model, top=100)
    found = {" ".join(c.category for c in each.chords): each.probability for each in (best, *best.alternatives)[::-1]}
    return found[entries] / found[" ".join(["Ton"] * len(best.chords))]


@pytest.mark.sample
@pytest.mark.parametrize(
    ("old", "chords", "entries", "factor"),
    [("and g ends cadential", "G7 Db7 C", "Dom Dom-tritone Ton", 3), ("a ++ b", "D7 G7 C", "Dom Dom Ton", 1 / 9)],
)
def test_a_combinators_weight_multiplies_the_odds_for_each_use(old, chords, entries, factor):
    assert odds(edited(old, f"{old} weight 3"), chords, entries) == pytest.approx(factor * odds(None, chords, entries))


def test_a_new_combinator_weighs_a_tenth_unless_it_says_otherwise():
    plain, declared = (odds(edited(new=ELISION + weight), "D7 C", "Dom Ton") for weight in ("", "weight 2"))
    assert declared / plain == pytest.approx(20)


@SYSTEMS
def test_a_combinators_weight_decides_a_reading(system):
    rare, common = (edited(new=f"{ELISION} weight {weight}") for weight in ("1e-6", "1e6"))
    settings = {"options": jazzhmm.ParserOptions(ratio=np.inf)}
    assert [len(jazzhmm.analyse("C D7 C", system, grammar=g, **settings).path) == 4 for g in (rare, common)] == [
        False,
        True,
    ]


def test_a_heavier_twin_of_a_combinator_takes_its_place_and_a_lighter_one_changes_nothing():
    twin = 'combinator twin "" W /c X : f  Y /c Z : g --- &T W /c X ∩ Z : f & g if X overlaps Z and root(W) = root(Y)'
    twin += " and function(W) = function(Y) and f ends cadential and g ends cadential"
    found = [
        odds(edited(new=twin + weight), "G7 Db7 C", "Dom Dom-tritone Ton")
        for weight in ("", " weight 0.1", " weight 5")
    ]
    assert found == pytest.approx(odds(None, "G7 Db7 C", "Dom Dom-tritone Ton") * np.array([1, 1, 5]))


@pytest.mark.sample
@pytest.mark.parametrize(
    ("new", "chords", "used", "unused"),
    [
        (ELISION, "D7 | C", "Dom | Ton", "Ton | Ton"),
        (RETROGRESSION, "G7 | F | C", "Dom | (Subdom) | Ton", "Ton | Ton | Ton"),
    ],
)
def test_best_learns_how_likely_an_annotated_combinator_is(new, chords, used, unused, tmp_path):
    grammar, entries = edited(new=new), re.sub(r"[()]|\| ", "", used)
    (name,) = grammar.new_combinators
    seldom, often = (
        jazzhmm.train([tune(chords, used)] * count + [tune(chords, unused)] * (12 - count), grammar)
        for count in (2, 10)
    )
    assert odds(None, chords, entries, seldom) < 1 < odds(None, chords, entries, often)
    label = f"combinators combinator={name}"
    assert seldom.weights.blocks[label].sum() < often.weights.blocks[label].sum()

    jazzhmm.save_model(often, tmp_path / "m.npz")
    renamed = edited(new=new.replace(name, "other"))
    assert odds(renamed, chords, entries, tmp_path / "m.npz") == pytest.approx(odds(None, chords, entries, often))
