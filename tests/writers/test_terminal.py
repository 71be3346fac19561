"""Tables and wrapping, with and without rich."""

import subprocess
import sys

import pytest

from jazzhmm.writers.terminal import View, aligned, table


def test_both_kinds_of_table_look_alike_and_read_no_markup():
    rows = [["entry", "uses", "description"], ["[bold]Ton[/bold]", "1,204", ""], [":smile:", "7", "λ \\[ " + "x" * 300]]
    assert table(rows, [1]) == list(aligned(rows, [1]))
    assert table(rows, [1])[:2] == ["entry              uses  description", "[bold]Ton[/bold]  1,204"]
    assert table([]) == []


def test_a_table_aligns_wide_characters_and_escapes():
    assert table([["枯葉", "1"], ["\x1b", "2"], ["Solar", "3"]]) == ["枯葉   1", r"\x1b   2", "Solar  3"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("a II-V to abcdefghijkl", ["a II-V to", "abcdefghij", "kl"]),
        ("日本語のテキスト [b]枯葉", ["日本語のテ", "キスト", "[b]枯葉"]),
        ("Cafe\u0301 Cafe\u0301s", ["Cafe\u0301 Cafe\u0301s"]),
    ],
)
def test_wrapping_counts_columns_on_the_screen(text, lines):
    assert View(10).wrapped(text) == lines


@pytest.mark.parametrize("arguments", [["--help"], ["analyse", "--chords", "Dm7 Db7 | C"]])
def test_plain_text_does_not_wait_for_rich_or_jinja(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "jazzhmm", *arguments]
    imports = subprocess.run(command, capture_output=True, check=True, text=True).stderr
    assert not {line.split("|")[-1].strip() for line in imports.splitlines()} & {"rich", "jinja2"}
