"""A chord: a root, one of a few qualities, and whatever else its symbol said."""

from dataclasses import dataclass, field
from sys import intern

from jazzhmm.errors import ChartError, quoted
from jazzhmm.music.pitch import NOTE_NAMES
from jazzhmm.music.qualities import QUALITIES, SUFFIXES

TYPES = {quality: number for number, quality in enumerate((*QUALITIES, "none"))}

# A chord's *colour* is the kind of its extensions: 0 for none, 1 a sixth, 2 natural tensions, 3 a raised eleventh
# and 4 altered ones.
COLOURS = 5
_COLOURS = {"6": 1, "#11": 3, "#4": 3, "b5": 3} | dict.fromkeys(("b9", "#9", "b13", "b6", "#5", "alt"), 4)
_NATURAL = 2


@dataclass(frozen=True, slots=True)
class Chord:
    """`root` and `bass` are pitch classes. A no-chord has no root and the quality `none`.

    `extensions` are the tones that the quality does not imply, such as `6`, `b9` or `no5`. `symbol` is typed
    text at concert pitch, and `written` the source's own spelling where that differs.

    Three more fields follow from those. An analysis reads them often, so they are worked out once.

    inversion  the semitones from its root up to its bass
    shape      all but its root and its spelling, as text to look things up by
    numbers    its root, its place in `TYPES`, its colour and its inversion, a byte each
    """

    symbol: str
    root: int | None
    quality: str
    bass: int | None = None
    extensions: tuple[str, ...] = ()
    written: str = field(default="", compare=False)
    inversion: int = field(init=False, compare=False, repr=False)
    shape: str = field(init=False, compare=False, repr=False)
    numbers: bytes = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.quality not in TYPES:
            raise ChartError(f"there is no chord quality {quoted(str(self.quality))}")
        inversion = 0 if self.bass is None or self.root is None else (self.bass - self.root) % 12
        colour = max([_COLOURS.get(extension, _NATURAL) for extension in self.extensions], default=0)
        object.__setattr__(self, "inversion", inversion)
        object.__setattr__(self, "shape", intern(" ".join([self.quality, *self.extensions, f"/{inversion}"])))
        object.__setattr__(self, "numbers", bytes([(self.root or 0) % 12, TYPES[self.quality], colour, inversion]))


NO_CHORD = Chord("N.C.", None, "none")


def plain_chord(root: int, quality: str) -> Chord:
    """The chord with no bass or extensions, in its plainest spelling."""
    return Chord(NOTE_NAMES[root] + SUFFIXES[quality], root, quality)
