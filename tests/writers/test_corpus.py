from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import jazzhmm
from jazzhmm.corpora import read_corpus
from jazzhmm.corpora.columns import write_columns
from jazzhmm.corpora.validation import check_corpus
from jazzhmm.errors import JazzError
from jazzhmm.music.chart import Chart
from jazzhmm.readers.symbols import read_chord

SYMBOLS = ["C", "C6/E", "Dm7", "G7(b9, #11)", "G7", "A7", "N.C.", "F#dim7", "C6/9"]
SLOTS = st.tuples(st.sampled_from(SYMBOLS), st.sampled_from([0.25, 0.333333, 1, 1.5, 2, 2.37, 4, 9]))


def assert_reads_back(analysis):
    (tune,) = read_corpus(jazzhmm.render(analysis, "corpus"))
    places = list(analysis.chart.positions())
    assert tune.annotations == analysis.reading.annotations
    assert [(c.root, c.quality, c.bass) for c in tune.chart.chords] == [
        (c.root, c.quality, c.bass) for c in analysis.runs.chords
    ]
    for found, start in zip(tune.chart.positions(), analysis.runs.starts, strict=True):
        assert found == pytest.approx(places[start], abs=0.03)
    return tune


@settings(max_examples=30)
@given(
    st.lists(SLOTS, max_size=12),
    st.sampled_from([(), ((2, 3),), ((2, 2.5), (4, 6))]),
    st.sampled_from([0, 2.5]),
    st.text(max_size=8),
)
def test_any_chart_reads_back(slots, meters, start, title):
    symbols, durations = zip(*slots, ("C", 4), strict=True)
    analysis = jazzhmm.analyse(Chart(tuple(map(read_chord, symbols)), durations, title, 4, meters, start))
    assert sum(assert_reads_back(analysis).chart.durations) <= sum(durations) + 1e-4


def test_real_charts_read_back(data):
    charts = [*jazzhmm.read(data / "charts/ireal/blues50.txt"), *jazzhmm.read(data / "charts/lab/ref00.lab")]
    for chart in charts:
        assert assert_reads_back(jazzhmm.analyse(chart)).chart.title == " ".join(chart.title.split())


def test_the_text():
    chart = jazzhmm.analyse("N.C. / / G7 | C | C6 | Dm7 G7 | Dm7 G7 | C").chart
    assert jazzhmm.render(jazzhmm.analyse(replace(chart, title="No. # 2")), "corpus").split("\n")[2:] == [
        "title: No. #2",
        "key: C major",
        "meter: 4",
        "",
        "| [C] N.C.*3 G7*1 | C   | C6 | Dm7 G7  |",
        "|     %      Dom  | Ton | %  | Dom Dom |",
        "",
        "| Dm7  G7   | C   |",
        "| (Dom Dom) | Ton |",
        "",
    ]


def test_a_tune_with_no_parse_is_left_out_and_the_rest_are_written(tmp_path):
    (warning,) = jazzhmm.write([jazzhmm.analyse("G7 C", "grammarless"), jazzhmm.analyse("G7 C")], tmp_path / "a.tunes")
    assert warning.startswith("'Tune 1' is left out: it has no parse")
    assert [tune.chart.title for tune in jazzhmm.load_corpus(tmp_path / "a.tunes")] == ["Tune 2"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("G7*3 C\nDom Ton", "line 2, bar 1: if one chord of a bar states its beats, all do"),
        ("G7*3 C*2\nDom Ton", "5 beats in a bar of 4"),
        ("G7*1 | C\nDom | Ton", "line 2, bar 1: only the last bar may be short"),
        ("C | N.C.\nTon | Ton", "line 3, bar 2: N.C. takes no entry"),
        ("C | C7\nTon | %", "C7 needs an entry"),
        ("C\nTon\nmeter: 0.0\nC\nTon", "a bar must have from 1"),
    ],
)
def test_faults_of_timing(rows, message):
    with pytest.raises(JazzError, match=message):
        read_corpus(f"title: T\n{rows}\n")


def test_checking_names_every_faulty_tune(grammar):
    rows = ["G7 C\nDom Ton", "G7 F\nDom Ton", "Q7 C\nDom Ton", "C\nTon", "G7 C\nDom"]
    text = "".join(f"title: T{number}\n{each}\n" for number, each in enumerate(rows))
    good, stuck, misspelt, fine, short = check_corpus(text, "c", grammar)
    assert (good, fine) == (None, None)
    assert stuck.message.startswith("c, line 6, bar 1, 'T1', chord 1 (G7 as 'Dom'): no combinator joins")
    assert misspelt.message.startswith("c, line 8, bar 1: 'Q7' is not a chord")
    assert short.message == "c, line 15, bar 1: 1 entry for 2 chords (in 'T4')"

    columns = write_columns(read_corpus("title: A\nG7 C\nDom Ton\n") * 3).replace("G7", "Q7", 2)
    assert [fault and fault.message[:10] for fault in check_corpus(columns, "c", grammar)] == [
        "c, line 4:",
        "c, line 12",
        None,
    ]
