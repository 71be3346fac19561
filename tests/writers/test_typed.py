"""Charts as typed text, which must read back the same."""

import random
from dataclasses import replace
from itertools import islice
from math import ceil

import pytest

import jazzhmm
from jazzhmm.errors import ChartError, JazzError
from jazzhmm.music.chart import Chart
from jazzhmm.music.form import Jump, Meter, Slot
from jazzhmm.music.key import KEYS
from jazzhmm.readers import as_chart, read_each
from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.corrections import read_corrections
from jazzhmm.readers.symbols import read_chord
from jazzhmm.writers.typed import typed

DEMO = """\
Title: Demo
Composer: Jo Bloggs
Year: 1939
Style: Ballad
Key: Gb
Time: 4/4

| Db7 (1 beat) <pickup> |

Segno
[A]
|: Gbmaj7     | %             |1. Bbm7 / / Eb7 | Abm7 Db7 :|
                              |2. Dbm7 Gb7     | Cb6 To Coda ||

[Bridge]
|: 3/4 Cbm7   | N.C. <Break>  | / D7 /         | Db7      :| x3
| 4/4 Abm7    | Db7 D.S. al Coda ||

Coda
| Abm7 Db7    | Gb6 / Cb7 Gb6 | ~              ||

Corrections: 2-3=Gb
Corrections: 4:4=V7/II
"""
SYMBOLS = ["C", "A", "E", "B", "Am", "Dm7", "G7b9", "F#m7b5", "Bb6/9", "Eb/G", "N.C.", "G7+", "CM7", "D7(4)", "f7"]
WORDS = [
    "Key: F", "Time: 3/4", "Title: Other", "Waltz in 3/4", "E flat major", "Key of F", "By Myself", "Dm7 G7 | C", "A",
    "Coda", "D.C. al Fine", "x3", "Repeat and fade", "a\n| F#7 |\nTitle: b", "a\r\x1b[2J\x00\u2028b", "**bold**",
    "irealb://x", "<score-partwise>", "{title: x}", "[C]la la [G]la", "a > F7 <", "a] F7 [", "Scale:", "|---|", "枯葉",
    "Corrections: 1=F", "pickup", "short bar", "%", " ", "1.", "Subs", "#", "## x", "x" * 2000,
]  # fmt: skip


def music(chart):
    chords = [(chord.root, chord.quality, chord.bass, chord.extensions) for chord in chart.chords]
    *bars, last = islice(chart.bar_lengths(), chart.length_in_bars())
    lengths = [chart.start, *chart.durations, *bars, ceil(last)]
    return chords, [round(length, 4) for length in lengths], chart.key, chart.signature, chart.corrections


def back(chart):
    """The chart as its text reads, which has the same music."""
    text = typed(chart)
    (found,) = read_each(text.encode(), "tune.chords")
    assert music(found) == music(chart), text
    assert not found.warnings
    return found


def chart_of(symbols, durations, **fields):
    return Chart(tuple(map(read_chord, symbols.split())), durations, **fields)


def test_the_written_form_is_kept():
    assert typed(as_chart(DEMO)).split() == DEMO.split()


def test_a_jump_with_no_sign_to_go_back_to_is_written_as_from_the_top():
    chart = as_chart("C Fine | G7 D.S. al Fine")
    assert "D.C. al Fine" in typed(chart)
    assert back(chart).form.order == (0, 1, 0)


def test_bars_stand_in_columns_and_a_later_ending_under_the_first():
    assert typed(as_chart("|: C | Am7 D7 |1. Dm7 | G7 :|2. G7b9 | C6 ||")).splitlines()[2:] == [
        "|: C | Am7 D7 |1. Dm7  | G7 :|",
        "              |2. G7b9 | C6 ||",
    ]


