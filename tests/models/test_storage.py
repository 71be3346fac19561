import io
import zipfile
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import QUICK, TWO_STEPS, edited

import jazzhmm
from jazzhmm.errors import JazzError
from jazzhmm.models import packaged
from jazzhmm.models.crf.templates import TEMPLATES, Templates
from jazzhmm.options import Smoothing
from jazzhmm.version import MODEL_FORMAT

PACKAGED = files("jazzhmm.models").joinpath("jazz.npz").read_bytes()


def parameters(model):
    return (
        model.entry_counts,
        model.placement_counts,
        model.endings,
        model.weights.nesting,
        model.smoothing,
        model.grammar.text,
    )


def weights(model):
    return np.concatenate([table.ravel() for table in model.scorer.tables])


@pytest.mark.slow
def test_the_packaged_model_is_current(model, reference):
    """If not, docs/development.md says how to rebuild it."""
    trained = packaged.build(reference)
    assert parameters(model) == parameters(trained)
    # Adagrad magnifies rounding errors to a thousandth of the weights' size. Another seed moves them by a half.
    assert np.linalg.norm(weights(model) - weights(trained)) < 0.005 * np.linalg.norm(weights(model))


def test_the_packaged_model_fits_the_packaged_grammar(model, grammar):
    assert set(model.entry_counts.labels) <= set(grammar.entries)
    assert model.smoothing == Smoothing()
    arrays = np.load(io.BytesIO(PACKAGED))
    assert (arrays["format_version"], arrays["grammar"]) == (MODEL_FORMAT, grammar.text)


def test_a_model_keeps_its_own_templates_when_the_defaults_change(bundled, tmp_path, monkeypatch):
    plain = jazzhmm.train(bundled[:8], learning=jazzhmm.Learning(epochs=2, without=("dropout",)))
    backwards = Templates(TEMPLATES.plain[::-1], TEMPLATES.implied[::-1])
    with monkeypatch.context() as patch:
        patch.setattr("jazzhmm.models.crf.training.TEMPLATES", backwards)
        other = jazzhmm.train(bundled[:8], learning=jazzhmm.Learning(epochs=2, without=("dropout",)))
    jazzhmm.save_model(other, tmp_path / "m.npz")
    assert jazzhmm.load_model(tmp_path / "m.npz").weights.templates == backwards
    found, expected = (jazzhmm.analyse(bundled[9].chart, model=each) for each in (tmp_path / "m.npz", plain))
    assert found.confidences == pytest.approx(expected.confidences, abs=1e-3)


def test_a_model_of_the_packaged_grammar_follows_it_through_a_renaming(model, tmp_path):
    arrays = dict(np.load(io.BytesIO(PACKAGED)))
    for name in ("grammar", "best_labels", "best_nesting", "supertagger_labels"):
        arrays[name] = np.char.replace(arrays[name], "Dom-tritone", "Tritone")
    np.savez(tmp_path / "m.npz", **arrays)
    loaded = jazzhmm.load_model(tmp_path / "m.npz")
    assert (parameters(loaded), loaded.mismatches) == (parameters(model), ())
    assert np.array_equal(weights(loaded), weights(model))


def test_a_model_comes_back_whole_with_its_grammar(bundled, tmp_path):
    model = jazzhmm.train(bundled[:20], edited(new=TWO_STEPS), Smoothing(3, 1), QUICK)
    jazzhmm.save_model(model, tmp_path / "m.npz")
    assert parameters(jazzhmm.load_model(tmp_path / "m.npz")) == parameters(model)
    assert np.array_equal(weights(jazzhmm.load_model(tmp_path / "m.npz")), weights(model))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 3}, "format version is 3"),
        ({"qualities": "maj major maj"}, "other qualities"),
        ({"best_plain": "part\nmelody"}, "a fact, 'melody', that this jazzhmm does not have"),
        ({"best_facts": "degree 7"}, "a fact, 'bass', that this jazzhmm does not have in that form"),
        ({"best_implied": "mode degree"}, "best_implied is damaged"),
        ({"best_plain": "step+1 step-1 step+2 degree top"}, "best_plain is damaged"),
        ({"combinators": "elision often"}, "combinators is damaged"),
        ({"endings": np.ones(3, dtype=int)}, "endings is damaged"),
        ({"best_weights": np.ones(3)}, "best_weights is damaged"),
        ({"order": None}, "it has no order"),
        ({"order": 7}, "the order must be"),
        ({"cutoff": "two"}, "cutoff is damaged"),
        ({"supertagger_trigrams": np.ones((3, 2), dtype=int)}, "supertagger_trigrams is damaged"),
        ({"supertagger_emissions": np.array([[1, 999, 1]])}, "out of range"),
        ({"grammarless_trigrams": np.array([[1, 1, 1, -1]])}, "out of range"),
        ({"grammarless_labels": np.array(["", *"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN"])}, "labels is damaged"),
        ({"grammar": np.array([{}], dtype=object)}, "plain arrays"),
    ],
)
def test_a_broken_model_says_what_is_wrong(tmp_path, change, message):
    arrays = dict(np.load(io.BytesIO(PACKAGED))) | change
    np.savez(tmp_path / "m.npz", **{name: array for name, array in arrays.items() if array is not None})
    with pytest.raises(JazzError, match=rf"m\.npz: .*{message}"):
        jazzhmm.load_model(tmp_path / "m.npz")


def test_an_archive_that_unzips_past_the_limit_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "m.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("order.npy", bytes(50_000_001))
    with pytest.raises(JazzError, match="once unzipped"):
        jazzhmm.load_model(tmp_path / "m.npz")


@given(st.integers(0, len(PACKAGED) - 1), st.integers(1, 255), st.booleans())
def test_damaged_bytes_never_give_another_model(model, tmp_path_factory, place, flip, cut):
    path = tmp_path_factory.getbasetemp() / "damaged.npz"
    path.write_bytes(PACKAGED[:place] + bytes([PACKAGED[place] ^ flip]) + (b"" if cut else PACKAGED[place + 1 :]))
    try:
        loaded = jazzhmm.load_model(path)
    except JazzError:
        return
    assert parameters(loaded) == parameters(model)
