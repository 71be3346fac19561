"""A generated performance of a chart, by players who are chosen at random."""

from random import Random
from typing import NamedTuple

import numpy as np

from jazzhmm.models.hearing.changes import Changes, varied, weighted
from jazzhmm.models.hearing.comping import RHYTHMS, comping
from jazzhmm.models.hearing.lines import Stroke, bass, melody, pedal_point
from jazzhmm.music.accompaniment import BASS, CHORDS, accompany
from jazzhmm.music.chart import Chart
from jazzhmm.readers.midi.features import Notes

Part = list[Stroke]


class Take(NamedTuple):
    """What was played, and over which chords. In the `bare` beats at most one line plays, so no chord can be heard."""

    notes: Notes
    changes: Changes
    bare: range


def perform(chart: Chart, rng: Random) -> Take:
    plain = rng.random() < 0.15
    changes = varied(chart, plain, rng)
    colour = rng.choice([0, 0.1] if plain else [0, 0.2, 0.5, 0.8])
    if plain:
        bands = {_combo: 30, _pianist: 25, _practice_track: 10, _bassless: 5, _exercise: 30}
    else:
        bands = {_combo: 55, _loose_trio: 13, _pianist: 21, _practice_track: 4, _bassless: 4, _exercise: 3}
    band = weighted(bands, rng)
    parts = band(changes, colour, rng)
    soloists = 0 if band is _exercise else weighted({0: 22, 1: 68, 2: 10}, rng)
    tunes = [list(melody(changes, rng)) for _ in range(soloists)]

    # In a break the accompaniment stops. The chord goes on through a short one, but a long one has none.
    length = changes.meter * weighted({0: 55, 1: 25, 3: 14, 8: 6}, rng)
    start = rng.choice([0, rng.randrange(0, changes.beats, changes.meter)])
    gap = range(start, start + length) if 2 * length < changes.beats else range(0)
    lone = rng.choice([[], parts[0], *tunes, *tunes])
    in_gap = [stroke for stroke in lone if gap.start <= stroke.start < gap.stop]
    parts = [_resting(part, gap) for part in (*parts, *tunes)]
    if lone and all(len(stroke.pitches) == 1 for stroke in in_gap):
        parts.append(in_gap)
    bare = gap if length > changes.meter or start == 0 else range(0)
    return Take(_played(parts, rng), changes, bare)


def _combo(changes: Changes, colour: float, rng: Random) -> list[Part]:
    style = weighted({"walking": 50, "two": 22, "latin": 16, "held": 7, "pumping": 5}, rng)
    line = list(bass(changes, style, rng.randint(35, 43), rng.choice([0, 0, 0.04, 0.1, 0.2, 0.5]), rng))
    parts = [pedal_point(line, changes, rng) if rng.random() < 0.12 else line]
    for _ in range(weighted({1: 60, 2: 30, 3: 10}, rng)):
        voicing = weighted({"close": 26, "open": 15, "rootless": 29, "upper": 15, "shell": 6, "rooted": 9}, rng)
        rhythm = weighted({"held": 20, "four": 15, "after": 6, "figure": 24, "free": 28, "arpeggio": 7}, rng)
        parts.append(list(comping(changes, voicing, rhythm, colour, rng)))
    return parts


def _loose_trio(changes: Changes, colour: float, rng: Random) -> list[Part]:
    """The bass goes its own way, and the chords have no root, so that only the progression tells them."""
    parts = [list(bass(changes, rng.choice(["walking", "two"]), rng.randint(35, 43), rng.uniform(0.6, 1), rng))]
    voicing = rng.choice(["upper", "upper", "rootless"])
    for rhythm in rng.sample(["held", "four", "figure", "free"], 2):
        parts.append(list(comping(changes, voicing, rhythm, colour, rng)))
    return parts


