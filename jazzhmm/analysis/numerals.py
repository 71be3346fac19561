"""What a chord is called in a key: its Berklee numeral, its role and its scale. Degrees are semitones above I."""

from functools import lru_cache
from typing import NamedTuple

from jazzhmm.analysis.held import ANY_STEP
from jazzhmm.ccg.paths import AWAITED
from jazzhmm.music.key import MAJOR, MINOR
from jazzhmm.music.pitch import semitones
from jazzhmm.music.qualities import DIMINISHED, DOMINANTS, SUFFIXES
from jazzhmm.music.scales import KEY_SCALES, SCALES, chord_scale, is_diatonic, mode_over

_DEGREES = ("I", "bII", "II", "bIII", "III", "IV", "#IV", "V", "bVI", "VI", "bVII", "VII")
_RAISED = {1: "#I", 3: "#II", 8: "#V", 10: "#VI"}
_STEPS = {7: "V", 1: "subV", 10: "bVII"}  # a dominant, by its interval above its target


class Names(NamedTuple):
    """What a chord is called.

    of          the degree after the numeral's slash
    role        the role, or its words up to the name of another chord, which `role_end` follows
    other_root  the semitones from this chord's root up to that one's, if the role names one
    """

    numeral: str
    of: int
    scale: str
    role: str
    other_root: int | None
    role_end: str
    substitute: bool


class Goal(NamedTuple):
    """The chord that another resolves to. The fields are as in `HeldChord`."""

    quality: str
    implied: int
    function: str


class Setting(NamedTuple):
    """A chord, and all that its names depend on. `function`, `implied` and `description` are as in `HeldChord`.

    motion  the interval up to the next bass note
    goal    the chord that it resolves to, if any
    five    the names of the V, if this is the II of a II-V
    """

    quality: str
    extensions: tuple[str, ...]
    degree: int
    mode: str
    function: str
    implied: int
    description: str
    motion: int
    goal: Goal | None
    five: Names | None

    @property
    def target(self) -> int:
        """The degree that a cadence step awaits, or that of a tritone substitute for it if only that is in the key."""
        target = (self.degree + self.implied + AWAITED[self.function]) % 12
        swapped = self.goal and self.goal.implied == 6 and not self.in_key(target) and self.in_key(target + 6)
        return (target + 6) % 12 if swapped else target

    def in_key(self, degree: int) -> bool:
        return degree % 12 in SCALES[KEY_SCALES[self.mode]]

    @property
    def diatonic(self) -> bool:
        return is_diatonic(self.quality, self.degree, self.mode)

    @property
    def dominant(self) -> bool:
        """Whether it both sounds and acts as a dominant."""
        triad = self.quality == "maj" and not self.implied and (self.degree == 7 or not self.diatonic)
        return self.function == "D" and (self.quality in DOMINANTS or triad)

    @property
    def backdoor_to_three(self) -> bool:
        """Whether it is on bVII and goes on to III, a tritone away."""
        return self.degree == semitones("bVII") and self.motion == 6


@lru_cache(maxsize=16384)
def names(
    quality: str,
    extensions: tuple[str, ...],
    degree: int,
    mode: str,
    function: str,
    implied: int,
    description: str,
    motion: int,
    goal: tuple[str, int, str] | None,
    five: Names | None,
) -> Names:
    """The names of a chord with this `Setting`. Few settings are common, so one is made only when it is new."""
    resolution = Goal(*goal) if goal else None
    return _names(Setting(quality, extensions, degree, mode, function, implied, description, motion, resolution, five))


def _names(chord: Setting) -> Names:
    head, of = _numeral(chord)
    numeral = head + SUFFIXES[chord.quality]
    if chord.quality in ("maj", "min") and "6" in chord.extensions:
        numeral += "6"
    if of:
        numeral += f"/{_DEGREES[of]}"
    role, other_root, role_end = _role(chord, head)
    substitute = bool(chord.function and other_root is not None)
    quality = "dom7" if chord.dominant and chord.quality == "maj" else chord.quality
    scale = chord_scale(quality, chord.extensions, *_surroundings(chord, substitute))
    return Names(numeral, of, scale, role, other_root, role_end, substitute)


