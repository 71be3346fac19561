"""The evidence for `best`: splits, rewritten tunes, calibration, ablations and a learning curve.

Run it as `python -m jazzhmm.evaluation.study`. It prints the tables of docs/results.md.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import click

import jazzhmm
from jazzhmm.corpora.gold import Gold, gold_analyses
from jazzhmm.corpora.rewriting import Rewritten, cut, turned_around
from jazzhmm.evaluation import metrics, plots
from jazzhmm.evaluation.calibration import calibration
from jazzhmm.evaluation.folds import divided
from jazzhmm.evaluation.markdown import print_table
from jazzhmm.evaluation.metrics import Tally
from jazzhmm.evaluation.scoring import TuneScore, score
from jazzhmm.evaluation.training import trained_models
from jazzhmm.files import replacing
from jazzhmm.options import LEVERS, Learning, Smoothing
from jazzhmm.writers.picture import svg

SPLITS = range(4)
BATCH = 40

REWRITINGS: dict[str, Callable[[Gold], Rewritten]] = {
    "restated bar by bar": lambda tune: Rewritten.of(tune).bar_by_bar(),
    "ending on a turnaround": turned_around,
    "both": lambda tune: turned_around(tune).bar_by_bar(),
    "cut before the last tonic": cut,
    "without durations": lambda tune: Rewritten.of(tune).untimed(),
}


class Run(NamedTuple):
    """One cross-validation. `rewritten` has, for each rewriting, the tallies of the originals and of the rewritten."""

    scores: list[TuneScore]
    rewritten: dict[str, list[tuple[Tally, Tally]]]
    training: float


def shared_part(version: Rewritten, original: jazzhmm.Analysis, rewritten: jazzhmm.Analysis) -> tuple[Tally, Tally]:
    """How both analyses do over the chords that a rewritten tune shares with its original."""
    last = max(origin for origin in version.origins if origin is not None)
    gold, before = ([point for point in path if point.chord <= last] for path in (version.gold.path, original.path))
    after = [point for point in rewritten.path if version.origins[point.chord] is not None]
    return metrics.tonal_space(gold, before), metrics.tonal_space(gold, after)


def _share_of(tunes: list[Gold], share: float) -> list[Gold]:
    """Evenly spaced ones, or all if the share comes to none."""
    return [tune for place, tune in enumerate(tunes) if int((place + 1) * share) > int(place * share)] or tunes


class Study:
    def __init__(self, corpus: str, extra: str, epochs: int) -> None:
        self.grammar, self.epochs = jazzhmm.load_grammar(), epochs
        self.gold, self.extra = (gold_analyses(jazzhmm.load_corpus(name), self.grammar) for name in (corpus, extra))
        self.run = cache(self._run)

    def _run(self, split: int, extra: int, share: float, without: tuple[str, ...]) -> Run:
        """Train on a share of each fold's tunes, or on all and the first `extra` ones."""
        folds = list(divided(self.gold, split, self.extra[:extra]))
        corpora = [_share_of(fold.training, share) for fold in folds]
        with trained_models(corpora, self.grammar, Smoothing(), Learning(0, self.epochs, without), cache=False) as made:
            models = list(made)

        scores = []
        rewritten: dict[str, list[tuple[Tally, Tally]]] = {name: [] for name in REWRITINGS}
        for fold, model in zip(folds, models, strict=True):
            for tune in (self.gold[place] for place in fold.tests):
                original = jazzhmm.analyse(tune.chart, model=model)
                scores.append(score(tune, original))
                for name, rewrite in REWRITINGS.items():
                    version = rewrite(tune)
                    rewritten[name].append(shared_part(version, original, jazzhmm.analyse(version.chart, model=model)))
        return Run(scores, rewritten, mean(map(len, corpora)))

    def runs(self, splits: Iterable[int], extra: int = 0, share: float = 1, without: tuple[str, ...] = ()) -> list[Run]:
        return [self.run(split, extra, share, without) for split in splits]

    def splits(self) -> Iterator[Sequence[object]]:
        yield "split", "F", "dependency F", "F, with extra tunes", "dependency F, with extra tunes"
        for name, splits in [*((split, [split]) for split in SPLITS), ("mean", SPLITS)]:
            yield name, *_figures(self.runs(splits)), *_figures(self.runs(splits, len(self.extra)))

    def rewritten(self) -> Iterator[Sequence[object]]:
        yield "tunes", "F of the originals", "F rewritten", "change"
        for name in REWRITINGS:
            before, after = _rewritten(self.runs(SPLITS), name)
            yield name, before, after, after - before

    def confidence(self, folder: Path) -> Iterator[Sequence[object]]:
        yield "training", "chords at 0.9 or more", "of those, right", "calibration error"
        for name, extra in (("with extra tunes", len(self.extra)), ("the corpus alone", 0)):
            found = calibration(j for run in self.runs(SPLITS, extra) for s in run.scores for j in s.judgements)
            yield name, 100 * found["sure_share"], 100 * (found["sure_accuracy"] or 0), f"{found['error']:.3f}"
        _save(svg(plots.calibration_figure(found)), folder / "calibration.svg")

    def curve(self, folder: Path) -> Iterator[Sequence[object]]:
        yield "training tunes", "of which extra", "F", "dependency F"
        own: list[tuple[float, float]] = []
        for share in (0.25, 0.5, 1):
            size, f, dependency_f = self._point(0, share)
            own.append((size, f))
            yield size, 0, f, dependency_f
        added = [own[-1]]
        for extra in [*range(BATCH, len(self.extra), BATCH), len(self.extra)]:
            size, f, dependency_f = self._point(extra, 1)
            added.append((size, f))
            yield size, extra, f, dependency_f
        curves = {"the corpus's own tunes": own, "with model-labelled tunes": added}
        _save(svg(plots.learning_figure(curves)), folder / "learning-curve.svg")

    def _point(self, extra: int, share: float) -> tuple[int, float, float]:
        """One of the learning curve: the training tunes, F and dependency F."""
        runs = self.runs(SPLITS[:2], extra, share)
        return round(mean(run.training for run in runs)), *_figures(runs)

    def ablation(self) -> Iterator[Sequence[object]]:
        yield "`--without`", "F", "dependency F", "F bar by bar with a turnaround"
        for without in [(), *((lever,) for lever in LEVERS)]:
            runs = self.runs(SPLITS[:2], without=without)
            yield "".join(without), *_figures(runs), _rewritten(runs, "both")[1]


def _figures(runs: Sequence[Run]) -> tuple[float, float]:
    return (
        mean(metrics.summed(s.tonal_space for s in run.scores).f for run in runs),
        mean(metrics.summed(s.dependencies for s in run.scores).f for run in runs),
    )


def _rewritten(runs: Sequence[Run], name: str) -> list[float]:
    return [
        metrics.summed(side).f for side in zip(*(pair for run in runs for pair in run.rewritten[name]), strict=True)
    ]


def _save(text: str, path: Path) -> None:
    with replacing(path) as stream:
        stream.write(text.encode())


@click.command()
@click.option("--corpus", default="reference", show_default=True)
@click.option("--also-train", "extra", default="bundled", show_default=True)
@click.option("--epochs", default=Learning().epochs, help="As for `jazzhmm train`.")
@click.option("--plots", "folder", type=click.Path(exists=True, file_okay=False, path_type=Path), default=".")
def main(corpus: str, extra: str, epochs: int, folder: Path) -> None:
    """Print the tables as Markdown, and write two plots to a folder."""
    study = Study(corpus, extra, epochs)
    for rows in (study.splits(), study.rewritten(), study.confidence(folder), study.curve(folder), study.ablation()):
        print_table(rows)


if __name__ == "__main__":
    main()
