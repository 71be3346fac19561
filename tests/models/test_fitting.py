"""Baum-Welch and perplexity, against every path of a short tune."""

import pickle
from itertools import product
from math import exp, isfinite, log

import numpy as np
import pytest
from support import random_chart

import jazzhmm
from jazzhmm.corpora.gold import gold_analyses
from jazzhmm.models.hmm.fitting import expected_counts
from jazzhmm.music.qualities import SUFFIXES

SHORT = ["C", "G7 C", "Dm7 N.C. Db7 C", "C C", "Fm"]
HMMS = pytest.mark.parametrize("name", ["supertagger", "grammarless"])


def paths(hmm, tune):
    """Each sequence of states, with its joint probability with the tune."""
    tables, codes = hmm.parameters, hmm.encode(tune).ravel()
    every = np.array(list(product(range(len(tables.starts)), repeat=len(codes))))
    moves = tables.starts[every[:, 0]] * tables.transitions[every[:, :-1], every[:, 1:]].prod(axis=1)
    return every, moves * tables.ends[every[:, -1]] * tables.emissions[every, codes].prod(axis=1)


def counts_by_brute_force(hmm):
    states = len(hmm.states)
    starts, moves, emissions = np.zeros(states), np.zeros((states, states + 1)), 0 * hmm.parameters.emissions
    for tune in SHORT:
        every, joint = paths(hmm, tune)
        shares = joint / joint.sum()
        np.add.at(starts, every[:, 0], shares)
        np.add.at(moves, (every, np.column_stack([every[:, 1:], np.full(len(every), states)])), shares[:, None])
        np.add.at(emissions, (every, hmm.encode(tune).ravel()), shares[:, None])
    return starts, moves, emissions


@pytest.fixture(scope="module")
def charts(bundled):
    return [tune.chart for tune in bundled]


@HMMS
def test_perplexity_is_that_of_all_paths(name, model):
    hmm = getattr(model, name)
    likelihoods, lengths = [paths(hmm, tune)[1].sum() for tune in SHORT], [1, 2, 3, 2, 1]
    for tune, likelihood, length in zip(SHORT, likelihoods, lengths, strict=True):
        assert hmm.perplexity(tune) == pytest.approx(likelihood ** (-1 / length))
    assert hmm.perplexity(iter(SHORT)) == pytest.approx(exp(-sum(map(log, likelihoods)) / sum(lengths)))


def test_a_list_of_single_chords_is_one_tune(model):
    perplexity = model.supertagger.perplexity
    assert perplexity(["Dm7", "G7", "C"]) == perplexity("Dm7 G7 C") != perplexity([["Dm7"], ["G7"], ["C"]])


def test_a_music21_stream_is_one_tune(model):
    from music21 import harmony, stream

    score, perplexity = stream.Stream(), model.supertagger.perplexity
    symbols = [harmony.ChordSymbol(symbol) for symbol in ("G7", "C")]
    for bar, symbol in enumerate(symbols):
        score.insert(4 * bar, symbol)
    for given in (score, symbols, [score, score]):
        assert perplexity(given) == pytest.approx(perplexity("G7 C"))


@HMMS
def test_a_step_adds_the_expected_counts_of_all_paths_to_the_prior(name, model):
    hmm = getattr(model, name)
    old, new = hmm.parameters, hmm.fitted(SHORT, jazzhmm.Fitting(iterations=1, prior=2)).parameters
    tables = ([each.starts, np.column_stack([each.transitions, each.ends]), each.emissions] for each in (old, new))
    for counts, before, after in zip(counts_by_brute_force(hmm), *tables, strict=True):
        assert after == pytest.approx((counts + 2 * before) / (counts.sum(axis=-1, keepdims=True) + 2))


def test_tunes_count_the_same_together_as_alone(model, charts):
    hmm = model.supertagger
    tunes = [hmm.encode(chart).ravel().tolist() for chart in [*charts[:5], "Dm7 G7 C A7 " * 800]]
    alone = [expected_counts(hmm.parameters, [tune]) for tune in tunes]
    for together, *parts in zip(expected_counts(hmm.parameters, tunes), *alone, strict=True):
        assert together == pytest.approx(sum(parts))


