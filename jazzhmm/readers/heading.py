"""What stands above a typed chart's chords: a title, a composer, a meter, and headers such as `Key = F`.

A line that may be chords is never taken for any of these, so that a mistake in it is reported, not lost.
"""

import re
from dataclasses import dataclass

from jazzhmm.readers.bars import read_meter, words
from jazzhmm.readers.symbols import is_chord

_HEADER = re.compile(r"([^\W\d][\w .]{0,30}?)\s*[:=]\s*([^|]*)")
_NEXT_HEADER = re.compile(r"(?<=[\s,;])(?=(?:key|time|meter|metre|tempo)\b[a-z .]{0,12}[:=])", re.IGNORECASE)
_METER = re.compile(r"(?<![\w/])\d{1,2}/[248](?![\w/])")
_CHORD_LIKE = re.compile(r"[A-H](?:[#b♯♭:]|[\w+-]*\d).*|[%/]")
_MAX_LENGTH = 1000

# Headers whose values may look like chords.
_NOT_CHORDS = re.compile(r"title|form|transpos.*|capo|tuning|.*key.*")
_METER_NAME = re.compile(r"time.*|meter|metre|beats.*")


@dataclass
class Heading:
    title: str = ""
    beats_per_bar: int = 4

    def take(self, line: str) -> bool:
        """Read a line as part of the heading, unless it may be chords."""
        if "|" in line or len(line) > _MAX_LENGTH:
            return False
        return all(self._take(part) for piece in _NEXT_HEADER.split(line) if (part := piece.strip(",; \t")))

    def _take(self, text: str) -> bool:
        if header := _header(text):
            name, value = header
            if name == "title":
                self.title = value
            elif _METER_NAME.fullmatch(name):
                self.beats_per_bar = 4 if value in ("C", "c") else read_meter(value)
            else:
                return bool(_NOT_CHORDS.fullmatch(name)) or _share_of_chords(value) < 0.5
            return True
        share = _share_of_chords(text)
        if share >= 0.5 or (share and self.title):  # only a title, such as C Jam Blues, may name a chord
            return False
        if meter := _METER.search(text):
            self.beats_per_bar = read_meter(meter[0])
        if not self.title and not _METER.fullmatch(text) and text.strip("-=_*"):
            self.title = text
        return True


def advice(line: str, first: bool) -> str:
    """What to add to the error for a line that was read as chords, if it may have been meant otherwise."""
    if _header(line):
        return "; a file has one tune, whose headers stand above its chords and hold none"
    return '; if this line is a title, start it with "Title:"' if first and "|" not in line else ""


def _header(text: str) -> tuple[str, str] | None:
    match = _HEADER.fullmatch(text)
    return (match[1].lower(), match[2]) if match and not is_chord(match[1].split()[0]) else None


def _share_of_chords(text: str) -> float:
    """How many of the words are chords or beat marks, or start like a chord and may be a misspelt one."""
    found = words(re.sub(r"[][(){}]", " ", text))
    return sum(is_chord(word) or bool(_CHORD_LIKE.fullmatch(word)) for word in found) / (len(found) or 1)
