"""A chord: a root, one of a few qualities, and whatever else its symbol said."""

from dataclasses import dataclass

QUALITIES = (
    "maj", "maj7", "min", "min7", "minmaj7", "dom7", "7b5", "halfdim7",
    "dim", "dim7", "aug", "aug7", "augmaj7", "sus", "sus7", "power",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Chord:
    """`root` and `bass` are pitch classes. A no-chord has no root and the quality `none`.

    `extensions` are the tones that the quality does not imply, such as `6`, `b9` or `no5`.
    """

    symbol: str
    root: int | None
    quality: str
    bass: int | None = None
    extensions: tuple[str, ...] = ()


NO_CHORD = Chord("N.C.", None, "none")
