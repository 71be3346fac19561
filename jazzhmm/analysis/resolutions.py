"""Where each named chord leads: at once, after a delay, deceptively or nowhere. Arrows and brackets show this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from jazzhmm.music.numerals import SUBSTITUTE
from jazzhmm.music.qualities import DOMINANT_FAMILY, FAMILY_OF, TWOS
from jazzhmm.naming.passage import Harmony
from jazzhmm.naming.rules import Name

_PATIENCE = 3  # the chords that may come between a chord and its resolution
_DECEPTIVE = (2, 9)  # a dominant that moves so far goes to a chord that stands in for its goal
_DOMINANTS = {"maj", *(quality for quality, family in FAMILY_OF.items() if family == DOMINANT_FAMILY)}


@dataclass(slots=True)
class Resolution:
    """What becomes of a harmony that leads somewhere.

    awaited    the pitch class that it leads to
    target     the place of the harmony that it resolves to, if one comes
    delayed    other chords come first
    deceptive  the place of the one that comes in place of its target, if that is a deceptive resolution
    """

    awaited: int
    target: int | None = None
    delayed: bool = False
    deceptive: int | None = None


def resolutions_of(harmonies: Sequence[Harmony], names: Sequence[Name]) -> list[Resolution | None]:
    """That of each harmony, or None if it leads nowhere."""
    found: list[Resolution | None] = [None] * len(harmonies)
    for place in reversed(range(len(harmonies))):
        if (expects := names[place].rule.expects) is not None:
            found[place] = _resolution(harmonies, names, place, (harmonies[place].root + expects) % 12, found)
    return found


def _resolution(
    harmonies: Sequence[Harmony], names: Sequence[Name], place: int, awaited: int, later: Sequence[Resolution | None]
) -> Resolution:
    """Only chords that lead on in their turn can delay a resolution, and a tritone substitute stands for its V.

    A dominant that is played again, as in a repeated II-V, resolves where the later one does. One that turns into a
    major seventh chord on its own root has lost its pull.
    """
    harmony, following = harmonies[place], (place + 1) % len(harmonies)
    if harmonies[following].bass == awaited != harmony.bass:
        return Resolution(awaited, following)

    other = harmony.onward
    interrupted = _is_dominant(harmony) and not _is_dominant(harmonies[other - 1])  # as D7 is by Dm7
    if interrupted and harmonies[other - 1].chord.quality == "maj7":
        return Resolution(awaited)
    for between in range(_PATIENCE + 1):
        found = harmonies[other]
        stands_in = names[other].numeral.head == SUBSTITUTE and (found.root + 6) % 12 == awaited
        if found.root == awaited or (stands_in and not between):
            return Resolution(awaited, other, delayed=between > 0 or interrupted)
        again = later[other]
        if found.root == harmony.root and again and again.awaited == awaited and again.target is not None:
            return Resolution(awaited, again.target, delayed=True)
        if names[other].rule.expects is None or not _is_dominant(harmony) or other < place:
            break
        other = found.onward

    other = harmony.onward
    arrives = names[other].rule.expects is None or (harmonies[other].root - harmony.root) % 12 in _DECEPTIVE
    return Resolution(awaited, deceptive=other if arrives and other > place and _is_dominant(harmony) else None)


def two_fives(harmonies: Sequence[Harmony], resolutions: Sequence[Resolution | None]) -> Iterator[tuple[int, int]]:
    """The first and last chord of each II-V: a minor chord that leads straight to a dominant."""
    for place, (two, found) in enumerate(zip(harmonies, resolutions, strict=True)):
        if found and found.target == place + 1 and two.chord.quality in TWOS and resolutions[place + 1]:
            last = place + 1
            while last + 1 < len(harmonies) and _prolongs(harmonies[last + 1], harmonies[last]):
                last += 1
            if _is_dominant(harmonies[last]):
                yield two.start, harmonies[last].stop - 1


def _prolongs(harmony: Harmony, before: Harmony) -> bool:
    return harmony.root == before.root and _is_dominant(harmony)


def _is_dominant(harmony: Harmony) -> bool:
    return harmony.chord.quality in _DOMINANTS
