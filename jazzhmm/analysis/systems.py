"""The systems: a parser under the log-linear model or the supertagger, and the grammarless model to back off to."""

from dataclasses import replace
from typing import NamedTuple

from jazzhmm.analysis.pins import Pins, allowed, breaks
from jazzhmm.analysis.result import Analysis
from jazzhmm.arrays import Floats
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.errors import JazzError, ModelError, quoted
from jazzhmm.files import StrPath
from jazzhmm.models.crf.facts import observe
from jazzhmm.models.model import Model
from jazzhmm.models.storage import model_to_use
from jazzhmm.music.chart import Chart
from jazzhmm.music.key import Key, read_key
from jazzhmm.music.runs import Runs
from jazzhmm.music.space import renumbered
from jazzhmm.options import DEFAULT_SYSTEM, MAX_READINGS, SYSTEMS, ParserOptions
from jazzhmm.parsing.lattice import Lattice
from jazzhmm.parsing.parser import parse
from jazzhmm.parsing.results import Candidate
from jazzhmm.readers import Chords, as_chart

ADAPTIVE = ("parser", "backoff")  # the systems that offer the parser a supertagger's lattice, batch by batch


class Tagged(NamedTuple):
    """The lattice of a chart's runs. `key_scores` is any guess at the key that was made for it."""

    runs: Runs
    lattice: Lattice
    key_scores: Floats | None = None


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
    model = model_to_use(model, grammar)
    if system == "grammarless":
        return backed_off(_unparsed(chart, system, key, model.mismatches), model)
    analysis = _parsed(chart, system, model, options, key, top, pins)
    if system == "parser" or pins:  # the grammarless model would ignore the pins
        return analysis
    return backed_off(analysis, model)


def check_request(system: str, top: int, pinned: bool) -> None:
    if system not in SYSTEMS:
        raise JazzError(f"there is no system {quoted(system)}: choose from {', '.join(SYSTEMS)}")
    if top not in range(1, MAX_READINGS + 1):
        raise JazzError(f"top must be a whole number from 1 to {MAX_READINGS}")
    if top > 1 and system != "best":
        raise JazzError("only the system best ranks several readings")
    if pinned and system == "grammarless":
        raise JazzError("the grammarless model takes no pins")


def backed_off(analysis: Analysis, model: Model) -> Analysis:
    """An analysis as it is if it has a path, or else with the grammarless model's."""
    if analysis.path:
        return analysis
    path = renumbered(model.grammarless.path(analysis.runs.chords), analysis.runs.starts)
    return replace(analysis, source="grammarless", path=path)


def tag_by_scorer(chart: Chart, model: Model, key: Key | None, pins: Pins) -> Tagged:
    observed = observe(chart, key, breaks(chart, pins))
    lattice = model.scorer.lattice(observed, allowed(model.grammar, observed.runs, pins) if pins else None)
    return Tagged(observed.runs, lattice, observed.key_scores)


def _tag_by_supertagger(chart: Chart, model: Model, options: ParserOptions, pins: Pins) -> Tagged:
    runs = Runs.of(chart, breaks(chart, pins))
    lattice = model.supertagger.lattice(runs.chords, options.scoring)
    if pins:
        lattice = replace(lattice, probabilities=lattice.probabilities * allowed(model.grammar, runs, pins))
    return Tagged(runs, lattice)


def _parsed(
    chart: Chart, system: str, model: Model, options: ParserOptions | None, key: Key | None, top: int, pins: Pins
) -> Analysis:
    no_parse = "no full parse with these pins" if pins else "no full parse"
    if system not in ADAPTIVE:
        tagged = tag_by_scorer(chart, model, key, pins)
    else:
        try:
            tagged = _tag_by_supertagger(chart, model, options or ParserOptions(), pins)
        except ModelError as error:
            return _unparsed(chart, system, key, (*model.mismatches, f"{no_parse}: {error}"))

    found = parse(model.grammar, tagged.lattice, options, top=top, adaptive=system in ADAPTIVE)
    warnings = model.mismatches + found.warnings
    if not found.candidates:
        return _unparsed(chart, system, key, (*warnings, f"{no_parse}: {found.failure}"))

    def analysis(candidate: Candidate, alternatives: tuple[Analysis, ...] = ()) -> Analysis:
        path, dependencies = candidate.reading.interpret(tagged.runs.starts)
        return Analysis(
            chart,
            system,
            source="parser",
            runs=tagged.runs,
            path=path,
            dependencies=dependencies,
            reading=candidate.reading,
            probability=candidate.probability,
            confidences=candidate.confidences,
            given_key=key,
            key_scores=tagged.key_scores,
            alternatives=alternatives,
            warnings=warnings,
        )

    best, *others = found.candidates
    return analysis(best, tuple(map(analysis, others)))


def _unparsed(chart: Chart, system: str, key: Key | None, warnings: tuple[str, ...]) -> Analysis:
    return Analysis(chart, system, "none", Runs.of(chart), given_key=key, warnings=warnings)
