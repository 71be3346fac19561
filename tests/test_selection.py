"""No slow test is left out unless the run says so."""

import pytest
import selection

pytest_plugins = ["pytester"]

TESTS = """
import pytest

@pytest.fixture
def chromium(): ...

@pytest.fixture
def page(chromium): ...

def test_plain(): ...

@pytest.mark.slow
def test_marked(): ...

def test_in_a_browser(page): ...

@pytest.mark.sample
@pytest.mark.parametrize("case", "ab")
def test_sampled(page, case): ...
"""
QUICK, SLOW = {"plain", "sampled[a]"}, {"marked", "in_a_browser", "sampled[b]"}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], QUICK),
        (["-x"], QUICK),
        (["--all"], QUICK | SLOW),
        (["test_some.py"], QUICK | SLOW),
        (["test_some.py::test_marked"], {"marked"}),
        (["-k", "marked"], {"marked"}),
        (["-m", "slow"], SLOW),
    ],
)
def test_what_a_run_takes(pytester, arguments, expected):
    pytester.makeini("[pytest]\nmarkers =\n  slow\n  sample")
    pytester.makepyfile(test_some=TESTS)
    result = pytester.runpytest_inprocess("-rp", *arguments, plugins=[selection])
    assert {line.partition("::test_")[2] for line in result.outlines if line.startswith("PASSED")} == expected
    assert ("The slow tests were left out." in result.stdout.str()) == (expected == QUICK)
