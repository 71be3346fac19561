"""The tones of a MusicXML chord: those of its `kind`, as its `degree` elements change them."""

from collections.abc import Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element

from jazzhmm.errors import ChartError
from jazzhmm.music.pitch import alteration
from jazzhmm.music.tones import MUSICXML_KINDS, Kind, degree, extension_tones, from_tones, from_triad, shorthand
from jazzhmm.readers.musicxml.document import number, text_of

# What the augmented sixths that differ from a dominant seventh have in place of its fifth.
_FIFTHS = {"italian": set[str](), "french": {"b5"}}
# The tones that a degree's `symbol` names, where it has no alteration.
_SYMBOLS = {("major", 7): "7", ("augmented", 5): "#5", ("diminished", 5): "b5", ("diminished", 7): "bb7"}
_ALTERED_DOMINANT = {"3", "b5", "#5", "b7", "b9", "#9"}  # how programs spell out `7alt`


def tones_in(name: str, changes: Sequence[Element] = ()) -> set[str]:
    """The tones of a kind of chord, once its `degree` elements have changed them."""
    tones = shorthand(MUSICXML_KINDS[name])
    if name in _FIFTHS:
        tones = (tones - {"5"}) | _FIFTHS[name]
    for change in sorted(changes, key=_value, reverse=True):  # to change a thirteenth may bring out the ninth
        _change(tones, change)
    return tones


@lru_cache(maxsize=1024)
def kind_of(tones: frozenset[str]) -> Kind:
    if tones >= _ALTERED_DOMINANT:
        others = tones - _ALTERED_DOMINANT - set(extension_tones("alt"))
        return from_triad("maj", "b7", {"alt", *others})
    return from_tones(set(tones))


def inverted(name: str, tones: set[str], inversion: int) -> str:
    """The tone that an inversion puts in the bass, if the chord has it.

    Inversions count up through the tones of the kind, and only then through those that were added.
    """
    own = {degree(tone) for tone in tones_in(name)}
    implied = set(range(9, max(own, default=0), 2))  # a thirteenth chord has a ninth and an eleventh
    added = {degree(tone) for tone in tones} - own - implied
    stack = sorted(own | implied) + sorted(added)
    if inversion > len(stack):
        return ""
    wanted = stack[inversion - 1]
    found = _of_degree(tones, wanted)
    if wanted == 3:
        found += _of_degree(tones, 4) + _of_degree(tones, 2)  # a suspension takes the third's place
    elif wanted in implied:
        found.append(str(wanted))
    return found[0] if found else ""


def _of_degree(tones: set[str], value: int) -> list[str]:
    return sorted(tone for tone in tones if degree(tone) == value)


def _value(change: Element) -> int:
    value = int(number(change, "degree-value"))
    if not 1 <= value <= 15:
        raise ChartError(f"{value} is not a degree of a chord")
    return value


def _change(tones: set[str], change: Element) -> None:
    """An added tone is relative to a dominant chord, and an altered one to the tone already there."""
    value = _value(change)
    alter = round(number(change, "degree-alter"))
    action = text_of(change, "degree-type").lower()
    present = _of_degree(tones, value)
    if action != "add":
        tones.difference_update(present)
        if present and value > 9:  # an eleventh or thirteenth chord still has its ninth
            tones.add("9")
    if action == "subtract":
        return
    symbol = change.findall("degree-value")[0].get("symbol", "")
    if not alter and (symbol, value) in _SYMBOLS:
        tones.add(_SYMBOLS[symbol, value])
    elif action == "alter" and present:
        tones.add(_tone(value, alter + alteration(present[0]), tones))
    elif value != 7:
        tones.add(_tone(value, alter, tones))
    elif alter or not present:  # with no alteration, it only restates the kind's own seventh
        tones.add(_tone(value, alter - 1, tones))


def _tone(value: int, sharps: int, others: set[str]) -> str:
    """Programs also write a minor seventh as a flattened one, and restate a half-diminished chord's flat fifth."""
    if value == 7 and sharps < -1 and others >= {"b3", "b5"}:
        return "bb7"
    if sharps < 0:
        return f"b{value}"
    if sharps > 0 and value != 7:
        return f"#{value}"
    return str(value)
