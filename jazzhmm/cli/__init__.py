"""The `jazzhmm` command. Each subcommand imports what it needs when it runs, so that `--help` is quick."""

import sys
from functools import cache
from typing import Any

import click

from jazzhmm.cli.analyse import analyse
from jazzhmm.cli.console import UNREADABLE, complain, discard, say
from jazzhmm.cli.corpus import corpus
from jazzhmm.cli.evaluate import evaluate
from jazzhmm.cli.grammar import grammar
from jazzhmm.cli.process import ending_cleanly, replace_closed_streams, set_output_encoding
from jazzhmm.cli.search import search
from jazzhmm.cli.serve import serve
from jazzhmm.cli.train import train
from jazzhmm.errors import JazzError
from jazzhmm.jit import announcing
from jazzhmm.version import __version__


class _Commands(click.Group):
    def main(self, *arguments: Any, **settings: Any) -> Any:
        replace_closed_streams()
        try:
            # On Windows click would expand every argument as a path, and make the typed chord `%%` into `%`.
            return super().main(*arguments, windows_expand_args=False, **settings)
        except OSError as error:  # as when click cannot write the help
            complain(JazzError(str(error)))
            discard(sys.stdout)
            sys.exit(UNREADABLE)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, "analyse" if cmd_name == "analyze" else cmd_name)

    def invoke(self, ctx: click.Context) -> None:
        set_output_encoding()
        try:
            with ending_cleanly(), announcing(cache(_say_compiling)):
                super().invoke(ctx)
        except JazzError as error:
            complain(error)
            ctx.exit(UNREADABLE)
        except MemoryError:
            complain(JazzError("out of memory"))
            ctx.exit(UNREADABLE)


def _say_compiling() -> None:
    say("jazzhmm: compiling the parser, which takes some seconds, once")


@click.group("jazzhmm", _Commands, commands=[analyse, search, serve, train, evaluate, grammar, corpus])
@click.help_option("-h", "--help")
@click.version_option(__version__)
def main() -> None:
    """Explain the harmony of a jazz chord chart."""
