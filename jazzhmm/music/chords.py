"""A chord: a root, one of a few qualities, and whatever else its symbol said."""

from dataclasses import dataclass, field

from jazzhmm.music.pitch import NOTE_NAMES
from jazzhmm.music.qualities import QUALITIES, SUFFIXES


@dataclass(frozen=True, slots=True)
class Chord:
    """`root` and `bass` are pitch classes. A no-chord has no root and the quality `none`.

    `extensions` are the tones that the quality does not imply, such as `6`, `b9` or `no5`. `symbol` is typed
    text at concert pitch, and `written` the source's own spelling where that differs.
    """

    symbol: str
    root: int | None
    quality: str
    bass: int | None = None
    extensions: tuple[str, ...] = ()
    written: str = field(default="", compare=False)

    @property
    def inversion(self) -> int:
        """The semitones from its root up to its bass."""
        return 0 if self.bass is None or self.root is None else (self.bass - self.root) % 12


NO_CHORD = Chord("N.C.", None, "none")
TYPES = {quality: number for number, quality in enumerate((*QUALITIES, NO_CHORD.quality))}


def plain_chord(root: int, quality: str) -> Chord:
    """The chord with no bass or extensions, in its plainest spelling."""
    return Chord(NOTE_NAMES[root] + SUFFIXES[quality], root, quality)
