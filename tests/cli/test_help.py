"""Each kind of settings has a heading of its own in the help."""

import re
from dataclasses import fields

import pytest
from click.testing import CliRunner

from jazzhmm.cli import main
from jazzhmm.options import Learning, ParserOptions, Smoothing

KINDS = {"Smoothing": Smoothing, "Learning": Learning, "CKY": ParserOptions}


@pytest.mark.parametrize(
    ("command", "headings"),
    [("analyse", ["CKY"]), ("train", ["Smoothing", "Learning"]), ("evaluate", ["Smoothing", "Learning", "CKY"])],
)
def test_settings_are_grouped(command, headings):
    text = CliRunner().invoke(main, [command, "--help"]).stdout
    groups = {
        heading: re.findall(r"^  (?:-\w, )?(--[\w-]+)", body, re.M)
        for heading, body in re.findall(r"^(\w+).*:\n((?:  .*\n)+)", text, re.M)
    }
    assert list(groups) == ["Options", *headings]
    for heading in headings:
        assert groups[heading] == ["--" + field.name.replace("_", "-") for field in fields(KINDS[heading])]
    offered = [option.opts[0] for option in main.commands[command].params if option.opts[0].startswith("--")]
    assert sorted(flag for flags in groups.values() for flag in flags) == sorted({*offered, "--help"})
