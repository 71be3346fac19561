"""In a browser: correcting the sheet, transposing it, and editing the grammar."""

import pytest
from app.driving import TUNE, both_homes, both_sizes, everywhere, until
from selenium.webdriver import Keys

import jazzhmm
from jazzhmm.music.key import KEY_NUMBERS, read_key

TWO_KEYS = (
    "Title: Two Keys\n| Cmaj7 | Dm7 G7 | C6 | C6 |\n| Bbm7 | Eb7 | Abmaj7 | Fm7 |\n| Bbm7 Eb7 | Ab6 | G7 | C6 |\n"
)


def set_numeral(app, index, numeral):
    app.chord(index)
    app.click(".corrector summary")
    app.find(".corrector [name=numeral]").send_keys(numeral, Keys.ENTER)


def set_key(app, index, first, last, key):
    app.chord(index)
    app.click(".corrector summary")
    app.fill(".corrector [name=first]", str(first))
    app.fill(".corrector [name=last]", str(last))
    app.select(".corrector [name=key]", str(KEY_NUMBERS[read_key(key)]))
    app.click(".corrector .passage button")


def until_label(app, index, words):
    until(lambda: words in app.labels()[index])


@everywhere
@both_sizes
def test_another_reading_is_chosen_and_taken_back(app, size):
    app.resize(size)
    app.open(TWO_KEYS)
    app.tab("sheet")
    before = app.labels()
    app.chord(0)
    app.choose("In A♭ major")
    until_label(app, 0, "in A♭ major")
    app.choose("Take back my correction")
    until(app.labels, before)


@pytest.mark.sample
@both_homes
def test_a_passage_gets_a_key_with_undo_and_redo(app):
    before = app.labels()
    set_key(app, 1, 2, 3, "Dm")
    until_label(app, 1, "A7 V7, in D minor")
    after = app.labels()
    assert "in D minor" in after[2]
    app.click("#undo")
    until(app.labels, before)
    app.find("#text").send_keys(Keys.CONTROL, Keys.SHIFT, "z")
    until(app.labels, after)
    assert app.saved() == [TUNE + "\nCorrections: 2-3=Dm\n"]


def test_a_correction_that_cannot_be_made_is_refused_in_place(app):
    set_numeral(app, 1, "banana")
    until(lambda: "banana" in " ".join(app.texts(".refusal")))
    assert not app.find("#undo").is_enabled()


def test_a_correction_survives_edits_and_a_reload(app):
    set_numeral(app, 1, "VI7")
    until_label(app, 1, "A7 VI7")
    app.write("Time: soon\n| Dm7 | G7 |\n| Cmaj7", over="| Cmaj7")
    until(lambda: app.texts("#text-marks .error"))
    assert "A7 VI7" in app.labels()[1]
    app.write("4/4", over="soon")
    until_label(app, 3, "A7 VI7")
    text = app.value()
    assert app.saved() == [text + "\nCorrections: 4:1=VI7\n"]
    app.reload()
    until(app.value, text)
    until_label(app, 3, "A7 VI7")


def test_a_corrected_key_is_exported_as_corpus(app):
    set_key(app, 1, 2, 3, "Dm")
    until_label(app, 1, "in D minor")
    app.tab("share")
    app.select("#format", "corpus")
    (tune,) = jazzhmm.load_corpus(app.download("#export"))
    assert [keys[0] for keys in tune.keys[:4]] == [read_key(name) for name in ("C", "Dm", "Dm", "C")]


def test_a_correction_comes_back_with_its_chord(app):
    app.open(TUNE + "\nCorrections: 2=VI7\n")
    app.write("", over="A7 | ")
    until(lambda: "is set aside" in " ".join(app.texts("#text-marks li")))
    assert "Corrections" not in app.saved()[0]
    app.click("#undo")
    assert app.saved() == [TUNE + "\nCorrections: 2=VI7\n"]


def test_a_slow_correction_does_not_undo_what_was_done_meanwhile(app):
    app.open(TUNE + "\nCorrections: 4=Dm\n")
    app.hold("api/correct")
    set_numeral(app, 1, "VI7")
    app.held()
    app.chord(3)
    app.choose("Take back my correction")
    until_label(app, 3, "in C major")
    app.release()
    app.type("| F |")
    assert app.saved() == [TUNE + "| F |"]


@pytest.mark.sample
@everywhere
def test_transposing_changes_the_sheet_and_not_the_chart(app):
    app.select("#key", "Eb")
    until_label(app, 1, "C7 V7/II, in E♭ major")
    app.select("#instrument", "Bb")
    until_label(app, 1, "D7 V7/II, in F major")
    assert app.title() == "Plain (B♭ part)"
    app.select("#key", "")
    app.select("#instrument", "Eb")
    until_label(app, 1, "F♯7 V7/II, in A major")
    assert (app.value(), app.status(), app.stored()) == (TUNE, "", [])


def test_a_key_that_is_set_on_a_transposed_sheet_is_kept_at_the_typed_pitch(app):
    app.open(TUNE, key="D")
    set_key(app, 1, 2, 3, "Em")
    until_label(app, 1, "B7 V7, in E minor")
    assert app.saved() == [TUNE + "\nCorrections: 2-3=Dm\n"]


def test_the_list_of_keys_shows_a_key_that_it_would_spell_otherwise(app):
    app.open(TUNE, key="C#")
    assert app.run("return document.querySelector('#key').selectedOptions[0].text") == "C♯"


def edit_grammar(app, text, over):
    app.tab("grammar")
    until(lambda: over in app.value("#grammar"))
    app.write(text, over=over, into="#grammar")


def reset_grammar(app):
    app.click("#reset-grammar")
    until(lambda: app.texts("#checked"), ["This is the grammar that comes with jazzhmm."])
    assert app.value("#grammar") == jazzhmm.load_grammar().text


@pytest.mark.sample
@both_homes
def test_the_sheet_follows_the_grammar_for_as_long_as_it_can_be_read(app):
    edit_grammar(app, 'name mine = on VI seventh\n     is degree borrowed "mine"\nname dominant ', "name dominant ")
    until_label(app, 1, "A7 VI7")
    assert app.texts("#edited")
    assert app.texts("#grammar-marks .warning")  # the new rule overrules the examples of others
    assert app.texts("#grammar-panel .underlay .warning")[0].strip().startswith("example")

    edit_grammar(app, "class maj   =  ???", "class maj   =  maj")
    until(lambda: "The sheet keeps the last grammar" in app.texts("#checked")[0])
    assert "???" in app.texts("#grammar-panel .underlay .error")[0]
    assert "A7 VI7" in app.labels()[1]

    reset_grammar(app)
    until_label(app, 1, "A7 V7/II")
    assert not app.texts("#edited")


@both_homes
def test_an_edited_grammar_is_in_use_after_a_reload(app):
    edit_grammar(app, 'name mine = on VI seventh\n     is degree borrowed "mine"\nname dominant ', "name dominant ")
    app.reload()
    until(lambda: app.title() == "Plain" and "A7 VI7" in app.labels()[1])
    assert app.texts("#edited")
    app.tab("grammar")
    reset_grammar(app)


def test_a_kept_grammar_that_cannot_be_read_is_named_after_a_reload(app):
    edit_grammar(app, "class maj   =  ???", "class maj   =  maj")
    app.reload()
    until(lambda: "Your edited grammar cannot be read" in app.notices())
    app.tab("grammar")
    reset_grammar(app)
    assert app.notices() == ""