def _numeral(chord: Setting) -> tuple[str, int]:
    """The degree as it is written, and the one that it is applied to.

    The key's own V7 is that wherever it goes, and so is a bVII7 that goes on to III. A target outside the key is
    named only if it comes.
    """
    if chord.dominant and chord.degree != 7 and not chord.backdoor_to_three:
        step, lands = (chord.degree - chord.target) % 12, chord.goal and chord.goal.function == "T"
        if step in _STEPS and (step != 10 or lands) and (chord.goal or chord.in_key(chord.target)):
            return _STEPS[step], chord.target
    if chord.five and chord.five.of and not chord.diatonic and (step := (chord.degree - chord.five.of) % 12) in (2, 5):
        return _DEGREES[step], chord.five.of
    return _degree(chord), 0


def _degree(chord: Setting) -> str:
    """A diminished chord off the scale is on a raised degree unless it falls a semitone."""
    if chord.quality in DIMINISHED and (chord.motion == 1 if chord.degree == 10 else chord.motion != 11):
        return _RAISED.get(chord.degree, _DEGREES[chord.degree])
    return "bV" if chord.degree == 6 and mode_over(chord.quality, 0) == MAJOR else _DEGREES[chord.degree]


def _role(chord: Setting, head: str) -> tuple[str, int | None, str]:
    """The `role`, `other_root` and `role_end` of `Names`: the entry's words, unless the numeral `head` belies them."""
    words, implied = chord.description, chord.implied
    elsewhere = (chord.degree + implied) % 12
    if not chord.function:
        before, tonic, after = words.partition("tonic")
        return (before, implied, after) if tonic and elsewhere else (words, None, "")
    if head == "subV" and not implied:
        return "tritone substitute for ", 6, "7"
    if chord.five:
        if implied and chord.five.role.startswith(words):
            return f"II of a II-V ({_standing(words)}", implied, "m7)"
        label, stands = "II of a II-V", False
    else:
        label, stands = _label(chord, head)
    if label and (implied or words == ANY_STEP):
        words = label
    elif chord.function == "T" and elsewhere:
        words = f"temporary {words}"
    if not (implied and stands):
        return words, None, ""
    if chord.function == "D":
        return _standing(words), implied, "7"
    return _standing(words), implied, "m" if mode_over(chord.quality, implied) == MINOR else ""


def _standing(words: str) -> str:
    return words + (" for " if words.endswith("substitute") else ", standing for ")


def _label(chord: Setting, head: str) -> tuple[str, bool]:
    """What a player calls a chord, if not what its entry does, and whether it can still stand for another."""
    if chord.dominant:
        if chord.degree == 7:
            deceptive = chord.implied and chord.target not in (0, 7)
            return "dominant in a deceptive cadence" if deceptive else "dominant", False
        if chord.backdoor_to_three and chord.implied in (0, 6):
            return "backdoor dominant", True
        if head == "V" or not chord.implied:
            return "secondary dominant", False
    elif chord.degree == 0 and chord.diatonic:
        return "tonic chord in passing", False
    elif chord.function == "D" and chord.implied == 6:
        if chord.quality in ("dim", "dim7"):
            return "passing diminished chord", False
        return ("diatonic approach", False) if chord.diatonic else ("chromatic approach", True)
    return "", True


def _surroundings(chord: Setting, substitute: bool) -> tuple[int, str]:
    """The degree of a chord in the scale that it takes its other notes from, and that scale. As a rule, the key's."""
    if chord.dominant:
        if substitute:
            return 0, "Lydian dominant"
        in_key = chord.in_key(chord.target)
        to_minor = chord.goal and mode_over(chord.goal.quality, 0) == MINOR
        if to_minor and not (in_key and chord.target):
            return 0, "Phrygian dominant"
        if not in_key or (chord.goal and not to_minor and chord.mode == MAJOR):
            return 0, "Mixolydian"
    elif chord.quality in DOMINANTS:
        return 0, "Mixolydian" if chord.degree in (0, 5, 7) or chord.function == "T" else "Lydian dominant"
    elif chord.quality == "halfdim7":
        return 0, "Locrian"
    elif mode_over(chord.quality, 0) == MINOR and not (chord.degree and chord.diatonic):
        return 0, "melodic minor" if "6" in chord.extensions else "Dorian"
    elif chord.degree == 1:
        return 0, "Lydian"
    return chord.degree, KEY_SCALES[chord.mode]
