"""Lexical entries in isolation: no model, corpus or parser."""

import subprocess
import sys

import pytest

import jazzhmm
from jazzhmm.errors import CombinationError
from jazzhmm.music.qualities import QUALITIES

LEFT, RIGHT, NOW = "λx.leftonto@0(x)", "λx.rightonto@0(x)", "λx.now@0(x)"

# Each entry on a chord that it typically serves in the key of C.
ENTRIES = [
    ("Ton", "Cmaj7", "C:T", "[C@0]"),
    ("Ton-III", "Em7", "C:T", "[C@0]"),
    ("Ton-bVI", "Abmaj7", "C:T", "[C@0]"),
    ("Dom", "G7", "G:D /c C:D|T", LEFT),
    ("Dom-backdoor", "Bb7", "G:D /c C:D|T", LEFT),
    ("Dom-tritone", "Db7", "G:D /c C:D|T", LEFT),
    ("Dom-bartok", "E7", "G:D /c C:D|T", LEFT),
    ("Dom-IVm", "Fm6", "G:D /c C:T", LEFT),
    ("Subdom", "F", "F:S /c C:S|T", RIGHT),
    ("Subdom-bIII", "Ab", "F:S /c C:S|T", RIGHT),
    ("Dim-bVII", "Ddim7", "G:D /c C:D|T", LEFT),
    ("Dim-V", "Fdim7", "G:D /c C:D|T", LEFT),
    ("Dim-III", "Abdim7", "G:D /c C:D|T", LEFT),
    ("Dim-bII", "Bdim7", "G:D /c C:D|T", LEFT),
    ("Aug-bII", "B7#5", "G:D /c C:D|T", LEFT),
    ("Aug-VI", "Eb7#5", "G:D /c C:D|T", LEFT),
    ("Colour-IVf", "F", "C:T / C:T", NOW),
    ("Colour-IVb", "F", "C:T \\ C:T", "λx.x"),
    ("Colour-IIf", "Dm7", "C:T / C:T", NOW),
    ("Colour-IIb", "Dm7", "C:T \\ C:T", "λx.x"),
    ("Ton-III-Rep", "Em7", "C:T / C:T", NOW),
    ("Dom-tritone-Rep", "Db7", "G:D / G:D", NOW),
    ("Subdom-Rep", "F", "F:S / F:S", NOW),
]


@pytest.mark.parametrize(("entry", "chord", "category", "meaning"), ENTRIES)
def test_category_and_meaning(grammar, entry, chord, category, meaning):
    sign = grammar.sign(entry, chord)
    assert (str(sign.category), str(sign.meaning)) == (category, meaning)


@pytest.mark.parametrize(
    ("entry", "chord"), [("Pass-I", "Co7"), ("Pass-VI", "Ebo7"), ("Pass-bV", "F#o7"), ("Pass-bIII", "Ao7")]
)
def test_a_passing_chord_has_two_categories(grammar, entry, chord):
    assert [repr(sign) for sign in grammar.signs(entry, chord)] == [f"C:T / C:T : {NOW}", f"C:D / C:D : {NOW}"]
    with pytest.raises(CombinationError, match="has 2 categories"):
        grammar.sign(entry, chord)


def test_only_tonics_and_cadences_repeat(grammar):
    sources = {name for name in grammar.entries if not name.startswith(("Pass", "Colour")) and "-Rep" not in name}
    assert {name for name in grammar.entries if name.endswith("-Rep")} == {f"{name}-Rep" for name in sources}
    assert all(grammar.entries[f"{name}-Rep"].qualities == grammar.entries[name].qualities for name in sources)


def test_every_chord_type_has_an_entry(grammar):
    assert {quality for entry in grammar.entries.values() for quality in entry.qualities} == set(QUALITIES)


def test_an_entry_refuses_a_chord_outside_its_classes(grammar):
    with pytest.raises(CombinationError, match="Ton-III needs a chord of class min, and E7 is not one"):
        grammar.sign("Ton-III", "E7")


def test_a_misspelt_entry_gets_a_suggestion(grammar):
    with pytest.raises(CombinationError, match="did you mean Dom-tritone"):
        grammar.sign("dom-triton", "Db7")


def test_entries_load_no_numerical_library():
    code = "import jazzhmm, sys; jazzhmm.load_grammar().sign('Dom', 'G7'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert f"{jazzhmm.__name__}.ccg.grammar" in loaded
    assert not {"torch", "pomegranate", "numba", "numpy"} & set(loaded)
