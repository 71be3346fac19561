"""A file is analysed once, and again whenever anything that bears on it has changed."""

import gzip
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

import jazzhmm
from jazzhmm import Library
from jazzhmm.errors import JazzWarning
from jazzhmm.library import cache, loading


@pytest.fixture(autouse=True)
def _a_folder_of_tunes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JAZZHMM_CACHE", str(tmp_path / "cache"))
    Path("set").mkdir()
    Path("set/a.txt").write_text("Dm7 G7 | Cmaj7")
    Path("set/b.txt").write_text("Dm7 Db7 | Cmaj7")


@pytest.fixture
def load(monkeypatch):
    """Makes a library, and gives it with the titles of the tunes that had to be analysed."""
    titles = []

    def analyse(chart, **settings):
        titles.append(chart.title)
        return jazzhmm.analyse(chart, **settings)

    def run(source="set", **settings):
        titles.clear()
        return Library(source, **settings), list(titles)

    monkeypatch.setattr(loading, "analyse", analyse)
    return run


def records():
    return sorted(Path("cache/library").iterdir())


def test_nothing_is_analysed_twice(load):
    (first, analysed), (second, again) = load(), load()
    assert (analysed, again) == (["a", "b"], [])
    assert list(first) == list(second)


def test_a_change_costs_only_its_file_whatever_its_size_and_date(load):
    load()
    before = os.stat("set/a.txt")
    Path("set/a.txt").write_text("Em7 A7 | Dmaj7")
    os.utime("set/a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    library, analysed = load()
    assert (analysed, [hit.title for hit in library.search(key="D")]) == (["a"], ["a"])


def test_a_moved_folder_is_not_analysed_but_is_named_anew(load):
    Path("set/c.txt").write_text("Title: Good\nC | G7\nTitle: Bad\nDm7 Xyz")
    with pytest.warns(JazzWarning, match="^set.c.txt, 'Bad'"):
        load()
    os.rename("set", "book")
    with pytest.warns(JazzWarning, match="^book.c.txt, 'Bad'"):
        library, analysed = load("book")
    assert analysed == []
    assert [Path(hit.chart.file).parent.name for hit in library.search()] == ["book"] * 3


def test_a_renamed_file_gets_its_new_title(load):
    load()
    os.rename("set/a.txt", "set/z.txt")
    assert [entry.title for entry in load()[0]] == ["b", "z"]


def test_another_grammar_model_or_code_analyses_again(load, grammar, model, monkeypatch):
    load()
    Path("my.ccg").write_text(grammar.text.replace(" tritone-substitute ", " flat-two "), "utf-8")
    library, analysed = load(grammar="my.ccg")
    assert (analysed, [hit.title for hit in library.search(device="flat-two")]) == (["a", "b"], ["b"])
    assert load(grammar="my.ccg")[1] == []

    blocks = {label: block / 2 for label, block in model.weights.blocks.items()}
    load(model=model)
    assert load(model=jazzhmm.load_model())[1] == []
    assert load(model=replace(model, weights=replace(model.weights, blocks=blocks)))[1] == ["a", "b"]

    monkeypatch.setattr(cache, "package_digest", lambda: b"another release")
    assert load()[1] == ["a", "b"]


@pytest.mark.parametrize("name", ["naming/rules.py", "readers/symbols.lark", "models/keys.npz", "grammar/jazz.ccg"])
def test_the_digest_follows_each_part_of_the_package(name, monkeypatch):
    def emptied(path, mode):
        return open(os.devnull if Path(path).match(name) else path, mode)

    before = cache.package_digest()
    assert cache.package_digest.__wrapped__() == before
    monkeypatch.setattr("jazzhmm.cache.open", emptied, raising=False)
    assert cache.package_digest.__wrapped__() != before


def test_the_digest_follows_numpy(monkeypatch):
    before = cache.package_digest()
    monkeypatch.setattr("numpy.__version__", "9")
    assert cache.package_digest.__wrapped__() != before


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:],
        lambda data: gzip.compress(b"[1, 2]"),
        lambda data: gzip.compress(b'["a.txt", [{"title": "a"}]]'),
    ],
)
def test_a_damaged_record_is_made_again(damage, load):
    first, _ = load()
    records()[0].write_bytes(damage(records()[0].read_bytes()))
    second, analysed = load()
    assert (list(second), len(analysed), load()[1]) == (list(first), 1, [])


def test_with_nowhere_to_write_it_still_works(load):
    Path("cache").write_text("a file in the way")
    assert load()[1] == load()[1] == ["a", "b"]


def test_it_can_be_turned_off(load):
    assert load(cache=False)[1] == ["a", "b"]
    assert not Path("cache").exists()


def test_runs_at_once_agree():
    with ThreadPoolExecutor(4) as executor:
        first, *others = executor.map(lambda _: list(Library("set")), range(4))
    assert others == [first] * 3
    assert len(records()) == 2


def test_the_records_longest_unused_are_removed(load, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 2 * 4096)
    load()
    for record in records():
        os.utime(record, (0, 0))
    load("set/b.txt")
    Path("set/c.txt").write_text("C | F")
    load("set/c.txt")
    assert len(records()) == 2
    assert load()[1] == ["a"]
