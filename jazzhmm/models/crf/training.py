"""Training the log-linear model by conditional likelihood, through the parser's chart.

It is Adagrad on small batches, with features dropped at random, and the weights averaged over the later passes.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import ceil

import numpy as np

from jazzhmm.arrays import Floats
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.corpora.gold import Gold
from jazzhmm.models.crf.instances import Instance, instances, training_columns
from jazzhmm.models.crf.templates import TEMPLATES, Template
from jazzhmm.models.crf.tying import ScoreTables, Tying
from jazzhmm.models.crf.weights import Weights
from jazzhmm.models.keys.model import KeyModel
from jazzhmm.models.priors import Priors
from jazzhmm.models.rows import spread_rows, sum_rows
from jazzhmm.options import Learning
from jazzhmm.parsing.lattice import Scores
from jazzhmm.parsing.parser import fill_chart
from jazzhmm.parsing.results import NoParseError

RATE, L2, DROPOUT = 0.05, 0.16, 0.6
TEMPERATURE = 1.5  # dropout leaves the scores too sharp to be probabilities
_NESTING_SHARE = 0.03
_BATCHES, _LEAST_TUNES_A_BATCH = 36, 4
_FACTS_OF_LEVERS = {"key": ("degree", "mode"), "time": ("length", "start", "end")}


class Objective:
    """The negative log-likelihood of instances, as a function of one vector of weights that `tying` lays out."""

    def __init__(self, grammar: Grammar, nesting: tuple[str, ...]) -> None:
        self.tying = Tying(grammar, TEMPLATES, Priors.none(grammar))
        self.columns = training_columns(grammar, nesting)
        self._grammar = grammar

    def __call__(self, weights: Floats, batch: Iterable[tuple[Instance, Floats]]) -> tuple[float, Floats]:
        """Its value and its gradient. Each instance comes with an amount of each template at each chord."""
        tables = self.tying.tables(weights)
        loss, slopes = 0.0, ScoreTables(np.zeros(tables.rows.shape), np.zeros(tables.neighbours.shape))
        for (observed, uses), amounts in batch:
            rows = TEMPLATES.rows(observed.facts)
            lattice = self.columns.lattice(observed, sum_rows(tables.rows, rows, amounts), tables.neighbours)
            try:
                chart = fill_chart(self._grammar, lattice)
            except NoParseError:  # a pruned search lost every reading
                continue

            # The slope by each score is how often it is expected to be used, less how often it should be.
            scores, _ = lattice.arrays
            excess = Scores(np.zeros(scores.entries.shape), np.zeros(scores.events.shape), *slopes.neighbours)
            chart.add_expectations(excess)
            loss += chart.total
            for score, slope, (places, counts) in zip(scores, excess, uses, strict=True):
                loss -= float(score.ravel()[places] @ counts)
                slope.ravel()[places] -= counts
            spread_rows(slopes.rows, rows, amounts, np.concatenate((excess.entries, excess.events), axis=1))
        return loss, self.tying.gradient(slopes)


def learn(tunes: Sequence[Gold], grammar: Grammar, keys: KeyModel, settings: Learning) -> Weights:
    nesting = () if "nesting" in settings.without else _nesting(tunes, grammar)
    rewrite = "rewriting" not in settings.without
    groups = [group for tune in tunes for group in instances(tune, grammar, keys, nesting, settings.seed, rewrite)]
    batches = ceil(len(tunes) / max(_LEAST_TUNES_A_BATCH, len(tunes) // _BATCHES))

    objective, rng = Objective(grammar, nesting), np.random.default_rng(settings.seed)
    dropout = 0 if "dropout" in settings.without else DROPOUT
    amount = np.array([0 if _is_left_out(template, settings) else 1 / (1 - dropout) for template in TEMPLATES.all])
    free = objective.tying.mask(lambda label: label.split()[0] not in settings.without)

    weights, squares = np.zeros(objective.tying.size), np.full(objective.tying.size, 1e-8)
    summed, steps = np.zeros(objective.tying.size), 0
    for epoch in range(settings.epochs):
        for batch in np.array_split(rng.permutation(len(groups)), batches):
            chosen = [groups[number][rng.integers(len(groups[number]))] for number in batch]
            kept = [rng.random((len(each.observed.facts), len(amount))) >= dropout for each in chosen]
            _, slope = objective(weights, zip(chosen, (amount * each for each in kept), strict=True))
            slope += L2 * weights
            slope *= free
            squares += slope * slope
            weights -= RATE * slope / np.sqrt(squares)
            if epoch >= settings.epochs // 3:
                summed += weights
                steps += 1
    as_stored = (summed / (steps * TEMPERATURE)).astype(np.float32).astype(float)
    return Weights(TEMPLATES, objective.tying.labelled(as_stored), nesting)


def _nesting(tunes: Sequence[Gold], grammar: Grammar) -> tuple[str, ...]:
    """The written entries that commonly end a conjunct. Nesting only these keeps the chart small."""
    ends = (entry for tune in tunes for entry, closes, opens in tune.annotations if opens or closes)
    counts = Counter(grammar.entries[name].base for name in ends if name in grammar.entries)
    return tuple(sorted(name for name, count in counts.items() if count >= _NESTING_SHARE * counts.total()))


def _is_left_out(template: Template, settings: Learning) -> bool:
    return any(fact.startswith(_FACTS_OF_LEVERS.get(lever, ())) for lever in settings.without for fact in template)
