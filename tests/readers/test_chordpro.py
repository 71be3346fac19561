import pytest

from jazzhmm.music.key import Key
from jazzhmm.readers import as_chart, read_each


def grid(*rows):
    return "\n".join(['{start_of_grid shape="1+4x2+4"}', *rows, "{end_of_grid}"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# [D] not this\n[F#m7]la [B7]la [E]la", "F#m7|B7|E"),
        ("[A]la la [D]la", "A|D"),
        ("{t: X}\n[Verse 1]\n[C]la [*rit.]la [N.C.]la [(G7)] [/]", "C|N.C.|G7"),
        ("{t: X}\n[D]la\n[C]la [G]la [x2]\n[F]la", "D|C|G|C|G|F"),
        ("{soc}\n[C]la [G]la\n{eoc}\n[F]la\n{c: Repeat chorus}\n[D]la", "C|G|F|C|G|D"),
        ("{soc}\n[C]la [G]la\n{eoc}\n[F]la\n{c: Repeat chorus x2}", "C|G|F|C|G|C|G"),
        ("{soc}\n[C]la [G]la\n{eoc}\n[F]la\n{c: Repeat chorus}\n{chorus}", "C|G|F|C|G"),
        ("{soc}\n[C]la [G]la\n{eoc}\n[F]la\n{chorus}", "C|G|F|C|G"),
        ("{soc: One}\n[C]\n{eoc}\n{soc: Two}\n[G]\n{eoc}\n{chorus: One}", "C|G|C"),
        ("{sot}\ne|[C]--0--|\n{eot}\n{define: D base-fret 1}\n[G]la", "G"),
        ("{t: X}\n[C]la\n{transpose: 3}\n[C7/E]la\n{transpose}\n[C]", "C|Eb7/G|C"),
        ("{t: X}\n{transpose: 2}\n[C]a\n{transpose: 3}\n[C]a\n{transpose}\n[C]a", "D|F|D"),
        ("{t: X}\n| [Dm7] [G7] | [C] |", "Dm7 G7@3|C"),
        ("{t: X}\nC    G\nla la la", "C|G"),
        ("{t: X}\n[A]\n| Dm7 G7 | C |", "Dm7 G7@3|C"),
        ("| Dm7 G7 |\n[Cmaj7]la | la", "Dm7 G7@3|Cmaj7"),
        (grid("A || C . . G | . . . . | % . |."), "C G@4|G|G"),
        (grid("| C . | D . | %% . | . . |", "| E~F G | C ~A . . |"), "C|D|C|D|E F@2 G@3|C A@2.5"),
        (grid("|: C . |1 D . :|2> E . |"), "C|D|C|E"),
        (grid("|: C . :|: D / :| repeat 3 times", "|s dn~up dn |", "just a note"), "C|C|D|D|D"),
        ("{t: X}\n{soc}\n[Gm7]a [C7]b\n{eoc}\n{transpose: 2}\n{chorus}", "Gm7|C7|Am7|D7"),
        ("{t: X}\n{transpose: 2}\n{soc}\n[C]a\n{eoc}\n{transpose}\n{chorus}", "D|C"),
        ("{sov}\n[C]a [F]b [G]c\n{eov}\n{soc}\n[D]a\n{eoc}\n{sov}\n[^]a [Dm]b [^]c\n{eov}", "C|F|G|D|C|Dm|G"),
        ("{sov}\n[C]a [F]b\n{eov}\n{sov}\n[^]a [Dm]b\n{eov}\n{sov}\n[^]a [^]b\n{eov}", "C|F|C|Dm|C|F"),
        ('{sov cc="Verse1:D G"}\n[^]a [^]b\n{eov}', "D|G"),
        ('{start_of_grid cc="verse"}\n| C | D |\n{eog}\n{sov}\n[^]a [^]b\n{eov}', "C|D|C|D"),
        ("{t: X}\n{transpose-ukulele: 5}\n[C]a\n{transpose-ukulele!: 2}\n[C]a", "C|D"),
        ("{soc}\n[C]a\n{sot}\ne|--0--|\n{eot}\n{sog}\n| F G |\n{eog}\n[A]a\n{eoc}\n{chorus}", "C|F G@3|A|C|F G@3|A"),
        ('{t: X}\n[<b>Dm7</b>]a [<span color="red">G7</span>]b [C<sup>6</sup>]c', "Dm7|G7|C6"),
        ("{t: X}\n[Bes]a [Besm]b [Es7]c [B]d", "Bb|Bbm|Eb7|B"),
        ("{t: X}\n[Do6]uno [Lam7]due [Sol7/Si]tre", "C6|Am7|G7/B"),
        ("{key: G}\n[1]a [6m]b [4]c [5]d", "G|Em|C|D"),
        ("{key: F}\n[ii7]a [V7]b [I]c", "Gm7|C7|F"),
        ("{define: odd frets 1 1 1 display G7}\n{define: two copy C}\n[odd]a [two]b", "G7|C"),
        ("{define: Cbar base-fret 3 frets x 1 3 3 3 1}\n{define: D² keys 7 12 16}\n[Cbar]a [D²]b", "C|D"),
        ("{t: X}\n[B\\u266d]a", "B♭"),
        ("{time: 3/4}\n" + grid("| C . G |"), "C G@3"),
    ],
)
def test_songs(text, expected, bars):
    assert bars(as_chart(text)) == expected


