"""An edit that changes no reading changes nothing that `best` learns or finds, whichever engine it needs."""

import re

import numpy as np
import pytest
from support import ELISION, PRE, QUICK, RETROGRESSION, TWO_STEPS

import jazzhmm
from jazzhmm.ccg.grammar import parse_grammar
from jazzhmm.corpora import corpus_texts
from jazzhmm.corpora.validation import check_corpus
from jazzhmm.evaluation.crossvalidation import cross_validate
from jazzhmm.evaluation.report import summarise

TEXT = jazzhmm.load_grammar().text
NEVER = " weight 0.000001"


def swapped(first, second):
    return re.sub(rf"\b({first}|{second})(?![\w-])", lambda name: second if name[0] == first else first, TEXT)


def reordered():
    statements = re.split(r"^(?=entry |rule |combinator |ending )", TEXT, flags=re.M)
    return "".join([statements[0], *reversed(statements[1:])])


RENAMINGS = {
    "a renamed entry": TEXT.replace("Dom-tritone", "Tritone"),
    "a renamed lexical rule": TEXT.replace("Rep", "Held"),
    "two entries of one category that swap names": swapped("Dim-bII", "Aug-bII"),
    "two common entries that swap names": swapped("Dom", "Ton"),
    "a renamed combinator": TEXT.replace("combinator coordination", "combinator sharing"),
    "every statement in reverse order": reordered(),
}
EDITS = {
    **RENAMINGS,
    "no preferences": re.sub(r"^prefer.*\n", "", TEXT, flags=re.M),
    "an entry of two steps": TEXT + TWO_STEPS + NEVER,
    "an entry that changes a cadence's function": TEXT + PRE + NEVER,
    "a coordination of two functions": TEXT + RETROGRESSION + NEVER,
    "a combinator that adds a point": TEXT + ELISION + NEVER,
    "a backward entry that adds a point": TEXT + 'entry Echo on maj "" I:T \\ I:T : λx. x ++ [I]' + NEVER,
}


@pytest.mark.sample
@pytest.mark.parametrize("edit", EDITS)
def test_a_comparison_shows_no_change(edit, bundled, grammar):
    found = cross_validate(
        bundled[15:19], ["best"], grammar=parse_grammar(EDITS[edit]), against=grammar, learning=QUICK
    )
    best = summarise(found, "four")["against"]["systems"]["best"]
    assert not found.departures
    assert not best["better"] + best["worse"] + best["level"]
    for new, old in zip(found.systems["best"], found.against.systems["best"], strict=True):
        assert np.allclose(new.analysis.confidences, old.analysis.confidences, atol=0.05)


@pytest.mark.sample
@pytest.mark.parametrize("edit", RENAMINGS)
@pytest.mark.parametrize("system", ["best", "parser"])
def test_a_trained_model_does_not_go_by_names(edit, system, bundled):
    for tune in bundled[::20]:
        old, new = (jazzhmm.analyse(tune.chart, system, grammar=g) for g in (None, parse_grammar(EDITS[edit])))
        assert (new.path, new.dependencies, new.warnings) == (old.path, old.dependencies, ())
        assert new.confidences == pytest.approx(old.confidences)


def test_a_corpus_is_checked_under_new_names():
    text, renamed = corpus_texts("bundled")["blues.tunes"], parse_grammar(RENAMINGS["a renamed entry"])
    assert "Dom-tritone" in text
    for either in (text, text.replace("Dom-tritone", "Tritone")):
        assert not any(check_corpus(either, "blues", renamed))


@pytest.mark.slow
@pytest.mark.parametrize("new", [PRE + NEVER, RETROGRESSION], ids=["Pre", "retrogression"])
def test_the_reference_score_holds_under_a_grammar_that_needs_cky(new, reference):
    """A short training keeps this quick, and the comparison is as fair."""
    learning = jazzhmm.Learning(epochs=3)
    found = cross_validate(
        reference, ["best"], grammar=parse_grammar(TEXT + new), against=jazzhmm.load_grammar(), learning=learning
    )
    assert found.grammar.moves.misfits
    assert abs(summarise(found, "reference")["against"]["systems"]["best"]["f"]["change"]) < 0.3
