"""The tones of a chord, and the ways from tones to a name and back. All of it follows from the table of qualities.

A tone is a degree of the major scale on the root, so `7` is the major seventh and `b7` the minor one. A chord's
extensions are tones too, except for `maj7` (the tone `7`), `alt`, and those such as `no5` that take a tone away.

A shorthand is a name for a set of tones in Harte's syntax, such as `min7` or `sus4`. JAMS and MusicXML both give a
chord as a shorthand with some tones added and some left out.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from jazzhmm.music.pitch import accidentals, fifths
from jazzhmm.music.qualities import SUFFIXES, TABLE


class Kind(NamedTuple):
    """A chord without its root and bass."""

    quality: str
    extensions: tuple[str, ...]


class Decomposition(NamedTuple):
    """A chord as a shorthand, with the tones to add to it and those to leave out, from low to high."""

    shorthand: str
    added: tuple[str, ...]
    omitted: tuple[str, ...]


# 1. Single tones


def degree(tone: str) -> int:
    """A tone's number: 9 for `b9`."""
    return int(tone.lstrip("b#"))


@lru_cache(maxsize=256)
def steps(tone: str) -> int:
    """How many fifths above the root a tone lies."""
    note_over_c = "CDEFGAB"[(degree(tone) - 1) % 7] + tone.rstrip("0123456789")
    return fifths(note_over_c)


def tone_between(root: str, note: str) -> str:
    """The tone within the octave that a spelt note is over a root: `b7` for Bb over C."""
    sharps, place = divmod(fifths(note) - fifths(root) + 1, 7)
    return accidentals(sharps) + "4152637"[place]  # the degrees of a major scale, in fifths


def interval(tone: str) -> int:
    """How many semitones above the root a tone lies, within the octave."""
    return 7 * steps(tone) % 12


def low_to_high(tones: Iterable[str]) -> tuple[str, ...]:
    """Tones in order of degree. Those of one degree are in alphabetical order."""
    return tuple(sorted(tones, key=lambda tone: (degree(tone), tone)))


# 2. From a name to its tones

TONES = {quality.name: frozenset(quality.tones.split()) for quality in TABLE}
INTERVALS = {quality: frozenset({0, *map(interval, tones)}) for quality, tones in TONES.items()}  # with the root

# The letters of a shorthand stand for the tones of a quality. A number from 7 up adds a seventh, `b7` unless given.
_SHORTHAND_QUALITIES = {"": "maj", "minmaj": "min", "hdim": "halfdim7"}  # the others have their quality's name
_SHORTHAND_SEVENTHS = {"maj": "7", "minmaj": "7", "dim": "bb7"}
_ODD_SHORTHANDS = {"1": "", "5": "5", "2": "2 5", "4": "4 5", "sus2": "2 5", "sus4": "4 5"}

# Each of MusicXML's kinds as a shorthand. The last row is not in the standard, but old programs wrote it.
MUSICXML_KINDS = {
    "major": "maj", "minor": "min", "augmented": "aug", "diminished": "dim", "dominant": "7",
    "major-seventh": "maj7", "minor-seventh": "min7", "diminished-seventh": "dim7", "augmented-seventh": "aug7",
    "half-diminished": "hdim7", "major-minor": "minmaj7", "major-sixth": "maj6", "minor-sixth": "min6",
    "dominant-ninth": "9", "major-ninth": "maj9", "minor-ninth": "min9", "dominant-11th": "11",
    "major-11th": "maj11", "minor-11th": "min11", "dominant-13th": "13", "major-13th": "maj13",
    "minor-13th": "min13", "suspended-second": "sus2", "suspended-fourth": "sus4", "neapolitan": "maj",
    "italian": "7", "french": "7", "german": "7", "pedal": "1", "power": "5", "tristan": "hdim7", "other": "1",
    "": "maj", "dominant-seventh": "7", "minor-major": "minmaj7", "augmented-ninth": "aug9",
}  # fmt: skip

_EXTENSION_TONES = {"maj7": ("7",), "alt": ("b9", "#9", "#11", "b13")}


