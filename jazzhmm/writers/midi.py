"""A chart's accompaniment as a standard MIDI file.

The first track has the title, the tempo, the signatures and a marker for each chord. The bass and the piano follow.
"""

import io
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from mido import Message, MetaMessage, MidiFile, MidiTrack, bpm2tempo

from jazzhmm.analysis.result import Analysis
from jazzhmm.errors import JazzError
from jazzhmm.music.accompaniment import BASS, CHORDS, Note, accompany
from jazzhmm.music.key import MINOR
from jazzhmm.music.pulse import UNITS, Clock, PlayedBar, chord_times, played_bars
from jazzhmm.options import DEFAULT_TEMPO, FASTEST_TEMPO, SLOWEST_TEMPO
from jazzhmm.writers.terminal import printable

_QUARTER_NOTE = 960  # ticks
_MOST_BEATS = 255  # that a time signature can hold


class _Instrument(NamedTuple):
    """`program` is General MIDI's, counted from 0."""

    name: str
    channel: int
    program: int


_INSTRUMENTS = {BASS: _Instrument("Acoustic Bass", 0, 32), CHORDS: _Instrument("Piano", 1, 0)}


class _Clock(Clock):
    def tick(self, time: float) -> int:
        return round(self.quarter_notes(time) * _QUARTER_NOTE)


def write_midi(analysis: Analysis, tempo: float = DEFAULT_TEMPO) -> Iterator[bytes]:
    """`tempo` is in quarter notes a minute."""
    if not isinstance(tempo, int | float) or not SLOWEST_TEMPO <= tempo <= FASTEST_TEMPO:
        raise JazzError(f"the tempo must be from {SLOWEST_TEMPO} to {FASTEST_TEMPO} quarter notes a minute")
    notes = accompany(analysis.chart)
    bars = played_bars(analysis.chart)
    clock = _Clock(bars)
    tracks = [_conductor_track(analysis, tempo, bars, clock)]
    for part, instrument in _INSTRUMENTS.items():
        tracks.append(_instrument_track(instrument, (note for note in notes if note.part == part), clock))
    stream = io.BytesIO()
    MidiFile(type=1, ticks_per_beat=_QUARTER_NOTE, tracks=tracks).save(file=stream)
    yield stream.getvalue()


def _conductor_track(analysis: Analysis, tempo: float, bars: Sequence[PlayedBar], clock: _Clock) -> MidiTrack:
    """It lasts to the end of the last bar, so that the file loops in time."""
    chart, key = analysis.chart, analysis.explanation.key
    key_name = analysis.explanation.spell(key.tonic) + ("m" if key.mode == MINOR else "")
    events = [
        (0, MetaMessage("track_name", name=_text(chart.title))),
        (0, MetaMessage("set_tempo", tempo=bpm2tempo(tempo))),
        (0, MetaMessage("key_signature", key=key_name)),
        *_time_signatures(bars, clock),
    ]
    *starts, end = map(clock.tick, chord_times(chart))
    for record, start in zip(analysis.chords, starts, strict=True):
        events.append((start, MetaMessage("marker", text=_text(record.marked_symbol))))
    events.append((max(end, clock.tick(bars[-1].start + bars[-1].beats)), MetaMessage("end_of_track")))

    track, now = MidiTrack(), 0
    for tick, message in sorted(events, key=lambda event: event[0]):
        message.time = tick - now
        track.append(message)
        now = tick
    return track


def _time_signatures(bars: Sequence[PlayedBar], clock: _Clock) -> Iterator[tuple[int, MetaMessage]]:
    """One at each change. A bar with part of a beat is counted in shorter notes: three and a half quarters are 7/8."""
    last = None
    for bar in bars:
        beats, unit = bar.beats, bar.unit
        while beats % 1 and 2 * unit in UNITS and 2 * beats <= _MOST_BEATS:
            beats, unit = 2 * beats, 2 * unit
        if (beats, unit) != last:
            numerator = max(round(beats), 1)
            yield clock.tick(bar.start), MetaMessage("time_signature", numerator=numerator, denominator=unit)
        last = beats, unit


def _instrument_track(instrument: _Instrument, notes: Iterable[Note], clock: _Clock) -> MidiTrack:
    events = []  # an ending has the velocity 0, so it sorts before a start on the same tick
    for (time, duration), together in groupby(notes, attrgetter("start", "duration")):
        start, end = clock.tick(time), clock.tick(time + duration)
        if start < end:
            for note in together:
                events += [(start, note.velocity, note.pitch), (end, 0, note.pitch)]

    track, now = MidiTrack(), 0
    track.append(MetaMessage("track_name", name=instrument.name))
    track.append(Message("program_change", channel=instrument.channel, program=instrument.program))
    for tick, velocity, pitch in sorted(events):
        track.append(_note_message(instrument.channel, pitch, velocity, tick - now))
        now = tick
    return track


@lru_cache(maxsize=4096)
def _note_message(channel: int, pitch: int, velocity: int, wait: int) -> Message:
    """The same few messages come again and again, so a long tune shares them."""
    return Message("note_on" if velocity else "note_off", channel=channel, note=pitch, velocity=velocity, time=wait)


def _text(text: str) -> str:
    """Text as the characters that mido, which encodes in Latin-1, turns into its UTF-8.

    mido's own `charset` sets a global, which threads would share.
    """
    return printable(text).encode().decode("latin-1")
