"""The shelf that every cache is built on gives back what was saved, or nothing."""

import errno
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from platformdirs import user_cache_dir

from jazzhmm import cache
from jazzhmm.cache import Shelf, code_digest, digest
from jazzhmm.files import cache_folder

KEY, RECORD = digest("a key"), bytes(range(256)) * 4


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("JAZZHMM_CACHE", str(tmp_path))
    return tmp_path / "shelf"


@pytest.fixture
def shelf(folder):
    return Shelf(folder.name, max_bytes=2 * 4096)


def test_the_tests_have_a_cache_of_their_own(tmp_path_factory):
    assert cache_folder().is_relative_to(tmp_path_factory.getbasetemp())
    assert cache_folder() != Path(user_cache_dir("jazzhmm"))


def test_a_record_is_found_by_its_key_alone(shelf):
    shelf.save(KEY, RECORD)
    assert (shelf.load(KEY), shelf.load(digest("another"))) == (RECORD, None)
    assert len({digest("ab", "c"), digest("a", "bc"), digest("c", "ab"), digest("abc")}) == 4


def test_no_damage_gives_other_bytes(shelf, folder):
    shelf.save(KEY, RECORD)
    (path,) = folder.iterdir()
    whole = path.read_bytes()
    for place in range(len(whole)):
        path.write_bytes(whole[:place])
        assert shelf.load(KEY) is None
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        assert shelf.load(KEY) in (None, RECORD)


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_folder_is_still_read(number, shelf, folder, monkeypatch):
    def refuse(*_):
        raise OSError(number, os.strerror(number))

    shelf.save(KEY, RECORD)
    monkeypatch.setattr(os, "replace", refuse)
    monkeypatch.setattr(os, "utime", refuse)
    shelf.save(digest("another"), RECORD)
    shelf.trim()
    assert (shelf.load(KEY), shelf.load(digest("another")), len(list(folder.iterdir()))) == (RECORD, None, 1)


def test_a_file_in_the_way_costs_nothing_more(shelf, folder):
    folder.write_text("in the way")
    shelf.save(KEY, RECORD)
    shelf.trim()
    assert shelf.load(KEY) is None


def test_writers_at_once_never_show_part_of_a_record(shelf):
    def save_and_load(number):
        shelf.save(KEY, bytes([number]) * 100_000)
        return shelf.load(KEY)

    with ThreadPoolExecutor(4) as executor:
        assert all(found == found[:1] * 100_000 for found in executor.map(save_and_load, range(40)))


def test_the_records_longest_unused_go_first(shelf, folder):
    keys = [digest(name) for name in "abc"]
    for age, key in enumerate(keys):
        shelf.save(key, RECORD)
        os.utime(next(folder.glob(key.hex() + "*")), (age, age))
    shelf.load(keys[0])
    shelf.trim()
    assert [shelf.load(key) for key in keys] == [RECORD, None, RECORD]


def test_what_a_killed_run_left_half_written_is_removed_in_its_turn(shelf, folder, monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr(os, "replace", lambda *_: None)
        killed.setattr(Path, "unlink", lambda *_, **__: None)
        shelf.save(KEY, RECORD)
    (left,) = folder.iterdir()
    os.utime(left, (0, 0))
    for name in "ab":
        shelf.save(digest(name), RECORD)
    shelf.trim()
    assert (left.exists(), len(list(folder.iterdir()))) == (False, 2)


def test_the_digest_follows_code_and_distrusts_what_was_edited_after_loading(tmp_path, monkeypatch):
    source = tmp_path / "some_package" / "__init__.py"
    source.parent.mkdir()
    monkeypatch.syspath_prepend(tmp_path)

    def digests(text, loaded_at):
        source.write_text(text)
        os.utime(source, (1000, 1000))
        monkeypatch.setattr(cache, "_LOADED_AT", loaded_at)
        return {code_digest("some_package"), code_digest("some_package")}

    first, second = digests("x = 1", time.time_ns()), digests("x = 2", time.time_ns())
    assert (len(first), len(first | second)) == (1, 2)
    assert len(digests("x = 2", loaded_at=0) - second) == 2
    del sys.modules["some_package"]
