"""A chart as typed text that reads back as the same chart.

The reader has many habits, so nothing here guesses at them. Each way to write a chart is read back, from the fullest to
the plainest, and the first that gives the same music is used.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from math import ceil, isclose
from typing import TYPE_CHECKING, NamedTuple

from jazzhmm.errors import quoted
from jazzhmm.music.chart import SLACK, Chart
from jazzhmm.music.chords import NO_CHORD, Chord
from jazzhmm.music.form import SHORT_BAR, Bar, Meter
from jazzhmm.music.key import MINOR
from jazzhmm.music.spelling import spelling, written_notes
from jazzhmm.music.tones import suffix
from jazzhmm.writers.omission import Omission, TooLongError
from jazzhmm.writers.typed_rows import counted, length_of, rows
from jazzhmm.writers.typed_words import credit, read_back

if TYPE_CHECKING:
    from jazzhmm.analysis.result import Analysis

_ROUNDING = 1e-4  # of a beat: lengths are written to six places


class _Draft(NamedTuple):
    """A tune's `text`, or else its `fault`. With no `title` of its own, the text lacks its first line."""

    title: str
    text: str = ""
    fault: str = ""


def draft_chart(analysis: "Analysis") -> _Draft:
    chart = analysis.chart
    title = chart.title if credit("title", chart.title) else ""
    try:
        text = typed(chart if title else replace(chart, title="Tune 1"))
    except TooLongError as error:
        return _Draft(title, fault=error.message)
    return _Draft(title, text if title else text.partition("\n")[2])


def write_charts(drafts: Iterable[_Draft]) -> Iterator[str]:
    """Each tune has a title, since that is what starts it. One that no text can hold is left out, with a warning."""
    for number, (title, text, fault) in enumerate(drafts, 1):
        if not title:
            title = f"Tune {number}"
            text = f"Title: {title}\n{text}"
        if fault:
            yield Omission.of("", f"{quoted(title)} is left out: {fault}")
        else:
            yield text if number == 1 else f"\n{text}"


def typed(chart: Chart) -> str:
    """The chart in the dialect of docs/typing.md. It raises a `JazzError` if no text would read as the same music."""
    heading = _heading(chart)
    corrections = [f"Corrections: {correction}" for correction in chart.corrections]
    without_sections = ""
    for bars in _ways(chart):
        blocks = [[*heading, f"Time: {bars[0].meter}"], rows(bars), corrections]
        text = "\n\n".join("\n".join(block) for block in blocks if block) + "\n"
        found = read_back(text)
        if found and _is_same_music(found, chart):
            if found.sections == chart.sections:
                return text
            without_sections = without_sections or text
    if not without_sections:
        raise TooLongError("a typed chart cannot hold this tune's chords and their lengths exactly")
    return without_sections


def _heading(chart: Chart) -> list[str]:
    credits = {"title": chart.title, "composer": chart.composer, "year": chart.year, "style": chart.style}
    lines = [credit(name, str(value)) for name, value in credits.items() if value]
    if chart.signature is not None:  # before the key, which would overrule it
        signs = counted(abs(chart.signature), "flat" if chart.signature < 0 else "sharp")
        lines.append(f"Key signature: {signs if chart.signature else 'C'}")
    if chart.key:
        tonic = spelling(chart.key, chart.chords, chart.signature).name.split()[0]
        lines.append(f"Key: {tonic}m" if chart.key.mode == MINOR else f"Key: {tonic}")
    if chart.excerpt:
        lines.append(f"# {chart.excerpt}")
    if any(chart.unsure()):
        lines.append("# The hearing is unsure where a chord has a question mark")
    return [line for line in lines if line]


def _ways(chart: Chart) -> Iterator[list[Bar]]:
    """The bars to write, from the fullest way to the plainest."""
    for bars in _forms(chart):
        yield bars
        bare = [bar._replace(text="") for bar in bars]
        if bare != bars:
            yield bare
        spelt_out = [bar._replace(simile=0) for bar in bare]
        if spelt_out != bare:
            yield spelt_out
        respelt = list(map(_respelt, spelt_out))
        if respelt != spelt_out:
            yield respelt


