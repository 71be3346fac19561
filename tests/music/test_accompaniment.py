"""What a teacher would ask of a practice track, over random charts and in every key."""

from collections import defaultdict
from dataclasses import replace
from itertools import accumulate, pairwise
from statistics import mean

import pytest
from support import random_chart

from jazzhmm.errors import ChartError
from jazzhmm.music.accompaniment import accompany
from jazzhmm.music.chart import Chart
from jazzhmm.music.pitch import NOTE_NAMES, pitch_class
from jazzhmm.music.tones import interval, intervals_of, tones_of
from jazzhmm.readers import as_chart
from jazzhmm.readers.symbols import read_chord

CHARTS = [random_chart(seed) for seed in range(200)]
LEAVES = [(2, "m7"), (7, "7"), (0, "maj7"), (5, "maj7"), (11, "m7b5"), (4, "7b9"), (9, "m6"), (9, "7alt")]


def in_key(tonic):
    return as_chart(" | ".join(NOTE_NAMES[(tonic + step) % 12] + suffix for step, suffix in LEAVES))


def by_chord(chart, part):
    found = defaultdict(list)
    for note in accompany(chart):
        if note.part == part:
            found[note.chord].append(note)
    return found


def voicings(chart):
    return {index: sorted({note.pitch for note in notes}) for index, notes in by_chord(chart, "chords").items()}


def bass(chart):
    return [note for note in accompany(chart) if note.part == "bass"]


def test_each_note_lies_within_its_chord_and_only_no_chords_are_silent():
    for chart in CHARTS:
        times, notes = list(accumulate(chart.durations, initial=chart.start)), accompany(chart)
        assert notes == sorted(notes, key=lambda note: note.start) == accompany(replace(chart))
        assert list(by_chord(chart, "bass")) == list(by_chord(chart, "chords")) == chart.sounding
        for note in notes:
            assert times[note.chord] - 1e-4 < note.start < note.start + note.duration < times[note.chord + 1]
            assert 1 <= note.velocity <= 127


def test_the_bass_starts_each_chord_on_its_bass_note_and_then_plays_its_tones_or_an_approach():
    for chart in CHARTS:
        times, line = list(accumulate(chart.durations, initial=chart.start)), bass(chart)
        for index, (first, *_) in by_chord(chart, "bass").items():
            chord = chart.chords[index]
            assert first.start == pytest.approx(times[index], abs=1e-4)
            assert first.pitch % 12 == (chord.root if chord.bass is None else chord.bass)
        for note, following in pairwise([*line, line[0]]):
            chord = chart.chords[note.chord]
            own = {*intervals_of(chord.quality, chord.extensions), chord.inversion}
            assert (note.pitch - chord.root) % 12 in own or abs(note.pitch - following.pitch) == 1
            assert 28 <= note.pitch <= 50
        assert all(a.start + a.duration < b.start for a, b in pairwise(line))


def test_a_voicing_has_what_its_symbol_says_and_nothing_that_clashes():
    for chart in CHARTS:
        line = by_chord(chart, "bass")
        for index, pitches in voicings(chart).items():
            chord = chart.chords[index]
            tones = tones_of(chord.quality, chord.extensions)
            played = {(pitch - chord.root) % 12 for pitch in pitches}
            walked = {(note.pitch - chord.root) % 12 for note in line[index]} - {chord.inversion}
            optional = {"5", "3"} if "11" in tones else {"5"}
            if "alt" in chord.extensions:
                optional |= {"b9", "#11"}
            implied = {"1", "9"} if "13" in tones else {"1"}
            assert {*map(interval, tones - optional)} <= played <= {*map(interval, tones | implied)}, chord
            if tones & {"b5", "#5", "#11", "b13"}:
                assert 7 not in played | walked, chord
            if tones & {"b9", "#9"}:
                assert 2 not in played | walked, chord
            if chord.inversion:
                assert 0 in played, chord
            assert 53 <= pitches[0] < pitches[-1] <= 76
            assert pitches[-1] - pitches[-2] > 1, chord


@pytest.mark.parametrize(
    ("symbol", "notes"),
    [("C7", "C E G Bb"), ("C13", "E A Bb D"), ("C7alt", "E Ab Bb Eb"), ("C11", "C F G Bb"), ("C9/E", "C E Bb D")],
)
def test_some_voicings(symbol, notes):
    assert {pitch % 12 for pitch in voicings(as_chart(symbol))[0]} == {*map(pitch_class, notes.split())}


@pytest.mark.parametrize("tonic", range(12))
def test_both_parts_move_smoothly_in_every_key_and_round_the_loop(tonic):
    chords = list(voicings(in_key(tonic)).values())
    moves = [abs(a - b) for old, new in pairwise([*chords, chords[0]]) for a, b in zip(old, new, strict=True)]
    assert max(moves) <= 5
    assert mean(moves) < 1.7

    line = bass(in_key(tonic))
    assert [note.start for note in line] == list(range(32))
    for note, following in pairwise([*line, line[0]]):
        leap = abs(note.pitch - following.pitch)
        assert leap in (1, 2, 5, 7) if note.chord != following.chord else 0 < leap <= 12


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("Time: 3/4\nC | F", [0, 1, 2, 3, 4, 5]),
        ("Time: 6/8\nC | F", [0, 3, 6, 9]),
        ("Time: 7/8\nC | F", [0, 2, 4, 7, 9, 11]),
        ("Time: 2/2\nC | F", [0, 1, 2, 3]),
        ("C D E | N.C. F", [0, 1, 2, 3, 6, 7]),
    ],
)
def test_the_bass_plays_each_pulse_of_the_meter(text, times):
    assert [note.start for note in bass(as_chart(text))] == times


def test_a_pickup_and_a_chord_between_beats():
    chart = Chart(tuple(map(read_chord, ["G7", "C", "F"])), (1, 1.5, 2.5), start=3)
    assert [(note.start, note.chord) for note in bass(chart)] == [(3, 0), (4, 1), (5, 1), (5.5, 2), (6, 2), (7, 2)]


@pytest.mark.parametrize(("style", "time"), [("Medium Swing", 5 / 3), ("", 5 / 3), ("Bossa Nova", 1.5)])
def test_the_off_beat_is_swung_unless_the_style_is_straight(style, time):
    notes = by_chord(replace(as_chart("Cmaj7 | F7"), style=style), "chords")[0]
    assert sorted({note.start for note in notes}) == pytest.approx([0, time])


def test_a_long_chord_costs_a_few_notes_a_beat_and_too_long_a_tune_is_refused():
    chord = read_chord("Dm7")
    assert len(accompany(Chart((chord,), (6400,), beats_per_bar=64))) < 3 * 6400
    with pytest.raises(ChartError, match="limit of 100,000 beats"):
        accompany(Chart((chord,) * 60, (99_000,) * 60, beats_per_bar=64))


@pytest.mark.parametrize("root", NOTE_NAMES)
def test_the_bass_keeps_to_its_chord_before_a_silence(root):
    chart = as_chart(f"C | {root}7 | N.C. | F")
    played = {(note.pitch - pitch_class(root)) % 12 for note in by_chord(chart, "bass")[1]}
    assert played <= {0, 4, 7, 10}
