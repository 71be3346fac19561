"""`jazzhmm evaluate`"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

import jazzhmm
import jazzhmm.cli.flags as flags
from jazzhmm.cli.console import choose_format, emit, protect, warn
from jazzhmm.errors import JazzError
from jazzhmm.options import DEFAULT_SYSTEM, SYSTEMS, Learning, ParserOptions, Smoothing

if TYPE_CHECKING:
    from jazzhmm.ccg.grammar import Grammar

FORMATS = ("text", "json", "html")

Summary = dict[str, Any]


@dataclass(frozen=True)
class _Request:
    """What to score. A grammar or a model is the name of its file, or `packaged`."""

    corpora: Sequence[str]
    extras: Sequence[str]
    split: int
    model: str | None
    grammar: str | None
    against: str | None
    systems: Sequence[str]
    labels: str | None
    charts: Sequence[str]
    jobs: int | None
    no_cache: bool

    @property
    def files(self) -> list[str | None]:
        return [*self.corpora, *self.extras, self.labels, *self.charts, self.grammar, self.against, self.model_file]

    @property
    def model_file(self) -> str | None:
        return _file_of(self.model)

    def grammars(self) -> tuple["Grammar | None", "Grammar | None"]:
        """The one to score and its baseline, each if it was given."""
        grammar = None if self.grammar is None else jazzhmm.load_grammar(self.grammar)
        return grammar, None if self.against is None else jazzhmm.load_grammar(_file_of(self.against))


@click.command(cls=flags.GroupedCommand)
@click.option("--corpus", "corpora", metavar="FILE|reference|bundled", multiple=True, help="[default: bundled]")
@click.option(
    "--also-train", "extras", metavar="CORPUS", multiple=True, help="More tunes for every fold to learn from."
)
@click.option("--split", type=click.IntRange(0), default=0, help="Shuffle the folds with this seed. 0 is file order.")
@click.option("--model", metavar="FILE|packaged", help="Score this trained model as it stands, with no folds.")
@flags.grammar
@click.option(
    "--against", metavar="FILE|packaged", help="Score this grammar too, on the same folds, and report what changed."
)
@click.option("--system", "systems", type=click.Choice(SYSTEMS), multiple=True, help="[default: all]")
@click.option("--labels", metavar="FILE", help="Score keys, numerals and devices against these labels, with no folds.")
@click.option("--charts", metavar="FILE", multiple=True, help="The charts of the labelled tunes.")
@click.option("--jobs", metavar="N", type=click.IntRange(1, 256), help="Train N folds at once.  [default: one a core]")
@click.option("--no-cache", is_flag=True, help="Train every fold afresh, and keep nothing.")
@click.option("--format", "format_name", type=click.Choice(FORMATS), help="[default: text]")
@flags.output
@flags.smoothing
@flags.learning
@flags.parser
def evaluate(format_name: str | None, output: str | None, **settings: Any) -> None:
    """Score the systems by 10-fold cross-validation, score a trained model, or compare two grammars."""
    request = flags.take(settings, _Request)
    _check(request)
    format_name = choose_format(format_name, output, ("text", "json") if request.labels else FORMATS)
    if request.labels and format_name == "html":
        raise JazzError("scores against labels are written as text or json")
    protect(output, *request.files)

    summary, as_text = _score_names(request, request.labels) if request.labels else _score_corpus(request, settings)
    if format_name == "html":
        from jazzhmm.evaluation.report_page import as_html

        report = as_html(summary)
    else:
        report = as_text(summary) if format_name == "text" else json.dumps(summary, indent=1) + "\n"
    emit([report], output)


def _check(request: _Request) -> None:
    """Refuse options that do not go together."""
    if request.model is not None:
        _refuse_training_options(bool(request.labels))
    if request.labels or request.charts:
        has_folds = request.corpora or request.extras or request.split
        if not request.labels or not request.charts or has_folds or len(request.systems) > 1:
            raise JazzError("--labels and --charts go together, with no corpus, no split and at most one --system")
    if len(request.corpora) > 1:
        raise JazzError("evaluate takes one --corpus")


def _refuse_training_options(labelled: bool) -> None:
    """Nothing is trained, so they would have no effect. Against labels, two grammars can share one model."""
    refused = {"extras", "split", "jobs", *(field.name for kind in (Smoothing, Learning) for field in fields(kind))}
    if not labelled:
        refused.add("against")
    context = click.get_current_context()
    for option in context.command.params:
        if option.name in refused and context.get_parameter_source(option.name) is not ParameterSource.DEFAULT:
            raise JazzError(f"--model scores a model as it stands, so it does not go with {option.opts[0]}")


def _file_of(name: str | None) -> str | None:
    return None if name == "packaged" else name


def _score_corpus(request: _Request, settings: dict[str, Any]) -> tuple[Summary, Callable[[Summary], str]]:
    """The summary, and what makes text of it."""
    from jazzhmm.cli.progress import Progress

    smoothing, learning = flags.take(settings, Smoothing), flags.take(settings, Learning)
    options, systems = flags.take(settings, ParserOptions), request.systems or SYSTEMS
    (corpus,) = request.corpora or ["bundled"]
    (grammar, baseline), tunes = request.grammars(), jazzhmm.load_corpus(corpus)
    also_train = [tune for extra in request.extras for tune in jazzhmm.load_corpus(extra)]
    with Progress(len(tunes) * (2 if baseline else 1), "tunes scored") as progress:
        if request.model is not None:
            evaluation = jazzhmm.evaluate(
                tunes, systems, model=request.model_file, grammar=grammar, options=options, progress=progress.advance
            )
        else:
            evaluation = jazzhmm.cross_validate(
                tunes,
                systems,
                grammar=grammar,
                against=baseline,
                smoothing=smoothing,
                options=options,
                learning=learning,
                split=request.split,
                also_train=also_train,
                jobs=request.jobs,
                cache=not request.no_cache,
                progress=progress.advance,
            )
    for warning in evaluation.warnings:
        warn(warning)

    from jazzhmm.evaluation.report import as_text, summarise

    return summarise(evaluation, corpus), as_text


def _score_names(request: _Request, labels: str) -> tuple[Summary, Callable[[Summary], str]]:
    from jazzhmm.evaluation.classroom import as_text, mark, summarise, unknown_devices
    from jazzhmm.evaluation.labels import read_labels
    from jazzhmm.readers import sources, tunes_at

    tunes, (system,) = read_labels(labels), request.systems or [DEFAULT_SYSTEM]
    titles = {tune.title for tune in tunes}
    found = (tune for file in request.charts for source in sources(file) for tune in tunes_at(source))
    charts = [tune.read() for tune in found if tune.title in titles]
    model, (grammar, baseline) = jazzhmm.load_model(request.model_file), request.grammars()
    grammar = grammar or model.grammar
    if unknown := unknown_devices(tunes, grammar):
        warn(f"{labels} has devices that no naming rule gives: {', '.join(unknown)}")
    marked = partial(mark, tunes, charts, system=system, model=model)
    return summarise(marked(grammar=grammar), marked(grammar=baseline) if baseline else None), as_text
