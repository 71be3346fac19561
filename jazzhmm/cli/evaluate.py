"""`jazzhmm evaluate`"""

import json
from collections.abc import Sequence
from typing import Any

import click

import jazzhmm
import jazzhmm.cli.flags as flags
from jazzhmm.cli.console import choose_format, emit, protect, warn
from jazzhmm.errors import JazzError
from jazzhmm.options import DEFAULT_SYSTEM, SYSTEMS, Learning, ParserOptions, Smoothing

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
@click.option("--labels", metavar="FILE", help="Score keys, numerals and devices against these labels, with no folds.")
@click.option("--charts", metavar="FILE", multiple=True, help="The charts of the labelled tunes.")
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
    labels: str | None,
    charts: Sequence[str],
    format_name: str | None,
    output: str | None,
    **settings: Any,
) -> None:
    """Score the systems by 10-fold cross-validation or against labels, or compare two grammars."""
    if labels or charts:
        if not labels or not charts or corpora or extras or split or len(systems) > 1:
            raise JazzError("--labels and --charts go together, with no corpus, no split and at most one --system")
        protect(output, labels, *charts, grammar, against)
        _evaluate_names(labels, charts, grammar, against, systems, format_name, output)
        return
    corpus, *others = corpora or ["bundled"]
    if others:
        raise JazzError("evaluate takes one --corpus")
    smoothing, options = flags.take(settings, Smoothing), flags.take(settings, ParserOptions)
    learning = flags.take(settings, Learning)
    format_name = choose_format(format_name, output, FORMATS)
    protect(output, corpus, *extras, grammar, against)
    loaded, tunes = jazzhmm.load_grammar(grammar), jazzhmm.load_corpus(corpus)
    baseline = None if against is None else jazzhmm.load_grammar(_file_of(against))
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


def _file_of(against: str) -> str | None:
    return None if against == "packaged" else against


def _evaluate_names(
    labels: str,
    files: Sequence[str],
    grammar: str | None,
    against: str | None,
    systems: Sequence[str],
    format_name: str | None,
    output: str | None,
) -> None:
    from jazzhmm.evaluation.classroom import as_text, mark, summarise, unknown_devices
    from jazzhmm.evaluation.labels import read_labels
    from jazzhmm.readers import sources, tunes_at

    format_name = choose_format(format_name, output, ("text", "json"))
    if format_name == "html":
        raise JazzError("scores against labels are written as text or json")
    tunes, system = read_labels(labels), systems[0] if systems else DEFAULT_SYSTEM
    titles = {tune.title for tune in tunes}
    found = (tune for file in files for source in sources(file) for tune in tunes_at(source))
    charts = [tune.read() for tune in found if tune.title in titles]
    loaded = jazzhmm.load_grammar(grammar)
    if unknown := unknown_devices(tunes, loaded):
        warn(f"{labels} has devices that no naming rule gives: {', '.join(unknown)}")
    marks = mark(tunes, charts, system=system, grammar=loaded)
    baseline = mark(tunes, charts, system=system, grammar=jazzhmm.load_grammar(_file_of(against))) if against else None
    summary = summarise(marks, baseline)
    emit([as_text(summary) if format_name == "text" else json.dumps(summary, indent=1) + "\n"], output)
