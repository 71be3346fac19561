"""Which format a text is in. Each format's reader is imported only when it is needed."""

import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import PurePath

from jazzhmm.errors import ChartError, JazzError, located, quoted
from jazzhmm.files import INPUT_FORMATS, decode
from jazzhmm.readers.brackets import has_chords_in_brackets
from jazzhmm.readers.tune import Tune

ENDINGS = {
    ".txt": "text", ".text": "text", ".chords": "text", ".md": "text", ".markdown": "text", ".csv": "text",
    ".tsv": "text", ".cho": "chordpro", ".chopro": "chordpro",
    ".chordpro": "chordpro", ".crd": "chordpro", ".chord": "chordpro", ".pro": "chordpro", ".html": "ireal",
    ".htm": "ireal", ".irealb": "ireal", ".irealbook": "ireal", ".musicxml": "musicxml", ".xml": "musicxml",
    ".mxl": "musicxml", ".jazz": "humdrum", ".krn": "humdrum", ".hum": "humdrum", ".lab": "lab", ".jams": "jams",
    ".json": "json", ".jsonl": "json", ".ndjson": "json", ".mid": "midi", ".midi": "midi",
}  # fmt: skip
GENERAL_ENDINGS = (".md", ".markdown", ".csv", ".tsv")
LINK = re.compile(r"(?i)ireal(?:b|book)://")

# A format's module has its name, but for these. Each has a `find(text, source, stem)` that gives its tunes, where
# `source` names the file in errors, and `stem` is the title for a tune that has none. MIDI's takes bytes.
_MODULES = {"jams": "json", "lab": "timed"}
_ZIP = (b"PK\3\4", b"PK\5\6")  # how an archive starts, and an empty one
_XML = (b"<?xml", b"<\0?\0", b"\0<\0?")  # how XML that declares its encoding starts
_SNIFFED = 100_000  # characters
# Signs that settle the format whatever the file's ending, in the order in which they are tried.
_SIGNS = (
    ("json", r'\A\s*+(?:\[\s*+)?\{\s*+["}]|\A\s*+\[\s*+\]'),
    ("musicxml", r"<score-(?:part|time)wise"),
    ("humdrum", r"(?m)(?:^|\t)\*\*(?:jazz|kern)(?:\t| *$)"),
    (
        "chordpro",
        r"(?im)^[ \t]*\{ *(?:t|title|st|subtitle|key|time|c|comment|define|so[cvbgt]|start_of_\w+)\b[^|\n]*\}[ \t]*$",
    ),
)
_LAB_ROW = (
    r'[ \t"]*\d++(?:[.,]\d++)?(?:e[-+]?\d+)?[ \t,;"]++\d++(?:[.,]\d++)?(?:e[-+]?\d+)?[ \t,;"]++[A-GNX][^\s|]*[ \t]*'
)


def find_tunes(
    data: bytes | str, source: str = "", format_name: str | None = None, whole: bool = False
) -> Iterator[Tune]:
    """The tunes in the content of the file named `source`. A fault in the file as a whole raises at once.

    `whole` asks for all of a performance, and not for one chorus.
    """
    if format_name not in (None, *INPUT_FORMATS):
        raise JazzError(f"there is no input format {quoted(format_name)}: choose from {', '.join(INPUT_FORMATS)}")
    name = PurePath(source)
    stem = name.stem if name.suffix else ""
    if format_name == "midi" or (format_name is None and _is_midi(data, name.suffix.lower())):
        from jazzhmm.readers.midi import find

        with located(source):
            yield from find(data if isinstance(data, bytes) else data.encode(errors="replace"), source, stem, whole)
        return
    if isinstance(data, bytes) and data.startswith(_ZIP):
        from jazzhmm.readers.musicxml.document import unzipped

        with located(source):
            data = unzipped(data)
    if isinstance(data, bytes) and data.startswith(_XML):
        from jazzhmm.readers.musicxml.document import decoded

        data = decoded(data, source)
    text = decode(data, source) if isinstance(data, bytes) else data
    with located(source):
        if not text or text.isspace():
            raise ChartError("no chords to analyse")
        format_name = format_name or format_of(text, name.suffix.lower())
        reader = import_module(f"jazzhmm.readers.{_MODULES.get(format_name, format_name)}")
        yield from reader.find(text, source, stem)


def _is_midi(data: bytes | str, ending: str) -> bool:
    """By its ending, or by how it starts: bare, or wrapped as a Windows .rmi file is."""
    if ENDINGS.get(ending) == "midi":
        return True
    return isinstance(data, bytes) and (data.startswith(b"MThd\0") or data.startswith(b"RMID", 8))


def is_typed(text: str) -> bool:
    """Whether a text is read as typed charts where no file's ending says otherwise."""
    try:
        return format_of(text) == "text"
    except ChartError:
        return False


def format_of(text: str, ending: str = "") -> str:
    """By a sure sign in the text, or else the file's ending, or else what the text looks most like."""
    head = text[:_SNIFFED]
    if head.startswith(("{\\rtf", "%PDF")):
        raise ChartError("not a chord chart but a formatted document: save it as plain text")
    if ending == ".tunes":  # as typed rows, its keys and entries would be taken for chords
        raise ChartError("not a chord chart but a corpus: give it to --corpus, or to jazzhmm.load_corpus")
    for name, sign in _SIGNS:
        if re.search(sign, head):
            return name
    if LINK.search(text):
        return "ireal"
    if ENDINGS.get(ending, "text") != "text":
        return ENDINGS[ending]
    if re.match(r"(?i)\s*<(?:\?xml|!doctype|html)", head):
        raise ChartError("not a chord chart: it holds no MusicXML score and no iReal Pro link")
    if re.search(rf"(?m)^{_LAB_ROW}$", head) and not re.search(r"(?i)\||\A.*\b(?:bar|measure|beat)\b", head):
        return "lab"
    return "chordpro" if has_chords_in_brackets(head) else "text"
