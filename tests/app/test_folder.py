"""The library in a folder, through its JSON requests."""

import errno
import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from jazzhmm.app import contents
from jazzhmm.app.actions import act
from jazzhmm.app.filenames import stem_for
from jazzhmm.app.folder import Folder
from jazzhmm.readers.tune import Tune

BLUES = "Title: Blues\n| C7 | F7 | C7 | G7 |\n"
BALLAD = "Title: Ballad\n| Dm7 | G7 | Cmaj7 |\n"
PLAYLIST = json.dumps([{"title": title, "chords": [{"symbol": "G7"}, {"symbol": "C"}]} for title in "XYZ"])
CONFLICT = {"conflict": True}


@pytest.fixture
def root(tmp_path):
    (tmp_path / "charts").mkdir()
    return tmp_path / "charts"


def library(root):
    folder = Folder(root)
    return lambda action, **fields: json.loads(act(folder, action, json.dumps(fields)))


@pytest.fixture
def ask(root):
    return library(root)


def ids(ask):
    return [tune["id"] for tune in ask("list")["tunes"]]


def charts_in(root):
    return {path.name: path.read_bytes().decode() for path in root.iterdir() if path.is_file()}


def test_the_folder_is_made_only_at_the_first_save(tmp_path):
    root = tmp_path / "new" / "charts"
    ask = library(root)
    assert ask("list") == {"place": str(root), "tunes": [], "problems": []}
    assert not root.parent.exists()
    saved = ask("save", id=None, version=None, title="Blues", text=BLUES)
    assert charts_in(root) == {"Blues.txt": BLUES}
    assert ask("load", id=saved["id"]) == {"text": BLUES, "version": saved["version"], "own": True, "warnings": []}


def test_every_tune_is_listed_and_reading_changes_nothing(root, ask):
    (root / "sets").mkdir()
    files = {
        "a#1.txt": BLUES, "sets/b.json": PLAYLIST, "two.txt": BLUES + BALLAD, "song.txt": "{title: Song}\n[G7]la [C]la",
        "bad.xml": "<score-partwise", "binary.txt": "\0\1", ".hidden.txt": BLUES,
        "notes.md": "# Notes\n\nRemember to buy new reeds before the gig.\nThe van leaves at six.\n",
    }  # fmt: skip
    for name, text in files.items():
        (root / name).write_text(text)
    before = {path: path.stat().st_mtime_ns for path in root.rglob("*")}
    listed = ask("list")
    assert [(tune["id"], tune["title"], ask("load", id=tune["id"])["own"]) for tune in listed["tunes"]] == [
        ("a#1.txt", "Blues", True), ("song.txt#1", "Song", False), ("two.txt#1", "Blues", False),
        ("two.txt#2", "Ballad", False), ("sets/b.json#1", "X", False), ("sets/b.json#2", "Y", False),
        ("sets/b.json#3", "Z", False),
    ]  # fmt: skip
    assert [problem.split(":")[0] for problem in listed["problems"]] == ["bad.xml", "binary.txt"]
    assert {path: path.stat().st_mtime_ns for path in root.rglob("*")} == before


def test_a_folder_that_cannot_be_read_stops_nothing(root, ask, monkeypatch):
    (root / "locked").mkdir()
    (root / "a.txt").write_text(BLUES)
    scandir = os.scandir

    def refuse(path):
        if path.endswith("locked"):
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    assert ids(ask) == ["a.txt"]
    assert ask("list")["problems"] == [f"{root / 'locked'}: cannot read it: Permission denied"]


def test_only_what_is_needed_is_read(root, ask, monkeypatch):
    (root / "a.txt").write_text(BLUES)
    (root / "b.json").write_text(PLAYLIST)
    ask("list")
    read, titles = Tune.read, []
    monkeypatch.setattr(Tune, "read", lambda tune: titles.append(tune.title) or read(tune))
    assert "Y" in ask("load", id="b.json#2")["text"]
    assert set(titles) <= {"Y"}
    titles.clear()
    (root / "a.txt").write_text(BALLAD)
    assert ask("list")["tunes"][0]["title"] == "Ballad"
    assert set(titles) == {"Ballad"}


