import pytest
from hypothesis import given
from hypothesis import strategies as st

from jazzhmm.errors import ChartError
from jazzhmm.music.chart import MAX_CHORDS, Chart
from jazzhmm.readers import read_each
from jazzhmm.readers.typed import read_typed


def placed(text):
    chart = read_typed(text)
    rows = zip(chart.chords, chart.positions(), chart.durations, strict=True)
    return " ".join(f"{bar}.{beat}:{chord.symbol}*{beats}" for chord, (bar, beat), beats in rows)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dm7 G7 C", "1.1:Dm7*4 2.1:G7*4 3.1:C*4"),
        ("Dm7 G7 | C", "1.1:Dm7*2 1.3:G7*2 2.1:C*4"),
        ("| C Dm7 G7 |", "1.1:C*2 1.3:Dm7*1 1.4:G7*1"),
        ("| Am7 / / D7 | N.C. | G |", "1.1:Am7*3 1.4:D7*1 2.1:N.C.*4 3.1:G*4"),
        ("| Am7 - - D7 |", "1.1:Am7*3 1.4:D7*1"),
        ("Dm7 G7 | % |", "1.1:Dm7*2 1.3:G7*2 2.1:Dm7*2 2.3:G7*2"),
        ("C |   | / G7", "1.1:C*4 2.1:C*4 3.1:C*2 3.3:G7*2"),
        ("Time: 3/4\nDm7 G7 | C", "1.1:Dm7*2 1.3:G7*1 2.1:C*3"),
        ("Time: 2/4\nC D E F | G", "1.1:C*0.5 1.1.5:D*0.5 1.2:E*0.5 1.2.5:F*0.5 2.1:G*2"),
        ("C / / /\nF | C///", "1.1:C*4 2.1:F*4 3.1:C*4"),
        ("C % %\nF", "1.1:C*4 2.1:C*4 3.1:C*4 4.1:F*4"),
        ("G b5 F (#11) | Bb |]", "1.1:G(b5)*2 1.3:F(#11)*2 2.1:Bb*4"),
        ("G⁷ C⁶\nF", "1.1:G⁷*4 2.1:C⁶*4 3.1:F*4"),
        ("G7 CM7", "1.1:G7*4 2.1:CM7*4"),
        ("G7(b9, #11) | C", "1.1:G7(b9, #11)*4 2.1:C*4"),
    ],
)
def test_chords_are_placed_in_their_bars(text, expected):
    assert placed(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Dm7, G7, C",
        "Dm7;G7;C",
        "Dm7\tG7\tC",
        "Dm7 - G7 - C",
        "dm7 g7 c",
        "\n\nDm7\n\nG7\nC\n\n",
        "|| Dm7 || G7 |\n| C ||",
        "# a comment\nDm7\u00a0G7 C",
        "Dm7 G7 # two five\nC\u200b",
        "Autumn Leaves\n-----\nJoseph Kosma\nForm: A A B A\nTime: C\nDm7 G7 C",
        "A Foggy Day\n\nDm7 G7 C",
        "Title = Demo\nKey = C\nTimeSig = 4 4\nDm7 | G7 | C |",
    ],
)
def test_text_as_people_type_it(text):
    assert placed(text) == placed("Dm7 G7 C")


@pytest.mark.parametrize(
    "heading", ["W\n3/4", "W\nKey: F  Time: 3/4", "Title: W, Time: 3/4", "W\nTime sig: 3/4", "W\nJazz waltz (3/4)"]
)
def test_the_meter_is_found_wherever_it_is_typed(heading):
    chart = read_typed(f"{heading}\nGm7 | C7 | F")
    assert (chart.title, chart.durations) == ("W", (3, 3, 3))


def test_the_title_comes_from_the_text_or_else_the_file():
    assert read_each("C Jam Blues\nC7 | F7", "jam.txt")[0].title == "C Jam Blues"
    assert read_each("C7 | F7", "tunes/jam.txt")[0].title == "jam"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a.txt: no chords"),
        ("N.C. | N.C.", "a.txt: no chords"),
        ("C | F\nDm7 Xyz | C", "a.txt, line 2, bar 3: 'Xyz' is not a chord"),
        ("Cmja7\nDm7\nG7", "line 1, bar 1: 'Cmja7' is not a chord"),
        ("Intro: C G\nDm7 G7 C", "line 1, bar 1: 'Intro:' is not a chord"),
        ("DM7 G7 CMAJ7", "'DM7' in a chart of capitals may be major or minor"),
        ("AM DM E7", "'AM' in a chart of capitals"),
        ("[Dm7] [G7] [C]\nF C", "line 1, bar 1: .* is not a chord"),
        ("D:min7 G:7 C:maj\nF C", "line 1, bar 1: 'D:min7' is not a chord"),
        ("Title: X\nIntro: Dm7 / G77 /\nC", "line 2, bar 1: 'Intro:' is not a chord; a file has one tune"),
        ("Title: X\nvamp on Dm7 till cue\nC", "line 2, bar 1: 'vamp' is not a chord"),
        ("C F\nTime: 3/4\nG7 C", "line 2, bar 3: .*headers stand above its chords"),
        ("F Blues\nF7 Bb7", 'start it with "Title:"'),
        ("C / / / F / / / C", "a slash may be a beat or a bar line"),
        ("% | C", "bar 1: '%' has no chord before it"),
        ("Time: slow\nC", "line 1: 'slow' is not a meter"),
        ("C " * (MAX_CHORDS + 1), "limit of 20,000 chords"),
        ("C " * 500_001, "limit of 1,000,000 characters"),
        ("C D E F" + " | %" * 5000, "limit of 20,000 chords"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_say_what_and_where(text, message):
    with pytest.raises(ChartError, match=message):
        read_typed(text, "a.txt")


@given(st.lists(st.sampled_from([*"|%/(),:=-#{[\n ", "C", "m7", "b9", "Time", "0", "♭"]), max_size=15))
def test_any_text_gives_a_chart_or_our_error(parts):
    found = read_each("".join(parts))
    assert found
    assert all(isinstance(item, Chart | ChartError) for item in found)
