"""The paired test of our systems against the outputs of those in Granroth-Wilding's thesis, tune by tune.

Run it as `python -m jazzhmm.evaluation.thesis FOLDER`, on a folder with the files that docs/development.md lists.
Each side is scored against its own gold paths, which differ in four tunes by the original's enharmonic shifts.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np

import jazzhmm
from jazzhmm.evaluation import metrics
from jazzhmm.evaluation.blocks import TEST_HEADER, tested
from jazzhmm.evaluation.crossvalidation import cross_validate
from jazzhmm.evaluation.markdown import print_table
from jazzhmm.evaluation.metrics import Tally
from jazzhmm.evaluation.uncertainty import f_share, paired_change
from jazzhmm.files import read_text
from jazzhmm.music.pitch import NOTE_NAMES
from jazzhmm.music.space import Dependency, Point, pitch_at

COUNTERPARTS = {"best": "St+PCCG", "grammarless": "HmmPath"}

Rows = Sequence[dict[str, Any]] | None


class Output(NamedTuple):
    """How one of the thesis's systems did on one tune."""

    tonal_space: Tally
    dependencies: Tally
    cpu_seconds: float


def read_path(rows: Rows) -> tuple[Point, ...]:
    return tuple(Point(row["x"], row["y"], row["function"], row["chord_index"]) for row in rows or ())


def read_dependencies(rows: Rows) -> tuple[Dependency, ...]:
    def label(text: str) -> str:
        """A tonic's is a point, such as `<2,2>`."""
        return NOTE_NAMES[pitch_at(*map(int, text[1:-1].split(",")))] if text.startswith("<") else text

    return tuple(Dependency(row["dependent"], row["head"], label(row["label"])) for row in rows or ())


def read_outputs(folder: Path, system: str) -> list[Output]:
    """In the order of the corpus."""
    outputs = json.loads(read_text(folder / "published_outputs.json"))
    by_tune = {output["id"]: output for output in outputs if output["system"] == system}
    found = []
    for gold in json.loads(read_text(folder / "gold.json")):
        output = by_tune[gold["id"]]
        paths = read_path(gold["path"]), read_path(output["path"])
        dependencies = read_dependencies(gold["dependencies"]), read_dependencies(output["dependencies"])
        found.append(Output(metrics.tonal_space(*paths), metrics.dependencies(*dependencies), output["cpu_time"]))
    return found


def rows(folder: Path, systems: Sequence[str]) -> Iterator[Sequence[object]]:
    evaluation = cross_validate(jazzhmm.load_corpus(folder / "chord_corpus.txt"), systems)
    yield "ours", "the thesis's", "metric", "ours", "the thesis's", "difference", *TEST_HEADER
    for system in systems:
        theirs, ours = read_outputs(folder, COUNTERPARTS[system]), evaluation.systems[system]
        for metric, field in (("F", "tonal_space"), ("dependency F", "dependencies")):
            if system != "grammarless" or metric == "F":
                shares = (np.array([f_share(getattr(tune, field)) for tune in side]) for side in (theirs, ours))
                change = paired_change(*shares)
                names = f"`{system}`", COUNTERPARTS[system], metric
                yield *names, change.after, change.before, *tested(change._asdict())


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--system", "systems", type=click.Choice(list(COUNTERPARTS)), multiple=True, help="[default: both]")
def main(folder: Path, systems: Sequence[str]) -> None:
    """Print the comparison as a Markdown table, and the time that the thesis's best system took."""
    print_table(rows(folder, systems or list(COUNTERPARTS)))
    seconds = [output.cpu_seconds for output in read_outputs(folder, COUNTERPARTS["best"])]
    click.echo(f"Its best took a median of {np.median(seconds):.0f} s a tune, and a mean of {np.mean(seconds):.0f} s.")


if __name__ == "__main__":
    main()
