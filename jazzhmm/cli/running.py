"""Analysing a command's tunes: one quickly, or many in order, here or in worker processes."""

import re
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from jazzhmm.analysis.batch import Item, analyse_many
from jazzhmm.analysis.result import Analysis
from jazzhmm.analysis.systems import ADAPTIVE, analyse
from jazzhmm.cli.console import INCOMPLETE, warn
from jazzhmm.cli.inputs import Inputs
from jazzhmm.cli.process import start_worker
from jazzhmm.errors import JazzError, quoted
from jazzhmm.jit import FEW_CHORDS, interpreted
from jazzhmm.models.model import Model
from jazzhmm.models.storage import model_to_use
from jazzhmm.music.chart import Chart
from jazzhmm.options import ParserOptions
from jazzhmm.parsing.parser import is_pruned, search_warnings
from jazzhmm.readers.corrections import PLACE, read_place
from jazzhmm.writers import Draft, tune_name

if TYPE_CHECKING:
    from concurrent.futures import Executor

_MOST_WORKERS = 61 if sys.platform == "win32" else sys.maxsize  # Windows cannot wait on more


class _Outcome(NamedTuple):
    warnings: tuple[str, ...]
    analysed: bool
    draft: Draft


def _outcome(draft: Callable[[Analysis], Draft], analysis: Analysis) -> _Outcome:
    return _Outcome((*analysis.chart.warnings, *analysis.warnings), bool(analysis.path), draft(analysis))


def results(
    inputs: Inputs, system: str, pins: Sequence[str], jobs: int, draft: Callable[[Analysis], Draft], **settings: Any
) -> Generator[Draft, None, None]:
    """Each tune's `draft`, which is made where the tune is analysed. Failures are named.

    `settings` are those of `analyse_many`.
    """
    model = model_to_use(settings["model"], settings["grammar"])
    said = _warn_of_request(model, system, settings["options"])
    found = inputs.tunes()
    head = list(islice(found, 2))
    tunes: Iterator[Item] = chain(head, found)
    with ExitStack() as stack:
        if len(head) == 1:
            try:
                chart = head[0].read()
            except JazzError as error:
                inputs.fail(error, INCOMPLETE)
                return
            tunes, settings["pins"] = iter([chart]), dict(_pin(chart, pin) for pin in pins)
            stack.enter_context(interpreted(len(chart.chords) <= FEW_CHORDS))
        elif head and (pins or settings["corrections"]):
            raise JazzError(f"{'--pin' if pins else '--correct'} is for one tune: pick it with --song")
        elif head and jobs > 1:
            if system == "best":
                analyse("C", model=model)  # workers that are forked then have it all loaded
            settings |= {"executor": _workers(jobs, stack), "ahead": 2 * jobs + 2}
        outcomes = analyse_many(tunes, system, convert=partial(_outcome, draft), **settings)
        for number, outcome in enumerate(outcomes, 1):
            if isinstance(outcome, JazzError):
                inputs.fail(outcome, INCOMPLETE)
                continue
            for warning in outcome.warnings:
                if warning not in said:
                    inputs.progress.clear()
                    warn(f"{tune_name(outcome.draft.title, number)}: {warning}")
            if not outcome.analysed:
                inputs.status = max(inputs.status, INCOMPLETE)
            yield outcome.draft


def _warn_of_request(model: Model, system: str, options: ParserOptions) -> tuple[str, ...]:
    """Say once what would hold for every tune, and give that back."""
    warnings = model.mismatches
    if system != "grammarless" and is_pruned(model.grammar, system in ADAPTIVE):
        warnings += search_warnings(model.grammar, system in ADAPTIVE)
    elif options != ParserOptions():
        warnings += (f"the system {system} does not parse by CKY, so its options change nothing: try --system backoff",)
    for warning in warnings:
        warn(warning)
    return warnings


def _pin(chart: Chart, pin: str) -> tuple[int, str]:
    """The index of the chord that sounds at `BAR` or `BAR:BEAT`, and what follows the equals sign."""
    match = re.fullmatch(rf"\s*{PLACE}\s*=\s*(\S+)\s*", pin)
    if not match:
        raise JazzError(f"{quoted(pin)} is not a pin such as 5=T or 5:3=Dom-tritone")
    bar, beat = read_place(match[1], match[2])
    index = chart.index_at(bar, beat)
    if index is None:
        raise JazzError(f"--pin {pin}: no chord sounds at bar {bar}, beat {1 if beat is None else beat:g}")
    return index, match[3]


def _workers(jobs: int, stack: ExitStack) -> "Executor":
    from concurrent.futures import ProcessPoolExecutor

    executor = ProcessPoolExecutor(min(jobs, _MOST_WORKERS), initializer=start_worker)
    stack.callback(executor.shutdown, cancel_futures=True)
    return executor
