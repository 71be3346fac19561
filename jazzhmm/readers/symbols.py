"""Chord symbols as people type them: `Dm7`, `D-7`, `B♭Δ7♯11`, `G7(b9)/B`, `N.C.`."""

from functools import cache, lru_cache
from itertools import pairwise
from unicodedata import normalize

from lark import Lark, Token, UnexpectedInput

from jazzhmm.errors import ChartError, quoted
from jazzhmm.music.chords import NO_CHORD, Chord
from jazzhmm.music.pitch import pitch_class

_MAX_LENGTH = 40
_TO_ASCII = str.maketrans("♭♯Δ∆△°º˚øØ–−—", "b#^^^ooohh---", " ")

# The quality that each triad makes with no seventh, a minor seventh and a major seventh.
_QUALITIES = {
    "maj": ("maj", "dom7", "maj7"),
    "min": ("min", "min7", "minmaj7"),
    "dim": ("dim", "halfdim7", "dim"),
    "aug": ("aug", "aug7", "augmaj7"),
    "b5": ("maj", "7b5", "maj7"),
    "sus": ("sus", "sus7", "sus"),
    "power": ("power", "power", "power"),
}
_NO_SEVENTH, _MINOR_SEVENTH, _MAJOR_SEVENTH = range(3)

# A symbol has at most one mark from each of these groups.
_EXCLUSIVE = {"MINOR": "third", "DIM": "third", "HALFDIM": "third", "MAJOR": "major", "AUG": "fifth", "SUS": "sus"}


@cache
def _parser() -> Lark:
    return Lark.open("symbols.lark", rel_to=__file__, parser="lalr")


@lru_cache(maxsize=4096)
def read_chord(symbol: str) -> Chord:
    """The chord that a symbol names."""
    if symbol.upper().replace(".", "") == "NC":
        return NO_CHORD
    refusal = ChartError(f"{quoted(symbol)} is not a chord")
    if len(symbol) > _MAX_LENGTH or symbol.count("(") != symbol.count(")"):
        raise refusal
    try:
        tree = _parser().parse(normalize("NFKC", symbol.translate(_TO_ASCII)))
    except UnexpectedInput:
        raise refusal from None
    note, *marks = tree.scan_values(lambda token: isinstance(token, Token))
    bass = pitch_class(marks.pop()[1:]) if marks and marks[-1].type == "BASS" else None
    kinds = [_EXCLUSIVE[mark.type] for mark in marks if mark.type in _EXCLUSIVE]
    if len(set(kinds)) < len(kinds) or any(mark == after for mark, after in pairwise(marks)):
        raise refusal
    quality, extensions = _quality(marks)
    return Chord(symbol[0].upper() + symbol[1:], pitch_class(note), quality, bass, extensions)


def is_chord(word: str) -> bool:
    try:
        read_chord(word)
    except ChartError:
        return False
    return True


def _tones(marks: list[Token]) -> tuple[list[str], list[str]]:
    """The numbers that stack the chord up (`9` in C9), and the tones that only colour it (`9` in C(9))."""
    stacked: list[str] = []
    added: list[str] = []
    before = None
    for mark in marks:
        if mark.type == "NUMBER":
            numbers = ["6", "9"] if mark[0] == "6" and mark[-1] == "9" else [str(mark)]
            if stacked or (before == "OPEN" and mark != "7"):
                added += numbers
            else:
                stacked, added = numbers[:1], added + numbers[1:]
        elif mark.type == "ALTERED":
            added.append(mark.replace("-", "b").replace("+", "#"))
        elif mark.type == "ADD":
            added.append(mark[3:])
        elif mark.type == "OMIT":
            added.append("no" + mark.lower().removeprefix("omit").removeprefix("no"))
        elif mark.type == "ALT":
            added.append("alt")
        elif mark.type == "SUS" and "2" in mark:
            added.append("2")
        before = mark.type
    return stacked, added


def _quality(marks: list[Token]) -> tuple[str, tuple[str, ...]]:
    kinds = {mark.type for mark in marks}
    stacked, added = _tones(marks)
    tones = dict.fromkeys(stacked + added)
    if "AUG" in kinds:
        tones["#5"] = None

    if {"7", "9", "11", "13"} & {*stacked} or "7" in added or ("TRIANGLE" in kinds and not stacked):
        seventh = _MAJOR_SEVENTH if kinds & {"MAJOR", "TRIANGLE"} else _MINOR_SEVENTH
    else:
        seventh = _MINOR_SEVENTH if kinds & {"HALFDIM", "ALT"} or "b7" in tones else _NO_SEVENTH

    if kinds & {"DIM", "HALFDIM"} or ("MINOR" in kinds and "b5" in tones):
        triad, implied = "dim", "b5"
    elif "SUS" in kinds or (stacked in (["2"], ["4"]) and not kinds & {"MINOR", "MAJOR"}):
        triad, implied = "sus", "4"
    elif "no3" in tones or (stacked == ["5"] and kinds == {"NUMBER"}):
        triad, implied = "power", "no3"
    elif "MINOR" in kinds:
        triad, implied = "min", ""
    elif "#5" in tones:
        triad, implied = "aug", "#5"
    elif "b5" in tones:
        triad, implied = "b5", "b5" if seventh == _MINOR_SEVENTH else ""
    else:
        triad, implied = "maj", ""

    quality = _QUALITIES[triad][seventh]
    if "DIM" in kinds and (seventh == _MINOR_SEVENTH or ("7" in stacked and "7" in added)):
        quality = "dim7"
    if seventh == _MAJOR_SEVENTH and not quality.endswith("maj7"):
        tones["maj7"] = None
    return quality, tuple(tone for tone in tones if tone not in ("5", "7", "b7", implied))
