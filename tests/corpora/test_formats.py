import pytest
from hypothesis import given
from hypothesis import strategies as st

from jazzhmm.corpora import read_corpus
from jazzhmm.corpora.columns import write_columns
from jazzhmm.corpora.reference import is_reference
from jazzhmm.errors import JazzError

COLUMNS = """\
Chords for 'Demo'
Main key:    F major
Bar length:  4
CM7   Dm7   G7    Dbb5,7        Bb5,7     C#5,m7
8     2     2     2             2         4
Ton   Dom   Dom   Dom-tritone   Aug-bII   Ton
            (     )(            )

"""

SHEET = """\
title: Demo
key: F major
| Cmaj7 | % | Dm7 G7  | Db7b5         B7b5      | Cm7#5 |
| Ton   | % | Dom Dom | (Dom-tritone) (Aug-bII) | Ton   |
"""


def content(tunes):
    return [
        ([(c.root, c.quality, c.extensions) for c in t.chart.chords], t.chart.durations, t.annotations, t.key)
        for t in tunes
    ]


def test_both_formats_say_the_same():
    assert read_corpus(COLUMNS) == read_corpus(SHEET)
    assert [chord.root for chord in read_corpus(COLUMNS)[0].chart.chords] == [0, 2, 7, 1, 11, 0]


def test_the_writer_gives_the_text_back():
    assert write_columns(read_corpus(COLUMNS)) == COLUMNS


def test_the_bundled_corpus_survives_the_column_format(bundled):
    plain = [tune for tune in bundled if not tune.chart.start and not tune.chart.meters]
    assert plain
    assert content(read_corpus(write_columns(plain))) == content(plain)


@pytest.mark.parametrize(
    ("rows", "feature"),
    [("| N.C.*3 G7*1 | C |\n| % Dom | Ton |", "a pickup"), ("| G7 |\n| Dom |\nmeter: 3/4\n| C |\n| Ton |", "meter")],
)
def test_the_writer_refuses_what_the_format_cannot_hold(rows, feature):
    tunes = read_corpus(f"title: Demo\n{rows}\n")
    with pytest.raises(JazzError, match=f"'Demo' has .*{feature}"):
        write_columns(tunes)


def test_the_reference_corpus_is_read_as_the_original_reads_it(reference, gold):
    for ours, theirs in zip(reference, gold, strict=True):
        assert [chord.root for chord in ours.chart.chords] == theirs["roots"]
        assert (ours.chart.title, ours.chart.beats_per_bar) == (theirs["id"], theirs["bar_length"])
        assert list(ours.chart.durations) == theirs["durations"]
        marks = zip(theirs["tags"], theirs["coord_resolved"], theirs["coord_unresolved"], strict=True)
        assert ours.annotations == tuple(marks)
    assert is_reference(reference)
    assert not is_reference(reference[1:])


def test_the_reference_corpus_is_written_as_it_was(reference, reference_file):
    original = [line.rstrip() for line in reference_file.read_text().split("\n") if not line.startswith("#")]
    assert write_columns(reference).strip() == "\n".join(original).strip()


