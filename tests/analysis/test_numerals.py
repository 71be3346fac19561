import pytest
from support import TWO_STEPS, closed, edited, moved

import jazzhmm
from jazzhmm.ccg.grammar import parse_grammar
from jazzhmm.music.key import Key


def column(chords, name, *system, **settings):
    return [getattr(comment, name) for comment in jazzhmm.analyse(chords, *system, **settings).explanation.comments]


@pytest.mark.parametrize(
    ("chords", "numerals"),
    [
        ("Cmaj7 | A7 | Dm7 | G7 | Cmaj7", "Imaj7 V7/II IIm7 V7 Imaj7"),
        ("Cmaj7 | Dm7 Db7 | Cmaj7", "Imaj7 IIm7 subV7 Imaj7"),
        ("Cmaj7 | Fm7 Bb7 | Cmaj7", "Imaj7 IVm7 bVII7 Imaj7"),
        ("Cm6 | Dm7b5 G7 | Cm6", "Im6 IIm7b5 V7 Im6"),
        ("Cmaj7 C#dim7 | Dm7 G7 | Cmaj7", "Imaj7 #Idim7 IIm7 V7 Imaj7"),
        ("C6 | Em7 Ebdim7 | Dm9 G13 | C69", "I6 IIIm7 bIIIdim7 IIm7 V7 I6"),
        ("Cmaj7 | Gm7 C7 | Fmaj7 | Dm7 G7 | Cmaj7", "Imaj7 IIm7/IV V7/IV IVmaj7 IIm7 V7 Imaj7"),
        ("Cmaj7 Eb7 | Dm7 G7 | Cmaj7", "Imaj7 subV7/II IIm7 V7 Imaj7"),
        ("Cmaj7 | D7 | Dm7 | G7 | Cmaj7", "Imaj7 V7/V IIm7 V7 Imaj7"),
        ("Cmaj7 | Fm7 Bb7 | Em7 A7 | Dm7 G7 | Cmaj7", "Imaj7 IVm7 bVII7 IIIm7 V7/II IIm7 V7 Imaj7"),
        ("C | D | G | C", "I V/V V I"),
        ("C | Csus2 | F | Gsus4 G", "I Isus2 IV Vsus4 V"),
        ("Dm7 G7", "IIm7 V7"),
        ("Dm7 G7 | Dm7 G7", "IIm7 V7 IIm7 V7"),
        ("Dm7 | G7 | Dm7 | G7", "IIm7 V7 IIm7 V7"),
        ("Dm7b5 G7", "IIm7b5 V7"),
        ("Dm7 | G7 | Cmaj7 | A7", "IIm7 V7 Imaj7 V7/II"),
    ],
)
def test_numerals_in_all_twelve_keys(chords, numerals):
    for semitones in range(12):
        explanation = jazzhmm.analyse(moved(chords, semitones)).explanation
        assert [comment.numeral for comment in explanation.comments] == numerals.split()
        assert [area.key.tonic for area in explanation.areas] == [explanation.key.tonic] == [semitones]


