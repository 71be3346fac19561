"""An evaluation as one HTML page, with its plots inside it."""

from typing import Any

from markupsafe import Markup

from jazzhmm.evaluation import plots
from jazzhmm.evaluation.blocks import Heading, Plot, Table
from jazzhmm.evaluation.contents import blocks
from jazzhmm.writers.templates import template

_KINDS: dict[type, str] = {Heading: "heading", Plot: "figure", Table: "table", list: "paragraph"}


def as_html(summary: dict[str, Any]) -> str:
    """The whole report, with none of its lists cut short."""
    found = [(_KINDS[type(block)], block) for block in blocks(summary)]
    return template("evaluation.html").render(grammar=summary["grammar"], blocks=found, draw=_draw)


def _draw(plot: Plot) -> Markup:
    """A plot as SVG, in which matplotlib has escaped the text."""
    figure = getattr(plots, plot.function)(*plot.arguments)
    return Markup(plots.svg(figure))
