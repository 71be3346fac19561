"""The training of the chord recogniser."""

import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch
from click.testing import CliRunner

from jazzhmm.models.hearing import __main__ as command
from jazzhmm.models.hearing.band import perform
from jazzhmm.models.hearing.charts import usable
from jazzhmm.models.hearing.lessons import pop_songs, take_lesson
from jazzhmm.models.hearing.training import fit_moves, fit_network
from jazzhmm.readers import as_chart
from jazzhmm.readers.midi.features import WIDTH
from jazzhmm.readers.midi.network import for_all_roots, scores, shapes
from jazzhmm.readers.midi.states import KINDS, SILENCE
from jazzhmm.readers.midi.weights import from_arrays, packaged_weights

CHART = as_chart(" | ".join(["Dm7 | G7 | Cmaj7 | C/E A7"] * 4))


@pytest.fixture(scope="module")
def lessons():
    return [take_lesson(perform(CHART, Random(seed))) for seed in range(40)]


def test_a_take_is_the_same_for_the_same_seed(lessons):
    again = take_lesson(perform(CHART, Random(7)))
    assert all(map(np.array_equal, again, lessons[7]))


def test_the_answers_are_in_the_pitch_of_the_features(lessons):
    features, chords, *_ = map(np.concatenate, zip(*lessons, strict=True))
    amounts, roots = features[chords != SILENCE].sum(axis=2), chords[chords != SILENCE] // len(KINDS)
    above_root = np.take_along_axis(amounts, (roots[:, None] + np.arange(12)) % 12, axis=1)
    assert above_root.sum(axis=0).argmax() == 0


def test_the_commonest_move_from_a_minor_seventh_is_up_a_fourth_to_a_dominant(lessons):
    moves = fit_moves(lessons)[KINDS.index(("min7", ()))]
    assert np.unravel_index(moves.argmax(), moves.shape) == (5, KINDS.index(("dom7", ())))
    assert moves.sum() == pytest.approx(1)
    assert moves.min() > 0


@pytest.mark.slow
def test_training_lowers_the_loss(lessons):
    losses = []
    fit_network(lessons, 40, losses.append)
    assert np.mean(losses[-5:]) < 0.7 * losses[0]


def test_numpy_and_torch_agree_and_treat_all_roots_alike():
    rng = np.random.default_rng(0)
    weights = for_all_roots({name: rng.normal(0, 0.05, shape) for name, shape in shapes().items()})
    features = rng.random((6, 12, WIDTH))
    found = scores(weights, features)

    tensors = {name: torch.from_numpy(array) for name, array in weights.items()}
    batch = torch.from_numpy(np.stack([features, 1 - features], axis=1))
    for ours, theirs in zip(found, scores(tensors, batch, torch.concatenate, torch.relu), strict=True):
        assert np.allclose(ours, theirs[:, 0].numpy())

    moved = scores(weights, np.roll(features, 5, axis=1))
    assert np.allclose(moved.chords[:, :SILENCE], np.roll(found.chords[:, :SILENCE], 5 * len(KINDS), axis=1))


def test_test_tunes_are_left_out_by_their_chords_their_titles_and_their_forms():
    other = as_chart("C | Db | D | Eb | E | F | Gb | G")
    titles = ["Kept", "The Sailor's Waltz", "Slow Blues"]
    contrafact = as_chart(" | ".join(["Em7 | A7 | D6 | D B7"] * 4))
    kept = usable([contrafact, *(replace(other, title=t) for t in titles)], [CHART], ["sailors_waltz_the"], ["blues"])
    assert [chart.title for chart in kept] == ["Kept"]


def test_a_fifth_of_the_pop_songs_is_held_out(tmp_path):
    rows = [{"file": f"{folder}/{number}.mid", "roots": []} for folder in ("pop", "heads") for number in range(10)]
    (tmp_path / "index.json").write_text(json.dumps(rows))
    held_out, training = ({song.file.stem for song in pop_songs(tmp_path / "pop", side)} for side in (True, False))
    assert (held_out, training) == (set("05"), set("12346789"))


@pytest.mark.slow
def test_the_command_writes_weights_like_the_packaged_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(command, "load_corpus", lambda name: [])
    (tmp_path / "tune.txt").write_text("Dm7 | G7 | Cmaj7 | A7 | Dm7 | G7 | C6 | C6")
    arguments = [str(tmp_path / "weights.npz"), str(tmp_path / "tune.txt"), "--takes", "8", "--steps", "40"]
    assert "8 takes of 1 of the 1 charts" in CliRunner().invoke(command.main, arguments, catch_exceptions=False).output
    with np.load(tmp_path / "weights.npz") as arrays:
        network = from_arrays(arrays).network
    assert {name: array.shape for name, array in network.items()} == {
        name: array.shape for name, array in packaged_weights().network.items()
    }
