"""What each measure of a part holds: its chords in time, its length and its signs."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from jazzhmm.music.chart import check_length
from jazzhmm.music.chords import Chord
from jazzhmm.music.form import Jump, Meter
from jazzhmm.music.key import MINOR, Key, plainest_signature, tonic_of
from jazzhmm.music.pitch import pitch_class
from jazzhmm.readers.bars import time_signature
from jazzhmm.readers.directions import direction
from jazzhmm.readers.musicxml.document import number, text_of
from jazzhmm.readers.musicxml.harmony import read_harmony

# SMuFL's code points for the signs, as they stand inside words.
_GLYPHS = str.maketrans({"\ue045": "D.S.", "\ue046": "D.C.", "\ue047": "𝄋", "\ue048": "𝄌", "\ue049": "𝄌"})
_SIGNS = {"coda": "𝄌", "segno": "𝄋"}
_SIMILES = {"": 1, "1": 1, "2": 2}  # the bars that a measure-repeat repeats, by its text


class Onset(NamedTuple):
    """Times are in quarter notes. Harmonies in a row on one staff, with no note between them, share a `run`."""

    time: float
    chord: Chord
    run: tuple[int, str]


@dataclass
class Measure:
    """A measure of one part.

    implicit    the score does not number it
    length      in quarter notes
    marks       fields of its `Bar`, and `times` for a count in words
    next_marks  those that stand at its end but belong to the next bar
    """

    meter: Meter
    implicit: bool
    onsets: list[Onset] = field(default_factory=list)
    length: float = 0
    simile: int = 0
    marks: dict[str, Any] = field(default_factory=dict)
    next_marks: dict[str, Any] = field(default_factory=dict)


class Part:
    """Reads a part's measures in order, since its divisions, meter and transposition hold until they are changed."""

    def __init__(self) -> None:
        self.measures: list[Measure] = []
        self.chords = 0  # how many
        self.numerals = False  # whether it has Roman numerals
        self.signature: int | None = None
        self.key: Key | None = None
        self.repeats_after_jump = False
        self._divisions = 1.0  # of a quarter note
        self._meter = Meter()
        self._shift = 0  # fifths from written pitch up to concert pitch
        self._simile = 0

    def read(self, element: Element, implicit: bool) -> None:
        """Add the measure whose notes, chords and signs are this element's children."""
        measure = Measure(self._meter, implicit)
        time = 0.0
        notes = 0
        for child in element:
            if child.tag == "harmony" and child.get("type") != "alternate":
                self._harmony(child, measure, time, notes)
            elif child.tag in ("note", "forward", "backup") and _takes_time(child):
                step = number(child, "duration") / self._divisions
                time = max(time - step if child.tag == "backup" else time + step, 0)
                notes += 1
                measure.length = max(measure.length, time)
            elif child.tag == "attributes":
                self._attributes(child)
            elif child.tag == "barline":
                self._bar_line(child, measure)
            elif child.tag in ("direction", "sound"):
                _add_direction(child, measure.marks)
        measure.meter, measure.simile = self._meter, self._simile
        self.measures.append(measure)
        check_length(len(self.measures))

    def _harmony(self, element: Element, measure: Measure, time: float, notes: int) -> None:
        chord = read_harmony(element, self._shift)
        if chord is None:
            self.numerals = True
            return
        offset = number(element, "offset") / self._divisions
        staff = text_of(element, "staff") or "1"
        measure.onsets.append(Onset(time + offset, chord, (notes, staff)))
        self.chords += 1
        check_length(self.chords)

    def _attributes(self, element: Element) -> None:
        divisions = number(element, "divisions")
        if divisions > 1e-6:
            self._divisions = divisions
        time = element.find("time[beats]")
        if time is not None:
            self._meter = _meter(time)
        transpose = element.find("transpose")
        if transpose is not None:
            semitones = round(number(transpose, "chromatic"))
            letters = round(number(transpose, "diatonic", semitones * 7 / 12))
            self._shift = 7 * semitones - 12 * letters
        if text_of(element, "key/fifths") and self.signature is None:
            sharps = round(number(element, "key/fifths")) + self._shift
            self.signature = sharps if abs(sharps) <= 7 else plainest_signature(sharps)
            if text_of(element, "key/mode") == MINOR:  # programs write major unasked, but not minor
                self.key = Key(pitch_class(tonic_of(self.signature, MINOR)), MINOR)
        for sign in element.iterfind("measure-style/measure-repeat"):
            starts = sign.get("type") == "start"
            self._simile = _SIMILES.get((sign.text or "").strip(), 0) if starts else 0

    def _bar_line(self, element: Element, measure: Measure) -> None:
        at_end = element.get("location", "right") == "right" and bool(measure.length or measure.onsets)
        starting = measure.next_marks if at_end else measure.marks  # the marks of the bar that starts at this line
        for child in element:
            if child.tag == "repeat" and child.get("direction") == "forward":
                starting["opens"] = True
            elif child.tag == "repeat":
                times = child.get("times", "")
                measure.marks["closes"] = max(int(times[:9]), 1) if times.isdecimal() else 2
                self.repeats_after_jump |= child.get("after-jump") == "yes"
            elif child.tag == "ending" and child.get("type") == "start":
                numbers = re.findall(r"\d{1,3}", child.get("number", "")) or re.findall(r"\d{1,3}", child.text or "")
                measure.marks["ending"] = tuple(map(int, numbers[:99]))
            elif child.tag == "segno":
                starting["segno"] = True
            elif child.tag == "coda":
                measure.marks["coda"] = True
            elif child.tag == "bar-style" and at_end and child.text in ("light-light", "light-heavy"):
                measure.marks["double"] = True


