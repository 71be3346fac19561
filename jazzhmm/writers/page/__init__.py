"""One HTML page that needs nothing else, for a tune or for a playlist.

A playlist is written as it comes. Each tune after the first few is packed into its line of the index, and the
page's script unpacks it when it is opened.
"""

import gzip
from base64 import b64encode
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import chain, islice
from string import Template

from jazzhmm.analysis.result import Analysis
from jazzhmm.version import __version__
from jazzhmm.writers.drawing.cells import Written
from jazzhmm.writers.drawing.pen import engraved, stylesheet
from jazzhmm.writers.markup import escape
from jazzhmm.writers.page.article import article

_UNPACKED = 8  # tunes that can be read without scripts


def write_page(analyses: Iterable[Analysis]) -> Iterator[str]:
    tunes = map(Written, analyses)
    first = list(islice(tunes, 2))
    title = escape(first[0].title) if len(first) == 1 else "Playlist"
    page = Template(_asset("page.html")).safe_substitute(
        style=stylesheet() + _asset("page.css"), script=_asset("page.js"), version=__version__
    )
    head, before_index, after_index, foot = page.split("<!-- cut -->")
    yield head.replace("$title", title)
    articles = []
    if len(first) == 1:
        articles.append(article(first[0], 1))
    else:
        yield before_index
        for number, tune in enumerate(chain(first, tunes), 1):
            packed = ""
            if number <= _UNPACKED:
                articles.append(article(tune, number))
            else:
                data = gzip.compress(article(tune, number).encode(), 6, mtime=0)
                packed = f'<script type="text/plain">{b64encode(data).decode()}</script>'
            key = engraved(tune.explanation.key_name)
            yield f'<li><a href="#tune-{number}"><b>{escape(tune.title)}</b> <i>{key}</i></a>{packed}</li>\n'
        yield after_index
    yield from ("<main>\n", *articles, "</main>", foot)


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
