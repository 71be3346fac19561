"""`jazzhmm analyse`"""

import os
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

import jazzhmm
from jazzhmm.cli import flags
from jazzhmm.cli.console import INCOMPLETE, UNREADABLE, choose_format, complain, emit, protect, warn
from jazzhmm.errors import ChartError, JazzError, quoted
from jazzhmm.files import decode, read_stream, read_text
from jazzhmm.options import DEFAULT_SYSTEM, SYSTEMS, ParserOptions

if TYPE_CHECKING:
    from jazzhmm.music.chart import Chart

FORMATS = ("text", "json", "jsonl")


@click.command()
@click.argument("files", metavar="[FILE | -]...", nargs=-1)
@click.option("--chords", metavar="TEXT", multiple=True, help='Typed chords, such as "Dm7 G7 | Cmaj7".')
@click.option("--system", type=click.Choice(SYSTEMS), default=DEFAULT_SYSTEM, show_default=True)
@click.option("--model", metavar="FILE", help="A model from `jazzhmm train`, in place of the packaged one.")
@flags.grammar
@click.option("--format", "format_name", type=click.Choice(FORMATS), help="[default: text]")
@flags.output
@flags.parser
def analyse(
    files: Sequence[str],
    chords: Sequence[str],
    system: str,
    model: str | None,
    grammar: str | None,
    format_name: str | None,
    output: str | None,
    **settings: Any,
) -> None:
    """Analyse typed chords, text files or chart JSON.

    With no FILE and no --chords, or with -, it reads standard input.
    """
    options = ParserOptions(**settings)
    format_name = choose_format(format_name, output, FORMATS)
    protect(output, *files, model, grammar)
    if not files and not chords and sys.stdin.isatty():
        raise JazzError('nothing to analyse: give a file, or --chords "Dm7 G7 | Cmaj7"')
    charts, status = _read(files or ([] if chords else ["-"]), chords)
    if not charts:
        sys.exit(UNREADABLE)

    from jazzhmm.writers.data import write_json, write_json_lines
    from jazzhmm.writers.text import write_text

    loaded = jazzhmm.load_model(model).with_grammar(grammar)

    def analyses() -> Iterator["jazzhmm.Analysis"]:
        nonlocal status
        for number, chart in enumerate(charts, 1):
            analysis = jazzhmm.analyse(chart, system, model=loaded, options=options)
            for warning in analysis.warnings:
                warn(f"{quoted(chart.title) if chart.title else f'tune {number}'}: {warning}")
            if not analysis.path:
                status = max(status, INCOMPLETE)
            yield analysis

    emit({"text": write_text, "json": write_json, "jsonl": write_json_lines}[format_name](analyses()), output)
    sys.exit(status)


def _read(files: Sequence[str], typed: Sequence[str]) -> tuple[list["Chart"], int]:
    """Every chart that can be read, and the exit status so far. Each failure is named."""
    from jazzhmm.readers import read_each
    from jazzhmm.readers.symbols import is_chord

    charts, status = [], 0
    for name, text in [*((name, None) for name in files), *(("--chords", text) for text in typed)]:
        try:
            if name == "-":
                name = "standard input"
                text = decode(read_stream(sys.stdin.buffer, name), name)
            found = read_each(read_text(name) if text is None else text, name)
        except JazzError as error:
            meant_as_chords = not os.path.exists(name) and is_chord(name.strip("| ").split(" ")[0])
            complain(JazzError(f"{error}; typed chords go after --chords") if meant_as_chords else error)
            found, status = [], UNREADABLE
        for chart in found:
            if isinstance(chart, ChartError):
                complain(chart)
                status = max(status, INCOMPLETE)
            else:
                charts.append(chart)
    return charts, status