@pytest.mark.parametrize(
    "text", ["", "Title: Blues\n| C7 | Xyz |\n", "just words", BLUES + "Title: Bad\n| Xyz | C |\n", '{"a', "%PDF"]
)
def test_text_with_a_fault_is_saved_and_listed_and_opens(ask, text):
    saved = ask("save", title="Blues", text=text)
    assert ids(ask)[0] == saved["id"]
    assert ask("list")["tunes"][0]["title"] == "Blues"
    assert ask("load", id=saved["id"])["text"] == text


def test_an_id_goes_on_working_whatever_its_text_holds(ask):
    saved = ask("save", title="Blues", text=BLUES)
    for text in (BLUES + BALLAD, "", PLAYLIST, BALLAD):
        saved = ask("save", **saved, title="Blues", text=text)
        assert ask("load", id="Blues.txt") == {"text": text, "version": saved["version"], "own": True, "warnings": []}


def test_text_that_no_file_can_hold_still_opens(ask):
    saved = ask("save", title="A\ud800", text="C\0 | G\ud800")
    assert ask("load", id=saved["id"])["text"] == "C\ufffd | G?"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_save_keeps_line_endings_and_leaves_an_unchanged_file(root, ask, ending, encoding):
    original = "Title: Café\n| G7 | C |\n".replace("\n", ending).encode(encoding)
    (root / "a.txt").write_bytes(original)
    loaded = ask("load", id="a.txt")
    saved = ask("save", id="a.txt", version=loaded["version"], title="Café", text=loaded["text"])
    assert (root / "a.txt").read_bytes() == original
    ask("save", **saved, title="Blues", text=BLUES)
    assert charts_in(root) == {"a.txt": BLUES.replace("\n", ending)}


def test_a_change_by_another_program_is_a_conflict(root, ask):
    saved = ask("save", title="Blues", text=BLUES)
    path = root / "Blues.txt"
    times = path.stat()
    path.write_text(BLUES.replace("F7", "D7"))
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert ask("save", **saved, text=BALLAD) == ask("remove", **saved) == CONFLICT
    assert ask("save", id="Blues.txt", version=None, text=BALLAD) == CONFLICT
    assert "D7" in path.read_text()
    path.unlink()
    assert ask("save", **saved, text=BALLAD) == CONFLICT
    assert charts_in(root) == {}


def test_of_saves_at_once_only_one_wins(root, ask):
    saved = ask("save", title="Blues", text=BLUES)
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda n: library(root)("save", **saved, text=f"text {n}"), range(6)))
        added = list(pool.map(lambda n: library(root)("save", title="New", text=f"new {n}"), range(6)))
    (winner,) = (n for n, reply in enumerate(replies) if reply != CONFLICT)
    assert charts_in(root) == {"Blues.txt": f"text {winner}"} | {new["id"]: f"new {n}" for n, new in enumerate(added)}
    assert len(charts_in(root)) == 7


@pytest.mark.parametrize(
    ("title", "stem"),
    [
        ("Autumn Leaves", "Autumn Leaves"), ("What's New?", "What's New"), ("../a/b\\c:d", "a b c d"), (".x. ", "x"),
        ("CON", "CON_"), (".nul", "nul_"), ("aux .x", "aux x"), ("", "Untitled"), ("???", "Untitled"),
        ("a\n\u202eb", "a b"), ("é" * 500, "é" * 50), ("枯葉", "枯葉"), ("?com1?", "com1_"),
    ],
)  # fmt: skip
def test_titles_become_safe_names(title, stem):
    assert stem_for(title) == stem


def test_a_new_file_never_takes_the_name_of_another(root, ask):
    (root / "CAFE\u0301.TXT").write_text(BLUES)
    tunes = [{"title": title, "text": BALLAD} for title in ("Café", "café", "Café 2")]
    assert ask("add", tunes=tunes) == {"ids": ["Café 2.txt", "café 3.txt", "Café 2 2.txt"]}


def test_a_new_file_follows_its_title(root, ask):
    ask("add", tunes=[{"title": "", "text": ""}, {"title": "Blues", "text": BALLAD}])
    saved = ask("save", **ask("save", title="Untitled", text=""), title="", text="C7")
    assert saved["id"] == "Untitled 2.txt"
    renamed = ask("save", **saved, title="Blues", text=BLUES)
    assert charts_in(root) == {"Untitled.txt": "", "Blues.txt": BALLAD, "Blues 2.txt": BLUES}
    assert ask("save", **renamed, title="Blues", text=BLUES) == renamed
    assert ask("save", **renamed, title="Later", text="F7")["id"] == "Later.txt"


