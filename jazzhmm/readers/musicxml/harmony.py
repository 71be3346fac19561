"""A `harmony` element as a chord. Its `kind` and `degree`s decide, not the text that it displays."""

from xml.etree.ElementTree import Element

from jazzhmm.errors import ChartError, quoted, suggestion
from jazzhmm.music.chords import NO_CHORD, Chord
from jazzhmm.music.pitch import alteration, shifted
from jazzhmm.music.tones import MUSICXML_KINDS, Kind, degree, from_tones, low_to_high, shorthand, steps
from jazzhmm.readers.musicxml.document import number, text_of
from jazzhmm.readers.symbols import chord_or_none, spelt

# What the augmented sixths that differ from a dominant seventh have in place of its fifth.
_FIFTHS = {"italian": set[str](), "french": {"b5"}}


def read_harmony(harmony: Element, shift: int) -> Chord | None:
    """The chord at concert pitch, which is `shift` fifths above the written one. None for a Roman numeral."""
    name = text_of(harmony, "kind").lower()
    if name == "none":
        return NO_CHORD
    if harmony.find("root") is None:
        return None
    root = _note(harmony, "root")
    bass = _note(harmony, "bass") if text_of(harmony, "bass/bass-step") else ""
    changes = harmony.findall("degree")
    if name in MUSICXML_KINDS and (changes or name not in ("other", "")):
        tones = _tones(name, changes)
        kind = from_tones(tones)
        bass = bass or _inverted_bass(harmony, root, tones)
    else:
        kind = _kind_from_text(harmony, name)
    chord = spelt(root, kind, bass)
    if not shift:
        return chord
    return spelt(shifted(root, shift), kind, shifted(bass, shift) if bass else "", chord.symbol)


def _note(harmony: Element, name: str) -> str:
    step = text_of(harmony, f"{name}/{name}-step").upper()
    if len(step) != 1 or step not in "ABCDEFG":
        raise ChartError(f"{quoted(step)} is not a note from A to G")
    sharps = round(number(harmony, f"{name}/{name}-alter"))
    return shifted(step, 7 * sharps)


def _tones(name: str, changes: list[Element]) -> set[str]:
    """The tones of a kind of chord, once its `degree` elements have changed them."""
    tones = shorthand(MUSICXML_KINDS[name])
    if name in _FIFTHS:
        tones = (tones - {"5"}) | _FIFTHS[name]
    for change in changes:
        _change(tones, change)
    return tones


def _change(tones: set[str], change: Element) -> None:
    """An added tone is relative to a dominant chord, and an altered one to the tone already there."""
    value = int(number(change, "degree-value"))
    alter = round(number(change, "degree-alter"))
    if not 1 <= value <= 15:
        raise ChartError(f"{value} is not a degree of a chord")
    action = text_of(change, "degree-type").lower()
    present = sorted(tone for tone in tones if degree(tone) == value)
    if action != "add":
        tones.difference_update(present)
        if present and value > 9:  # an eleventh or thirteenth chord still has its ninth
            tones.add("9")
    if action == "subtract":
        return
    if action == "alter" and present:
        alter += alteration(present[0])
    elif value == 7:
        alter -= 1
    # Programs also write a minor seventh as a flattened one, and restate a half-diminished chord's flat fifth.
    if alter < 0:
        tones.add(f"b{value}")
    elif alter > 0 and value != 7:
        tones.add(f"#{value}")
    else:
        tones.add(str(value))


def _inverted_bass(harmony: Element, root: str, tones: set[str]) -> str:
    """The note that an `inversion` puts in the bass, if any."""
    inversion = int(number(harmony, "inversion"))
    if not 0 < inversion <= len(tones):
        return ""
    return shifted(root, steps(low_to_high(tones)[inversion - 1]))


def _kind_from_text(harmony: Element, name: str) -> Kind:
    """A chord that only text describes: a typed suffix in place of the kind's name, or else the text on display."""
    text = name
    if name in MUSICXML_KINDS:
        element = harmony.find("kind")
        text = "" if element is None else element.get("text", "")
    if name == "other" and not text:
        return Kind("power", ("no5",))
    typed = chord_or_none(f"C♮{text}")
    if typed is None:
        raise ChartError(f"{quoted(text)} is not a kind of chord{suggestion(text, MUSICXML_KINDS)}")
    return Kind(typed.quality, typed.extensions)
