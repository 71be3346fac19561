"""`jazzhmm grammar`"""

import os
import sys
from typing import TYPE_CHECKING

import click

import jazzhmm
import jazzhmm.cli.flags as flags
from jazzhmm.cli.console import INCOMPLETE, emit, protect, say, warn
from jazzhmm.errors import JazzError, counted, located
from jazzhmm.files import read_text
from jazzhmm.writers.terminal import printable

if TYPE_CHECKING:
    from jazzhmm.ccg.grammar import Grammar

_file = click.argument("file", required=False)


@click.group()
def grammar() -> None:
    """Copy, check, list and try out a grammar.

    With no FILE, each command but init takes the packaged grammar.
    """


@grammar.command()
@click.argument("file")
def init(file: str) -> None:
    """Write a copy of the packaged grammar to edit."""
    if os.path.isfile(file):
        raise JazzError(f"{file}: this file exists, so it will not be overwritten")
    emit([jazzhmm.load_grammar().text], file)
    say(printable(f"Wrote {file}. Edit it, then run: jazzhmm grammar check {file}"))


@grammar.command()
@_file
def check(file: str | None) -> None:
    """Find every fault of a grammar, and run its examples.

    The exit status is 1 if there is a finding.
    """
    from jazzhmm.ccg.checking import check_grammar

    if file is None:
        packaged = jazzhmm.load_grammar()
        checked, findings, notes = check_grammar(packaged.text, packaged.source)
    else:
        checked, findings, notes = check_grammar(read_text(file), file)
    verdict = counted(len(findings), "finding") if findings else f"no findings in {_sizes(checked)}"
    lines = [line for finding in findings for line in finding.args]
    lines += [f"note: {note}" for note in notes]
    lines.append(f"{checked.source}: {verdict}")
    emit((f"{printable(line)}\n" for line in lines), None)
    sys.exit(INCOMPLETE if findings else 0)


def _sizes(checked: "Grammar") -> str:
    sizes = [counted(len(checked.entries), "entry"), counted(len(checked.combinators), "combinator")]
    if checked.naming.rules:
        sizes.append(counted(len(checked.naming.rules), "naming rule"))
    sizes.append(counted(len(checked.examples), "example"))
    return ", ".join(sizes)


@grammar.command()
@_file
@click.option("--corpus", metavar="FILE|reference|bundled", default="bundled", show_default=True)
def show(file: str | None, corpus: str) -> None:
    """List entries and combinators, with their use in a corpus, and naming rules."""
    from jazzhmm.writers.inventory import write_inventory

    emit(write_inventory(jazzhmm.load_grammar(file), jazzhmm.load_corpus(corpus), corpus), None)


@grammar.command()
@_file
@click.option("--chords", metavar="TEXT", required=True, help='Typed chords, such as "Dm7 Db7 C".')
@click.option(
    "--entries",
    metavar="TEXT",
    default="",
    help='Pin each chord to an entry or to T, D or S, or leave it free with _, as in "_ Dom-tritone T".',
)
@click.option("--format", "format_name", type=click.Choice(["text", "latex"]), help="[default: text]")
@flags.output
def explain(file: str | None, chords: str, entries: str, format_name: str | None, output: str | None) -> None:
    """Print the derivation of some chords.

    If there is none it shows the largest pieces and why they do not join, and the exit status is 1.
    """
    from jazzhmm.analysis.partial import partial_parse
    from jazzhmm.readers import as_chart
    from jazzhmm.writers.partial_parse import write_partial_parse

    protect(output, file)
    with located("--chords"):
        chart = as_chart(chords)
    found = partial_parse(chart, jazzhmm.load_grammar(file), entries)
    for warning in found.warnings:
        warn(warning)
    latex = format_name == "latex" if format_name else (output or "").lower().endswith(".tex")
    emit(write_partial_parse(found, latex), output)
    sys.exit(INCOMPLETE if found.mismatches else 0)
