import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jazzhmm.errors import ChartError
from jazzhmm.music.chords import plain_chord
from jazzhmm.music.qualities import QUALITIES
from jazzhmm.readers.symbols import chord_or_none, read_chord

SPELLINGS = {
    "maj": "C C6 C6/9 C69 Cadd9 Cmaj CM C(9) c C/9 C-5 C♮",
    "maj7": "Cmaj7 CM7 CMa7 CMAJ7 C^7 CΔ C△7 Cmaj9 C7M Cmaj7#11 Cj7 C7M(9) Cmaj7/9",
    "min": "Cm C- Cmin Cmi Cm6 Cmadd9 Cm6/9",
    "min7": "Cm7 C-7 C–7 Cmin7 Cmi7 CMI7 Cm9 Cm11 Cm7#5 cm7",
    "minmaj7": "Cm(maj7) CmM7 C-^7 CminMaj7 Cm/maj7 Cm+7 Cm♮7 Cm(7M)",
    "dom7": "C7 C9 C13 C7b9 C7(b9,#11) C7alt Calt C7♯9 C7-9 C7b13 C7/9 C♮7 Cdom7 C7m (C7) C7(9-) C7[b9] C:7",
    "7b5": "C7b5 C7-5 C9(b5)",
    "halfdim7": "Cm7b5 C-7♭5 Cø Cø7 Ch7 Cm7(b5) Cm7-5 Cm7/5-",
    "dim": "Cdim Co C°",
    "dim7": "Cdim7 Co7 C°7 C07",
    "aug": "C+ Caug C5+",
    "aug7": "C+7 C7+ C7#5 Caug7 C7+5",
    "augmaj7": "Cmaj7#5 C+M7",
    "sus": "Csus Csus4 Csus2",
    "sus7": "C7sus C7sus4 Csus7 C9sus4 C7/4",
    "power": "C5 C(no3) C7no3 Cpedal",
}


@pytest.mark.parametrize(("quality", "symbol"), [(q, s) for q, row in SPELLINGS.items() for s in row.split()])
def test_common_spellings(quality, symbol):
    chord = read_chord(symbol)
    assert (chord.root, chord.quality, chord.bass) == (0, quality, None)


def test_root_bass_and_extensions_are_kept():
    chord = read_chord("B♭7(b9,13)/Ab")
    assert (chord.symbol, chord.root, chord.bass, chord.extensions) == ("B♭7(b9,13)/Ab", 10, 8, ("b9", "13"))


@pytest.mark.parametrize("quality", QUALITIES)
def test_plain_chords_read_back(quality):
    assert all(read_chord(plain_chord(root, quality).symbol) == plain_chord(root, quality) for root in range(12))


@pytest.mark.parametrize("symbol", ["", "X7", "Cmja7", "C77", "Cmm", "C7(b9", "Dm7/G7", "Bad", "Dom", "Dm7-G7", "C8"])
def test_what_is_no_chord_is_refused(symbol):
    with pytest.raises(ChartError, match="is not a chord"):
        read_chord(symbol)


@pytest.mark.parametrize(
    ("dialect", "written", "symbol"),
    [
        ("typed", "H7/Fis", "B7/F#"),
        ("typed", "EB7", "Eb7"),
        ("german", "B7", "Bb7"),
        ("ireal", "E-7", "Em7"),
        ("ireal", "C-5", "Cm"),
        ("ireal", "Bbh9", "Bbm9b5"),
        ("ireal", "n", "N.C."),
        ("humdrum", "E-7", "Eb7"),
        ("humdrum", "C:min:maj7/B-", "Cm(maj7)/Bb"),
        ("harte", "Db/3", "Db/F"),
        ("harte", "C:(b3,b5,6)", "Cdim7"),
        ("harte", "C:7(b3)", "C7#9"),
        ("harte", "C:sus4(b7,9)", "C9sus4"),
        ("harte", "X", "N.C."),
    ],
)
def test_other_dialects_are_respelt_as_typed(dialect, written, symbol):
    chord = read_chord(written, dialect)
    assert (chord, chord.written) == (read_chord(symbol), written)


def test_a_near_miss_gets_a_suggestion():
    with pytest.raises(ChartError, match=r"did you mean Bbmaj7/D\?"):
        read_chord("Bbmja7/D")


MARKS = [*"-^oh+5679", "13", "sus", "sus2", "alt", "add9", "add3", "b5", "#5", "b9", "#11", "b6", "no3", "no5"]
DEGREES = [*"23456", "b3", "b5", "#5", "b6", "bb7", "b7", "7", "b9", "9", "#9", "11", "#11", "b13", "13", "#6", "b11"]


@given(
    st.one_of(
        st.lists(st.sampled_from(MARKS), max_size=3).map(lambda marks: ("D" + "".join(marks), "ireal")),
        st.sets(st.sampled_from(DEGREES), min_size=1, max_size=5).map(lambda s: (f"D:({','.join(s)})", "harte")),
    )
)
def test_a_respelt_symbol_reads_back_the_same(case):
    if chord := chord_or_none(*case):
        back = read_chord(chord.symbol)
        assert (back.root, back.quality, {*back.extensions}) == (chord.root, chord.quality, {*chord.extensions})


def test_spellings_from_public_charts(data):
    with open(data / "chord_symbols.tsv", encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    assert len(rows) > 250
    for row in rows:
        chord = read_chord(
            row["symbol"], row["dialect"] if row["dialect"] in ("ireal", "harte", "humdrum") else "typed"
        )
        expected = [int(row[name]) if row[name] else None for name in ("root", "bass")]
        assert [chord.root, chord.bass, chord.quality] == [*expected, row["quality"]], row["symbol"]
        assert read_chord(chord.symbol) == chord
