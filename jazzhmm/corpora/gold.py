"""The gold analyses of a corpus under a grammar."""

import warnings
from collections.abc import Iterable
from typing import NamedTuple

from jazzhmm.ccg.grammar import Grammar
from jazzhmm.ccg.loader import load_grammar
from jazzhmm.corpora.tune import AnnotatedTune
from jazzhmm.errors import CorpusError, JazzWarning
from jazzhmm.music.chart import Chart
from jazzhmm.music.space import Dependency, Point


class Gold(NamedTuple):
    chart: Chart
    entries: tuple[str, ...]
    path: tuple[Point, ...]
    dependencies: tuple[Dependency, ...]


def gold_analyses(tunes: Iterable[AnnotatedTune], grammar: Grammar) -> list[Gold]:
    """Derive every tune. One that an edit to the grammar has broken keeps the packaged grammar's analysis,
    with a warning, so that no edit can raise a score by losing the tunes that it fails on.
    """
    found = []
    for tune in tunes:
        try:
            sign = tune.derive(grammar)
        except CorpusError as error:
            try:
                sign = tune.derive(load_grammar())
            except CorpusError:
                raise error from None
            warnings.warn(f"{error}; the packaged grammar's analysis stays the gold one", JazzWarning, stacklevel=2)
        found.append(Gold(tune.chart, tune.entries, *sign.interpret()))
    return found
