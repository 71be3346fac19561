"""In a browser: saving, and the library. The user's work must never be lost."""

import zipfile
from contextlib import contextmanager

import pytest
from app.driving import PHONE, TUNE, both_homes, everywhere, ireal, link_to, only_static, until
from selenium.webdriver import Keys

ONE, TWO = "Title: One\nC | F\n", "Title: Two\nG7 | C\n"

TYPE_AT_ONCE = """
const area = document.querySelector("#text");
area.value += arguments[0];
area.dispatchEvent(new Event("input"));
"""


@pytest.fixture
def stocked(app):
    """Two tunes in the library, and the first in the editor."""
    app.stock(One="C | F", Two="G7 | C")
    app.tab("chart")


@contextmanager
def unable_to_save(app):
    if app.folder:
        app.folder.rmdir()
        app.folder.write_text("a file in the folder's place")
    else:
        refusal = "throw new DOMException('the disk is full', 'QuotaExceededError')"
        app.run(f"window.put = IDBObjectStore.prototype.put; IDBObjectStore.prototype.put = () => {{ {refusal} }}")
    try:
        yield
    finally:
        if app.folder:
            app.folder.unlink()
            app.folder.mkdir()
        else:
            app.run("IDBObjectStore.prototype.put = window.put ?? IDBObjectStore.prototype.put")


@pytest.mark.sample
@everywhere
def test_a_chart_is_saved_as_it_changes_even_with_a_mistake(app):
    app.write("Title: Draft\nDm7 Xq7")
    assert app.saved() == ["Title: Draft\nDm7 Xq7"]
    app.tab("library")
    until(app.listed, ["Draft"])
    app.tab("chart")
    app.write("G7", over="Xq7")
    assert app.saved() == ["Title: Draft\nDm7 G7"]
    app.open(TUNE)
    app.tab("library")
    app.open_listed("Draft")
    until(app.symbols, "Dm7 G7")


def test_a_new_file_is_named_after_its_title(app):
    app.choose("New chart")
    until(app.value, "")
    app.type("C | F")
    app.saved()
    app.write("Title: Named\nC", over="C")
    app.saved()
    assert [path.name for path in app.folder.glob("*.txt")] == ["Named.txt"]
    assert app.fragment() == "#tune=Named.txt"


@pytest.mark.parametrize("is_new", [False, True], ids=["stored", "new"])
def test_a_reload_at_once_after_typing_loses_nothing(app, is_new):
    if not is_new:
        app.drop({"Plain.txt": TUNE})
        until(lambda: "#tune" in app.fragment())
    app.run(TYPE_AT_ONCE, "| F7 |")
    app.reload()
    until(lambda: app.symbols().endswith("F7"))
    app.type(" G7 |")
    assert app.saved() == [TUNE + "| F7 | G7 |"]
    assert app.notices() == ""


def test_a_save_that_got_through_unheard_is_not_made_twice(app):
    app.hold("library/save")
    app.write(ONE)
    app.held()
    app.reload()
    until(app.title, "One")
    assert app.saved() == [ONE]


def test_changes_that_could_not_be_saved_outlast_a_reload(app):
    with unable_to_save(app):
        app.write(ONE)
        until(app.status, "Not saved")
        app.reload()
        until(app.status, "Not saved")
        assert app.value() == ONE
    app.choose("Try again")
    assert app.saved() == [ONE]


@pytest.mark.parametrize("app", ["static", "webkit"], indirect=True)
def test_typing_and_a_reload_before_python_is_ready_lose_nothing(app):
    with app.second_tab(link_to(ONE)):
        until(app.value, ONE)
        app.run(TYPE_AT_ONCE, "| G7 |")
        app.reload()
        until(app.value, ONE + "| G7 |")
        app.run(TYPE_AT_ONCE, " C |")
        assert app.saved() == [ONE + "| G7 | C |"]


@only_static
def test_what_is_typed_before_python_is_ready_gets_its_sheet_and_its_summary(app):
    app.reload()
    until(app.value, TUNE)
    assert app.run(TYPE_AT_ONCE + "return !document.querySelector('#loading').hidden", "| F7 |")
    until(app.stored, [TUNE + "| F7 |"])
    until(lambda: app.symbols().endswith("F7"))
    assert app.saved() == [TUNE + "| F7 |"]
    app.tab("library")
    until(lambda: app.texts("#tunes :is(b, i)"), ["Plain", "C major"])


def test_a_file_that_was_only_opened_is_not_rewritten(app):
    path = app.folder / "Old.txt"
    path.write_bytes(b"Title: Old\r\ncorrections = 1=F\r\nC  |  F   \r\n\r\n")
    before = path.read_bytes(), path.stat().st_mtime_ns
    app.follow("#tune=Old.txt")
    until(app.title, "Old")
    app.select("#key", "D")
    until(lambda: app.symbols() != "C F")
    app.chord(0)
    app.open(TUNE)
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before
    assert list(app.folder.iterdir()) == [path]


def test_mending_a_file_of_several_tunes_leaves_each_its_corrections(app):
    text = f"{ONE}Corrections: 1=F\n\nTitle: Two\nXq7 | C\n"
    (app.folder / "Both.txt").write_text(text)
    app.follow("#tune=Both.txt")
    until(lambda: "Xq7" in app.value())
    app.write("G7", over="Xq7")
    assert app.saved() == [text.replace("Xq7", "G7")]


