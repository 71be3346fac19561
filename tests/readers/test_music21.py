"""music21's streams and chord symbols as charts."""

import subprocess
import sys
from copy import deepcopy

import pytest
from music21 import bar, converter, harmony, instrument, key, metadata, meter, note, repeat, spanner, stream
from music21.harmony import ChordSymbol

import jazzhmm
from jazzhmm.music.key import Key
from jazzhmm.music.tones import INTERVALS, intervals_of
from jazzhmm.readers import as_chart


def measure(*figures, length=4):
    """The chords share one long note."""
    made = stream.Measure([note.Note("E4", quarterLength=length)])
    for index, figure in enumerate(figures):
        made.insert(index * length / len(figures), harmony.NoChord() if figure == "N.C." else ChordSymbol(figure))
    return made


def part(*measures, time="4/4"):
    made = stream.Part()
    measures[0].insert(0, meter.TimeSignature(time))
    for number, each in enumerate(measures, 1):
        each.number = number
        made.append(each)
    return made


@pytest.fixture
def waltz():
    """For a trumpet, with a pickup and two endings."""
    measures = [measure("A7", length=1), *(measure(figure, length=3) for figure in ("D", "Em7", "A7", "D6"))]
    measures[1].leftBarline = bar.Repeat("start")
    measures[3].rightBarline = bar.Repeat("end")
    tune = part(*measures, time="3/4")
    tune.insert(0, instrument.Trumpet())
    tune.insert(0, spanner.RepeatBracket(measures[3], number=1))
    tune.insert(0, spanner.RepeatBracket(measures[4], number=2))
    score = stream.Score([tune])
    score.metadata = metadata.Metadata(title="Waltz", composer="Trad.")
    return score


@pytest.mark.parametrize(
    ("figure", "symbol"),
    [
        ("B-7", "Bb7"), ("Bm7", "Bm7"), ("E-", "Eb"), ("Cm7/B-", "Cm7/Bb"), ("F/G", "F/G"), ("F#m7b5", "F#m7b5"),
        ("C7sus4", "C7sus4"), ("C13b9", "C13b9"), ("C69", "C6/9"), ("C+M7", "Cmaj7#5"), ("CmM9", "Cm(maj9)"),
        ("Cdom7dim5", "C7b5"), ("Cø11", "Cm11b5"), ("C7#5", "C7#5"), ("C7omit5", "C7(no5)"),
    ],
)  # fmt: skip
def test_a_symbol_is_read_by_what_music21_means(figure, symbol):
    (chord,), (expected,) = as_chart(ChordSymbol(figure)).chords, as_chart([symbol]).chords
    assert (chord.root, chord.bass, chord.quality) == (expected.root, expected.bass, expected.quality)
    assert chord.extensions == expected.extensions


@pytest.mark.parametrize("kind", [kind for kind in harmony.CHORD_TYPES if kind.islower()])
def test_every_kind_has_music21s_pitches(kind):
    symbol = ChordSymbol(root="C", kind=kind)
    (chord,) = as_chart(symbol).chords
    ours, theirs = intervals_of(chord.quality, chord.extensions), set(symbol.pitchClasses)
    implied = {2, 5} if kind.endswith(("11th", "13th")) else set()
    assert ours | implied == theirs | implied
    assert kind == "pedal" or INTERVALS[chord.quality] - {5} <= theirs


def test_a_symbol_with_only_pitches_or_an_inversion(bars):
    bare = ChordSymbol()
    bare.pitches = ["D3", "F3", "A3", "C4"]
    assert bars(as_chart([bare, ChordSymbol(root="C", kind="major", inversion=1)])) == "Dm7|C/E"


def test_a_score_its_part_and_its_flat_stream(waltz, bars):
    for given in (waltz, waltz.parts[0], waltz.flatten()):
        chart = jazzhmm.analyse(given).chart
        assert bars(chart) == "G7@3|C|Dm7|G7|C|Dm7|C6"
        assert (chart.title, chart.composer, chart.beats_per_bar) == ("Waltz", "Trad.", 3)


def test_a_repeat_is_played_as_often_as_it_says(bars):
    vamp = measure("Dm7", "G7")
    vamp.rightBarline = bar.Repeat("end", times=3)
    assert bars(as_chart(part(vamp, measure("C")))) == "Dm7 G7@3|Dm7 G7@3|Dm7 G7@3|C"


def test_a_score_at_sounding_pitch_is_not_moved_again(waltz):
    waltz.atSoundingPitch = False
    assert as_chart(waltz.toSoundingPitch()).chords == as_chart(waltz).chords


def test_another_parts_instrument_does_not_count(waltz, bars):
    horn = part(measure(), measure())
    horn.insert(0, instrument.AltoSaxophone())
    score = stream.Score()
    score.insert(0, horn)
    score.insert(0, part(measure("G7"), measure("C")))
    assert bars(as_chart(score)) == bars(as_chart(score.flatten())) == "G7|C"

    horn_and_trumpet = stream.Stream([instrument.AltoSaxophone(), instrument.Trumpet(), ChordSymbol("C")])
    with pytest.raises(jazzhmm.JazzError, match="transpose differently"):
        as_chart(horn_and_trumpet)


