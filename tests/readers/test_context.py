"""The same word is read by what the rest of its chart shows."""

import pytest

from jazzhmm.readers import as_chart


@pytest.mark.parametrize(("meter", "beats"), [("3/4", 3), ("4/4", 4), ("5/4", 5)])
def test_half_a_bar_follows_the_meter(meter, beats):
    chart = as_chart(f"Time: {meter}\nDm7 half a bar, G7 half a bar, C 1 bar")
    assert (chart.durations, chart.warnings) == ((beats / 2, beats / 2, beats), ())


@pytest.mark.parametrize(
    ("numerals", "expected"), [("i VI VII i", "Cm|Ab|Bb|Cm"), ("Im7 VIm7b5 bVI7 V7", "Cm7|Am7b5|Ab7|G7")]
)
def test_in_a_minor_key_the_sixth_is_flat_unless_the_chart_writes_its_flats(numerals, expected, bars):
    assert bars(as_chart(f"Key: Cm\n{numerals}")) == expected


@pytest.mark.parametrize(("text", "expected"), [("C f g7 d7", "C|F|G7|D7"), ("C a d G", "C|Am|Dm|G")])
def test_a_first_capital_from_a_phone_does_not_make_the_small_letters_minor(text, expected, bars):
    assert bars(as_chart(text)) == expected