@pytest.mark.parametrize(
    ("chart", "bars"),
    [
        (chart_of("C G7", (1.5, 2.5)), "| C (1.5 beats) G7 (2.5 beats) |"),
        (chart_of("C F G7", (2, 1, 1)), "| C / F G7 |"),
        (chart_of("C F G7", (6, 3, 3), beats_per_bar=12), "| C / F G7 |"),
        (chart_of("C F G7", (4 / 3,) * 3), "| C (1.333333 beats) F (1.333333 beats) G7 (1.333333 beats) |"),
        (chart_of("C G7", (10, 2)), "| C | ~ | ~ / G7 / |"),
        (chart_of("G7 C", (1, 4), start=3), "| / / / G7 | | C |"),
        (chart_of("G7 C", (0.5, 4), start=3.5), "| / (3.5 beats) G7 (0.5 beats) | | C |"),
        (chart_of("C", (4,), start=4), "| / <pickup> | | C |"),
        (chart_of("C", (2,)), "| C (2 beats) <short bar> |"),
        (chart_of("C G7", (4, 1)), "| C | G7 (1 beat) <short bar> |"),
        (chart_of("C F C", (4, 2.5, 4), meters=((2, 2.5), (3, 4))), "| C | 3/4 F (2.5 beats) <short bar> | 4/4 C |"),
        (chart_of("C F G7", (4, 4, 4), sections=(2,)), "[Part 1] | C | F | [Part 2] | G7 |"),
        (chart_of("C C C C N.C. N.C.", (4,) * 6), "| C | C | C | C | | N.C. | N.C. |"),
    ],
)
def test_lengths(chart, bars):
    assert typed(chart).split()[2:] == bars.split()
    assert back(chart).sections == chart.sections


def test_a_short_bar_must_say_so():
    with pytest.raises(ChartError, match="do not make a bar of 4"):
        as_chart("| C | G7 (2.5 beats) | C |")


@pytest.mark.parametrize("signature", range(-7, 8))
def test_every_signature(signature):
    assert back(chart_of("C", (4,), signature=signature, key=KEYS[signature])).signature == signature


def test_a_correction_on_a_triplet():
    corrections = tuple(read_corrections("1:2.333333=V7"))
    assert back(chart_of("C G7 C", (4 / 3,) * 3, corrections=corrections)).corrections == corrections


def test_named_codas_are_written_out_as_played():
    builder = ChartBuilder()
    marks = [
        {"to_coda": True, "to_coda_name": "far"},
        {"jump": Jump(until="Coda")},
        {"coda": True, "coda_name": "near"},
        {"coda": True, "coda_name": "far"},
    ]
    for symbol, mark in zip(["C", "D7", "E7", "F"], marks, strict=True):
        builder.add([Slot(read_chord(symbol), 4)], **mark)
    assert typed(builder.chart()).endswith("| C | D7 | C | F |\n")


@pytest.mark.parametrize("words", WORDS, ids=lambda words: ascii(words[:20]))
def test_words_change_no_music(words):
    builder = ChartBuilder(words)
    builder.composer = builder.style = words
    builder.add([Slot(read_chord("Dm7"), 4)], text=words, opens=True)
    builder.add([Slot(read_chord("G7"), 4)], section=words, text=words, closes=2)
    chart = builder.chart()
    found = back(chart)
    assert found.sections == chart.sections
    assert len(found.form.bars) == 2
    assert typed(chart).replace("\n", "").isprintable()
    several = read_each(jazzhmm.render([jazzhmm.analyse(chart)] * 2, "chart"))
    assert list(map(music, several)) == [music(chart)] * 2


@pytest.mark.parametrize("title", ["By Myself", "Blues in F", "Waltz in 3/4", "C Jam Blues", "26-2", "Dm7 G7", "枯葉"])
def test_titles_are_kept(title):
    chart = chart_of("C", (4,), title=title, composer="Jo Bloggs", year=1939, style="Waltz")
    assert back(chart) == chart


def test_a_remark_that_would_be_an_instruction_is_a_comment():
    builder = ChartBuilder("Demo")
    builder.add([Slot(read_chord("C"), 4)], text="Solos x4")
    assert typed(builder.chart()).endswith("# Solos x4\n| C |\n")


