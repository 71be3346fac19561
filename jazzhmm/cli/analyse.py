"""`jazzhmm analyse`"""

import sys
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from typing import Any

import click

import jazzhmm.cli.flags as flags
from jazzhmm.cli.console import INCOMPLETE, UNREADABLE, choose_format, emit, protect, warn
from jazzhmm.errors import JazzError
from jazzhmm.files import INPUT_FORMATS
from jazzhmm.options import DEFAULT_SYSTEM, DEFAULT_TEMPO, FASTEST_TEMPO, SLOWEST_TEMPO, SYSTEMS, ParserOptions
from jazzhmm.writers import FORMATS, draft, parts, write
from jazzhmm.writers.omission import noting_omissions
from jazzhmm.writers.terminal import SHOWN, View


@click.command(cls=flags.GroupedCommand)
@click.argument("files", metavar="[FILE | FOLDER | IREAL-LINK | -]...", nargs=-1)
@click.option("--chords", metavar="TEXT", multiple=True, help='Typed chords, such as "Dm7 G7 | Cmaj7".')
@click.option("--song", "songs", metavar="TITLE", multiple=True, help="Analyse only the tunes with this title.")
@click.option("--input-format", type=click.Choice(INPUT_FORMATS), help="[default: by content, then by ending]")
@click.option("--whole", is_flag=True, help="Analyse all of a MIDI performance, and not one chorus.")
@click.option("--system", type=click.Choice(SYSTEMS), default=DEFAULT_SYSTEM, show_default=True)
@click.option("--model", metavar="FILE", help="A model from `jazzhmm train`, in place of the packaged one.")
@flags.grammar
@click.option("--key", metavar="KEY", help="The key, such as Bb or Gm, in place of the one found.")
@click.option(
    "--correct",
    "corrections",
    metavar="BARS=KEY|BAR[:BEAT]=NUMERAL",
    multiple=True,
    help="Put bars in a key, as in 21-23=C, or name a chord, as in 2=V7/III.",
)
@click.option("--transpose", metavar="SEMITONES|KEY", help="Move each tune, such as by -2 or to Bb.")
@click.option("--top", metavar="N", default=1, help="Give the N most probable readings.")
@click.option("--pin", "pins", metavar="BAR[:BEAT]=ROLE", multiple=True, help="Fix a chord as T, D, S or an entry.")
@click.option("--jobs", metavar="N", type=click.IntRange(1, 256), default=1, help="Analyse and draw in N processes.")
@click.option("--format", "format_name", type=click.Choice(list(FORMATS)), help="[default: text]")
@click.option("--show", type=click.Choice(SHOWN), multiple=True, help="Add this to the text. Give it again for more.")
@click.option(
    "--tempo",
    metavar="N",
    type=click.FloatRange(SLOWEST_TEMPO, FASTEST_TEMPO),
    help=f"Quarter notes a minute, for midi.  [default: {DEFAULT_TEMPO}]",
)
@flags.output
@flags.parser
def analyse(
    files: Sequence[str],
    chords: Sequence[str],
    songs: Sequence[str],
    input_format: str | None,
    whole: bool,
    system: str,
    model: str | None,
    grammar: str | None,
    key: str | None,
    corrections: Sequence[str],
    transpose: str | None,
    top: int,
    pins: Sequence[str],
    jobs: int,
    format_name: str | None,
    show: Sequence[str],
    tempo: float | None,
    output: str | None,
    **settings: Any,
) -> None:
    """Analyse charts: typed text, iReal Pro, MusicXML, ChordPro, Humdrum, .lab, JAMS, chart JSON or MIDI.

    With no FILE and no --chords, or with -, it reads standard input.
    """
    options = ParserOptions(**settings)
    format_name = choose_format(format_name, output, FORMATS)
    if show and format_name != "text":
        raise JazzError(f"--show adds to text, not to {format_name}")
    if pins and not show:
        show = ("table",)  # a pin fixes the parser's account, which the chart and its numerals do not give
    view = View.of_standard_output(show) if output in (None, "-") else View(show=show)
    display: dict[str, Any] = {"view": view} if format_name == "text" else {}
    if tempo is not None:
        if format_name != "midi":
            raise JazzError(f"--tempo is for midi, not for {format_name}")
        display["tempo"] = tempo
    if FORMATS[format_name].binary and output in (None, "-") and sys.stdout.isatty():
        raise JazzError(f"{format_name} is not text, so a terminal cannot show it: name a file with --output")
    if not files and not chords and sys.stdin.isatty():
        raise JazzError('nothing to analyse: give a file, or --chords "Dm7 G7 | Cmaj7"')

    from jazzhmm.cli.inputs import Inputs

    inputs = Inputs(files or ([] if chords else ["-"]), chords, songs, input_format, whole)
    protect(output, *inputs.files, model, grammar)
    inputs.progress.hidden = output in (None, "-") and sys.stdout.isatty()  # the results scroll past instead

    from jazzhmm.ccg.grammar import load_grammar
    from jazzhmm.cli.running import results
    from jazzhmm.models.storage import load_model

    loaded = None if model is None else load_model(model)
    request = {
        "model": loaded,
        "grammar": None if grammar is None else load_grammar(grammar),
        "options": options,
        "key": key,
        "top": top,
        "corrections": corrections,
        "transpose": transpose,
    }
    omissions: list[str] = []
    with closing(
        results(inputs, system, pins, jobs, partial(draft, format=format_name, **display), **request)
    ) as found:
        if (first := next(found, None)) is None:
            sys.exit(UNREADABLE)
        if output and output != "-":
            omissions = write(chain([first], found), output, format_name, **display)
        else:
            emit(noting_omissions(parts(chain([first], found), format_name, **display), omissions), None)
    for omission in omissions:
        warn(omission)
    sys.exit(inputs.status or (INCOMPLETE if omissions else 0))
