from pathlib import Path
from tempfile import TemporaryDirectory

import click

from jazzhmm.evaluation.benchmark import midi, parts, scaling, search, targets
from jazzhmm.evaluation.markdown import print_table

_TABLES = "targets", "scaling", "parts", "search", "midi", "app"


@click.command()
@click.option("--only", type=click.Choice(_TABLES), help="Print just these.")
@click.option("--playlist", metavar="FILE", help="Real tunes for the targets, in place of spliced ones.")
@click.option("--heads", metavar="FOLDER", help="Real MIDI files to time, beside generated ones.")
@click.option("--corpus", default="bundled", show_default=True, help="For training and cross-validation.")
@click.option("--tunes", default=200, show_default=True, help="The length of each part's playlist.")
@click.option("--chords", default=10_000, show_default=True, help="The length of each part's long tune.")
def main(only: str | None, playlist: str | None, heads: str | None, corpus: str, tunes: int, chords: int) -> None:
    """Print the speed targets and the cost of each part as Markdown tables. It takes over an hour."""
    with TemporaryDirectory() as folder:
        if only in (None, "targets"):
            print_table(targets.rows(playlist, corpus, Path(folder)))
        if only in (None, "scaling"):
            for table in (scaling.rows, scaling.song_rows, scaling.jobs_rows):
                print_table(table(Path(folder)))
        if only in (None, "parts"):
            print_table(parts.rows(tunes, chords, corpus, Path(folder)))
        if only in (None, "search"):
            print_table(search.rows(Path(folder)))
        if only in (None, "midi"):
            print_table(midi.rows(heads))
        if only in (None, "app"):
            from jazzhmm.evaluation.benchmark import app  # it alone needs Selenium and Chromium

            print_table(app.rows(Path(folder)))


if __name__ == "__main__":
    main()
