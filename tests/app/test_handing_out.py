"""In a browser: links, exports, the set list and paper."""

import json
import shutil
import subprocess
import zipfile
from base64 import b64decode
from urllib.parse import urlsplit

import pytest
from app.driving import PHONE, TUNE, App, both_homes, both_sizes, everywhere, link_to, only_static, until
from writers.browser import PAPERS, printed

from jazzhmm.app.requests import answer
from jazzhmm.app.server import serving
from jazzhmm.writers import FORMATS

EIGHT = "| Ebmaj7 C7 | Fm7 Bb7 | Gm7 C7 | Fm7 Bb7 |\n| Bbm7 Eb7 | Abmaj7 Db7 | Fm7 Bb7 | Eb6 |\n"
BRIDGE = "| Am7 D7 | Gmaj7 | Am7 D7 | Gmaj7 |\n| C#m7 F#7 | Bmaj7 | Fm7 | Bb7 |\n"
STANDARD = f"Title: Thirty-Two\n[A]\n{EIGHT}[A]\n{EIGHT}[B]\n{BRIDGE}[A]\n{EIGHT}"
FRAME = ("Library", "Tempo", "Instrument", "Download", "Saved", "Tap any chord", "Title:", "numeral is a chord")

# Chromium drops downloads that come as quickly as these, so each is caught on its way out.
EXPORT = """
const [done, { createObjectURL }] = [arguments[0], URL];
URL.createObjectURL = (blob) => {
  URL.createObjectURL = createObjectURL;
  HTMLAnchorElement.prototype.click = function () {
    delete HTMLAnchorElement.prototype.click;
    const reader = new FileReader();
    reader.onload = () => done([this.download, reader.result.split(",")[1]]);
    reader.readAsDataURL(blob);
  };
  return createObjectURL(blob);
};
document.querySelector("#export").click();
"""

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext, of poppler-utils")


def pages(app, paper="Letter"):
    """The text of each printed page, which must have nothing of the app around the sheet."""
    pdf = printed(app.browser, paper)
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    assert [words for words in FRAME if words in text] == []
    return text.split("\f")[:-1]


def print_by(app, button):
    app.run("prints = 0")
    app.click(button)
    until(lambda: app.run("return prints"))


def without_digits(data):
    """A probability's last digits depend on the processor."""
    return b64decode(data).translate(None, b"0123456789")


def entries(app):
    return app.texts("#set li button:first-child")


@pytest.fixture
def set_of_three(app):
    app.stock(Alpha="Dm7 G7 | C6", Beta="Gm7 C7 | F6", Gamma="Am7 D7 | G6")
    for title in ("Gamma", "Alpha", "Beta"):
        app.choose(f"In the set list: {title}")
    app.choose("Earlier: Beta")


@pytest.mark.sample
@everywhere
def test_a_link_holds_the_chart_its_corrections_and_its_key(app):
    text = TUNE.replace("Plain", "Été 🎷")
    app.open(text + "\nCorrections: 2=VI7\n")
    app.select("#key", "Eb")
    app.select("#instrument", "Bb")
    until(lambda: app.labels()[1].startswith("D7 VI7"))
    before = app.labels()
    app.tab("share")
    until(lambda: app.value("#link").endswith("&key=Eb&instrument=Bb"))
    address, fragment = app.value("#link").split("#")
    assert address == app.url
    app.open("C | F")
    app.follow(fragment)
    until(app.labels, before)
    assert (app.value(), app.value("#key"), app.value("#instrument")) == (text, "Eb", "Bb")


@pytest.mark.parametrize("app", ["served", "webkit"], indirect=True)
def test_a_damaged_link_is_named_and_costs_nothing(app):
    for fragment in (link_to(STANDARD)[:-9], "#chart=%F0!", "#chart=AAAA", link_to("C | " * 2_000_000)):
        app.follow(fragment)
        until(app.notices, "This link is damaged, or was cut short. Ask for it again.")
        assert app.value() == TUNE
        app.choose("Close this notice")


@pytest.mark.parametrize(("fragment", "words"), [("#chart=AAAA", "damaged"), ("#tune=Gone.txt", "no such file")])
def test_the_notice_of_a_bad_address_outlasts_the_next_sheet(app, fragment, words):
    app.visit(fragment)
    until(lambda: words in app.notices())
    app.write("Dm7 G7 | C")
    until(app.symbols, "Dm7 G7 C")
    assert words in app.notices()


def test_a_links_unknown_key_and_instrument_are_passed_over(app):
    app.open(TUNE, key="<b>", instrument="kazoo")
    assert (app.symbols()[:8], app.value("#key"), app.value("#instrument")) == ("Cmaj7 A7", "", "C")


@pytest.mark.sample
@everywhere
def test_every_format_is_exported(app):
    app.tab("share")
    assert set(app.run("return [...document.querySelector('#format')].map((option) => option.value)")) == set(FORMATS)
    for name, format_ in FORMATS.items():
        app.select("#format", name)
        file_name, data = app.browser.execute_async_script(EXPORT)
        assert file_name == f"Plain.{format_.endings[0]}"
        reply = json.loads(answer("export", json.dumps({"works": [{"text": TUNE}], "format": name})))
        assert without_digits(data) == without_digits(reply["data"]), name