def shorthand(name: str) -> set[str]:
    """The tones of a shorthand. Of a ninth, eleventh and thirteenth, only the named one is kept."""
    if name in _ODD_SHORTHANDS:
        return set(_ODD_SHORTHANDS[name].split())
    letters = name.rstrip("0123456789")
    number = name.removeprefix(letters)
    tones = set(TONES[_SHORTHAND_QUALITIES.get(letters, letters)])
    if number in ("7", "9", "11", "13"):
        tones.add(_SHORTHAND_SEVENTHS.get(letters, "b7"))
    if number not in ("", "7"):
        tones.add(number)
    return tones


def extension_tones(extension: str) -> tuple[str, ...]:
    """The tones that an extension adds to a chord."""
    if extension.startswith("no"):
        return ()
    return _EXTENSION_TONES.get(extension, (extension,))


def tones_of(quality: str, extensions: Iterable[str]) -> set[str]:
    """All the tones of a chord but its root."""
    tones = set(TONES[quality])
    for extension in extensions:
        if extension.startswith("no"):
            omitted = degree(extension.removeprefix("no"))
            tones = {tone for tone in tones if degree(tone) != omitted}
        elif extension in ("b5", "#5"):
            tones.discard("5")
        elif extension == "2" and "4" in TONES[quality]:  # sus2
            tones.discard("4")
        tones.update(extension_tones(extension))
    return tones


@lru_cache(maxsize=1024)
def intervals_of(quality: str, extensions: tuple[str, ...]) -> frozenset[int]:
    """A chord's notes as semitones above its root, with the root."""
    return frozenset({0, *map(interval, tones_of(quality, extensions))})


# 3. From tones to a quality and extensions

_QUALITY_WITH = {tones: quality for quality, tones in TONES.items()}
_FLAT_FIVE_TRIAD = frozenset({"3", "b5"})
_BY_INTERVAL = ("1", "b9", "9", "b3", "3", "11", "#11", "5", "b13", "13", "b7", "7")
_COLOURS = frozenset({"b5", "#5", "2", "4", "#4", "b6", "6", "b9", "9", "#9", "11", "#11", "b13", "13"})


def tension_at(semitones: int) -> str:
    """The extension that lies so far above the root of a dominant chord."""
    return {3: "#9", 11: "maj7"}.get(semitones, _BY_INTERVAL[semitones])


def from_tones(given: Iterable[str]) -> Kind:
    """What a set of tones above a root adds up to."""
    tones = {tone if tone in _COLOURS or tone == "bb7" else _BY_INTERVAL[interval(tone)] for tone in given}
    triad = _triad(tones)
    if "3" in tones and "b3" in tones:
        tones.add("#9")

    seventh = ""
    if triad == "dim" and ("bb7" in tones or ("6" in tones and "b7" not in tones)):
        seventh = "bb7"
        tones.discard("6")
    elif "b7" in tones:
        seventh = "b7"
    elif "7" in tones:
        seventh = "7"
    if "bb7" in tones and seventh != "bb7":
        tones.add("6")

    others = tones & _COLOURS
    if seventh == "bb7" and "7" in tones:
        others.add("maj7")
    if tones.isdisjoint(("5", "b5", "#5")):
        others.add("no5")
    return from_triad(triad, seventh, others)


def from_triad(triad: str, seventh: str, others: Iterable[str]) -> Kind:
    """The chord that a triad makes with the seventh `bb7`, `b7`, `7` or none, and with other tones.

    The triad is `b5`, for a major one with a flat fifth, or else a quality that has no seventh.
    """
    quality = _quality(triad, seventh)
    own = TONES[quality]
    implied = {"5", "7", "b7"} | (own & {"4", "b5", "#5"})
    if quality == "power":
        implied.add("no3")
    extensions = set(others) - implied
    if seventh and seventh not in own:
        extensions.add("maj7" if seventh == "7" else seventh)
    return Kind(quality, tuple(sorted(extensions, key=_extension_order)))


def _triad(tones: set[str]) -> str:
    if "3" in tones:
        return major_triad(tones)
    if "b3" in tones:
        return "dim" if "b5" in tones else "min"
    return "sus" if tones & {"2", "4", "11"} else "power"


def major_triad(tones: set[str]) -> str:
    """The triad of a chord that has a major third and these tones, as `from_triad` names it."""
    if "#5" in tones:
        return "aug"
    return "b5" if "b5" in tones else "maj"


