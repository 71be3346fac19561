"""The qualities of chord, and how they group. Everything else that sorts chords by quality reads this table."""

from typing import NamedTuple

MAJOR_FAMILY, MINOR_FAMILY, DOMINANT_FAMILY = "major", "minor", "dominant"
HALF_DIMINISHED_FAMILY, DIMINISHED_FAMILY = "half-diminished", "diminished"


class Quality(NamedTuple):
    """What a chord is, apart from its root, its bass and its extensions.

    suffix    its plainest spelling
    tones     its degrees above the root, where `7` is the major seventh and `b7` the minor one
    family    the broad kind of chord that it is
    group     the quality that names those that behave as it does, since most are too rare to learn about alone
    relative  what to read it as, for a model that has never seen it
    """

    name: str
    suffix: str
    tones: str
    family: str
    group: str
    relative: str = ""


# Model files number the qualities in this order, so a new one goes at the end.
TABLE = (
    Quality("maj",      "",        "3 5",       MAJOR_FAMILY,           "maj"),
    Quality("maj7",     "maj7",    "3 5 7",     MAJOR_FAMILY,           "maj7"),
    Quality("min",      "m",       "b3 5",      MINOR_FAMILY,           "min"),
    Quality("min7",     "m7",      "b3 5 b7",   MINOR_FAMILY,           "min7"),
    Quality("minmaj7",  "m(maj7)", "b3 5 7",    MINOR_FAMILY,           "min",      relative="min"),
    Quality("dom7",     "7",       "3 5 b7",    DOMINANT_FAMILY,        "dom7"),
    Quality("7b5",      "7b5",     "3 b5 b7",   DOMINANT_FAMILY,        "dom7",     relative="dom7"),
    Quality("halfdim7", "m7b5",    "b3 b5 b7",  HALF_DIMINISHED_FAMILY, "halfdim7"),
    Quality("dim",      "dim",     "b3 b5",     DIMINISHED_FAMILY,      "dim",      relative="dim7"),
    Quality("dim7",     "dim7",    "b3 b5 bb7", DIMINISHED_FAMILY,      "dim"),
    Quality("aug",      "aug",     "3 #5",      DOMINANT_FAMILY,        "aug",      relative="aug7"),
    Quality("aug7",     "7#5",     "3 #5 b7",   DOMINANT_FAMILY,        "aug",      relative="dom7"),
    Quality("augmaj7",  "maj7#5",  "3 #5 7",    MAJOR_FAMILY,           "maj7",     relative="maj7"),
    Quality("sus",      "sus4",    "4 5",       DOMINANT_FAMILY,        "sus",      relative="sus7"),
    Quality("sus7",     "7sus4",   "4 5 b7",    DOMINANT_FAMILY,        "sus",      relative="dom7"),
    Quality("power",    "5",       "5",         MAJOR_FAMILY,           "maj",      relative="maj"),
)  # fmt: skip

QUALITIES = tuple(quality.name for quality in TABLE)
FAMILY_OF = {quality.name: quality.family for quality in TABLE}
FAMILIES = tuple(dict.fromkeys(quality.family for quality in TABLE))
GROUPS = tuple(dict.fromkeys(quality.group for family in FAMILIES for quality in TABLE if quality.family == family))
FAMILY_NUMBERS = {quality.name: FAMILIES.index(quality.family) for quality in TABLE}
GROUP_NUMBERS = {quality.name: GROUPS.index(quality.group) for quality in TABLE}
SUFFIXES = {quality.name: quality.suffix for quality in TABLE}


def _names(*families: str) -> frozenset[str]:
    return frozenset(quality.name for quality in TABLE if quality.family in families)


def _having(tone: str) -> frozenset[str]:
    return frozenset(quality.name for quality in TABLE if tone in quality.tones.split())


TWOS = _names(MINOR_FAMILY, HALF_DIMINISHED_FAMILY) - _having("7")  # what the II of a II-V may be
