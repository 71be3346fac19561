"""People's habits give the right chords, a warning or an error, and never a silent misreading."""

import json
from urllib.parse import quote_plus

import pytest

from jazzhmm.errors import ChartError
from jazzhmm.music.key import Key
from jazzhmm.readers import as_chart
from jazzhmm.readers.titles import Wanted

AB = "[A]\n| C | G7 |\n[B]\n| F |\n"


def listed(*chords, **fields):
    return json.dumps({"chords": chords, **fields})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Intro: [Dm7] [G7]\nC    Am\nla la la\nF    G\nla la", "Dm7|G7|C|Am|F|G"),
        ("{title: X}\nDm7   G7\nla la\nEm7 A7\nla\n[C]la", "Dm7|G7|Em7|A7|C"),
        ("[Intro] Dm7 G7\n[C7]la la\nGo\nAm I blue\n[F]A", "Dm7|G7|C7|F"),
        ("Time: 3/4\n[G7]la\n| C F |", "G7|C F@3"),
        ("{soc}\nC G\nla la\n{eoc}\nF\nla la\n{chorus}", "C|G|F|C|G"),
        ("{c: Chorus}\n{soc}\n[C]la\n{eoc}\n{c: Chorus}\n{soc}\n[G]la\n{eoc}", "C|G"),
        ("| C | E b7 | A b | D b7 |", "C|Eb7|Ab|Db7"),
        ("| Cmaj7 | F # m7 B7 | Em7 | A7 |", "Cmaj7|F#m7 B7@3|Em7|A7"),
        ("| B b maj7 | F #7 | D/F # | G7 # 9 | C | # or | F |", "Bbmaj7|F#7|D/F#|G7#9|C"),
        ("[A]\n| Dm7 | [G7] |\n[B]\n| F |\n[A]", "Dm7|G7|F|Dm7|G7"),
        ("G7 C # the end", "G7|C"),
        ("e b7 e", "E|B7|E"),
        ("A\n| C | G7 |\nB\n| F | D7 |\nA", "C|G7|F|D7|C|G7"),
        ("A\n| C |\nA\nB\n| F |\nA B A", "C|C|F|C|F|C"),
        *((AB + back, "C|G7|F|C|G7") for back in ("[A]", "A", "A2: same as A", "A: (same)", "A2 (same)", "Repeat A")),
        *((form + AB, "C|G7|C|G7|F|C|G7") for form in ("Form: AABA\n", "AABA\n")),
        ("Form: ABA\n[Intro]\n| D7 |\n" + AB, "D7|C|G7|F|C|G7"),
        ("[Chorus]\n|: C :|\n[Verse]\n| F |\n[Chorus]", "C|C|F|C|C"),
        ("[A]\n| G7 |: C :|\n[B]\n| F |\n[A]", "G7|C|C|F|G7|C|C"),
        ("[A]\n|: C :|\n[B]\n| F |\nA B A", "C|C|F|C|C"),
        ("[A]\n| C | G7 Fine |\n[A]\n[B]\n| F | D.C. al Fine", "C|G7|C|G7|F|C|G7"),
        ("[A]\n| Segno C | G7 To Coda |\n[A]\n[B]\n| F | D.S. al Coda\nCoda | E |", "C|G7|C|G7|F|C|G7|E"),
        (AB + "Repeat A x2", "C|G7|F|C|G7|C|G7"),
        ("Verse 1: | C :|\nBridge: | F |\nVerse 2: same as Verse 1", "C|C|F|C|C"),
        *(
            (f"[Chorus]\nC G\nla la\n[Verse]\nF\nla la\n{back}", "C|G|F|C|G")
            for back in ("[Chorus]", "Repeat Chorus", "(repeat chorus)")
        ),
        ("| Dm7 | G7 | (repeat)", "Dm7|G7|Dm7|G7"),
        ("| Dm7(3) G7(1) | C(4) |", "Dm7 G7@4|C"),
        ("| Dm7(2) G7(2) | C(4) |", "Dm7 G7@3|C"),
        ("| G7(4) | C(2) |", "G7(4)|C(2)"),
        ("F sharp minor 7 flat 5 | B7 flat 9 | E-flat major seventh | A flat-7", "F#m7b5|B7b9|Ebmaj7|Ab-7"),
        ("C G x2 Am F x2", "C|G|C|G|Am|F|Am|F"),
        ("F7 x2 Bb7 x2 C7 Bb7 F7 x2", "F7|F7|Bb7|Bb7|C7|Bb7|F7|F7"),
        ("2xG 3xC", "G|G|C|C|C"),
        ("| Dm7 G7 x2 | C |", "Dm7 G7@3|Dm7 G7@3|C"),
        ("(Dm7 G7) x2 C", "Dm7|G7|Dm7|G7|C"),
        ("Play twice: C | G\nF", "C|G|C|G|F"),
        ("2 bars of F7, then Bb7 for two bars", "F7|F7|Bb7|Bb7"),
        ("Cmaj7 (2 bars) | G7", "Cmaj7|Cmaj7|G7"),
        ("Dm7 (2 beats) G7 (half a bar) C", "Dm7 G7@3|C"),
        ("Time: 6/8\nDm7 (half a bar) G7 (half a bar) C", "Dm7 G7@4|C"),
        ("Two bars each:\nC F", "C|C|F|F"),
        ("Bar 1: Dm7 G7\nBars 2-5: C F", "Dm7 G7@3|C|C|F|F"),
        ("1. Dm7 G7\n2. C\n3. A7", "Dm7 G7@3|C|A7"),
        ("Dm7 G7 / C / A7", "Dm7 G7@3|C|A7"),
        ("C //// Am // F //", "C|Am F@3"),
        ("| C /// G / | Dm7 / G7 | Dm7/G7 |", "C G@4|Dm7 G7@3|Dm7 G7@3"),
        ("Dm7 l G7 l C", "Dm7|G7|C"),
        ("C /B /A", "C|C/B|C/A"),
        ("| G over B | D (C# bass) | break | x |", "G/B|D/C#|N.C.|N.C."),
        ("| C | FM | G7 | C |", "C|FM|G7|C"),
        ("Key: Am\ni | iv | VI | V7/iv | vii°7", "Am|Dm|F|A7|G#°7"),
        ("Blues in F\nI7 | IV7 | IV/V | subV7", "F7|Bb7|Bb/C|Gb7"),
        ("Key: C\n1 | 4/6 | 2m7 57 | b7", "C|F/A|Dm7 G7@3|Bb"),
        ("Do7+ La- Ré-7 Sol7/Si", "Cmaj7|A-|D-7|G7/B"),
        ("A | Cmaj7 | Am7 |\nB | Gm7 | C7 |", "Cmaj7|Am7|Gm7|C7"),
        ("A | D | E | A\nB | E | A | A", "A|D|E|A|B|E|A|A"),
        ("A - D - E\nB - E - A", "A|D|E|B|E|A"),
        ("--- A ---\nC F G\n--- B ---\nF G", "C|F|G|F|G"),
        ("A: C | G\nB: F | D\nA A B A", "C|G|C|G|F|D|C|G"),
        ("A: C | G\nB: F | D\nA2 = A", "C|G|F|D|C|G"),
        ("Verse 1\nC | G\nChorus - big!\nF | D\nVerse 2\nsame as verse 1", "C|G|F|D|C|G"),
        ("| C |\n1st time: | G7 |\n2nd time: | F |", "C|G7|C|F"),
        ("| Gm7 | C7 |\n  ii7   V7\n| F | // slowly", "Gm7|C7|F"),
        ("The progression is Am7 - D7 - G and I can't play it.", "Am7|D7|G"),
        ("(C)Pack up the (F)van", "C|F"),
        ("[b]Verse[/b]\n[code]\n| Gm7 | C9 |\n[/code]", "Gm7|C9"),
        ("G (320003)\nD/F# (2x0232)", "G|D/F#"),
        ("m1: Dm7 G7\nm2: C", "Dm7 G7@3|C"),
        ("前奏：C | G", "C|G"),
        ("Morning bells are ringing     G C\nAll across the bay            Em D", "G|C|Em|D"),
        ("          1.     2.\n|: Am7 | E7  :| G6 |", "Am7|E7|Am7|G6"),
        ("| F |\nEnd | Cm9 | let ring", "F|Cm9"),
        ("| F | G7 rit. | C |", "F|G7|C"),
        ("| C 6/9 | C /E | -- |", "C6/9|C/E|C/E"),
        ("irealbook://" + quote_plus("Song=Me=Swing=C=n=[T44D-7 G+ |C^7 Z"), "Dm7 Gaug@3|Cmaj7"),
        (
            listed({"symbol": "C", "bass": "E"}, {"symbol": "C/Bb", "bass": "A#"}, {"symbol": "C", "bass": 7}),
            "C/E|C/Bb|C/G",
        ),
    ],
)
def test_what_is_clear_is_read(text, expected, bars):
    chart = as_chart(text)
    assert (bars(chart), chart.warnings) == (expected, ())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Form: AABA\n[A]\n|: C :|\n[B]\n| F |\n[A]", "C|C|F|C"),
        ("A1: | C :|\nB: | F |\nA2: same as A1", "C|C|F|C"),
        ("[A] |: C |1. G7 :|2. C7 ||\n[B] | F |\n[A]", "C|G7|C|C7|F|C|G7"),
    ],
)
def test_the_last_a_comes_once_where_the_first_two_are_a_repeat(text, expected, bars):
    chart = as_chart(text)
    assert bars(chart) == expected
    assert ["played only once" in warning for warning in chart.warnings] == [True]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        *(
            (f"{aside}\n{AB}", "line 1, column 1: this line is read as a remark")
            for aside in (
                "Scale: C D E F G A B",
                "Melody: E F G A",
                "Guide tones: E F",
                "Subs: | Em7 | A7 |",
                "Try: Em7",
            )
        ),
        (AB + "Alt changes: Em7 A7 Dm7 G7", "line 5, column 1: this line is read as a remark"),
        (AB + "Subs:\n| Em7 |\n| A7 |", "line 6, column 1: this line is read as a remark"),
        ("[C]la [G7]la [F]la\n{c: Repeat Chorus}", "'Chorus' has no chords"),
        ("[C]la [G7]la [F]la\n{c: Repeat and fade}", "repeats nothing"),
        (AB + "[Outro]", "'Outro' has no chords"),
        (AB + "Repeat Chorus", "'Chorus' has no chords"),
        (AB + "(repeat last two bars)", "nothing is repeated"),
        (AB + "C: same as the top", "nothing is repeated"),
        ("| C | G7 or Db7 | F |", "'or Db7' is read as a remark"),
        ("| C | G7(Db7) | F |", "'(Db7)' is read as an alternative"),
        ("      (Db7)\n| C | G7 | F |", "'Db7' is left out"),
        ("Chords: C F G7\n" + AB, "'C F G7' is left out"),
        (AB + "Then end on Am", "'Am' is left out"),
        ("Form: AABC\n" + AB, "to play A A B C"),
        ("> | C | G7 |\nHere is what I play\n| F |", "the quoted rows and the others"),
        ("Red Barn: C G7\nSlow Tide: F", "if it starts another tune"),
        ("C G7 F (2 ganger)", "nothing is repeated"),
        ("Key: g\n" + AB, "write G or Gm"),
    ],
)
def test_what_is_left_out_gets_a_warning(text, warning, bars):
    chart = as_chart(text)
    assert (bars(chart), chart.key) == ("C|G7|F", None)
    assert warning in chart.warnings[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("D bm G A", "'D bm' is ambiguous"),
        ("| C | E b9 |", "'E b9' is ambiguous"),
        ("| C | G7 # | F |", "'#' is not a chord"),
        ("| Dm7(2) G7(1) | C |", "look like beats"),
        ("ii V I", "need a key"),
        ("C / / F / / / G / / /", "a slash may be a beat or a bar line"),
        (listed({"symbol": "C/E", "bass": "G"}), "has another"),
        (listed({"symbol": "C", "bar": 1}, {"symbol": "F", "bar": 1}), "before the next chord"),
        (listed({"symbol": "C", "beat": 1}), 'give each a "bar"'),
    ],
)
def test_what_is_ambiguous_is_refused(text, message):
    with pytest.raises(ChartError, match=message):
        as_chart(text)


