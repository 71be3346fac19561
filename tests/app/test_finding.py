"""Searching the library by harmony, in the browser."""

import pytest
from app.driving import both_homes, everywhere, until
from selenium.webdriver import Keys

TUNES = {
    "Backdoor": "| Cmaj7 | Fm7 Bb7 | Cmaj7 | Cmaj7 |",
    "Higher": "| Ebmaj7 | C7 | Fm7 | Bb7 | Gm7 C7 | Fm7 Bb7 | Eb6 | Eb6 |",
    "Plainer": "| Cmaj7 | A7 | Dm7 | G7 | Em7 A7 | Dm7 G7 | C6 | C6 |",
    "Tritone": "| Dm7 | Db7 | Cmaj7 | Cmaj7 |",
}


def stocked(app):
    app.stock(**TUNES)
    app.run("document.querySelector('#finder').open = true; document.querySelector('#finder form').reset()")


def lit(app):
    return app.run("return [...document.querySelectorAll('#sheet .found')].map((c) => c.ariaLabel.split(' ')[0])")


def show_all(app):
    app.click("#unfind")
    until(app.listed, sorted(TUNES))


@pytest.mark.sample
@everywhere
def test_a_progression_is_found_and_its_bars_are_lit(app):
    stocked(app)
    app.fill("[name=progression]", "IVm7 bVII7" + Keys.ENTER)
    until(app.listed, ["Backdoor"])
    assert app.texts("#tunes small") == ["bar 2"]
    app.open_listed("Backdoor")
    until(lambda: lit(app), ["Fm7", "B♭7"])
    show_all(app)
    assert lit(app) == []


def test_substitutes_devices_and_titles_narrow_it(app):
    stocked(app)
    app.fill("[name=progression]", "ii7 V7 I" + Keys.ENTER)
    until(app.listed, ["Higher", "Plainer"])
    app.click("[name=substitutes]")
    until(app.listed, sorted(TUNES))
    app.select("[name=device]", "tritone-substitute")
    until(app.listed, ["Tritone"])
    show_all(app)


def test_a_mistyped_progression_is_named(app):
    stocked(app)
    app.fill("[name=progression]", "ii Q7" + Keys.ENTER)
    until(lambda: "'Q7'" in app.texts("#finding")[0])
    show_all(app)


@both_homes
def test_the_tunes_like_this_one_come_in_order(app):
    stocked(app)
    app.open_listed("Plainer")
    until(app.title, "Plainer")
    app.click("#like")
    until(lambda: app.listed()[:1], ["Higher"])
    assert "Plainer" not in app.listed()
    assert app.texts("#tunes small")[0].startswith("100% alike")
    show_all(app)


def test_an_edited_tune_is_searched_as_it_now_is(app):
    stocked(app)
    app.select("[name=device]", "backdoor")
    until(app.listed, ["Backdoor"])
    app.open_listed("Backdoor")
    app.tab("chart")
    app.write("Dm7 G7", over="Fm7 Bb7")
    app.tab("library")
    app.select("[name=device]", "backdoor")
    until(app.listed, [])
    show_all(app)
