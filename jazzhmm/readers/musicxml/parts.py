"""What each measure of a part holds: its chords in time, its length and its signs."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from jazzhmm.errors import ChartError, quoted
from jazzhmm.music.chart import check_length
from jazzhmm.music.chords import NO_CHORD, Chord
from jazzhmm.music.form import Meter
from jazzhmm.music.key import MINOR, Key, plainest_signature, tonic_of
from jazzhmm.music.pitch import pitch_class
from jazzhmm.readers.bars import time_signature
from jazzhmm.readers.musicxml.document import number, text_of
from jazzhmm.readers.musicxml.harmony import Bass, Other, read_harmony, says_no_chord
from jazzhmm.readers.musicxml.signs import add_direction, named_signs

MAX_SIMILE = 128  # the bars that one measure-repeat may repeat

_EVERY_STAFF = ""
_JUMPS = {"dacapo", "dalsegno", "tocoda"}


class Onset(NamedTuple):
    """Times are in quarter notes. Harmonies in a row on one staff, with no note between them, share a `run`."""

    time: float
    chord: Chord | Bass
    run: tuple[int, str]


@dataclass
class Measure:
    """A measure of one part.

    label       what messages call it, such as `bar 12`
    implicit    the score does not number it
    length      in quarter notes
    simile      it repeats the measure this far back, if it has no chords of its own
    marks       fields of its `Bar`, with `times` and `ending_in_words` for a count and an ending that are only text
    next_marks  those that stand at its end but belong to the next bar
    """

    meter: Meter
    label: str
    implicit: bool
    onsets: list[Onset] = field(default_factory=list)
    length: float = 0
    simile: int = 0
    marks: dict[str, Any] = field(default_factory=dict)
    next_marks: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


class _ByStaff:
    """A setting that an element makes for the staff in its `number`, or for all if it has none."""

    def __init__(self) -> None:
        self._values = {_EVERY_STAFF: 0}

    def set(self, element: Element, value: int) -> None:
        staff = element.get("number", _EVERY_STAFF)
        if staff == _EVERY_STAFF:
            self._values.clear()
        self._values[staff] = value

    def on(self, staff: str) -> int:
        return self._values.get(staff, self._values[_EVERY_STAFF])


class Part:
    """Reads a part's measures in order, since its divisions, meter and transposition hold until they are changed."""

    def __init__(self) -> None:
        self.measures: list[Measure] = []
        self.chords = 0  # how many
        self.numerals = False  # whether it has Roman numerals
        self.signature: int | None = None
        self.key: Key | None = None
        self._divisions = 1.0  # of a quarter note
        self._meter = Meter()
        self._shifts = _ByStaff()  # fifths from written pitch up to concert pitch
        self._similes = _ByStaff()
        self._staff = "1"  # that of the last chord

    def read(self, element: Element, label: str, implicit: bool) -> None:
        """Add the measure whose notes, chords and signs are this element's children."""
        measure = Measure(self._meter, label, implicit)
        silences: list[Onset] = []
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
                _direction(child, measure)
                if self.chords and says_no_chord(text_of(child, "direction-type/words")):
                    silences.append(Onset(time + self._offset(child), NO_CHORD, (notes, "words")))
        measure.onsets += silences  # last, so that a chord at the same time comes first
        measure.meter = self._meter
        measure.simile = self._similes.on(self._staff) or measure.simile
        self.measures.append(measure)
        check_length(len(self.measures))

    def _harmony(self, element: Element, measure: Measure, time: float, notes: int) -> None:
        staff = text_of(element, "staff") or "1"
        found = read_harmony(element, self._shifts.on(staff), measure.warnings.append)
        if found is Other.NUMERAL:
            self.numerals = True
        elif found is Other.SIMILE:
            measure.simile = 1
        elif found is not Other.NOTHING:
            measure.onsets.append(Onset(time + self._offset(element), found, (notes, staff)))
            self._staff = staff
            self.chords += 1
            check_length(self.chords)

    def _offset(self, element: Element) -> float:
        return number(element, "offset") / self._divisions

    def _attributes(self, element: Element) -> None:
        divisions = number(element, "divisions")
        if divisions > 1e-6:
            self._divisions = divisions
        time = element.find("time[beats]")
        if time is not None:
            self._meter = _meter(time)
        for transpose in element.iterfind("transpose"):
            semitones = round(number(transpose, "chromatic"))
            letters = round(number(transpose, "diatonic", semitones * 7 / 12))
            self._shifts.set(transpose, 7 * semitones - 12 * letters)
        key = element.find("key[fifths]")
        if key is not None and text_of(key, "fifths") and self.signature is None:
            sharps = round(number(key, "fifths")) + self._shifts.on(key.get("number", "1"))
            self.signature = sharps if abs(sharps) <= 7 else plainest_signature(sharps)
            if text_of(key, "mode") in (MINOR, "aeolian"):  # programs write major unasked, but not minor
                self.key = Key(pitch_class(tonic_of(self.signature, MINOR)), MINOR)
        for style in element.iterfind("measure-style"):
            for sign in style.iterfind("measure-repeat"):
                self._similes.set(style, _repeated_bars(sign))

    def _bar_line(self, element: Element, measure: Measure) -> None:
        at_end = element.get("location", "right") == "right" and bool(measure.length or measure.onsets)
        starting = measure.next_marks if at_end else measure.marks  # the marks of the bar that starts at this line
        at_start = element.get("location") == "left" and bool(self.measures)
        ending = self.measures[-1].marks if at_start else measure.marks  # and those of the bar that ends at it
        starting |= named_signs(element)
        for child in element:
            if child.tag == "repeat" and child.get("direction") == "forward":
                starting["opens"] = True
            elif child.tag == "repeat":
                times = child.get("times", "")
                ending["closes"] = max(int(times[:9]), 1) if times.isdecimal() else 2
                ending["after_jump"] = child.get("after-jump") == "yes"
            elif child.tag == "ending" and child.get("type") == "start":
                numbers = re.findall(r"\d{1,3}", child.get("number", "")) or re.findall(r"\d{1,3}", child.text or "")
                measure.marks["ending"] = tuple(map(int, numbers[:99]))
            elif child.tag == "segno":
                starting["segno"] = True
            elif child.tag == "coda" and not element.get("coda"):
                measure.marks["coda"] = True
            elif child.tag == "bar-style" and at_end and child.text in ("light-light", "light-heavy"):
                measure.marks["double"] = True


def _direction(element: Element, measure: Measure) -> None:
    add_direction(element, measure.marks)
    for sound in element.iter("sound"):
        if sound.get("time-only") and _JUMPS & sound.attrib.keys():
            measure.warnings.append("a jump's `time-only` is ignored, so it is taken on the usual pass")


def _repeated_bars(sign: Element) -> int:
    """How many bars a `measure-repeat` repeats from here on: none, if it stops."""
    if sign.get("type") != "start":
        return 0
    bars = (sign.text or "").strip() or "1"
    if not bars.isdecimal() or not 1 <= int(bars[:9]) <= MAX_SIMILE:
        raise ChartError(f"a measure repeat must be of 1 to {MAX_SIMILE} bars, not {quoted(bars)}")
    return int(bars[:9])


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
