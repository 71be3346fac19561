"""The command that rebuilds the recogniser's weights."""

import json
from random import Random

import click

from jazzhmm.corpora import load_corpus
from jazzhmm.files import read_text, replacing
from jazzhmm.models.archive import zipped
from jazzhmm.models.hearing.band import perform
from jazzhmm.models.hearing.charts import popularity, usable
from jazzhmm.models.hearing.lessons import pop_songs, song_lesson, take_lesson
from jazzhmm.models.hearing.training import fit_moves, fit_network
from jazzhmm.readers import read
from jazzhmm.readers.midi.weights import to_arrays


@click.command()
@click.argument("output")
@click.argument("charts", nargs=-1)
@click.option("--pop", metavar="FOLDER", help="POP909-CL songs, with an index.json beside the folder.")
@click.option("--without", metavar="CORPUS", help="Leave out any chart that is like one of these tunes.")
@click.option("--without-titles", metavar="FILE", help='Leave out each "title" in this JSON list of objects.')
@click.option("--without-word", "forms", metavar="WORD", multiple=True, help="Leave out titles that have this word.")
@click.option("--takes", type=click.IntRange(1), default=12000, show_default=True, help="Performances to generate.")
@click.option("--steps", type=click.IntRange(40), default=12000, show_default=True, help="Steps of gradient descent.")
def main(
    output: str,
    charts: tuple[str, ...],
    pop: str | None,
    without: str | None,
    without_titles: str | None,
    forms: tuple[str, ...],
    takes: int,
    steps: int,
) -> None:
    """Train the chord recogniser over the packaged charts and any further CHARTS, and write its weights to OUTPUT."""
    given = [tune.chart for corpus in ("bundled", "keys") for tune in load_corpus(corpus)]
    given += [chart for file in charts for chart in read(file)]
    tests = [tune.chart for tune in load_corpus(without)] if without else []
    titles = [row["title"] for row in json.loads(read_text(without_titles))] if without_titles else []
    kept = usable(given, tests, titles, forms)
    rng = Random(0)
    lessons = [take_lesson(perform(chart, rng)) for chart in rng.choices(kept, [*map(popularity, kept)], k=takes)]
    songs = [song_lesson(song) for song in pop_songs(pop, held_out=False)] if pop else []
    click.echo(f"{takes} takes of {len(kept)} of the {len(given)} charts, and {len(songs)} pop songs")

    # The file is opened first, so that a wrong path does not cost the training.
    with replacing(output) as file, click.progressbar(length=steps, label="Training") as bar:
        network = fit_network(lessons + songs, steps, lambda loss: bar.update(1))
        file.write(zipped(to_arrays(network, fit_moves(lessons + songs))))


if __name__ == "__main__":
    main()