def test_a_file_of_the_users_own_keeps_its_name(root, ask):
    (root / "mine.txt").write_text(BLUES)
    version = ask("load", id="mine.txt")["version"]
    assert ask("save", id="mine.txt", version=version, title="Other", text=BALLAD)["id"] == "mine.txt"


def test_adding_the_same_tunes_again_adds_nothing(root, ask):
    pairs = [("Blues", BLUES), ("Ballad", BALLAD), ("Blues", BLUES.replace("G7", "C7"))]
    tunes = [{"title": title, "text": text} for title, text in pairs]
    assert ask("add", tunes=tunes) == ask("add", tunes=tunes) == {"ids": ["Blues.txt", "Ballad.txt", "Blues 2.txt"]}
    assert len(charts_in(root)) == 3


def test_a_removed_file_is_kept(root, ask):
    for text in (BLUES, BALLAD):
        assert ask("remove", **ask("save", title="A", text=text)) == {}
    assert ids(ask) == []
    assert charts_in(root / ".jazzhmm" / "removed") == {"A.txt": BLUES, "A 2.txt": BALLAD}


@pytest.mark.parametrize("name", ["b.json", "b.json#1", "two.txt#1"])
def test_other_tunes_are_only_read(root, ask, name):
    files = {"b.json": PLAYLIST, "two.txt": BLUES + BALLAD}
    for file, text in files.items():
        (root / file).write_text(text)
    version = ask("load", id=name)["version"]
    assert "only read" in ask("save", id=name, version=version, text="C")["error"]
    assert "only read" in ask("remove", id=name, version=version)["error"]
    assert charts_in(root) == files


def test_nothing_outside_the_folder_is_reached(tmp_path, root, ask):
    outside = tmp_path / "outside.txt"
    outside.write_text(BLUES)
    version = ask("save", title="Same", text=BLUES)["version"]
    (root / "link.txt").symlink_to(outside)
    (root / "up").symlink_to(tmp_path)
    (root / "inner.txt").symlink_to("Same.txt")
    for name in ("../outside.txt", str(outside), "link.txt", "up/outside.txt", "a/../../outside.txt", "\0.txt", ""):
        for action in ("load", "save", "remove"):
            assert list(ask(action, id=name, version=version, text="C")) == ["error"], (name, action)
    assert outside.read_text() == BLUES
    assert ids(ask) == ["Same.txt", "inner.txt"]
    assert ask("list")["problems"] == ["link.txt: this link leads out of the folder, so it is not followed"]


def test_a_failed_write_is_named_and_leaves_the_folder_as_it_was(root, ask, monkeypatch):
    saved, untitled = ask("save", title="Blues", text=BLUES), ask("save", title="", text="C")

    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    for chosen in (saved, untitled, {}):
        assert "cannot write it: No space left" in ask("save", **chosen, title="Ballad", text=BALLAD)["error"]
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert "read-only" in ask("save", **saved, text=BALLAD)["error"]
    assert charts_in(root) == {"Blues.txt": BLUES, "Untitled.txt": "C"}


def test_a_full_disk_does_not_stop_a_removal(root, ask, monkeypatch):
    saved = ask("save", title="Blues", text=BLUES)
    monkeypatch.setattr(os, "fsync", None)
    assert ask("remove", **saved) == {}


def test_a_fault_in_a_reader_stops_no_other_file(root, ask, monkeypatch):
    (root / "a.txt").write_text(BLUES)
    (root / "b.txt").write_text(BALLAD)
    read_each = contents.read_each
    monkeypatch.setattr(contents, "read_each", lambda data, name: read_each(data, name) if name == "b.txt" else 1 / 0)
    assert ids(ask) == ["b.txt"]
    assert ask("list")["problems"][0].startswith("a.txt: ")


@pytest.mark.parametrize("body", [b"", b"[]", b"\xff", b'{"id": 1}', b'{"tunes": [1]}', b"[" * 100_000], ids=range(6))
@pytest.mark.parametrize("action", ["load", "save", "add", "remove", "other"])
def test_a_bad_request_is_an_error(root, action, body):
    assert list(json.loads(act(Folder(root), action, body))) == ["error"]
