"""Two grammars, or two systems, compared tune by tune. The results are JSON data."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from jazzhmm.analysis.record import ChordAnalysis
from jazzhmm.corpora.gold import ADDED, Gold
from jazzhmm.evaluation.crossvalidation import Evaluation, TuneScore
from jazzhmm.evaluation.uncertainty import f_share, paired_change
from jazzhmm.parsing.lattice import Floats

Scores = Sequence[TuneScore]

_STRENGTH = ("best", "backoff", "parser", "grammarless")


# What a tune earns in each metric, and out of how much.
METRICS: dict[str, Callable[[TuneScore], tuple[float, float]]] = {
    "precision": lambda tune: (tune.tonal_space.score, tune.tonal_space.predicted),
    "recall": lambda tune: (tune.tonal_space.score, tune.tonal_space.gold),
    "f": lambda tune: f_share(tune.tonal_space),
    "dependency_f": lambda tune: f_share(tune.dependencies),
    "tag_accuracy": lambda tune: (tune.tags.score, tune.tags.gold),
    "coverage": lambda tune: (tune.analysis.source != "none", 1),
}
PARSED = ("dependency_f", "tag_accuracy")  # the grammarless model predicts neither


def shares(scores: Scores, metric: str) -> Floats:
    return np.array([*map(METRICS[metric], scores)], dtype=float)


def confusions(scores: Scores, gold: Sequence[Gold]) -> Counter[tuple[str, str]]:
    """How often each annotated entry was taken for another."""
    return Counter(
        (wanted, role.entry.name)
        for score, tune in zip(scores, gold, strict=True)
        for wanted, role in zip(tune.entries, score.analysis.chords, strict=True)
        if role.entry and role.entry.name != wanted
    )


def between_systems(evaluation: Evaluation) -> list[dict[str, Any]]:
    """The difference in F for each pair of systems. Those against the grammarless model are what the grammar adds."""
    systems = evaluation.systems
    return [
        {"system": first, "against": second, "f": _change(systems[second], systems[first], "f")}
        for first, second in combinations([name for name in _STRENGTH if name in systems], 2)
    ]


def between_grammars(before: Evaluation, after: Evaluation) -> dict[str, Any]:
    """`f_without_added` leaves out the tunes whose gold is the new grammar's own, as they are bound to favour it."""
    added = {departure.place for departure in after.departures if departure.effect == ADDED}
    shared = [place for place in range(len(after.gold)) if place not in added]
    systems = {}
    for name, new in after.systems.items():
        old = before.systems[name]
        tunes = sorted(_changed_tunes(old, new, after.gold), key=lambda tune: tune[0])
        wrong = [confusions(scores, after.gold) for scores in (old, new)]
        pairs = sorted(wrong[0] | wrong[1], key=lambda pair: (-wrong[1][pair], -wrong[0][pair]))
        rest = [[scores[place] for place in shared] for scores in (old, new)]
        systems[name] = {
            **{metric: _change(old, new, metric) for metric in METRICS},
            "f_without_added": _change(rest[0], rest[1], "f") if added and len(shared) > 1 else None,
            "better": [tune for gain, tune in reversed(tunes) if gain > (0, 0, 0)],
            "worse": [tune for gain, tune in tunes if gain < (0, 0, 0)],
            "level": [tune for gain, tune in tunes if gain == (0, 0, 0)],
            "confusions": [{"gold": p[0], "found": p[1], "before": wrong[0][p], "after": wrong[1][p]} for p in pairs],
            "f_before": [score.tonal_space.f for score in old],
        }
    return {"grammar": before.grammar.source, "systems": systems}


def _change(before: Scores, after: Scores, metric: str) -> dict[str, Any]:
    return paired_change(shares(before, metric), shares(after, metric))._asdict()


def _changed_tunes(
    before: Scores, after: Scores, gold: Sequence[Gold]
) -> Iterator[tuple[tuple[float, ...], dict[str, Any]]]:
    """Each tune whose analysis changed, with its gains in F, then dependency F, then entries."""
    for place, (old, new, tune) in enumerate(zip(before, after, gold, strict=True)):
        chords = list(_changed_chords(old, new, tune))
        if chords or old.analysis.path != new.analysis.path:
            figures = [(score.tonal_space.f, score.dependencies.f, score.tags.recall) for score in (old, new)]
            sides = [dict(zip(("f", *PARSED), side, strict=True)) for side in figures]
            found = {"place": place, "title": tune.chart.title, "before": sides[0], "after": sides[1], "chords": chords}
            yield tuple(b - a for a, b in zip(*figures, strict=True)), found


def _changed_chords(old: TuneScore, new: TuneScore, tune: Gold) -> Iterator[dict[str, Any]]:
    def described(role: ChordAnalysis) -> dict[str, Any]:
        entry, function = role.entry and role.entry.name, role.function
        return {"entry": entry, "function": function, "resolves_to": role.resolves_to}

    sides = (map(described, score.analysis.chords) for score in (old, new))
    rows = zip(tune.chart.chords, tune.chart.positions(), tune.entries, *sides, strict=True)
    for index, (chord, (bar, _), wanted, before, after) in enumerate(rows):
        if before != after:
            yield {"chord": index, "bar": bar, "symbol": chord.symbol, "gold": wanted, "before": before, "after": after}
