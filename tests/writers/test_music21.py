"""Numerals in music21's own notation, and on the user's own score."""

import pytest
from music21 import bar, converter, instrument, meter, note, roman, stream
from music21.harmony import ChordSymbol

import jazzhmm
from jazzhmm.music.chords import Chord
from jazzhmm.music.key import KEYS, Key
from jazzhmm.music.numerals import DEGREES, Numeral
from jazzhmm.music.qualities import QUALITIES
from jazzhmm.music.spelling import spelling
from jazzhmm.music.tones import intervals_of
from jazzhmm.writers.music21_numerals import figure_of, key_name
from jazzhmm.writers.music21_score import KEY, NUMERAL

# Numerals


def assert_same_chord(chord, figure, key):
    bass = (chord.root + chord.inversion) % 12
    pitches = {(chord.root + step) % 12 for step in intervals_of(chord.quality, chord.extensions)}
    read = roman.RomanNumeral(figure, key)
    found = read.root().pitchClass, read.bass().pitchClass, set(read.pitchClasses)
    assert found == (chord.root, bass, pitches | {bass}), (chord, figure, key)


def assert_reads_back(key, numeral, quality, inversion=0, extensions=()):
    root = (key.tonic + numeral.degree) % 12
    chord = Chord("", root, quality, (root + inversion) % 12, extensions)
    name = key_name(spelling(key).notes[key.tonic], key.mode)
    assert_same_chord(chord, figure_of(chord, key, str(numeral)), name)


@pytest.mark.parametrize(
    ("chords", "key", "name", "figures"),
    [
        ("Ebmaj7 | C7 | Fm7 | E7 | Eb6", "Eb", "E-", "I7 V7/ii ii7 bII7[b7] I[add6]"),
        ("C | Gm7 C7 | F | F#dim7 | C/G | G7sus4 | C", "C", "C", "I ii7/IV V7/IV IV #ivo7 I64 V7[no3][add4] I"),
        ("Bbm | Gbmaj7 | Cm7b5 | F7/A | Bbm(maj7)", "Bbm", "b-", "i VI7 iiø7 V65 i7[#7]"),
        ("Am | B7 | E7 | Am", "Am", "a", "i V7/V V7 i"),
    ],
)
def test_figures(chords, key, name, figures):
    numerals = jazzhmm.music21_numerals(jazzhmm.analyse(chords, key=key))
    assert numerals == [(figure, name) for figure in figures.split()]


def test_a_no_chord_has_no_figure():
    assert jazzhmm.music21_numerals(jazzhmm.analyse("G7 | N.C. | C"))[1] is None


@pytest.mark.sample
@pytest.mark.parametrize("key", KEYS, ids=str)
def test_every_quality_in_every_key(key):
    """Each quality meets each degree of each mode once, as the tonic goes round."""
    for index, quality in enumerate(QUALITIES):
        degree = DEGREES[(index + key.tonic) % 12]
        assert_reads_back(key, Numeral(degree), quality)
        assert_reads_back(key, Numeral(("V", "II", "subV", "VII")[index % 4], degree), quality)


@pytest.mark.parametrize("extensions", [(), ("9", "13"), ("alt",)])
@pytest.mark.parametrize("inversion", range(1, 12))
def test_every_bass(inversion, extensions):
    for index, quality in enumerate(QUALITIES):
        key = Key(7 * index % 12, ("major", "minor")[index % 2])
        assert_reads_back(key, Numeral(DEGREES[(index + inversion) % 12]), quality, inversion, extensions)


def test_a_sample_of_the_standards(data):
    pairs = set()
    for chart in jazzhmm.read(data / "charts" / "ireal" / "jazz1460.txt")[::40]:
        numerals = jazzhmm.music21_numerals(jazzhmm.analyse(chart))
        pairs |= {(chord, numeral) for chord, numeral in zip(chart.chords, numerals, strict=True) if numeral}
    assert len(pairs) > 300
    for chord, numeral in pairs:
        assert_same_chord(chord, *numeral)


# Scores


def score_of(text):
    """Each bar is a whole note with a lyric, under its chords."""
    part = stream.Part()
    for number, figures in enumerate(text.split("|"), 1):
        measure = stream.Measure([note.Note("E4", type="whole", lyric="la")], number=number)
        for index, figure in enumerate(figures.split()):
            measure.insert(2 * index, ChordSymbol(figure))
        part.append(measure)
    return stream.Score([part])


def texts(score, group=None):
    found = score["TextExpression"]
    return [(text.measureNumber, text.offset, text.content) for text in found if not group or group in text.groups]


def contents(score):
    return [(item.offset, repr(item), item.lyric) for item in score.flatten().notes]


