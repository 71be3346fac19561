"""The systems: a parser under the log-linear model or the supertagger, and the grammarless model to back off to."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import NamedTuple

from jazzhmm.analysis.corrections import corrected_keys
from jazzhmm.analysis.pieces import in_pieces
from jazzhmm.analysis.pins import Pins, allowed, breaks
from jazzhmm.analysis.result import Analysis
from jazzhmm.analysis.taggers import HeldChords, Tagger, run_tagger, untagged
from jazzhmm.analysis.transposition import transposed
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.errors import ChartError, JazzError, ModelError, expect, expect_function, located, quoted, wrong_type
from jazzhmm.files import StrPath
from jazzhmm.jit import is_installed
from jazzhmm.models.crf.facts import observe
from jazzhmm.models.model import Model
from jazzhmm.models.storage import model_to_use
from jazzhmm.music.chart import Chart
from jazzhmm.music.classes import heard_chart
from jazzhmm.music.key import Key, read_key
from jazzhmm.music.runs import Outline, Runs
from jazzhmm.music.space import renumbered
from jazzhmm.options import DEFAULT_SYSTEM, MAX_RANKED_CHORDS, MAX_READINGS, SYSTEMS, ParserOptions, check_settings
from jazzhmm.parsing.lattice import Lattice
from jazzhmm.parsing.parser import parse
from jazzhmm.parsing.pieces import parse_pieces
from jazzhmm.parsing.results import Candidate
from jazzhmm.readers import Chords, as_chart
from jazzhmm.readers.corrections import read_corrections

ADAPTIVE = ("parser", "backoff")  # the systems that offer the parser a supertagger's lattice, batch by batch


class Tagged(NamedTuple):
    """The lattice of a chart's runs."""

    runs: Runs
    lattice: Lattice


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
    corrections: Iterable[str] = (),
    transpose: int | str | None = None,
    pieces: bool = False,
    tagger: Tagger | None = None,
) -> Analysis:
    """Analyse typed chords or a chart. The grammar is the model's own unless one is given.

    `key` settles the tune's key, `top` asks for so many readings, and `pins` fixes the entry or the function of
    chords by their indices. `corrections`, such as `21-23=C` or `2=V7/III`, are added to the chart's own. Last of
    all, `transpose` moves the chart by semitones or to a key.

    With `pieces`, or where pomegranate is not installed, `best` parses what it can of a tune that has no full parse,
    and does not turn to the grammarless model.

    A `tagger` is a function from chords to a lattice, which the system parses in place of its own.
    """
    check_types(options=options, key=key, pins=pins, transpose=transpose, tagger=tagger)
    check_request(system, top, bool(pins), pieces, tagger is not None)
    pieces = pieces or (system == "best" and not is_installed("pomegranate"))
    chart, pins = as_chart(chords), pins or {}
    key = read_key(key) if isinstance(key, str) else key
    model = model_to_use(model, grammar)
    with located(quoted(chart.title) if chart.title else ""):
        _check_top(chart, top)
        analysis = keyed(_with_corrections(chart, corrections), system, model, key)
    if transpose is not None:
        chart, key = transposed(analysis, transpose, key)
        analysis = keyed(chart, system, model, key)
    if system == "grammarless":
        return backed_off(analysis, model)
    analysis = _parsed(analysis, model, options, top, pins, pieces, tagger)
    if system == "parser" or pieces or pins:  # the grammarless model would ignore the pins
        return analysis
    return backed_off(analysis, model)


def check_types(**settings: object) -> None:
    """Refuse any of these keywords of `analyse` that is of the wrong type."""
    check_settings(options=settings.get("options"))
    expect(settings.get("key"), Key | str | None, "a key such as 'Bb' or 'Gm'")
    expect(settings.get("transpose"), int | str | None, "semitones or a key to transpose to")
    pins, tagger = settings.get("pins") or {}, settings.get("tagger")
    if not isinstance(pins, Mapping) or not all(map(_is_pin, pins.items())):
        raise wrong_type(pins, "pins as a dict from chords' indices to names, such as {2: 'T'}")
    if tagger is not None:
        expect_function(tagger, "a tagger, which is a function from chords to a lattice")


def _is_pin(item: tuple[object, object]) -> bool:
    return isinstance(item[0], Integral) and isinstance(item[1], str)


def check_request(system: str, top: int, pinned: bool, pieces: bool = False, tagged: bool = False) -> None:
    if system not in SYSTEMS:
        raise JazzError(f"there is no system {quoted(system)}: choose from {', '.join(SYSTEMS)}")
    if not isinstance(top, Integral) or top not in range(1, MAX_READINGS + 1):
        raise JazzError(f"top must be a whole number from 1 to {MAX_READINGS}")
    if top > 1 and system != "best":
        raise JazzError("only the system best ranks several readings")
    if pieces and system != "best":
        raise JazzError("only the system best parses a tune in pieces")
    if pinned and system == "grammarless":
        raise JazzError("the grammarless model takes no pins")
    if tagged and system == "grammarless":
        raise JazzError("the grammarless model takes no tagger")


