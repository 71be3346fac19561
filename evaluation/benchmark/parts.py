"""Each reader, system and writer, and training and cross-validation, from Python and as a command."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path

import jazzhmm
from jazzhmm.evaluation.benchmark import inputs
from jazzhmm.evaluation.benchmark.timing import command, cpu_time
from jazzhmm.evaluation.crossvalidation import cross_validate
from jazzhmm.music.chart import Chart
from jazzhmm.options import SYSTEMS
from jazzhmm.writers import FORMATS

_RUNS = 3


def _cell(work: Callable[[], object], *arguments: str, runs: int = _RUNS) -> str:
    return f"{1000 * cpu_time(work, runs):,.1f} ms; {command(*arguments)}"


def rows(tunes: int, chords: int, corpus: str, folder: Path) -> Iterator[Sequence[str]]:
    """Each cell has the CPU time of the part alone from Python, then a whole command's wall time and peak memory."""
    sizes = {"48 chords": (1, 48), f"{chords:,} chords": (1, chords), f"{tunes:,} tunes": (tunes, 48)}
    names, seeds = (folder / str(number) for number in count()), count(1)

    def fresh(size: str) -> list[Chart]:
        """Each run has tunes of its own, which no cache has seen."""
        return inputs.spliced(*sizes[size], next(seeds))

    typed = {size: inputs.saved(fresh(size), "text", next(names)) for size in sizes}
    yield "part", *sizes

    def reading(name: str, size: str) -> str:
        paths = [inputs.saved(fresh(size), name, next(names)) for _ in range(_RUNS)]
        return _cell(lambda: jazzhmm.read(paths.pop()), "analyse", paths[0], "--format", "jsonl")

    def analysing(name: str, size: str) -> str:
        charts = [fresh(size) for _ in range(_RUNS)]
        arguments = "analyse", typed[size], "--system", name, "--format", "jsonl"
        return _cell(lambda: _analyse(charts.pop(), name), *arguments)

    def writing(name: str, size: str) -> str:
        analyses = [list(map(jazzhmm.analyse, fresh(size))) for _ in range(_RUNS)]

        def output() -> str:
            return f"{next(names)}/" if FORMATS[name].one_tune else str(next(names))

        arguments = "analyse", typed[size], "--format", name, "--output", output()
        return _cell(lambda: jazzhmm.write(analyses.pop(), output(), name), *arguments)

    for verb, choices, cell in (
        ("read", inputs.FILES, reading),
        ("run", SYSTEMS, analysing),
        ("write", FORMATS, writing),
    ):
        for name in choices:
            yield f"{verb} `{name}`", *(cell(name, size) for size in sizes)

    annotated = jazzhmm.load_corpus(corpus)
    for verb, work, more in (
        ("train", jazzhmm.train, ["--output", f"{next(names)}.npz"]),
        ("evaluate", partial(cross_validate, cache=False), ["--no-cache"]),
    ):
        cost = _cell(partial(work, annotated), verb, "--corpus", corpus, *more, runs=1)
        yield f"`{verb}`, on {len(annotated)} tunes", "", "", cost


def _analyse(charts: Sequence[Chart], system: str) -> None:
    for chart in charts:
        jazzhmm.analyse(chart, system)
