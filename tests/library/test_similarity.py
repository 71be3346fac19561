"""Tunes like a given one, and the bars that correspond."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import moved, random_chart, transposed

from jazzhmm.library.affinity import affinities, sounds_of
from jazzhmm.library.similarity import PACES, SHIFTS, Similarity, _Shelf, corresponding
from jazzhmm.library.skeleton import MAX_COMPARED_BARS, skeletons
from jazzhmm.music.chart import MAX_CHORDS
from jazzhmm.music.runs import Outline, Runs
from jazzhmm.readers import as_chart

FIRST = "Cmaj7 | E7 | Am7 | D7 | Dm7 | G7 | Em7 A7 | Dm7 G7"
SECOND = "Fmaj7 | Bb7 | Ebmaj7 | Abmaj7 | F#m7b5 | B7 | Em6 | Ebdim7"
TUNE = f"{FIRST} | {SECOND}"
REHARMONISED = (
    "C6 | Bm7b5 E7b9 | Am9 | Ab7 | Dm7 | Db7 | Em7 Eb7 | D7 G7 |F6 | Fm7 Bb7 | Eb | Ab | F#m7b5 | F7 | Em7 | Ebdim7"
)
STRANGE = "F#maj7 | Bmaj7 | C#m6 | F#maj7"
SEEDS = st.integers(0, 10_000)


def scaled(text, factor):
    chart = as_chart(text)
    return replace(chart, durations=tuple(factor * beats for beats in chart.durations))


VERSIONS = {
    "in another key": (moved(TUNE, 3), 9, [((1, 16), (1, 16))]),
    "reharmonised": (REHARMONISED, 0, [((1, 16), (1, 16))]),
    "twice": (f"{TUNE} | {TUNE}", 0, [((1, 16), (1, 16)), ((17, 32), (1, 16))]),
    "with a repeat": (f"|: {FIRST} :| {SECOND}", 0, [((1, 8), (1, 8)), ((9, 24), (1, 16))]),
    "in another order": (f"{SECOND} | {FIRST}", 0, [((1, 8), (9, 16)), ((9, 16), (1, 8))]),
    "with an intro": (f"{STRANGE} | {TUNE}", 0, [((5, 20), (1, 16))]),
    "with a coda": (f"{TUNE} | {STRANGE}", 0, [((1, 16), (1, 16))]),
    "after silence": (f"N.C. | {TUNE}", 0, [((2, 17), (1, 16))]),
    "with a pickup": (replace(as_chart(f"G7 | {TUNE}"), durations=(1, *as_chart(TUNE).durations), start=3), 0,
                      [((2, 17), (1, 16))]),
    "as a waltz": (replace(scaled(TUNE, 0.75), beats_per_bar=3), 0, [((1, 16), (1, 16))]),
    "in half time": (scaled(TUNE, 2), 0, [((1, 32), (1, 16))]),
    "in double time": (scaled(TUNE, 0.5), 0, [((1, 8), (1, 16))]),
}  # fmt: skip


@pytest.fixture(scope="module")
def charts(bundled):
    return [as_chart(TUNE), *(tune.chart for tune in bundled)]


@pytest.fixture(scope="module")
def index(charts):
    return Similarity(charts)


def affinity(first, second):
    """Of the first chords of two charts."""
    outlines = [Outline.of(chart, Runs.of(chart)) for chart in map(as_chart, (first, second))]
    ours, theirs = (sounds_of(outline.roots, outline.types)[0] for outline in outlines)
    return affinities()[ours, theirs]


def test_substitutes_lie_between_the_same_chord_and_a_stranger():
    assert affinity("G7", "G13b9/B") == pytest.approx(1)
    for substitute in "Db7", "Dm7 | G7", "Dm7b5 | G7", "Dm7 | Db7", "G7sus4":
        assert 0.4 < affinity("G7", substitute) < 0.9
    for stranger in "Dm7 | Am7", "Dbmaj7", "A7":
        assert affinity("G7", stranger) < 0.15
    assert np.array_equal(affinities(), affinities().T)


@pytest.mark.parametrize("name", VERSIONS)
def test_a_version_finds_its_tune(name, index):
    scores = index.scores(as_chart(VERSIONS[name][0]))
    assert scores[0] > 0.55
    assert scores[0] > scores[1:].max()


@pytest.mark.parametrize("name", VERSIONS)
def test_the_bars_that_correspond(name):
    version, semitones, passages = VERSIONS[name]
    assert corresponding(as_chart(version), as_chart(TUNE)) == (semitones, tuple(passages))


def test_a_changed_bridge_is_left_out():
    ours, theirs = (as_chart(f"{FIRST} | {bridge} | {SECOND}") for bridge in (STRANGE, "D7 | G7 | C7 | F7"))
    assert corresponding(ours, theirs).passages == (((1, 8), (1, 8)), ((13, 20), (13, 20)))


def test_unlike_tunes_have_no_passages():
    assert corresponding(as_chart(TUNE), as_chart("Cdim7 | % | % | %")).passages == ()


def test_the_same_changes_come_before_a_tune_that_holds_them():
    charts = [as_chart(text) for text in (TUNE, FIRST, moved(FIRST, 5))]
    longer, same, in_another_key = Similarity(charts).scores(replace(as_chart(FIRST), title="Another"))
    assert longer < same == in_another_key == 1


@settings(max_examples=25, deadline=None)
@given(SEEDS, st.integers(1, 11), st.integers(1, 11))
def test_keys_make_no_difference(seed, ours, theirs):
    chart, *others = (random_chart(seed + number) for number in range(30))
    scores = Similarity([transposed(other, theirs) for other in others]).scores(transposed(chart, ours))
    assert np.array_equal(scores, Similarity(others).scores(chart))
    other = others[scores.argmax()]
    semitones, passages = corresponding(chart, other)
    after = corresponding(transposed(chart, ours), transposed(other, theirs))
    assert after == ((semitones + theirs - ours) % 12, passages)


@settings(max_examples=50, deadline=None)
@given(SEEDS)
def test_scores_and_bars_are_in_range(seed):
    chart, other = random_chart(seed), random_chart(seed + 1)
    own, others = Similarity([chart, other]).scores(chart)
    assert 0 <= others <= own == 1
    assert corresponding(chart, chart).semitones == 0
    done = 0
    for (first, last), (other_first, other_last) in corresponding(chart, other).passages:
        assert done < first <= last <= chart.length_in_bars()
        assert 1 <= other_first <= other_last <= other.length_in_bars()
        done = last


def test_the_first_pass_can_only_fall_short(charts):
    shelf = _Shelf([skeletons(chart)[0] for chart in charts[:30]])
    for chart in charts[::40]:
        query = skeletons(chart)[0]
        aligned = shelf.aligned(query, np.arange(30).repeat(12), np.tile(SHIFTS, 30))
        assert (shelf.straight(query).ravel() <= aligned + 1e-5).all()


def test_the_shortlist_finds_what_aligning_everything_does(charts, index, monkeypatch):
    query = as_chart(f"{STRANGE} | {REHARMONISED} | {STRANGE}")
    quick = index.scores(query)
    monkeypatch.setattr("jazzhmm.library.similarity.PACES", [pace._replace(shortlist=10**6) for pace in PACES])
    full = index.scores(query)
    assert quick.argmax() == full.argmax() == 0
    assert quick[0] == full[0]
    assert (quick <= full + 1e-4).all()


@pytest.mark.parametrize("text", ["C", "C | C | C | C", "N.C. | N.C. C"])
def test_a_tune_on_one_chord(text):
    chart = as_chart(text)
    assert Similarity([chart]).scores(chart).tolist() == [1]
    assert corresponding(chart, transposed(chart, 7)).semitones == 7


def test_no_charts():
    assert Similarity([]).scores(as_chart(TUNE)).shape == (0,)


def test_a_long_chart_is_compared_by_its_first_bars():
    tune = as_chart(TUNE)
    times = MAX_CHORDS // len(tune.chords)
    long = replace(tune, chords=tune.chords * times, durations=tune.durations * times)
    assert Similarity([tune, long]).scores(long).tolist() == [1, 1]
    assert corresponding(long, long).passages == (((1, MAX_COMPARED_BARS), (1, MAX_COMPARED_BARS)),)


def test_bars_that_come_four_times_count_twice_as_much_as_a_bridge_that_comes_once():
    skeleton, _ = skeletons(as_chart("Cmaj7 Am7 | Dm7 G7 | " * 4 + "Bbm7 Eb7 | Abmaj7"))
    assert skeleton.weights[:8].sum() == pytest.approx(2 * skeleton.weights[8:].sum())