@everywhere
def test_a_set_list_keeps_its_order_and_each_tunes_key(app, set_of_three):
    assert entries(app) == ["Gamma", "Beta", "Alpha"]
    app.choose("Beta", within="#set")
    until(app.title, "Beta")
    app.select("#key", "Bb")
    app.choose("Take out: Gamma")
    assert app.run("return document.activeElement.ariaLabel") == "Take out: Beta"
    app.choose("Later: Beta")
    assert app.run("return document.activeElement.ariaLabel") == "Later: Beta"
    assert entries(app) == ["Alpha", "Beta, in B♭"]
    app.choose("Alpha", within="#set")
    until(app.symbols, "Dm7 G7 C6")
    app.choose("Beta, in B♭")
    until(app.symbols, "Cm7 F7 B♭6")
    app.click("#clear-set")
    assert not app.texts("#set")


def test_folders_that_are_served_at_one_address_have_a_set_list_each(app, tmp_path):
    port, seen = 0, []
    for name in ("Alpha", "Beta", "Alpha"):
        with serving(tmp_path / name, port) as url:
            port = urlsplit(url).port
            visitor = App(app.browser, url, app.workplace)
            with visitor.second_tab(""):
                visitor.stock(**{name: "Dm7 G7 | C6"})
                seen.append(entries(visitor))
                visitor.choose(f"In the set list: {name}")
    assert seen == [[], [], ["Alpha"]]


def test_a_set_list_that_was_kept_for_no_folder_is_taken_up(app):
    app.stock(Alpha="Dm7 G7 | C6")
    kept = json.dumps([{"id": "Alpha.txt", "title": "Alpha", "key": "F"}])
    app.run("localStorage.setItem('jazzhmm-set', arguments[0]); dispatchEvent(new Event('storage'))", kept)
    assert entries(app) == ["Alpha, in F"]
    app.click("#clear-set")
    assert entries(app) == []


def test_a_set_outlasts_a_reload_and_is_exported_in_order(app, set_of_three):
    app.reload()
    app.tab("library")
    app.click("#share-set")
    app.select("#format", "midi")
    names = zipfile.ZipFile(app.download("#export")).namelist()
    assert names == ["0001-Gamma.mid", "0002-Beta.mid", "0003-Alpha.mid"]
    (app.folder / "Beta.txt").unlink()
    app.click("#export")
    until(lambda: app.notices().startswith("“Beta” in the set list: "))


@needs_poppler
@both_homes
@both_sizes
def test_a_standard_prints_on_one_page(app, size):
    app.resize(size)
    app.open(STANDARD)
    app.chord(1)
    app.tab("share")
    (own,) = pages(app)  # by the browser's own command
    print_by(app, "#print")
    for paper in PAPERS:
        (page,) = pages(app, paper)
        assert page.count("Thirty-Two") == own.count("Thirty-Two") == 1
        assert "B major" in page


@needs_poppler
@both_homes
def test_a_worksheet_prints_with_its_key(app):
    app.open(STANDARD)
    app.tab("share")
    print_by(app, "#worksheet")
    blank, key = pages(app)
    assert ("Write each chord" in blank, "IIm7" in blank, "major" in blank) == (True, False, False)
    assert ("answer key" in key, "IIm7" in key) == (True, True)
    app.click("#with-key")
    print_by(app, "#worksheet")
    assert pages(app) == [blank]
    app.click("#with-key")
    app.click("#tabs [value=sheet]")
    assert len(pages(app)) == 1


@pytest.mark.sample
@needs_poppler
@both_homes
def test_a_set_prints_in_order(app, set_of_three):
    app.select("#key", "D")  # of Alpha, which is on the desk
    app.resize(PHONE)
    app.click("#share-set")
    print_by(app, "#print")
    found = pages(app)
    assert [page.split()[0] for page in found] == ["Gamma", "Beta", "Alpha"]
    assert "D major" in found[2]


@only_static
def test_the_static_app_has_asked_no_other_host(app):
    """The browser's log has all that the page and its workers asked for, in this test and those before."""
    app.paste("irealbook://Far=http://far.invalid/a.png=Swing=C=n=[T44D-7 |G7 |C^7 Z")
    until(app.title, "Far")
    origin = app.url.split("/music")[0]
    lines = (app.workplace / "network.json").read_text().splitlines()[:-1]  # the last may be half written
    events = [json.loads(line.rstrip(","))["params"] for line in lines if f'"initiator":"{origin}"' in line]
    requests = {(event["method"], event["url"]) for event in events if "method" in event}
    assert ("GET", app.url + "python/core.zip") in requests
    assert {(method, urlsplit(url).netloc, urlsplit(url).query) for method, url in requests} == {
        ("GET", urlsplit(origin).netloc, "")
    }
