"""Single lines for a generated performance: a bass, and a melody with notes from outside the chords."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from random import Random
from typing import NamedTuple

from jazzhmm.models.hearing.changes import Changes, Span

_APPROACHES = (-1, -1, 1, 1, -2, 2, -5, 7)  # semitones from the next chord's bass to a note that leads there


class Stroke(NamedTuple):
    """Pitches that are struck together. Times are in beats, with off-beats straight."""

    start: float
    end: float
    pitches: list[int]


def nearest(pitch: float, root: int, steps: Iterable[int]) -> int:
    """The pitch nearest to this one that lies one of these steps above a root."""
    options = [root + step + 12 * round((pitch - root - step) / 12) for step in steps]
    return min(options, key=lambda option: abs(option - pitch))


def fifth(span: Span) -> int:
    return min(span.tones, key=lambda tone: abs(tone - 7))


def bass(changes: Changes, style: str, centre: int, wandering: float, rng: Random) -> Iterator[Stroke]:
    """A line in the style walking, two, latin, held or pumping. `wandering` is how often it strays from the root."""
    early = rng.choice([0, 0, 0.1, 0.6 if style == "latin" else 0.2])
    legato, busy = rng.uniform(0.6, 1.03), rng.choice([0, 0.1, 0.3])
    notes: list[tuple[float, int]] = []
    pitch = centre
    for span, following in pairwise([*changes.spans, changes.spans[0]]):
        for time in _bass_times(span, style, changes.meter, busy, rng):
            on_downbeat = time % changes.meter == 0
            if time == span.start:
                steps = _opening_steps(span, on_downbeat, wandering, rng)
                pitch = nearest((pitch + centre) / 2 + rng.gauss(0, 3), span.root, steps)
                time -= 0.5 if time and rng.random() < early else 0
            elif rng.random() < wandering:  # a step along the scale
                pitch = nearest(pitch + rng.choice([-2, 2]) + (centre - pitch) / 6, span.root, span.scale)
            elif span.end - time <= 1 and rng.random() < (0.6 if style == "walking" or time % 1 else 0.3):
                pitch = nearest(pitch, following.bass, [0]) + rng.choice(_APPROACHES)
            elif style == "walking":
                pitch = _walked(pitch, centre, span, on_downbeat, rng)
            else:
                on_fifth = style in ("two", "latin") and int(time) % changes.meter >= 2 and rng.random() < 0.8
                step = fifth(span) if on_fifth else span.chord.inversion
                pitch = nearest((pitch + centre) / 2 + rng.gauss(0, 3), span.root, [step])
            notes.append((time, pitch))
    for (start, pitch), (end, _) in pairwise([*notes, (changes.beats, 0)]):
        if end > start:
            yield Stroke(start, start + legato * (end - start), [pitch])


def _opening_steps(span: Span, on_downbeat: bool, wandering: float, rng: Random) -> tuple[int, ...]:
    """The steps on which a chord's bass may start. One that the chart names is always played."""
    if span.chord.inversion or rng.random() >= (wandering / 2 if on_downbeat else wandering):
        return (span.chord.inversion,)
    return span.scale if rng.random() < wandering else span.tones[1:3]


def _walked(pitch: int, centre: int, span: Span, on_downbeat: bool, rng: Random) -> int:
    """The next note of a walking line, which is drawn back towards the centre."""
    steps = span.tones if on_downbeat or rng.random() < 0.55 else span.scale
    aim = pitch + rng.choice([-4, -3, -2, 2, 3, 4, 7, -5]) + (centre - pitch) / 4
    return nearest(aim, span.root, [0] if on_downbeat and rng.random() < 0.5 else steps)


def pedal_point(line: list[Stroke], changes: Changes, rng: Random) -> list[Stroke]:
    """The same bass line, but that it stays on one note for a few bars while the chords move."""
    first = rng.choice(changes.spans)
    pitch = nearest(line[0].pitches[0], first.root, [rng.choice([0, fifth(first)])])
    end = first.start + changes.meter * rng.choice([2, 4])
    return [stroke._replace(pitches=[pitch]) if first.start <= stroke.start < end else stroke for stroke in line]


def _bass_times(span: Span, style: str, meter: int, busy: float, rng: Random) -> list[float]:
    strong = (0, 2) if meter == 4 else (0, 3)
    times: list[float] = []
    for beat in range(span.start, span.end):
        place = beat % meter
        due = style in ("walking", "pumping") or place in ((0,) if style == "held" else strong)
        if due or beat == span.start or rng.random() < busy / 2:
            times.append(beat)
        if (style == "latin" and place % 2 and rng.random() < 0.8) or rng.random() < busy / 2:
            times.append(beat + 0.5)
    return times


def melody(changes: Changes, rng: Random) -> Iterator[Stroke]:
    """A tune or a solo, in phrases. Long notes are chord tones or tensions, and short ones may be anything."""
    slow, quick = (0.5, 0.5, 1, 1, 1, 1.5, 2, 2, 3, 4), (0.5, 0.5, 0.5, 0.5, 0.5, 1, 1, 1.5, 2)
    lengths = rng.choice([slow, slow, quick, quick, (0.25, 0.25, 0.25, 0.5, 0.5, 0.5, 0.5, 1)])
    centre, outside, legato = rng.randint(60, 78), rng.uniform(0.03, 0.25), rng.uniform(0.7, 1.05)
    thickening = rng.choice([0, 0, 0, 0, 1, 2, 3])
    spans = changes.by_beat()
    time, pitch = 0.0, centre
    while time < changes.beats:
        length = rng.choice(lengths)
        span = spans[min(int(time + (0.5 if length >= 1 else 0)), changes.beats - 1)]
        aim = pitch + rng.choice([-5, -3, -2, -2, -1, 0, 1, 2, 2, 3, 5]) + (centre - pitch) / 5
        if rng.random() < (outside if length < 1 else outside / 3):
            pitch = round(aim)
        elif length <= 1 and rng.random() < 0.6:
            pitch = nearest(aim, span.root, span.scale)
        else:
            pitch = nearest(aim, span.root, span.tones + (span.tensions if rng.random() < 0.6 else ()))
        yield Stroke(time, time + legato * length, [pitch, *_voices_under(pitch, span, thickening, length)])
        time += length
        if rng.random() < 0.1:
            time = int(time) + rng.choice([1, 1.5, 2, 2.5, 4])


def _voices_under(pitch: int, span: Span, count: int, length: float) -> list[int]:
    """One voice doubles a melody at the octave. Two harmonise its long notes, and three all of them."""
    if count == 1:
        return [pitch - 12]
    if count == 2 and length < 1:
        return []
    return [nearest(pitch - 3.5 * (voice + 1), span.root, span.tones + span.tensions[:1]) for voice in range(count)]