@pytest.mark.parametrize(
    ("text", "songs"),
    [
        ("{t: One}\n[C]la\n{t: Two}\n[F]la\n{ns}\n{t: Three}\n[G]la", [("One", "C"), ("Two", "F"), ("Three", "G")]),
        ("{t: One}\n[C]la\n{t: One}\n[F]la", [("One", "C|F")]),
        ("{t: One}\n{t: Uno}\n[C]la", [("One", "C")]),
        ("[C]la\n{t: One}\n[F]la", [("One", "C|F")]),
        ("{t: One}\n[C]la\n{t: Two}\nno chords", [("One", "C")]),
    ],
)
def test_a_new_title_between_chords_starts_a_song(text, songs, bars):
    assert [(chart.title, bars(chart)) for chart in read_each(text, "a.cho")] == songs


def test_a_key_right_above_a_title_goes_with_it():
    one, two = read_each("{t: One}\n[C]la\n{key: F}\n{t: Two}\n[F]la", "a.cho")
    assert (one.key, two.key, one.warnings, two.warnings) == (None, Key(5, "major"), (), ())


def test_each_song_has_its_title_and_key():
    text = "{title: One}\n{key: Am}\n{transpose: 2}\n[Am]la\n{ns}\n{t:Bad}\n[Cmja7]\n{new_song}\n{meta: title Two}\n[F]"
    one, broken, two = read_each(text, "a.cho")
    assert (one.title, one.key, one.chords[0].written, two.title) == ("One", Key(11, "minor"), "Am", "Two")
    assert str(broken) == "a.cho, 'Bad', line 7, column 2, bar 1: 'Cmja7' is not a chord (did you mean Cmaj7?)"


def test_words_in_brackets_are_warned_of():
    assert "'Spoken' is not a chord" in as_chart("{t: X}\n[C]la [Spoken]la").warnings[0]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("{sov-alto}\n[D]a\n{eov}\n[C]a", "line 1, column 1: this section is only for 'alto'"),
        ("{t: X}\n[C]a\n{chorus}", "has no chorus before it"),
        ("{t: X}\n[C]a [x2] la", "'x2' is not a chord"),
    ],
)
def test_what_is_left_out_gets_a_warning(text, warning, bars):
    chart = as_chart(text)
    assert bars(chart) == "C"
    assert warning in chart.warnings[0]


def test_a_recall_with_nothing_to_recall_is_pointed_at():
    (error,) = read_each("{sov}\n[C]a\n{eov}\n{sov}\n[^]a [^]b\n{eov}", "a.cho")
    assert "no chord left to recall" in str(error)
    assert error.span == (5, 7, 8)


def test_credits_are_kept():
    chart = as_chart("{composer: Jo Bloggs}\n{meta: year 1950}\n[C]la")
    assert (chart.composer, chart.year) == ("Jo Bloggs", 1950)