@pytest.mark.parametrize(
    ("chords", "index", "role", "scale"),
    [
        ("Cmaj7 | Dm7 Db7 | Cmaj7", 2, "tritone substitute for G7, resolves to Cmaj7 in bar 3", "Db Lydian dominant"),
        ("Cmaj7 | Dm7 Db7 | Cmaj7", 0, "tonic", "C Ionian"),
        ("C | A7 | Dm7 G7 | C", 1, "secondary dominant: the V of II, resolves to Dm7 in bar 3", "A Mixolydian b13"),
        ("Dm7b5 G7 | Cm6", 1, "dominant, resolves to Cm6 in bar 2", "G Phrygian dominant"),
        ("Dm7b5 G7 | Cm6", 2, "tonic", "C melodic minor"),
        ("F#m7 B7alt", 1, "dominant, left open, awaiting E", "B altered"),
        ("C | Gm7 C7 | Fmaj7 | % | Dm7 G7 | C", 3, "subdominant function", "F Lydian"),
        ("C | Am7 | F | G7 | C", 1, "tonic function", "A Aeolian"),
        ("C | F | G7 | Am7 | F | C", 2, "dominant, resolves deceptively to Am7 in bar 4 instead of C", "G Mixolydian"),
        (
            "C | D7 | Dm7 | G7 | C",
            1,
            "secondary dominant: the V of V, resolves to G7 in bar 4 (delayed)",
            "D Mixolydian",
        ),
        ("C | B7 | Dm7 | G7 | C", 1, "secondary dominant: the V of III, does not go on to E", "B Phrygian dominant"),
        ("C | Dm7 | F/G | C", 2, "dominant, heard as G9sus4, resolves to C in bar 4", "G Mixolydian"),
        ("C | F/A | G7 | C", 1, "subdominant function, with its third in the bass", "F Lydian"),
        ("C | F/C | C | G7", 1, "subdominant function, over a pedal on C", "F Lydian"),
        ("C | Csus2 | F | G7", 1, "a chord of the key, with its third suspended", "C Ionian"),
        ("Dm7b5 G7 | Cm | Db/F | G7", 2, "tonic", "C Aeolian"),
        ("C | N.C. | G7 | C", 1, "no chord", None),
    ],
)
def test_roles_and_scales(chords, index, role, scale):
    assert (column(chords, "role")[index], column(chords, "scale")[index]) == (role, scale)


def test_delays_turnarounds_and_two_fives():
    explanation = jazzhmm.analyse("Cmaj7 | Dm7 G7 | Em7 A7 | Dm7 | Dm7 Db7 | Cmaj7 | Dm7 G7sus4 G7").explanation

    def marked(name):
        return [index for index, comment in enumerate(explanation.comments) if getattr(comment, name)]

    assert (marked("delayed"), marked("substitute"), marked("turnaround")) == ([], [7], [9, 10, 11])
    assert marked("deceptive") == [2]
    assert [comment.target for comment in explanation.comments] == [None, 2, None, 4, 5, 7, 7, 8, None, 10, 0, 0]
    assert explanation.two_fives == ((1, 2), (3, 4), (5, 7), (9, 11))
    assert explanation.comments[11].role.endswith("resolves to Cmaj7 in bar 1 (turnaround)")
    assert explanation.implied_target == 0


def test_a_new_entry_gets_its_numeral_and_its_own_words():
    grammar = edited(new=TWO_STEPS + 'entry Slip on dom "side-slip" bV:D /c VII:T : λx. leftonto(x)\n')
    for chords, entry, numeral, role in (
        ("Cmaj7 | Db7 | Cmaj7", "Slip", "subV7", "side-slip; tritone substitute for G7, resolves to Cmaj7 in bar 3"),
        (
            "Cmaj7 | G7sus4 | Cmaj7",
            "Sus",
            "V7sus4",
            "a suspended dominant, standing for a whole II-V; dominant",
        ),
    ):
        comment = jazzhmm.analyse(chords, grammar=grammar, pins={1: entry}).explanation.comments[1]
        assert (comment.numeral, comment.role.startswith(role)) == (numeral, True)


def test_an_entry_that_is_described_anew_shows_its_description():
    grammar = edited('"backdoor substitute"', '"through the back"')
    assert column("C | Bb7 | C", "role", grammar=grammar, pins={1: "Dom-backdoor"})[1].startswith("through the back; ")


def test_without_a_parse():
    chords = "Cmaj7 | A7 | Dm7 G7 | Cmaj7"
    assert column(chords, "role", "grammarless") == column(chords, "role")
    unparsed = jazzhmm.analyse(f"{chords} | G7", "parser", grammar=parse_grammar(closed()), pins={5: "D"})
    assert (unparsed.source, unparsed.explanation.key) == ("none", Key(0))
    assert [(comment.numeral, comment.point) for comment in unparsed.chords][1::4] == [("V7/II", None), ("V7", None)]


def test_other_readings_are_in_the_same_keys_and_may_have_other_names():
    analysis = jazzhmm.analyse("C7 | F7 | C7 | G7", top=20)
    assert {other.explanation.areas for other in analysis.alternatives} == {analysis.explanation.areas}
    found = analysis.to_dict()["alternatives"]
    assert {other["chords"][0]["numeral"] for other in found} == {"I7", "V7/IV"}


