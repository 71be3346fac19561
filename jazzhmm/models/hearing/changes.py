"""The chords that a generated performance plays: a chart's, varied as players vary them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import NamedTuple, TypeVar

from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import Chord
from jazzhmm.music.pulse import chord_times
from jazzhmm.music.qualities import DOMINANT_FAMILY, FAMILY_OF
from jazzhmm.music.tones import INTERVALS, interval, tones_of
from jazzhmm.readers.midi.states import KINDS

# What a quality may become, in a jazz style and in a plain one.
_JAZZ = {
    "maj7": ["maj", "6", "6"],
    "maj": ["maj7", "6"],
    "min": ["min7", "m6", "minmaj7"],
    "min7": ["min", "dom7"],
    "dom7": ["sus7", "aug7"],
    "dim": ["dim7"],
    "halfdim7": ["min7"],
}
_PLAIN = {"maj7": ["maj"], "min7": ["min"], "dom7": ["maj", "maj", "dom7", "sus"], "dim7": ["dim"], "aug7": ["aug"]}
_SIXTHS = {"6": "maj", "m6": "min"}
_INVERTED = {"maj": 1, "min": 0.6, "dom7": 0.6, "maj7": 0.3, "min7": 0.3}  # how readily each is

# A scale has one interval of each row: the chord's own if it has one, or else the one that the chords nearby have.
_DEGREES = ((2, 1), (4, 3), (5, 6), (7, 6, 8), (9, 8), (10, 11))
_ALTERED_SCALES = ((0, 1, 3, 4, 6, 8, 10), (0, 1, 3, 4, 6, 7, 9, 10), (0, 1, 4, 5, 7, 8, 10))

# What a bar of four may become, and how often: a meter, the bar's new length, and the new place of each of its beats.
_RETIMINGS = {
    (4, 4, (0, 1, 2, 3)): 74,
    (4, 8, (0, 2, 4, 6)): 8,
    (4, 2, (0, 1, 1, 2)): 3,
    (3, 3, (0, 1, 2, 3)): 5,
    (3, 6, (0, 2, 3, 5)): 8,
    (5, 5, (0, 2, 3, 4)): 2,
}

T = TypeVar("T")
Placed = tuple[int, Chord]  # a chord and its first beat


class Span(NamedTuple):
    """A chord from one beat up to another. `tones`, `tensions` and `scale` are in semitones above `root`."""

    start: int
    end: int
    chord: Chord
    root: int
    tones: tuple[int, ...]
    tensions: tuple[int, ...]
    scale: tuple[int, ...]

    @property
    def bass(self) -> int:
        return (self.root + self.chord.inversion) % 12


class Changes(NamedTuple):
    """The spans fill the time from beat 0, which is a downbeat."""

    spans: list[Span]
    meter: int

    @property
    def beats(self) -> int:
        return self.spans[-1].end

    def by_beat(self) -> list[Span]:
        return [span for span in self.spans for _ in range(span.start, span.end)]


def weighted(weights: Mapping[T, int], rng: Random) -> T:
    """One of the keys, each as often as its weight says."""
    return rng.choices(list(weights), list(weights.values()))[0]


def varied(chart: Chart, plain: bool, rng: Random) -> Changes:
    """A chart in its own time or another, with some chords changed. `plain` prefers triads to sevenths."""
    meter, times = _timed(chart, rng)
    freedom = rng.choice([0, 0.03, 0.08, 0.3])
    placed = [
        (start, _substitute(_coloured(chord, plain, rng), freedom, rng))
        for chord, (start, end) in zip(chart.chords, pairwise(times), strict=True)
        if end > start and chord.root is not None
    ]
    placed = list(_with_inversions(placed, meter, rng.choice([0.1, 0.35]) if plain else freedom / 3, rng))
    chords = [chord for _, chord in placed]
    limits = pairwise([0, *(start for start, _ in placed[1:]), times[-1]])
    spans = [
        span_of(start, end, chords[index], chords[max(index - 3, 0) : index + 3], rng)
        for index, (start, end) in enumerate(limits)
    ]
    return Changes(spans, meter)


def _timed(chart: Chart, rng: Random) -> tuple[int, list[int]]:
    """A meter, and the beat of each change and of the end. Four beats may become three, five, eight or two."""
    times = [round(time) for time in chord_times(chart)]
    if chart.beats_per_bar != 4:
        return 5 if chart.beats_per_bar == 5 else 3, times
    meter, length, places = weighted(_RETIMINGS, rng)
    return meter, [time // 4 * length + places[time % 4] for time in times]


def _coloured(chord: Chord, plain: bool, rng: Random) -> Chord:
    if plain:
        choices, chance = _PLAIN.get(chord.quality), 0.7
    else:
        choices, chance = _JAZZ.get(chord.quality), 0.3 if chord.quality.startswith("maj") else 0.07
    if not choices or rng.random() > chance:
        return chord
    name = rng.choice(choices)
    return replace(chord, quality=_SIXTHS.get(name, name), extensions=("6",) if name in _SIXTHS else ())


def _substitute(chord: Chord, freedom: float, rng: Random) -> Chord:
    """Sometimes a tritone substitute or any chord at all, so that no progression is taken on trust."""
    assert chord.root is not None
    if chord.quality == "dom7" and rng.random() < freedom / 2:
        return Chord("", (chord.root + 6) % 12, "dom7")
    if rng.random() < freedom / 2:
        quality, extensions = rng.choice(KINDS)
        return Chord("", rng.randrange(12), quality, extensions=extensions)
    return chord


def _with_inversions(placed: list[Placed], meter: int, chance: float, rng: Random) -> Iterator[Placed]:
    """Some chords over another of their tones, from their start or from half way."""
    for (start, chord), (end, _) in pairwise([*placed, placed[-1]]):
        if chord.root is None or "6" in chord.extensions or rng.random() >= chance * _INVERTED.get(chord.quality, 0):
            yield start, chord
            continue
        if end - start >= 4 and meter == 4 and rng.random() < 0.5:
            yield start, chord
            start += (end - start) // 4 * 2
        _, third, *others = sorted(INTERVALS[chord.quality])
        yield start, replace(chord, bass=(chord.root + rng.choice([third, third, *others])) % 12)


def span_of(start: int, end: int, chord: Chord, nearby: list[Chord], rng: Random) -> Span:
    """A chord with a scale that suits those nearby, and the tensions that a player might add from it."""
    root = chord.root
    assert root is not None
    tones = INTERVALS[chord.quality] | ({9} if "6" in chord.extensions else set())
    named = {interval(tone) for tone in tones_of(chord.quality, chord.extensions)}
    heard = Counter(((other.root or 0) + tone - root) % 12 for other in nearby for tone in INTERVALS[other.quality])
    scale = {max(row, key=lambda step: (step in tones, step in named, heard[step])) for row in _DEGREES} | tones
    dominant = FAMILY_OF[chord.quality] == DOMINANT_FAMILY and 4 in tones
    if dominant and rng.random() < 0.25:
        scale = set(rng.choice(_ALTERED_SCALES)) | tones
    if chord.quality == "dim7":
        scale = {*tones, *((tone + 2) % 12 for tone in tones)}
    # A semitone above a chord's tone is avoided, except on a dominant, where only the eleventh is.
    tensions = {step for step in scale - tones if (step != 5 if dominant else step - 1 not in tones)} - {10, 11}
    if chord.quality == "min7":
        tensions -= {9}
    tensions |= named - tones
    return Span(start, end, chord, root, tuple(sorted(tones)), tuple(sorted(tensions)), tuple(sorted(scale)))
