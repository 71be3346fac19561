"""Headers such as `Key = F`, and what a line of prose above the chords may say of the meter and the key."""

import re
from contextlib import suppress

from jazzhmm.errors import ChartError, Span
from jazzhmm.music.key import Key, read_key, read_signature
from jazzhmm.readers.bars import time_signature
from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.corrections import read_corrections
from jazzhmm.readers.credits import joined, year_in
from jazzhmm.readers.note_names import LETTERS, SYLLABLES, in_letters

_KEY_NAMES = "key|concert key|tonality|tonart|tom|tono|ton|tonalit[éeà]|tonalidade?"
_METER_NAMES = "time ?_?sig.*|time|meter|metre|beats.*|takt(art)?|compasso|compás|mesure|metro"
_NAMES = {
    "title": "title|song|tune|titel|titre|t[ií]tulo|titolo",
    "signature": ".*key ?_?sig.*",
    "key": _KEY_NAMES,
    "meter": _METER_NAMES,
    "corrections": "correct(ions?)?",
    "composer": "compos.*|music|music by|by|written by|author|autore?|komponist",
    "year": "year",
    "style": "style|feel|groove|genre|stil|stile|estilo",
    "form": "forma?|structure|order|estrutura|estructura|struttura|ablauf",
    "inventory": "chords used|tuning",
    "tempo": "tempo|bpm",
    "note": "notes?|comments?|subject",
    "other": "(original|written|sounding) key|transpos.*|capo|artist|.*by|album|bars|instrument|source",
    "mail": "from|to|cc|date|sent",
}
_HEADER = re.compile(r"([^\W\d][\w .]{0,30}?)\s*[:=][\s,;]*(.*)")
_NEXT_HEADER = re.compile(
    rf"(?i)(?<=[\s,;|])(?=(?:{_KEY_NAMES}|time|meter|metre|tempo|style|form)\b[a-z .]{{0,12}}[:=])"
)
_DASHED = re.compile(r"(?i)^((?:concert )?key(?=\W+[a-h][#b♯♭]?(?:m|maj|min)?\b)|(?:time|meter|tempo)(?=\W+\d)) ?[-–—]")
_METER = re.compile(r"(?<![\w/])\d{1,2}/(?:[248]|16)(?![\w/])")
_KEY = re.compile(r"(?i)([a-h](?:[#♯]|[b♭])?)(maj|min|mi|m|-)?")
_MAX_LENGTH = 1000


def headers(line: str) -> list[tuple[str, str]]:
    """What each header on a line sets, with its value. Empty unless the line is one of headers that we know."""
    if len(line) > _MAX_LENGTH or not re.search("[:=–—-]", line):
        return []
    found = []
    for piece in _NEXT_HEADER.split(_DASHED.sub(r"\1:", line)):
        if piece := piece.strip(",; \t").removesuffix(" |").rstrip(" -–—·•"):
            match = _HEADER.fullmatch(piece)
            name = match and next((k for k, names in _NAMES.items() if re.fullmatch(names, match[1].lower())), "")
            if match and name:
                found.append((name, match[2]))
            elif not found and "|" not in piece.strip("| "):  # a title or a style, then headers
                found.append(("prose", piece.strip("| ")))
            else:
                return []
    return found if any(name != "prose" for name, _ in found) else []


def named_key(text: str, whole: bool = True) -> str:
    """The key that a text names, or starts with, in a spelling that `read_key` takes: `Ebm` for `Mi bemol menor`."""
    words = text.replace("(", " ").replace(")", " ").replace(",", " ").rstrip(".").split()
    for count in [len(words)] if whole else range(min(len(words), 3), 0, -1):
        name = "".join(words[:count])
        for system in (SYLLABLES, LETTERS):
            symbol = _in_english(in_letters(name, system))
            if match := _KEY.fullmatch(symbol):
                root = match[1].capitalize() if match[2] or match[1][0].isupper() else match[1]
                return root + (match[2] or "").replace("MI", "mi").replace("MA", "ma")
    return ""


def _in_english(symbol: str) -> str:
    symbol = re.sub(r"(?<=^[A-G])is", "#", re.sub(r"(?<=^[A-G])e?s(?!us)", "b", symbol))
    return re.sub("^[Hh]", "B", symbol)


def key_of(value: str) -> Key:
    """The key in a header. A mode such as `D dorian` is none."""
    is_mode = re.search(r"(?i)ian\b", value)
    return read_key(value if is_mode else named_key(value, whole=False) or value)


def declare(builder: ChartBuilder, name: str, value: str, span: Span | None = None) -> None:
    """Apply a header. The first key stands; a meter holds from here on."""
    if name == "prose":
        declare_from_prose(builder, value)
    elif name == "corrections":
        builder.corrections += read_corrections(value)
    elif name == "meter" and value and not re.fullmatch(r"\d+:\d\d.*", value):  # the latter is a running time
        meter = _METER.search(value)
        builder.meter = time_signature(meter[0] if meter else value)
    elif name in ("key", "signature") and value and not builder.key:
        try:
            if name == "key":
                builder.key = key_of(value)
            elif count := re.fullmatch(r"(?i)([0-7]) (flat|sharp)s?", value):
                builder.signature = int(count[1]) * (-1 if count[2].lower() == "flat" else 1)
            else:
                builder.signature = read_signature(named_key(value, whole=False) or value)
        except ChartError as error:
            builder.warn(f"{error}, so it is ignored", span)
    elif name == "composer":
        builder.composer = joined([builder.composer, value])
    elif name == "style":
        builder.style = builder.style or joined(value)
    elif name == "year":
        builder.year = year_in(value)
    if name in ("key", "style", "tempo", "title"):
        _declare_meter(builder, value)


def declare_from_prose(builder: ChartBuilder, line: str, is_title: bool = False) -> bool:
    """Take what prose says in `Waltz in 3/4`, `Key of F` or `by Jo Bloggs`. True if the line says nothing else."""
    line = line[:_MAX_LENGTH].strip()
    _declare_meter(builder, line)
    credit = re.fullmatch(r"\(?(?i:(?:music |composed |written )?by) ([A-Z][^()]{1,60})\)?", line)
    if credit and not is_title:
        declare(builder, "composer", credit[1].strip())
        return True
    key = re.search(r"(?i)\b(?:key(?: of| is)?|tonalité de|tom de|tono de) (.*)", line)
    if key and (name := named_key(key[1], whole=False)) and name[0].isupper():
        declare(builder, "key", key[1])
        return key.start() < 2
    if len(line) > 5 and named_key(line):
        declare(builder, "key", line)
        return True
    if not is_title and (listed := _listed_key(line)):
        declare(builder, "key", listed)
    return False


def _listed_key(line: str) -> str:
    """The one key among the parts of a line such as `Gm, medium swing`. A bare letter is none."""
    parts = re.split(r"[,;·•]| [-–—] ", line)
    keys = [name for name in map(named_key, parts) if len(name) > 1 and name[0].isupper()]
    return keys[0] if len(keys) == 1 else ""


def hinted_key(line: str) -> Key | None:
    """The key in `Blues in F` or `Misty (Eb)`. It is enough to count numerals from, but is not declared."""
    for match in re.finditer(r"(?:\b(?i:in|en|em)\s|\()(?=([A-Z].{0,20}))", line[:_MAX_LENGTH]):
        if name := named_key(match[1].replace(":", " "), whole=False):
            return read_key(name)
    return None


def _declare_meter(builder: ChartBuilder, text: str) -> None:
    if meter := _METER.search(text):
        with suppress(ChartError):
            builder.meter = time_signature(meter[0])
