from collections import Counter
from itertools import product

import numpy as np
import pytest
from pomegranate.hmm import DenseHMM
from support import tune

from jazzhmm.ccg.paths import owners
from jazzhmm.corpora.gold import gold_analyses
from jazzhmm.models.hmm.base import ChordHmm
from jazzhmm.models.hmm.counts import Counts
from jazzhmm.models.hmm.grammarless import Placement, placements, trace
from jazzhmm.models.observations import ALPHABET
from jazzhmm.music.chords import plain_chord
from jazzhmm.music.qualities import QUALITIES
from jazzhmm.options import Smoothing
from jazzhmm.readers import as_chart

TUNES = ["C", "G7 C", "Dm7 Db7 C", "F#5 Bsus Edim C"]


def tiny(order):
    tunes = [("C Dm7 G7 C", "tsdt"), ("Dm7 G7 C", "sdt"), ("C G7 G7 C", "tddt"), ("C", "t")]
    counts = Counts.of((as_chart(chords).chords, labels) for chords, labels in tunes)
    return ChordHmm(counts, dict.fromkeys("tsd", frozenset(QUALITIES)), Smoothing(order, 1))


def enumerated(hmm, chords):
    """The joint probability of every sequence of labels."""
    starts, transitions, ends, emissions = hmm.parameters.tables
    codes, labels = hmm.encode(chords).ravel(), hmm.states
    joint = Counter()
    for path in map(list, product(range(len(starts)), repeat=len(codes))):
        moves = starts[path[0]] * transitions[path[:-1], path[1:]].prod() * ends[path[-1]]
        joint[tuple(labels[state] for state in path)] += moves * emissions[path, codes].prod()
    return joint


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("chords", TUNES)
def test_decoding_agrees_with_enumeration(order, chords):
    hmm = tiny(order)
    joint = enumerated(hmm, chords)
    labels, score = hmm.viterbi(chords)
    assert score == pytest.approx(np.log(max(joint.values())))
    assert score == pytest.approx(np.log(joint[labels]))
    assert hmm.log_likelihood(chords) == pytest.approx(np.log(joint.total()))
    marginals = [[sum(p for path, p in joint.items() if path[i] == x) for x in hmm.labels] for i in range(len(labels))]
    assert hmm.posteriors(chords) == pytest.approx(np.array(marginals) / joint.total())


@pytest.mark.parametrize("name", ["supertagger", "grammarless"])
def test_the_pomegranate_object_gives_the_same_answers(model, name):
    wrapper, chords = getattr(model, name), "Cmaj7 A7 Dm7 Db7 C"
    assert type(wrapper.hmm) is DenseHMM
    observed = wrapper.encode(chords)
    assert wrapper.posteriors(chords) == pytest.approx(wrapper.hmm.predict_proba(observed)[0].numpy())
    assert wrapper.log_likelihood(chords) == pytest.approx(wrapper.hmm.log_probability(observed).item())
    assert wrapper.viterbi(chords).labels == tuple(wrapper.states[s] for s in wrapper.hmm.viterbi(observed)[0])


def test_a_ragged_batch_gives_what_single_calls_do(model):
    tagger, tunes = model.supertagger, [*TUNES, "Db7 C", "C F C"]
    assert tagger.viterbi_batch(tunes) == [tagger.viterbi(tune) for tune in tunes]
    assert tagger.log_likelihood_batch(tunes) == pytest.approx([tagger.log_likelihood(tune) for tune in tunes])
    for batched, chords in zip(tagger.posteriors_batch(tunes), tunes, strict=True):
        assert batched == pytest.approx(tagger.posteriors(chords))


def test_observations_are_intervals_and_types(model):
    observed = [ALPHABET[code] for code in model.supertagger.encode("Dm7 N.C. Db7 Cmaj7").ravel()]
    assert observed == [(11, "min7"), (11, "dom7"), (0, "maj7")]


@pytest.mark.parametrize("quality", QUALITIES)
def test_any_one_chord_is_decoded_within_its_classes(model, grammar, quality):
    symbol = plain_chord(3, quality).symbol
    (ranked,) = model.supertagger.lattice(symbol).ranked()
    assert {name for name, _ in ranked} == {e.name for e in grammar.entries.values() if quality in e.qualities}
    assert [p for _, p in ranked] == sorted((p for _, p in ranked), reverse=True)
    assert sum(p for _, p in ranked) == pytest.approx(1)
    assert len(model.grammarless.path(symbol)) == 1


def test_an_unseen_type_is_read_as_its_relative(model):
    assert model.supertagger.viterbi("C C#dim Dm7 Gaug C") == model.supertagger.viterbi("C C#dim7 Dm7 Gaug7 C")


def test_the_joint_lattice_scores_what_viterbi_does_but_for_the_ending(model):
    chords = "C A7 Dm7 G7 C"
    lattice, (labels, score) = model.supertagger.lattice(chords, "joint"), model.supertagger.viterbi(chords)
    path = [lattice.entries.index(label) for label in labels]
    _, _, ends, emissions = model.supertagger.parameters.tables
    ending = np.log(ends[path[-1]] * emissions[path[-1], model.supertagger.encode(chords)[0, -1, 0]])
    assert lattice.scores[range(4), path[:4]].sum() + lattice.pairs[path[:-1], path[1:]].sum() == pytest.approx(
        score - ending
    )
    assert np.exp(model.supertagger.lattice(chords, "posterior").scores) == pytest.approx(lattice.probabilities)


def test_samples_are_repeatable_and_follow_the_model(model, grammar):
    samples = model.supertagger.sample(200, seed=1, max_length=3)
    assert samples == model.supertagger.sample(200, seed=1, max_length=3)
    assert samples != model.supertagger.sample(200, seed=2, max_length=3)
    for labels, chart in samples:
        assert all(c.quality in grammar.entries[e].qualities for e, c in zip(labels, chart.chords, strict=True))
    share = np.mean([labels[0] == "Ton" for labels, _ in samples])
    assert share == pytest.approx(model.supertagger.parameters.starts[model.supertagger.labels.index("Ton")], abs=0.1)


def test_a_tritone_substitute_is_placed_at_its_true_point(grammar):
    (gold,) = gold_analyses([tune("Dm7 Db7 C C", "Dom Dom-tritone Ton-Rep Ton")], grammar)
    plain, tonic = Placement(0, 0, 0, 0, "D"), Placement(0, 0, 0, 0, "T")
    assert placements(gold.chart.chords, gold.path) == [plain, Placement(2, 1, 0, 0, "D"), tonic, tonic]


def test_gold_placements_trace_the_gold_path(bundled, grammar):
    for chart, _, path, *_ in gold_analyses(bundled, grammar):
        traced, n = trace(chart.chords, placements(chart.chords, path)), len(chart.chords)
        assert [traced[i][:3] for i in owners(traced, n)] == [path[i][:3] for i in owners(path, n)]