def _quality(triad: str, seventh: str) -> str:
    """The quality that has just these tones. If there is none, the flat fifth or the seventh is left to extend it."""
    tones = _FLAT_FIVE_TRIAD if triad == "b5" else TONES[triad]
    if seventh:
        tones |= {seventh}
    if tones in _QUALITY_WITH:
        return _QUALITY_WITH[tones]
    return _quality("maj", seventh) if triad == "b5" else triad


def _extension_order(extension: str) -> tuple[int, str]:
    """From low to high, with `alt` last."""
    if extension == "alt":
        return 99, extension
    return degree(extension.removeprefix("no").removeprefix("maj")), extension


# 4. From a quality and extensions to a name

# The shorthands that may name each quality, the plainest first.
_SHORTHANDS = {
    "maj": "maj maj6", "maj7": "maj7 maj9 maj13", "min": "min min6", "min7": "min7 min9 min11 min13",
    "minmaj7": "minmaj7", "dom7": "7 9 11 13", "7b5": "7 9", "halfdim7": "hdim7", "dim": "dim", "dim7": "dim7",
    "aug": "aug", "aug7": "7 9", "augmaj7": "maj7 maj9", "sus": "sus4 sus2", "sus7": "sus4 sus2", "power": "5 1",
}  # fmt: skip


@lru_cache(maxsize=1024)
def decompose(quality: str, extensions: tuple[str, ...], add_b7: bool = True) -> Decomposition:
    """A chord as the shorthand that is closest to it.

    Programs disagree on what an added seventh is in MusicXML. Without `add_b7`, 7sus4 is made from a dominant chord.
    """
    tones = tones_of(quality, extensions)
    names = _SHORTHANDS[quality].split()
    if not add_b7 and "b7" in tones - shorthand(names[0]):
        names = ["7", "9"]
    if tones & {"b9", "#9", "#11"}:  # an eleventh or thirteenth chord implies that these are natural
        names = [name for name in names if not name.endswith(("11", "13"))]
    name = min(names, key=lambda name: len(tones ^ shorthand(name)))
    own = shorthand(name)
    return Decomposition(name, low_to_high(tones - own), low_to_high(own - tones))


@lru_cache(maxsize=1024)
def suffix(quality: str, extensions: tuple[str, ...]) -> str:
    """What follows the root in the typed spelling of a chord, such as `13b9(no5)`."""
    text, rest = _stem(quality, extensions)
    if text[-1:].isdigit():  # after a number, a flat or sharp cannot be taken for the root's
        altered = [extension for extension in rest if extension[0] in "b#" or extension == "alt"]
        text += "".join(altered)
        rest = [extension for extension in rest if extension not in altered]
    rest = [f"add{extension}" if extension.isdigit() else extension for extension in rest]
    if not rest:
        return text
    if not text and len(rest) == 1 and rest[0].startswith("add"):
        return rest[0]
    return f"{text}({','.join(rest)})"


def _stem(quality: str, extensions: tuple[str, ...]) -> tuple[str, list[str]]:
    """The start of a suffix, such as `m9` or `6/9`, and the extensions that it leaves unsaid."""
    text = SUFFIXES[quality]
    rest = list(extensions)
    if quality in ("sus", "sus7") and "2" in rest:
        rest.remove("2")
        text = text.replace("4", "2")
    if quality == "sus" and "maj7" in rest:
        rest.remove("maj7")
        text = "maj7" + text
    elif quality == "power" and "maj7" in rest:
        rest.remove("maj7")
        text = "maj7(no3)"
    elif quality == "power" and "b7" in rest:
        rest.remove("b7")
        text = "7(no3)"
    elif quality == "power" and rest:
        rest.insert(0, "no3")
        text = ""

    if "7" in text and quality != "dim7":  # the highest natural extension takes the seventh's place
        for number in ("13", "11", "9"):
            if number in rest:
                rest.remove(number)
                return text.replace("7", number), rest
    elif quality in ("maj", "min") and "6" in rest:
        rest.remove("6")
        text += "6"
        if "9" in rest:
            rest.remove("9")
            text += "/9"
    return text, rest