def _takes_time(note: Element) -> bool:
    """A grace note takes none, and a `chord` note sounds with the one before."""
    return note.find("chord") is None and note.find("grace") is None


def _meter(time: Element) -> Meter:
    """The sum of the terms of a time signature, which may be 3+2 over 8, or 2/4 and 3/8."""
    terms = []
    for upper, lower in zip(time.findall("beats"), time.findall("beat-type"), strict=False):
        terms += [time_signature(f"{beats}/{lower.text}") for beats in (upper.text or "").split("+")]
    unit = max((term.unit for term in terms), default=4)
    total = sum(term.beats * unit // term.unit for term in terms)
    return time_signature(f"{total}/{unit}")


def _add_direction(element: Element, marks: dict[str, Any]) -> None:
    """Add what a direction says to its measure's marks. Words and playback attributes both count."""
    found = _from_words(element)
    for sound in element.iter("sound"):
        if sound.get("dacapo") == "yes" or sound.get("dalsegno"):
            jump = found.get("jump", Jump())
            found = {"jump": jump._replace(segno=bool(sound.get("dalsegno")))}
        elif sound.get("tocoda"):
            found = {"to_coda": True}
        found |= {name: True for name in ("segno", "coda", "fine") if sound.get(name)}
        if sound.get("forward-repeat") == "yes":
            found["opens"] = True
    if "jump" in marks and found.get("jump") == Jump(marks["jump"].segno):  # the words said more
        del found["jump"]
    if "closes" in found:
        found["times"] = found.pop("closes")
    if label := text_of(element, "direction-type/rehearsal"):
        found["section"] = label
    marks |= found


def _from_words(element: Element) -> dict[str, Any]:
    """The marks in a direction's words and signs. They are tried together first, as `D.S. al 𝄌` starts no coda."""
    texts = []
    for child in element.iterfind("direction-type/*"):
        if child.tag == "words":
            texts.append(child.text or "")
        elif child.tag in _SIGNS:
            texts.append(_SIGNS[child.tag])
    together = " ".join(" ".join(texts).translate(_GLYPHS).split())
    for text in (together, *texts):
        if found := direction(text):
            return found
    return {}