@pytest.mark.sample
@HMMS
def test_a_few_dozen_charts_lower_the_perplexity_of_others(name, model, charts):
    hmm, held_out = getattr(model, name), charts[1::4]
    assert hmm.fitted(chart for chart in charts[::8]).perplexity(held_out) < 0.97 * hmm.perplexity(held_out)


@HMMS
def test_a_fit_makes_nothing_impossible(name, model):
    hmm = getattr(model, name)
    fitted = hmm.fitted("C", jazzhmm.Fitting(iterations=20))
    for before, after in zip(hmm.parameters.tables, fitted.parameters.tables, strict=True):
        assert np.array_equal(before > 0, after > 0)
    assert isfinite(fitted.perplexity([[f"C{suffix}" for suffix in SUFFIXES.values()], random_chart(0)]))


@pytest.mark.sample
@HMMS
def test_the_original_is_left_as_it_was_and_shares_nothing(name, charts):
    model = jazzhmm.load_model()
    hmm = getattr(model, name)
    before, edges = hmm.perplexity(SHORT), hmm.hmm.edges.clone()
    fitted = hmm.fitted(charts[:10])
    assert exp(-fitted.hmm.log_probability(fitted.encode("G7 C")).item() / 2) == pytest.approx(
        fitted.perplexity("G7 C")
    )
    fitted.hmm.edges[0] = fitted.hmm.edges[1].clone()
    assert hmm.perplexity(SHORT) == getattr(jazzhmm.load_model(), name).perplexity(SHORT) == before
    assert hmm.hmm.edges.equal(edges)
    assert model.tables_of(name) is None


@pytest.mark.sample
@pytest.mark.parametrize("order", [1, 2, 3])
def test_a_fitted_model_analyses_saves_and_loads_alike(order, bundled, charts, tmp_path):
    grammar = jazzhmm.load_grammar()
    model = jazzhmm.Model.fit(gold_analyses(bundled[:20], grammar), grammar, jazzhmm.Smoothing(order), None)
    unfitted = model.supertagger.lattice(charts[0])
    tagger, fitted = model.supertagger.fitted(charts[20:30]), model.fitted(iter(charts[20:30]))
    assert not np.allclose(tagger.lattice(charts[0]).probabilities, unfitted.probabilities)
    jazzhmm.save_model(fitted, tmp_path / "m.npz")
    for twin in (jazzhmm.load_model(tmp_path / "m.npz"), pickle.loads(pickle.dumps(fitted))):
        assert twin.supertagger.perplexity(SHORT) == tagger.perplexity(SHORT)
        assert twin.grammarless.perplexity(SHORT) == fitted.grammarless.perplexity(SHORT)
        assert jazzhmm.analyse(charts[0], "parser", model=twin) == jazzhmm.analyse(charts[0], "parser", model=fitted)
    one = model.with_hmm(tagger)
    assert one.supertagger.perplexity(SHORT) == tagger.perplexity(SHORT)
    assert one.grammarless.perplexity(SHORT) == model.grammarless.perplexity(SHORT)
    with pytest.raises(jazzhmm.JazzError, match="comes from a model with other"):
        jazzhmm.load_model().with_hmm(tagger)


def test_what_an_hmm_rules_out_has_no_finite_perplexity_and_cannot_be_fitted():
    tagger = jazzhmm.load_model().supertagger
    tagger.hmm.starts[:] = -np.inf
    assert tagger.perplexity("G7 C") == tagger.perplexity("C") == np.inf
    with pytest.raises(jazzhmm.JazzError, match="no probability"):
        tagger.fitted("G7 C")


@pytest.mark.parametrize(("tunes", "message"), [([], "no charts"), (["G7 C", 5], "tune 2: expected typed chords")])
def test_a_wrong_list_of_charts_is_explained(tunes, message, model):
    with pytest.raises(jazzhmm.JazzError, match=message):
        model.fitted(tunes)
