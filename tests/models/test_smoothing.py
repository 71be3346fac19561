import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import jazzhmm
from jazzhmm.corpora.gold import gold_analyses
from jazzhmm.models.hmm.counts import Counts
from jazzhmm.models.hmm.smoothing import estimate, witten_bell
from jazzhmm.models.observations import ALPHABET
from jazzhmm.options import Smoothing
from jazzhmm.readers import as_chart


def test_witten_bell_by_hand():
    counts, even = np.array([5.0, 2, 1, 0]), np.ones(4)
    assert witten_bell(counts, even) == pytest.approx([5 / 11, 2 / 11, 1 / 11, 3 / 11])
    assert witten_bell(counts, even, cutoff=2) == pytest.approx([5 / 9, 2 / 9, 1 / 9, 1 / 9])
    assert witten_bell(counts, np.array([1, 1, 0.3, 0.1]), cutoff=2) == pytest.approx([5 / 9, 2 / 9, 1 / 6, 1 / 18])
    assert witten_bell(counts, even, cutoff=9) == pytest.approx(even / 4)


@given(st.lists(st.tuples(st.integers(0, 9), st.floats(0.001, 1)), min_size=1), st.integers(0, 4))
def test_a_smoothed_distribution_is_positive_and_sums_to_one(rows, cutoff):
    smoothed = witten_bell(*np.array(rows).T, cutoff)
    assert smoothed.sum() == pytest.approx(1)
    assert smoothed.min() > 0


def test_tables_by_hand():
    counts = Counts.of([(as_chart("G7 G7 C").chords, "aab"), (as_chart("G7 C").chords, "ab")])
    possible = np.ones((3, len(ALPHABET)), dtype=bool)
    (_, unigram), (_, bigram), (states, trigram) = (
        estimate(counts, "abc", possible, Smoothing(order, 1)) for order in (1, 2, 3)
    )
    # Unigrams: a 3, b 2 and the end 2, which leaves 3 of 10 for c.
    assert unigram.transitions[0] == pytest.approx([0.3, 0.2, 0.3])
    # After a: a once and b twice. c and the end share 2 of 5 as their unigrams do.
    assert [*bigram.transitions[0], bigram.ends[0]] == pytest.approx([0.2, 0.4, 0.24, 0.16])
    assert bigram.transitions[2] == pytest.approx(unigram.transitions[2])
    assert bigram.starts == pytest.approx([2 / 3, 2 / 15, 3 / 15])
    # After a, a: b once. The rest share the other half as they do after a.
    row = dict(zip(states, trigram.transitions[states.index(("a", "a"))], strict=True))
    assert [row["a", "a"], row["a", "b"], row["c",]] == pytest.approx([1 / 6, 1 / 2, 1 / 5])
    assert bigram.emissions[0, ALPHABET.index((5, "dom7"))] == pytest.approx(2 / 5)
    assert bigram.emissions[0, 0] == pytest.approx(2 / 5 / (len(ALPHABET) - 2))


@pytest.mark.sample
@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("cutoff", [0, 2, 1000])
def test_every_distribution_of_a_trained_model_sums_to_one(bundled, grammar, order, cutoff):
    model = jazzhmm.Model.fit(gold_analyses(bundled, grammar), grammar, Smoothing(order, cutoff), None)
    for hmm in (model.supertagger.hmm, model.grammarless.hmm):
        assert hmm.starts.exp().sum().item() == pytest.approx(1)
        assert (hmm.edges.exp().sum(1) + hmm.ends.exp()).numpy() == pytest.approx(1)
        assert np.array([d.probs.sum().item() for d in hmm.distributions]) == pytest.approx(1)