@pytest.mark.parametrize("text", [COLUMNS, SHEET])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: "My corpus\n\n" + text,
        lambda text: text.replace("\n", "  \n\n").replace("Cm7#5 |", "Cm7#5 | # home"),
        lambda text: "".join(f"  {line}\n" for line in text.split("\n")),
        lambda text: text.replace("title:", "Title :").replace("Bar length", "bar length").rstrip(),
    ],
)
def test_files_as_people_save_them(text, change):
    assert read_corpus(change(text)) == read_corpus(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "c.txt: no annotated tunes"),
        (COLUMNS.replace("8     2", "8"), "c.txt, line 5: 5 durations for 6 chords"),
        (COLUMNS.replace("8 ", "x "), "line 5: 'x' is not a number of beats"),
        (COLUMNS.replace("Dm7", "Qm7"), "line 4: 'Qm7' is not a chord"),
        (COLUMNS.replace("Ton   Dom", "Ton"), "line 6: 5 entries for 6 chords"),
        (COLUMNS.replace(" (  ", "  ( "), "line 7: column 14: this bracket is not under"),
        (COLUMNS.replace("length:  4", "length:  x"), "line 3: 'x' is not a meter"),
        (COLUMNS[: COLUMNS.index("8 ")], "line 1: 'Demo' has 1 row"),
        (COLUMNS[18:] + COLUMNS, "line 1: this tune has no line"),
        (SHEET.replace("Dom Dom", "Dom"), "line 4, bar 3: 1 entry for 2 chords"),
        (SHEET.replace("| Ton   | %", "| Ton"), "line 4: 4 bars of entries under 5"),
        (SHEET.replace("Dm7", "Qm7"), "line 3, bar 3: 'Qm7' is not a chord"),
        (SHEET.replace("Dom Dom", "Dom %"), "line 4, bar 3: G7 needs an entry"),
        (SHEET.replace("| Ton   | %", "| (Ton | %"), "line 4, bar 1: a bracket opens between"),
        (SHEET + "| C |\n", "line 5: this row of chords has no row of entries"),
        (SHEET + "| C |\n| G7 |\n| Dom |\n", "line 5: this row of chords has no row of entries"),
        (SHEET.replace("key:", "kye:"), "line 2: the headers are title, key, meter and section, not 'kye'"),
        (SHEET[12:], "line 1: a tune starts with"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_broken_row_is_located(text, message):
    with pytest.raises(JazzError, match=message):
        read_corpus(text, "c.txt")


@given(st.sampled_from([COLUMNS, SHEET]), st.integers(0, 200), st.integers(0, 9), st.text("()|% \n:0", max_size=2))
def test_damaged_text_derives_or_gives_our_error(grammar, text, start, length, insert):
    try:
        outcome = " ".join(
            str(t.derive(grammar)) for t in read_corpus(text[:start] + insert + text[start + length :], "c")
        )
    except JazzError as error:
        outcome = str(error)
    assert outcome.startswith(("C:", "c,", "c:", "D:"))


KEYED = "title: Demo\nkey: C, Eb\n| [C] Cmaj7 | % | Dm7 [Eb, Cm] G7 |\nsection: B\n| N.C. [Eb] Ebmaj7 |\n"


def test_a_tune_may_have_keys_and_sections_and_then_needs_no_entries():
    (bare,) = read_corpus(KEYED)
    assert [[str(key) for key in keys] for keys in bare.keys] == [["C major"]] * 2 + [
        ["Eb major", "C minor"],
        ["Eb major"],
    ]
    assert (bare.chart.durations, bare.chart.sections, bare.annotations) == ((8, 2, 4, 2), (3,), ())
    (both,) = read_corpus(KEYED.replace("G7 |\n", "G7 |\n| Ton | % | Dom Dom-bartok |\n") + "| % Ton |")
    assert (both.chart, both.keys, both.entries[-1]) == (bare.chart, bare.keys, "Ton")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[C] ", "", "line 3, bar 3: a tune that marks its keys marks one before its first chord"),
        ("[Eb]", "[Eq]", "line 5, bar 1: 'Eq' is not a key"),
        ("[Eb] Ebmaj7", "Ebmaj7 [Eb]", "has no chord after it"),
        ("key: C, Eb\n", "", "needs a line"),
        ("key: C, Eb", "key: modal", "'modal' is not a key"),
        ("| % |", "| |", "line 3, bar 2: this bar is empty"),
    ],
)
def test_a_fault_in_the_keys_is_located(old, new, message):
    with pytest.raises(JazzError, match=message):
        read_corpus(KEYED.replace(old, new))


@pytest.mark.parametrize(("entry", "root"), [("Subdom", 5), ("Dom", 7)])
def test_a_slash_chord_is_annotated_as_it_is_written_or_else_as_it_is_heard(grammar, entry, root):
    (tune,) = read_corpus(f"title: Demo\n| F/G | C |\n| {entry} | Ton |")
    assert tune.in_terms_of(grammar).derive(grammar).category.first.root == root
