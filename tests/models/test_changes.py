"""A caller may change a model's HMMs. The change is that caller's alone, and is never dropped in silence."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from support import TWO_STEPS, edited

import jazzhmm
from jazzhmm.ccg.grammar import parse_grammar

CHORDS = "Cmaj7 A7 Dm7 Db7 C"
HMMS = pytest.mark.parametrize("name", ["supertagger", "grammarless"])


def fitted(name, inertia=0.0):
    """A model after one step of Baum-Welch, taken halfway so that nothing becomes impossible."""
    model = jazzhmm.load_model()
    wrapper = getattr(model, name)
    wrapper.hmm.max_iter = 1
    wrapper.hmm.inertia = torch.tensor(inertia)
    for distribution in wrapper.hmm.distributions:
        distribution.inertia = torch.tensor(0.5)
    every_quality = "C Cmaj7 Cm Cm7 CmM7 C7 C7b5 Cm7b5 Cdim Cdim7 Caug C7#5 Csus C7sus4 F"
    wrapper.hmm.fit([torch.tensor(wrapper.encode(f"{CHORDS} {every_quality} {CHORDS}"))])
    return model


def likelihood(model, name):
    return getattr(model, name).log_likelihood(CHORDS)


@HMMS
def test_a_fit_changes_its_own_model_and_no_other(name):
    earlier, before = jazzhmm.load_model(), [jazzhmm.analyse(CHORDS, system) for system in ("parser", "grammarless")]
    original, model = likelihood(earlier, name), fitted(name)
    wrapper = getattr(model, name)
    assert abs(likelihood(model, name) - original) > 0.1
    assert likelihood(model, name) == pytest.approx(wrapper.hmm.log_probability(wrapper.encode(CHORDS)).item())
    assert likelihood(earlier, name) == likelihood(jazzhmm.load_model(), name) == original
    assert [jazzhmm.analyse(CHORDS, system) for system in ("parser", "grammarless")] == before


@HMMS
@pytest.mark.parametrize("inertia", [0.0, 0.5])
def test_a_fit_is_saved_copied_and_pickled(name, inertia, tmp_path):
    model = fitted(name, inertia)
    jazzhmm.save_model(model, tmp_path / "m.npz")
    for twin in (jazzhmm.load_model(tmp_path / "m.npz"), model.copy(), pickle.loads(pickle.dumps(model))):
        assert likelihood(twin, name) == pytest.approx(likelihood(model, name))
        assert getattr(twin, name).hmm is not getattr(model, name).hmm


def test_a_fit_reaches_the_lattice_even_after_one_was_made():
    model = jazzhmm.load_model()
    before = model.supertagger.lattice(CHORDS)
    model.supertagger.hmm.edges[0] = model.supertagger.hmm.edges[1].clone()
    assert not np.allclose(model.supertagger.lattice(CHORDS).pairs[0], before.pairs[0])


def test_another_grammar_says_that_it_drops_a_fit_also_in_a_worker():
    model, grammar = fitted("supertagger"), edited(new=TWO_STEPS)
    with ThreadPoolExecutor(1) as executor:
        (analysis,) = jazzhmm.analyse_many([CHORDS], "parser", model=model, grammar=grammar, executor=executor)
    assert "goes back to its counts" in analysis.warnings[0]


@pytest.mark.parametrize(("old", "new"), [("# 1. Chord classes", "# Classes"), ("Dom-tritone", "Tritone")])
def test_a_fit_outlives_an_edit_that_keeps_its_entries(old, new):
    model = fitted("supertagger")
    moved = model.with_grammar(parse_grammar(model.grammar.text.replace(old, new)))
    assert (moved.grammar.is_edited, moved.mismatches) == (True, ())
    assert likelihood(moved, "supertagger") == pytest.approx(likelihood(model, "supertagger"))


def test_tables_that_are_no_probabilities_are_not_saved(tmp_path):
    model = jazzhmm.load_model()
    model.supertagger.hmm.edges[3] = np.nan
    with pytest.raises(jazzhmm.JazzError, match="transitions are not all probabilities"):
        jazzhmm.save_model(model, tmp_path / "m.npz")
    assert not list(tmp_path.iterdir())


def test_chords_that_a_fit_has_ruled_out_get_an_error_and_not_nan():
    tagger = jazzhmm.load_model().supertagger
    tagger.hmm.starts[:] = -np.inf
    for decode in (tagger.posteriors, tagger.viterbi):
        with pytest.raises(jazzhmm.JazzError, match="no probability"):
            decode(CHORDS)


def test_what_models_share_cannot_be_changed(model):
    for shared, key in (
        (model.entry_counts.emissions, ("Ton", 0)),
        (model.weights.blocks, "chords entry=Ton"),
        (model.weights.blocks["chords entry=Ton"], 0),
        (model.scorer.tables.rows, 0),
        (model.supertagger.parameters.starts, 0),
        (model.grammar.entries, "Ton"),
    ):
        with pytest.raises((TypeError, ValueError)):
            shared[key] = 0
