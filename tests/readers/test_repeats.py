import pytest
from hypothesis import given
from hypothesis import strategies as st

from jazzhmm.errors import ChartError
from jazzhmm.music.form import Jump, Meter
from jazzhmm.readers import as_chart


@pytest.mark.parametrize(
    ("text", "played"),
    [
        ("|: C | D :| E", "CDCDE"),
        ("C | D :| E | F :|", "CDCDEFEF"),
        ("C |: D :|: E :| x3", "CDDEEE"),
        ("||: C :||: D :||", "CCDD"),
        ("𝄆 C | D 𝄇 E", "CDCDE"),
        ("{ C | D } E", "CDCDE"),
        ("|: C |: D :| E :|", "CDDECDDE"),
        ("|: 3x C :| D", "CCCD"),
        ("|: C :| (play 3 times)\n|: D :|", "CCCDD"),
        ("[Verse] x2\nC\nD x2", "CDDCDD"),
        ("C D x2\nE", "CDCDE"),
        ("[Verse] x2\nC D\nE\n[Chorus]\nF", "CDECDEF"),
        ("|: C |1. D :|2. E | F", "CDCEF"),
        ("|: C |1 D :|2 E |", "CDCE"),
        ("|: C | [1. D :| [2. E ]", "CDCE"),
        ("|: C |\n1. | D :|\n2. | E ||", "CDCE"),
        ("|: C |\n1st ending: D :|\n2nd ending: E", "CDCE"),
        ("|: C |1. D :| E", "CDCE"),
        ("|: C |1. D |2. E |", "CDCE"),
        ("|: C |1,2. D :|3. E |", "CDCDCE"),
        ("|: C |1.-3. D :|4. E |", "CDCDCDCE"),
        ("|: C |1,3. D :|2. E :|4. F |", "CDCECDCF"),
        ("|: C |1. D :| x3\n|2. E |", "CDCDCE"),
        ("|: C |1. D :|2. E :|3. F |", "CDCECF"),
        ("|: C |1. D :|2. E |: F |1. G :|2. A |", "CDCEFGFA"),
        ("|: C |1. D :|2. E ||\nF | G :|", "CDCEFGFG"),
        ("|: C |1. D :|2. E |\n[B]\n| F | G :|", "CDCEFGFG"),
        ("|: B |: C |1. D :|2. E || F :|", "BCDCEFBCDCEF"),
        ("|: C |1. D :|2. % |", "CDCC"),
        ("|: C |1. D :|2. / |", "CDCC"),
        ("C |: % | D :|", "CCDCD"),
        ("| C | D | %% | E |", "CDCDE"),
        ("| C | D | %% |  | E |", "CDCDE"),
        ("|: C | D | %% :|", "CDCDCDCD"),
        ("C | D Fine | E D.C. al Fine", "CDECD"),
        ("|: C :| Fine\n| D |\nD.C. al Fine", "CCDC"),
        ("C | D | D.C.", "CDCD"),
        ("|: C :| D Fine | E | D.C. al Fine (with repeats)", "CCDECCD"),
        ("C | 𝄋 D | E To Coda | F D.S. al Coda ||\nCoda: G | A", "CDEFDEGA"),
        ("C | Segno D 𝄌 | F | (DS al Coda)\n𝄌 G |", "CDFDG"),
        ("C | Segno D | E D.S. |\n| Segno F | G D.S. |", "CDEDEFGFG"),
        ("C To Coda | D D.C. al Coda | E", "CDCE"),
        ("C To Coda | D D.C. al Coda |\n[Coda]\n|: % | E :|", "CDCCECE"),
        ("|: C |1. D :|2. E Fine || F D.C. al Fine", "CDCEFCE"),
        ("|: C |1. D Fine :|2. E || F D.C. al Fine", "CDCEFCD"),
        ("|: C |1. D :|2. E || F D.C. al 3rd ending ||3. G", "CDCEFCG"),
        ("|: C |1. D :|2. E || F D.C. al 2nd ending", "CDCEFCE"),
        ("|: C To Coda |1. D :|2. E || F D.C. al 3rd ending ||3. G D.C. al Coda ||\nCoda: A", "CDCEFCGCA"),
        ("C Fine |: D D.C. al Fine :|", "CDDC"),
        ("|: C To Coda | D :|\nCoda | E |", "CDCE"),
        ("| C To Coda | D |\nCoda | E |", "CDE"),
    ],
)
def test_the_playing_order(text, played):
    assert "".join(chord.symbol for chord in as_chart(text).chords) == played


def test_the_written_form_is_kept():
    chart = as_chart("[A]\n|: C Fine |1. D G :|2. 3/4 % ||\n[B]\n| / F | D.C. al Fine")
    form = chart.written_form()
    assert [(bar.section, bar.opens, bar.ending, bar.closes, bar.simile) for bar in form.bars] == [
        ("A", True, (), 0, 0),
        ("", False, (1,), 2, 0),
        ("", False, (2,), 0, 1),
        ("B", False, (), 0, 0),
    ]
    assert (form.bars[3].meter, form.bars[3].jump, form.bars[0].fine) == (Meter(3, 4), Jump(until="Fine"), True)
    assert form.order == (0, 1, 0, 2, 3, 0)
    assert form.origins == ((0, 0), (1, 0), (1, 1), (0, 0), (2, 0), (3, 0), (3, 1), (0, 0))
    assert (chart.durations, chart.meters) == ((4, 2, 2, 4, 3, 2, 1, 4), ((4, 3), (6, 4)))


def test_a_missing_segno_is_warned_of():
    assert "D.S. has no sign" in as_chart("C Fine | G7 D.S. al Fine").warnings[0]


@pytest.mark.parametrize("text", ["|: C :| x999999999", "|: C " * 40 + ":| C " * 40, "C D.C. | " * 101])
def test_a_tune_that_unrolls_too_far_is_refused(text):
    with pytest.raises(ChartError, match="more than the limit"):
        as_chart(text)


def repeated(parts, times, with_endings):
    """The text of a repeat around other parts, and how it is played."""
    text, body = "|: A |" + "".join(text for text, _ in parts), "A" + "".join(played for _, played in parts)
    if with_endings:
        return text + "1. F :|2. G || B |", f"{body}F{body}GB"
    return text + f" B x{times} :|", f"{body}B" * times


nested = st.recursive(
    st.sampled_from("CDEFG").map(lambda chord: (f" {chord} |", chord)),
    lambda inner: st.builds(repeated, st.lists(inner, max_size=3), st.integers(1, 3), st.booleans()),
    max_leaves=6,
)


@given(nested)
def test_nested_repeats_unroll_as_they_were_built(case):
    text, played = case
    assert "".join(chord.symbol for chord in as_chart(text).chords) == played
