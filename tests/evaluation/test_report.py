"""What a comparison's report puts first and what it keeps whole: as text, on a screen and in print."""

import base64
import re
import shutil
import subprocess

import pytest
from support import edited
from writers.browser import FAULTS, visit

from jazzhmm.ccg.grammar import load_grammar, parse_grammar
from jazzhmm.corpora import read_corpus
from jazzhmm.evaluation.contents import blocks
from jazzhmm.evaluation.crossvalidation import cross_validate
from jazzhmm.evaluation.identity import full_grammar_name, identity
from jazzhmm.evaluation.report import as_text, summarise
from jazzhmm.evaluation.report_page import as_html

BROKEN = [f"Broken{number:02}" for number in range(46)]
LONG_TITLE = "Unbroken" * 20


def compared(broken, plain):
    """A copy of the packaged grammar, under the same name, in which the tritone substitute no longer resolves."""
    sheets = [f"title: {title}\nC Dm7 Db7 C\nTon Dom Dom-tritone Ton\n" for title in broken]
    sheets += [f"title: {title}\nC G7 C\nTon Dom Ton\n" for title in plain]
    mine = parse_grammar(edited("bV:D /c VII", "bV:D /c I").text, "jazz.ccg")
    found = cross_validate(read_corpus("".join(sheets)), ["parser", "backoff"], grammar=mine, against=load_grammar())
    return summarise(found, "mine.tunes")


@pytest.fixture(scope="module")
def summary():
    return compared(BROKEN, ["Plain", LONG_TITLE])


@pytest.fixture(scope="module")
def page(summary, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text(as_html(summary), "utf-8")
    return path


def test_the_text_has_its_verdict_first_and_each_limit_once(summary):
    text = as_text(summary)
    _, heading, verdict, *_ = text.split("\n\n")
    assert heading.startswith("Verdict")
    assert re.match(r"parser +F shows a significant loss \(-\d+\.\d\d, p < 0\.001\)", verdict)
    assert text.count("Limit: the annotation of 46 tunes") == 1
    assert (text.count("no combinator"), "43 more like these" in text) == (3, True)


def test_no_significant_change_stands_beside_its_own_p_value():
    text = as_text(compared(["Broken"] * 3, ["Plain"] * 5))
    assert re.search(r"F shows no significant change \(-\d+\.\d\d, p = 0\.250\)", text)
    assert "p < 0.05" not in text


def test_grammars_with_one_name_are_told_apart(summary, grammar):
    assert "<h1>Comparison of jazz.ccg with the packaged jazz.ccg</h1>" in as_html(summary)
    assert re.search(r"\(after\): jazz\.ccg \(fingerprint \w{8}\)\n.*\(before\): the packaged jazz", as_text(summary))
    edits = [parse_grammar(grammar.text + comment, "jazz.ccg") for comment in ("# one", "# two")]
    assert len({full_grammar_name(identity(each)) for each in (grammar, *edits)}) == 3


def test_a_table_has_a_row_for_each_tune(summary):
    (table,) = (block for block in blocks(summary) if hasattr(block, "rows") and block.rows[0][0] == "no.")
    header, *rows = table.rows
    assert header[:4] == ["no.", "tune", "parser", "change"]
    assert [row[1] for row in rows] == [*BROKEN, "Plain", LONG_TITLE]
    f = summary["systems"]["parser"]["tunes"][0]["f"]
    assert rows[0][2:4] == [f"{f:.1f}", f"{f - 100:.1f}"]


@pytest.mark.sample
@pytest.mark.parametrize(("width", "media"), [(1400, "screen"), (800, "screen"), (360, "screen"), (670, "print")])
def test_the_verdict_is_on_the_first_screen_and_nothing_is_cut(chromium, page, width, media):
    visit(chromium, page, width, media=media)
    assert chromium.execute_script("return document.querySelector('dd').getBoundingClientRect().bottom") < 600
    assert chromium.execute_script(FAULTS) == []
    hidden = "return [...document.querySelectorAll('.table')].filter(box => box.scrollHeight > box.clientHeight)"
    assert chromium.execute_script(hidden) == []


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_every_row_is_printed(chromium, page):
    visit(chromium, page, media="print")
    pdf = base64.b64decode(chromium.execute_cdp_cmd("Page.printToPDF", {})["data"])
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    assert "F shows a significant loss" in text.split("\f")[0]
    assert [text.count(title) for title in BROKEN] == [page.read_text("utf-8").count("Broken00")] * 46