def _forms(chart: Chart) -> Iterator[list[Bar]]:
    """The written form, its bars in playing order, and last the chart's own chords cut into bars."""
    form = chart.written_form()
    if form is chart.form:
        yield list(_with_sure_jumps(form.bars))
        yield list(_unrolled([form.bars[index] for index in form.order]))
    yield _from_chords(chart)


def _with_sure_jumps(bars: Sequence[Bar]) -> Iterator[Bar]:
    """A D.S. with no sign before it goes to the top, so it is written as D.C."""
    has_segno = False
    for bar in bars:
        has_segno = has_segno or bar.segno
        yield bar._replace(jump=bar.jump._replace(segno=False)) if bar.jump and not has_segno else bar


def _unrolled(played: Sequence[Bar]) -> Iterator[Bar]:
    """Bars without their signs. The start of a repeat is that of a section, so it gets a label."""
    label = "A"
    for bar in played:
        label = bar.section or label
        section = label if bar.opens else bar.section
        # What a slash holds depends on the bar before it, which is no longer the same.
        slots = bar.slots if bar.tied else tuple(slot._replace(held=False) for slot in bar.slots)
        yield Bar(slots, bar.meter, section, text=bar.text, tied=bar.tied)


def _from_chords(chart: Chart) -> list[Bar]:
    """Sections have no names here, so they are numbered. One that starts inside a bar cannot be shown."""
    form = replace(chart, form=None).written_form()
    bars = [bar._replace(tied=bar.slots[0].held) for bar in form.bars]
    for place, (bar, after) in enumerate(pairwise(bars)):
        if abs(length_of(bar) + length_of(after) - bar.meter.beats) < SLACK:  # the two would be read as one bar
            bars[place] = bar._replace(meter=Meter(bar.meter.beats + 1))
    if len(bars) == 1 and length_of(bars[0]) < chart.beats_per_bar - SLACK:  # it is no pickup
        bars[0] = bars[0]._replace(text=SHORT_BAR)
    places = [form.origins[index] for index in chart.sections if index < len(form.origins)]
    starts = [bar for bar, slot in places if not slot]
    for number, start in enumerate([0, *starts] if starts else [], 1):
        bars[start] = bars[start]._replace(section=f"Part {number}")
    return bars


def _respelt(bar: Bar) -> Bar:
    return bar._replace(slots=tuple(slot._replace(chord=slot.chord and _plain(slot.chord)) for slot in bar.slots))


def _plain(chord: Chord) -> Chord:
    """A chord in its usual spelling, since one such as `G7+` may read differently among other chords."""
    if chord.root is None:
        return NO_CHORD
    root, bass = written_notes(chord)
    symbol = root + suffix(chord.quality, chord.extensions)
    return replace(chord, symbol=f"{symbol}/{bass}" if bass else symbol)


def _is_same_music(found: Chart, chart: Chart) -> bool:
    if (found.key, found.signature, found.corrections) != (chart.key, chart.signature, chart.corrections):
        return False
    if list(map(_sound, found.chords)) != list(map(_sound, chart.chords)):
        return False
    bars = chart.length_in_bars()
    pairs = zip(_lengths(found, bars), _lengths(chart, bars), strict=True)
    return all(isclose(one, other, abs_tol=_ROUNDING) for one, other in pairs)


def _sound(chord: Chord) -> tuple[object, ...]:
    return chord.root, chord.quality, chord.bass, chord.extensions


def _lengths(chart: Chart, bars: int) -> list[float]:
    """The last bar's is that of its meter, since no later bar shows where it ends."""
    *others, last = islice(chart.bar_lengths(), bars)
    return [chart.start, *chart.durations, *others, ceil(last - SLACK)]
