"""Other readings, confidences and pins."""

import subprocess
import sys

import pytest

import jazzhmm
from jazzhmm.jit import interpreted

DOUBTFUL = "Cmaj7 | Bm7b5 E7 | Am7 | D7 | Dm7 G7"


def categories(analysis):
    return [chord["category"] for chord in analysis.to_dict()["chords"]]


def test_top_readings_are_distinct_and_in_order():
    best = jazzhmm.analyse(DOUBTFUL, top=20)
    readings = [best, *best.alternatives]
    assert best.path == jazzhmm.analyse(DOUBTFUL).path
    assert len({(*categories(each), each.dependencies) for each in readings}) == 20
    probabilities = [each.probability for each in readings]
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0.9 < sum(probabilities) < 1
    assert [other["probability"] for other in best.to_dict()["alternatives"]] == pytest.approx(probabilities[1:])


def test_all_the_readings_of_a_chord_sum_to_one():
    best = jazzhmm.analyse("G7", top=100)
    assert sum(each.probability for each in (best, *best.alternatives)) == pytest.approx(1)


@pytest.mark.parametrize("system", ["best", "backoff"])
def test_the_rest_is_analysed_around_a_pin(system):
    chords = "Cmaj7 | Bm7b5 E7 | Am7 D7 | Gmaj7"
    assert [categories(jazzhmm.analyse(chords, system, pins={3: pin}))[3] for pin in "TD"] == ["Ton", "Dom"]
    assert categories(jazzhmm.analyse("Dm7 G7 C", system, pins={2: "Dom"})) == ["Dom"] * 3


def test_a_pin_holds_for_a_restated_chord_up_to_another():
    assert categories(jazzhmm.analyse("Am7 Am7 D7 G", pins={0: "T"}))[:2] == ["Ton-Rep", "Ton"]
    assert categories(jazzhmm.analyse("Am7 Am7 D7 G", pins={0: "Ton", 1: "Dom"}))[:2] == ["Ton", "Dom"]


def test_pins_that_no_reading_has_are_not_dropped():
    analysis = jazzhmm.analyse("G7 D", pins={0: "Dom", 1: "Ton"})
    assert (analysis.source, analysis.warnings) == (
        "none",
        ("no full parse with these pins: the grammar has no reading",),
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"pins": {5: "T"}}, "no chord at index 5"),
        ({"pins": {0: "Dmo"}}, "did you mean Dom"),
        ({"pins": {0: "Ton-III"}}, "needs a chord of class min"),
        ({"pins": {0: "T"}, "system": "grammarless"}, "takes no pins"),
        ({"top": 0}, "from 1 to 100"),
        ({"top": 2, "system": "parser"}, "only the system best"),
        ({"key": "X"}, "not a key"),
    ],
)
def test_a_wrong_request_is_named(settings, message):
    with pytest.raises(jazzhmm.JazzError, match=message):
        jazzhmm.analyse("G7 C", **settings)


def test_real_tunes_read_the_same_without_numba(bundled):
    for tune in bundled[::4]:
        with interpreted():
            plain = jazzhmm.analyse(tune.chart, top=3)
        compiled = jazzhmm.analyse(tune.chart, top=3)
        assert plain.keys == compiled.keys
        assert plain.keys.chances == pytest.approx(compiled.keys.chances)
        for found, wanted in zip((plain, *plain.alternatives), (compiled, *compiled.alternatives), strict=True):
            assert found.reading == wanted.reading
            assert found.probability == pytest.approx(wanted.probability)
            assert found.confidences == pytest.approx(wanted.confidences)


@pytest.mark.slow
def test_best_does_not_import_torch():
    code = "import sys, jazzhmm; jazzhmm.analyse('Dm7 G7 C').to_dict(); print('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "False\n"
