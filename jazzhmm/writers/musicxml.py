"""An analysis as MusicXML: slashes under the chord symbols, with the numerals as their lyrics.

It is written out in playing order, since a chord may have another numeral each time that it is played.

The text is given a measure at a time, so no tree of the whole score is built. ElementTree makes each child of a
measure, and its text is cached, because the same few chords and slashes come again and again.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise
from xml.etree.ElementTree import Element, SubElement, tostring

from jazzhmm.analysis.record import ChordAnalysis
from jazzhmm.analysis.result import Analysis
from jazzhmm.music.chords import Chord
from jazzhmm.music.form import Bar, Meter
from jazzhmm.music.key import signature_of
from jazzhmm.music.pitch import alteration
from jazzhmm.music.spelling import written_notes
from jazzhmm.music.tones import MUSICXML_KINDS, decompose, degree, suffix
from jazzhmm.version import __version__
from jazzhmm.writers.terminal import printable

_DIVISIONS = 6720  # of a quarter note: 64ths, and thirds, fifths and sevenths of a beat
_KIND_NAMES = {shorthand: kind for kind, shorthand in reversed(MUSICXML_KINDS.items())}  # the first of each
_TYPES = {_DIVISIONS * 4 // 2**n: name for n, name in enumerate(("whole", "half", "quarter", "eighth", "16th", "32nd"))}
_NONCHARACTERS = str.maketrans({"\ufffe": r"\ufffe", "\uffff": r"\uffff"})  # which XML forbids
_UNPRINTED = {"print-object": "no"}

_Records = list[ChordAnalysis | None]  # for each slot of a bar, the chord that starts there


def write_musicxml(analysis: Analysis) -> Iterator[str]:
    yield _lines(
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<score-partwise version="3.1">',
        *map(_serialised, _header(analysis.chart.title)),
        '<part id="P1">',
    )
    yield from _measures(analysis)
    yield _lines("</part>", "</score-partwise>")


def _measures(analysis: Analysis) -> Iterator[str]:
    key = analysis.explanation.key
    signature = signature_of(analysis.explanation.spell(key.tonic), key.mode)
    meter: Meter | None = None
    key_name = ""
    number = 0
    for bar, records in _played_bars(analysis):
        beat = 4 * _DIVISIONS // bar.meter.unit
        spans = _spans(tuple([slot.beats for slot in bar.slots]), beat)
        short = spans[-1][1] < beat * bar.meter.beats
        pickup = short and meter is None
        if not pickup:  # which is bar 0
            number += 1
        lines = [f'<measure number="{number}" implicit="yes">' if short else f'<measure number="{number}">']
        if meter is None:
            lines.append(_first_attributes(signature, key.mode, bar.meter))
        elif bar.meter != meter:
            lines.append(_meter_change(bar.meter))
        meter = bar.meter
        if bar.section:
            lines.append(_direction("rehearsal", bar.section, "above"))
        for record, (start, stop) in zip(records, spans, strict=True):
            if record:
                if record.key_name != key_name:
                    key_name = record.key_name
                    lines.append(_direction("words", key_name, "below"))
                lines.append(_harmony(record.chord))
            lines += _slashes(start, stop, beat, record.numeral if record else None)
        yield _lines(*lines, "</measure>")


def _played_bars(analysis: Analysis) -> Iterator[tuple[Bar, _Records]]:
    """The written bars in playing order, each with the records of the chords that start in it on that pass."""
    form, chords = analysis.chart.written_form(), analysis.chords
    index = 0  # of the next chord to be played
    for place in form.order:
        bar = form.bars[place]
        records: _Records = []
        for slot in range(len(bar.slots)):
            if index < len(chords) and form.origins[index] == (place, slot):
                records.append(chords[index])
                index += 1
            else:
                records.append(None)
        yield bar, records


@lru_cache(maxsize=1024)
def _spans(lengths: tuple[float, ...], beat: int) -> tuple[tuple[int, int], ...]:
    """Where slots of so many beats start and stop in their bar, in divisions, of which a beat has `beat`."""
    times = accumulate(lengths, initial=0)
    return tuple(pairwise(round(Fraction(time).limit_denominator(16) * beat) for time in times))


def _slashes(start: int, stop: int, beat: int, numeral: str | None) -> Iterator[str]:
    """A slash for each beat or part of a beat from `start` to `stop`. The first has the numeral."""
    while start < stop:
        end = min((start // beat + 1) * beat, stop)
        yield _slash(end - start, numeral)
        start, numeral = end, None


def _header(title: str) -> list[Element]:
    work = Element("work")
    _add(work, "work-title", title)
    identification = Element("identification")
    _add(SubElement(identification, "encoding"), "software", f"jazzhmm {__version__}")
    parts = Element("part-list")
    _add(SubElement(parts, "score-part", id="P1"), "part-name", "Chords", _UNPRINTED)
    return [work, identification, parts]


@lru_cache(maxsize=256)
def _first_attributes(signature: int, mode: str, meter: Meter) -> str:
    attributes = Element("attributes")
    _add(attributes, "divisions", _DIVISIONS)
    key = SubElement(attributes, "key")
    _add(key, "fifths", signature)
    _add(key, "mode", mode)
    _add_time(attributes, meter)
    clef = SubElement(attributes, "clef")
    _add(clef, "sign", "G")
    _add(clef, "line", 2)
    return _serialised(attributes)


@lru_cache(maxsize=256)
def _meter_change(meter: Meter) -> str:
    attributes = Element("attributes")
    _add_time(attributes, meter)
    return _serialised(attributes)


def _add_time(attributes: Element, meter: Meter) -> None:
    time = SubElement(attributes, "time")
    _add(time, "beats", meter.beats)
    _add(time, "beat-type", meter.unit)


@lru_cache(maxsize=256)
def _direction(tag: str, words: str, placement: str) -> str:
    direction = Element("direction", placement=placement)
    _add(SubElement(direction, "direction-type"), tag, words)
    return _serialised(direction)


@lru_cache(maxsize=4096)
def _slash(duration: int, numeral: str | None) -> str:
    note = Element("note", dynamics="0")
    pitch = SubElement(note, "pitch")
    _add(pitch, "step", "B")
    _add(pitch, "octave", 4)
    _add(note, "duration", duration)
    if duration in _TYPES:
        _add(note, "type", _TYPES[duration])
    _add(note, "stem", "none")
    _add(note, "notehead", "slash")
    if numeral:
        lyric = SubElement(note, "lyric")
        _add(lyric, "syllabic", "single")
        _add(lyric, "text", numeral)
    return _serialised(note)


@lru_cache(maxsize=4096)
def _harmony(chord: Chord) -> str:
    """The kind's text is the whole suffix, so the degrees are not printed."""
    harmony = Element("harmony")
    if chord.root is None:
        _add(SubElement(harmony, "root"), "root-step", "C", {"text": ""})
        _add(harmony, "kind", "none", {"text": "N.C."})
        return _serialised(harmony)

    root, bass = written_notes(chord)
    shorthand, added, omitted = decompose(chord.quality, chord.extensions, add_b7=False)
    _add_note(harmony, "root", root)
    _add(harmony, "kind", _KIND_NAMES[shorthand], {"text": _spelt_out(suffix(chord.quality, chord.extensions))})
    if bass:
        _add_note(harmony, "bass", bass)
    to_subtract = list(omitted)
    for tone in added:
        natural = str(degree(tone))
        if natural in to_subtract:
            to_subtract.remove(natural)
            _add_degree(harmony, "alter", degree(tone), alteration(tone))
        elif degree(tone) == 7:  # an added tone counts from a dominant chord, whose seventh is flat
            _add_degree(harmony, "add", 7, alteration(tone) + 1)
        else:
            _add_degree(harmony, "add", degree(tone), alteration(tone))
    for tone in to_subtract:
        _add_degree(harmony, "subtract", degree(tone), 0)
    return _serialised(harmony)


def _add_note(harmony: Element, tag: str, name: str) -> None:
    note = SubElement(harmony, tag)
    _add(note, f"{tag}-step", name[0])
    if alteration(name):
        _add(note, f"{tag}-alter", alteration(name))


def _add_degree(harmony: Element, action: str, value: int, alter: int) -> None:
    element = SubElement(harmony, "degree", _UNPRINTED)
    _add(element, "degree-value", value)
    _add(element, "degree-alter", alter)
    _add(element, "degree-type", action)


def _add(parent: Element, tag: str, content: str | int, attributes: dict[str, str] | None = None) -> None:
    """Give an element a child that holds only text."""
    SubElement(parent, tag, attributes or {}).text = _spelt_out(str(content))


def _spelt_out(text: str) -> str:
    """Text with escapes in place of control characters, which ElementTree would let through."""
    return printable(text).translate(_NONCHARACTERS)


def _serialised(element: Element) -> str:
    return tostring(element, encoding="unicode", short_empty_elements=False)


def _lines(*lines: str) -> str:
    return "\n".join(lines) + "\n"
