"""MusicXML as a tree of only the elements that bear on chords, and the score inside an .mxl archive."""

import math
import re
import zipfile
from contextlib import suppress
from html import unescape
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from defusedxml import DefusedXmlException
from defusedxml.expatbuilder import DefusedExpatBuilder

from jazzhmm.errors import ChartError, quoted
from jazzhmm.files import decode, read_stream
from jazzhmm.readers.archives import opened

MAX_DEPTH = 100
MAX_ELEMENTS = 3_000_000

_CONTAINER = "META-INF/container.xml"
_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""")
_UNMARKED = {b"<\0": "utf-16-le", b"\0<": "utf-16-be"}  # how XML starts in UTF-16 with no byte-order mark
_DECLARATIONS = "it declares XML entities or attributes of its own, which are not expanded"

# The children to keep, for the elements that have many others.
_MUSIC = {"attributes", "note", "backup", "forward", "harmony", "direction", "sound", "barline", "part", "measure"}
_KEPT = {
    "score-partwise": {"work", "movement-title", "identification", "credit", "part"},
    "score-timewise": {"work", "movement-title", "identification", "credit", "measure"},
    "part": _MUSIC,
    "measure": _MUSIC,
    "note": {"duration", "chord", "grace"},
    "harmony": {"root", "numeral", "function", "kind", "inversion", "bass", "degree", "offset", "staff"},
}


def unzipped(data: bytes) -> bytes:
    """The score inside an .mxl archive."""
    with opened(data) as archive, archive.open(_score_name(archive)) as stream:
        return read_stream(stream, "once unzipped")


def _score_name(archive: zipfile.ZipFile) -> str:
    """The file that container.xml names or, since that is often broken, the first that looks like a score."""
    names = archive.namelist()
    scores = [name for name in names if re.fullmatch(r"(?i)(?!META-INF/|__MACOSX/).*\.(music)?xml", name)]
    if _CONTAINER in names:
        with archive.open(_CONTAINER) as stream:
            container = stream.read(100_000).decode(errors="replace")
        path = re.search(r"""full-path=(["'])(.*?)\1[\s/>]""", container)
        if path and unescape(path[2]) in names:
            scores.insert(0, unescape(path[2]))
    office_document = "[Content_Types].xml" in names
    if office_document or not scores or not re.search(r"(?i)\.(music)?xml$", scores[0]):
        raise ChartError("not a chord chart: this archive holds no MusicXML score")
    return scores[0]


def decoded(data: bytes, source: str) -> str:
    """XML in the encoding that it declares. If that is untrue, as after an editor saved it, it is like any text.

    Expat will not do this: it knows no encoding of several bytes a character, such as Shift JIS, but Unicode's.
    """
    with suppress(LookupError, UnicodeError):
        if data[:2] in _UNMARKED:
            return data.decode(_UNMARKED[data[:2]])
        declared = _ENCODING.match(data[:200])
        if declared and declared[0].decode(declared[1].decode()).startswith("<?xml"):
            return data.decode(declared[1].decode())
    return decode(data, source)


def parse(text: str) -> Element:
    """The score's tree. No entity is declared or expanded, and nothing is fetched."""
    pruner = _Pruner()
    parser = _guarded_parser()
    parser.buffer_text = True
    parser.StartElementHandler = pruner.start
    parser.EndElementHandler = pruner.end
    parser.CharacterDataHandler = pruner.text
    try:
        parser.Parse(text.lstrip(), True)
    except DefusedXmlException:
        raise ChartError(_DECLARATIONS) from None
    except (expat.ExpatError, UnicodeError) as error:
        raise ChartError(f"not valid XML: {error}") from None
    return pruner.tree.close()


def _guarded_parser() -> expat.XMLParserType:
    """Expat with defusedxml's guards. An external entity is refused where it is declared, as any other is.

    defusedxml's ElementTree parser will not do. It refuses a score that leaves the `xlink` prefix to MusicXML's DTD.
    """
    guards = DefusedExpatBuilder()
    parser = expat.ParserCreate()
    parser.EntityDeclHandler = guards.defused_entity_decl
    parser.UnparsedEntityDeclHandler = guards.defused_unparsed_entity_decl
    parser.AttlistDeclHandler = _refuse_attributes
    return parser


def _refuse_attributes(*_: object) -> None:
    """defusedxml allows these declarations, but a long default is copied into every element, much as an entity is."""
    raise ChartError(_DECLARATIONS)


class _Pruner:
    """Takes the parser's events, holds them to the limits, and builds a tree of the elements that are kept."""

    def __init__(self) -> None:
        self.tree = TreeBuilder()
        self._open: list[str] = []
        self._skipped = 0  # how deep we are inside an element that is not kept
        self._count = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._count += 1
        if self._count > MAX_ELEMENTS or len(self._open) + self._skipped >= MAX_DEPTH:
            raise ChartError(f"XML past the limit of {MAX_ELEMENTS:,} elements, nested {MAX_DEPTH} deep")
        if self._skipped:
            self._skipped += 1
            return
        if self._open:
            kept = _KEPT.get(self._open[-1])
            if kept and tag not in kept:
                self._skipped = 1
                return
        elif not tag.startswith("score-"):
            raise ChartError(f"not a chord chart: this XML is {quoted(tag)}, not a MusicXML score")
        self._open.append(tag)
        self.tree.start(tag, {} if tag == "note" else attributes)

    def end(self, tag: str) -> None:
        if self._skipped:
            self._skipped -= 1
        else:
            self.tree.end(self._open.pop())

    def text(self, text: str) -> None:
        if not self._skipped and not text.isspace():
            self.tree.data(text)


def text_of(element: Element, path: str) -> str:
    """The text in a child, or nothing where that is absent."""
    return (element.findtext(path) or "").strip()


def number(element: Element, path: str, default: float = 0) -> float:
    """The number in a child, or the default where that is absent or empty."""
    text = text_of(element, path)
    if not text:
        return default
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value) or abs(value) >= 1e12:
        raise ChartError(f"<{path.rpartition('/')[2]}> must be a number, not {quoted(text)}")
    return value