def _pianist(changes: Changes, colour: float, rng: Random) -> list[Part]:
    """Stride, or a left hand of chords or arpeggios, which the right hand may fill out."""
    if rng.random() < 0.25:
        left = bass(changes, "two", rng.randint(38, 46), rng.choice([0, 0.1]), rng)
        return [list(left), list(comping(changes, rng.choice(["close", "rootless"]), "after", colour, rng))]
    parts = [list(comping(changes, "rooted", rng.choice(["held", "held", "free", "arpeggio", "figure"]), colour, rng))]
    if rng.random() < 0.6:
        right = comping(changes, rng.choice(["close", "rootless"]), rng.choice(RHYTHMS), colour, rng)
        octave = rng.choice([0, 12])
        parts.append([stroke._replace(pitches=[pitch + octave for pitch in stroke.pitches]) for stroke in right])
    return parts


def _bassless(changes: Changes, colour: float, rng: Random) -> list[Part]:
    voicing = rng.choice(["close", "close", "open", "rootless"])
    return [list(comping(changes, voicing, rng.choice(["held", *RHYTHMS]), colour / 2, rng))]


def _exercise(changes: Changes, colour: float, rng: Random) -> list[Part]:
    """Bare chords as a student enters them: broken, or in blocks over their bass."""
    if rng.random() < 0.4:
        return [list(comping(changes, rng.choice(["rooted", "close"]), "arpeggio", 0, rng))]
    low = rng.randint(34, 42)
    return [
        [Stroke(span.start, span.end, [low + (span.bass - low) % 12]) for span in changes.spans],
        list(comping(changes, rng.choice(["close", "close", "open"]), "held", colour, rng)),
    ]


def _practice_track(changes: Changes, colour: float, rng: Random) -> list[Part]:
    """What jazzhmm itself plays."""
    chords, durations = zip(*((span.chord, span.end - span.start) for span in changes.spans), strict=True)
    notes = accompany(Chart(chords, durations, beats_per_bar=changes.meter))
    return [
        [Stroke(note.start, note.start + note.duration, [note.pitch]) for note in notes if note.part == part]
        for part in (BASS, CHORDS)
    ]


def _resting(part: Part, gap: range) -> Part:
    if not gap:
        return part
    before = [stroke._replace(end=min(stroke.end, gap.start)) for stroke in part if stroke.start < gap.start - 0.5]
    return before + [stroke for stroke in part if stroke.start >= gap.stop]


def _played(parts: list[Part], rng: Random) -> Notes:
    """The notes with swing and loose timing, and a few left out or wrong. They may all be on one track."""
    rows = []
    for player, part in enumerate(parts):
        drag, looseness = rng.choice([(0, 0), (0, 0), (0, 0), (0, 0.02), (0, 0.05), (0.05, 0.12)])
        for stroke in part:
            lag = rng.gauss(drag, looseness)
            rows += [(stroke.start + lag, stroke.end + lag, pitch, player) for pitch in stroke.pitches]
    start, end, pitch, track = np.array(rows).T
    chance = np.random.default_rng(rng.getrandbits(32))
    off_beat = rng.choice([0.5, 0.5, 0.6, 2 / 3, 2 / 3])
    start, end = (time // 1 + np.interp(time % 1, [0, 0.5, 1], [0, off_beat, 1]) for time in (start, end))
    start += chance.normal(rng.choice([0, 0, 0, -0.06, 0.08]), rng.choice([0, 0.01, 0.03]), len(start))
    end = np.maximum(end + rng.choice([0, 0, 0, 0.1, 0.3]), start + 0.1)
    pitch += (chance.random(len(pitch)) < rng.choice([0, 0.01, 0.03])) * chance.integers(-2, 3, len(pitch))
    if rng.random() < 0.06:  # a passage of random notes, so that the recogniser learns to be unsure
        free = abs(start - rng.uniform(0, start.max())) < rng.choice([4, 8, 16])
        pitch += free * chance.integers(-6, 6, len(pitch))
    kept = chance.random(len(pitch)) >= rng.choice([0, 0, 0.05, 0.12])
    if rng.random() < 0.35:
        track[:] = 0
    return Notes(start[kept], end[kept], pitch[kept].astype(int), track[kept].astype(int))
