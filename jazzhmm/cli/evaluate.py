"""`jazzhmm evaluate`"""

import json
import sys
from collections.abc import Sequence
from typing import Any

import click

import jazzhmm
from jazzhmm.cli import flags
from jazzhmm.cli.console import choose_format, emit, protect
from jazzhmm.errors import JazzError
from jazzhmm.options import SYSTEMS, ParserOptions, Smoothing

FORMATS = ("text", "json")


@click.command()
@click.option("--corpus", "corpora", metavar="FILE|reference|bundled", multiple=True, help="[default: bundled]")
@flags.grammar
@click.option("--system", "systems", type=click.Choice(SYSTEMS), multiple=True, help="[default: all]")
@click.option("--format", "format_name", type=click.Choice(FORMATS), help="[default: text]")
@flags.output
@flags.smoothing
@flags.parser
def evaluate(
    corpora: Sequence[str],
    grammar: str | None,
    systems: Sequence[str],
    format_name: str | None,
    output: str | None,
    order: int,
    cutoff: int,
    **settings: Any,
) -> None:
    """Score the systems by 10-fold cross-validation."""
    corpus, *others = corpora or ["bundled"]
    if others:
        raise JazzError("evaluate takes one --corpus")
    smoothing, options = Smoothing(order, cutoff), ParserOptions(**settings)
    format_name = choose_format(format_name, output, FORMATS)
    protect(output, corpus, grammar)
    loaded, tunes = jazzhmm.load_grammar(grammar), jazzhmm.load_corpus(corpus)

    from jazzhmm.evaluation.crossvalidation import cross_validate

    hidden = not sys.stderr.isatty()
    with click.progressbar(length=len(tunes), label="Cross-validating", file=sys.stderr, hidden=hidden) as bar:
        evaluation = cross_validate(
            tunes,
            systems or SYSTEMS,
            grammar=loaded,
            smoothing=smoothing,
            options=options,
            progress=bar.update,
        )

    from jazzhmm.evaluation.report import as_text, summarise

    summary = summarise(evaluation, corpus)
    emit([as_text(summary) if format_name == "text" else json.dumps(summary, indent=1) + "\n"], output)
