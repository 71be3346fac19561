"""`jazzhmm train`"""

from collections.abc import Sequence
from typing import Any

import click

import jazzhmm
import jazzhmm.cli.flags as flags
from jazzhmm.cli.console import protect, say, warn
from jazzhmm.errors import counted
from jazzhmm.options import Learning, Smoothing
from jazzhmm.writers.terminal import printable


@click.command(cls=flags.GroupedCommand)
@click.option(
    "--corpus",
    "corpora",
    metavar="FILE|reference|bundled",
    multiple=True,
    required=True,
    help="Annotated tunes to learn from. Give it again for more.",
)
@click.option("--output", "-o", metavar="FILE", required=True, help="The model file to write, such as model.npz.")
@flags.grammar
@flags.smoothing
@flags.learning
def train(corpora: Sequence[str], output: str, grammar: str | None, **settings: Any) -> None:
    """Train a model for every system on annotated corpora."""
    smoothing, learning = flags.take(settings, Smoothing), flags.take(settings, Learning)
    protect(output, *corpora, grammar)
    tunes = [tune for corpus in corpora for tune in jazzhmm.load_corpus(corpus)]
    model = jazzhmm.train(tunes, grammar, smoothing, learning)
    for warning in model.warnings:
        warn(warning)
    jazzhmm.save_model(model, output)
    say(f"Trained on {counted(len(tunes), 'tune')}, and wrote {printable(output)}")
