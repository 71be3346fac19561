from hypothesis import given
from hypothesis import strategies as st

from jazzhmm.music.space import Point, block_between, home, nearest, pitch_at, shifted

vectors = st.tuples(st.integers(-50, 50), st.integers(-50, 50))


def test_the_home_block_holds_each_pitch_class_once():
    assert sorted(home(pitch) for pitch in range(12)) == [(x, y) for x in range(4) for y in range(3)]
    assert [pitch_at(*home(pitch)) for pitch in range(12)] == list(range(12))


@given(vectors, st.integers(0, 11))
def test_the_nearest_instance_has_the_pitch_class_and_is_close(place, pitch):
    x, y = nearest(pitch, Point(*place, "T", 0))
    assert pitch_at(x, y) == pitch
    assert abs(x - place[0]) <= 2
    assert abs(y - place[1]) <= 1


@given(vectors, vectors)
def test_a_block_shift_keeps_the_pitch_class_and_can_be_recovered(place, block):
    assert pitch_at(*shifted(place, block)) == pitch_at(*place)
    assert block_between(place, shifted(place, block)) == block