@pytest.mark.parametrize(
    ("text", "expected", "warning"),
    [
        ("| C | a | d7 | G7 |", "C|Am|Dm7|G7", "column 7: 'a' is read as Am"),
        ("one two three     C G\nfour five six     a e", "C|G|Am|Em", "'a' is read as Am"),
        ("| F | G | x2, big!", "F|G|F|G", "is read as a remark"),
        ("Demo\nVerse\n| F |\nSlot\n| G |", "F|G", "'Slot' is read as a remark"),
        ("C AM F G", "C|Am|F|G", "'AM' is read as minor"),
        ("DM7 G7 CMAJ7", "Dm7|G7|CMAJ7", "'DM7' is read as minor"),
        ("G7+ | Am7/9", "Gmaj7|Am7/9", "is read as a major seventh"),
        ("F | B | Es", "F|Bb|Eb", "its B is read as B flat"),
        ("Cmaj7 Am7, Dm7 G7, C", "Cmaj7 Am7@3|Dm7 G7@3|C", "column 7: this chord is read as sharing a bar"),
        ("F7(2) Bb7(1) C7(1)", "F7|F7|Bb7|C7", "are read as bars"),
        ("Dm7(3) G7(1) C(4)", "Dm7 G7@4|C", "are read as beats"),
        ("| C |\n| G |\nx2", "C|G|C|G", "counting the 2 rows above it"),
        ("Intro: Dm7 G7 C\n| F |", "Dm7|G7|C|F", "each of its chords takes a bar"),
        ("C | D | E | Fmja | G | A | B", "C|D|E|N.C.|G|A|B", "column 13: 'Fmja' is not a chord"),
        ("C | D | E grooving | G | A | B", "C|D|E|G|A|B", "'grooving' is not a chord, and is read as a remark"),
    ],
)
def test_a_guess_gets_a_warning(text, expected, warning, bars):
    chart = as_chart(text)
    assert bars(chart) == expected
    assert warning in chart.warnings[0]


