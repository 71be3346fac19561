import io
import json
import re
import sys
import warnings
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from jazzhmm.cli import main, progress

TITLES = ("Girl From Ipanema, The", "Autumn Leaves", "Autumn In New York", "Bésame Mucho")
SONGS = "=".join(f"{title}=Nobody=Swing=C=n=[D-7 G7 |C^7   Z" for title in TITLES)
LINK = f"irealbook://{SONGS}=Empty=Nobody=Swing=C=n=[    Z"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    result = CliRunner().invoke(main, ["analyse", "--format", "jsonl", *arguments], catch_exceptions=False)
    return result.exit_code, [json.loads(line)["title"] for line in result.stdout.splitlines()], result.stderr


def test_an_empty_tune_in_a_link_is_named_and_the_others_are_written():
    assert run(LINK) == (1, list(TITLES), "jazzhmm: the link, 'Empty': no chords to analyse\n")


def test_song_picks_by_title_however_it_is_typed():
    assert run(LINK, "--song", "the girl from ipanema", "--song", "besame mucho") == (0, [TITLES[0], TITLES[3]], "")


@pytest.mark.parametrize(
    ("title", "hint"),
    [("Autum Leafs", "'Autumn Leaves'?"), ("autumn", "'Autumn Leaves' or 'Autumn In New York'?"), ("Zzz", "'Zzz'\n")],
)
def test_a_missing_song_gets_near_matches(title, hint):
    status, titles, errors = run(LINK, "--song", title)
    assert (status, titles, errors.count("\n")) == (2, [], 1)
    assert hint in errors


def test_a_folder_is_read_in_order_by_endings():
    for name in ("b.txt", "a.cho", "more/c.TXT", ".hidden.txt", "photo.png", "notes.txt"):
        Path("set", name).parent.mkdir(parents=True, exist_ok=True)
        Path("set", name).write_text("Bring the stands\nand lamps" if name == "notes.txt" else "Dm7 G7 C")
    status, titles, errors = run("set")
    assert (status, titles, errors.count("\n")) == (1, ["a", "b", "c"], 1)
    assert "notes.txt: not a chord chart" in errors
    assert "also an input" in run("set", "--output", "set/b.txt")[2]


def test_an_empty_folder_says_so():
    assert run(".") == (2, [], "jazzhmm: .: no chart files in this folder, by their endings\n")


def test_the_format_can_be_overridden():
    Path("a.lab").write_text("Dm7 G7 | C")
    assert (run("a.lab")[0], run("a.lab", "--input-format", "text")[0]) == (2, 0)


def test_a_readers_warning_is_shown_once():
    status, _, errors = run("irealbook://Demo=Nobody=Swing=C=n=[G7   |oops   |C   Z")
    assert (status, errors) == (0, "jazzhmm: warning: 'Demo': bar 2: 'oops' is not a chord, so it is left out\n")


def test_a_long_job_shows_its_progress(monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    assert run(LINK, "--chords", "C")[2].startswith("jazzhmm: 1 of 6 tunes\n")


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def screen(self):
        """The lines that are left once the cursor has moved and erased as it was told."""
        lines, row = [""], 0
        for token in re.findall(r"\x1b\[[?\d;]*\w|[^\r]", self.getvalue()):
            if token == "\n":
                row += 1
                lines.append("")
            elif token == "\x1b[1A":
                row -= 1
            elif token == "\x1b[2K":
                lines[row] = ""
            elif len(token) == 1:
                lines[row] += token
        return "\n".join(lines).rstrip().splitlines()


def on_a_terminal(monkeypatch, patience):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(progress, "PATIENCE", patience)
    monkeypatch.setattr(progress, "_TERMINAL_PAUSE", 0)
    return sys.stderr


def test_a_short_job_shows_no_bar(monkeypatch):
    terminal = on_a_terminal(monkeypatch, 60)
    with progress.Progress(3) as job:
        job.advance()
    assert terminal.getvalue() == ""


@pytest.mark.filterwarnings("always")
def test_the_bar_makes_way_for_messages_and_warnings(monkeypatch):
    terminal = on_a_terminal(monkeypatch, 0)
    monkeypatch.setattr(warnings, "showwarning", lambda message, *_: print(message, file=terminal))
    with progress.Progress(9, "[b]tunes") as job:
        job.advance()
        job.advance()
        (bar,) = terminal.screen()
        assert bar.startswith("jazzhmm: 2 of 9 [b]tunes ━")
        job.clear()
        print("a message", file=terminal)
        job.advance()
        warnings.warn("a warning", stacklevel=1)
        job.advance()
        assert terminal.screen()[2].startswith("jazzhmm: 4 of 9")
    assert terminal.screen() == ["a message", "a warning"]


def test_the_bar_goes_when_its_command_ends(monkeypatch):
    terminal = on_a_terminal(monkeypatch, 0)
    with click.Context(main):
        progress.Progress(9).advance()
        assert terminal.screen()
    assert terminal.screen() == []
