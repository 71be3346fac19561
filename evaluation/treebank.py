"""Agreement with the Jazz Harmony Treebank: other analysts, another theory, and charts as players have them.

Run it as `python -m jazzhmm.evaluation.treebank FILE`. The treebank is by D. Harasim, C. Finkensiep, P. Ericson,
T. J. O'Donnell and M. Rohrmeier (ISMIR 2020), under CC BY-NC-SA 4.0. No model is trained on it.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import click

import jazzhmm
from jazzhmm.analysis.result import Analysis
from jazzhmm.files import StrPath, read_text
from jazzhmm.music.chart import Chart, times_at
from jazzhmm.music.chords import Chord
from jazzhmm.music.key import MAJOR, MINOR, Key
from jazzhmm.music.pitch import pitch_class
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
    """A chart, with the key and the arcs that the treebank gives it. Only some have a tree, and so any arcs."""

    chart: Chart
    key: Key
    arcs: list[Arc]


def read_treebank(path: StrPath) -> list[Tune]:
    tunes = []
    for item in json.loads(read_text(path)):
        chart = _chart(item)
        tunes.append(Tune(chart, _key(item["key"]), _arcs(item, chart)))
    return tunes


def _chord(label: str) -> Chord:
    """The chord for one of the treebank's labels, such as `Bb^7`. In a tree it may end in a star."""
    label = label.rstrip("*")
    root = label[:2] if label[1:2] in ("b", "#") else label[:1]
    form = label.removeprefix(root)
    return read_chord(root + _FORMS.get(form, form))


def _chart(item: dict[str, Any]) -> Chart:
    """Each chord lasts until the next, and the last to the end of its bar."""
    beats = item["meter"]["numerator"]
    places = list(zip(item["measures"], item["beats"], strict=True))
    after_last = item["measures"][-1] + 1, 1
    durations = tuple(end - start for start, end in pairwise(times_at([*places, after_last], repeat(beats))))
    return Chart(tuple(map(_chord, item["chords"])), durations, item["title"], beats)


def _key(name: str) -> Key:
    return Key(pitch_class(name.replace("-", "b")), MINOR if name[0].islower() else MAJOR)


def _arcs(item: dict[str, Any], chart: Chart) -> list[Arc]:
    """The arcs that point forward from a seventh chord of the chart, down a fifth or a semitone."""
    leaves: list[Chord] = []
    arcs = []

    def head(node: dict[str, Any]) -> int:
        """The leaf that heads a subtree. The arcs within it are noted on the way."""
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
        if target is None:
            yield False
            continue
        end = next((point.chord for point in analysis.path if point.chord > target), len(chords))
        yield any(other.root == root for other in chords[target:end])


def resolution(tunes: Sequence[Tune], analyse: Callable[[Chart], Analysis]) -> dict[str, float]:
    """The per cent of arcs that the analyses agree with, of the long ones, and that the next-root rule agrees with."""
    agreed: list[bool] = []
    long_agreed: list[bool] = []  # for the arcs that do not go to the next root
    for tune in tunes:
        if not tune.arcs:
            continue
        for arc, agrees in zip(tune.arcs, agreements(analyse(tune.chart), tune.arcs), strict=True):
            agreed.append(agrees)
            if next_root(tune.chart, arc.chord) != arc.root:
                long_agreed.append(agrees)
    return {
        "arcs": len(agreed),
        "long arcs": len(long_agreed),
        "arcs agreed": _per_cent(sum(agreed), len(agreed)),
        "long arcs agreed": _per_cent(sum(long_agreed), len(long_agreed)),
        "arcs agreed by the next-root rule": 100 - _per_cent(len(long_agreed), len(agreed)),
    }


def keys(tunes: Sequence[Tune], analyse: Callable[[Chart], Analysis]) -> dict[str, float]:
    """The per cent of tunes whose tonic and mode are both right, in the first key and in either, and that get two."""
    found = [(analyse(tune.chart).keys, tune.key) for tune in tunes]
    return {
        "tunes": len(tunes),
        "keys right": _per_cent(sum(key == keys.home for keys, key in found), len(tunes)),
        "one of two keys right": _per_cent(sum(key in (keys.home, keys.second) for keys, key in found), len(tunes)),
        "second key named": _per_cent(sum(keys.second is not None for keys, _ in found), len(tunes)),
    }


def _per_cent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


@click.command()
@click.argument("file")
@click.option("--system", type=click.Choice(SYSTEMS), default=DEFAULT_SYSTEM, show_default=True)
@click.option("--model", metavar="FILE")
def main(file: str, system: str, model: str | None) -> None:
    """Score a system against the treebank's JSON file."""
    tunes = read_treebank(file)
    analyse = partial(jazzhmm.analyse, system=system, model=jazzhmm.load_model(model))
    figures = keys(tunes, analyse) | resolution(tunes, analyse)
    click.echo("\n".join(table([[name, f"{figure:.4g}"] for name, figure in figures.items()], right=[1])))


if __name__ == "__main__":
    main()
