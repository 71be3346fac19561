"""Adaptive supertagging: CKY over a lattice's most probable entries, and over more only if those do not parse."""

from jazzhmm.ccg.grammar import Grammar
from jazzhmm.options import ParserOptions
from jazzhmm.parsing.cky.forest import Forest
from jazzhmm.parsing.cky.search import CkyChart, LimitError, Search
from jazzhmm.parsing.lattice import Lattice
from jazzhmm.parsing.results import NO_READING, Candidate, NoParseError, Parse


def parse(grammar: Grammar, lattice: Lattice, options: ParserOptions | None = None) -> Parse:
    """Offer the lattice's entries batch by batch, and return the best reading of the first that has one."""
    options = options or ParserOptions()
    search, warnings = Search.of(grammar, lattice, options, whole=False), grammar.tables.warnings
    for batch in lattice.batches(options.ratio, options.floor):
        try:
            forest = Forest(grammar, lattice, CkyChart(search.among(batch)))
        except LimitError as error:
            return Parse(failure=str(error), warnings=warnings)
        except NoParseError:
            continue
        return Parse((Candidate(*next(forest.ranked(1))),), forest.total, warnings=warnings)
    return Parse(failure="no reading above the floor" if options.floor else NO_READING, warnings=warnings)