def test_an_edited_tune_of_a_playlist_gets_its_own_file_and_keeps_its_place_in_the_set(app):
    playlist = app.folder / "gig.html"
    playlist.write_text(f'<a href="{ireal("First", "Second")}">Gig</a>')
    before = playlist.read_bytes()
    app.tab("library")
    app.choose("In the set list: Second")
    app.open_listed("Second")
    until(app.title, "Second")
    app.tab("chart")
    app.write("Db7", over="G7")
    (text,) = app.saved()
    assert playlist.read_bytes() == before
    app.open(TUNE)
    app.tab("library")
    app.choose("Second", within="#set")
    until(app.value, text)


@both_homes
def test_two_tabs_keep_both_versions_and_say_so(app, stocked):
    with app.second_tab(app.fragment()):
        until(app.value, ONE)
        app.write("| Bb7", over="| F")
        app.saved()
    app.write("| E7", over="| F")
    assert app.saved() == ["Title: One\nC | Bb7\n", "Title: One\nC | E7\n", TWO]
    assert "changed in another tab" in app.notices()


@both_homes
def test_a_failed_save_is_shown_guarded_and_tried_again(app):
    with unable_to_save(app):
        app.write(ONE)
        until(app.title, "One")
        until(app.status, "Not saved")
        assert app.notices().startswith("Your changes are not saved: ")
        assert app.download("#notices button:nth-of-type(2)").read_text() == ONE
        assert app.run("return !dispatchEvent(new Event('beforeunload', { cancelable: true }))")
        app.run("agrees = false")
        app.choose("New chart")
        until(lambda: app.run("return questions.length"), 1)
        assert app.value() == ONE
    app.choose("Try again")
    assert app.saved() == [ONE]
    assert app.notices() == ""
    assert app.run("return dispatchEvent(new Event('beforeunload', { cancelable: true }))")


def test_opening_another_tune_while_a_save_is_in_flight(app, stocked):
    app.hold("library/save")
    app.type("| G |")
    app.held()
    app.follow("#tune=Two.txt")
    app.type(" A |")
    app.release()
    until(app.value, TWO)
    assert app.stored() == [ONE + "| G | A |", TWO]
    assert (app.run("return questions"), app.notices()) == ([], "")


def test_typing_while_the_same_tune_is_being_opened_again(app, stocked):
    app.hold("library/load")
    app.follow("#tune=One.txt")
    app.held()
    app.type("| G |")
    app.release()
    until(lambda: app.find("#undo").is_enabled(), False)
    app.type(" A |")
    assert app.saved() == [ONE + "| G | A |", TWO]
    assert app.notices() == ""


def test_the_tune_that_was_chosen_last_is_the_one_that_stays(app, stocked):
    app.hold("library/load")
    app.follow("#tune=Two.txt")
    app.held()
    app.follow(link_to(TUNE))
    app.release()
    until(app.title, "Plain")
    app.type("| G |")
    assert app.saved() == [ONE, TUNE + "| G |", TWO]


@both_homes
def test_a_removed_tune_is_put_back(app, stocked):
    app.tab("library")
    app.choose("Remove this tune")
    until(app.notices, "“One” is no longer in the library.")
    assert app.stored() == [TWO]
    app.choose("Put it back")
    until(app.stored, [ONE, TWO])


@only_static
def test_the_browsers_library_is_taken_out_and_back_in(app, tmp_path):
    texts = sorted([TUNE + "\nCorrections: 2=VI7\n", "Title: Draft\nDm7 Xq7 🎷", "Dm7  G7 | C  # no title"])
    for text in texts:
        app.open(TUNE)
        app.write(text)
        app.saved()
    app.tab("library")
    archive = app.download("#take-out").rename(tmp_path / "charts.zip")
    assert len(zipfile.ZipFile(archive).namelist()) == 3
    app.reset()
    app.find("#files").send_keys(str(archive))
    until(app.stored, texts)
    until(app.listed, ["Draft", "Plain", "Untitled"])


@both_homes
def test_a_large_library_on_a_phone(app):
    app.resize(PHONE)
    playlist = ireal(*(f"Tune {number}" for number in range(1, 1460)), "Summer Night")
    if app.folder:
        (app.folder / "all.html").write_text(playlist)
        app.tab("library")
    else:
        app.paste(playlist)
    until(lambda: app.texts("#count"), ["1,460 tunes"])
    shown = len(app.listed())
    assert app.listed()[:3] == ["Summer Night", "Tune 1", "Tune 2"]
    assert shown < 200
    assert app.find("#tunes .tune").rect["height"] >= 44
    app.run("document.querySelector('#shelf').scrollTop = 1e6")
    until(lambda: len(app.listed()) > shown)
    app.find("#search").send_keys("the summer night", Keys.ENTER)
    until(lambda: app.texts("#sheet h1"), ["Summer Night"])
    app.click("#tabs [value=library]")
    assert app.texts("#tunes [aria-current] b") == ["Summer Night"]


def test_the_key_and_the_instrument_outlast_a_reload(app):
    app.stock(Plain="| Dm7 | G7 | C |")
    app.select("#key", "F")
    app.select("#instrument", "Bb")
    until(app.symbols, "Am7 D7 G")
    app.reload()
    until(app.symbols, "Am7 D7 G")
    app.select("#instrument", "C")


@only_static
def test_the_browser_is_asked_once_not_to_clear_the_library(app):
    app.reload()
    app.run("window.asked = 0; navigator.storage.persist = async () => ++asked")
    app.open(ONE)
    assert app.run("return asked") == 0
    app.stock(One="C | F")
    app.stock(One="C | F")
    assert app.run("return asked") == 1
