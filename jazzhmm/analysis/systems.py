"""The three systems: supertagger and parser, the grammarless model, and the first backed off to the second."""

from dataclasses import replace

from jazzhmm.analysis.result import Analysis
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.errors import JazzError, ModelError, quoted
from jazzhmm.files import StrPath
from jazzhmm.models.model import Model
from jazzhmm.models.storage import load_model
from jazzhmm.music.space import Dependency, renumbered
from jazzhmm.options import DEFAULT_SYSTEM, SYSTEMS, ParserOptions
from jazzhmm.parsing.cky import Parse, parse
from jazzhmm.readers import Chords, as_chart


def analyse(
    chords: Chords,
    system: str = DEFAULT_SYSTEM,
    *,
    model: Model | StrPath | None = None,
    grammar: Grammar | StrPath | None = None,
    options: ParserOptions | None = None,
) -> Analysis:
    """Analyse typed chords or a chart. The grammar is the model's own unless one is given."""
    if system not in SYSTEMS:
        raise JazzError(f"there is no system {quoted(system)}: choose from {', '.join(SYSTEMS)}")
    chart = as_chart(chords)
    model = load_model(model).with_grammar(grammar)

    analysis = Analysis(chart, system, "none")
    if system != "grammarless":
        analysis = _by_parser(analysis, model, options or ParserOptions())
    if system != "parser" and not analysis.path:
        analysis = replace(analysis, source="grammarless", path=model.grammarless.path(chart))
    return analysis


def _by_parser(blank: Analysis, model: Model, options: ParserOptions) -> Analysis:
    try:
        found = parse(model.grammar, model.supertagger.lattice(blank.chart, options.scoring), options)
    except ModelError as error:
        found = Parse(None, failure=str(error))
    if found.sign is None:
        return replace(blank, warnings=(f"no full parse: {found.failure}",))
    path, dependencies = found.sign.interpret()
    places = blank.chart.sounding
    return replace(
        blank,
        source="parser",
        path=renumbered(path, places),
        dependencies=tuple(
            Dependency(places[dependent], None if head is None else places[head], label)
            for dependent, head, label in dependencies
        ),
        derivation=found.sign,
    )
