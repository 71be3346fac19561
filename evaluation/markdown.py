"""Tables as the manual has them."""

from collections.abc import Iterable, Sequence

import click


def print_table(rows: Iterable[Sequence[object]]) -> None:
    """Print each row in Markdown as it comes. The first is the header."""
    for number, row in enumerate(rows):
        click.echo("| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row) + " |")
        if not number:
            click.echo("|---" * len(row) + "|")
    click.echo()
