"""The speed targets, each as a ratio within one run."""

import tracemalloc
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import jazzhmm
from jazzhmm.evaluation.benchmark import comparing, inputs
from jazzhmm.evaluation.benchmark.timing import command, cpu_time, process
from jazzhmm.music.chart import Chart

_SHARES = 8


def _analyse(charts: Sequence[Chart], system: str = "best") -> None:
    for chart in charts:
        jazzhmm.analyse(chart, system).to_dict()


def _peak(chart: Chart) -> int:
    tracemalloc.start()
    try:
        _analyse([chart])
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _against_pomegranate(charts: Sequence[Chart], system: str) -> tuple[float, float]:
    """The CPU time for a tune of a whole analysis, and of `predict_proba` alone.

    Each tune is timed once, a share of them at a time, and the share with the median ratio is given. So the system
    never meets a tune twice, and the first share, which loads everything, does not count.
    """
    tagger, costs = jazzhmm.load_model().supertagger, []
    for first in range(_SHARES):
        share = [chart for chart in charts[first::_SHARES] if len(chart.sounding) > 1]
        observed = [tagger.encode(chart) for chart in share]
        theirs = cpu_time(partial(list, map(tagger.hmm.predict_proba, observed)), runs=1)
        mine = cpu_time(partial(_analyse, share, system), runs=1)
        costs.append((mine / len(share), theirs / len(share)))
    return sorted(costs[1:], key=lambda pair: pair[0] / pair[1])[_SHARES // 2 - 1]


def rows(playlist: str | None, corpus: str, folder: Path) -> Iterator[Sequence[str]]:
    """`playlist` is a file of real tunes, in place of spliced ones."""
    import torch

    torch.set_num_threads(1)  # an idle thread that spins would count against the baseline
    playlist = playlist or inputs.playlist(inputs.spliced(1460, 48), folder / "playlist.txt")
    charts = jazzhmm.read(playlist)

    yield "what", "cost", "against", "ratio", "target"
    for system, target in (("best", "0.25"), ("backoff", "3")):
        mine, theirs = _against_pomegranate(charts, system)
        costs = f"{1000 * mine:.2f} ms a tune", f"`predict_proba`, {1000 * theirs:.2f} ms a tune"
        yield f"`{system}`, to `to_dict()`", *costs, f"{mine / theirs:.2f}", target

    numpy = process("-c", "import numpy", runs=7).seconds
    for name, arguments, target in (
        ('analyse --chords "…"', ["analyse", "--chords", "Dm7 G7 | C"], "4"),
        ("--help", ["--help"], "2"),
    ):
        cost = command(*arguments, runs=7)
        yield f"`jazzhmm {name}`", str(cost), f"`import numpy`, {numpy:.2f} s", f"{cost.seconds / numpy:.1f}", target

    yield from comparing.rows(corpus, folder)

    for name, make in (("chords", lambda length: inputs.spliced(1, length)[0]), ("dominants", inputs.dominants)):
        pair = make(10_000), make(1000)
        long, short = (cpu_time(partial(_analyse, [chart]), runs=5) for chart in pair)
        yield f"10,000 {name}", f"{long:.3f} s", f"1,000, {short:.3f} s", f"{long / short:.1f}", "12"
        long, short = (_peak(chart) / 1e6 for chart in pair)
        yield "the same, memory reserved", f"{long:.0f} MB", f"{short:.0f} MB", f"{long / short:.1f}", "12"

    output = ("--output", str(folder / "out.jsonl"))
    yield f"{len(charts):,} tunes, file to jsonl", str(command("analyse", playlist, *output)), "", "", "10 s, 500 MB"
    many = [playlist] * -(-20_000 // len(charts))
    one, two = (command("analyse", *many, *output, "--jobs", jobs) for jobs in "12")
    yield f"{len(many) * len(charts):,} tunes", str(one), "", "", ""
    yield "the same, `--jobs 2`", str(two), "one job", f"{two.seconds / one.seconds:.2f}", ""
