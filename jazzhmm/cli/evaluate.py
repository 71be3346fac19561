"""`jazzhmm evaluate`"""

import json
from collections.abc import Sequence
from typing import Any

import click

import jazzhmm
import jazzhmm.cli.flags as flags
from jazzhmm.cli.console import choose_format, emit, protect, warn
from jazzhmm.errors import JazzError
from jazzhmm.options import SYSTEMS, Learning, ParserOptions, Smoothing

FORMATS = ("text", "json", "html")


@click.command()
@click.option("--corpus", "corpora", metavar="FILE|reference|bundled", multiple=True, help="[default: bundled]")
@click.option(
    "--also-train", "extras", metavar="CORPUS", multiple=True, help="More tunes for every fold to learn from."
)
@click.option("--split", type=click.IntRange(0), default=0, help="Shuffle the folds with this seed. 0 is file order.")
@flags.grammar
@click.option(
    "--against", metavar="FILE|packaged", help="Score this grammar too, on the same folds, and report what changed."
)
@click.option("--system", "systems", type=click.Choice(SYSTEMS), multiple=True, help="[default: all]")
@click.option("--format", "format_name", type=click.Choice(FORMATS), help="[default: text]")
@flags.output
@flags.smoothing
@flags.learning
@flags.parser
def evaluate(
    corpora: Sequence[str],
    extras: Sequence[str],
    split: int,
    grammar: str | None,
    against: str | None,
    systems: Sequence[str],
    format_name: str | None,
    output: str | None,
    **settings: Any,
) -> None:
    """Score the systems by 10-fold cross-validation, or compare two grammars."""
    corpus, *others = corpora or ["bundled"]
    if others:
        raise JazzError("evaluate takes one --corpus")
    smoothing, options = flags.take(settings, Smoothing), flags.take(settings, ParserOptions)
    learning = flags.take(settings, Learning)
    format_name = choose_format(format_name, output, FORMATS)
    protect(output, corpus, *extras, grammar, against)
    loaded, tunes = jazzhmm.load_grammar(grammar), jazzhmm.load_corpus(corpus)
    baseline = None if against is None else jazzhmm.load_grammar(None if against == "packaged" else against)
    also_train = [tune for extra in extras for tune in jazzhmm.load_corpus(extra)]

    from jazzhmm.cli.progress import Progress
    from jazzhmm.evaluation.crossvalidation import cross_validate

    with Progress(len(tunes) * (2 if baseline else 1), "tunes scored") as progress:
        evaluation = cross_validate(
            tunes,
            systems or SYSTEMS,
            grammar=loaded,
            against=baseline,
            smoothing=smoothing,
            options=options,
            learning=learning,
            split=split,
            also_train=also_train,
            progress=progress.advance,
        )
    for warning in evaluation.warnings:
        warn(warning)

    from jazzhmm.evaluation.report import as_text, summarise

    summary = summarise(evaluation, corpus)
    if format_name == "html":
        from jazzhmm.evaluation.report_page import as_html

        emit([as_html(summary)], output)
    else:
        emit([as_text(summary) if format_name == "text" else json.dumps(summary, indent=1) + "\n"], output)
