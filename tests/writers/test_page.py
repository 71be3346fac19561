"""The page, in headless Chromium."""

import shutil
import subprocess
from dataclasses import replace

import pytest
from selenium.webdriver import ActionChains, Keys
from writers.browser import FAULTS, PAPERS, find, page_count, press, printed, texts, wait_for

import jazzhmm
from jazzhmm.music.form import Jump
from jazzhmm.readers import as_chart

VIEWS = [(1400, "screen"), (800, "screen"), (360, "screen"), (690, "print")]
UNFOLD = "for (const details of document.querySelectorAll('details')) details.open = true"
EIGHT_BARS = "Cmaj7 A7 | Dm7 Db7 | Cmaj7 | Bbm7 Eb7 | Abmaj7 | Dm7 G7 | Em7 A7 | Dm7 G7 |\n"

# Whether all of an element is in the window, with nothing over it.
IN_SIGHT = """
const element = document.querySelector(arguments[0]);
const { left, right, top, bottom } = element.getBoundingClientRect();
return [top + 4, bottom - 4].every((y) => element.contains(document.elementFromPoint((left + right) / 2, y)));
"""


@pytest.fixture(scope="module")
def awkward():
    """Every sign and much text on one bar, a bar too full for a row, a long symbol and a long title."""
    chart = as_chart("C | " + "F#m7b5/C B7b9b13 " * 12 + "| Em(maj7,add9,add11,add13)/D# | Dm7 G7")
    signs = {"section": "A long name for a section " * 2, "text": "Play this freely " * 4, "jump": Jump(True, "Coda")}
    signs |= dict.fromkeys(("opens", "segno", "coda", "to_coda", "fine"), True) | {"closes": 4, "ending": (1, 2, 3)}
    form = chart.form._replace(bars=(chart.form.bars[0]._replace(**signs), *chart.form.bars[1:]))
    return jazzhmm.analyse(replace(chart, title="Wm" * 60, form=form))


def page_texts(pdf):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext on the path")
    return subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout.decode().split("\f")[:-1]


def chosen(page):
    return find(page, ".chord.lit").get_attribute("data-i")


@pytest.mark.parametrize(("width", "media"), VIEWS)
def test_nothing_overlaps_or_is_cut_off(show, dense, awkward, width, media):
    for analyses, format in ((dense, "html"), (awkward, "html"), (awkward, "worksheet"), ([awkward, dense], "html")):
        page = show(analyses, format=format, width=width, media=media, fragment="#tune-1")
        page.execute_script(UNFOLD)
        assert page.execute_script(FAULTS) == []


def test_nothing_overlaps_in_real_charts(show, data):
    charts = jazzhmm.read(data / "charts" / "ireal" / "jazz1460.txt")
    crowded = sorted(charts, key=lambda chart: len(chart.chords) / len(chart.form.order))[-8:]
    page = show(map(jazzhmm.analyse, crowded), width=360, fragment="#set-1-2-3-4-5-6-7-8")
    page.execute_script(UNFOLD)
    assert (len(texts(page, "h1")), page.execute_script(FAULTS)) == (8, [])


def test_the_svg_file_is_as_tidy(show, dense, awkward):
    for analysis in (dense, awkward):
        assert show(analysis, "sheet.svg").execute_script(FAULTS) == []


def test_the_check_finds_faults(show, dense):
    page = show(dense)
    page.execute_script("for (const numeral of document.querySelectorAll('.numeral')) numeral.style.fontSize = '40px'")
    assert {"overlaps", "cut"} <= set(" ".join(page.execute_script(FAULTS)).split())


def test_a_phone_has_two_bars_to_a_row_at_full_size(show, dense):
    for width, tops in ((1400, 1), (360, 2)):
        tiles = show(dense, width=width).find_elements("css selector", ".row:last-of-type svg, .row:nth-child(3) svg")[
            :2
        ]
        assert len({tile.rect["y"] for tile in tiles}) == tops
        assert tiles[0].rect["width"] > 320


@pytest.mark.sample
def test_a_chord_gives_its_role_and_its_scale_and_lights_its_target(show):
    page = show(jazzhmm.analyse("Cmaj7 | Dm7 Db7 | Cmaj7"))
    find(page, ".chord[data-i='2']").click()
    assert "Tritone substitute for G7, resolves to Cmaj7 in bar 3." in find(page, ".chord-panel").text
    assert texts(page, ".scale > *") == ["D♭", "E♭", "F", "G", "A♭", "B♭", "C♭"]
    assert texts(page, ".scale b") == ["D♭", "F", "A♭", "C♭"]
    assert (find(page, ".chord.target").get_attribute("data-i"), len(texts(page, ".arrow.dashed.lit .head"))) == (
        "3",
        1,
    )
    find(page, ".to-goal").click()
    assert chosen(page) == "3"
    find(page, ".close").click()
    assert texts(page, ".chord.lit, .chord.target, .chord-panel") == []


