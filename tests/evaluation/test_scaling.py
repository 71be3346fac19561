"""The benchmark's inputs hold what they are said to, and its ratio tells a quadratic cost from a linear one."""

import gc

import pytest

import jazzhmm
from jazzhmm.evaluation.benchmark import inputs, scaling


@pytest.mark.parametrize("shape", inputs.SHAPES)
def test_every_reader_is_given_all_the_chords(shape, tmp_path):
    chart = inputs.SHAPES[shape](100, 1)
    roots = [chord.root for chord in chart.chords]
    assert len(roots) == 100
    for name in inputs.FILES:
        (found,) = jazzhmm.read(inputs.saved([chart], name, tmp_path / name))
        assert [chord.root for chord in found.chords] == roots, name


@pytest.mark.sample
@pytest.mark.parametrize("shape", inputs.SHAPES)
@pytest.mark.parametrize(("power", "ratio"), [(1, 10), (2, 100)])
def test_growth_is_for_one_tune_and_never_times_an_input_twice(shape, power, ratio, monkeypatch):
    seen = []
    monkeypatch.setattr(scaling.time, "process_time", lambda: sum(len(chart.chords) ** power for chart in seen))
    parts = scaling.Parts(lambda chart: chart, {"work": seen.append})
    assert scaling.growth(parts, shape, 32) == {"work": (ratio, ratio)}
    assert len({chart.chords for chart in seen}) == len(seen)


def test_a_full_collection_counts_only_towards_the_whole(monkeypatch):
    costs = []

    def work(chart):
        costs.append(len(chart.chords))
        if len(chart.chords) == 200:
            gc.collect()

    def collecting(phase, info):
        if phase == "stop" and info["generation"] == 2:
            costs.append(100)

    monkeypatch.setattr(scaling.time, "process_time", lambda: sum(costs))
    gc.callbacks.append(collecting)
    try:
        found = scaling.growth(scaling.Parts(lambda chart: chart, {"work": work}), "spliced", 20, runs=1)
    finally:
        gc.callbacks.remove(collecting)
    assert found == {"work": (10, 15)}
