import re
import sys
from dataclasses import replace

import pytest
from click.testing import CliRunner
from support import TWO_STEPS, closed, edited

import jazzhmm
from jazzhmm.ccg.grammar import parse_grammar
from jazzhmm.cli import main
from jazzhmm.music.chart import Chart
from jazzhmm.readers import as_chart
from jazzhmm.writers.terminal import SHOWN, View
from jazzhmm.writers.text import write_text

TUNE = "Cmaj7 | Dm7 G7 | Em7 A7 | Dm7 Db7 | Cmaj7 | Bbm7 Eb7 | Abmaj7 | Dm7b5 G7b9 Dm7b5 G7b9"


def text(chart, *view, **settings):
    return "".join(write_text([jazzhmm.analyse(chart, **settings)], View(*view)))


@pytest.mark.parametrize("width", [20, 33, 60, 80, 200])
def test_the_chart_fits_and_each_numeral_is_under_its_chord(bundled, width):
    for chart in [as_chart(TUNE), *(tune.chart for tune in bundled[:20])]:
        analysis = jazzhmm.analyse(chart, top=2)
        lines = "".join(write_text([analysis], View(width, False, ["roles", "path", "logic"]))).splitlines()
        assert max(map(len, lines)) <= width
        rows = [line for line in lines if line.endswith("|")]
        found = [
            (word[0], numerals[word.start() :].split()[0].rstrip("?"))
            for symbols, numerals in zip(rows[::2], rows[1::2], strict=True)
            for word in re.finditer(r"\b[A-G]\S*", symbols)
        ]
        assert found == [(a.symbol, b.numeral) for a, b in zip(chart.chords, analysis.chords, strict=True)]


def test_sections_and_a_pickup_start_rows_and_held_bars_are_shown():
    rows = [line.split("|")[0].strip() for line in text("[A]\nC | F | C\n[B]\nG7 | C").splitlines()]
    assert [row for row in rows if row] == ["Key: C major", "[A]", "1", "[B]", "4"]
    lines = text(Chart(as_chart("G7 C").chords, (1, 12), start=3)).splitlines()
    assert [line.split() for line in lines if line[:1].isdigit()] == [[*"1|", "G7", "|"], [*"2|C|%|%|"]]


def test_a_doubtful_chord_is_marked_and_says_what_else_it_may_be():
    assert "?" not in "".join(write_text([jazzhmm.analyse("Dm7 G7 | Cmaj7")]))
    text = "".join(write_text([jazzhmm.analyse("Cmaj7 | Dm7 G7 | Cmaj7 F#m | Cmaj7 | Dm7 G7 | C")]))
    assert re.findall(r"\S+\?", text) == ["#IVm?"]
    assert "; or it may be " in " ".join(text.split())


def test_the_details():
    shown = text("Dm7 Db7 | Cmaj7", 120, False, SHOWN, top=2)
    for part in ("; Db Lydian dominant", "D:D(2,0) G:D(1,0) C:T(0,0)", "[leftonto@0(leftonto@1(C@2))]", "D:D /c G:D|T"):
        assert part in shown
    assert re.search(r"\nReading 2.*\(probability .*\)\nbar \d", shown)


@pytest.mark.parametrize("system", ["grammarless", "parser"])
def test_the_details_without_a_parse(system):
    shown = text("Dm7 G7 Cdim7", 80, False, SHOWN, system=system, grammar=parse_grammar(closed()))
    assert shown.count("There is none without a parse.") == (3 if system == "parser" else 2)


def test_colour_changes_nothing_else():
    coloured = text(TUNE, 80, True)
    assert "\x1b[35msubV7\x1b[0m" in coloured
    assert re.sub(r"\x1b\[\d+m", "", coloured) == text(TUNE)


def test_colour_is_for_a_terminal_that_wants_it(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for terminal, refusal, colour in ((True, "", True), (True, "1", False), (False, "", False)):
        monkeypatch.setattr(sys.stdout, "isatty", lambda terminal=terminal: terminal)
        monkeypatch.setenv("NO_COLOR", refusal)
        assert View.of_standard_output().colour == colour


def test_the_command_takes_its_width_from_columns():
    assert CliRunner().invoke(main, ["analyse", "--chords", TUNE], env={"COLUMNS": "40"}).stdout == text(TUNE, 40)


def test_a_section_label_cannot_drive_the_terminal():
    chart = as_chart("[A]\nC | F")
    first, *others = chart.form.bars
    form = chart.form._replace(bars=(first._replace(section="\x1b[2J"), *others))
    assert r"[\x1b[2J]" in text(replace(chart, form=form))


def test_each_point_of_a_chord_that_has_two_gets_its_own_name():
    settings = {"grammar": edited(new=TWO_STEPS), "pins": {0: "Dom", 1: "Sus"}}
    assert "A:D(3,0) D:D(2,0) G:D(1,0) C:T(0,0)" in text("A7 | G7sus4 | C", 80, False, ["path"], **settings)
    picture = jazzhmm.render(jazzhmm.analyse("A7 | G7sus4 | C", **settings), "svg-path")
    assert re.findall(r'<text y="4">(\w)</text>', picture) == ["A", "D", "G", "C"]