def test_a_measure_has_the_meter_and_the_instrument_of_its_part(waltz):
    chart = as_chart(waltz.parts[0].measure(3))
    assert ([chord.symbol for chord in chart.chords], chart.durations) == (["Dm7"], (3,))


def test_symbols_from_a_score_keep_their_times_and_are_played_once(waltz, bars):
    assert bars(as_chart(waltz[ChordSymbol])) == "G7@3|C|Dm7|G7|C6"
    assert bars(as_chart(list(waltz.flatten().getElementsByClass(ChordSymbol)))) == "G7@3|C|Dm7|G7|C6"
    some = as_chart(list(waltz[ChordSymbol])[2:4])
    assert (bars(some), some.durations) == ("Dm7|G7", (3, 3))
    assert bars(as_chart(list(waltz[ChordSymbol])[::-1][:2])) == "C6|G7"


def test_loose_symbols_last_for_their_durations_or_a_bar(bars):
    figures = ("Dm7", "G7", "C")
    assert bars(as_chart([ChordSymbol(figure) for figure in figures])) == "Dm7|G7|C"
    assert bars(as_chart(stream.Stream([ChordSymbol(figure) for figure in figures]))) == "Dm7|G7|C"
    assert as_chart([ChordSymbol(figure, quarterLength=2) for figure in figures]).durations == (2, 2, 2)
    assert as_chart([ChordSymbol("G7"), ChordSymbol("C", quarterLength=8)]).durations == (4, 4, 4)


def test_a_flat_stream_is_barred_by_its_meters(bars):
    flat = stream.Stream()
    for offset, item in [(0, meter.TimeSignature("6/8")), (0, key.Key("g")), (6, meter.TimeSignature("2/4"))]:
        flat.insert(offset, item)
    for offset, figure in [(0, "Gm"), (1.5, "Cm"), (6, "D7"), (8, "Gm")]:
        flat.insert(offset, ChordSymbol(figure))
    chart = as_chart(flat)
    assert (bars(chart), chart.meters, chart.key) == ("Gm Cm@4|Cm|D7|Gm", ((3, 2),), Key(7, "minor"))


def test_a_flat_stream_that_was_edited_is_read_as_it_is(bars):
    flat = part(measure("G7"), measure("C")).flatten()
    flat.insert(2, ChordSymbol("D-7"))
    assert bars(as_chart(flat)) == "G7 Db7@3|C"


def test_jumps_no_chords_and_symbols_outside_measures(bars):
    measures = [measure("C"), measure("F", "N.C."), measure("G7")]
    measures[0].append(repeat.Fine())
    measures[2].append(repeat.DaCapoAlFine())
    tune = part(*measures)
    tune.insert(10, ChordSymbol("D-7"))
    assert bars(as_chart(tune)) == "C|F N.C.@3|G7 Db7@3|C"


def test_durations_that_cross_a_bar_line_do_not_stretch_it(bars):
    tune = part(measure("Dm7", "G7"), measure(), measure("C"))
    harmony.realizeChordSymbolDurations(tune)
    assert bars(as_chart(tune)) == "Dm7 G7@3|G7|C"


def test_a_transposed_copy(bars):
    assert bars(as_chart(deepcopy(part(measure("G7/B"), measure("C"))).transpose("m3"))) == "Bb7/D|Eb"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (part(measure()), "no chord symbols"),
        (stream.Score(), "no chord symbols"),
        (stream.Opus(), "each of its `scores`"),
        (note.Note(), "expected a music21 ChordSymbol, not a Note"),
        ([ChordSymbol("C"), "G7"], "chord 2: expected a music21 ChordSymbol"),
        (ChordSymbol(), "has no root"),
        (harmony.NoChord(), "no chords to analyse"),
        (ChordSymbol("C", quarterLength=1e9), "limit of 20,000"),
    ],
)
def test_what_cannot_be_analysed(given, message):
    with pytest.raises(jazzhmm.JazzError, match=message):
        jazzhmm.analyse(given)


@pytest.mark.slow
def test_music21_is_not_imported_unasked():
    code = (
        "import sys, jazzhmm; jazzhmm.annotate_score;"
        "assert jazzhmm.music21_numerals(jazzhmm.analyse(['G7', 'C']))[0] == ('V7', 'C');"
        "assert 'music21' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.filterwarnings("ignore::music21.musicxml.xmlObjects.MusicXMLWarning")
def test_real_files_give_the_same_charts_as_our_own_reader(data):
    paths = sorted((data / "charts" / "musicxml").iterdir())
    assert paths
    for path in paths:
        score = converter.parse(path, forceSource=True)
        if "numeral" in path.name:
            with pytest.raises(jazzhmm.JazzError, match="no chord symbols"):
                as_chart(score)
        else:
            assert as_chart(score) == jazzhmm.read(path)[0], path.name
