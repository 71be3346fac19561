"""The systems: a parser under the log-linear model or the supertagger, and the grammarless model to back off to."""

from dataclasses import replace

from jazzhmm.analysis.parsers import by_scorer, by_supertagger
from jazzhmm.analysis.pins import Pins
from jazzhmm.analysis.result import Analysis
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.errors import JazzError, quoted
from jazzhmm.files import StrPath
from jazzhmm.models.model import Model
from jazzhmm.models.storage import load_model
from jazzhmm.music.chart import Chart
from jazzhmm.music.key import Key, read_key
from jazzhmm.music.runs import Runs
from jazzhmm.music.space import Point, renumbered
from jazzhmm.options import DEFAULT_SYSTEM, MAX_READINGS, SYSTEMS, ParserOptions
from jazzhmm.readers import Chords, as_chart

_OPTIONS = ParserOptions()


def analyse(
    chords: Chords,
    system: str = DEFAULT_SYSTEM,
    *,
    model: Model | StrPath | None = None,
    grammar: Grammar | StrPath | None = None,
    options: ParserOptions | None = None,
    key: Key | str | None = None,
    top: int = 1,
    pins: Pins | None = None,
) -> Analysis:
    """Analyse typed chords or a chart. The grammar is the model's own unless one is given.

    `key` settles the tune's key, `top` asks for so many readings, and `pins` fixes the entry or the function of
    chords by their indices.
    """
    check_request(system, top, bool(pins))
    chart, pins = as_chart(chords), pins or {}
    key = read_key(key) if isinstance(key, str) else key
    model = load_model(model).with_grammar(grammar)
    if system == "grammarless":
        return Analysis(chart, system, "grammarless", Runs.of(chart), _grammarless(chart, model), given_key=key)

    if system == "best":
        parsed = by_scorer(chart, model, options or _OPTIONS, pins, key, top)
    else:
        parsed = by_supertagger(chart, model, options or _OPTIONS, pins)
    if parsed.candidates:
        best, *others = (
            Analysis(
                chart,
                system,
                "parser",
                parsed.runs,
                *c.reading.interpret(parsed.runs.starts),
                c.reading,
                c.probability,
                c.confidences,
                key,
                parsed.key_scores,
            )
            for c in parsed.candidates
        )
        return replace(best, alternatives=tuple(others)) if others else best
    warnings = (f"no full parse{' with these pins' * bool(pins)}: {parsed.failure}",)
    if system == "parser" or pins:  # the grammarless model would ignore the pins
        return Analysis(chart, system, "none", Runs.of(chart), warnings=warnings, given_key=key)
    return Analysis(
        chart, system, "grammarless", Runs.of(chart), _grammarless(chart, model), warnings=warnings, given_key=key
    )


def check_request(system: str, top: int, pinned: bool) -> None:
    if system not in SYSTEMS:
        raise JazzError(f"there is no system {quoted(system)}: choose from {', '.join(SYSTEMS)}")
    if top not in range(1, MAX_READINGS + 1):
        raise JazzError(f"top must be a whole number from 1 to {MAX_READINGS}")
    if top > 1 and system != "best":
        raise JazzError("only the system best ranks several readings")
    if pinned and system == "grammarless":
        raise JazzError("the grammarless model takes no pins")


def _grammarless(chart: Chart, model: Model) -> tuple[Point, ...]:
    runs = Runs.of(chart)
    return renumbered(model.grammarless.path(runs.chords), runs.starts)
