"""MusicXML, partwise or timewise. The part with the most chords leads, and the others fill its empty measures."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby, pairwise, zip_longest
from xml.etree.ElementTree import Element

from jazzhmm.errors import ChartError
from jazzhmm.music.chart import SLACK, Chart, check_length, tidy
from jazzhmm.music.chords import NO_CHORD, Chord
from jazzhmm.music.form import Slot
from jazzhmm.music.pitch import pitch_class
from jazzhmm.music.spelling import written_notes
from jazzhmm.music.tones import Kind
from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.musicxml.about import composer_of, style_of, title_of, year_of
from jazzhmm.readers.musicxml.document import parse
from jazzhmm.readers.musicxml.harmony import ROOT_ALONE, Bass
from jazzhmm.readers.musicxml.parts import Measure, Onset, Part
from jazzhmm.readers.symbols import spelt
from jazzhmm.readers.tune import Tune, place

_MOVED = (-1, "")  # the run of the chords that come from another measure


def find(text: str, source: str, stem: str) -> Iterator[Tune]:
    check_length(text.count("</harmony>") // max(text.count("</score-part>"), 1))  # before the long parse
    score = parse(text)
    title = title_of(score)
    yield Tune(title or stem, place(title, source), partial(read_score, score, title or stem))


def read_score(score: Element, title: str) -> Chart:
    parts = sorted(_parts(score), key=lambda part: -part.chords)
    if not parts or not parts[0].chords:
        if any(part.numerals for part in parts):
            raise ChartError("no chords to analyse: it has Roman numerals but no chord symbols")
        raise ChartError("no chords to analyse: it has no chord symbols")
    lead = parts[0]
    columns = zip_longest(*(part.measures for part in parts))
    measures = [_merged([measure for measure in column if measure]) for column in columns]
    _set_lengths(measures)
    _settle_offsets(measures)
    _settle_counts(measures)
    _settle_endings(measures)

    builder = ChartBuilder(title)
    builder.key, builder.signature = lead.key, lead.signature
    builder.composer, builder.year, builder.style = composer_of(score), year_of(score), style_of(score)
    last_chords = [NO_CHORD]  # the one that each bar ends on
    for measure in measures:
        builder.meter = measure.meter
        repeats_bars = bool(measure.simile) and not measure.onsets
        if repeats_bars and len(builder.bars) >= measure.simile:
            builder.add(simile=measure.simile, **measure.marks)
            last_chords.append(last_chords[-measure.simile])
        else:
            if repeats_bars:
                measure.warnings.append("a measure repeat has too few bars before it, so it is left out")
            slots = _slots(measure, last_chords[-1])
            builder.add(slots, **measure.marks)
            last_chords.append(slots[-1].chord or last_chords[-1])
        builder.next_marks = measure.next_marks
        for warning in measure.warnings:
            builder.warn(f"{measure.label}: {warning}")
    return builder.chart()


def _parts(score: Element) -> list[Part]:
    """A partwise score has measures within parts, and a timewise one has parts within measures."""
    parts: dict[object, Part] = defaultdict(Part)
    if score.tag == "score-timewise":
        for measure in score.iterfind("measure"):
            for music in measure.iterfind("part"):
                _add_measure(parts[music.get("id")], measure, music)
    else:
        for element in score.iterfind("part"):
            for measure in element.iterfind("measure"):
                _add_measure(parts[element], measure, measure)
    return list(parts.values())


def _add_measure(part: Part, measure: Element, music: Element) -> None:
    """`measure` has the attributes, and `music` the notes and chords."""
    number = measure.get("number", "")[:9] or len(part.measures) + 1
    label = f"bar {number}"
    try:
        part.read(music, label, implicit=measure.get("implicit") == "yes")
    except ChartError as error:
        raise error.at(label) from None


def _merged(column: list[Measure]) -> Measure:
    """One measure of all the parts as one. It has the marks of all, and the chords of the first that has any."""
    lead = column[0]
    for other in column[1:]:
        lead.marks = other.marks | lead.marks
        lead.next_marks = other.next_marks | lead.next_marks
        lead.warnings += other.warnings
        lead.length = max(lead.length, other.length)
        lead.onsets = lead.onsets or other.onsets
    return lead


def _set_lengths(measures: list[Measure]) -> None:
    """A short measure is a pickup or half of a split bar where something says so, and otherwise just unfilled."""
    room = 0.0  # what the measure before lacks
    for index, (measure, following) in enumerate(zip_longest(measures, measures[1:])):
        full = 4 * measure.meter.beats / measure.meter.unit
        if measure.length > full + SLACK:
            measure.onsets = [onset._replace(time=onset.time * full / measure.length) for onset in measure.onsets]
        short = SLACK < measure.length < full - SLACK
        pickup = index == 0 and following is not None and following.length > measure.length
        completes = abs(room - measure.length) < SLACK
        if not (short and (pickup or completes or _may_split_a_bar(measure, following))):
            measure.length = full
        room = 0 if completes or pickup else full - measure.length


def _may_split_a_bar(measure: Measure, following: Measure | None) -> bool:
    """Whether a measure is unnumbered, or ends at a sign that can stand in the middle of a bar."""
    if measure.implicit or measure.marks.keys() & {"closes", "double", "fine", "jump"}:
        return True
    return following is not None and "opens" in following.marks


def _settle_offsets(measures: list[Measure]) -> None:
    """Move each chord that an offset takes out of its measure into the one before or after."""
    for index, measure in enumerate(measures):
        onsets = measure.onsets
        measure.onsets = []
        for time, chord, run in onsets:
            home = measure
            if time > measure.length - SLACK and index + 1 < len(measures):
                home = measures[index + 1]
                time -= measure.length
            elif time < -SLACK and index > 0:
                home = measures[index - 1]
                time += home.length
            if time > home.length - SLACK:  # still too late, so it goes near the end
                time = home.length - min(1, home.length / 2)
            home.onsets.append(Onset(max(time, 0), chord, run if home is measure else _MOVED))


def _settle_counts(measures: list[Measure]) -> None:
    """A count in words, such as `3x`, goes to the next closing repeat sign, unless that has a count of its own."""
    times = 0
    for measure in measures:
        marks = measure.marks
        if "times" in marks:
            times = marks.pop("times")
        elif "opens" in marks:
            times = 0
        if times and "closes" in marks:
            if marks["closes"] == 2:
                marks["closes"] = times
            times = 0


def _settle_endings(measures: list[Measure]) -> None:
    """Numbers in words are endings where a 1 stands late in a repeat, and the next number just after its end."""
    latest: Measure | None = None  # where the ending in hand would start
    numbers: tuple[int, ...] = ()
    for before, measure in pairwise(measures):
        own = measure.marks.get("ending_in_words", ())
        if "closes" in before.marks:
            follows = latest is not None and own[:1] == (max(numbers) + 1,)
            if latest and follows:
                latest.marks.setdefault("ending", numbers)
                measure.marks.setdefault("ending", own)
            latest, numbers = measure if follows else None, own
        elif "opens" in measure.marks or "opens" in before.next_marks:
            latest = None
        elif own[:1] == (1,):
            latest, numbers = measure, own
    for measure in measures:
        measure.marks.pop("ending_in_words", None)


def _slots(measure: Measure, before: Chord) -> list[Slot]:
    """Chords in a row before one note share its time. Any other chord at the same time is a copy or an alternative."""
    groups = [list(group) for _, group in groupby(sorted(measure.onsets, key=_instant), _instant)]
    times = [*(group[0].time for group in groups), measure.length]
    beats_per_quarter = measure.meter.unit / 4
    slots = []
    if times[0] > SLACK or not groups:
        slots.append(Slot(None, tidy(times[0] * beats_per_quarter)))
    for group, (start, end) in zip(groups, pairwise(times), strict=True):
        chords = dict.fromkeys(onset.chord for onset in group if onset.run == group[0].run)
        beats = tidy((end - start) * beats_per_quarter / len(chords))
        for chord in chords:
            before = _over(before, chord.note) if isinstance(chord, Bass) else chord
            slots.append(Slot(before, beats))
    return slots


def _over(chord: Chord, bass: str) -> Chord:
    """A chord over a new bass. Under no chord, the bass sounds alone."""
    if chord.root is None:
        return spelt(bass, ROOT_ALONE)
    root, _ = written_notes(chord)
    kind = Kind(chord.quality, chord.extensions)
    return spelt(root, kind, "" if pitch_class(bass) == chord.root else bass, f"/{bass}")


def _instant(onset: Onset) -> float:
    return round(onset.time, 3)
