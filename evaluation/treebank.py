"""Agreement with the Jazz Harmony Treebank: other analysts, another theory, and charts as players have them.

Run it as `python -m jazzhmm.evaluation.treebank FILE`. The treebank is by D. Harasim, C. Finkensiep, P. Ericson,
T. J. O'Donnell and M. Rohrmeier (ISMIR 2020), under CC BY-NC-SA 4.0. No model is trained on it.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from operator import eq
from typing import Any, NamedTuple

import click

import jazzhmm
from jazzhmm.analysis.result import Analysis
from jazzhmm.files import StrPath, read_text
from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import Chord
from jazzhmm.music.guess import KEYS, key_scores
from jazzhmm.music.key import MAJOR, MINOR, Key
from jazzhmm.music.pitch import pitch_class
from jazzhmm.music.runs import Outline, Runs
from jazzhmm.options import DEFAULT_SYSTEM, SYSTEMS
from jazzhmm.readers.symbols import read_chord
from jazzhmm.writers.terminal import table

_FORMS = {"^": "", "^7": "maj7", "m^7": "m(maj7)", "%7": "m7b5", "o7": "dim7", "sus": "7sus4", "+": "aug"}
_RESOLVING = ("dom7", "min7", "halfdim7", "sus7")


class Arc(NamedTuple):
    """A chord, and the root of the later chord that it depends on."""

    chord: int
    root: int


class Tune(NamedTuple):
    chart: Chart
    key: Key
    arcs: list[Arc]


def read_treebank(path: StrPath) -> list[Tune]:
    return [Tune(chart := _chart(item), _key(item["key"]), _arcs(item, chart)) for item in json.loads(read_text(path))]


def _chord(label: str) -> Chord:
    root, form = re.split(r"(?<=^.[b#])|(?<=^.)(?![b#])", label.rstrip("*"), maxsplit=1)
    return read_chord(root + _FORMS.get(form, form))


def _chart(item: dict[str, Any]) -> Chart:
    beats = item["meter"]["numerator"]
    times = [(bar - 1) * beats + beat - 1 for bar, beat in zip(item["measures"], item["beats"], strict=True)]
    durations = tuple(end - start for start, end in pairwise([*times, item["measures"][-1] * beats]))
    return Chart(tuple(map(_chord, item["chords"])), durations, item["title"], beats)


def _key(name: str) -> Key:
    return Key(pitch_class(name.replace("-", "b")), MINOR if name[0].islower() else MAJOR)


def _arcs(item: dict[str, Any], chart: Chart) -> list[Arc]:
    """The arcs that point forward from a seventh chord of the chart, down a fifth or a semitone."""
    leaves: list[Chord] = []
    arcs = []

    def head(node: dict[str, Any]) -> int:
        if not node["children"]:
            leaves.append(_chord(node["label"]))
            return len(leaves) - 1
        left, right = map(head, node["children"])
        if node["children"][1]["label"].rstrip("*") != node["label"].rstrip("*"):
            return left
        start, end = leaves[left].root or 0, leaves[right].root or 0
        if left < len(chart.chords) and leaves[left].quality in _RESOLVING and (end - start) % 12 in (5, 11):
            arcs.append(Arc(left, end))
        return right

    if item.get("tree"):
        head(item["tree"])
    return arcs


def next_root(chart: Chart, chord: int) -> int | None:
    """The next root that is not this chord's, going round to the top."""
    chords = chart.chords[chord:] + chart.chords[:chord]
    return next((other.root for other in chords if other.root != chords[0].root), None)


def agreements(analysis: Analysis, arcs: Sequence[Arc]) -> Iterator[bool]:
    """For each arc, whether its root is played in the run of chords that the analysis resolves its chord to."""
    chords = analysis.chart.chords
    for chord, root in arcs:
        target = analysis.chords[chord].resolves_to
        end = next((point.chord for point in analysis.path if point.chord > (target or 0)), len(chords))
        yield target is not None and any(other.root == root for other in chords[target:end])


def resolution(tunes: Sequence[Tune], analyse: Callable[[Chart], Analysis]) -> dict[str, float]:
    """The per cent of arcs that the analyses agree with, of the long ones, and that the next-root rule agrees with."""
    rows = [
        (agrees, next_root(tune.chart, arc.chord) == arc.root)
        for tune in tunes
        if tune.arcs
        for arc, agrees in zip(tune.arcs, agreements(analyse(tune.chart), tune.arcs), strict=True)
    ]
    long = [agrees for agrees, short in rows if not short]
    return {
        "arcs": len(rows),
        "long arcs": len(long),
        "arcs agreed": 100 * sum(agrees for agrees, _ in rows) / (len(rows) or 1),
        "long arcs agreed": 100 * sum(long) / (len(long) or 1),
        "arcs agreed by the next-root rule": 100 - 100 * len(long) / (len(rows) or 1),
    }


def keys(tunes: Sequence[Tune], analyse: Callable[[Chart], Analysis]) -> dict[str, float]:
    """The per cent of tunes whose tonic and mode are both right, and the same for the guess made before parsing."""
    guesses = [KEYS[key_scores(Outline.of(tune.chart, Runs.of(tune.chart))).argmax()] for tune in tunes]
    found = {"keys right": [analyse(tune.chart).explanation.key for tune in tunes], "keys guessed right": guesses}
    truths = [tune.key for tune in tunes]
    return {"tunes": len(tunes)} | {name: 100 * sum(map(eq, truths, found[name])) / (len(tunes) or 1) for name in found}


@click.command()
@click.argument("file")
@click.option("--system", type=click.Choice(SYSTEMS), default=DEFAULT_SYSTEM, show_default=True)
@click.option("--model", metavar="FILE")
def main(file: str, system: str, model: str | None) -> None:
    """Score a system against the treebank's JSON file."""
    tunes, analyse = read_treebank(file), partial(jazzhmm.analyse, system=system, model=jazzhmm.load_model(model))
    figures = keys(tunes, analyse) | resolution(tunes, analyse)
    click.echo("\n".join(table([[name, f"{figure:.4g}"] for name, figure in figures.items()], right=[1])))


if __name__ == "__main__":
    main()
