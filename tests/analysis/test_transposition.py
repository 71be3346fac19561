import pytest
from click.testing import CliRunner

import jazzhmm
from jazzhmm.cli import main
from jazzhmm.music.key import Key
from jazzhmm.readers.symbols import chord_or_none, read_chord


@pytest.mark.parametrize(
    ("chords", "by", "expected"),
    [
        ("Cmaj7 C#dim7 | Dm7 Db7 | C6", 2, "Dmaj7 D#dim7 Em7 Eb7 D6"),
        ("Cmaj7 C#dim7 | Dm7 Db7 | C6", -2, "Bbmaj7 Bdim7 Cm7 B7 Bb6"),
        ("Ebmaj7 | B7 Bb7 | Ebmaj7", "C", "Cmaj7 Ab7 G7 Cmaj7"),
        ("C | E7/G# | Am7 F/G | C/E", "E", "E G#7/C C#m7 A/B E/G#"),
        ("C | E7/G# | Am7 F/G | C/E", "+3", "Eb G7/B Cm7 Ab/Bb Eb/G"),
        ("Dm7 G7 | Cmaj7 | Fmaj7", "Gb", "Abm7 Db7 Gbmaj7 Cbmaj7"),
        ("Dm7 G7 | Cmaj7", 6, "Abm7 Db7 Gbmaj7"),
        ("Dm7b5 G7 | Cm", 3, "Fm7b5 Bb7 Ebm"),
        ("Dm7 G7 | Cmaj7 | Fmaj7", "F#", "G#m7 C#7 F#maj7 Bmaj7"),
        ("Cmaj7 | % | Bbm7 Eb7 | Abmaj7 | Dm7 G7 | C", 1, "Dbmaj7 Dbmaj7 Bm7 E7 Amaj7 Ebm7 Ab7 Db"),
        ("Dø G7alt | C-Δ7 | N.C.", "Fm", "Gø C7alt F-Δ7 N.C."),
        ("Dm7b5 G7 | Cm", "A", "Bm7b5 E7 Am"),
        ("Dm7b5 G7 | Cm", "B flat", "Cm7b5 F7 Bbm"),
        ("Dm7 G7 | C", "F major", "Gm7 C7 F"),
        ("D♭maj7 | G#7", 0, "D♭maj7 G#7"),
    ],
)
def test_chords_are_spelt_by_their_numerals(chords, by, expected):
    assert " ".join(chord.symbol for chord in jazzhmm.analyse(chords, transpose=by).chart.chords) == expected


@pytest.mark.parametrize(
    ("chords", "to", "hint"),
    [
        ("Dm7 G7 | C", "Ebm", "Eb minor: give Eb for Eb major, or Gb for Gb major"),
        ("Dm7 G7 | C", "E-", "E minor: give E for E major, or G for G major"),
        ("Dm7b5 G7 | Cm", "B flat major", "Bb major: give Bb for Bb minor, or G for G minor"),
        ("Dm7b5 G7 | Cm", "FM", "F major: give F for F minor, or D for D minor"),
    ],
)
def test_a_key_in_the_other_mode_is_refused(chords, to, hint):
    with pytest.raises(jazzhmm.JazzError, match=f"^'Tune': .* cannot be transposed to {hint}"):
        jazzhmm.analyse(f"Title: Tune\n{chords}", transpose=to)


def test_the_written_form_and_the_stated_keys_move_too():
    text = "Key: F\n[A]\n|: F | % | Gm7 | C7 :| F |"
    chart = jazzhmm.analyse(text, transpose=2).chart
    expected = jazzhmm.analyse("Key: G\n[A]\n|: G | % | Am7 | D7 :| G |").chart
    assert (chart, chart.written_form()) == (expected, expected.written_form())
    assert jazzhmm.analyse("Dm7 G7 | C", key="F", transpose=2).explanation.key == Key(7)


def test_the_command_moves_every_tune():
    arguments = ["analyse", "--chords", "Gm7 C7 | F", "--chords", "Bm7b5 E7 | Am", "--transpose"]
    assert [line for line in CliRunner().invoke(main, [*arguments, "Eb"]).stdout.splitlines() if "Key" in line] == [
        "Key: Eb major",
        "Key: Eb minor",
    ]
    assert "Key: G minor" in CliRunner().invoke(main, [*arguments, "-2"]).stdout
    result = CliRunner().invoke(main, [*arguments, "up"])
    assert (result.exit_code, result.stderr.count("is not a number of semitones")) == (2, 1)


def test_every_spelling_still_reads_as_the_same_chord(data):
    rows = (data / "chord_symbols.tsv").read_text("utf-8").splitlines()
    chords = [chord for row in rows if (chord := chord_or_none(row.split("\t")[0])) and chord.root is not None]
    assert len(chords) > 250
    for old, new in zip(chords, jazzhmm.analyse(chords, transpose=1).chart.chords, strict=True):
        found = read_chord(new.symbol)
        assert (found.root, found.inversion) == ((old.root + 1) % 12, old.inversion)
        assert (found.quality, found.extensions) == (old.quality, old.extensions), old.symbol
