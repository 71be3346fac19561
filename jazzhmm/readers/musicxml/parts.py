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


class Onset(NamedTuple):
    """Times are in quarter notes. Harmonies in a row on one staff, with no note between them, share a `run`."""

    time: float
    chord: Chord
    run: tuple[int, str]


@dataclass
class Measure:
    """`after` holds marks that stand at its end but belong to the next bar."""

    meter: Meter
    implicit: bool
    onsets: list[Onset] = field(default_factory=list)
    length: float = 0
    simile: int = 0
    marks: dict[str, Any] = field(default_factory=dict)
    after: dict[str, Any] = field(default_factory=dict)


class Part:
    def __init__(self) -> None:
        self.measures: list[Measure] = []
        self.chords = 0
        self.numerals = False
        self.signature: int | None = None
        self.key: Key | None = None
        self.repeats_after_jump = False
        self._divisions = 1.0
        self._meter = Meter()
        self._shift = 0  # fifths from written pitch up to concert pitch
        self._simile = 0

    def read(self, element: Element, implicit: bool) -> None:
        measure = Measure(self._meter, implicit)
        time, run = 0.0, 0
        for child in element:
            if child.tag == "harmony" and child.get("type") != "alternate":
                if chord := read_harmony(child, self._shift):
                    onset = time + number(child, "offset") / self._divisions
                    measure.onsets.append(Onset(onset, chord, (run, text_of(child, "staff") or "1")))
                    self.chords += 1
                    check_length(self.chords)
                self.numerals |= not chord
            elif child.tag in ("note", "forward", "backup") and not any(c.tag in ("chord", "grace") for c in child):
                step = number(child, "duration") / self._divisions
                time, run = max(time - step if child.tag == "backup" else time + step, 0), run + 1
                measure.length = max(measure.length, time)
            elif child.tag == "attributes":
                self._attributes(child)
            elif child.tag == "barline":
                self._bar_line(child, measure)
            elif child.tag in ("direction", "sound"):
                _direct(child, measure.marks)
        measure.meter, measure.simile = self._meter, self._simile
        self.measures.append(measure)
        check_length(len(self.measures))

    def _attributes(self, element: Element) -> None:
        if (divisions := number(element, "divisions")) > 1e-6:
            self._divisions = divisions
        if (time := element.find("time[beats]")) is not None:  # such as 3+2 over 8, or 2/4 and 3/8
            pairs = zip(time.findall("beats"), time.findall("beat-type"), strict=False)
            meters = [time_signature(f"{n}/{unit.text}") for top, unit in pairs for n in (top.text or "").split("+")]
            unit = max((meter.unit for meter in meters), default=4)
            self._meter = time_signature(f"{sum(meter.beats * unit // meter.unit for meter in meters)}/{unit}")
        if (transpose := element.find("transpose")) is not None:
            semitones = round(number(transpose, "chromatic"))
            self._shift = 7 * semitones - 12 * round(number(transpose, "diatonic", semitones * 7 / 12))
        if text_of(element, "key/fifths") and self.signature is None:
            sharps = round(number(element, "key/fifths")) + self._shift
            self.signature = sharps if abs(sharps) <= 7 else plainest_signature(sharps)
            if text_of(element, "key/mode") == MINOR:  # programs write major unasked, but not minor
                self.key = Key(pitch_class(tonic_of(self.signature, MINOR)), MINOR)
        for sign in element.iterfind("measure-style/measure-repeat"):
            self._simile = {"": 1, "1": 1, "2": 2}.get((sign.text or "").strip(), 0) * (sign.get("type") == "start")

    def _bar_line(self, element: Element, measure: Measure) -> None:
        at_end = element.get("location", "right") == "right" and bool(measure.length or measure.onsets)
        starts = measure.after if at_end else measure.marks
        for child in element:
            if child.tag == "repeat" and child.get("direction") == "forward":
                starts["opens"] = True
            elif child.tag == "repeat":
                times = child.get("times", "")
                measure.marks["closes"] = max(int(times[:9]), 1) if times.isdecimal() else 2
                self.repeats_after_jump |= child.get("after-jump") == "yes"
            elif child.tag == "ending" and child.get("type") == "start":
                numbers = re.findall(r"\d{1,3}", child.get("number", "")) or re.findall(r"\d{1,3}", child.text or "")
                measure.marks["ending"] = tuple(map(int, numbers[:99]))
            elif child.tag in ("segno", "coda"):
                (starts if child.tag == "segno" else measure.marks)[child.tag] = True
            elif child.tag == "bar-style" and at_end and child.text in ("light-light", "light-heavy"):
                measure.marks["double"] = True


def _direct(element: Element, marks: dict[str, Any]) -> None:
    """Playback attributes and words both count. A sign that is part of a jump's words marks no place."""
    signs = {"words": None, "coda": "𝄌", "segno": "𝄋"}
    parts = [
        signs[child.tag] or child.text or "" for child in element.iterfind("direction-type/*") if child.tag in signs
    ]
    found = direction(" ".join(" ".join(parts).translate(_GLYPHS).split()))
    found = found or next(filter(None, map(direction, parts)), {})
    for sound in element.iter("sound"):
        if sound.get("dacapo") == "yes" or sound.get("dalsegno"):
            found = {"jump": found.get("jump", Jump())._replace(segno=bool(sound.get("dalsegno")))}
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
