"""The notes of keys, and the scale to play over a chord. Notes are semitones above a root."""

from functools import cache, lru_cache

from jazzhmm.music.key import MAJOR, MINOR
from jazzhmm.music.tones import INTERVALS, extension_tones, interval

SCALES = {
    "Ionian": (0, 2, 4, 5, 7, 9, 11),
    "Lydian": (0, 2, 4, 6, 7, 9, 11),
    "Lydian augmented": (0, 2, 4, 6, 8, 9, 11),
    "Mixolydian": (0, 2, 4, 5, 7, 9, 10),
    "Lydian dominant": (0, 2, 4, 6, 7, 9, 10),
    "Mixolydian b13": (0, 2, 4, 5, 7, 8, 10),
    "Mixolydian b9": (0, 1, 4, 5, 7, 9, 10),
    "Phrygian dominant": (0, 1, 4, 5, 7, 8, 10),
    "altered": (0, 1, 3, 4, 6, 8, 10),
    "half-whole diminished": (0, 1, 3, 4, 6, 7, 9, 10),
    "whole-tone": (0, 2, 4, 6, 8, 10),
    "Dorian": (0, 2, 3, 5, 7, 9, 10),
    "Aeolian": (0, 2, 3, 5, 7, 8, 10),
    "Phrygian": (0, 1, 3, 5, 7, 8, 10),
    "melodic minor": (0, 2, 3, 5, 7, 9, 11),
    "harmonic minor": (0, 2, 3, 5, 7, 8, 11),
    "Locrian": (0, 1, 3, 5, 6, 8, 10),
    "Locrian natural 2": (0, 2, 3, 5, 6, 8, 10),
    "whole-half diminished": (0, 2, 3, 5, 6, 8, 9, 11),
}
KEY_SCALES = {MAJOR: "Ionian", MINOR: "Aeolian"}

# The scales that suit each quality, the most usual first.
_CHOICES = {
    quality: names.split(", ")
    for qualities, names in {
        "maj": "Ionian, Lydian, Mixolydian",
        "maj7": "Ionian, Lydian",
        "augmaj7": "Lydian augmented",
        "dom7": "Mixolydian, Lydian dominant, Mixolydian b13, Phrygian dominant, Mixolydian b9, "
        "half-whole diminished, altered",
        "7b5": "Lydian dominant, altered, half-whole diminished",
        "aug aug7": "whole-tone, altered",
        "sus sus7": "Mixolydian, Ionian, Phrygian, Mixolydian b9",
        "min min7": "Dorian, Aeolian, Phrygian, melodic minor",
        "minmaj7": "melodic minor, harmonic minor",
        "halfdim7": "Locrian, Locrian natural 2",
        "dim dim7": "whole-half diminished",
        "power": "Ionian, Mixolydian, Dorian, Aeolian, Lydian, Phrygian",
    }.items()
    for quality in qualities.split()
}
# Extensions that ask less of a scale than their tones say. On a chart, a sharp seventh is the major one.
_NEEDED = {"alt": ("b9", "#9", "b13"), "#7": ("7",)}


@cache
def is_diatonic(quality: str, degree: int, mode: str) -> bool:
    """Whether a chord so many semitones above the tonic keeps to the key. A minor key has its V7 and VIIdim7 too."""
    notes = {(degree + note) % 12 for note in INTERVALS[quality]}
    harmonic = mode == MINOR and degree in (0, 7, 11) and notes <= {*SCALES["harmonic minor"]}
    return harmonic or notes <= {*SCALES[KEY_SCALES[mode]]}


@cache
def mode_over(quality: str, tonic: int) -> str:
    """The mode that a chord gives to a tonic so far above its root: minor if it has only the minor third."""
    notes = {(note - tonic) % 12 for note in INTERVALS[quality]}
    return MINOR if 3 in notes and 4 not in notes else MAJOR


def needed_notes(quality: str, extensions: tuple[str, ...]) -> set[int]:
    """The notes that a scale must have to suit a chord. A dominant may do without its fifth."""
    notes = set(INTERVALS[quality])
    if quality == "dom7":
        notes.remove(interval("5"))
    for extension in extensions:
        tones = _NEEDED.get(extension) or extension_tones(extension)
        notes.update(map(interval, tones))
    return notes


@lru_cache(maxsize=4096)
def chord_scale(quality: str, extensions: tuple[str, ...], degree: int, around: str) -> str:
    """The scale that holds a chord's notes and strays least from the scale `around`, on whose `degree` it stands."""
    needed = needed_notes(quality, extensions)
    familiar = INTERVALS[quality] | {(note - degree) % 12 for note in SCALES[around]}

    def faults(name: str) -> tuple[int, int]:
        notes = set(SCALES[name])
        return len(needed - notes), len(notes - familiar)

    return min(_CHOICES[quality], key=faults)
