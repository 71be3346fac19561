"""What the marks after a chord's root add up to, such as the `m`, `7` and `b5` of Cm7b5."""

from itertools import pairwise

from lark import Token

from jazzhmm.music.tones import Kind, from_tones, from_triad, major_triad, shorthand

# A symbol has at most one mark from each of these groups.
_EXCLUSIVE = {
    "MINOR": "third", "DIM": "third", "HALFDIM": "third", "DOMINANT": "third", "MAJOR": "major", "AUG": "fifth",
    "SUS": "sus",
}  # fmt: skip
_MAJOR = {"MAJOR", "TRIANGLE"}
_ADDS = {"ALT": "alt", "AUG": "#5", "PEDAL": "no5"}
_SYNONYMS = {"b10": "#9", "#2": "#9", "b2": "b9"}


def from_marks(marks: list[Token]) -> Kind | None:
    """The quality and extensions, or None if the marks contradict each other."""
    if not _consistent(marks):
        return None
    types = {mark.type for mark in marks}
    stacked, added = _tones(marks)
    tones = {*stacked, *added}
    seventh = _seventh(types, stacked, added)
    if "DIM" in types and seventh == "b7":
        seventh = "bb7"
    elif "DIM" in types and seventh == "7" and "7" in stacked and ("7" in added or "MAJOR_SEVENTH" in types):
        seventh = "bb7"  # Cdim7(maj7) has both sevenths
        tones.add("maj7")
    return from_triad(_triad(marks, types, stacked, tones), seventh, tones)


def _consistent(marks: list[Token]) -> bool:
    """Whether no mark excludes or repeats another, and no bracket or slash is left with nothing after it."""
    groups = [_EXCLUSIVE[mark.type] for mark in marks if mark.type in _EXCLUSIVE]
    if len(set(groups)) < len(groups):
        return False
    if any(mark == after for mark, after in pairwise(marks)):
        return False
    return not marks or marks[-1].type != "OPEN"


def _seventh(types: set[str], stacked: list[str], added: list[str]) -> str:
    """`7`, `b7` or none."""
    if "MAJOR_SEVENTH" in types:
        return "7"
    numbered = "7" in added or any(number in ("7", "9", "11", "13") for number in stacked)
    if numbered or ("TRIANGLE" in types and not stacked):
        return "7" if types & _MAJOR else "b7"
    if types & {"HALFDIM", "ALT", "DOMINANT"} or "b7" in added:
        return "b7"
    return ""


def _triad(marks: list[Token], types: set[str], stacked: list[str], tones: set[str]) -> str:
    minor = "MINOR" in types
    if types & {"DIM", "HALFDIM"} or (minor and "b5" in tones):
        return "dim"
    if "SUS" in types or any(mark.lower().startswith("phryg") for mark in marks):
        return "sus"
    if (stacked == ["2"] or "4" in marks) and not minor and not types & _MAJOR:  # C2, C4 and C7/4
        return "sus"
    bare_fifth = stacked == ["5"] and types.isdisjoint(_EXCLUSIVE) and tones.isdisjoint(("b5", "#5"))
    if bare_fifth or "no3" in tones or "PEDAL" in types:
        return "power"
    return "min" if minor else major_triad(tones)


def _tones(marks: list[Token]) -> tuple[list[str], list[str]]:
    """The numbers that stack the chord up (`9` in C9), and the tones that only colour it (`9` in C(9))."""
    stacked: list[str] = []
    added: list[str] = []
    before = None
    for mark in marks:
        if mark.type == "NUMBER":
            numbers = ["6", "9"] if mark[0] == "6" and mark[-1] == "9" else [mark.rstrip("m")]
            if stacked or (before == "OPEN" and mark != "7"):
                added += numbers
            else:
                stacked, added = numbers[:1], added + numbers[1:]
        elif mark.type in ("ALTERED", "FLAT_FIVE"):
            accidental = "#" if "#" in mark or "+" in mark else "b"
            tone = accidental + mark.strip("bB#+-")
            added.append(_SYNONYMS.get(tone, tone))
        elif mark.type == "ADD":
            added.append(mark.lower().removeprefix("add").lstrip("♮"))
        elif mark.type == "OMIT":
            added.append("no" + mark.lower().removeprefix("omit").removeprefix("no").replace("root", "1"))
        elif mark.type == "MODE":
            added.append("#11" if mark[0] in "lL" else "b9")
        elif mark.type == "SUS" and "2" in mark:
            added.append("2")
        elif mark.type in _ADDS:
            added.append(_ADDS[mark.type])
        before = mark.type
    return stacked, added


def from_harte(marks: list[Token], has_colon: bool) -> Kind:
    """A shorthand, with the degrees in brackets added, or taken away where they have a star."""
    tones = set() if has_colon else shorthand("maj")
    for mark in marks:
        if mark.type == "SHORTHAND":
            tones = shorthand(mark)
        elif mark.startswith("*"):
            tones -= {"3", "b3"} if mark in ("*3", "*b3") else {mark[1:]}
        else:
            tones.add(mark.replace("s", "#"))
    return from_tones(tones)
