"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar

import click

from jazzhmm.options import LEVERS, SCORINGS, Learning, ParserOptions, Smoothing

Command = Callable[..., Any]
T = TypeVar("T", Smoothing, Learning, ParserOptions)

grammar = click.option("--grammar", metavar="FILE", help="A grammar file to use in place of the packaged one.")
output = click.option("--output", "-o", metavar="FILE", help="Write here. Its ending sets the format.")


def _settings(defaults: object, **flags: tuple[Any, str]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for name, (kind, text) in reversed(flags.items()):
            flag, default = "--" + name.replace("_", "-"), getattr(defaults, name)
            many = isinstance(default, tuple)
            option = click.option(flag, type=kind, default=default, multiple=many, show_default=True, help=text)
            command = option(command)
        return command

    return decorate


smoothing = _settings(
    Smoothing(),
    order=(int, "The HMMs' order: 1, 2 (bigrams) or 3."),
    cutoff=(int, "Counts below this count as unseen."),
)
learning = _settings(
    Learning(),
    seed=(int, "Seeds the training of `best`."),
    epochs=(int, "Passes over the tunes in training `best`."),
    without=(click.Choice(LEVERS), "Train `best` without this. Give it again for more."),
)
parser = _settings(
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
    """One kind of options, from the flags that are its fields."""
    return kind(**{field.name: settings[field.name] for field in fields(kind)})
