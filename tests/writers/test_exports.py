"""CSV, JAMS and MusicXML, against our own readers and other people's."""

import csv
import io
import json
from dataclasses import replace
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from support import closed

import jazzhmm
from jazzhmm.ccg.grammar import parse_grammar
from jazzhmm.music.key import tonic_of
from jazzhmm.music.qualities import SUFFIXES
from jazzhmm.readers import as_chart
from jazzhmm.readers.symbols import read_chord
from jazzhmm.writers import parts
from jazzhmm.writers.jams import harte

MORE = "6 6/9 m6 add9 9 11 13 m9 m11 maj9 7b9 7#9 13b9 9#11 7#5b9 7b13 m7#5 maj7#11 9sus4 sus2 7(no3) m(maj9) dim(maj7)"
ROOTS = ["C", "F#", "Bb", "Cb", "E"]
SYMBOLS = [
    ROOTS[number % 5] + suffix + ("", "/G", "/Ab", "/D#")[number % 4]
    for number, suffix in enumerate([*SUFFIXES.values(), *MORE.split()])
]
BEATS = {"G7": 1, "C": 1.5, "N.C.": 1.5, "A7": 2 / 3, "Dm7": 4 / 3}
METERS = {
    "chords": [{"symbol": symbol, "duration": beats} for symbol, beats in BEATS.items()],
    "beats_per_bar": 3, "start": 2, "meters": [{"bar": 3, "beats": 2}],
}  # fmt: skip


def sounds(chart):
    return [(chord.root, chord.quality, chord.bass, chord.extensions) for chord in chart.chords]


def rows(analyses):
    return list(csv.DictReader(io.StringIO(jazzhmm.render(analyses, "csv"))))


def test_csv_has_a_row_for_each_chord_that_agrees_with_the_json(dense):
    found = rows([dense, jazzhmm.analyse("G7")])
    assert [row["tune"] for row in found] == ["1"] * len(dense.chart.chords) + ["2"]
    for row, chord in zip(found, dense.to_dict()["chords"], strict=False):
        for name in ("symbol", "root", "bass", "bar", "beat", "numeral", "category", "function", "resolves_to"):
            assert row[name] == ("" if chord[name] is None else str(chord[name]))
    assert {row["key"] for row in found[:-1]} == {area.name for area in dense.explanation.areas}


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1"])
def test_a_title_is_no_formula(title):
    assert rows(jazzhmm.analyse(replace(as_chart("C"), title=title)))[0]["title"] == "'" + title


def test_a_title_stays_in_its_cell_whatever_the_separator():
    text = jazzhmm.render(jazzhmm.analyse(replace(as_chart("C"), title='\t=a;=b,"c"\r=d')), "csv")
    for separator in ",;":
        _, row = csv.reader(io.StringIO(text), delimiter=separator)
        assert row[0].startswith(r'\t=a;=b,"c"\r=d')


