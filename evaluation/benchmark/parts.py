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


def _cell(work: Callable[[], object], *arguments: str, runs: int = 3) -> str:
    return f"{1000 * cpu_time(work, runs):,.1f} ms; {command(*arguments)}"


def rows(tunes: int, chords: int, corpus: str, folder: Path) -> Iterator[Sequence[str]]:
    """Each cell has the CPU time of the part alone from Python, then a whole command's wall time and peak memory."""
    sizes = {
        "48 chords": inputs.spliced(1, 48, 1),
        f"{chords:,} chords": inputs.spliced(1, chords, 2),
        f"{tunes:,} tunes": inputs.spliced(tunes, 48, 3),
    }
    names = (folder / str(number) for number in count())
    typed = {size: inputs.saved(charts, "text", next(names)) for size, charts in sizes.items()}
    yield "part", *sizes

    def reading(name: str, size: str) -> str:
        path = inputs.saved(sizes[size], name, next(names))
        return _cell(partial(jazzhmm.read, path), "analyse", path, "--format", "jsonl")

    def analysing(name: str, size: str) -> str:
        work = partial(_analyse, sizes[size], name)
        return _cell(work, "analyse", typed[size], "--system", name, "--format", "jsonl")

    def writing(name: str, size: str) -> str:
        fresh = [list(map(jazzhmm.analyse, sizes[size])) for _ in range(3)]  # an analysis keeps its explanation

        def output() -> str:
            return f"{next(names)}/" if FORMATS[name].one_tune else str(next(names))

        arguments = "analyse", typed[size], "--format", name, "--output", output()
        return _cell(lambda: jazzhmm.write(fresh.pop(), output(), name), *arguments)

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
