"""Analyses as JSON: one list, or one object a line."""

import json
from collections.abc import Iterable, Iterator

from jazzhmm.analysis.result import Analysis


def write_json(analyses: Iterable[Analysis]) -> Iterator[str]:
    yield "["
    for number, analysis in enumerate(analyses):
        yield ("," if number else "") + "\n" + json.dumps(analysis.to_dict())
    yield "\n]\n"


def write_json_lines(analyses: Iterable[Analysis]) -> Iterator[str]:
    return (json.dumps(analysis.to_dict()) + "\n" for analysis in analyses)
