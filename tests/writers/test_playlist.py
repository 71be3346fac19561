"""The page of a playlist, in headless Chromium."""

from dataclasses import replace

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait
from writers.browser import find, page_count, press, printed, texts, wait_for

import jazzhmm

IN_C, IN_F_MINOR, IN_B_FLAT_MINOR = "Dm7 G7 | Cmaj7", "Gm7b5 C7 | Fm6", "Cm7b5 F7 | Bbm6"
TUNES = [
    ("Once Upon A Summertime", IN_C, "Michel Legrand"),
    ("Summertime Blues", IN_F_MINOR, ""),
    ("Summertime", IN_B_FLAT_MINOR, "George Gershwin"),
    ("All Of Me", IN_C, ""),
    ("Man I Love, The", "Cmaj7 | Dm7 Db7 | Cmaj7", "George Gershwin"),
    ("Rhythm-a-ning", IN_F_MINOR, "Thelonious Monk"),
    ("You And The Night", IN_C, ""),
    ("Am I Blue", IN_C, ""),
    ("Água d'Beber", "Bm7b5 E7 | Am6", ""),
    ("Last One", "G#m7 C#7 | F#maj7", ""),
]
SEARCHES = {
    "summertime": [3, 2, 1], "The Summertime": [3, 2, 1], "summer time": [3, 2], "sumemrtime": [3, 1, 2],
    "the man i love": [5], "man-i-love": [5], "rhythm a ning": [6], "you & the night": [7], "dbeber agua": [9],
    "all of mee": [4], "you and the nite": [7], "Fm": [2, 6], "f minor": [2, 6],
    "F-": [2, 6], "B flat minor": [3], "b♭m": [3], "Gb": [10],
    "in F sharp major": [10], "Am": [9, 8], "am i": [8], "gershwin": [3, 5], "gershwn": [3, 5], "monk Fm": [6],
    "tritone sub": [5], "zebra": [], "": list(range(1, 11)),
}  # fmt: skip


@pytest.fixture(scope="module")
def playlist():
    analyses = [(jazzhmm.analyse(chords), title, composer) for title, chords, composer in TUNES]
    return [replace(tune, chart=replace(tune.chart, title=title, composer=who)) for tune, title, who in analyses]


def titles(*numbers):
    return [TUNES[number - 1][0] for number in numbers]


def test_the_search_ranks_and_forgives(show, playlist):
    page = show(playlist)
    script = "search.value = arguments[0]; search.dispatchEvent(new Event('input'))"
    found = {}
    for query in SEARCHES:
        page.execute_script(script, query)
        found[query] = texts(page, "#index b")
    assert found == {query: titles(*numbers) for query, numbers in SEARCHES.items()}


@pytest.mark.sample
def test_it_is_searched_and_opened_by_keyboard(show, playlist):
    page = show(playlist)
    wait_for(page, *titles(1))
    press(page, "/", "fm", Keys.DOWN, Keys.END, Keys.ENTER)
    wait_for(page, *titles(6))
    assert texts(page, ".credits") == texts(page, "[aria-current] small") == ["Thelonious Monk"]
    press(page, "/", "dbeber agua", Keys.ENTER)
    wait_for(page, *titles(9))
    assert texts(page, "[role=status]") == ["1 of 10 tunes"]
    page.back()
    wait_for(page, *titles(6))


def test_a_set_prints_in_its_order_with_only_what_is_unfolded(show, playlist):
    page = show(playlist, fragment="#tune-10")
    wait_for(page, *titles(10))
    page.execute_script("window.print = () => { window.printing = document.querySelectorAll('article').length }")
    for number in (9, 2, 4, 7):
        find(page, f"#index li:nth-child({number}) input").click()
    find(page, "#set li:nth-child(4) [value=up]").click()
    find(page, "#set li:nth-child(2) [value=out]").click()
    find(page, "#print-set").click()
    wait_for(page, *titles(9, 7, 4))
    assert (page.execute_script("return window.printing"), page_count(printed(page))) == (3, 3)
    find(page, ".theory summary").click()
    WebDriverWait(page, 10, 0.02).until(lambda _: texts(page, ".path h2"))
    find(page, "#print-set").click()
    WebDriverWait(page, 10, 0.02).until(lambda _: len(texts(page, ".path h2")) == 3)
    page.refresh()
    wait_for(page, *titles(9, 7, 4))
    assert texts(page, "#set li span") == titles(9, 7, 4)


@pytest.mark.parametrize("address", ["#tune-11", "#tune-0", "#set-1-99", "#nonsense"])
def test_a_bad_address_says_so(show, playlist, address):
    page = show(playlist, fragment=address)
    wait_for(page)
    assert "no tune at this address" in find(page, "#missing").text


def test_a_phone_shows_the_index_and_a_tune_in_turn(show, playlist):
    page = show(playlist, width=390, height=844)
    wait_for(page)
    link = find(page, "#index li:nth-child(3) a")
    assert link.rect["height"] >= 44
    link.click()
    wait_for(page, *titles(3))
    assert texts(page, "#index b") == []
    find(page, "#back").click()
    wait_for(page)
    assert len(texts(page, "#index b")) == 10
