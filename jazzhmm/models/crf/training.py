"""Training the log-linear model by conditional likelihood, through the parser's chart.

It is Adagrad on small batches, with features dropped at random, and the weights averaged over the later passes.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import ceil

import numpy as np

from jazzhmm.arrays import Floats
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.corpora.gold import Gold
from jazzhmm.jit import always_compiled
from jazzhmm.models.crf.gradient import Gradient
from jazzhmm.models.crf.instances import Instance, Recipe
from jazzhmm.models.crf.stock import Groups, Stock
from jazzhmm.models.crf.templates import TEMPLATES, Template
from jazzhmm.models.crf.tying import Tying
from jazzhmm.models.crf.weights import Weights
from jazzhmm.models.keys.model import KeyModel
from jazzhmm.models.priors import Priors
from jazzhmm.options import Learning

RATE, L2, DROPOUT = 0.05, 0.16, 0.6
TEMPERATURE = 1.5  # dropout leaves the scores too sharp to be probabilities
_FIRST_SQUARES = 1e-8
_NESTING_SHARE = 0.03
_BATCHES, _LEAST_TUNES_A_BATCH = 36, 4
_FACTS_OF_LEVERS = {"key": ("degree", "mode"), "time": ("length", "start", "end")}


def learn(
    tunes: Sequence[Gold],
    grammar: Grammar,
    keys: KeyModel,
    settings: Learning,
    stock: Stock | None = None,
    check: Callable[[], object] = lambda: None,
) -> Weights:
    """Trainings that have tunes in common are quicker if they share a `stock`.

    `check` is called between steps, and may raise to stop a training on another thread.
    """
    nesting = () if "nesting" in settings.without else _nesting(tunes, grammar)
    seed = None if "rewriting" in settings.without else settings.seed
    groups = (stock or Stock()).groups(tunes, Recipe(grammar, keys, TEMPLATES, nesting), seed, check)

    tying = Tying(grammar, TEMPLATES, Priors.none(grammar))
    free = tying.mask(lambda label: label.split()[0] not in settings.without)
    gradient = Gradient(tying, free, (instance for group in groups for instance in group))
    weights, slopes, summed = np.zeros((3, len(gradient.movable)))
    squares, steps = np.full(len(weights), _FIRST_SQUARES), 0
    for epoch, batch, amounts in _batches(groups, len(tunes), settings):
        check()
        if batch:
            gradient.add(weights, batch, amounts, slopes)
        _step(weights, slopes, squares, RATE, L2)
        if epoch >= settings.epochs // 3:
            summed += weights
            steps += 1

    as_stored = np.zeros(tying.size)
    as_stored[gradient.movable] = (summed / (steps * TEMPERATURE)).astype(np.float32)
    return Weights(TEMPLATES, tying.labelled(as_stored), nesting)


def _batches(groups: Groups, tunes: int, settings: Learning) -> Iterator[tuple[int, list[Instance], Floats]]:
    """Each batch's epoch, its instances, and how much of each template to take at each of their chords.

    An epoch has one instance from each group.
    """
    rng, sizes = np.random.default_rng(settings.seed), np.array([len(group) for group in groups], dtype=int)
    batches = ceil(tunes / max(_LEAST_TUNES_A_BATCH, tunes // _BATCHES))
    dropout = 0 if "dropout" in settings.without else DROPOUT
    amount = np.array([0 if _is_left_out(template, settings) else 1 / (1 - dropout) for template in TEMPLATES.all])
    for epoch in range(settings.epochs):
        for numbers in np.array_split(rng.permutation(len(groups)), batches):
            versions = rng.integers(sizes[numbers])
            batch = [groups[number][version] for number, version in zip(numbers, versions, strict=True)]
            kept = rng.random((sum(len(instance.rows) for instance in batch), len(amount))) >= dropout
            yield epoch, batch, amount * kept


@always_compiled
def _step(weights: Floats, slopes: Floats, squares: Floats, rate: float, l2: float) -> None:
    """One of Adagrad's. It leaves the slopes at 0, for the next."""
    for place in range(len(weights)):
        slope = slopes[place] + l2 * weights[place]
        slopes[place] = 0
        squares[place] += slope * slope
        weights[place] -= np.divide(rate * slope, np.sqrt(squares[place]))  # `/` would stop to look for a zero


def _nesting(tunes: Sequence[Gold], grammar: Grammar) -> tuple[str, ...]:
    """The written entries that commonly end a conjunct. Nesting only these keeps the chart small."""
    ends = (entry for tune in tunes for entry, closes, opens in tune.annotations if opens or closes)
    counts = Counter(grammar.entries[name].base for name in ends if name in grammar.entries)
    return tuple(sorted(name for name, count in counts.items() if count >= _NESTING_SHARE * counts.total()))


def _is_left_out(template: Template, settings: Learning) -> bool:
    return any(fact.startswith(_FACTS_OF_LEVERS.get(lever, ())) for lever in settings.without for fact in template)
