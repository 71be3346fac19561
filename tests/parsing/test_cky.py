from dataclasses import replace

import numpy as np
import pytest
from support import heads, lattice_of

from jazzhmm.errors import CombinationError
from jazzhmm.options import ParserOptions
from jazzhmm.parsing.cky import parse, search
from jazzhmm.parsing.lattice import Lattice
from jazzhmm.readers import as_chart

# The best entry for Db7 leads nowhere, and the one that does is in the third batch.
HIDDEN = Lattice.of(as_chart("Db7 C").chords, [{"Dom": 0.9, "Dom-Rep": 0.05, "Dom-tritone": 0.001}, {"Ton": 1}])


def names(found):
    return [entry.name for entry in found.sign.entries()]


def test_batches_grow_by_the_ratio_and_stop_at_the_floor():
    assert [batch.sum() for batch in HIDDEN.batches(10, 0)] == [2, 3, 4]
    assert [batch.sum() for batch in HIDDEN.batches(100, 0)] == [3, 4]
    assert [batch.sum() for batch in HIDDEN.batches(10, 0.01)] == [2, 3]
    assert [batch.sum() for batch in HIDDEN.batches(10, 1)] == [2]


def test_more_entries_are_offered_until_there_is_a_parse(grammar):
    assert names(parse(grammar, HIDDEN, ParserOptions(ratio=10, floor=0))) == ["Dom-tritone", "Ton"]


def test_the_first_batch_with_a_parse_wins(grammar):
    lattice = Lattice.of(as_chart("G7 C").chords, [{"Ton": 0.99, "Dom": 0.01}, {"Ton": 1}])
    lattice = replace(lattice, scores=np.array([[0.0, 5.0], [0.0, -np.inf]]))
    assert names(parse(grammar, lattice, ParserOptions(ratio=10))) == ["Ton", "Ton"]
    assert names(parse(grammar, lattice, ParserOptions(ratio=1000))) == ["Dom", "Ton"]


def test_it_gives_up_at_the_floor(grammar):
    found = parse(grammar, HIDDEN, ParserOptions(floor=0.01))
    assert (found.sign, found.failure) == (None, "no reading above the floor")


def test_it_gives_up_at_the_time_limit(grammar, monkeypatch):
    ticks = iter(range(1000))
    monkeypatch.setattr(search, "monotonic", lambda: next(ticks))
    assert parse(grammar, HIDDEN, ParserOptions(ratio=10, time_limit=1.5)).failure.endswith("time limit")


def test_it_gives_up_when_the_chart_is_too_large(grammar, monkeypatch):
    monkeypatch.setattr(search, "MAX_ITEMS", 100)
    lattice = Lattice.of(as_chart("G7 " * 60 + "C").chords, [dict.fromkeys(["Dom", "Dom-Rep", "Ton"], 1)] * 61)
    assert "limit of 100 chart items" in parse(grammar, lattice).failure


def test_a_narrow_beam_keeps_the_most_probable_items(grammar):
    lattice = Lattice.of(as_chart("Db7 C").chords, [{"Dom": 0.5, "Ton": 0.2, "Dom-tritone": 0.3}, {"Ton": 1}])
    assert parse(grammar, lattice, ParserOptions(beam=1)).sign is None
    assert names(parse(grammar, lattice, ParserOptions(beam=2))) == ["Dom-tritone", "Ton"]


def test_the_threshold_drops_an_improbable_conjunct(grammar):
    choices = [{"Dom": 1}, {"Dom": 0.01, "Subdom": 0.99}, {"Ton": 1}]
    lattice = Lattice.of(as_chart("G7 G7 C").chords, choices)
    assert names(parse(grammar, lattice, ParserOptions(threshold=0.01))) == ["Dom", "Dom", "Ton"]
    assert parse(grammar, lattice, ParserOptions(threshold=0.02)).sign is None


def test_a_parse_survives_a_long_run_of_chords_that_cannot_begin_one(grammar):
    lattice = lattice_of("C " + "F " * 40 + "G7 C", "Ton " + "Colour-IVb " * 40 + "Dom Ton")
    assert heads(parse(grammar, lattice, ParserOptions(width=41)).sign) == {0: None, 41: 42, 42: None}


def test_the_width_bounds_a_coordination_but_not_a_cadence(grammar):
    vamp = lattice_of("Dm7 G7 Dm7 G7 C", "Dom Dom Dom Dom Ton")
    assert heads(parse(grammar, vamp, ParserOptions(width=4)).sign) == {0: 1, 1: 4, 2: 3, 3: 4, 4: None}
    assert parse(grammar, vamp, ParserOptions(width=3)).sign is None
    chain = lattice_of("C7 F7 Bb7 Eb7 Ab7 Db7 Gb7 B7 E7 A7 D7 G7 " * 250 + "C", "Dom " * 3000 + "Ton")
    assert parse(grammar, chain).sign.interpret().path[-1] == (-3000, 0, "T", 3000)


def test_a_chord_is_offered_only_the_entries_of_its_classes(grammar):
    assert parse(grammar, lattice_of("Cdim7", "Ton")).sign is None


def test_an_entry_that_the_grammar_lacks_is_an_error(grammar):
    with pytest.raises(CombinationError, match="'Tonic'"):
        parse(grammar, lattice_of("C", "Tonic"))


@pytest.mark.parametrize("corpus", ["bundled", "reference"])
def test_every_gold_reading_is_in_the_chart(grammar, corpus, request):
    for tune in request.getfixturevalue(corpus):
        lattice = Lattice.of(tune.chart.chords, [{entry: 1} for entry in tune.entries])
        brackets = np.array([1.0 if annotation.opens else -1.0 for annotation in tune.annotations[:-1]])
        found = parse(grammar, replace(lattice, coordinations=brackets[:, None, None]))
        assert found.score == sum(annotation.opens for annotation in tune.annotations), tune.chart.title
        assert found.sign.interpret().path == tune.derive(grammar).interpret().path, tune.chart.title


def test_a_combinator_that_the_grammar_lacks_is_an_error(grammar):
    with pytest.raises(CombinationError, match="'elision'"):
        parse(grammar, replace(HIDDEN, combinators={"elision": 1.0}))


@pytest.mark.parametrize("field", [{"nesting": ["Dom"]}, {"nesting": np.ones(4)}, {"scores": HIDDEN.scores * np.nan}])
def test_a_faulty_field_of_a_lattice_is_named(field):
    with pytest.raises(ValueError, match=next(iter(field))):
        replace(HIDDEN, **field)
