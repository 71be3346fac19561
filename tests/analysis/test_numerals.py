import re

import pytest
from support import TWO_STEPS, closed, edited

import jazzhmm
from jazzhmm.ccg.grammar import parse_grammar
from jazzhmm.music.key import Key
from jazzhmm.music.pitch import NOTE_NAMES, pitch_class


def moved(chords, semitones):
    return re.sub("[A-G][b#]?", lambda root: NOTE_NAMES[(pitch_class(root[0]) + semitones) % 12], chords)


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
        ("C | A7 | Dm7 G7 | C", 1, "secondary dominant, resolves to Dm7 in bar 3", "A Mixolydian b13"),
        ("Dm7b5 G7 | Cm6", 1, "dominant, resolves to Cm6 in bar 2", "G Phrygian dominant"),
        ("Dm7b5 G7 | Cm6", 2, "tonic", "C melodic minor"),
        ("F#m7 B7alt", 1, "dominant, left open, awaiting E", "B altered"),
        ("C | Gm7 C7 | Fmaj7 | % | Dm7 G7 | C", 3, "temporary tonic", "F Lydian"),
        ("C | N.C. | G7 | C", 1, "no chord", None),
    ],
)
def test_roles_and_scales(chords, index, role, scale):
    assert (column(chords, "role")[index], column(chords, "scale")[index]) == (role, scale)


@pytest.mark.parametrize(
    ("chords", "entries", "index", "expected"),
    [
        ("Eb7 Dm7 Db7 Gb", "Dom Tri Dom Ton", 0, "subV7/II; tritone substitute for A7; Eb Lydian dominant; True"),
        ("A7 Dm7 Db7 Gb", "Tri Tri Dom Ton", 0, "V7/II; secondary dominant; A Mixolydian b13; False"),
        ("Fm7 Bb7 Em7 A7 Dm", "Tri Rep Dom Dom Ton", 0, "IVm7; II of a II-V; F Dorian; False"),
        ("Bb7 Em7 A7 Dm", "Rep Dom Dom Ton", 0, "bVII7; backdoor dominant, standing for E7; Bb Lydian dominant; True"),
        ("Abm7 Db7 C", "Tri Tri Ton", 0, "bVIm7; II of a II-V (tritone substitute for Dm7); Ab Dorian; True"),
        ("Dm7 G7 Am7", "Back Back Ton", 0, "IIm7; II of a II-V; D Dorian; False"),
        ("Dm7 G7 Am7", "Back Back Ton", 1, "V7; dominant in a deceptive cadence; G Mixolydian; False"),
        ("Ebdim7 Dm", "Tri Ton", 0, "bIIIdim7; passing diminished chord; Eb whole-half diminished; False"),
        ("Cmaj7 F7 Em", "Tri Tri Ton", 0, "Imaj7; tonic chord in passing; C Ionian; False"),
        ("Fmaj7 E7 Am", "Tri Dom Ton", 0, "IVmaj7; diatonic approach; F Lydian; False"),
        ("Abmaj7 G7 C", "Tri Dom Ton", 0, "bVImaj7; chromatic approach, standing for D7; Ab Lydian; True"),
        ("Em7 Dm9", "Colour-IIf Ton", 0, "IIIm7; II chord colouring the Dm9 that follows; E Phrygian; False"),
        ("Dm7 C6", "Colour-IIf Ton", 0, "IIm7; II chord colouring the tonic that follows; D Dorian; False"),
    ],
)
def test_numeral_role_scale_and_flag_agree(chords, entries, index, expected):
    short = {"Tri": "Dom-tritone", "Back": "Dom-backdoor", "Rep": "Dom-tritone-Rep"}
    pins = {place: short.get(entry, entry) for place, entry in enumerate(entries.split(), 1)}
    said = jazzhmm.analyse(f"C | {chords} | C", pins=pins, key="C").explanation.comments[index + 1]
    assert f"{said.numeral}; {said.role.split(', resolves')[0]}; {said.scale}; {said.substitute}" == expected


def test_delays_turnarounds_and_two_fives():
    explanation = jazzhmm.analyse("Cmaj7 | Dm7 G7 | Em7 A7 | Dm7 | Dm7 Db7 | Cmaj7 | Dm7 G7sus4 G7").explanation

    def marked(name):
        return [index for index, comment in enumerate(explanation.comments) if getattr(comment, name)]

    assert (marked("delayed"), marked("substitute"), marked("turnaround")) == ([2], [7], [9, 10, 11])
    assert explanation.two_fives == ((1, 2), (3, 4), (5, 7), (9, 11))
    assert explanation.comments[2].role.endswith("resolves to Cmaj7 in bar 6 (delayed)")
    assert explanation.comments[11].role.endswith("resolves to Cmaj7 in bar 1 (turnaround)")
    assert explanation.implied_target == 0


def test_a_new_entry_gets_its_numeral_and_its_own_words():
    grammar = edited(new=TWO_STEPS + 'entry Slip on dom "side-slip" bV:D /c VII:T : λx. leftonto(x)\n')
    for chords, entry, numeral, role in (
        ("Cmaj7 | Db7 | Cmaj7", "Slip", "subV7", "side-slip, standing for G7, resolves to Cmaj7 in bar 3"),
        ("Cmaj7 | G7sus4 | Cmaj7", "Sus", "V7sus4", "a suspended dominant, standing for a whole II-V, resolves to C"),
    ):
        comment = jazzhmm.analyse(chords, grammar=grammar, pins={1: entry}).explanation.comments[1]
        assert (comment.numeral, comment.role.startswith(role)) == (numeral, True)


def test_without_a_parse():
    chords = "Cmaj7 | A7 | Dm7 G7 | Cmaj7"
    assert column(chords, "numeral", "grammarless") == ["Imaj7", "V7/II", "IIm7", "V7", "Imaj7"]
    assert not any("resolves" in role for role in column(chords, "role", "grammarless"))
    unparsed = jazzhmm.analyse(f"{chords} | F#dim7", "parser", grammar=parse_grammar(closed()))
    assert (unparsed.source, unparsed.explanation.key) == ("none", Key(0))
    assert [comment.numeral for comment in unparsed.explanation.comments][1::4] == ["VI7", "#IVdim7"]
    assert {(comment.role, comment.point) for comment in unparsed.explanation.comments} == {("not analysed", None)}


def test_other_readings_have_their_own_numerals():
    analysis = jazzhmm.analyse("Cmaj7 | Bm7b5 E7 | Am7 | D7 | Dm7 G7", top=20)
    found = analysis.to_dict()["alternatives"]
    assert [other["chords"][3]["role"] for other in found] == [
        other.explanation.comments[3].role for other in analysis.alternatives
    ]
    assert len({other["chords"][3]["role"] for other in found}) > 1
    assert [Key(**other["key"]) for other in found] == [other.explanation.key for other in analysis.alternatives]
