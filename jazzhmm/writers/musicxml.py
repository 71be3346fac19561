"""An analysis as MusicXML: slashes under the chord symbols, with the numerals as their lyrics.

It is written out in playing order, since a chord may have another numeral each time that it is played.

The text is given a measure at a time, so no tree of the whole score is built. ElementTree makes each child of a
measure, and its text is cached, because the same few chords and slashes come again and again.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import lcm
from xml.etree.ElementTree import Element, SubElement, tostring

from jazzhmm.analysis.record import ChordAnalysis
from jazzhmm.analysis.result import Analysis
from jazzhmm.music.chart import SLACK, Chart
from jazzhmm.music.chords import Chord
from jazzhmm.music.form import Bar, Form, Meter
from jazzhmm.music.key import signature_of
from jazzhmm.music.pitch import alteration
from jazzhmm.music.spelling import written_notes
from jazzhmm.music.tones import MUSICXML_KINDS, decompose, degree, from_tones, shorthand, suffix
from jazzhmm.version import __version__
from jazzhmm.writers.markup import spelt_out
from jazzhmm.writers.omission import TooLongError, shortened
from jazzhmm.writers.slashes import Slash, Tuplet, slashes

MAX_BEATS = 250_000  # each is a slash, of some 160 bytes

_KIND_NAMES = {name: kind for kind, name in reversed(MUSICXML_KINDS.items())}  # the first of each
_TYPE_NAMES = ("whole", "half", "quarter", "eighth", "16th", "32nd", "64th", "128th", "256th", "512th", "1024th")
_TYPES = {Fraction(1, 2**halvings): name for halvings, name in enumerate(_TYPE_NAMES)}
_UNPRINTED = {"print-object": "no"}

_Records = list[ChordAnalysis | None]  # for each slot of a bar, the chord that starts there
_Rhythm = tuple[tuple[float, ...], int]  # the beats of a bar's slots, and the note that is a beat


def write_musicxml(analysis: Analysis) -> Iterator[str]:
    chart = analysis.chart
    if chart.start + sum(chart.durations) > MAX_BEATS:
        raise TooLongError(f"more than the limit of {MAX_BEATS:,} beats in a MusicXML file")
    yield _lines(
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<score-partwise version="3.1">',
        *map(_serialised, _header(chart)),
        '<part id="P1">',
    )
    yield from _measures(analysis)
    yield _lines("</part>", "</score-partwise>")


def _measures(analysis: Analysis) -> Iterator[str]:
    key = analysis.explanation.key
    signature = signature_of(analysis.explanation.spell(key.tonic), key.mode)
    form = analysis.chart.written_form()
    divisions = _divisions(form)
    meter: Meter | None = None
    key_name = ""
    number = 0
    is_first_unsure = True
    for bar, records in _played_bars(form, analysis.chords):
        short = sum(slot.beats for slot in bar.slots) < bar.meter.beats - SLACK
        pickup = short and meter is None
        if not pickup:  # which is bar 0
            number += 1
        lines = [f'<measure number="{number}" implicit="yes">' if short else f'<measure number="{number}">']
        if meter is None:
            lines.append(_first_attributes(divisions, signature, key.mode, bar.meter))
        elif bar.meter != meter:
            lines.append(_meter_change(bar.meter))
        meter = bar.meter
        if bar.section:
            lines.append(_direction("rehearsal", shortened(bar.section), "above"))
        for record, (first, later) in zip(records, _slots(_rhythm(bar), divisions), strict=True):
            if record:
                if record.key_name != key_name:
                    key_name = record.key_name
                    lines.append(_direction("words", key_name, "below"))
                if record.unsure:
                    lines.append(_direction("words", "? (unsure hearing)" if is_first_unsure else "?", "above"))
                    is_first_unsure = False
                lines.append(_harmony(record.chord))
            if first:
                lines += [_note(first, divisions, record.numeral if record else None), *later]
        yield _lines(*lines, "</measure>")


def _played_bars(form: Form, chords: tuple[ChordAnalysis, ...]) -> Iterator[tuple[Bar, _Records]]:
    """The written bars in playing order, each with the records of the chords that start in it on that pass."""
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


def _rhythm(bar: Bar) -> _Rhythm:
    return tuple([slot.beats for slot in bar.slots]), bar.meter.unit


def _divisions(form: Form) -> int:
    """The fewest parts of a quarter note in which every slash can be measured."""
    slots = (slot for rhythm in set(map(_rhythm, form.bars)) for slot in slashes(*rhythm))
    return lcm(4, *{slash.length.denominator for slot in slots for slash in slot}) // 4


@lru_cache(maxsize=1024)
def _slots(rhythm: _Rhythm, divisions: int) -> list[tuple[Slash | None, list[str]]]:
    """For each slot of a bar, the slash that takes its numeral, and the text of its later ones."""
    return [(own[0] if own else None, [_note(slash, divisions, None) for slash in own[1:]]) for own in slashes(*rhythm)]


def _header(chart: Chart) -> list[Element]:
    work = Element("work")
    _add(work, "work-title", chart.title)
    identification = Element("identification")
    if chart.composer:
        _add(identification, "creator", chart.composer, {"type": "composer"})
    _add(SubElement(identification, "encoding"), "software", f"jazzhmm {__version__}")
    if chart.file:
        _add(identification, "source", chart.file)
    if chart.year or chart.style:
        others = SubElement(identification, "miscellaneous")
        for name, value in (("year", chart.year), ("style", chart.style)):
            if value:
                _add(others, "miscellaneous-field", value, {"name": name})
    parts = Element("part-list")
    _add(SubElement(parts, "score-part", id="P1"), "part-name", "Chords", _UNPRINTED)
    return [work, identification, parts]


@lru_cache(maxsize=256)
def _first_attributes(divisions: int, signature: int, mode: str, meter: Meter) -> str:
    attributes = Element("attributes")
    _add(attributes, "divisions", divisions)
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
def _note(slash: Slash, divisions: int, numeral: str | None) -> str:
    note = Element("note", dynamics="0")
    pitch = SubElement(note, "pitch")
    _add(pitch, "step", "B")
    _add(pitch, "octave", 4)
    _add(note, "duration", int(slash.length * 4 * divisions))
    _add(note, "type", _TYPES[slash.value])
    if slash.dotted:
        SubElement(note, "dot")
    if slash.tuplet:
        _add_time_modification(note, slash.tuplet)
    _add(note, "stem", "none")
    _add(note, "notehead", "slash")
    if slash.tuplet and (slash.first or slash.last):
        notations = SubElement(note, "notations")
        if slash.first:
            SubElement(notations, "tuplet", type="start", bracket="yes")
        if slash.last:
            SubElement(notations, "tuplet", type="stop")
    if numeral:
        lyric = SubElement(note, "lyric")
        _add(lyric, "syllabic", "single")
        _add(lyric, "text", numeral)
    return _serialised(note)


def _add_time_modification(note: Element, tuplet: Tuplet) -> None:
    modification = SubElement(note, "time-modification")
    _add(modification, "actual-notes", tuplet.actual)
    _add(modification, "normal-notes", tuplet.normal)
    _add(modification, "normal-type", _TYPES[tuplet.value])


@lru_cache(maxsize=4096)
def _harmony(chord: Chord) -> str:
    """Some programs print every degree, even a hidden one. So the kind's text leaves to them all that they can say."""
    harmony = Element("harmony")
    if chord.root is None:
        _add(SubElement(harmony, "root"), "root-step", "C", {"text": ""})
        _add(harmony, "kind", "none", {"text": "N.C."})
        return _serialised(harmony)

    root, bass = written_notes(chord)
    kind, added, omitted = decompose(chord.quality, chord.extensions, add_b7=False)
    named_whole = "alt" in chord.extensions or "maj7" in chord.extensions  # which no degree can say
    text = suffix(chord.quality, chord.extensions) if named_whole else suffix(*from_tones(shorthand(kind)))
    _add_note(harmony, "root", root)
    _add(harmony, "kind", _KIND_NAMES[kind], {"text": spelt_out(text)})
    if bass:
        _add_note(harmony, "bass", bass)

    suspended = chord.quality == "sus7"  # a dominant chord, whose added fourth or second implies no third
    for action, value, alter in _degrees(added, omitted):
        implied = named_whole or (suspended and (action, value) == ("subtract", 3))
        is_suspension = suspended and action == "add" and value in (2, 4) and not alter
        element = SubElement(harmony, "degree", _UNPRINTED if implied else {})
        _add(element, "degree-value", value)
        _add(element, "degree-alter", alter)
        _add(element, "degree-type", action, {"text": "sus"} if is_suspension else {})
    return _serialised(harmony)


