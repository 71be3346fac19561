"""The notes of chords and keys, and the scale to play over a chord. Notes are semitones above a root."""

from functools import cache, lru_cache

from jazzhmm.music.key import MAJOR, MINOR

TONES = {
    "maj": (0, 4, 7), "maj7": (0, 4, 7, 11), "min": (0, 3, 7), "min7": (0, 3, 7, 10), "minmaj7": (0, 3, 7, 11),
    "dom7": (0, 4, 7, 10), "7b5": (0, 4, 6, 10), "halfdim7": (0, 3, 6, 10), "dim": (0, 3, 6), "dim7": (0, 3, 6, 9),
    "aug": (0, 4, 8), "aug7": (0, 4, 8, 10), "augmaj7": (0, 4, 8, 11), "sus": (0, 5, 7), "sus7": (0, 5, 7, 10),
    "power": (0, 7),
}  # fmt: skip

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
_NUMBERS = {"2": 2, "3": 4, "4": 5, "5": 7, "6": 9, "7": 10, "9": 2, "11": 5, "13": 9}


@cache
def is_diatonic(quality: str, degree: int, mode: str) -> bool:
    """Whether a chord so many semitones above the tonic keeps to the key. A minor key has its V7 and VIIdim7 too."""
    notes = {(degree + tone) % 12 for tone in TONES[quality]}
    harmonic = mode == MINOR and degree in (0, 7, 11) and notes <= {*SCALES["harmonic minor"]}
    return harmonic or notes <= {*SCALES[KEY_SCALES[mode]]}


@cache
def mode_over(quality: str, interval: int) -> str:
    """The mode that a chord gives to a tonic `interval` above its root: minor if it has only the minor third."""
    notes = {(tone - interval) % 12 for tone in TONES[quality]}
    return MINOR if 3 in notes and 4 not in notes else MAJOR


def chord_tones(quality: str, extensions: tuple[str, ...]) -> set[int]:
    """The notes that a scale must have. A dominant may do without its fifth."""
    tones = {*TONES[quality]} - ({7} if quality == "dom7" else set())
    for name in extensions:
        if name == "alt":
            tones |= {1, 3, 8}
        elif name == "maj7":
            tones.add(11)
        elif (number := name.lstrip("b#")) in _NUMBERS:
            tones.add(_NUMBERS[number] + name.count("#") - name.count("b"))
    return tones


@lru_cache(maxsize=4096)
def chord_scale(quality: str, extensions: tuple[str, ...], degree: int, around: str) -> str:
    """The scale that holds a chord's notes and strays least from the scale `around`, on whose `degree` it stands."""
    tones = chord_tones(quality, extensions)
    familiar = {*TONES[quality], *((note - degree) % 12 for note in SCALES[around])}
    return min(_CHOICES[quality], key=lambda name: (len(tones - {*SCALES[name]}), len({*SCALES[name]} - familiar)))
