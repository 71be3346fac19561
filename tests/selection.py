"""Which tests a run takes. With no arguments it leaves out the slow ones. `--all`, or any choice of tests, does not.

A test is slow if it is marked so or needs a browser. Of one that is marked `sample`, the first case is quick and any
others are slow.
"""

import pytest

COSTLY_FIXTURES = {"app", "chromium", "site"}


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too")


@pytest.hookimpl(tryfirst=True)  # so that `-m slow` finds the marks that are added here
def pytest_collection_modifyitems(config, items):
    mark_slow(items)
    if not is_quick_run(config):
        return
    slow = [item for item in items if item.get_closest_marker("slow")]
    items[:] = [item for item in items if not item.get_closest_marker("slow")]
    config.hook.pytest_deselected(items=slow)


def pytest_terminal_summary(config, terminalreporter):
    if is_quick_run(config):
        terminalreporter.write_line("The slow tests were left out. `./run test --all` runs them too.", yellow=True)


def mark_slow(items):
    sampled = set()
    for item in items:
        if item.get_closest_marker("sample"):
            is_slow = item.function in sampled
            sampled.add(item.function)
        else:
            is_slow = not COSTLY_FIXTURES.isdisjoint(item.fixturenames)
        if is_slow:
            item.add_marker("slow")


def is_quick_run(config):
    names_tests = config.args_source == pytest.Config.ArgsSource.ARGS
    choices = (config.getoption(name, None) for name in ("all", "keyword", "markexpr", "lf"))
    return not names_tests and not any(choices)
