from dataclasses import replace
from importlib.resources import files
from itertools import product

import numpy as np
import pytest
from support import QUICK

import jazzhmm
from jazzhmm.corpora import read_corpus
from jazzhmm.corpora.likeness import same_tunes
from jazzhmm.errors import ModelError
from jazzhmm.evaluation.labels import read_labels
from jazzhmm.models.archive import Archive
from jazzhmm.models.keys import training
from jazzhmm.models.keys.inference import Potentials, log_totals, marginals
from jazzhmm.models.keys.network import Network
from jazzhmm.models.keys.storage import key_arrays, read_key_model
from jazzhmm.music.key import Key
from jazzhmm.readers import as_chart

TUNE = "title: T\nkey: C, Eb\n| [C] Cmaj7 | Dm7 G7 | [Eb, C] Fm7 | [Eb] Bb7 | Ebmaj7 | % |"


@pytest.fixture(scope="module")
def corpus():
    return jazzhmm.load_corpus("keys")


@pytest.mark.parametrize("chords", [1, 2, 5])
def test_sums_and_marginals_against_every_path(chords, both_twins):
    rng, keys = np.random.default_rng(chords), 3
    potentials = Potentials(*rng.random((3, chords, keys)), rng.integers(2, size=chords), rng.random((3, keys, keys)))
    for home, related in enumerate(potentials.related.transpose(2, 0, 1)):
        total, expected = 0, np.zeros((3, chords, keys))
        for path in product(range(keys), repeat=chords):
            weight, uses = 1, np.zeros(expected.shape)
            for i, key in enumerate(path):
                weight *= potentials.local[i, key] * related[potentials.standings[i], key]
                uses[0, i, key] = 1
                if i and key != path[i - 1]:
                    weight *= potentials.entering[i, key] * potentials.leaving[i, path[i - 1]] * related[-1, key]
                    uses[1, i, key] = uses[2, i, path[i - 1]] = 1
            total += weight
            expected += weight * uses
        assert log_totals(potentials)[home] == pytest.approx(np.log(total))
        assert np.allclose(marginals(potentials, home), expected / total)


def test_the_gradient_matches_finite_differences(monkeypatch):
    monkeypatch.setattr(training, "_NEGLIGIBLE", 0)
    rng, (lesson, *_) = np.random.default_rng(0), training.lessons_of(read_corpus(TUNE)[0], ())
    network = Network(*(rng.normal(0, 0.2, shape) for shape in Network.shapes(4)))
    kept = rng.random(lesson.features.rows.shape), rng.random((len(lesson.local), 4))

    def loss(network):
        slopes = Network(*map(np.zeros_like, network))
        return training.add_slopes(network, network.related_weights(), lesson, *kept, slopes), slopes

    for name, slope in loss(network)[1]._asdict().items():
        step = 1e-6 * rng.normal(size=slope.shape)
        above, below = (loss(network._replace(**{name: getattr(network, name) + s * step}))[0] for s in (1, -1))
        assert (above - below) / 2 == pytest.approx((slope * step).sum(), rel=1e-4), name


def test_chances_are_probabilities_whose_best_is_the_key_that_is_shown(model):
    keys = model.keys.find(as_chart("N.C. | Cmaj7 | % | Bbm7 Eb7 | Abmaj7 | Dm7 G7"))
    assert np.allclose(keys.chances.sum(axis=1), 1)
    assert [keys.chances[row].argmax() for row in keys.rows] == [key.tonic for key in keys.local]
    assert [key.tonic for key in keys.local] == [0, 0, 0, 8, 8, 8, 0, 0]


def test_a_passage_that_comes_again_in_the_same_surroundings_has_the_same_chances(model):
    passage = "Cmaj7 Am7 Dm7 G7 Gm7 C7 Fmaj7 Bb7 Em7"
    keys = model.keys.find(as_chart(f"{passage} A7 Dm7 G7 {passage} Eb7 Abmaj7 G7"))
    assert np.array_equal(keys.chances[3:6], keys.chances[15:18])
    assert not np.array_equal(keys.chances[8], keys.chances[20])