def test_a_copy_has_numerals_and_keys_and_survives_musicxml(tmp_path):
    score = score_of("Cmaj7 | | B-m7 E-7 | A-maj7 | Dm7 G7 | Cmaj7")
    before = contents(score)
    annotated = jazzhmm.annotate_score(score)
    assert texts(annotated, NUMERAL) == [
        (1, 0, "Imaj7"), (3, 0, "IIm7"), (3, 2, "V7"), (4, 0, "Imaj7"), (5, 0, "IIm7"), (5, 2, "V7"), (6, 0, "Imaj7"),
    ]  # fmt: skip
    assert texts(annotated, KEY) == [(1, 0, "C major"), (3, 0, "Ab major"), (5, 0, "C major")]
    assert texts(score) == []

    again = converter.parse(annotated.write("musicxml", tmp_path / "out.musicxml"), forceSource=True)
    assert texts(again) == texts(annotated)
    assert {text.placement for text in again["TextExpression"]} == {"below"}
    assert contents(score) == contents(annotated) == contents(again) == before


def test_annotating_again_replaces_the_texts():
    once = jazzhmm.annotate_score(score_of("Dm7 G7 | C"))
    twice = jazzhmm.annotate_score(once, jazzhmm.analyse(once, corrections=["1-2=G"]))
    assert texts(twice, KEY) == [(1, 0, "G major")]
    assert len(texts(twice, NUMERAL)) == len(texts(once, NUMERAL)) == 3


def test_passes_that_differ_give_each_reading():
    score = score_of("C | G7 | C")
    score.parts[0].measure(2).rightBarline = bar.Repeat("end")
    assert [text for _, _, text in texts(jazzhmm.annotate_score(score))] == ["I", "C major", "V7", "I"]

    annotated = jazzhmm.annotate_score(score, jazzhmm.analyse(score, corrections=["1-2=C", "3-4=G", "5=C"]))
    assert texts(annotated, KEY) == [(1, 0, "C major | G major"), (3, 0, "C major")]
    assert texts(annotated, NUMERAL)[0] == (1, 0, "I | IV")


def test_a_key_is_named_again_where_a_repeat_comes_back_to_it():
    score = score_of("C | F | D7 | G")
    score.parts[0].measure(2).leftBarline = bar.Repeat("start")
    score.parts[0].measure(4).rightBarline = bar.Repeat("end")
    analysis = jazzhmm.analyse(score, corrections=["1-2=C", "3-4=G", "5=C", "6-7=G"])
    keys = texts(jazzhmm.annotate_score(score, analysis), KEY)
    assert keys == [(1, 0, "C major"), (2, 0, "C major"), (3, 0, "G major")]


def test_each_numeral_stays_under_its_chord_in_an_overfull_measure():
    score = score_of("C | Dm7 | C")
    score.parts[0].measure(1).insert(0, meter.TimeSignature("4/4"))
    overfull = score.parts[0].measure(2)
    overfull.append(note.Note("E4", type="half"))
    overfull.insert(3, ChordSymbol("G7"))
    score.parts[0].measure(3).offset = 10
    assert texts(jazzhmm.annotate_score(score), NUMERAL)[1:3] == [(2, 0, "IIm7"), (2, 3, "V7")]


def test_the_texts_go_to_the_part_with_the_chords():
    score = score_of(" | ")
    chords = score_of("A7 | D").parts[0]
    chords.insert(0, instrument.Trumpet())
    score.insert(0, chords)
    melody, trumpet = jazzhmm.annotate_score(score).parts
    assert texts(melody) == []
    assert texts(trumpet) == [(1, 0, "V7"), (1, 0, "C major (concert)"), (2, 0, "I")]


def test_a_part_a_measure_and_flat_streams():
    score = score_of("Dm7 G7 | C")
    flat = stream.Stream()
    for offset, figure in [(0, "Dm7"), (2, "G7"), (4, "C")]:
        flat.insert(offset, ChordSymbol(figure))
    for given in (score.parts[0], score.flatten(), flat, score.parts[0].measure(1)):
        annotated = jazzhmm.annotate_score(given)
        assert type(annotated) is type(given)
        numerals = annotated.flatten().getElementsByGroup(NUMERAL)
        assert [text.offset for text in numerals] == [symbol.offset for symbol in given.flatten()[ChordSymbol]]


def test_what_cannot_be_annotated():
    with pytest.raises(jazzhmm.JazzError, match="expected a music21 stream"):
        jazzhmm.annotate_score([ChordSymbol("C")])
    with pytest.raises(jazzhmm.JazzError, match="not of the score's chords"):
        jazzhmm.annotate_score(score_of("G7 | C"), jazzhmm.analyse("D7 | G"))
