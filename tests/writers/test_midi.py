"""MIDI files, as mido and music21 read them back."""

import io
import os
import subprocess
import sys
from dataclasses import replace
from itertools import accumulate

import mido
import music21
import pytest
from click.testing import CliRunner
from support import random_chart

import jazzhmm
from jazzhmm.cli import main
from jazzhmm.music.accompaniment import accompany
from jazzhmm.music.key import KEYS
from jazzhmm.music.pitch import NOTE_NAMES
from jazzhmm.readers import as_chart

CADENCE = "Title: 枯葉 Café\nDm7 G7 | Cmaj7 | N.C."


def read_back(chart, **options):
    return mido.MidiFile(file=io.BytesIO(jazzhmm.render(jazzhmm.analyse(chart), "midi", **options)), charset="utf-8")


def events(file, track, kind):
    """Each message of a kind, with its time in quarter notes."""
    messages = file.tracks[track]
    ticks = accumulate(message.time for message in messages)
    return [(tick / file.ticks_per_beat, m) for tick, m in zip(ticks, messages, strict=True) if m.type == kind]


def signatures(file):
    return [(time, f"{m.numerator}/{m.denominator}") for time, m in events(file, 0, "time_signature")]


def test_the_header():
    file = read_back(CADENCE, tempo=90)
    assert [track.name for track in file.tracks] == ["枯葉 Café", "Acoustic Bass", "Piano"]
    assert [(m.channel, m.program) for n in (1, 2) for _, m in events(file, n, "program_change")] == [(0, 32), (1, 0)]
    assert [(time, m.text) for time, m in events(file, 0, "marker")] == [
        (0, "Dm7"),
        (2, "G7"),
        (4, "Cmaj7"),
        (8, "N.C."),
    ]
    assert (file.length, read_back(CADENCE).length) == pytest.approx((8, 6))


@pytest.mark.parametrize("seed", range(30))
def test_the_file_has_the_accompaniment_note_for_note(seed):
    chart = random_chart(seed)
    file, notes = read_back(chart), accompany(chart)
    for track, part in enumerate(("bass", "chords"), 1):
        wanted = [note for note in notes if note.part == part]
        starts, ends = events(file, track, "note_on"), events(file, track, "note_off")
        assert [(m.note, m.velocity) for _, m in starts] == [(note.pitch, note.velocity) for note in wanted]
        assert [m.note for _, m in ends] == [note.pitch for note in wanted]
        assert [time for time, _ in starts] == pytest.approx([note.start for note in wanted], abs=0.002)
        assert [time for time, _ in ends] == pytest.approx([note.start + note.duration for note in wanted], abs=0.002)


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_music21_finds_the_key_the_tempo_and_the_chords(key):
    tonic = "maj7" if key.mode == "major" else "m7"
    text = f"{NOTE_NAMES[(key.tonic + 7) % 12]}7 | {NOTE_NAMES[key.tonic]}{tonic}"
    data = jazzhmm.render(jazzhmm.analyse(text, key=key), "midi", tempo=160)
    score = music21.converter.parseData(data, format="midi")
    found = score[music21.key.Key].first()
    assert (found.tonic.pitchClass, found.mode) == key
    assert score[music21.tempo.MetronomeMark].first().number == 160
    assert [found.midiProgram for found in score[music21.instrument.Instrument]] == [32, 0]
    last = score.parts[1][music21.chord.Chord].last()
    wanted = (0, 4, 7, 11) if key.mode == "major" else (0, 3, 7, 10)
    assert tuple(sorted((pitch - key.tonic) % 12 for pitch in last.pitchClasses)) == wanted


def test_a_beat_is_as_long_as_its_time_signature_says():
    file = read_back("C | 3/4 F | G | 6/8 Am | 2/2 Dm G | C")
    assert signatures(file) == [(0, "4/4"), (4, "3/4"), (10, "6/8"), (13, "2/2")]
    assert [time for time, _ in events(file, 0, "marker")] == [0, 4, 7, 10, 13, 15, 17]
    assert [time for time, _ in events(file, 1, "note_on")][10:] == [10, 11.5, 13, 15, 17, 19]


def test_a_bar_with_half_a_beat():
    chart = replace(as_chart("C | F | G"), durations=(4, 3.5, 4), meters=((2, 3.5), (3, 4)), form=None)
    assert signatures(read_back(chart)) == [(0, "4/4"), (4, "7/8"), (7.5, "4/4")]


def test_the_file_lasts_to_the_end_of_its_last_bar():
    chart = replace(as_chart("G7 | C"), durations=(4, 1), form=None)
    assert [time for time, _ in events(read_back(chart), 0, "end_of_track")] == [8]


def test_a_beat_that_midi_cannot_name_is_a_quarter_note():
    assert signatures(read_back("Time: 3/5\nC | F")) == [(0, "3/4")]


def test_a_title_stays_text(hostile):
    assert read_back(replace(as_chart("C"), title=hostile)).tracks[0].name.endswith("é\\x00\\x1b\\n\\ud800\uffff")


@pytest.mark.parametrize("tempo", [0, 401, float("nan"), "fast"])
def test_a_bad_tempo_is_refused(tempo):
    with pytest.raises(jazzhmm.JazzError, match="tempo must be from 20 to 400"):
        read_back("C", tempo=tempo)


def test_the_command_and_python_write_the_same(tmp_path, monkeypatch):
    def run(*arguments):
        return CliRunner().invoke(main, ["analyse", "--chords", CADENCE, "--tempo", "90", *arguments])

    monkeypatch.chdir(tmp_path)
    analysis = jazzhmm.analyse(CADENCE)
    jazzhmm.write(analysis, "a.midi", tempo=90)
    run("--output", "b.mid")
    run("--format", "midi", "--output", "out/")
    files = [path.read_bytes() for path in tmp_path.rglob("*.mid*")]
    assert [*files, run("--format", "midi").stdout_bytes] == [jazzhmm.render(analysis, "midi", tempo=90)] * 4
    refused = run("--format", "csv")
    assert (refused.exit_code, refused.stderr) == (2, "jazzhmm: --tempo is for midi, not for csv\n")


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_it_is_never_sent_to_a_terminal():
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "jazzhmm", "analyse", "--chords", "C", "--format", "midi"]
    result = subprocess.run(command, stdout=terminal, stderr=subprocess.PIPE, text=True, check=False)
    os.close(screen)
    os.close(terminal)
    assert (result.returncode, "name a file with --output" in result.stderr) == (2, True)