@pytest.mark.parametrize("factor", [0.5, 2])
def test_a_tune_in_double_or_half_time_has_the_same_chances(factor, model):
    chart = as_chart("Cmaj7 | % | Bbm7 Eb7 | Abmaj7 | Dm7 G7 | C6")
    scaled = replace(chart, durations=tuple(factor * beats for beats in chart.durations))
    assert np.array_equal(model.keys.find(scaled).chances, model.keys.find(chart).chances)


def test_chords_that_come_again_are_another_chorus_only_if_their_lengths_do_too(model):
    chorus = "Cmaj7 | Bbm7 Eb7 | Abmaj7 | Dm7 G7"
    once, twice = (model.keys.find(as_chart(text)) for text in (chorus, f"{chorus} | {chorus}"))
    assert np.array_equal(twice.chances[list(twice.rows)], once.chances[list(once.rows * 2)])
    varied = model.keys.find(as_chart(f"{chorus} | Cmaj7 | Bbm7 | Eb7 | Abmaj7 | Dm7 | G7"))
    assert not np.allclose(*np.split(varied.chances[list(varied.rows)], 2))


def test_sections_are_evidence(model):
    plain, marked = (as_chart(f"| C | F | G7 | C |\n{label}| Gm7 | C7 | F | F |") for label in ("", "[B]\n"))
    assert marked.sections == (4,)
    assert model.keys.find(marked).chances[4, 5] > model.keys.find(plain).chances[4, 5]
    assert as_chart(jazzhmm.render(jazzhmm.analyse(marked), "json")).sections == (4,)


@pytest.mark.slow
def test_a_tune_with_key_areas_teaches_a_model_that_saves_and_loads(bundled, corpus, monkeypatch, tmp_path):
    monkeypatch.setattr(training, "load_corpus", lambda name: corpus[::40])
    odd = read_corpus("title: Odd\nkey: C\n| [C] Cmaj7 | [F] Gm7 C7 | Fmaj7 | [C] Dm7 G7 | C |")
    assert {*jazzhmm.analyse(odd[0].chart).keys.local} == {Key(0)}
    model = jazzhmm.train([*bundled[:3], *odd], learning=QUICK)
    jazzhmm.save_model(model, tmp_path / "mine.npz")
    for loaded in (model, tmp_path / "mine.npz"):
        assert jazzhmm.analyse(odd[0].chart, model=loaded).keys.local == tuple(keys[0] for keys in odd[0].keys)
    assert jazzhmm.train(bundled[:3], learning=QUICK).own_keys is None
    with pytest.raises(jazzhmm.JazzError, match="keys but no entries"):
        jazzhmm.train(odd)


@pytest.mark.parametrize(
    ("name", "array"), [("keys_features", np.array("x")), ("keys_biases", np.zeros(3)), ("keys_rows", np.ones((2, 2)))]
)
def test_a_damaged_model_is_refused(model, name, array):
    arrays = {key: np.asarray(value) for key, value in key_arrays(model.keys).items()}
    with pytest.raises(ModelError):
        read_key_model(Archive(arrays | {name: array}))


def test_the_packaged_model_has_learnt_its_corpus(corpus):
    fair = []
    for tune in corpus[::5]:
        found = jazzhmm.analyse(tune.chart).keys.local
        fair += [key in keys for key, keys in zip(found, tune.keys, strict=True)]
    assert sum(fair) > 0.96 * len(fair)


def test_its_corpus_is_model_labelled_and_has_no_title_twice(corpus):
    texts = [part.read_text("utf-8") for part in files("jazzhmm.corpus.keys").iterdir() if part.name.endswith(".tunes")]
    assert len(texts) == 6
    assert all("model-labelled" in text[:300] for text in texts)
    assert len({tune.chart.title for tune in corpus}) == len(corpus)


@pytest.mark.slow
def test_its_corpus_has_no_tune_that_anything_is_scored_on(corpus, bundled, reference, gold, data):
    taught = {tune.title for tune in read_labels(data / "classroom" / "taught.labels")}
    charts = [chart for chart in jazzhmm.read(data / "charts" / "ireal" / "jazz1460.txt") if chart.title in taught]
    charts += [tune.chart for tune in (*bundled, *reference)]
    titles = {chart.title.lower() for chart in charts} | {tune["title"].lower() for tune in gold}
    assert not titles & {tune.chart.title.lower() for tune in corpus}
    assert not same_tunes([tune.chart for tune in corpus], charts).any()
