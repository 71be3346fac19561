"""Tag lattices and the chart parser that consumes them. Nothing here knows a model."""

from jazzhmm.parsing.parser import parse as parse
