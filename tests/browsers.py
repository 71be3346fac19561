"""Chromium for the tests of pages, reports and the app."""

import pytest

from jazzhmm.evaluation.benchmark.chromium import programs, start


def start_chromium(*flags):
    if not all(programs()):
        pytest.skip("needs chromium and chromedriver on the path")
    return start(*flags)