def test_a_bar_that_only_holds_a_chord_opens_it(show):
    page = show(jazzhmm.analyse(replace(as_chart("G7 | Cmaj7"), durations=(4, 8), form=None)))
    find(page, ".unplayed").click()
    assert chosen(page) == "1"


@pytest.mark.parametrize(("width", "height"), [(1366, 768), (800, 700), (390, 844)])
def test_the_details_hide_neither_a_chord_nor_its_target(show, width, height):
    page = show(jazzhmm.analyse(EIGHT_BARS * 3 + "C6"), width=width, height=height)
    for index in (1, 12, 13, 27, 6, 41):
        page.execute_script(
            "arguments[0].dispatchEvent(new Event('click', {bubbles: true}))", find(page, f".chord[data-i='{index}']")
        )
        assert [page.execute_script(IN_SIGHT, part) for part in (".chord.lit", ".chord.target", ".chord-panel")] == [
            True
        ] * 3


def test_the_path_and_the_derivation_are_linked_to_the_chords(show):
    page = show(jazzhmm.analyse("Cmaj7 | Dm7 Db7 | Cmaj7"), width=390, height=844)
    find(page, ".chord[data-i='2']").click()
    assert texts(page, ".point[data-i], .leaf") == []
    find(page, "[data-show='.point']").click()
    assert (texts(page, ".point.lit"), texts(page, ".point.target")) == (["G"], ["C"])
    assert page.execute_script(IN_SIGHT, ".point.lit")
    find(page, ".leaf[data-i='1']").click()
    assert (texts(page, ".card-name b"), texts(page, ".point.lit")) == (["Dm7"], ["D"])
    find(page, "[data-show='.chord']").click()
    assert page.execute_script(IN_SIGHT, ".chord[data-i='1']")


def test_the_keyboard_walks_the_chords_under_a_resting_mouse(show):
    page = show(jazzhmm.analyse("Em7 A7 | Dm7 G7 | Cmaj7 | C7 | Fmaj7 | Bb7 | Cmaj7"))
    ActionChains(page, duration=0).move_to_element(find(page, ".chord[data-i='5']")).perform()
    press(page, Keys.TAB)
    for key, index in ((Keys.ENTER, 0), (Keys.DOWN, 6), (Keys.RIGHT, 7), (Keys.END, 8), (Keys.UP, 4), (Keys.LEFT, 3)):
        press(page, key)
        assert chosen(page) == str(index)
    assert page.switch_to.active_element.accessible_name == "G7 V7, in C major, bar 2"
    press(page, Keys.ESCAPE)
    assert texts(page, ".chord-panel") == []


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize(("eights", "pages"), [(4, 1), (6, 1), (10, 2)])
def test_a_standard_prints_on_one_page(show, paper, eights, pages):
    page = show(jazzhmm.analyse(EIGHT_BARS * eights))
    find(page, ".chord").click()
    assert page_count(printed(page, paper)) == pages


def test_every_printed_page_has_the_title(show):
    page = show(jazzhmm.analyse("Title: Long Tune\n" + EIGHT_BARS * 8))
    page.execute_script(UNFOLD)
    pages = page_texts(printed(page))
    assert len(pages) > 2
    assert all(text.startswith("Long Tune") for text in pages)


def test_a_worksheet_prints_before_its_answer_key(show):
    blank, answers = page_texts(printed(show(jazzhmm.analyse(EIGHT_BARS * 4), format="worksheet")))
    for words in ("answer key", "C major", "IIm7"):
        assert (words in blank, words in answers) == (False, True)
    assert blank.count("Dm7") == answers.count("Dm7") >= 12


def test_text_stays_text(show, dense, hostile):
    form = dense.chart.form._replace(bars=tuple(bar._replace(text=hostile) for bar in dense.chart.form.bars))
    tune = replace(
        dense,
        chart=replace(
            dense.chart, title=hostile, composer=hostile, style=hostile, file=hostile, form=form, warnings=(hostile,)
        ),
    )
    shown = hostile[: hostile.index("\0")] + r"\x00\x1b \ud800\uffff"
    for analyses, fragment in ((tune, ""), ([tune] * 10, "#tune-10")):
        page = show(analyses, fragment=fragment)
        wait_for(page, shown)
        assert (page.title, page.find_elements("tag name", "img")) == (shown, [])
