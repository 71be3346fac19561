"""In a browser: getting a chart in, and the sheet that follows it."""

import pytest
from app.driving import TUNE, both_homes, both_sizes, everywhere, ireal, link_to, until
from selenium.webdriver import Keys

HOSTILE = "<img src=x onerror=errors.push(1)><b id=planted>"


def test_the_app_opens_on_an_example_and_saves_nothing(app):
    app.visit()
    assert app.title() == "Start Here"
    assert app.texts("#welcome")
    until(lambda: app.run("return document.querySelector('#key').options[0].text"), "C major")
    app.chord(1)
    assert "the V of II" in app.texts(".card")[0]
    assert app.texts(".underlay .chosen") == ["A7"]
    app.open(TUNE)
    assert app.stored() == []


@pytest.mark.sample
@everywhere
@both_sizes
def test_the_sheet_follows_the_typing(app, size):
    app.resize(size)
    app.choose("New chart")
    until(lambda: app.texts("#stale span"), ["Type some chords, such as Dm7 G7 | Cmaj7."])
    app.press("Gm7 C7 | F6")
    until(app.symbols, "Gm7 C7 F6")
    assert app.labels()[1].startswith("C7 V7, in F major")
    assert app.texts("#sheet h1") == ["Untitled"]
    assert app.saved() == ["Gm7 C7 | F6"]


@pytest.mark.sample
@everywhere
def test_a_mistake_is_marked_where_it_stands_and_the_last_sheet_stays(app):
    before = app.labels()
    app.write("Title: 🎷🎷\n[🎷] Dm7 Xq7 | C")
    until(lambda: app.texts(".underlay .error"), ["Xq7"])
    assert app.labels() == before
    assert app.texts("#text-marks li")[0].startswith("Line 2, column 9: 'Xq7' is not a chord")
    app.tab("sheet")
    assert app.texts("#stale span")[0].endswith("The sheet is as it was before.")
    app.choose("Show me")
    app.press("G7(Db7)")
    until(lambda: app.texts(".underlay mark"), ["(Db7)"])
    assert app.symbols() == "Dm7 G7 C"


def test_old_marks_are_not_drawn_on_a_new_text(app):
    app.chord(1)
    assert app.texts(".underlay mark") == ["A7"]
    app.write("Title: Plain\n\n| Xq7 | H#x |")
    until(lambda: app.texts("#text-marks .error"))
    assert app.texts(".underlay mark") == ["Xq7"]


def test_typing_does_not_wait_for_a_slow_sheet(app):
    app.hold("api/sheet")
    app.write("Dm7")
    app.held()
    app.type(" G7 | C")
    assert app.value() == "Dm7 G7 | C"
    app.release()
    until(app.symbols, "Dm7 G7 C")


def test_a_late_sheet_of_the_last_tune_is_not_drawn(app):
    app.hold("api/sheet")
    app.type("| F7 |")
    app.held()
    app.follow(link_to("Title: Broken\nC | Xq7"))
    until(app.value, "Title: Broken\nC | Xq7")
    app.release()
    until(lambda: app.texts(".underlay .error"), ["Xq7"])
    assert app.labels() == []


def test_a_server_that_does_not_answer_is_named_until_it_does(app):
    app.run("window.fetchNow = fetch; window.fetch = () => Promise.reject(new TypeError())")
    app.write("Dm7 G7")
    until(lambda: "jazzhmm is not answering" in app.notices())
    app.run("window.fetch = fetchNow")
    app.type(" | C")
    until(app.symbols, "Dm7 G7 C")
    until(app.notices, "")


@everywhere
def test_undo_and_redo_of_typing(app):
    app.write("Dm7 G7 | C")
    app.find("#text").send_keys(Keys.CONTROL, "z")
    assert app.value() == TUNE
    assert not app.find("#undo").is_enabled()
    app.click("#redo")
    until(app.symbols, "Dm7 G7 C")


def test_the_path_is_drawn_when_it_is_asked_for(app):
    app.chord(1)
    app.choose("path")
    until(lambda: app.texts(".point.lit"))
    app.write("Dm7 G7 | C")
    until(lambda: len(app.texts(".leaf")), 3)
    assert len(app.texts(".theory > summary")) == 1


@pytest.mark.sample
@everywhere
def test_a_pasted_link_and_a_pasted_playlist(app):
    assert not app.paste("Dm7 G7 | C")  # that is left to the text area
    assert app.paste(ireal("Solo"))
    until(app.title, "Solo")
    assert app.symbols().startswith("Dm7 G7 Cmaj7")
    app.paste(ireal("Second", "First"))
    until(app.listed, ["First", "Second", "Solo"])
    assert app.notices() == "2 tunes added to the library."
    until(app.title, "Second")


def test_a_text_of_several_tunes_can_be_added(app):
    app.write("Title: One\nC | F\n\nTitle: Two\nG7 | C\n")
    app.choose("Add it to the library")
    until(lambda: {"One", "Two"} <= set(app.listed()))


@pytest.mark.sample
@everywhere
def test_dropped_files_are_added_and_a_bad_one_is_named(app):
    app.drop({"a.cho": "{title: Sung}\n[Dm7]la [G7]la [C]la", "torn.musicxml": "<?xml version='1.0'?><score-partwise>"})
    until(app.title, "Sung")
    until(lambda: "torn.musicxml" in app.notices())
    assert app.notices().startswith("1 tune added to the library. Please check these:")


@both_homes
def test_chosen_files_that_cannot_be_read_lose_nothing(app, tmp_path):
    files = {"empty.txt": b"", "noise.mxl": bytes(range(256)), "torn.zip": b"PK\3\4"}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    app.type("| F7 |")
    app.find("#files").send_keys("\n".join(str(tmp_path / name) for name in files))
    until(lambda: app.notices().startswith("No tune could be read."))
    assert [name for name in files if name not in app.notices()] == []
    assert app.saved() == [app.value()] == [TUNE + "| F7 |"]


@both_homes
@pytest.mark.parametrize("way", ["link", "file"])
def test_text_stays_text(app, way):
    text = f"Title: {HOSTILE}\nComposer: {HOSTILE}\n[<b id=planted>]\nDm7 G7 | C\n"
    if way == "link":
        app.open(text)
        app.type(" ")
        app.saved()
    else:
        app.drop({"a.txt": text, f"{HOSTILE}.mxl": "no"})
        until(lambda: HOSTILE in app.notices())
    until(app.title, HOSTILE)
    app.tab("library")
    until(app.listed, [HOSTILE])
    app.click("#tunes .add")
    app.tab("share")
    app.click("#worksheet")
    until(lambda: app.run("return prints"))
    assert app.run("return document.querySelector('#planted, [onerror]')") is None
    app.tab("chart")
    app.write("Time: <b id=planted>\nC | F")
    until(lambda: "<b id=planted>" in " ".join(app.texts("#text-marks li")))
    assert app.run("return document.querySelector('#planted')") is None
