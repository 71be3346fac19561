"""An error carries its place as data."""

import pickle

import pytest

import jazzhmm
from jazzhmm.corpora.validation import check_corpus
from jazzhmm.errors import ChartError, SymbolError, located
from jazzhmm.readers.symbols import read_chord
from jazzhmm.readers.tune import Tune


def test_a_located_error_keeps_its_kind_and_its_data_through_a_pickle():
    with pytest.raises(SymbolError) as caught, located("a.txt", "", "bar 2"):
        read_chord("Xyz")
    error = pickle.loads(pickle.dumps(caught.value))
    assert str(error) == error.message == "a.txt, bar 2: 'Xyz' is not a chord"
    assert (error.place, error.reason, error.symbol) == ("a.txt, bar 2", "'Xyz' is not a chord", "Xyz")


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (ChartError("wrong").at("bar 1 a"), "a.xml, bar 1 a: wrong"),
        (ChartError("bar lines, it has none"), "a.xml: bar lines, it has none"),
    ],
)
def test_a_tune_joins_its_name_to_a_place_and_not_to_words_that_look_like_one(error, message):
    def make():
        raise error

    with pytest.raises(ChartError) as caught:
        Tune("", "a.xml", make).read()
    assert str(caught.value) == message


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("title: Q7\nQ7\nTon\n", "'Q7' is not a chord (in 'Q7')"),
        ("Chords for 'Demo'\nC\n", "'Demo' has 1 row, but needs chords, durations, entries and (if any) brackets"),
    ],
)
def test_a_corpus_fault_names_its_tune_once(text, ending):
    (fault,) = check_corpus(text, "c", jazzhmm.load_grammar())
    assert fault.message.endswith(ending)
