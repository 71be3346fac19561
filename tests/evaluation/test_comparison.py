from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from support import ELISION, PRE, QUICK, TWO_STEPS, edited, tune, without

import jazzhmm
from jazzhmm.ccg.grammar import parse_grammar
from jazzhmm.corpora import read_corpus
from jazzhmm.corpora.gold import baseline_gold, gold_analyses
from jazzhmm.errors import CorpusError
from jazzhmm.evaluation.crossvalidation import cross_validate
from jazzhmm.evaluation.report import as_text, summarise
from jazzhmm.evaluation.report_page import as_html
from jazzhmm.evaluation.scoring import METRICS
from jazzhmm.evaluation.uncertainty import paired_change
from jazzhmm.options import ParserOptions, Smoothing


def test_the_p_value_is_that_of_swapping_tunes_every_way():
    rng = np.random.default_rng(0)
    before, after = (np.column_stack([rng.integers(5, 20, 7), rng.integers(20, 40, 7)]) * 1.0 for _ in range(2))

    def change(swaps):
        old, new = (np.where(np.array(swaps)[:, None], b, a).sum(axis=0) for a, b in ((before, after), (after, before)))
        return 100 * (new[0] / new[1] - old[0] / old[1])

    found, every = paired_change(before, after), [change(swaps) for swaps in product((0, 1), repeat=7)]
    assert found.change == pytest.approx(every[0])
    assert found.p == pytest.approx(np.mean(np.abs(every) >= abs(every[0]) - 1e-9))
    assert found.interval[0] < found.change < found.interval[1]


def test_pairing_shows_a_small_steady_gain_among_tunes_that_differ_widely():
    before = np.column_stack([np.arange(10, 90, 2), np.full(40, 100)]) * 1.0
    found = paired_change(before, before + np.array([1, 0]))
    assert found.interval == pytest.approx((1, 1))
    assert found.p < 0.001


@pytest.mark.slow
def test_a_grammar_against_itself_changes_nothing(bundled, grammar):
    copy = parse_grammar(grammar.text + "# a copy")
    summary = summarise(cross_validate(bundled[:3], grammar=copy, against=grammar, learning=QUICK), "three")
    assert not summary["departures"]
    for system in summary["against"]["systems"].values():
        assert {(system[m]["change"], system[m]["interval"], system[m]["p"]) for m in METRICS} == {(0, (0, 0), 1)}
        assert not system["better"] + system["worse"] + system["level"]
    assert as_text(summary).count("No analysis changed.") == 4


def test_the_gold_stays_the_baselines(grammar):
    tunes = [tune("Em C", "Ton-III Ton"), tune("G7 G7 C", "Dom (Dom) Ton"), tune("Gsus C", "Sus Ton"), tune("C", "Ton")]
    new = parse_grammar(without("coordination").replace(":  [bVI]", ":  [I]") + TWO_STEPS)
    gold, _, departures = baseline_gold(tunes, new, grammar)
    assert [(each.place, each.effect) for each in departures] == [(0, "changed"), (1, "broken"), (2, "added")]
    assert "chord 1 (Em as 'Ton-III')" in departures[0].detail
    assert gold[:2] == gold_analyses(tunes[:2], grammar)
    assert [point.x for point in gold[2].path] == [2, 1, 0]
    neither = baseline_gold(tunes[1:2], new, new)
    assert neither.tunes == gold[1:2]
    assert "under neither grammar" in neither.warnings[0]
    with pytest.raises(CorpusError, match="no entry 'Sus'"):
        baseline_gold(tunes, grammar, grammar)


def test_a_changed_meaning_loses_even_with_no_baseline_named():
    tunes = [tune("C G7 Em", "Ton Dom Ton-III")] * 4
    found = cross_validate(tunes, ["parser"], grammar=edited(":  [bVI]", ":  [I]"))
    assert "means something else now" in found.warnings[0]
    assert summarise(found, "four")["systems"]["parser"]["dependency_f"] < 100


def test_backoff_is_as_if_it_had_parsed_for_itself(bundled, grammar):
    options, gold = ParserOptions(floor=0.3), gold_analyses(bundled[:6], grammar)
    found = cross_validate(bundled[:6], ["backoff"], options=options).systems["backoff"]
    assert {score.analysis.source for score in found} == {"parser", "grammarless"}
    for place, score in enumerate(found):
        model = jazzhmm.Model.fit(gold[:place] + gold[place + 1 :], grammar, Smoothing(), None)
        assert score.analysis == jazzhmm.analyse(bundled[place].chart, "backoff", model=model, options=options)


def test_a_loss_is_traced_to_its_chords_in_every_format(grammar):
    sheets = "title: <b>&\x1b\nC Dm7 Db7 C\nTon Dom Dom-tritone Ton\n" * 8 + "title: Plain\nC G7 C\nTon Dom Ton\n" * 4
    found = cross_validate(
        read_corpus(sheets), ["parser", "grammarless"], grammar=edited("bV:D /c VII", "bV:D /c I"), against=grammar
    )
    summary = summarise(found, "twelve")
    parser = summary["against"]["systems"]["parser"]
    assert (parser["f"]["before"], parser["f"]["after"]) == (100, summary["systems"]["parser"]["f"])
    assert parser["f"]["p"] == pytest.approx(2 / 2**8)
    assert ([each["place"] for each in parser["worse"]], parser["better"]) == ([*range(8)], [])
    assert "Db7" in [chord["symbol"] for chord in parser["worse"][0]["chords"]]
    assert ("Dom-tritone", 0, 8) in [(c["gold"], c["before"], c["after"]) for c in parser["confusions"]]
    (difference,) = summary["system_differences"]
    assert difference["f"]["change"] == pytest.approx(parser["f"]["after"] - summary["systems"]["grammarless"]["f"])

    text, page = as_text(summary), as_html(summary)
    verdict = next(paragraph for paragraph in text.split("\n\n") if "F shows a significant loss" in paragraph)
    assert "Limit: the annotation of 8 tunes no longer derives" in verdict
    assert "5 more got worse" in text
    assert "\x1b" not in text + page
    assert page.count("<td>&lt;b&gt;&amp;") == 3 * 8  # with its F, its broken annotation and its chords
    figures = [ElementTree.fromstring(part.partition("<figcaption>")[0]) for part in page.split("<figure>")[1:]]
    assert len(figures) == 3


@pytest.mark.sample
@pytest.mark.parametrize(
    ("new", "limits"),
    [
        (PRE, ["parsed by CKY, whose search is pruned", "no test tune is annotated with Pre, so"]),
        (ELISION + "weight 1e6", ["combinator elision", "annotated with elision", "too few for any", "one seed"]),
        (PRE + "prefer a % (b % c) to (a % b) % c", ["this preference is set aside"]),
    ],
)
def test_what_limits_a_comparison_stands_beside_its_verdict(bundled, grammar, new, limits):
    found = cross_validate(bundled[:3], ["best"], grammar=edited(new=new), against=grammar, learning=QUICK)
    summary = summarise(found, "bundled")
    stated = summary["against"]["systems"]["best"]["limits"]
    assert all(any(words in limit for limit in stated) for words in [*limits, "model-labelled"])
    verdict = as_text(summary).split("\n\n")[2]
    assert verdict.startswith(("best  F shows", "best  No analysis changed"))
    assert all(limit in verdict for limit in stated)
