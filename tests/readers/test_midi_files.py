"""From the bytes of a MIDI file to its notes, or to a message."""

import random
import struct

import numpy as np
import pytest
from mido import Message, MetaMessage
from readers.playing import A, band, heard, midi, note, raw, signature, tempo

from jazzhmm.errors import JazzError
from jazzhmm.music.chart import Chart
from jazzhmm.readers import read_each
from jazzhmm.readers.midi import notes
from jazzhmm.readers.midi.performance import read_performance

ON, OFF = b"\x00\x90\x3c\x40", b"\x83\x60\x80\x3c\x40"  # middle C, for a quarter note


def played(data):
    found = read_performance(data)
    return [(round(start, 3), round(end, 3), pitch) for start, end, pitch in zip(*found[:3], strict=True)]


def pedal(time, value, channel=0):
    return time, Message("control_change", control=64, value=value, channel=channel)


def test_a_change_of_tempo_in_one_track_holds_for_all():
    data = midi([tempo(0, 60), tempo(2, 240)], note(1, 3, 60) + note(4, 5, 62))
    assert played(data) == [(1, 2.25, 60), (2.5, 2.75, 62)]
    assert read_performance(data).grid[:5].tolist() == [0, 1, 2, 2.25, 2.5]


def test_the_pedal_holds_its_channels_notes_until_it_rises_or_they_are_struck_again():
    keys = note(0, 1, 60) + note(0, 1, 64) + note(2, 3, 64) + note(0, 1, 40, channel=1) + note(5, 6, 67)
    found = played(midi(keys, [pedal(0.5, 127), pedal(4, 0)]))
    assert found == [(0, 2, 60), (0, 1, 64), (0, 0.5, 40), (1, 2, 64), (2.5, 3, 67)]


def test_a_pedal_that_is_changed_on_the_beat_does_not_catch_the_last_chord():
    pedals = [pedal(0, 127), pedal(4, 0), pedal(4, 127), pedal(8, 0)]
    assert played(midi(pedals, note(0, 4, 60) + note(4, 5, 62))) == [(0, 2, 60), (2, 4, 62)]


def test_drums_and_noises_are_left_out():
    kit = [(0, Message("control_change", channel=1, control=0, value=127)), *note(0, 1, 38, channel=1)]
    applause = [(0, Message("program_change", channel=2, program=126)), *note(0, 1, 50, channel=2)]
    assert played(midi(note(0, 1, 36, channel=9), kit, applause, note(0, 1, 60))) == [(0, 0.5, 60)]


def test_an_unended_note_stops_soon():
    events = [*note(0, 1, 60)[:1], *note(0, 1, 64)[:1], *note(1, 2, 64), *note(99, 100, 67)]
    assert played(midi(events)) == [(0, 2, 60), (0, 0.5, 64), (0.5, 1, 64), (49.5, 50, 67)]


def test_a_key_that_is_struck_again_before_its_release_sounds_until_the_later_one():
    assert played(midi(note(0, 1.1, 60) + note(1, 3, 60))) == [(0, 0.5, 60), (0.5, 1.5, 60)]


def test_the_tracks_of_type_2_follow_one_another():
    assert played(midi(note(0, 2, 60), note(0, 1, 62), type=2)) == [(0, 1, 60), (1, 1.5, 62)]


@pytest.mark.parametrize(("frames", "seconds"), [(25, 0.48), (29, 0.4)])
def test_smpte_time_has_no_tempo_and_no_grid(frames, seconds):
    data = midi([tempo(0, 30), *note(0, 1, 60)], type=0, division=-256 * frames + 40)
    assert played(data) == [(0, seconds, 60)]
    assert not len(read_performance(data).grid)


def test_compound_time_has_dotted_beats():
    found = read_performance(midi([signature(0, 12, 8), *note(0, 12, 60)]))
    assert (found.grid[:3].tolist(), found.downbeats[:2].tolist()) == ([0, 0.75, 1.5], [0, 3])


@pytest.mark.parametrize(
    "data",
    [
        raw(b"\x00\xff\x59\x02\x20\x05" + ON + OFF),  # a key of 32 sharps
        raw(ON + b"\x83\x60\xff\x4b\x01\x00" + b"\x00\x80\x3c\x40"),  # the time passes before an unknown meta event
        raw(ON + OFF).replace(b"MTrk", b"XFIH\0\0\0\2abMTrk") + b"\x1a\x1a",
        b"RIFF" + struct.pack("<L4s4sL", 47, b"RMID", b"data", 31) + raw(ON + OFF),
    ],
)
def test_oddities_of_real_files(data):
    assert played(data) == [(0, 0.5, 60)]


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("Été à Paris".encode(), "Été à Paris"),
        ("L’été indien".encode("cp1252"), "L’été indien"),
        ("枯葉のうた".encode("cp932"), "枯葉のうた"),
        ("Осень".encode("cp1251"), "take"),
        ("Solar".encode("utf-16"), "Solar"),
        (b"Nardis \0\0", "Nardis"),
        (b"untitled", "take"),
        (b"Track 1", "take"),
    ],
)
def test_titles(name, title):
    assert heard(midi([(0, MetaMessage("track_name", name=name.decode("latin-1")))], band(A))).title == title


def test_a_players_name_is_no_title():
    assert heard(midi([(0, MetaMessage("track_name", name="Bass")), *note(0, 1, 36)], band(A))).title == "take"


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is empty"),
        (b"Dm7 G7 | C", "not a MIDI file"),
        (b"MThd", "cut short"),
        (midi(band(A))[:-20], "cut short"),
        (midi([]), "has no notes"),
        (midi(note(0, 1, 36, channel=9)), "only drums"),
        (raw(b"\x00\x3c\x40"), "damaged"),
        (raw(ON + OFF, division=0), "gives a tick no length"),
        (raw(ON + b"\xff" * 500 + OFF), "far too long"),
        (raw(ON + b"\xff" * 900_000 + OFF), "far too long"),
        (raw(ON + b"\xff\xff\xff\x7f\x80\x3c\x40"), "limit of 60 minutes"),
        (raw(ON * 300_000), "limit of 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_message(data, words):
    with pytest.raises(JazzError, match=rf"^take\.mid: .*{words}"):
        heard(data)


def test_the_limit_on_notes(monkeypatch):
    monkeypatch.setattr(notes, "MAX_NOTES", 3)
    assert len(played(raw((ON + OFF) * 3))) == 3
    with pytest.raises(JazzError, match="limit of 3 notes"):
        played(raw((ON + OFF) * 4))


def test_a_grid_of_millions_of_beats_is_set_aside():
    fastest = b"\x00\xff\x51\x03\x00\x00\x01"
    assert not len(read_performance(raw(fastest + ON + b"\xff\xff\xff\x7f\x80\x3c\x40", division=1)).grid)


@pytest.mark.slow
def test_a_damaged_file_gives_only_a_chart_or_our_error():
    rng, whole = random.Random(0), midi([tempo(0, 140), signature(0, 4), pedal(1, 127), pedal(3, 0)], band(A))
    kinds = set()
    for _ in range(150):
        data = bytearray(whole)
        for _ in range(rng.choice([1, 1, 2, 6])):
            data[rng.randrange(rng.choice([60, len(data)]))] = rng.choice([0, 1, 127, 255, rng.randrange(256)])
        (found,) = read_each(bytes(data), "take.mid")
        kinds.add(isinstance(found, Chart))
        assert isinstance(found, JazzError) or np.isfinite(found.seconds).all()
    assert kinds == {True, False}