def test_each_modal_plateau_has_its_own_mode():
    records = jazzhmm.analyse("Dm7 " * 16 + "Ebm7 " * 8 + "Dm7 " * 8).chords
    assert [(record.device, record.scale) for record in records[8::8]] == [
        ("modal", f"{root} Dorian") for root in ("D", "Eb", "D")
    ]


def test_a_pivot_has_a_numeral_in_each_key():
    chords = "Cmaj7 | Dm7 G7 | Cmaj7 | Am7 D7 | Gmaj7 | Am7 D7 | Gmaj7"
    analysis = jazzhmm.analyse(chords, corrections=["1-3=C", "4-7=G"])
    (pivot,) = (record for record in analysis.chords if record.pivot)
    assert (pivot.bar, pivot.numeral, str(pivot.pivot)) == (4, "IIm7", "VIm7 in C major (related two)")
    assert pivot.role.endswith("; a pivot chord, which is VIm7 in C major")
    assert "C: VIm7" in jazzhmm.render(analysis, "svg-sheet")
    direct = jazzhmm.analyse("Cmaj7 | G7 | Emaj7 | B7", corrections=["1-2=C", "3-4=E"])
    assert not any(record.pivot for record in direct.chords)


def test_a_doubtful_chord_says_what_else_it_may_be(bundled):
    records = [record for tune in bundled[::2] for record in jazzhmm.analyse(tune.chart).chords]
    marked = [record for record in records if record.doubtful]
    assert 0 < len(marked) < 0.08 * len(records)
    for record in marked:
        shown = record.key, record.numeral, record.device
        assert record.others
        assert all((other.key, other.numeral, other.device) != shown for other in record.others)


def test_a_pivot_may_be_borrowed_from_the_parallel_minor():
    analysis = jazzhmm.analyse("Cmaj7 | G7 | Cmaj7 | Abmaj7 | Bbm7 Eb7 | Abmaj7", corrections=["1-3=C", "4-6=Ab"])
    pivots = [(record.bar, record.numeral, str(record.pivot)) for record in analysis.chords if record.pivot]
    assert pivots == [(4, "Imaj7", "bVImaj7 in C major (borrowed)")]


def test_a_turnaround_takes_only_the_last_four_bars_of_a_longer_cadence():
    chords = "Cmaj7 | Fmaj7 | Cmaj7 | Cmaj7 | F#m7b5 | B7 | Em7 | A7 | Dm7 | G7"
    assert column(chords, "turnaround") == [False] * 6 + [True] * 4


@pytest.mark.parametrize(
    ("bridge", "device"),
    [("D7 | % | G7 | % | C7 | % | F7 | %", "extended-dominant"), ("D7 | G7 | C7 | F7", "secondary-dominant")],
)
def test_the_five_of_five_is_one_of_a_chain_only_if_it_is_held_for_two_bars(bridge, device):
    records = jazzhmm.analyse(f"Bb6 | {bridge} | Bb6", key="Bb").chords
    assert {(record.numeral, record.device) for record in records if record.chord.symbol == "C7"} == {("V7/V", device)}


def test_a_modal_chord_takes_its_scale_from_the_nearer_of_two_neighbours_that_disagree():
    aeolian, dorian = "Dm7 | Bbmaj7 | Dm7 | Bbmaj7", "Dm7 | Em7 | Dm7 | Em7"
    assert column(f"{aeolian} | {dorian}", "scale")[2::4] == ["D Aeolian", "D Dorian"]
    assert column(f"{dorian} | {aeolian}", "scale")[2::4] == ["D Dorian", "D Aeolian"]


def test_the_diminished_chord_in_bar_six_of_a_blues_is_not_doubted():
    record = jazzhmm.analyse("C7 | F7 | C7 | % | F7 | F#dim7 | C7 | A7 | Dm7 | G7 | C7").chords[5]
    assert (record.numeral, record.device, record.doubtful) == ("#IVdim7", "passing-diminished", False)


def test_a_seventh_that_turns_into_a_major_seventh_resolves_nowhere():
    chords = "Fmaj7 | Gb7 | Gbmaj7 | B7 | Gm7 C7 | Fmaj7"
    record = jazzhmm.analyse(chords, corrections="1-6=F").chords[1]
    assert (record.numeral, record.target) == ("subV7", None)
