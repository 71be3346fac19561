import pickle
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jazzhmm.errors import ChartError
from jazzhmm.music.chart import Chart, times_at
from jazzhmm.music.chords import NO_CHORD, plain_chord
from jazzhmm.music.form import Slot

C, F, G = (plain_chord(root, "maj") for root in (0, 5, 7))


def test_positions_follow_a_pickup_and_changes_of_meter():
    chart = Chart((G, C, F, G, C), (1, 4, 3, 8, 2), start=3, meters=((3, 3), (5, 2)))
    assert list(chart.positions()) == [(1, 4), (2, 1), (3, 1), (4, 1), (7, 2)]


def test_a_chart_with_no_form_is_written_out():
    form = Chart((G, C, F), (1, 6, 2), start=3).written_form()
    assert [bar.slots for bar in form.bars] == [
        (Slot(None, 3), Slot(G, 1)),
        (Slot(C, 4),),
        (Slot(C, 2, held=True), Slot(F, 2)),
    ]
    assert form.origins == ((0, 1), (1, 0), (2, 1))


@given(st.lists(st.sampled_from([0.33, 0.5, 1, 1.5, 4, 9]), min_size=1, max_size=9), st.integers(0, 5))
def test_the_written_out_form_agrees_with_the_positions(durations, start):
    chart = Chart((C,) * len(durations), tuple(durations), start=start, meters=((2, 3), (4, 5)))
    form = chart.written_form()
    placed = [(bar + 1, 1 + sum(s.beats for s in form.bars[bar].slots[:slot])) for bar, slot in form.origins]
    assert placed == [(bar, pytest.approx(beat, abs=0.05)) for bar, beat in chart.positions()]


def test_a_form_that_no_longer_matches_is_not_used():
    chart = Chart((G, C), (4, 4))
    chart = replace(chart, form=chart.written_form())
    assert pickle.loads(pickle.dumps(chart)).form == chart.written_form()
    assert replace(chart, chords=(F, C)).written_form().bars[0].slots == (Slot(F, 4),)


def test_too_many_bars_are_refused():
    with pytest.raises(ChartError, match="limit of 100,000 bars"):
        Chart((C,) * 5, (100_000,) * 5)


def test_times_follow_changes_of_meter():
    assert times_at([(1, 1), (4, 2.5), (2, 3)], [4, 3, 2, 4]) == [0, 10.5, 6]


@pytest.mark.parametrize(
    ("bar", "beat", "index"),
    [
        (1, None, 0), (1, 1, None), (1, 4, 0), (2, None, 1), (2, 4.5, 1), (3, None, 1), (3, 2, 2), (3, 2.33, 3),
        (3, 3, None), (3, 4, None), (4, None, 5), (4, 3.9, 5), (5, None, None), (0, None, None), (2, 0, None),
        (2, 0.5, None), (10**9, None, None),
    ],
)  # fmt: skip
def test_the_chord_that_sounds_at_a_bar_and_beat(bar, beat, index):
    chart = Chart((G, C, F, G, NO_CHORD, C), (1, 5, 1 / 3, 2 / 3, 1, 3), start=3, meters=((3, 3),))
    assert chart.index_at(bar, beat) == index