def _degrees(added: tuple[str, ...], omitted: tuple[str, ...]) -> Iterator[tuple[str, int, int]]:
    """How a chord differs from its kind: `add`, `alter` or `subtract`, with a degree and its alteration."""
    to_subtract = list(omitted)
    for tone in added:
        natural = str(degree(tone))
        if natural in to_subtract:
            to_subtract.remove(natural)
            yield "alter", degree(tone), alteration(tone)
        elif degree(tone) == 7:  # an added tone counts from a dominant chord, whose seventh is flat
            yield "add", 7, alteration(tone) + 1
        else:
            yield "add", degree(tone), alteration(tone)
    for tone in to_subtract:
        yield "subtract", degree(tone), 0


def _add_note(harmony: Element, tag: str, name: str) -> None:
    note = SubElement(harmony, tag)
    _add(note, f"{tag}-step", name[0])
    if alteration(name):
        _add(note, f"{tag}-alter", alteration(name))


def _add(parent: Element, tag: str, content: str | int, attributes: dict[str, str] | None = None) -> None:
    """Give an element a child that holds only text. ElementTree would let control characters through."""
    SubElement(parent, tag, attributes or {}).text = spelt_out(str(content))


def _serialised(element: Element) -> str:
    return tostring(element, encoding="unicode", short_empty_elements=False)


def _lines(*lines: str) -> str:
    return "\n".join(lines) + "\n"
