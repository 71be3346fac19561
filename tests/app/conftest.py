from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest
from app.driving import DESKTOP, App
from app.webkit import missing_programs, webkit_browser
from browsers import start_chromium

from jazzhmm.app.downloads import DownloadError
from jazzhmm.app.server import serving
from jazzhmm.app.site import build_site
from jazzhmm.evaluation.benchmark.chromium import hosting


class Site(NamedTuple):
    folder: Path
    url: str  # it ends in a slash


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The static site, built once and served from a sub-path on loopback."""
    root = tmp_path_factory.mktemp("host")
    folder = root / "music" / "jazz"
    try:
        build_site(folder)
    except DownloadError as error:
        pytest.skip(f"needs the site's packages: {error.message}")
    with hosting(root) as address:
        yield Site(folder, f"{address}/music/jazz/")


@contextmanager
def in_chromium(url, workplace, folder=None):
    with start_chromium(f"--log-net-log={workplace / 'network.json'}") as browser:
        downloads = {"behavior": "allow", "downloadPath": str(workplace / "downloads")}
        browser.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
        yield App(browser, url, workplace, folder)


@pytest.fixture(scope="session")
def served_page(tmp_path_factory):
    workplace = tmp_path_factory.mktemp("served")
    folder = workplace / "charts"
    with serving(folder, 0) as url, in_chromium(url, workplace, folder) as page:
        yield page


@pytest.fixture(scope="session")
def static_page(site, tmp_path_factory):
    with in_chromium(site.url, tmp_path_factory.mktemp("static")) as page:
        yield page


@pytest.fixture(scope="session")
def webkit_page(site, tmp_path_factory):
    """The static app, which is the one that Safari's users have."""
    if missing := missing_programs():
        pytest.skip(f"needs {' and '.join(missing)} on the path")
    workplace = tmp_path_factory.mktemp("webkit")
    with webkit_browser(workplace) as browser:
        yield App(browser, site.url, workplace)


@pytest.fixture
def app(request):
    """The app with an empty library: the served one, unless the test is marked. It must log no error.

    Python takes seconds to start in a browser, so tests share a page, and load it again only after one that failed.
    """
    page = request.getfixturevalue(f"{getattr(request, 'param', 'served')}_page")
    failures = request.session.testsfailed
    page.resize(DESKTOP)
    page.reset()
    yield page
    page.is_sound = request.session.testsfailed == failures
    assert page.errors() == []
