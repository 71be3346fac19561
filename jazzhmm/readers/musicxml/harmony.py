"""What a `harmony` element says. Its `kind` and `degree`s decide, and its text counts only where they say nothing."""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from jazzhmm.errors import ChartError, quoted, suggestion
from jazzhmm.music.chords import NO_CHORD, Chord
from jazzhmm.music.pitch import shifted
from jazzhmm.music.tones import MUSICXML_KINDS, Kind, steps
from jazzhmm.readers.musicxml.degrees import inverted, kind_of, tones_in
from jazzhmm.readers.musicxml.document import number, text_of
from jazzhmm.readers.symbols import chord_or_none, spelt

ROOT_ALONE = Kind("power", ("no5",))

_SIMILES = ("%", "𝄎", "./.", "\ue500")  # the last is SMuFL's
_NUMERAL = re.compile(r"[b#♭♯]?(?:sub)?[IViv]{1,3}(?![a-z]{4})")
_spelt = lru_cache(maxsize=1024)(spelt)  # a score has the same few chords again and again


class Bass(NamedTuple):
    """A bass with no chord, such as `/E`: the chord before goes on over it."""

    note: str


class Other(Enum):
    """What a harmony may be instead of a chord or a bass."""

    NUMERAL = auto()
    SIMILE = auto()
    NOTHING = auto()


Warn = Callable[[str], None]


def read_harmony(harmony: Element, shift: int, warn: Warn) -> Chord | Bass | Other:
    """Chords and basses are at concert pitch, which is `shift` fifths above the written one."""
    stack = [each for each in _stacked(harmony) if each.find("numeral") is None and each.find("function") is None]
    if not stack:
        return Other.NUMERAL
    sounding = [each for each in stack if text_of(each, "kind").lower() != "none"]
    if not sounding:
        return _without_kind(stack[0], shift, warn)
    chords = [_chord(each, shift, warn) for each in sounding]
    if len(chords) > 1:
        whole = " over ".join(chord.symbol for chord in chords)
        warn(f"the polychord {quoted(whole)} is read as its lowest chord, {chords[-1].symbol}")
    return chords[-1]


def says_no_chord(text: str) -> bool:
    """Whether words such as `N.C.` or `N.C. (break)` silence the chords."""
    return chord_or_none(text.partition(" (")[0].strip()) == NO_CHORD


def _stacked(harmony: Element) -> list[Element]:
    """The chords of a harmony from the top down, each as an element of its own. Only a polychord has several."""
    stack = [Element("chord")]
    for child in harmony:
        if child.tag in ("root", "numeral", "function") and len(stack[-1]) and stack[-1].find("kind") is not None:
            stack.append(Element("chord"))
        stack[-1].append(child)
    return stack


def _without_kind(element: Element, shift: int, warn: Warn) -> Chord | Bass | Other:
    """The kind `none` is N.C., but MuseScore also gives it to any symbol in which it finds no root."""
    text = _shown(element).strip()
    if says_no_chord(text):
        return NO_CHORD
    if bass := _note(element, "bass") or _bass_in(text):
        return Bass(shifted(bass, shift))
    if not text:
        return NO_CHORD
    if text in _SIMILES:
        return Other.SIMILE
    if _NUMERAL.match(text):
        return Other.NUMERAL
    if not text[0].islower() and (chord := chord_or_none(text, shift=shift)):
        return chord
    if text.strip("/ "):  # a slash only holds the chord before
        warn(f"{quoted(text)} is not a chord, so it is left out")
    return Other.NOTHING


def _bass_in(text: str) -> str:
    """The note in a text such as `/Bb`."""
    match = re.fullmatch(r"/ ?([A-G][#b♯♭]?)", text)
    return match[1] if match else ""


def _chord(element: Element, shift: int, warn: Warn) -> Chord:
    name = text_of(element, "kind").lower()
    root = _note(element, "root")
    if not root:
        raise _not_a_note(root)
    bass = _note(element, "bass")
    changes = element.findall("degree")
    if name in MUSICXML_KINDS and (changes or name not in ("other", "")):
        tones = tones_in(name, changes)
        kind = kind_of(frozenset(tones))
    else:
        tones = set()
        kind = _kind_from_text(element, name)
    inversion = int(number(element, "inversion"))
    if inversion > 0 and not bass:
        if tones and (tone := inverted(name, tones, inversion)):
            bass = shifted(root, steps(tone))
        else:
            warn(f"{spelt(root, kind).symbol} has no inversion {inversion}, so it is read in root position")
    chord = _spelt(root, kind, bass)
    if not shift:
        return chord
    return spelt(shifted(root, shift), kind, shifted(bass, shift) if bass else "", chord.symbol)


def _note(element: Element, name: str) -> str:
    """The `root` or the `bass`, or nothing if it has no step."""
    note = element.find(name)
    if note is None or not (step := text_of(note, f"{name}-step").upper()):
        return ""
    if len(step) != 1 or step not in "ABCDEFG":
        raise _not_a_note(step)
    return shifted(step, 7 * round(number(note, f"{name}-alter")))


def _not_a_note(step: str) -> ChartError:
    return ChartError(f"{quoted(step)} is not a note from A to G")


def _shown(element: Element) -> str:
    """The text that is displayed for the kind."""
    kind = element.find("kind")
    return "" if kind is None else kind.get("text", "")


def _kind_from_text(element: Element, name: str) -> Kind:
    """A chord that only text describes: a typed suffix in place of the kind's name, or else the text on display."""
    text = _shown(element) if name in MUSICXML_KINDS else name
    if name == "other" and not text:
        return ROOT_ALONE
    typed = chord_or_none(f"C♮{text}")
    if typed is None:
        raise ChartError(f"{quoted(text)} is not a kind of chord{suggestion(text, MUSICXML_KINDS)}")
    return Kind(typed.quality, typed.extensions)
