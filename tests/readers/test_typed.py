import re

import pytest

from jazzhmm.music.chart import MAX_CHORDS
from jazzhmm.music.key import Key
from jazzhmm.readers import as_chart, read_each


def placed(text):
    chart = as_chart(text)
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
        ("C F\nTime: 3/4\nG7 C", "1.1:C*4 2.1:F*4 3.1:G7*3 4.1:C*3"),
        ("| C | 2/4 F | (4/4) G | C", "1.1:C*4 2.1:F*2 3.1:G*4 4.1:C*4"),
        ("| C . . G | F _ _ _ | C--- |", "1.1:C*3 1.4:G*1 2.1:F*4 3.1:C*4"),
        ("| C//G | F |", "1.1:C*3 1.4:G*1 2.1:F*4"),
        ("| / / / G7 | C |", "1.4:G7*1 2.1:C*4"),
        ("| C6 | (Dm7 G7) | C(Am7) (rit.) |", "1.1:C6*4 2.1:Dm7*2 2.3:G7*2 3.1:C*4"),
        ("| D minor 7 G 7 | Cmi add9 | Csus add b7 |", "1.1:Dm7*2 1.3:G7*2 2.1:Cmiadd9*4 3.1:Csusaddb7*4"),
        ("A | D | E |", "1.1:A*4 2.1:D*4 3.1:E*4"),
        ("Dm7 | G7\nA", "1.1:Dm7*4 2.1:G7*4 3.1:A*4"),
        ("| G | D |\n\nC     G\nla di da", "1.1:G*4 2.1:D*4 3.1:C*4 4.1:G*4"),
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
        "Dm7-G7-C",
        "Dm7 -> G7 → C",
        "D:min7 G:7 C:maj",
        "[Dm7] [G7] [C]",
        "Dm7* (G7) C",
        "Intro: Dm7 G7\nVerse 1: C",
        "Chords: Dm7 G7 C",
        "[A] Dm7 | G7 | [B] C",
        "A: Dm7 | G7\nB: C",
        "A:| Dm7 | G7 |\nB) C |",
        "(A)\n| Dm7 | G7 |\nBridge\n| C |",
        "A\nDm7 | G7 |\nB\n| C |",
        "A  | Dm7 |\n   | G7 |\nB  | C |",
        "A section\nDm7 | G7\n**Outro**\nC",
        "1 | Dm7 | G7 |\n3 | C |",
        "1. Dm7\n2. G7\n3. C",
        "[ Dm7 | G7 | C ]",
        "| Dm7 | G7 | C |\n|---|---|---|",
        "```\n| Dm7 | G7 | C |\n```",
        "│ Dm7 │ G7 │ C ║",
        "Blues in F\nby A. Band\nMedium swing, 120 bpm\n(Ballad)\nDm7 | G7 | C",
        "Misty (Eb)\nA. C. Nobody\n| Dm7 | G7 | C |",
        "F Blues\n| Dm7 | G7 | C |",
        "Fine and Mellow\nComposer: B B\nCapo: 2\nChords used: C G7\nDm7 G7 C",
        "Dm7     G7\nAm I blue, am I\n\nGo\n   C\nA day to do so\nOh, do go",
        "[ch]Dm7[/ch] [ch]G7[/ch]\n[tab]la la[/tab]\n[ch]C[/ch]",
        "Dm7 G7 C\ne|--1--1--0--|\nB|--1--0--1--|\nDm7 xx0211",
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
    chart = as_chart(f"{heading}\nGm7 | C7 | F")
    assert (chart.title, chart.durations) == ("W", (3, 3, 3))


