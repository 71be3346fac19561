"""Folds are trained at once, and once: neither threads nor the cache change any figure."""

import gzip
import io
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from support import QUICK, ROOT, edited

import jazzhmm
from jazzhmm.ccg.grammar import parse_grammar
from jazzhmm.cli import main
from jazzhmm.corpora.gold import gold_analyses
from jazzhmm.evaluation import cache, training
from jazzhmm.evaluation.benchmark import comparing
from jazzhmm.evaluation.report import summarise
from jazzhmm.models.crf.training import learn
from jazzhmm.options import Learning, Smoothing

WIDER = parse_grammar(comparing.edited(*comparing.WIDER_CLASS))
FOLDS = 3


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("JAZZHMM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "folds"


@pytest.fixture(scope="module")
def tunes():
    return jazzhmm.load_corpus(ROOT / "corpus" / "studies.tunes")[:FOLDS]


@pytest.fixture
def trained(monkeypatch):
    """The grammar of each fold that is trained."""
    grammars = []

    def recording(tunes, grammar, keys, settings, *shared):
        if shared:
            grammars.append(grammar)
        return learn(tunes, grammar, keys, settings, *shared)

    monkeypatch.setattr(training, "learn", recording)
    return grammars


@pytest.fixture
def run(tunes, trained):
    """Gives the whole report, and how many folds had to be trained."""

    def cross_validate(corpus=tunes, **settings):
        trained.clear()
        return summarise(jazzhmm.cross_validate(corpus, ["best"], **{"learning": QUICK} | settings)), len(trained)

    return cross_validate


@pytest.mark.parametrize("jobs", [1, 4])
def test_each_model_is_the_one_that_its_tunes_give_alone(jobs, bundled, grammar):
    gold = gold_analyses(bundled[15:19], grammar)
    corpora = [gold[:3], gold[1:], gold[::2]]
    wanted = [jazzhmm.Model.fit(tunes, grammar, Smoothing(), QUICK).weights for tunes in corpora]
    for _ in ("trained", "kept"):
        with training.trained_models(corpora, grammar, Smoothing(), QUICK, jobs) as models:
            for model, weights in zip(models, wanted, strict=True):
                assert (list(model.weights.blocks), model.weights.nesting) == (list(weights.blocks), weights.nesting)
                assert all(np.array_equal(model.weights.blocks[k], block) for k, block in weights.blocks.items())


def test_a_new_edit_trains_only_itself_and_scores_as_from_cold(run, trained, grammar):
    assert run(grammar=edited(new="\n# the first edit"), against=grammar)[1] == 2 * FOLDS
    warm, _ = run(grammar=WIDER, against=grammar)
    assert [each.text for each in trained] == [WIDER.text] * FOLDS
    assert run(grammar=WIDER, against=grammar) == (warm, 0)
    assert run(grammar=WIDER, against=grammar, cache=False, jobs=1) == (warm, 2 * FOLDS)


@pytest.mark.sample
@pytest.mark.parametrize(
    "settings",
    [
        {"learning": Learning(seed=1, epochs=1)},
        {"learning": Learning(epochs=2)},
        {"learning": Learning(epochs=1, without=("pairs",))},
        {"grammar": WIDER},
    ],
)
def test_other_settings_train_again(settings, run):
    run()
    assert run(**settings)[1] == FOLDS


@pytest.mark.slow
def test_other_tunes_train_again(run, tunes, bundled):
    def with_first(tune):
        return run([tune, *tunes[1:]])[1]

    first, chart = tunes[0], tunes[0].chart
    run()
    assert run(also_train=bundled[:1])[1] == FOLDS
    assert run(split=1)[1] == run(smoothing=Smoothing(order=1))[1] == 0  # each fold's tunes are as they were
    assert with_first(replace(first, chart=replace(chart, sections=(2,)))) == FOLDS - 1
    assert with_first(replace(first, chart=replace(chart, durations=(9, *chart.durations[1:])))) == FOLDS - 1


def test_the_key_follows_the_gold_and_the_training_tunes(grammar, bundled):
    gold = gold_analyses(bundled[15:18], grammar)
    first, *others = gold
    kept, model = cache.WeightsCache(QUICK), jazzhmm.Model.fit(gold, grammar, Smoothing(), QUICK)
    kept.save(model, gold)
    assert kept.load(model, [first._replace(), *others])
    renamed = first.annotations[0]._replace(entry="Ton-bVI"), *first.annotations[1:]
    for changed in (first._replace(path=first.path[1:]), first._replace(annotations=renamed)):
        assert kept.load(model, [changed, *others]) is None
    assert kept.load(model, others) is kept.load(model, gold[::-1]) is None


@pytest.mark.sample
@pytest.mark.parametrize("name", ["crf/training.py", "models/keys.npz", "grammar/jazz.ccg", "evaluation/training.py"])
def test_other_code_trains_again(name, run, monkeypatch):
    def emptied(path, mode):
        return open(os.devnull if Path(path).match(name) else path, mode)

    run()
    monkeypatch.setattr("jazzhmm.cache.open", emptied, raising=False)
    assert run()[1] == FOLDS


@pytest.mark.slow
@pytest.mark.parametrize(("name", "value"), [("jazzhmm.models.crf.training.L2", 1.0), ("numpy.__version__", "9")])
def test_another_constant_or_numpy_trains_again(name, value, run, monkeypatch):
    run()
    monkeypatch.setattr(name, value)
    assert run()[1] == FOLDS


def test_a_damaged_record_is_trained_again(run, folder):
    first, _ = run()
    cut, flipped, foreign = folder.iterdir()
    cut.write_bytes(cut.read_bytes()[:-9])
    data = flipped.read_bytes()
    flipped.write_bytes(data[:200] + bytes([data[200] ^ 1]) + data[201:])
    foreign.write_bytes(gzip.compress(b"no model"))
    assert (run(), run()) == ((first, FOLDS), (first, 0))


def test_with_nowhere_to_write_it_still_works(run, folder):
    folder.parent.mkdir(exist_ok=True)
    folder.write_text("a file in the way")
    assert run() == run() == run(cache=False)


@pytest.mark.slow
def test_runs_at_once_agree(run, folder):
    with ThreadPoolExecutor(3) as executor:
        first, *others = (report for report, _ in executor.map(lambda _: run(), range(3)))
    assert (others, len(list(folder.iterdir())), run()) == ([first] * 2, FOLDS, (first, 0))


def test_it_is_bounded_and_holds_only_plain_arrays(run, folder, monkeypatch):
    run()
    for path in folder.iterdir():
        arrays = np.load(io.BytesIO(gzip.decompress(path.read_bytes())), allow_pickle=False)
        assert {array.dtype.kind for array in arrays.values()} <= set("fiU")
    monkeypatch.setattr(cache, "MAX_BYTES", size := sum(path.stat().st_size for path in folder.iterdir()))
    run(grammar=WIDER)
    assert 0 < sum(path.stat().st_size for path in folder.iterdir()) <= size


def test_a_users_functions_are_called_on_the_callers_thread(tunes, grammar):
    threads = set()

    def tagger(chords):
        threads.add(threading.current_thread())
        return [dict.fromkeys(grammar.entries, 1)] * len(chords)

    def trainer(_):
        threads.add(threading.current_thread())
        return tagger

    jazzhmm.cross_validate(tunes, ["best"], trainers={"mine": trainer}, learning=QUICK, jobs=2)
    assert threads == {threading.current_thread()}


def test_an_interrupt_stops_every_training_and_keeps_none_of_them(bundled, grammar, folder):
    before, gold = threading.enumerate(), gold_analyses(bundled[:40], grammar)
    with (
        pytest.raises(KeyboardInterrupt),
        training.trained_models([gold] * 4, grammar, Smoothing(), Learning(epochs=1000), jobs=2),
    ):
        raise KeyboardInterrupt
    assert (threading.enumerate(), folder.exists()) == (before, False)


def test_an_error_in_a_fold_reaches_the_caller(run, monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(cache.WeightsCache, "save", fail)
    with pytest.raises(MemoryError):
        run()
    with pytest.raises(jazzhmm.JazzError, match="jobs must be 1 or more"):
        run(jobs=0)


@pytest.mark.slow
def test_a_script_needs_no_guard_and_best_needs_no_torch(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import sys, jazzhmm\n"
        "jazzhmm.cross_validate(jazzhmm.load_corpus()[:3], ['best'], learning=jazzhmm.Learning(epochs=1), jobs=2)\n"
        "print('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout == "False\n"


def test_the_command_takes_jobs_and_can_do_without_the_cache(folder, tmp_path):
    (corpus := tmp_path / "two.tunes").write_text("title: A\nG7 | C\nDom | Ton\n\ntitle: B\nF | C\nSubdom | Ton\n")

    def report(*more):
        arguments = ["evaluate", "--corpus", str(corpus), "--system", "best", "--epochs", "1", "--format", "json"]
        return CliRunner().invoke(main, [*arguments, *more], catch_exceptions=False).stdout

    cold = report("--no-cache", "--jobs", "1")
    assert not folder.exists()
    assert report("--jobs", "2") == report() == cold != ""
    assert len(list(folder.iterdir())) == 2


@pytest.mark.parametrize("edit", [comparing.NO_TRITONE, comparing.WIDER_CLASS])
def test_the_benchmarks_edits_change_what_is_learnt(edit, tunes):
    grammars = parse_grammar(comparing.edited(*edit)), None
    ours, packaged = (jazzhmm.train(tunes, each, learning=QUICK).weights.blocks for each in grammars)
    assert not np.allclose(ours["chords entry=Dom"], packaged["chords entry=Dom"], atol=1e-3)
