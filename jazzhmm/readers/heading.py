"""Headers such as `Key = F`, and what a line of prose above the chords may say of the meter and the key."""

import re
from contextlib import suppress

from jazzhmm.errors import ChartError
from jazzhmm.music.key import read_key, read_signature
from jazzhmm.readers.bars import time_signature
from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.corrections import read_corrections

_HEADER = re.compile(r"([^\W\d][\w .]{0,30}?)\s*[:=][\s,;]*(.*)")
_NEXT_HEADER = re.compile(r"(?i)(?<=[\s,;|])(?=(?:key|time|meter|metre|tempo|style)\b[a-z .]{0,12}[:=])")
_DASHED = re.compile(r"(?i)^((?:concert )?key(?=\W+[a-h][#b♯♭]?(?:m|maj|min)?\b)|(?:time|meter|tempo)(?=\W+\d)) ?[-–—]")
_METER = re.compile(r"(?<![\w/])\d{1,2}/(?:[248]|16)(?![\w/])")
_KEY = re.compile(r"(?i)[a-h](?:[#♯b♭]|[ -]?flat|[ -]?sharp)?(?: ?(?:major|minor|maj|min|mi|m)\b|-(?!\S))?(?!\w)")
_MAX_LENGTH = 1000

_NAMES = {
    "title": "title|song|tune",
    "signature": ".*key ?_?sig.*",
    "key": "key|concert key|tonality|tonart|tom|tonalit[éeà]",
    "meter": "time ?_?sig.*|time|meter|metre|beats.*",
    "corrections": "correct(ions?)?",
    "other": ".*key.*|form|structure|transpos.*|capo|tuning|compos.*|artist|author|.*by|album|style|tempo|bars|notes?"
    "|chords used|instrument|source",
}


def headers(line: str) -> list[tuple[str, str]]:
    """What each header on a line sets, with its value. Empty unless the line is one of headers that we know."""
    found = []
    for piece in _NEXT_HEADER.split(_DASHED.sub(r"\1:", line) if len(line) < _MAX_LENGTH else ""):
        if piece := piece.strip(",; \t").removesuffix(" |").rstrip():
            match = _HEADER.fullmatch(piece)
            name = match and next((k for k, names in _NAMES.items() if re.fullmatch(names, match[1].lower())), "")
            if match and name:
                found.append((name, match[2]))
            elif not found and "|" not in piece:  # a title or a style, then headers
                found.append(("prose", piece))
            else:
                return []
    return found if any(name != "prose" for name, _ in found) else []


def declare(builder: ChartBuilder, name: str, value: str) -> None:
    """Apply a header. The first key stands; a meter holds from here on."""
    if name == "prose":
        declare_from_prose(builder, value)
    elif name == "corrections":
        builder.corrections += read_corrections(value)
    elif name == "meter" and value and not re.fullmatch(r"\d+:\d\d", value):  # the latter is a running time
        meter = _METER.search(value)
        builder.meter = time_signature(meter[0] if meter else value)
    elif name in ("key", "signature") and value and not builder.key:
        match = _KEY.match(value)
        spelling = match[0].replace("H", "B") if match and not re.search("(?i)ian\\b", value) else value
        if spelling[1:2] == "B":  # a flat, typed as a capital
            spelling = spelling.capitalize()
        try:
            if name == "key":
                builder.key = read_key(spelling)
            else:
                builder.signature = read_signature(spelling)
        except ChartError as error:
            builder.warn(f"{error}, so it is ignored")


def declare_from_prose(builder: ChartBuilder, line: str) -> bool:
    """Take a meter or a key from prose such as `Waltz in 3/4` or `Key of F`. True if the line says nothing else."""
    line = line[:_MAX_LENGTH]
    if meter := _METER.search(line):
        with suppress(ChartError):
            builder.meter = time_signature(meter[0])
    if key := re.search(r"(?i)\bkey (?:of )?(?=[a-h](?:[#b♯♭]?m?\b))(.*)|^([A-G][#b♯♭]? m(?:aj|in)or)$", line):
        declare(builder, "key", key[1] or key[2])
    return bool(key and not key.start())
