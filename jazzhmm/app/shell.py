"""The files of the front end, as both homes hand them to the browser."""

from importlib.resources import files
from typing import Literal

from markupsafe import Markup, escape

from jazzhmm.app.work import View, Work, shown
from jazzhmm.ccg.grammar import load_grammar
from jazzhmm.options import DEFAULT_TEMPO, FASTEST_TEMPO, SLOWEST_TEMPO
from jazzhmm.version import __version__
from jazzhmm.writers import FORMATS
from jazzhmm.writers.article import article, article_style
from jazzhmm.writers.templates import asset, template_of

_SHARED_SCRIPTS = ("sheet.js", "search.js")  # with the exported page
_FORMAT_NAMES = {
    "html": "Web page",
    "worksheet": "Worksheet with its answer key (web page)",
    "svg-sheet": "Picture of the sheet (SVG)",
    "svg-path": "Picture of the path (SVG)",
    "svg": "Picture of everything (SVG)",
    "midi": "Practice track (MIDI)",
    "musicxml": "Score with numerals (MusicXML)",
    "chart": "Typed chart",
    "text": "Analysis as text",
    "csv": "Spreadsheet (CSV)",
    "corpus": "Corpus, with your corrected keys",
}


def assets(home: Literal["served", "static"], folder: str = "") -> dict[str, bytes]:
    """Each file by its name. The page has the example's sheet in it, to show before any script has run.

    `folder` tells the served folder from any other, for what the browser keeps about it.
    """
    found = {path.name: path.read_bytes() for path in files(__package__).joinpath("static").iterdir() if path.is_file()}
    found |= {name: asset(name).encode() for name in _SHARED_SCRIPTS}
    found["article.css"] = article_style().encode()
    example = found.pop("example.txt").decode()
    formats = {name: label for name, label in _FORMAT_NAMES.items() if name in FORMATS}
    page = template_of(found["index.html"].decode()).render(
        home=home,
        folder=folder,
        example=escape(example),
        article=Markup(article(shown(Work(example), View()).analysis, theory=False)),
        formats=formats | {name: name.upper() for name in FORMATS if name not in formats},
        scripts=[name for name in found if name.endswith(".js") and name not in ("worker.js", "offline.js")],
        devices=sorted({rule.device for rule in load_grammar().names.rules if rule.device}),
        tempos=(SLOWEST_TEMPO, DEFAULT_TEMPO, FASTEST_TEMPO),
        version=__version__,
    )
    return found | {"index.html": page.encode()}
