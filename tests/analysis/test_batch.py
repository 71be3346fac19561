import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import count, islice
from multiprocessing import get_context

import pytest
from support import QUICK, TWO_STEPS, edited

import jazzhmm
from jazzhmm.analysis.batch import CHUNK


@pytest.fixture(scope="module")
def charts(bundled):
    return [tune.chart for tune in bundled[:70]]


def expected(charts, **settings):
    return [jazzhmm.analyse(chart, **settings).to_dict() for chart in charts]


def test_results_come_in_order_with_an_error_for_each_bad_tune():
    good, bad, other = jazzhmm.analyse_many(["Dm7 G7 C", "Dm7 Xyz", ["G7", "C"]])
    assert (good, other) == (jazzhmm.analyse("Dm7 G7 C"), jazzhmm.analyse("G7 C"))
    assert isinstance(bad, jazzhmm.JazzError)
    assert "Xyz" in str(bad)


def test_a_wrong_request_is_refused_before_any_tune():
    with pytest.raises(jazzhmm.JazzError, match="not a key"):
        jazzhmm.analyse_many([], key="X")


@pytest.mark.slow
def test_new_processes_get_the_callers_model_and_grammar(charts, bundled):
    model = jazzhmm.train(bundled[:5], edited(new=TWO_STEPS), learning=QUICK)
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        *found, bad = jazzhmm.analyse_many([*charts, "Xyz"], model=model, top=2, executor=executor)
    assert [analysis.to_dict() for analysis in found] == expected(charts, model=model, top=2) != expected(charts, top=2)
    assert isinstance(bad, jazzhmm.JazzError)


def test_an_endless_stream_is_read_only_a_little_ahead():
    taken = count()
    with ThreadPoolExecutor(2) as executor:
        found = jazzhmm.analyse_many(("G7 C" for _ in taken), executor=executor, ahead=2)
        assert len(list(islice(found, 5))) == 5
    assert next(taken) == 2 * CHUNK


def test_a_worker_that_dies_is_an_error():
    with (
        ProcessPoolExecutor(1, initializer=os._exit, initargs=(1,)) as executor,
        pytest.raises(jazzhmm.JazzError, match="died"),
    ):
        list(jazzhmm.analyse_many(["C"], executor=executor))


@pytest.mark.slow
def test_a_dask_cluster(charts):
    from distributed import Client

    with Client(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as client:
        found = jazzhmm.analyse_many(charts, convert=jazzhmm.Analysis.to_dict, executor=client.get_executor(pure=False))
        assert list(found) == expected(charts)
