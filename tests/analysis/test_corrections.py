import json

import pytest
from click.testing import CliRunner

import jazzhmm
from jazzhmm.cli import main
from jazzhmm.corpora import read_corpus
from jazzhmm.music.key import MINOR, Key

TUNE = "Cmaj7 | Am7 | Gm7 C7 | Fmaj7 | Fmaj7 | F#m7b5 B7 | Em7 A7 | Dm7 G7 | Cmaj7"


def names(analysis):
    return [f"{record.key_name[0]}:{record.numeral}" for record in analysis.chords]


def changes(corrections, chords=TUNE):
    before, after = names(jazzhmm.analyse(chords)), names(jazzhmm.analyse(chords, corrections=corrections))
    return {index: new for index, (old, new) in enumerate(zip(before, after, strict=True)) if old != new}


@pytest.mark.parametrize(
    ("corrections", "expected"),
    [
        (["3-5=F"], {2: "F:IIm7", 3: "F:V7", 4: "F:Imaj7", 5: "F:Imaj7"}),
        (["3:3-4=F"], {3: "F:V7", 4: "F:Imaj7"}),
        (["bars 3 – 3:1 = F major"], {2: "F:IIm7"}),
        (["3-5=F", "5=C"], {2: "F:IIm7", 3: "F:V7", 4: "F:Imaj7"}),
        (["1-9=C"], {}),
        (["6=VII7"], {7: "C:VII7"}),
        (["6=vii7"], {7: "C:VII7"}),
        (["6:1=#IVm7b5", "7:3=subV7/bVI"], {6: "C:#IVm7b5", 9: "C:subV7/bVI"}),
        (["6=V7/III"], {}),
        (["6=V7 of III"], {}),
        (["6=VII7", "6=Em"], {6: "E:IIm7b5", 7: "E:V7"}),
    ],
)
def test_a_correction_changes_only_what_it_must(corrections, expected):
    assert changes(corrections) == expected


def test_a_plain_degree_leaves_a_chord_its_role_unless_a_rule_gives_it():
    chords = "Cmaj7 | C7 | Fmaj7 | D7 | G7 | C"
    before, after = (jazzhmm.analyse(chords, corrections=each).chords for each in ([], ["2=I7", "4=II7"]))
    assert after[3] == before[3]._replace(numeral="II7", certainty=1)
    assert (before[1].device, after[1].device) == ("secondary-dominant", "blues")


def test_a_key_that_is_not_the_tunes_is_always_shown():
    assert "\n    G ---" in jazzhmm.render(jazzhmm.analyse("C | G7", key="C", corrections="1-2=G"), "text")


@pytest.mark.parametrize("correction", ["3:3=V7", "3=V7"])
def test_a_numeral_of_another_key_takes_its_passage_along(correction):
    found = changes([correction])
    assert (found[3], found[4]) == ("F:V7", "F:Imaj7")
    assert found.keys() <= set(range(1, 6))


def test_a_numeral_gets_the_device_and_the_scale_that_go_with_it():
    chords = "Cmaj7 | Ab7 | Cmaj7 | Dm7 G7"
    before, after = (jazzhmm.analyse(chords, corrections=each).chords[1] for each in ([], ["2=subV7/V"]))
    assert (before.device, after.device) == ("special-dominant", "tritone-substitute")
    assert after.role.startswith("tritone substitute for D7, the V of V, resolves deceptively to Cmaj7")
    assert (after.certainty, after.doubtful) == (1, False)


def test_a_key_that_no_chord_is_left_in_gives_way():
    assert jazzhmm.analyse("Dm7 G7 | Cmaj7", corrections="1-2=Am").explanation.key == Key(9, MINOR)


def test_the_key_that_takes_its_place_lasts_longest_and_need_not_have_most_chords():
    chords = "Cmaj7 | Am7 | Dm7 G7 Em7 A7"
    assert jazzhmm.analyse(chords, corrections=["1-2=G", "3=F"]).explanation.key == Key(7)


@pytest.mark.parametrize("system", ["best", "backoff", "grammarless"])
def test_an_analysis_keeps_its_corrections(system):
    first = jazzhmm.analyse(TUNE, system, corrections=["3-5=F", "6=VII7"]).to_dict()
    assert first["corrections"] == ["3-5=F", "6=VII7"]
    assert jazzhmm.analyse(json.dumps(first), system).to_dict() == first
    assert jazzhmm.analyse(f"Corrections: 3-5=F, 6=VII7\n{TUNE}", system).to_dict() == first
    again = jazzhmm.analyse(json.dumps(first), system, corrections="3-5=F")
    assert again.to_dict()["corrections"] == ["6=VII7", "3-5=F"]


def test_corrections_are_written_out_as_corpus():
    (tune,) = read_corpus(jazzhmm.render(jazzhmm.analyse(TUNE, corrections="3-5=F"), "corpus"))
    assert [keys[0].tonic for keys in tune.keys] == [0, 0, 5, 5, 5, 0, 0, 0, 0, 0, 0, 0]


def test_corrections_move_with_the_chart():
    analysis = jazzhmm.analyse(TUNE, corrections=["3-5=F", "6=VII7"], transpose="Eb")
    assert analysis.to_dict()["corrections"] == ["3-5=Ab", "6=VII7"]
    assert [analysis.chords[index].numeral for index in (3, 7)] == ["V7", "VII7"]


@pytest.mark.parametrize(
    ("correction", "message"),
    [
        ("C", "is not a correction such as 21-23=C"),
        ("5-3=C", "ends before it starts"),
        ("3-12=C", "the correction '3-12=C': the tune has bars 1 to 9"),
        ("0=C", "the tune has bars 1 to 9"),
        ("3:7=C", "no chord sounds at bar 3, beat 7"),
        ("3=Q", "gives no numeral such as V7/II, and 'Q' is not a key"),
        ("3=c", "may be major or minor"),
        ("3-4=V7", "is for one chord"),
        ("2=subV7", "no naming rule can make Am7 a subV"),
        ("3=V(V)", "gives no numeral"),
        ("3=V7ofVI", "gives no numeral"),
        ("3=bII", "give the beat too"),
    ],
)
def test_a_wrong_correction_is_named(correction, message):
    result = CliRunner().invoke(main, ["analyse", "--chords", TUNE, "--correct", correction], catch_exceptions=False)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_correction_is_for_one_tune():
    result = CliRunner().invoke(main, ["analyse", "--chords", "C", "--chords", "F", "--correct", "1=G"])
    assert (result.exit_code, "--correct is for one tune" in result.stderr) == (2, True)
