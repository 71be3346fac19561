from dataclasses import replace

import numpy as np
import pytest
from support import ELISION, PRE, QUICK, RETROGRESSION, edited, transposed
from support import tune as annotated

import jazzhmm
from jazzhmm.corpora.gold import gold_analyses
from jazzhmm.corpora.rewriting import Rewritten, cut, turned_around
from jazzhmm.models.crf import stock
from jazzhmm.models.crf.facts import observe
from jazzhmm.models.crf.gradient import Gradient
from jazzhmm.models.crf.instances import Recipe, instance
from jazzhmm.models.crf.templates import TEMPLATES
from jazzhmm.models.crf.training import learn
from jazzhmm.models.crf.tying import Tying
from jazzhmm.models.priors import Priors
from jazzhmm.models.rows import sum_rows
from jazzhmm.music.runs import Outline
from jazzhmm.options import LEVERS, Learning
from jazzhmm.parsing import parse
from jazzhmm.parsing.lattice import Lattice
from jazzhmm.parsing.parser import fill_chart
from jazzhmm.readers import as_chart

KEYS = jazzhmm.load_model().keys


@pytest.fixture(scope="module")
def tunes(bundled, grammar):
    return gold_analyses(bundled[15:21], grammar)


def loss(tying, weights, batch, amounts):
    """The negative log-likelihood, by the whole tables and the parser that analyses use."""
    tables, total = tying.tables(weights), 0
    for made, amount in zip(batch, amounts, strict=True):
        lattice = made.recipe.columns.lattice(
            made.observed, sum_rows(tables.rows, made.rows, amount), tables.neighbours
        )
        total += fill_chart(made.recipe.grammar, lattice).total
        for scores, (places, counts) in zip(lattice.arrays[0], made.uses, strict=True):
            total -= scores.ravel()[places] @ counts
    return total


@pytest.mark.parametrize("new", ["", PRE + RETROGRESSION + ELISION])
def test_the_gradient_matches_finite_differences(new, monkeypatch):
    monkeypatch.setattr("jazzhmm.parsing.parser._OPTIONS", jazzhmm.ParserOptions(beam=0, threshold=0))
    grammar, rng = edited(new=new), np.random.default_rng(0)
    first, second = gold_analyses(
        [annotated("D7 G7 | Db7 | C", "Dom Dom | (Dom-tritone) | Ton"), annotated("C G7 F C", "Ton Ton Subdom Ton")],
        grammar,
    )
    recipe = Recipe(grammar, KEYS, TEMPLATES, tuple(grammar.entries))
    batch = [instance(version, recipe) for version in (turned_around(first), cut(second))]
    amounts = [np.maximum(rng.normal(size=made.rows.shape), 0) for made in batch]
    tying = Tying(grammar, TEMPLATES, Priors.none(grammar))
    weights = np.append(0, rng.normal(scale=0.1, size=tying.size - 1))

    by_weights, gradient = Gradient(tying, tying.mask(bool), batch), np.zeros(tying.size)
    for _ in range(2):  # a batch leaves nothing behind for the next
        slopes = np.zeros(len(by_weights.movable))
        by_weights.add(weights[by_weights.movable], batch, np.concatenate(amounts), slopes)
    gradient[by_weights.movable] = slopes
    for kind in ("chords", "implied", "conjuncts", "pairs", "leaps", *(["combinators"] if new else [])):
        step = 1e-5 * rng.normal(size=len(weights)) * tying.mask(lambda label, k=kind: label.startswith(k))
        above, below = (loss(tying, weights + sign * step, batch, amounts) for sign in (1, -1))
        assert abs(gradient @ step) > 1e-7
        assert (above - below) / 2 == pytest.approx(gradient @ step, rel=1e-4)


@pytest.mark.parametrize("rewrite", [Rewritten.of, lambda tune: Rewritten.of(tune).bar_by_bar(), turned_around])
@pytest.mark.parametrize("new", ["", ELISION])
def test_an_instance_is_the_annotated_reading(tunes, rewrite, new):
    grammar = edited(new=new)
    recipe = Recipe(grammar, KEYS, TEMPLATES, tuple(grammar.entries))
    columns = recipe.columns
    for tune in tunes:
        _, observed, _, uses, _ = instance(rewrite(tune), recipe)
        lattice = Lattice.of(observed.runs.chords, [dict.fromkeys(grammar.entries, 1)] * len(observed.facts))
        entries, events = np.zeros(lattice.scores.shape), np.zeros((len(lattice.chords), 2 + len(columns.combinators)))
        for scores, (places, counts) in zip((entries, events), uses, strict=False):
            scores.ravel()[places] = counts
        lattice = replace(lattice, scores=entries, openings=events[:, 0] - 0.5, closings=events[:, 1] - 0.5)
        path, _ = parse(jazzhmm.load_grammar(), lattice).candidates[0].reading.interpret(observed.runs.starts)
        assert [point[:3] for point in path[: len(tune.path)]] == [point[:3] for point in tune.path], tune.chart.title
        assert events[:, 2:].sum() < 0.05


