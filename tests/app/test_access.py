"""In a browser: the keyboard reaches everything, axe-core finds nothing serious, and every panel fits."""

import pytest
from app.driving import TUNE, both_homes, both_sizes, until
from selenium.webdriver import ActionChains, Keys
from support import ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
PANELS = ("sheet", "chart", "library", "share", "grammar")

CHECK = """
axe.run({ resultTypes: ["violations"] }).then(({ violations }) => arguments[0](violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target}: ${node.failureSummary}`))));
"""
CONTROLS = """\
[...document.querySelectorAll("button, input, select, textarea, summary, [tabindex='0']")]
  .filter((control) => control.checkVisibility() && !control.disabled && !control.matches("[type=radio]:not(:checked)"))
"""
OFF_SCREEN = f"""
const isOff = (box) => box.left < 0 || box.right > document.documentElement.clientWidth + 1;
return {CONTROLS}.filter((control) => isOff(control.getBoundingClientRect())).map((control) => control.outerHTML);
"""


@pytest.fixture
def busy(app):
    """The app with something in each of its corners: a library, a set, a warning, a notice and a chord's details."""
    app.stock(One="Dm7 G7(Db7) | C", Two="G7 | C")
    app.choose("In the set list: Two")
    app.drop({"torn.mxl": "no"})
    until(lambda: "torn.mxl" in app.notices())
    app.tab("grammar")
    until(lambda: app.value("#grammar"))
    app.tab("sheet")
    app.chord(1)
    app.run("for (const details of document.querySelectorAll('#how, .corrector details')) details.open = true")


def show(app, panel):
    """A chord's details move in the frame after the sheet's width has changed."""
    app.tab(panel)
    for _ in range(3):
        app.browser.execute_async_script("requestAnimationFrame(arguments[0])")


@pytest.mark.sample
@pytest.mark.skipif(not AXE.exists(), reason="needs axe-core: run `npm ci`")
@both_homes
@both_sizes
def test_axe_finds_nothing_serious(app, busy, size):
    app.resize(size)
    if not app.run("return Boolean(window.axe)"):
        app.run(AXE.read_text())
    faults = {}
    for panel in PANELS if app.folder else ("library", "share"):  # the homes differ only in these
        show(app, panel)
        faults[panel] = app.browser.execute_async_script(CHECK)
    assert {panel: found for panel, found in faults.items() if found} == {}


@both_sizes
def test_tab_reaches_every_control_and_none_is_off_the_screen(app, busy, size):
    app.resize(size)
    app.run("window.reached = new Set(); document.body.addEventListener('focusin', (e) => reached.add(e.target))")
    for panel in PANELS:
        show(app, panel)
        assert app.run(OFF_SCREEN) == [], panel
        count = app.run(f"window.controls = {CONTROLS}; reached.clear(); controls[0].focus(); return controls.length")
        app.press(Keys.TAB * (count + 2))  # a box that scrolls may be a stop too
        missed = "return controls.slice(1).filter((each) => !reached.has(each)).map((each) => each.outerHTML)"
        assert app.run(missed) == [], panel


def focused(app):
    return app.run("const { activeElement: it } = document; return it.ariaLabel ?? it.textContent")


def tab_to(app, label):
    for _ in range(40):
        if focused(app).startswith(label):
            return
        app.press(Keys.TAB)
    pytest.fail(f"Tab does not reach {label}")


def test_a_chord_is_corrected_by_the_keyboard_alone(app):
    app.find("#text").send_keys(Keys.TAB)
    tab_to(app, "Cmaj7")
    app.press(Keys.ARROW_RIGHT)
    until(lambda: app.texts(".corrector"))
    tab_to(app, "Set a key or a numeral")
    app.press(Keys.ENTER, Keys.TAB * 5, "VI7", Keys.ENTER)
    until(lambda: focused(app).startswith("A7 VI7"))
    ActionChains(app.browser).key_down(Keys.CONTROL).send_keys("z").key_up(Keys.CONTROL).perform()
    until(lambda: focused(app).startswith("A7 V7/II"))
    app.press(Keys.ESCAPE)
    assert not app.texts(".chord-panel")
    assert app.value() == TUNE


def test_the_library_is_walked_by_the_keyboard(app):
    app.stock(One="C | F", Two="G7 | C")
    app.find("#search").send_keys(Keys.ARROW_DOWN)
    app.press(Keys.ARROW_DOWN, Keys.ENTER)
    until(app.title, "Two")
    app.press(Keys.TAB, Keys.SPACE)
    assert app.texts("#set li button:first-child") == ["Two"]


def test_the_focus_stays_on_its_tune_when_the_library_changes(app):
    app.stock(One="C | F", Two="G7 | C")
    (app.folder / "New.txt").write_text("Title: New\nC | G7")
    app.hold("library/list")
    app.click("#tabs [value=library]")
    app.find("#search").send_keys(Keys.ARROW_DOWN)
    app.release()
    until(app.listed, ["New", "One", "Two"])
    assert focused(app).startswith("One")
