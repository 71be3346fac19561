"""From the tones of a chord to its quality and extensions, and from those to a typed spelling.

A tone is a degree of the major scale on the root, so `7` is the major seventh and `b7` the minor one.
"""

from collections.abc import Iterable

from jazzhmm.music.pitch import fifths
from jazzhmm.music.qualities import SUFFIXES

Kind = tuple[str, tuple[str, ...]]  # a quality and its extensions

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
_IMPLIED = {"halfdim7": "b5", "7b5": "b5", "dim": "b5", "dim7": "b5", "sus": "4", "sus7": "4", "power": "no3"}
_TRIADS = {
    "": "3 5", "maj": "3 5", "min": "b3 5", "minmaj": "b3 5", "dim": "b3 b5", "hdim": "b3 b5 b7", "aug": "3 #5",
    "sus": "4 5",
}  # fmt: skip
_SEVENTHS = {"maj": "7", "minmaj": "7", "dim": "bb7"}
_ODD_SHORTHANDS = {"1": "", "5": "5", "2": "2 5", "4": "4 5", "sus2": "2 5", "sus4": "4 5"}
_BY_SEMITONE = ("1", "b9", "9", "b3", "3", "11", "#11", "5", "b13", "13", "b7", "7")
_COLOURS = ("b5", "#5", "2", "4", "#4", "b6", "6", "b9", "9", "#9", "11", "#11", "b13", "13")


def shorthand(name: str) -> set[str]:
    """The tones of one of Harte's shorthands. Of a ninth, eleventh and thirteenth, only the named one is kept."""
    if name in _ODD_SHORTHANDS:
        return set(_ODD_SHORTHANDS[name].split())
    triad = name.rstrip("0123456789")
    number = name.removeprefix(triad)
    seventh = _SEVENTHS.get(triad, "b7") if number in ("7", "9", "11", "13") else ""
    return {*_TRIADS[triad].split(), seventh, number if number != "7" else ""} - {""}


def steps(tone: str) -> int:
    """How many fifths above the root a tone lies."""
    number = tone.lstrip("b#")
    return fifths("CDEFGAB"[(int(number) - 1) % 7] + tone.removesuffix(number))


def named(triad: str, seventh: str, tones: Iterable[str]) -> Kind:
    """The quality of a triad with the seventh `bb7`, `b7`, `7` or none, and its other tones from low to high."""
    quality = "dim7" if seventh == "bb7" else _QUALITIES[triad][("", "b7", "7").index(seventh)]
    implied = "#5" if triad == "aug" else _IMPLIED.get(quality)
    extensions = [tone for tone in tones if tone not in ("5", "7", "b7", implied)]
    if seventh == "7" and not quality.endswith("maj7"):
        extensions.append("maj7")
    elif seventh == "b7" and quality == "power":
        extensions.append("b7")
    return quality, tuple(sorted({*extensions}, key=lambda tone: (int(tone.lstrip("b#majnolt") or 99), tone)))


def from_tones(given: Iterable[str]) -> Kind:
    """What a set of tones above a root adds up to."""
    known = (*_COLOURS, "bb7")
    tones = {tone if tone in known else _BY_SEMITONE[7 * steps(tone) % 12] for tone in given}
    if "3" in tones:
        triad = "aug" if "#5" in tones else "b5" if "b5" in tones else "maj"
        tones |= {"#9"} if "b3" in tones else set()
    elif "b3" in tones:
        triad = "dim" if "b5" in tones else "min"
    else:
        triad = "sus" if tones & {"2", "4", "11"} else "power"
    seventh = "b7" if "b7" in tones else "7" if "7" in tones else ""
    if triad == "dim" and ("bb7" in tones or ("6" in tones and seventh != "b7")):
        seventh = "bb7"
        tones.discard("6")
    elif "bb7" in tones:
        tones.add("6")
    rest = ["maj7"] * (seventh == "bb7" and "7" in tones) + ["no5"] * tones.isdisjoint(("5", "b5", "#5"))
    return named(triad, seventh, [tone for tone in _COLOURS if tone in tones] + rest)


def suffix(quality: str, extensions: Iterable[str]) -> str:
    """What follows the root in the typed spelling of a chord."""
    text, rest = SUFFIXES[quality], list(extensions)

    def has(tone: str) -> bool:
        return tone in rest and rest.pop(rest.index(tone)) == tone

    if quality in ("sus", "sus7") and has("2"):
        text = text.replace("4", "2")
    if quality in ("sus", "power") and has("maj7"):
        text = "maj7" + (text if quality == "sus" else "(no3)")
    elif quality == "power" and has("b7"):
        text = "7(no3)"
    elif quality == "power" and rest:
        text, rest = "", ["no3", *rest]
    if "7" in text and quality != "dim7":
        text = text.replace("7", next(filter(has, ("13", "11", "9")), "7"))
    elif quality in ("maj", "min") and has("6"):
        text += "6/9" if has("9") else "6"
    altered = "".join(tone for tone in rest if tone[0] in "b#" or tone == "alt")
    if text[-1:].isdigit():
        text, rest = text + altered, [tone for tone in rest if tone[0] not in "b#" and tone != "alt"]
    rest = ["add" + tone if tone.isdigit() else tone for tone in rest]
    bare = not rest or (not text and len(rest) == 1 and rest[0].startswith("add"))
    return text + ("".join(rest) if bare else f"({','.join(rest)})")
