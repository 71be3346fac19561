"""Chord symbols: `Dm7`, `B♭Δ7♯11` or `G7(b9)/B` as people type them, and the same in the other dialects.

The dialects are `typed`, `german` (typed, but B is B flat), `ireal`, `humdrum` and `harte`.
"""

import re
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from lark import Lark, Token, UnexpectedInput

from jazzhmm.errors import SymbolError, quoted, suggestion
from jazzhmm.lalr import lalr_parser
from jazzhmm.music.chords import NO_CHORD, Chord
from jazzhmm.music.pitch import pitch_class, shifted
from jazzhmm.music.qualities import SUFFIXES
from jazzhmm.music.spelling import plain_symbol
from jazzhmm.music.tones import Kind, steps, suffix
from jazzhmm.readers.marks import from_harte, from_marks

_MAX_LENGTH = 60
_NO_CHORDS = {"ireal": ("n",), "humdrum": ("r",), "harte": ("N", "X")}
_ACCIDENTALS = {"is": "#", "es": "b", "s": "b", "♮": "", "n": ""}  # German endings, and naturals
_COMMON = (*SUFFIXES.values(), "6", "m6", "6/9", "9", "m9", "maj9", "m11", "13", "7b9", "7#9", "7#11", "7alt", "add9")


@cache
def _parser(rule: str) -> Lark:
    return lalr_parser(Path(__file__).with_name("symbols.lark"), start=rule)


def read_chord(symbol: str, dialect: str = "typed", shift: int = 0) -> Chord:
    """The chord that a symbol names, moved up by `shift` fifths."""
    if chord := chord_or_none(symbol, dialect, shift):
        return chord
    raise not_a_chord(symbol, dialect)


def not_a_chord(symbol: str, dialect: str = "typed") -> SymbolError:
    hint = "" if dialect == "harte" else chord_hint(symbol)
    return SymbolError(f"{quoted(symbol)} is not a chord{hint}", symbol=symbol, suggests=bool(hint))


def is_chord(word: str) -> bool:
    return chord_or_none(word) is not None


def spelt(root: str, kind: Kind, bass: str = "", written: str = "") -> Chord:
    """The chord on a named root, with its typed spelling. `written` is kept only if it differs from that."""
    symbol = root + suffix(*kind)
    if bass:
        symbol += f"/{bass}"
    return _chord(symbol, root, kind, bass, "" if written == symbol else written)


def _chord(symbol: str, root: str, kind: Kind, bass: str, written: str = "") -> Chord:
    return Chord(symbol, pitch_class(root), kind.quality, pitch_class(bass) if bass else None, kind.extensions, written)


@lru_cache(maxsize=8192)
def chord_or_none(symbol: str, dialect: str = "typed", shift: int = 0) -> Chord | None:
    """As `read_chord`, for callers that must tell chords from other words."""
    if len(symbol) > _MAX_LENGTH or symbol.count("(") != symbol.count(")") or symbol.startswith("flat"):
        return None
    text = re.sub(r"(?<=[\d(])dim(?=[59])", "b", plain_symbol(symbol))  # C7dim5
    if text in _NO_CHORDS.get(dialect, ()):
        return replace(NO_CHORD, written=symbol)
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1]
    if re.sub("[./]", "", text.upper()) in ("NC", "NOCHORD", "TACET"):
        return NO_CHORD

    rule = _start_rule(text, dialect)
    parts = _parse(text, rule)
    if parts is None:
        return None
    root = _note(parts.root, dialect)
    if not parts.bass:
        bass = ""
    elif rule == "harte":  # its bass is a tone of the chord
        bass = shifted(root, steps(parts.bass))
    else:
        bass = _note(parts.bass, dialect)

    # A typed symbol is kept as it is, unless it has to be transposed, put into English or taken out of brackets.
    english = _is_english(parts.root, root) and _is_english(parts.bass, bass)
    if rule == "typed" and english and not shift and symbol[0] != "(":
        return _chord(symbol[0].upper() + symbol[1:], root, parts.kind, bass)
    return spelt(shifted(root, shift), parts.kind, shifted(bass, shift) if bass else "", symbol)


class _Parts(NamedTuple):
    """A symbol taken apart. The root and any bass are still as its dialect writes them."""

    root: str
    kind: Kind
    bass: str


def _start_rule(text: str, dialect: str) -> str:
    """The rule of symbols.lark to parse by. Harte's labels may also be typed."""
    if dialect in ("typed", "german"):
        return "harte" if ":" in text else "typed"
    return dialect


def _parse(text: str, rule: str) -> _Parts | None:
    if not re.match("[A-Ha-g]", text):
        return None
    try:
        root, *marks = _parser(rule).parse(text).scan_values(lambda token: isinstance(token, Token))
    except UnexpectedInput:
        return None
    bass = ""
    if marks and marks[-1].type.endswith("BASS"):
        bass = marks.pop().removeprefix("/")
    kind = from_harte(marks, ":" in text) if rule == "harte" else from_marks(marks)
    return None if kind is None else _Parts(root, kind, bass)


def _note(name: str, dialect: str) -> str:
    """A note by its English name."""
    if name == "B" and dialect == "german":
        return "Bb"
    accidental = _ACCIDENTALS.get(name[1:], name[1:])
    return name[0].upper().replace("H", "B") + accidental.lower().replace("-", "b")


def _is_english(written: str, name: str) -> bool:
    """Whether a note was written by its English name, in either case."""
    return written[1:] == name[1:] and not written.startswith("H")


def chord_hint(symbol: str) -> str:
    """The common chord that a mistyped one is closest to."""
    match = re.fullmatch(r"([A-H][#bB♯♭]?|[a-g][#b]?(?=.*\d))(.*?)(/[A-G][#b]?)?", symbol[:_MAX_LENGTH])
    if not match:
        return ""
    root, _, bass = match.groups("")
    return suggestion(symbol, [root.capitalize() + ending + bass for ending in _COMMON])
