from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import transposed

import jazzhmm
from jazzhmm.evaluation.treebank import keys, read_treebank
from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import NO_CHORD, plain_chord
from jazzhmm.music.key import MINOR, Key, read_key
from jazzhmm.music.qualities import QUALITIES
from jazzhmm.readers import as_chart

RELATIVES = "Am7 | Dm7 | G7 | Cmaj7 | Fmaj7 | Bm7b5 E7 | Am7 | Cmaj7"
CHORDS = st.sampled_from([NO_CHORD, *(plain_chord(root, quality) for root in range(12) for quality in QUALITIES)])


def areas(chords, **settings):
    return [(area.start, area.name) for area in jazzhmm.analyse(chords, **settings).explanation.areas]


@pytest.mark.parametrize(
    ("chords", "expected"),
    [
        ("Cmaj7 | % | Gm7 C7 | Fmaj7 | % | Dm7 G7 | Cmaj7", [(0, "C major")]),
        ("Cmaj7 | Dm7 G7 | Cmaj7 | Gm7 C7 |" + "Fmaj7 Dm7 | Gm7 C7 |" * 3 + "Fmaj7 | Dm7 G7 | Cmaj7 | %",
         [(0, "C major"), (4, "F major"), (19, "C major")]),
        ("Cmaj7 | % | Bbm7 Eb7 | Abmaj7 | Dm7 G7 | Cmaj7", [(0, "C major"), (2, "Ab major"), (5, "C major")]),
        ("Cmaj7 | Abmaj7 | Cmaj7 | Dm7 G7 | Cmaj7", [(0, "C major")]),
        ("Cmaj7 | Dm7 G7 | Em7 A7 | Dm7 G7 | Ebm7 Ab7 | Dbmaj7 | % | Dm7 G7 | Cmaj7",
         [(0, "C major"), (7, "Db major"), (11, "C major")]),
        ("Gbmaj7 | Abm7 Db7 | Gbmaj7", [(0, "Gb major")]),
        ("F#maj7 | G#m7 C#7 | F#maj7", [(0, "F# major")]),
    ],
)  # fmt: skip
def test_a_tonicisation_is_not_a_modulation(chords, expected):
    assert areas(chords) == expected


def test_what_a_chart_says_of_its_key_is_evidence_and_what_the_caller_says_is_final():
    def key(chords, **said):
        return jazzhmm.analyse(replace(as_chart(chords), **said)).explanation.key

    assert [key(RELATIVES, key=declared) for declared in (Key(0), Key(9, MINOR))] == [Key(0), Key(9, MINOR)]
    assert key("Dmaj7 | Em7 A7 | Dmaj7 | Dmaj7", key=Key(0)) == Key(2)
    assert key("Gm6 | Am7b5 D7 | Gm6", signature=-2) == Key(7, MINOR)
    assert [key("Fmaj7 | Cmaj7", signature=sharps) for sharps in (0, -1)] == [Key(0), Key(5)]
    assert [c.numeral for c in jazzhmm.analyse("Dm7 G7 | C", key="F").explanation.comments] == ["VIm7", "V7/V", "V"]


def test_the_keys_of_the_bundled_corpus(bundled):
    right = [jazzhmm.analyse(tune.chart).explanation.key == read_key(tune.key) for tune in bundled]
    assert sum(right) >= 0.94 * len(right)


@pytest.mark.slow
@given(st.lists(st.tuples(CHORDS, st.sampled_from([2, 4, 32])), max_size=24))
def test_any_chart_is_covered(slots):
    chords, durations = zip(*slots, (plain_chord(7, "dom7"), 4), strict=True)
    chart = Chart(chords, durations)
    for system in ("best", "grammarless"):
        explanation = jazzhmm.analyse(chart, system).explanation
        covered = [area.key for area in explanation.areas for _ in range(area.start, area.stop)]
        assert covered == [comment.key for comment in explanation.comments]
        assert all(a.start < a.stop == b.start and a.key != b.key for a, b in pairwise(explanation.areas))
        assert [comment.numeral is None for comment in explanation.comments] == [c.root is None for c in chords]


def test_transposing_changes_no_numeral(bundled):
    for number, tune in enumerate(bundled[::4]):
        charts = transposed(tune.chart, 0), transposed(tune.chart, 1 + number % 11)
        written, moved = ([c.numeral for c in jazzhmm.analyse(chart).explanation.comments] for chart in charts)
        assert written == moved, tune.chart.title


@pytest.mark.parametrize(
    ("name", "tonics"), [("AllTheThingsYouAre", "Ab C Eb G E"), ("GiantSteps", "B G Eb G Eb B Eb G B Eb B")]
)
def test_the_areas_of_standards(data, name, tonics):
    (chart,) = jazzhmm.read(data / "charts" / "text" / f"{name}.txt")
    expected = [f"{tonic} major" for tonic in tonics.split()]
    assert [name for _, name in areas(chart)][: len(expected)] == expected


def test_a_tune_that_opens_in_one_key_and_closes_in_another_has_a_second():
    both = jazzhmm.analyse("Am7 | Bm7b5 E7 | Am7 | Bm7b5 E7 | Am7 | Dm7 G7 | Cmaj7 | Dm7 G7 | C6")
    assert {both.explanation.key, both.explanation.second_key} == {Key(0), Key(9, MINOR)}
    assert both.to_dict()["second_key"] == both.explanation.second_key._asdict()
    assert f", or else {both.explanation.second_key_name}" in jazzhmm.render(both, "text")
    assert jazzhmm.analyse("Cmaj7 | Dm7 G7 | Cmaj7").to_dict()["second_key"] is None


def test_a_tune_that_only_opens_in_the_relative_minor_names_that_as_its_second_key():
    explanation = jazzhmm.analyse("Am7 | Dm7 | G7 | Cmaj7 | Fmaj7 | Bm7b5 E7 | Am7 | Dm7 G7 | Cmaj7").explanation
    assert (explanation.key, explanation.second_key) == (Key(0), Key(9, MINOR))


def test_the_keys_of_the_treebank(data):
    found = keys(read_treebank(data / "treebank" / "treebank_half.json"), jazzhmm.analyse)
    assert found["keys right"] >= 89
    assert found["one of two keys right"] >= 93
    assert found["second key named"] <= 30
