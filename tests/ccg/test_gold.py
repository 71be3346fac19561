import re

import pytest
from support import heads, tune

from jazzhmm.errors import CorpusError
from jazzhmm.evaluation.thesis import read_dependencies, read_path
from jazzhmm.music.space import pitch_at

# In these the original loses the enharmonic block of a coordination's resolution.
SHIFTED = {"sequence-14", "sequence-52", "sequence-53", "sequence-62"}


def test_dependencies_match_the_original(grammar, reference, gold):
    assert len(reference) == 76
    for ours, theirs in zip(reference, gold, strict=True):
        assert ours.derive(grammar).interpret().dependencies == read_dependencies(theirs["dependencies"]), theirs["id"]


def test_paths_match_the_original(grammar, reference, gold):
    differing = set()
    for ours, theirs in zip(reference, gold, strict=True):
        paths = ours.derive(grammar).interpret().path, read_path(theirs["path"])
        pitches = [[(pitch_at(x, y), function, chord) for x, y, function, chord in path] for path in paths]
        assert pitches[0] == pitches[1], theirs["id"]
        if paths[0] != paths[1]:
            differing.add(theirs["id"])
    assert differing == SHIFTED


def test_logical_forms_are_bracketed_as_in_the_original(grammar, reference, gold):
    def skeleton(form):
        return re.findall(r"leftonto|rightonto|\(?[λ\\]x|&|, ", form.replace("λ", "\\").replace(".(", ". ("))

    for ours, theirs in zip(reference, gold, strict=True):
        assert skeleton(str(ours.derive(grammar).meaning)) == skeleton(theirs["lf"]), theirs["id"]


@pytest.mark.parametrize(
    ("chords", "entries", "path"),
    [
        ("C Dm7 G7 C", "Ton Dom Dom Ton", [(0, 0, "T", 0), (2, 0, "D", 1), (1, 0, "D", 2), (0, 0, "T", 3)]),
        ("F C", "Subdom Ton", [(3, 2, "S", 0), (4, 2, "T", 1)]),
        (
            "C A7 D7 Db7 C",
            "Ton Dom Dom Dom-tritone Ton",
            [(0, 0, "T", 0), *((-1 - i, 1, "DDDT"[i], i + 1) for i in range(4))],
        ),
        ("C C F C", "Ton-Rep Ton Colour-IVb Ton", [(0, 0, "T", 0), (0, 0, "T", 3)]),
        ("G7 Co7 C", "Dom Pass-I Ton", [(1, 0, "D", 0), (0, 0, "T", 1)]),
        ("Go7 G7 C", "Pass-I Dom Ton", [(1, 0, "D", 0), (0, 0, "T", 2)]),
        ("G7 D7 G7 C", "Dom (Dom Dom) Ton", [(1, 0, "D", 0), (2, 0, "D", 1), (1, 0, "D", 2), (0, 0, "T", 3)]),
    ],
)
def test_paths(grammar, chords, entries, path):
    assert list(tune(chords, entries).derive(grammar).interpret().path) == path


def test_nested_conjuncts_share_their_own_resolutions(grammar):
    sign = tune("G7 D7 A7 D7 G7 G7 C", "Dom (Dom (Dom Dom) Dom) (Dom) Ton").derive(grammar)
    assert heads(sign) == {0: 6, 1: 4, 2: 3, 3: 4, 4: 6, 5: 6, 6: None}


def test_a_cadence_of_any_length_needs_no_recursion(grammar):
    circle = "C7 | F7 | Bb7 | Eb7 | Ab7 | Db7 | Gb7 | B7 | E7 | A7 | D7 | G7 | "
    sign = tune(circle * 250 + "C", "Dom | " * 3000 + "Ton").derive(grammar)
    assert sign.interpret().path[-1] == (-3000, 0, "T", 3000)
    assert str(sign.meaning).count("leftonto") == 3000


def test_many_passing_chords_do_not_multiply(grammar):
    assert heads(tune("Co7 | " * 200 + "C", "Pass-I | " * 200 + "Ton").derive(grammar)) == {0: None}


@pytest.mark.parametrize(
    ("chords", "entries", "message"),
    [
        (
            "C G7 D",
            "Ton Dom Ton",
            r"line 3, bar 1, 'Test', chord 2 \(G7 as 'Dom'\): no combinator joins G:D /c C:D\|T to",
        ),
        ("C G7", "Ton Dom-Rep", r"chord 2 .*the tune ends while G:D is still awaited"),
        ("G F C", "Ton Colour-IVb Ton", r"chord 2 .*it needs C:T before it"),
        ("C G7 C", "Ton Dmo Ton", r"chord 2 .*no entry 'Dmo' \(did you mean Dom"),
        ("C G7 C", "Ton Ton-III Ton", "chord 2 .*needs a chord of class min"),
        ("G7 G7 C", "Dom (Dom Ton", "chord 1 .*never closed"),
        ("C G7 C", "Ton Dom) Ton", "chord 2 .*closes no conjunct"),
        ("G7 C", "Dom) Ton", "chord 1 .*closes no conjunct"),
        ("G7 D7 C", "Dom (Dom) Ton", "chord 2 .*no combinator coordinates"),
    ],
)
def test_annotations_that_do_not_derive_are_located(grammar, chords, entries, message):
    with pytest.raises(CorpusError, match=message):
        tune(chords, entries).derive(grammar)
