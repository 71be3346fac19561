"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypeVar

import click

from jazzhmm.options import LEVERS, SCORINGS, Learning, ParserOptions, Smoothing

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Command = Callable[..., Any]
T = TypeVar("T", bound="DataclassInstance")

grammar = click.option("--grammar", metavar="FILE", help="A grammar file to use in place of the packaged one.")
output = click.option("--output", "-o", metavar="FILE", help="Write here. Its ending sets the format.")


class _GroupedOption(click.Option):
    def __init__(self, *arguments: Any, heading: str, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.heading = heading


class GroupedCommand(click.Command):
    """Its help has its own options first, and then each kind of settings under a heading."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups: dict[str, list[tuple[str, str]]] = {"Options": []}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
                heading = option.heading if isinstance(option, _GroupedOption) else "Options"
                groups.setdefault(heading, []).append(record)
        for heading, records in groups.items():
            with formatter.section(heading):
                formatter.write_dl(records)


def _settings(heading: str, defaults: object, **flags: tuple[Any, str]) -> Callable[[Command], Command]:
    """An option for each of these fields of `defaults`, given by its type and its help."""

    def decorate(command: Command) -> Command:
        for name, (kind, text) in reversed(flags.items()):
            default = getattr(defaults, name)
            command = click.option(
                "--" + name.replace("_", "-"),
                cls=_GroupedOption,
                heading=heading,
                type=kind,
                default=default,
                multiple=isinstance(default, tuple),
                show_default=True,
                help=text,
            )(command)
        return command

    return decorate


smoothing = _settings(
    "Smoothing options, for the HMMs",
    Smoothing(),
    order=(int, "The HMMs' order: 1, 2 (bigrams) or 3."),
    cutoff=(int, "Counts below this count as unseen."),
)
learning = _settings(
    "Learning options, for the system best",
    Learning(),
    seed=(int, "Seeds the training of `best`."),
    epochs=(int, "Passes over the tunes in training `best`."),
    without=(click.Choice(LEVERS), "Train `best` without this. Give it again for more."),
)
parser = _settings(
    "CKY options, for the systems parser and backoff, and grammars that need CKY",
    ParserOptions(),
    scoring=(click.Choice(SCORINGS), "Rank readings by the HMM's joint probability, or by its posteriors."),
    ratio=(float, "Each batch offers the parser the entries within this factor of the best one left."),
    floor=(float, "Offer no entry less probable than this, unless it is its chord's best."),
    beam=(int, "Items to keep in a chart cell; 0 keeps all."),
    threshold=(float, "Drop a conjunct this much less probable than its chords' best entries; 0 keeps all."),
    width=(int, "The most chords that a coordination may span."),
    time_limit=(float, "Seconds before the parser gives up on a tune."),
)


def take(settings: dict[str, Any], kind: type[T]) -> T:
    """A dataclass, from the flags that are its fields."""
    return kind(**{field.name: settings[field.name] for field in fields(kind)})
