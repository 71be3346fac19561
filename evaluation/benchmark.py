"""Times analysis against pomegranate's `predict_proba` on the same tunes, and the command against start-up.

Run it as `python -m jazzhmm.evaluation.benchmark`. Sampled tunes are drawn from the supertagger. They are
often ungrammatical, so the parser needs more batches for them than for real ones.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import jazzhmm
from jazzhmm.music.chart import Chart
from jazzhmm.options import SYSTEMS
from jazzhmm.readers import as_chart
from jazzhmm.writers.terminal import table

_CIRCLE = "C7 F7 Bb7 Eb7 Ab7 Db7 Gb7 B7 E7 A7 D7 G7"


def _seconds(work: Callable[[], object], clock: Callable[[], float]) -> float:
    """The best of three runs, which leaves out anything that is only done once."""
    times = []
    for _ in range(3):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def _inputs() -> Iterator[tuple[str, list[Chart]]]:
    samples = jazzhmm.load_model().supertagger.sample(400, seed=0)
    drawn = [chord.symbol for sample in samples for chord in sample.chart.chords]

    def chart(symbols: list[str], length: int) -> Chart:
        return as_chart(" ".join([*(symbols * length)[: length - 1], "C"]))

    yield "the bundled tunes", [tune.chart for tune in jazzhmm.load_corpus()]
    for length in (4, 40):
        yield f"{length} sampled chords", [chart(drawn[start : start + length], length) for start in range(0, 2000, 40)]
    for name, symbols in (
        ("sampled chords", drawn),
        ("chained dominants", _CIRCLE.split()),
        ("chords of a vamp", ["Dm7", "G7"]),
    ):
        for length in (1000, 10_000):
            yield f"{length:,} {name}", [chart(symbols, length)]


def _python_row(name: str, charts: list[Chart]) -> list[str]:
    tagger = jazzhmm.load_model().supertagger
    observed = [tagger.encode(chart) for chart in charts]
    baseline = _seconds(lambda: [tagger.hmm.predict_proba(codes) for codes in observed], time.process_time)

    def analyse(system: str) -> object:
        return [jazzhmm.analyse(chart, system).to_dict() for chart in charts]

    ratios = (_seconds(partial(analyse, system), time.process_time) / baseline for system in SYSTEMS)
    return [name, f"{1000 * baseline / len(charts):.1f} ms", *(f"{ratio:.2f}" for ratio in ratios)]


def _command_rows() -> Iterator[list[str]]:
    def seconds(*arguments: str) -> float:
        command = partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)
        return _seconds(command, time.perf_counter)

    baseline = seconds("-c", "import pomegranate.hmm")
    yield ["import pomegranate.hmm", f"{baseline:.2f} s", "1.00"]
    for name, arguments in {
        "jazzhmm --help": ["--help"],
        "jazzhmm analyse, 3 chords": ["analyse", "--chords", "Dm7 G7 | C"],
        "jazzhmm analyse, 10,000 chords": ["analyse", "--chords", "Cmaj7 A7 Dm7 G7 C " * 2000],
        "jazzhmm train, bundled": ["train", "--corpus", "bundled", "--output", os.devnull],
        "jazzhmm evaluate, bundled": ["evaluate"],
    }.items():
        taken = seconds("-m", "jazzhmm", *arguments)
        yield [name, f"{taken:.2f} s", f"{taken / baseline:.2f}"]


def main() -> None:
    import torch

    torch.set_num_threads(1)  # an idle thread that spins would count against the baseline
    rows = [["tune", "predict_proba", *SYSTEMS], *(_python_row(*case) for case in _inputs())]
    print(*table(rows, right=range(1, 5)), "", sep="\n")
    print(*table([["process", "time", "ratio"], *_command_rows()], right=(1, 2)), sep="\n")


if __name__ == "__main__":
    main()