@pytest.mark.parametrize(
    ("text", "guarded"),
    [
        *((text, True) for text in ("26-2", "007", "1e5", "12/8", "May 5", "5-Sept", "9:20", "3 AM", "50%", "true")),
        *((text, False) for text in ("Bésame 枯葉", "9:20 Special", "502 Blues", "April", "A7", "Take 5", "")),
    ],
)
def test_a_csv_file_keeps_text_from_excel_and_opens_in_pandas(text, guarded, tmp_path):
    import pandas

    analysis = jazzhmm.analyse(replace(as_chart("Am7 E7"), title=text, composer=text, style=text))
    jazzhmm.write(analysis, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbftitle,")
    table = pandas.read_csv(tmp_path / "a.csv", keep_default_na=False)
    assert {*table.title, *table.composer, *table["style"]} == {"'" + text if guarded else text}
    assert (list(table.symbol), list(table.root)) == (["Am7", "E7"], [9, 4])
    assert rows(analysis)[0]["title"] == text


def test_exports_say_who_and_where():
    about = {"composer": "=Léa & Co", "year": 1959, "style": "Bossa", "file": "a.txt"}
    analysis = jazzhmm.analyse(replace(as_chart("C"), **about))
    last = [("composer", "'=Léa & Co"), ("year", "1959"), ("style", "Bossa"), ("file", "a.txt")]
    assert list(rows(analysis)[0].items())[-7:-3] == last

    document = json.loads(jazzhmm.render(analysis, "jams"))
    assert document["file_metadata"]["artist"] == about["composer"]
    assert about.items() <= document["sandbox"].items()

    found = ElementTree.fromstring(jazzhmm.render(analysis, "musicxml")).find("identification")
    paths = ["creator[@type='composer']", "miscellaneous/*[@name='year']", "miscellaneous/*[@name='style']", "source"]
    assert [found.findtext(path) for path in paths] == [str(value) for value in about.values()]


@pytest.mark.parametrize("name", ["csv", "musicxml"])
def test_a_long_label_is_not_repeated_in_full(name):
    chart = as_chart("|: C | G7 :| x50")
    form = chart.form._replace(bars=tuple(bar._replace(section="x" * 50_000) for bar in chart.form.bars))
    assert len(jazzhmm.render(jazzhmm.analyse(replace(chart, title="x" * 50_000, form=form)), name)) < 200_000


@pytest.mark.parametrize("name", ["jams", "musicxml"])
def test_exports_read_back_to_the_same_chords(name, dense):
    for analysis in (jazzhmm.analyse(SYMBOLS), dense, jazzhmm.analyse(json.dumps(METERS))):
        chart, back = analysis.chart, as_chart(jazzhmm.render(analysis, name))
        assert (sounds(back), back.title) == (sounds(chart), chart.title)
        if name == "musicxml":
            assert (back.start, back.meters) == (chart.start, chart.meters)
            assert back.durations == pytest.approx(chart.durations, abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["jams", "musicxml"])
def test_real_charts_read_back(name, data):
    for chart in jazzhmm.read(data / "charts" / "ireal" / "jazz1460.txt")[::25]:
        back = as_chart(jazzhmm.render(jazzhmm.analyse(chart), name))
        assert [sound[:3] for sound in sounds(back)] == [sound[:3] for sound in sounds(chart)], chart.title


@pytest.mark.parametrize(
    ("symbol", "label"),
    [
        ("Bb7sus4", "Bb:sus4(b7)"),
        ("F#m7b5/C", "F#:hdim7/b5"),
        ("C7alt", "C:7(#9,b9,#11,b13)"),
        ("N.C.", "N"),
        ("Bbb7/Db", "Bbb:7/3"),
    ],
)
def test_harte_labels(symbol, label):
    assert harte(read_chord(symbol)) == label


@pytest.mark.filterwarnings("ignore:Passing a schema")  # how jams calls jsonschema
def test_jams_is_valid(dense):
    import jams
    import mir_eval

    unparsed = jazzhmm.analyse("Cdim7", "parser", grammar=parse_grammar(closed()))
    for analysis in (jazzhmm.analyse(SYMBOLS), unparsed, dense):
        document = jams.load(io.StringIO(jazzhmm.render(analysis, "jams")), validate=True, strict=True)
        chords, keys, numerals, _ = document.annotations
        roots = [mir_eval.chord.encode(row.value)[0] for row in chords]
        assert roots == [-1 if chord.root is None else chord.root for chord in analysis.chart.chords]
    assert [row.value for row in numerals] == [c.numeral for c in dense.explanation.comments if c.numeral]
    assert [row.value for row in keys] == [area.name.replace(" ", ":") for area in dense.explanation.areas]
    assert sum(row.duration for row in keys) == document.file_metadata.duration == sum(dense.chart.durations) / 2


def test_jams_keeps_a_charts_own_seconds():
    chart = replace(as_chart("G7 C"), seconds=((0.25, 1.5), (2.0, 4.125)))
    assert as_chart(jazzhmm.render(jazzhmm.analyse(chart), "jams")).seconds == chart.seconds


def observations(chart, namespace="chord", **settings):
    document = json.loads(jazzhmm.render(jazzhmm.analyse(chart, **settings), "jams"))
    return next(each["data"] for each in document["annotations"] if each["namespace"] == namespace)


@pytest.mark.parametrize(
    "chart",
    [
        as_chart("Time: 2/2\n" + "C D7 G7 | " * 40),
        as_chart("C D7 G7 A7 Dm E7 F | " * 20),
        replace(as_chart("C G7 " * 20), seconds=tuple(pairwise(step / 10 for step in range(41)))),
        replace(as_chart("C G7 F C"), seconds=((-1, 2.5), (2, 2), (1, 3), (3, 3))),
    ],
)
def test_mir_eval_takes_the_intervals(chart):
    import mir_eval
    import numpy as np

    intervals = np.array([(row["time"], row["time"] + row["duration"]) for row in observations(chart)])
    assert len(intervals) == len(chart.chords)
    assert mir_eval.chord.seg(intervals, intervals) == 1  # it refuses any that are empty or overlap


def test_thirds_of_a_bar_do_not_drift():
    times = [row["time"] for row in observations("Time: 2/2\n" + "C D7 G7 | " * 40)]
    assert times[::3] == list(range(40))


@pytest.mark.parametrize("mode", ["major", "minor"])
@pytest.mark.parametrize("signature", range(-7, 8))
def test_mir_eval_takes_every_key(signature, mode):
    import mir_eval

    tonic = tonic_of(signature, mode)
    symbol = tonic + ("m" if mode == "minor" else "")
    (row,) = observations(symbol, "key_mode", key=symbol)
    assert row["value"] == f"{'B' if tonic == 'Cb' else tonic}:{mode}"
    assert mir_eval.key.weighted_score(*[row["value"].replace(":", " ")] * 2) == 1


@pytest.mark.parametrize(
    "chart",
    [
        *(f"Time: {meter}\n{'C G7 ' * 6}C | C F G7 | C F C F G7 | C" for meter in ("2/2", "4/4", "3/8", "4/6", "2/1")),
        json.dumps({"chords": [{"symbol": "C", "duration": beats} for beats in (0.75, 0.875, 0.375, 0.33, 0.67, 1)]}),
        json.dumps(METERS),
    ],
)
def test_each_slash_is_written_as_long_as_it_lasts(chart):
    import music21

    analysis = jazzhmm.analyse(chart)
    text = jazzhmm.render(analysis, "musicxml")
    score = ElementTree.fromstring(text)
    for note in score.iter("note"):
        written = music21.duration.typeToDuration[note.findtext("type")] * (1 if note.find("dot") is None else 1.5)
        written *= int(note.findtext(".//normal-notes", "1")) / int(note.findtext(".//actual-notes", "1"))
        assert written * int(score.findtext(".//divisions")) == pytest.approx(int(note.findtext("duration")))
    marks = [tuplet.get("type") for tuplet in score.iter("tuplet")]
    assert marks == ["start", "stop"] * max(len(marks) // 2, 1)
    assert as_chart(text).durations == pytest.approx(analysis.chart.durations, abs=0.004)
    notes = music21.converter.parse(text, format="musicxml").flatten().notes
    assert [note.lyric for note in notes if note.lyric] == [each.numeral for each in analysis.chords if each.numeral]


@pytest.mark.parametrize(
    ("symbol", "text", "printed", "hidden"),
    [
        ("C7b9", "7", ["9"], []),
        ("Cadd9", "", ["9"], []),
        ("Cm7b5", "m7b5", [], []),
        ("C9sus4", "9", ["sus4"], ["3"]),
        ("C7alt", "7alt", [], ["9", "9", "11", "13"]),
    ],
)
def test_musicxml_prints_each_tone_once(symbol, text, printed, hidden):
    harmony = ElementTree.fromstring(jazzhmm.render(jazzhmm.analyse(symbol), "musicxml")).find(".//harmony")
    degrees = {"yes": [], "no": []}
    for degree in harmony.iter("degree"):
        words = degree.find("degree-type").get("text", "") + degree.findtext("degree-value")
        degrees[degree.get("print-object", "yes")].append(words)
    assert (harmony.find("kind").get("text"), degrees["yes"], degrees["no"]) == (text, printed, hidden)


def test_musicxml_numbers_a_pickup_0_but_counts_a_later_short_bar():
    analysis = jazzhmm.analyse("| G7 (1 beat) <pickup> | C | F (2 beats) <short bar> | G7 | C |")
    score = ElementTree.fromstring(jazzhmm.render(analysis, "musicxml"))
    assert [measure.get("number") for measure in score.iter("measure")] == ["0", "1", "2", "3", "4"]


def test_music21_reads_chords_numerals_and_key(dense):
    import music21

    def opened(analysis):
        return music21.converter.parse(jazzhmm.render(analysis, "musicxml"), format="musicxml").flatten()

    score = opened(dense)
    assert len(score.getElementsByClass("ChordSymbol")) == len(dense.chart.chords)
    assert [n.lyric for n in score.notes if n.lyric] == [c.numeral for c in dense.explanation.comments if c.numeral]
    assert score.highestTime == sum(dense.chart.durations)

    score = opened(jazzhmm.analyse("Am7b5 | D7sus4 D7b9 | Gm6 | Eb7#5", key="Gm"))
    tones = [{pitch.pitchClass for pitch in chord.pitches} for chord in score.getElementsByClass("ChordSymbol")]
    assert tones == [{9, 0, 3, 7}, {2, 7, 9, 0}, {2, 6, 9, 0, 3}, {7, 10, 2, 4}, {3, 7, 11, 1}]
    assert score.getElementsByClass("Key")[0].name == "G minor"


@pytest.mark.parametrize("name", ["musicxml", "svg"])
def test_text_stays_text_in_xml(name, hostile):
    chart = as_chart("[A] Dm7 G7 | C")
    form = chart.form._replace(bars=tuple(bar._replace(section=hostile, text=hostile) for bar in chart.form.bars))
    root = ElementTree.fromstring(
        jazzhmm.render(jazzhmm.analyse(replace(chart, title=hostile, form=form)), name).encode()
    )
    assert hostile[: hostile.index("\0")] in "".join(root.itertext())
    assert not [element for element in root.iter() if element.tag.endswith(("img", "script"))]


def test_musicxml_spells_out_control_characters_and_comes_bar_by_bar():
    chart = replace(as_chart("Bbb7 | Ab | Db"), title="a\0\x1b\n\ud800\uffff")
    head, *measures, tail = parts(jazzhmm.analyse(chart), "musicxml")
    assert [ElementTree.fromstring(measure).get("number") for measure in measures] == ["1", "2", "3"]
    score = ElementTree.fromstring("".join([head, *measures, tail]).encode())
    assert score.findtext("work/work-title") == r"a\x00\x1b\n\ud800\uffff"
    assert [child.text for child in score.find(".//root")] == ["B", "-2"]
