import gc
import json
import os
from pathlib import Path

import pytest
from browsers import start_chromium
from hypothesis import settings

import jazzhmm
from jazzhmm.files import cache_folder
from jazzhmm.jit import interpreted

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_collection_finish():
    """Makes the garbage collector run seldom, and skip what is imported by now, which takes a second to search."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session", autouse=True)
def _scratch_cache(tmp_path_factory):
    """No test touches the user's own cache, except to share any packages that a build of the site has fetched."""
    scratch, fetched = tmp_path_factory.mktemp("cache"), cache_folder() / "site"
    if fetched.is_dir():
        (scratch / "site").symlink_to(fetched)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JAZZHMM_CACHE", str(scratch))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of other people's data, which is not in the repository."""
    if not os.environ.get("JAZZHMM_TEST_DATA"):
        pytest.skip("needs the outside data: set JAZZHMM_TEST_DATA")
    return Path(os.environ["JAZZHMM_TEST_DATA"])


@pytest.fixture(scope="session")
def reference_file(data):
    return data / "reference" / "chord_corpus.txt"


@pytest.fixture(scope="session")
def reference(reference_file):
    return jazzhmm.load_corpus(reference_file)


@pytest.fixture(scope="session")
def gold(data):
    return json.loads((data / "reference" / "gold.json").read_text())


@pytest.fixture(scope="session")
def bundled():
    return jazzhmm.load_corpus("bundled")


@pytest.fixture(scope="session")
def grammar():
    return jazzhmm.load_grammar()


@pytest.fixture(scope="session")
def model():
    return jazzhmm.load_model()


@pytest.fixture(params=["numba", "numpy"])
def both_twins(request):
    """Runs a test with the compiled loops, and again with their numpy twins."""
    with interpreted(request.param == "numpy"):
        yield


@pytest.fixture(scope="module")
def chromium():
    with start_chromium() as browser:
        yield browser
