"""Chord symbols: `Dm7`, `B♭Δ7♯11` or `G7(b9)/B` as people type them, and the same in the other dialects.

The dialects are `typed`, `german` (typed, but B is B flat), `ireal`, `humdrum` and `harte`.
"""

import re
from dataclasses import replace
from functools import cache, lru_cache
from unicodedata import normalize

from lark import Lark, Token, UnexpectedInput

from jazzhmm.errors import SymbolError, quoted, suggestion
from jazzhmm.music.chords import NO_CHORD, Chord
from jazzhmm.music.pitch import pitch_class, shifted
from jazzhmm.music.qualities import SUFFIXES
from jazzhmm.readers.marks import from_harte, from_marks
from jazzhmm.readers.tones import Kind, steps, suffix

_MAX_LENGTH = 60
_TO_ASCII = str.maketrans(
    dict(zip("♭♯Δ∆△▵▲𝚫°º˚øØ∅⌀–−—‐‑[]", "b#^^^^^^ooohhhh-----()", strict=True))
    | {"𝄫": "bb", "𝄪": "##", " ": "", "\xa0": "", "\ufe0f": "", "\ufe0e": ""}
)
_NO_CHORDS = {"ireal": ("n",), "humdrum": ("r",), "harte": ("N", "X")}
_COMMON = (*SUFFIXES.values(), "6", "m6", "6/9", "9", "m9", "maj9", "m11", "13", "7b9", "7#9", "7#11", "7alt", "add9")


@cache
def _parser(rule: str) -> Lark:
    return Lark.open("symbols.lark", rel_to=__file__, parser="lalr", start=rule)


def read_chord(symbol: str, dialect: str = "typed", shift: int = 0) -> Chord:
    """The chord that a symbol names, moved up by `shift` fifths."""
    if chord := chord_or_none(symbol, dialect, shift):
        return chord
    hint = "" if dialect == "harte" else _hint(symbol)
    raise SymbolError(f"{quoted(symbol)} is not a chord{hint}", symbol=symbol, suggests=bool(hint))


def is_chord(word: str) -> bool:
    return chord_or_none(word) is not None


def spelt(root: str, kind: Kind, bass: str = "", written: str = "") -> Chord:
    """The chord on a named root, with its typed spelling."""
    symbol = root + suffix(*kind) + (bass and f"/{bass}")
    quality, extensions = kind
    lowest = pitch_class(bass) if bass else None
    return Chord(symbol, pitch_class(root), quality, lowest, extensions, "" if written == symbol else written)


@lru_cache(maxsize=8192)
def chord_or_none(symbol: str, dialect: str = "typed", shift: int = 0) -> Chord | None:
    if len(symbol) > _MAX_LENGTH or symbol.count("(") != symbol.count(")"):
        return None
    text = normalize("NFKC", symbol.translate(_TO_ASCII)).translate(_TO_ASCII)
    text = text.replace("flat", "b").replace("sharp", "#")
    text = re.sub(r"(?<=[\d(])dim(?=[59])", "b", text)  # C7dim5
    if text in _NO_CHORDS.get(dialect, ()):
        return replace(NO_CHORD, written=symbol)
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1]
    if re.sub("[./]", "", text.upper()) in ("NC", "NOCHORD", "TACET"):
        return NO_CHORD
    if not re.match("[A-Ha-g]", text):
        return None
    typed = dialect in ("typed", "german")
    rule = dialect if not typed else "harte" if ":" in text else "typed"
    try:
        note, *marks = _parser(rule).parse(text).scan_values(lambda token: isinstance(token, Token))
    except UnexpectedInput:
        return None
    under = marks.pop()[1:] if marks and marks[-1].type.endswith("BASS") else ""
    kind = from_harte(marks, ":" in text) if rule == "harte" else from_marks(marks)
    if kind is None:
        return None
    root = _note(note, dialect)
    bass = under and (shifted(root, steps(under)) if rule == "harte" else _note(under, dialect))
    as_typed = (root[1:], bass[1:]) == (note[1:], under[1:]) and "H" not in (note[0], under[:1])
    if rule == "typed" and as_typed and not shift and symbol[0] != "(":
        kept = symbol[0].upper() + symbol[1:]
        return Chord(kept, pitch_class(root), kind[0], pitch_class(bass) if bass else None, kind[1])
    return spelt(shifted(root, shift), kind, bass and shifted(bass, shift), symbol)


def _note(name: str, dialect: str) -> str:
    """A note by its English name."""
    if name == "B" and dialect == "german":
        return "Bb"
    accidental = {"is": "#", "es": "b", "s": "b", "♮": "", "n": ""}.get(name[1:], name[1:])
    return name[0].upper().replace("H", "B") + accidental.lower().replace("-", "b")


def _hint(symbol: str) -> str:
    """The common chord that a mistyped one is closest to."""
    match = re.fullmatch(r"([A-H][#bB♯♭]?|[a-g][#b]?(?=.*\d))(.*?)(/[A-G][#b]?)?", symbol[:_MAX_LENGTH])
    if not match:
        return ""
    root, _, bass = match.groups("")
    return suggestion(symbol, [root.capitalize() + ending + bass for ending in _COMMON])