def test_the_title_comes_from_the_text_or_else_the_file():
    assert read_each("C Jam Blues\nC7 | F7", "jam.txt")[0].title == "C Jam Blues"
    assert read_each("C7 | F7", "tunes/jam.txt")[0].title == "jam"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a.txt: no chords"),
        ("N.C. | N.C.", "a.txt: no chords"),
        ("C | F\nDm7 Xyz | C", r"a.txt, line 2, column 5, bar 3: 'Xyz' is not a chord \(chords look like"),
        ("Cmja7\nDm7\nG7", "line 1, column 1, bar 1: 'Cmja7' is not a chord"),
        ("AM DM E7", "'AM' in a chart of capitals"),
        (
            "Title: X\nIntro: Dm7 | G77\nC",
            r"'X', line 2, column 14, bar 2: 'G77' is not a chord \(did you mean G7",
        ),
        ("F7 F7 Blues\nF7 Bb7", 'start it with "Title:"'),
        ("Xyz", "bar 1: 'Xyz' is not a chord"),
        ("Am E Xyz\nC", "'Xyz' is not a chord"),
        ("C  Gmja7\nla la la", "'Gmja7' is not a chord"),
        ("C | 7 | G", "'7' is not a chord"),
        ("Dear Sam,\n\nA man called today.\nA\nBest wishes from all of us", "not a chord chart"),
        ("name | age | town\nAda | 36 | London", "not a chord chart"),
        ("% | C", "bar 1: '%' has no chord before it"),
        ("Time: slow\nC", "line 1, column 1: 'slow' is not a meter"),
        ("C " * (MAX_CHORDS + 1), "limit of 20,000 chords"),
        ("C " * 500_001, "limit of 1,000,000 characters"),
        ("C D E F" + " | %" * 5000, "limit of 20,000 chords"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_say_what_and_where(text, message):
    (error,) = read_each(text, "a.txt")
    assert re.search(message, str(error))


@pytest.mark.parametrize(
    ("heading", "key", "signature"),
    [
        ("Key: Gm", Key(7, "minor"), None),
        ("KEY = B♭ major (concert)", Key(10), None),
        ("Key: Eb | Time: 4/4", Key(3), None),
        ("Tune\nKey of F#m", Key(6, "minor"), None),
        ("Tune\nG minor", Key(7, "minor"), None),
        ("Tune\nGm, medium swing", Key(7, "minor"), None),
        ("Tune\nBallad - Eb major", Key(3), None),
        ("Tune\nParts in Bb, Eb, Ab", None, None),
        ("Tune\nLong ago, far away", None, None),
        ("Tune\nDo, or die", None, None),
        ("Am, I Blue", None, None),
        ("DBKeySig = Bb", None, -2),
        ("Key signature: Em", None, 1),
        ("Key: D dorian", None, None),
    ],
)
def test_a_key_is_told_from_a_signature(heading, key, signature):
    chart = as_chart(f"{heading}\nCm7 | F7")
    assert (chart.key, chart.signature, len(chart.chords)) == (key, signature, 2)


@pytest.mark.parametrize(
    ("text", "roots"), [("Hm7 E7 | B", [11, 4, 10]), ("H7 Bb | B", [11, 10, 11]), ("B7 | Bes", [11, 10])]
)
def test_b_is_flat_in_a_german_chart(text, roots):
    chart = as_chart(text)
    assert [chord.root for chord in chart.chords] == roots
    assert [chord.root for chord in as_chart([chord.symbol for chord in chart.chords]).chords] == roots


def test_each_title_starts_a_tune():
    one, broken, two = read_each("Title: One\nC | G\n\nTitle: Bad\nC | Q\nTitle: Two\nTime: 3/4\nF |", "a.txt")
    assert (one.title, one.durations, two.title, two.durations) == ("One", (4, 4), "Two", (3,))
    assert str(broken).startswith("a.txt, 'Bad', line 5, column 5, bar 2")


@pytest.mark.parametrize("remark", ["vamp on Dm7 till cue", "Another Tune", "Xyz", "# Another Tune"])
def test_a_remark_among_bars_is_not_dropped_in_silence(remark):
    chart = as_chart(f"| C | G |\n{remark}\n| F |")
    assert len(chart.chords) == 3
    assert chart.warnings[0].span.line == 2
    assert "is read as a remark" in chart.warnings[0]


def test_each_chord_knows_where_it_was_typed():
    chart = as_chart("Demo\n> |: B flat 7 G7 | % :|")
    assert chart.spans() == [(2, 6, 14), (2, 15, 17), (2, 20, 21), (2, 20, 21)] * 2


def test_credits_are_kept():
    chart = as_chart("Demo\nby Jo Bloggs\nYear: 1950\nStyle: Bossa\n| C |")
    assert (chart.title, chart.composer, chart.year, chart.style) == ("Demo", "Jo Bloggs", 1950, "Bossa")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Set list\n\n1. One\nC | G\n\n2. Two\nF | D"),
        ("a.md", "# Set list\n## One\nC | G\n## Two\n### Bridge\nF | D"),
        ("a.csv", "Song,Tempo,Chords\nOne,96,C | G\nTwo,120,F | D"),
    ],
)
def test_titles_between_rows_start_tunes(name, text, bars):
    found = [(chart.title, bars(chart), chart.warnings) for chart in read_each(text, name)]
    assert found == [("One", "C|G", ()), ("Two", "F|D", ())]
