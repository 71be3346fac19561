"""MusicXML, partwise or timewise. The part with the most chords leads, and the others fill its empty measures."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby, zip_longest
from typing import Any
from xml.etree.ElementTree import Element

from jazzhmm.errors import ChartError, located
from jazzhmm.music.chart import SLACK, Chart, check_length, tidy
from jazzhmm.music.form import Slot
from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.musicxml.document import parse, text_of
from jazzhmm.readers.musicxml.parts import Measure, Onset, Part
from jazzhmm.readers.tune import Tune, place

_PLACEHOLDERS = ("", "title", "untitled score", "music21 fragment")


def find(text: str, source: str, stem: str) -> Iterator[Tune]:
    check_length(text.count("</harmony>") // max(text.count("</score-part>"), 1))  # before the long parse
    score = parse(text)
    credits = [text_of(c, "credit-words") for c in score.iterfind("credit") if text_of(c, "credit-type") == "title"]
    titles = [text_of(score, "movement-title"), text_of(score, "work/work-title"), *credits]
    title = next((title for title in titles if title.lower() not in _PLACEHOLDERS), "")
    yield Tune(title or stem, place(title, source), partial(_read, score, title or stem))


def _read(score: Element, title: str) -> Chart:
    parts = sorted(_parts(score), key=lambda part: -part.chords)
    if not parts or not parts[0].chords:
        numerals = any(part.numerals for part in parts)
        raise ChartError(f"no chords to analyse: it has {'Roman numerals but ' * numerals}no chord symbols")
    builder = ChartBuilder(title)
    builder.key, builder.signature = parts[0].key, parts[0].signature
    measures = [_merged([m for m in column if m]) for column in zip_longest(*(part.measures for part in parts))]
    _set_lengths(measures)
    _settle_offsets(measures)
    times = 0
    for measure in measures:
        builder.meter, marks = measure.meter, measure.marks
        times = marks.pop("times", 0 if "opens" in marks else times)
        if times and "closes" in marks:  # a count in words stands unless the sign has its own
            marks["closes"], times = times if marks["closes"] == 2 else marks["closes"], 0
        if "jump" in marks and parts[0].repeats_after_jump:
            marks["jump"] = marks["jump"]._replace(repeats=True)
        if measure.simile and not measure.onsets and len(builder.bars) >= measure.simile:
            builder.add(simile=measure.simile, **marks)
        else:
            builder.add(_slots(measure), **marks)
        builder.next_marks = measure.after
    return builder.chart()


def _parts(score: Element) -> list[Part]:
    parts: dict[object, Part] = {}
    timewise = score.tag == "score-timewise"
    for outer in score.iterfind("measure" if timewise else "part"):
        for inner in outer.iterfind("part" if timewise else "measure"):
            measure = outer if timewise else inner
            part = parts.setdefault(inner.get("id") if timewise else outer, Part())
            with located(f"bar {measure.get('number', '')[:9] or len(part.measures) + 1}"):
                part.read(inner, measure.get("implicit") == "yes")
    return list(parts.values())


def _merged(column: list[Measure]) -> Measure:
    lead = column[0]
    marks: dict[str, Any] = {}
    for measure in reversed(column):
        marks |= measure.marks
    lead.marks, lead.length = marks, max(measure.length for measure in column)
    lead.onsets = next((measure.onsets for measure in column if measure.onsets), [])
    return lead


def _set_lengths(measures: list[Measure]) -> None:
    """A short measure is a pickup or half of a split bar where something says so, and otherwise just unfilled."""
    room = 0.0
    for index, measure in enumerate(measures):
        full = 4 * measure.meter.beats / measure.meter.unit
        if measure.length > full + SLACK:
            measure.onsets = [onset._replace(time=onset.time * full / measure.length) for onset in measure.onsets]
        pickup = not index and len(measures) > 1 and measures[1].length > measure.length
        opens_next = any("opens" in following.marks for following in measures[index + 1 : index + 2])
        split = measure.implicit or opens_next or measure.marks.keys() & {"closes", "double", "fine", "jump"}
        completes = abs(room - measure.length) < SLACK
        if not (SLACK < measure.length < full - SLACK and (pickup or split or completes)):
            measure.length = full
        room = 0 if completes or pickup else full - measure.length


def _settle_offsets(measures: list[Measure]) -> None:
    """Move each chord that an offset takes out of its measure into the one before or after."""
    for index, measure in enumerate(measures):
        onsets, measure.onsets = measure.onsets, []
        for onset in onsets:
            home, time = measure, onset.time
            if time > measure.length - SLACK and index + 1 < len(measures):
                home, time = measures[index + 1], time - measure.length
            elif time < -SLACK and index:
                home, time = measures[index - 1], time + measures[index - 1].length
            latest = home.length - min(1, home.length / 2) if time > home.length - SLACK else time
            home.onsets.append(Onset(max(latest, 0), onset.chord, onset.run if home is measure else (-1, "")))


def _slots(measure: Measure) -> list[Slot]:
    """Chords in a row before one note share its time. Any other chord at the same time is a copy or an alternative."""
    onsets = sorted(measure.onsets, key=lambda onset: round(onset.time, 3))
    groups = [list(group) for _, group in groupby(onsets, lambda onset: round(onset.time, 3))]
    times = [group[0].time for group in groups] + [measure.length]
    scale = measure.meter.unit / 4
    slots = [Slot(None, tidy(times[0] * scale))] if times[0] > SLACK else []
    for group, start, end in zip(groups, times, times[1:], strict=False):
        chords = list(dict.fromkeys(onset.chord for onset in group if onset.run == group[0].run))
        slots += [Slot(chord, tidy((end - start) * scale / len(chords))) for chord in chords]
    return slots
