import pytest

from jazzhmm.evaluation import metrics
from jazzhmm.evaluation.metrics import Tally
from jazzhmm.evaluation.thesis import read_outputs
from jazzhmm.evaluation.uncertainty import f_interval
from jazzhmm.music.space import Dependency, Point


def path(*steps):
    return [Point(x, y, function, 0) for x, y, function in steps]


GOLD = path((2, 0, "D"), (1, 0, "D"), (0, 0, "T"))


@pytest.mark.parametrize(
    ("predicted", "expected"),
    [
        (GOLD, (3, 3, 3)),
        (path((6, -1, "D"), (5, -1, "D"), (4, -1, "T")), (3, 3, 3)),
        (path((2, 0, "D"), (1, 0, "T"), (0, 0, "T")), (2.5, 3, 3)),
        (path((2, 0, "D"), (1, 1, "D"), (0, 1, "T")), (2.5, 3, 3)),
        (path((2, 0, "D"), (1, 0, "T")), (2, 2, 3)),
        ([], (0, 0, 3)),
    ],
)
def test_tonal_space_by_hand(predicted, expected):
    assert metrics.tonal_space(GOLD, predicted) == expected


def test_a_dependency_must_match_whole():
    gold = [Dependency(0, 1, "leftonto"), Dependency(1, 2, "leftonto"), Dependency(2, None, "C")]
    assert metrics.dependencies(gold, [gold[0], Dependency(1, 3, "leftonto"), Dependency(2, None, "G")]) == (1, 3, 3)


def test_tallies_are_summed_before_dividing():
    total = metrics.summed([Tally(9, 10, 10), Tally(0, 0, 20)])
    assert (total.precision, total.recall, total.f) == (90, 30, 45)


def test_the_interval_is_about_four_standard_errors_wide():
    assert f_interval([Tally(1, 1, 1), Tally(0, 1, 1)] * 200) == pytest.approx((45.1, 54.9), abs=0.6)


@pytest.mark.parametrize(
    ("system", "f", "dependency_f"), [("HmmPath", 80.98, 0), ("PCCG", 90.50, 88.51), ("St+PCCG", 91.47, 89.48)]
)
def test_the_published_outputs_get_their_published_scores(data, system, f, dependency_f):
    outputs = read_outputs(data / "reference", system)
    assert metrics.summed(tune.tonal_space for tune in outputs).f == pytest.approx(f, abs=0.02)
    assert metrics.summed(tune.dependencies for tune in outputs).f == pytest.approx(dependency_f, abs=0.02)