def test_a_diminished_fifth_is_a_flat_five():
    assert [chord.quality for chord in as_chart("C7dim5 Cm7(dim5) Cdim7").chords] == ["7b5", "halfdim7", "dim7"]


def test_a_dash_may_follow_a_header():
    chart = as_chart("Key - G minor\nTime - 3/4\nDemo\n| Gm | D7 |")
    assert (chart.title, chart.key, chart.beats_per_bar) == ("Demo", Key(7, "minor"), 3)


def test_bars_and_beats_give_durations():
    chords = [{"symbol": "C", "bar": bar, "beat": beat} for bar, beat in [(1, 4), (2, 1), (2, 3), (4, 2)]]
    chart = as_chart(listed(*chords, meters=[{"bar": 3, "beats": 3}]))
    assert (chart.start, chart.durations) == (3, (1, 2, 6, 2))


def test_whole_words_are_suggested_first():
    wanted = Wanted(["A Train"])
    assert not any(map(wanted.picks, ["Strain", "Trains", "Blue Train", "Take The A Train"]))
    assert "did you mean 'Take The A Train' or 'Blue Train' or" in str(next(wanted.missing()))


def test_a_stated_form_is_not_played_over_a_section_that_may_hold_its_own_repeat():
    chart = as_chart("Form: ABA\n[A]\n" + "| C " * 8 + "\n[B]\n" + "| F " * 8 + "| C " * 8)
    assert chart.length_in_bars() == 24
    assert "to play A B A" in chart.warnings[0]
