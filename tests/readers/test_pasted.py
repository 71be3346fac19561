"""Markup, forms in words, several tunes in one text, and the place of every message."""

import pytest

from jazzhmm.errors import ChartError
from jazzhmm.music.chart import MAX_CHORDS
from jazzhmm.readers import as_chart, read_each
from jazzhmm.readers.text.words import symbols_in, without_comment

AB = "[A]\n| C |\n[B]\n| F |\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| B natural 7 | E minor |", "B7|Em"),
        ("| C | G | 2 times through", "C|G|C|G"),
        ("| C | G | -- x2", "C|G|C|G"),
        ("_Am7_ | __D7__ | F\\#m", "Am7|D7|F#m"),
        ("\x1b[32mDm7\x1b[0m | G7", "Dm7|G7"),
        ("C\xa0(2\xa0bars)\xa0|\xa0G7", "C|C|G7"),
        ("C | D Fine | E D.C.\tal\tFine", "C|D|E|C|D"),
        ("| 𝄋C | G7 |", "C|G7"),
        ("| Dm7 | C # twice", "Dm7|C"),
        ("Misty\nA. C. Nobody\n| C | G7 |", "C|G7"),
        ("Vers\n| C |\nRefräng\n| F |", "C|F"),
        ("【Verse】\n| C |\n【サビ】\n| F |", "C|F"),
        ("Groove: E9 x2\nLift: A9 x2\nTurn: C9 | B7", "E9|E9|A9|A9|C9|B7"),
        ("It goes Am7, Gm7 and C7, one bar each.", "Am7|Gm7|C7"),
        ("C    G7\nA  fact  I  can't  disguise", "C|G7"),
        ("A x2 B x2\n\nE x2 B x2", "A|A|B|B|E|E|B|B"),
        (AB + "A x2, B, A", "C|C|F|C"),
        (AB + "(A B) x2, A", "C|F|C|F|C"),
        (AB + "ABA x2", "C|F|C|C|F|C"),
        ("Verse: C G\nChorus: F D\nVerse, Chorus, Chorus", "C|G|F|D|F|D"),
        ("{t: X}\n\n[A]\n\n| Dm7 | C |", "Dm7|C"),
    ],
)
def test_what_is_clear_gets_no_warning(text, expected, bars):
    chart = as_chart(text)
    assert (bars(chart), chart.warnings) == (expected, ())


@pytest.mark.parametrize(
    ("text", "expected", "span"),
    [
        ("| C | ~~G~~ F |", "C|F", (1, 7, 12)),
        ("| C |\n| Rem7 | Sol7 |\n| F |", "C|F", (2, 1, 16)),
        ("| C |\n\nii V I\n\n| F |", "C|F", (3, 1, 7)),
        ("C (0 beats) F", "C|F", (1, 4, 11)),
        ("Key: C | F | G7", "C|F|G7", (1, 1, 16)),
        ("{t: X}\n[C]la [G la [F]la", "C|F", (2, 7, 9)),
        ("{t: X}\n[C]la [F]la\nla G7]la", "C|F", (3, 4, 7)),
        ("{t: X}\n {c: Intro: D G}\n[C]la [F]la", "C|F", (2, 2, 17)),
        ("{t: X}\n[C]la [F]la\n{t: Y}\nla", "C|F", (3, 1, 7)),
        ("{sog}\nG . D .\n{eog}\n[C]la [F]la", "C|F", (2, 1, 2)),
    ],
)
def test_a_warning_points_at_its_cause(text, expected, span, bars):
    chart = as_chart(text)
    assert (bars(chart), [warning.span for warning in chart.warnings]) == (expected, [span])


@pytest.mark.parametrize("text", ["of\nİ of", "C | 𝄌bar", "| C 𝄈 |", "AM DM E7"])
def test_an_odd_text_gets_an_error_of_ours(text):
    with pytest.raises(ChartError):
        as_chart(text)


@pytest.mark.parametrize("title", ["Tune Number {}", "{}. Some Tune"])
def test_the_limits_are_for_each_tune(title, monkeypatch):
    monkeypatch.setattr("jazzhmm.readers.text.limits.MAX_CHORDS", 10)
    text = "".join(f"{title.format(number)}\n| Dm7 | G7 | C | C |\n\n" for number in range(1, 21))
    assert [len(chart.chords) for chart in read_each(text)] == [4] * 20


@pytest.mark.parametrize("unit", ["| C | G7 |\n", "[C]la [G7]la\n"])
def test_far_too_many_chords_are_refused(unit):
    with pytest.raises(ChartError, match="more than the limit"):
        as_chart(unit * MAX_CHORDS)


def test_a_fault_in_one_tune_of_a_table_spares_the_others():
    first, broken, last = read_each(f"Title,a\nC,G\nTitle,b\nC,{'x' * 200_000}\nTitle,c\nF,G", "a.csv")
    assert (first.title, isinstance(broken, ChartError), last.title) == ("a", True, "c")


@pytest.mark.parametrize(
    ("line", "symbols"),
    [
        ("Dm7, G7", "Dm7 G7"),
        ("Dm7-G7 C maj7", "Dm7 G7 Cmaj7"),
        ("E b7 F # m7", "Eb7 F#m7"),
        ("G7 C # the end", "G7 C"),
        ("G7 C # a note", "G7 C"),
        ("G7 C #", "G7 C#"),
    ],
)
def test_the_chords_of_a_corpus_may_be_typed_loosely(line, symbols):
    assert symbols_in(without_comment(line)) == tuple(symbols.split())