def _check_top(chart: Chart, top: int) -> None:
    chords = len(chart.chords)
    if top * chords > MAX_RANKED_CHORDS:
        raise ChartError(
            f"{top} readings of {chords:,} chords are more than the limit of {MAX_RANKED_CHORDS:,} chords in all: "
            f"ask for the top {MAX_RANKED_CHORDS // chords} at most"
        )


def keyed(chart: Chart, system: str, model: Model, key: Key | None = None) -> Analysis:
    """A chart as it is heard and with its keys, but not yet parsed."""
    naming = model.grammar.names
    outline = Outline.of(heard_chart(chart, naming.hearings))
    corrected = corrected_keys(outline, model.keys, naming, key)
    return Analysis(chart, outline, model.grammar, corrected, system, "none", outline.runs, warnings=model.mismatches)


def _with_corrections(chart: Chart, texts: Iterable[str]) -> Chart:
    """One that is given again takes the place of its earlier self."""
    added = read_corrections(texts)
    if not added:
        return chart
    return replace(chart, corrections=(*(each for each in chart.corrections if each not in added), *added))


def backed_off(analysis: Analysis, model: Model) -> Analysis:
    """An analysis as it is if it has a path, or else with the grammarless model's."""
    if analysis.path:
        return analysis
    path = renumbered(model.grammarless.path(analysis.runs.chords), analysis.runs.starts)
    return replace(analysis, source="grammarless", path=path)


def tag_by_scorer(unparsed: Analysis, model: Model, pins: Pins) -> Tagged:
    observed = observe(unparsed.outline, unparsed.keys, breaks(unparsed.heard, model.grammar, pins))
    lattice = model.scorer.lattice(observed, allowed(model.grammar, observed.runs, pins) if pins else None)
    return Tagged(observed.runs, lattice)


def _tag_by_supertagger(chart: Chart, model: Model, options: ParserOptions, pins: Pins) -> Tagged:
    runs = Runs.of(chart, breaks(chart, model.grammar, pins))
    return _pinned(Tagged(runs, model.supertagger.lattice(runs.chords, options.scoring)), model.grammar, pins)


def _tag_by_user(unparsed: Analysis, tagger: Tagger, pins: Pins) -> Tagged:
    runs = Runs.of(unparsed.heard, breaks(unparsed.heard, unparsed.grammar, pins))
    lattice = run_tagger(tagger, HeldChords.of(unparsed, runs), unparsed.grammar)
    return _pinned(Tagged(runs, lattice), unparsed.grammar, pins)


def _pinned(tagged: Tagged, grammar: Grammar, pins: Pins) -> Tagged:
    if not pins:
        return tagged
    runs, lattice = tagged
    columns = [list(grammar.entries).index(entry) for entry in lattice.entries]
    probabilities = lattice.probabilities * allowed(grammar, runs, pins)[:, columns]
    return Tagged(runs, replace(lattice, probabilities=probabilities))


def _parsed(
    unparsed: Analysis,
    model: Model,
    options: ParserOptions | None,
    top: int,
    pins: Pins,
    pieces: bool,
    tagger: Tagger | None,
) -> Analysis:
    no_parse = "no full parse with these pins" if pins else "no full parse"
    adaptive = unparsed.system in ADAPTIVE
    if tagger is not None:
        tagged, unparsed = _tag_by_user(unparsed, tagger, pins), replace(unparsed, system="tagger")
    elif not adaptive:
        tagged = tag_by_scorer(unparsed, model, pins)
    else:
        try:
            tagged = _tag_by_supertagger(unparsed.heard, model, options or ParserOptions(), pins)
        except ModelError as error:
            return replace(unparsed, warnings=(*unparsed.warnings, f"{no_parse}: {error}"))

    found = parse(model.grammar, tagged.lattice, options, top=top, adaptive=adaptive)
    warnings = unparsed.warnings + found.warnings
    if not found.candidates:
        gap = "" if tagger is None else untagged(tagged.lattice, model.grammar)
        failed = replace(unparsed, warnings=(*warnings, f"{no_parse}: {gap or found.failure}"))
        if not pieces:
            return failed
        return in_pieces(failed, tagged.runs, parse_pieces(model.grammar, tagged.lattice, options))

    def analysis(candidate: Candidate, alternatives: tuple[Analysis, ...] = ()) -> Analysis:
        path, dependencies = candidate.reading.interpret(tagged.runs.starts)
        return replace(
            unparsed,
            source="parser",
            runs=tagged.runs,
            path=path,
            dependencies=dependencies,
            reading=candidate.reading,
            probability=candidate.probability,
            confidences=candidate.confidences,
            alternatives=alternatives,
            warnings=warnings,
        )

    best, *others = found.candidates
    return analysis(best, tuple(map(analysis, others)))
