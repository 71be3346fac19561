"""Training the models of many folds: several at once, and none that an earlier run has trained.

They train on threads, as the inner loops release Python's lock. So the folds can share their instances, and nothing
has to be pickled or imported again.
"""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import replace
from threading import Event

from jazzhmm.ccg.grammar import Grammar
from jazzhmm.corpora.gold import Gold
from jazzhmm.evaluation.cache import WeightsCache
from jazzhmm.models.crf.stock import Stock
from jazzhmm.models.crf.training import learn
from jazzhmm.models.model import Model
from jazzhmm.options import Learning, Smoothing


@contextmanager
def trained_models(
    corpora: Sequence[Sequence[Gold]],
    grammar: Grammar,
    smoothing: Smoothing,
    learning: Learning | None,
    jobs: int | None = None,
    cache: bool = True,
) -> Iterator[Iterator[Model]]:
    """What `Model.fit` gives for each corpus, in order. Any training stops at the end of the `with` block."""
    hmms = [Model.fit(tunes, grammar, smoothing, None) for tunes in corpora]
    if learning is None:
        yield iter(hmms)
        return
    trainer = _Trainer(learning, jobs or _cores(), WeightsCache(learning) if cache else None)
    try:
        futures = [trainer.start(model, tunes) for model, tunes in zip(hmms, corpora, strict=True)]
        yield (future.result() for future in futures)
    finally:
        trainer.stop()


class _Trainer:
    """It gives models that have only their HMMs the weights of the log-linear model."""

    def __init__(self, learning: Learning, jobs: int, cache: WeightsCache | None) -> None:
        self._learning, self._cache = learning, cache
        self._threads, self._stock, self._stopped = ThreadPoolExecutor(jobs), Stock(), Event()
        self._is_loaded = False

    def start(self, model: Model, tunes: Sequence[Gold]) -> Future[Model]:
        if self._cache and (weights := self._cache.load(model, tunes)):
            kept: Future[Model] = Future()
            kept.set_result(replace(model, weights=weights))
            return kept
        grammar = model.trained_grammar
        if not self._is_loaded:  # one step here imports and compiles the loops, where Ctrl-C can cut that short
            learn(tunes[:1], grammar, model.keys, Learning(epochs=1, without=("rewriting",)))
            self._is_loaded = True
        return self._threads.submit(copy_context().run, self._trained, model, tunes, grammar)

    def stop(self) -> None:
        self._stopped.set()
        self._threads.shutdown(cancel_futures=True)
        if self._cache:
            self._cache.trim()

    def _trained(self, model: Model, tunes: Sequence[Gold], grammar: Grammar) -> Model:
        model = replace(model, weights=learn(tunes, grammar, model.keys, self._learning, self._stock, self._check))
        if self._cache:
            self._cache.save(model, tunes)
        return model

    def _check(self) -> None:
        if self._stopped.is_set():
            raise CancelledError


def _cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
