"""The command that trains the recogniser, at the smallest size that goes through every step."""

import numpy as np
import pytest
from click.testing import CliRunner

from jazzhmm.errors import JazzError
from jazzhmm.models.hearing import __main__ as command
from jazzhmm.models.hearing import training
from jazzhmm.readers.midi.network import shapes
from jazzhmm.readers.midi.weights import from_arrays


@pytest.fixture
def train(tmp_path, monkeypatch):
    monkeypatch.setattr(command, "load_corpus", lambda name: [])
    monkeypatch.setattr(training, "_BATCH", 1)
    monkeypatch.setattr(training, "_EXCERPT", 8)
    (tmp_path / "tune.txt").write_text("Dm7 | G7 | Cmaj7 | A7 | Dm7 | G7 | C6 | C6")
    arguments = [str(tmp_path / "tune.txt"), "--takes", "2", "--steps", "40"]
    return lambda output: CliRunner().invoke(command.main, [str(output), *arguments], catch_exceptions=False)


@pytest.mark.slow
def test_it_writes_weights_that_have_moved_from_their_start(train, tmp_path):
    train(tmp_path / "weights.npz")
    with np.load(tmp_path / "weights.npz") as arrays:
        network = from_arrays(arrays).network
    assert set(network) == set(shapes())
    assert {bool(array.any()) for name, array in network.items() if name.endswith("bias")} == {True}


def test_a_path_that_cannot_be_written_is_found_before_training(train, tmp_path, monkeypatch):
    monkeypatch.setattr(command, "fit_network", lambda *_: pytest.fail("it trained"))
    with pytest.raises(JazzError, match="cannot write"):
        train(tmp_path / "tune.txt" / "weights.npz")
