"""The parser. It picks an engine, so that its callers need not know that there are two.

The trellis is exact and quick, but holds only local grammars. CKY takes any grammar, and prunes its search. Both
hold the same readings: those whose coordinations nest at most two deep.
"""

from math import exp

import numpy as np

from jazzhmm.arrays import Floats
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.ccg.readings import Reading
from jazzhmm.options import ParserOptions
from jazzhmm.parsing.lattice import Lattice
from jazzhmm.parsing.results import Candidate, NoParseError, Parse, ParseChart
from jazzhmm.parsing.trellis import Trellis

_OPTIONS = ParserOptions()


def parse(
    grammar: Grammar, lattice: Lattice, options: ParserOptions | None = None, *, top: int = 1, adaptive: bool = False
) -> Parse:
    """The `top` readings of a lattice, with their probabilities and confidences.

    With `adaptive`, the entries are offered batch by batch, the most probable first. The result is then the best
    reading of the first batch that has one, and as the rest are never seen it has no probabilities.
    """
    if adaptive:
        from jazzhmm.parsing.cky import parse as parse_in_batches

        return parse_in_batches(grammar, lattice, options)

    warnings = () if fits_trellis(grammar, lattice) else grammar.tables.warnings
    try:
        chart = fill_chart(grammar, lattice, options)
    except NoParseError as error:
        return Parse(failure=str(error), warnings=warnings)
    marginals = chart.marginals()
    candidates = [
        Candidate(reading, score, min(exp(score - chart.total), 1.0), _confidences(reading, lattice, marginals))
        for reading, score in chart.ranked(top)
    ]
    return Parse(tuple(candidates), chart.total, warnings=warnings)


def fill_chart(grammar: Grammar, lattice: Lattice, options: ParserOptions | None = None) -> ParseChart:
    """All the readings of a lattice. It raises `NoParseError` if there are none."""
    if fits_trellis(grammar, lattice):
        return Trellis(grammar, lattice)

    from jazzhmm.parsing.cky.forest import Forest

    return Forest.of(grammar, lattice, options or _OPTIONS)


def is_pruned(grammar: Grammar, adaptive: bool) -> bool:
    """Whether the search under a grammar is one that `ParserOptions` steer."""
    return adaptive or bool(grammar.moves.misfits)


def search_warnings(grammar: Grammar, adaptive: bool) -> tuple[str, ...]:
    """Those that every parse under a grammar will have. Only CKY follows preferences, so only it warns of them."""
    return grammar.tables.warnings if is_pruned(grammar, adaptive) else ()


def search_limits(grammar: Grammar, adaptive: bool) -> list[str]:
    """How parsing under a grammar falls short of what it is under the packaged one, in sentences for a report."""
    warnings = search_warnings(grammar, adaptive)
    if adaptive or not grammar.moves.misfits:
        return list(warnings)
    misfits = ", ".join(grammar.moves.misfits)
    found = [f"{grammar.source} is parsed by CKY, whose search is pruned, as the trellis cannot hold {misfits}"]
    found += warnings
    if grammar.tables.settlement.adapted:
        found.append(f"the preferences of {grammar.source} are adapted to it, and may count a rare reading twice")
    return found


def fits_trellis(grammar: Grammar, lattice: Lattice) -> bool:
    return not grammar.moves.misfits and grammar.moves.unscored.isdisjoint(lattice.combinators)


def _confidences(reading: Reading, lattice: Lattice, marginals: Floats) -> tuple[float, ...]:
    columns = {name: column for column, name in enumerate(lattice.entries)}
    places = [2 * columns[entry] + opens for entry, _, opens in reading.annotations]
    found = marginals.reshape(len(places), -1)[np.arange(len(places)), places]
    return tuple(np.minimum(found, 1).round(6).tolist())
