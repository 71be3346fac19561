"""One HTML page that needs nothing else, for a tune or for a playlist.

A playlist is written as it comes. Each tune after the first few is packed into its line of the index, and the
page's script unpacks it when it is opened.
"""

import gzip
from base64 import b64encode
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from markupsafe import Markup

from jazzhmm.analysis.result import Analysis
from jazzhmm.version import __version__
from jazzhmm.writers.article import UNNUMBERED, article, article_style
from jazzhmm.writers.drawing.pen import engraved
from jazzhmm.writers.drawing.written import credits, title
from jazzhmm.writers.templates import asset, template

_UNPACKED = 8  # tunes that can be read without scripts
_COMPRESSION = 6  # of gzip's 9 levels
_PIECE = 30_000  # letters: a long article is passed on in pieces, so that no step copies the whole of it
_NOT_SEARCHED = ("diatonic", "other")  # among the devices


class _Tune(NamedTuple):
    """All that the page keeps of an analysis."""

    title: str
    key_name: str
    credits: str
    devices: str
    article: str
    number: int = 0

    def pieces(self) -> Iterator[Markup]:
        """The article, with its number put in."""
        for start in range(0, len(self.article), _PIECE):
            yield Markup(self.article[start : start + _PIECE].replace(UNNUMBERED, str(self.number)))

    @property
    def is_packed(self) -> bool:
        return self.number > _UNPACKED

    def packed(self) -> Markup:
        """The article as gzip, in base 64."""
        return Markup(b64encode(gzip.compress("".join(self.pieces()).encode(), _COMPRESSION, mtime=0)).decode())


def draft_page(analysis: Analysis, worksheet: bool = False) -> _Tune:
    """A tune that has no number yet."""
    key_name, credit = engraved(analysis.explanation.key_name), " · ".join(credits(analysis))
    return _Tune(title(analysis), key_name, credit, _devices(analysis), article(analysis, UNNUMBERED, worksheet))


def draft_worksheet(analysis: Analysis) -> _Tune:
    """The same, as a blank worksheet and its answer key."""
    return draft_page(analysis, worksheet=True)


def write_page(drafts: Iterable[_Tune]) -> Iterator[str]:
    """The page in parts. Anything but exactly one tune is a playlist, which has an index."""
    tunes = (tune._replace(number=number) for number, tune in enumerate(drafts, 1))
    unpacked = list(islice(tunes, _UNPACKED))
    yield from template("page.html").generate(
        is_playlist=len(unpacked) != 1,
        index=chain(unpacked, tunes),
        unpacked=unpacked,
        style=Markup(article_style()) + asset("page.css"),
        asset=asset,
        version=__version__,
    )


def _devices(analysis: Analysis) -> str:
    """What the search knows of a tune's harmony."""
    devices = {record.device for record in analysis.chords if record.device and record.device not in _NOT_SEARCHED}
    if any(record.deceptive for record in analysis.chords):
        devices.add("deceptive-resolution")
    return " ".join(sorted(devices))
