"""CKY: the chart parser for any grammar."""

from jazzhmm.parsing.cky.adaptive import parse as parse
