import csv

import pytest

from jazzhmm.errors import ChartError
from jazzhmm.music.chords import QUALITIES, plain_chord
from jazzhmm.readers.symbols import read_chord

SPELLINGS = {
    "maj": "C C6 C6/9 C69 Cadd9 Cmaj CM C(9) c",
    "maj7": "Cmaj7 CM7 CMa7 CMAJ7 C^7 CΔ C△7 Cmaj9 C7M Cmaj7#11",
    "min": "Cm C- Cmin Cmi Cm6 Cmadd9 Cm6/9",
    "min7": "Cm7 C-7 C–7 Cmin7 Cmi7 CMI7 Cm9 Cm11 Cm7#5 cm7",
    "minmaj7": "Cm(maj7) CmM7 C-^7 CminMaj7",
    "dom7": "C7 C9 C13 C7b9 C7(b9,#11) C7alt Calt C7♯9 C7-9 C7b13",
    "7b5": "C7b5 C7-5 C9(b5)",
    "halfdim7": "Cm7b5 C-7♭5 Cø Cø7 Ch7 Cm7(b5) Cm7-5",
    "dim": "Cdim Co C°",
    "dim7": "Cdim7 Co7 C°7",
    "aug": "C+ Caug",
    "aug7": "C+7 C7+ C7#5 Caug7 C7+5",
    "augmaj7": "Cmaj7#5 C+M7",
    "sus": "Csus Csus4 Csus2",
    "sus7": "C7sus C7sus4 Csus7 C9sus4",
    "power": "C5 C(no3)",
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


def test_spellings_from_public_charts(data):
    with open(data / "chord_symbols.tsv", encoding="utf-8") as stream:
        rows = [r for r in csv.DictReader(stream, delimiter="\t") if r["dialect"] in ("text", "unicode")]
    assert len(rows) > 100
    for row in (row for row in rows if not row["ambiguous"]):
        chord = read_chord(row["symbol"])
        expected = [int(row[name]) if row[name] else None for name in ("root", "bass")]
        assert [chord.root, chord.bass, chord.quality] == [*expected, row["quality"]], row["symbol"]
