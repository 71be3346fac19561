"""What Windows does differently, as far as it can be brought about elsewhere."""

import os
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from support import ROOT

from jazzhmm.cli import main
from jazzhmm.files import expanded


@pytest.fixture(autouse=True)
def _in_a_scratch_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))


def test_click_is_told_to_expand_no_argument(monkeypatch):
    monkeypatch.setattr(click.Group, "main", lambda _, **settings: settings)
    assert main() == {"windows_expand_args": False}


def test_only_a_name_that_is_no_file_is_expanded(tmp_path):
    for name in ("b.txt", "a.txt", "[a].txt"):
        Path(name).touch()
    assert expanded("?.txt") == ["a.txt", "b.txt"]
    assert expanded("~/b.txt") == [str(tmp_path / "b.txt")]
    assert expanded("[a].txt") == ["[a].txt"]
    assert expanded("*.cho") == ["*.cho"]


@pytest.mark.parametrize("command", [["analyse"], ["search", "--no-cache"]])
def test_charts_may_be_named_by_wildcards(command):
    Path("one.txt").write_text("Title: First\nG7 | C")
    Path("two.txt").write_text("Title: Second\nD7 | G")
    result = CliRunner().invoke(main, [*command, "*.txt"])
    assert result.exit_code == 0
    assert result.stdout.index("First") < result.stdout.index("Second")


def test_corpora_may_be_named_by_wildcards():
    CliRunner().invoke(main, ["analyse", "--chords", "Dm7 G7 | C", "--output", "mine.tunes"])
    assert "1 of 1 tune derived" in CliRunner().invoke(main, ["corpus", "check", "*.tunes"]).stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (["analyse", "--chords", "Title: Dvořák\nG7 | C"], "Dvořák"),
        (["evaluate", "--corpus", "Dvořák.tunes", "--system", "best", "--model", "packaged", "--format", "html"], "ř"),
    ],
)
def test_redirected_output_is_utf_8(arguments, word):
    Path("Dvořák.tunes").symlink_to(ROOT / "corpus" / "standards.tunes")
    command = [sys.executable, "-m", "jazzhmm", *arguments]
    output = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert word in output.stdout.decode()
