"""An analysis as MusicXML: slashes under the chord symbols, with the numerals as their lyrics.

It is written out in playing order, since a chord may have another numeral each time that it is played.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, pairwise

from jazzhmm.analysis.result import Analysis
from jazzhmm.music.chords import Chord
from jazzhmm.music.key import MINOR
from jazzhmm.music.pitch import alteration, fifths
from jazzhmm.readers.musicxml.harmony import KINDS
from jazzhmm.readers.tones import suffix
from jazzhmm.version import __version__
from jazzhmm.writers.markup import escape
from jazzhmm.writers.tones import decompose, degree, notes

_DIVISIONS = 6720  # of a quarter note: 64ths, and thirds, fifths and sevenths of a beat
_NAMES = {shorthand: kind for kind, shorthand in reversed(KINDS.items())}
_TYPES = {_DIVISIONS * 4 // 2**n: name for n, name in enumerate(("whole", "half", "quarter", "eighth", "16th", "32nd"))}
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<score-partwise version="3.1">
<work><work-title>{}</work-title></work>
<identification><encoding><software>jazzhmm {}</software></encoding></identification>
<part-list><score-part id="P1"><part-name print-object="no">Chords</part-name></score-part></part-list>
<part id="P1">
"""


def write_musicxml(analysis: Analysis) -> Iterator[str]:
    chart, explanation, form = analysis.chart, analysis.explanation, analysis.chart.written_form()
    key, areas = explanation.key, {area.start: area.name for area in explanation.areas}
    sharps = fifths(explanation.spell(key.tonic)) - 3 * (key.mode == MINOR)
    yield _HEAD.format(escape(chart.title), __version__)
    index, meter, number = 0, None, 0
    for place in form.order:
        bar = form.bars[place]
        beat = 4 * _DIVISIONS // bar.meter.unit
        times = accumulate((slot.beats for slot in bar.slots), initial=0)
        bounds = [round(Fraction(time).limit_denominator(16) * beat) for time in times]
        short = bounds[-1] < beat * bar.meter.beats
        number += bool(meter or not short)  # a pickup is bar 0
        parts = [f'<measure number="{number}"' + ' implicit="yes"' * short + ">"]
        if bar.meter != meter:
            time = f"<time><beats>{bar.meter.beats}</beats><beat-type>{bar.meter.unit}</beat-type></time>"
            if not meter:
                signature = f"<key><fifths>{sharps}</fifths><mode>{key.mode}</mode></key>"
                time = f"<divisions>{_DIVISIONS}</divisions>{signature}{time}<clef><sign>G</sign><line>2</line></clef>"
            parts.append(f"<attributes>{time}</attributes>")
            meter = bar.meter
        if bar.section:
            parts.append(_direction("rehearsal", bar.section, "above"))
        for slot, (start, stop) in enumerate(pairwise(bounds)):
            numeral = None
            if form.origins[index : index + 1] == ((place, slot),):
                if index in areas:
                    parts.append(_direction("words", areas[index], "below"))
                parts.append(_harmony(chart.chords[index]))
                numeral, index = explanation.comments[index].numeral, index + 1
            for left, right in pairwise([start, *range(start - start % beat + beat, stop, beat), stop]):
                parts.append(_slash(right - left, numeral if left == start else None) * (right > left))
        yield "\n".join([*parts, "</measure>\n"])
    yield "</part>\n</score-partwise>\n"


def _direction(tag: str, words: str, placement: str) -> str:
    inside = f"<direction-type><{tag}>{escape(words)}</{tag}></direction-type>"
    return f'<direction placement="{placement}">{inside}</direction>'


def _slash(duration: int, numeral: str | None) -> str:
    value = f"<type>{_TYPES[duration]}</type>" if duration in _TYPES else ""
    lyric = f"<lyric><syllabic>single</syllabic><text>{escape(numeral)}</text></lyric>" if numeral else ""
    return (
        f'<note dynamics="0"><pitch><step>B</step><octave>4</octave></pitch><duration>{duration}</duration>'
        f"{value}<stem>none</stem><notehead>slash</notehead>{lyric}</note>"
    )


def _harmony(chord: Chord) -> str:
    """The kind's text is the whole suffix, so the degrees are not printed."""
    if chord.root is None:
        return '<harmony><root><root-step text="">C</root-step></root><kind text="N.C.">none</kind></harmony>'
    (root, bass), (name, added, missing) = notes(chord), decompose(chord.quality, chord.extensions, add_b7=False)
    kind = f'<kind text="{escape(suffix(chord.quality, chord.extensions))}">{_NAMES[name]}</kind>'
    degrees = []
    for tone in added:
        replaces = str(degree(tone)) in missing
        missing = [other for other in missing if other != str(degree(tone))]
        degrees.append(_degree(tone, "alter" if replaces else "add"))
    degrees += [_degree(str(degree(tone)), "subtract") for tone in missing]
    return f"<harmony>{_note('root', root)}{kind}{bass and _note('bass', bass)}{''.join(degrees)}</harmony>"


def _note(tag: str, name: str) -> str:
    alter = f"<{tag}-alter>{alteration(name)}</{tag}-alter>" if name[1:] else ""
    return f"<{tag}><{tag}-step>{name[0]}</{tag}-step>{alter}</{tag}>"


def _degree(tone: str, action: str) -> str:
    """An added tone counts from a dominant chord, whose seventh is flat."""
    alter = alteration(tone) + (degree(tone) == 7 and action == "add")
    return (
        f'<degree print-object="no"><degree-value>{degree(tone)}</degree-value><degree-alter>{alter}</degree-alter>'
        f"<degree-type>{action}</degree-type></degree>"
    )