def test_a_tune_with_an_open_cadence_after_its_last_tonic_is_learnt():
    model = jazzhmm.train([annotated("C | Dm7 | G7", "Ton | Dom | Dom")])
    assert [point.function for point in jazzhmm.analyse("C Dm7 G7", model=model).path] == ["T", "D", "D"]


def test_a_tune_that_is_one_open_cadence_is_learnt():
    model = jazzhmm.train([annotated("Dm7 | G7", "Dom | Dom")])
    assert [point.function for point in jazzhmm.analyse("Dm7 G7", model=model).path] == ["D", "D"]


def test_training_is_seeded(tunes, grammar):
    first, again, other = (
        learn(tunes, grammar, KEYS, Learning(seed, 1)).blocks["chords entry=Dom"] for seed in (0, 0, 1)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_trellises_that_there_is_no_room_to_keep_change_no_weight(tunes, grammar, monkeypatch):
    kept = learn(tunes[:3], grammar, KEYS, QUICK).blocks
    monkeypatch.setattr(stock, "MAX_BYTES", 100_000)
    small = stock.Stock()
    remade = learn(tunes[:3], grammar, KEYS, QUICK, small).blocks
    assert remade.keys() == kept.keys()
    assert all(np.array_equal(kept[label], remade[label]) for label in kept)

    groups = small.groups(tunes[:3], Recipe(grammar, KEYS, TEMPLATES, ()), 0, lambda: None)
    assert not any(made.trellis for group in groups for made in group)


def test_a_stock_makes_each_instance_once_and_tells_tunes_apart_by_their_sections(tunes, grammar):
    tune, shared, recipe = tunes[0], stock.Stock(), Recipe(grammar, KEYS, TEMPLATES, ())
    divided = tune._replace(chart=replace(tune.chart, sections=(3,)))
    (first,), (again,), (other,) = shared.groups([tune, tune, divided], recipe, None, lambda: None)
    assert divided == tune
    assert first is again
    assert first is not other


@pytest.mark.sample
@pytest.mark.parametrize("lever", LEVERS)
def test_each_lever_can_be_left_out(tunes, grammar, lever):
    full, less = (learn(tunes[:2], grammar, KEYS, Learning(epochs=2, without=w)) for w in ((), (lever,)))
    assert not any(label.startswith(lever) for label in less.blocks)
    assert full.nesting != less.nesting or not np.array_equal(*(w.blocks["chords entry=Dom"] for w in (full, less)))


def test_the_model_sees_no_absolute_pitch_and_no_declared_key(bundled):

    moved = [replace(t, chart=transposed(t.chart, 1 + n), key="F# minor") for n, t in enumerate(bundled[15:21])]
    ours, theirs = (jazzhmm.train(tunes, learning=QUICK).weights.blocks for tunes in (bundled[15:21], moved))
    assert ours.keys() == theirs.keys()
    assert all(np.allclose(ours[label], theirs[label], atol=1e-5) for label in ours)


def changed_templates(first, second, **corrections):
    analyses = jazzhmm.analyse(first), jazzhmm.analyse(second, **corrections)
    before, after = (TEMPLATES.rows(observe(each.outline, each.keys).facts) for each in analyses)
    return {template for template, differs in zip(TEMPLATES.all, (before != after).any(axis=0), strict=True) if differs}


def test_a_tune_is_parsed_in_the_keys_that_are_shown():
    chords = "Am7 D7 | Gmaj7 | Am7 D7 | Gmaj7"
    local = {template for template in TEMPLATES.all if "degree-local" in template}
    assert changed_templates(chords, chords, key="G") == set()
    assert changed_templates(chords, chords, corrections="3-4=Em") == local
    assert changed_templates(chords, f"Key: Em\n{chords}", corrections="1-4=Em") - local == {
        template for template in TEMPLATES.all if "degree" in template
    }


def test_the_model_sees_the_bass_and_the_extensions():
    assert changed_templates("Am7 D7 | G6", "Am7 D7/F# | G6") == {("bass", "kind")}
    assert changed_templates("Am7 D7 | G6", "Am7 D7b9 | G6") == {("colour", "kind")}


def test_a_pickup_does_not_shift_the_metre():
    plain = as_chart("Cmaj7 | A7 | Dm7 G7 | C")
    late = jazzhmm.Chart((as_chart("N.C. C").chords[0], *plain.chords), (1, *plain.durations), start=3)
    assert np.array_equal(*(observe(Outline.of(chart), KEYS.find(chart)).facts for chart in (plain, late)))
