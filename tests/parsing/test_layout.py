"""A trellis that is laid out once and kept counts what a fresh one does, which is itself checked by brute force."""

from dataclasses import replace

import numpy as np
import pytest
from support import dense_lattice, edited, random_lattice, scored

from jazzhmm.parsing.results import NoParseError
from jazzhmm.parsing.trellis import Trellis
from jazzhmm.parsing.trellis.layout import Layout

COMMON = "Ton Dom Dom-tritone Dom-Rep Ton-Rep Subdom"


def check(grammar, lattice):
    """The trellis is laid out under other scores than those that it then takes."""
    scores, _ = lattice.arrays
    found, wanted = scores.zeros(), scores.zeros()
    Trellis(grammar, lattice).add_expectations(wanted)
    layout = Layout.of(grammar, replace(lattice, scores=np.zeros(lattice.scores.shape))).compact()
    layout.add_expectations(scores, found)
    for ours, theirs in zip(found, wanted, strict=True):
        assert np.allclose(ours, theirs, rtol=1e-9, atol=1e-12)
    return layout, found


@pytest.mark.parametrize("scale", [1, 500], ids=["moderate", "huge"])
def test_it_counts_as_the_trellis_does(scale, grammar, bundled):
    parsed = 0
    for seed in range(40):
        lattice = random_lattice(grammar, bundled, seed)
        try:
            check(grammar, replace(lattice, scores=scale * lattice.scores))
            parsed += 1
        except NoParseError:
            with pytest.raises(NoParseError):
                Layout.of(grammar, lattice)
    assert parsed > 20


@pytest.mark.parametrize("scale", [1, 15])
def test_it_counts_a_coordination_that_has_scores(scale):
    grammar = edited("and g ends cadential\n", "and g ends cadential  weight 2\n")
    lattice = dense_lattice(grammar, "Dm7 G7 Em7 A7 Dm7 G7 Dm7 G7 C", COMMON)
    lattice = replace(lattice, scores=scale * lattice.scores, combinators={"coordination": np.linspace(-1, 2, 9)})
    layout, counts = check(grammar, lattice)
    assert counts.events[:, layout.uses.coordination].sum() > 0.1


def test_raising_every_score_alike_changes_no_probability(grammar, both_twins):
    """Scores this large are summed in logs."""
    lattice = dense_lattice(grammar, "Dm7 G7 Em7 A7 Dm7 G7 Dm7 G7 C", COMMON)
    moderate, raised = Trellis(grammar, lattice), Trellis(grammar, replace(lattice, scores=lattice.scores + 100))
    assert raised.total - 100 * len(lattice.chords) == pytest.approx(moderate.total, abs=1e-9)
    assert np.allclose(raised.marginals(), moderate.marginals(), atol=1e-9)


def test_a_long_tune_has_wider_indices(grammar, bundled):
    chords = bundled[0].chart.chords * 40
    lattice = scored(grammar, chords, np.ones((len(chords), len(grammar.entries))), np.random.default_rng(0))
    layout, _ = check(grammar, lattice)
    assert layout.uses.links.shape[1] > 2**16
