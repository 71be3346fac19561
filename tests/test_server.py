"""What a server needs: warnings as data on every call, and a process that is left as it was."""

import gc
import logging
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from support import ELISION, QUICK, edited

import jazzhmm
from jazzhmm.evaluation.crossvalidation import cross_validate


def test_each_call_returns_its_warnings_and_issues_none(bundled, tmp_path):
    moved = edited("bV:D /c VII:D|T ", "VI:D /c II:D|T ")
    with warnings.catch_warnings(action="error"):
        for _ in range(2):
            assert "category or meaning" in jazzhmm.analyse("G7 C", grammar=moved).warnings[0]
            assert "no longer derives" in jazzhmm.train(bundled[:12], moved, learning=QUICK).warnings[0]
            assert "no longer derives" in cross_validate(bundled[:12], ["grammarless"], grammar=moved).warnings[0]
            assert "left out" in jazzhmm.write(jazzhmm.analyse("G7 C", "grammarless"), tmp_path / "a.tunes")[0]


@pytest.mark.filterwarnings("ignore::jazzhmm.errors.JazzWarning")
def test_read_returns_the_tunes_that_it_skipped(tmp_path):
    (tmp_path / "two.txt").write_text("Title: Good\n| G7 | C |\n\nTitle: Bad\n| G7 | Xyz |\n")
    assert ["Xyz" in jazzhmm.read(tmp_path / "two.txt").warnings[0] for _ in range(2)] == [True, True]


def test_nothing_touches_the_collector_the_random_generators_or_the_logs(monkeypatch):
    def refuse(*_):
        raise AssertionError

    for owner, name in (
        (gc, "disable"),
        (gc, "freeze"),
        (torch, "manual_seed"),
        (np.random, "seed"),
        (logging.Logger, "setLevel"),
    ):
        monkeypatch.setattr(owner, name, refuse)
    state = torch.get_rng_state()
    assert jazzhmm.analyse("Dm7 G7 C " * 100).to_dict()["source"] == "parser"
    assert len(jazzhmm.load_model().supertagger.sample(3, seed=0)) == 3
    assert torch.equal(torch.get_rng_state(), state)


def test_threads_get_what_one_caller_would(bundled):
    def work(request):
        chart, system, grammar = request
        return jazzhmm.analyse(chart, system, grammar=grammar).to_dict()

    grammars = None, edited(new=ELISION)
    requests = [(tune.chart, system, g) for tune in bundled[:8] for system in ("best", "backoff") for g in grammars]
    with ThreadPoolExecutor(4) as executor:
        assert list(executor.map(work, requests)) == list(map(work, requests))
