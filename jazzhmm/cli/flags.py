"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from jazzhmm.options import SCORINGS, ParserOptions, Smoothing

Command = Callable[..., Any]

grammar = click.option("--grammar", metavar="FILE", help="A grammar file to use in place of the packaged one.")
output = click.option("--output", "-o", metavar="FILE", help="Write here. Its ending sets the format.")


def _settings(defaults: object, **flags: tuple[Any, str]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for name, (kind, text) in reversed(flags.items()):
            flag = "--" + name.replace("_", "-")
            command = click.option(flag, type=kind, default=getattr(defaults, name), show_default=True, help=text)(
                command
            )
        return command

    return decorate


smoothing = _settings(
    Smoothing(),
    order=(int, "The HMMs' order: 1, 2 (bigrams) or 3."),
    cutoff=(int, "Counts below this count as unseen."),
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