def test_a_chord_that_takes_no_time_is_refused(tmp_path):
    chart = chart_of("C F G7", (4, 0, 4), title="Odd")
    with pytest.raises(JazzError, match="cannot hold"):
        typed(chart)
    (warning,) = jazzhmm.write(map(jazzhmm.analyse, [chart, "Dm7 G7"]), tmp_path / "out.chords")
    assert "'Odd' is left out" in warning
    assert [found.title for found in jazzhmm.read(tmp_path / "out.chords")] == ["Tune 2"]


def test_a_transposed_chart():
    analysis = jazzhmm.analyse("Key: C\n|: Dm7 Db7 | Cmaj7 :|", transpose="F")
    assert jazzhmm.render(analysis, "chart") == "Title: Tune 1\nKey: F\nTime: 4/4\n\n|: Gm7 Gb7 | Fmaj7 :|\n"


def random_chords(rng):
    count = rng.randint(1, 12)
    chords = (read_chord("C7"), *(read_chord(rng.choice(SYMBOLS)) for _ in range(count)))
    lengths = rng.choice([[1, 2, 4, 8], [0.25, 0.5, 1.5, 2, 7], [1 / 3, 2 / 3, 4 / 3, 2, 5]])
    changes = sorted(rng.sample(range(2, 9), rng.randint(0, 2)))
    return Chart(
        chords,
        tuple(rng.choice(lengths) for _ in chords),
        beats_per_bar=rng.choice([1, 2, 3, 4, 4, 5, 12]),
        meters=tuple((bar, rng.choice([0.5, 1, 1.5, 2, 2.5, 3, 4, 7])) for bar in changes),
        start=rng.choice([0, 0, 0.5, 1, 3, 9]),
        key=rng.choice([None, *KEYS]),
    )


def random_form(rng):
    marks = {
        "section": ["A", "B", *WORDS], "text": WORDS, "opens": [True], "closes": [2, 2, 3],
        "segno": [True], "coda": [True], "to_coda": [True], "fine": [True], "double": [True], "after_jump": [True],
        "ending": [(1,), (2,), (1, 2)],
        "jump": [Jump(), Jump(True, "Coda"), Jump(until="Fine"), Jump(ending=2), Jump(repeats=True)],
    }  # fmt: skip
    builder = ChartBuilder()
    builder.add_chord(read_chord("C7"))
    builder.add_chord(read_chord("F7"))
    for _ in range(rng.randint(1, 12)):
        if rng.random() < 0.1:
            builder.meter = rng.choice([Meter(), Meter(3), Meter(6, 8), Meter(2, 2)])
        own = {name: rng.choice(values) for name, values in marks.items() if rng.random() < 0.08}
        beats = builder.meter.beats
        lengths = rng.choice([[beats], [beats], [1, beats - 1], [beats / 2] * 2, [0.5, beats - 0.5], [1], [beats - 1]])
        slots = [Slot(read_chord(rng.choice(SYMBOLS)), length) for length in lengths]
        if rng.random() < 0.1:
            slots[0] = slots[0]._replace(chord=None)
        if rng.random() < 0.1:
            builder.add(simile=rng.choice([1, 1, 2]), **own)
        else:
            builder.add(slots, **own)
    return builder.chart()


@pytest.mark.parametrize("make", [random_chords, random_form])
def test_random_charts(make):
    for seed in range(200):
        chart = make(random.Random(seed))
        assert back(chart).sections == chart.sections, seed


@pytest.mark.slow
def test_the_bundled_corpus(bundled):
    for tune in bundled:
        found = back(tune.chart)
        assert (found.chords, found.sections) == (tune.chart.chords, tune.chart.sections)


@pytest.mark.slow
def test_real_files(data):
    for path in (data / "charts").rglob("*.*"):
        for tune in sampled_tunes(path):
            found = back(tune)
            assert replace(found, title=tune.title, seconds=tune.seconds) == tune
            assert (found.title.split(), found.sections) == (tune.title.split(), tune.sections)


def sampled_tunes(path):
    charts = [chart for chart in read_each(path.read_bytes(), path.name) if isinstance(chart, Chart)]
    return charts[:: 1 + len(charts) // 75]
