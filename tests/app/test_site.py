"""The static site: its downloads, its folder, its worker and its service worker."""

import base64
import hashlib
import json
import os
import shutil
import zipfile
from importlib.resources import files
from pathlib import Path

import pytest
from click.testing import CliRunner
from readers.playing import AABA, INTRO, band, changes, midi
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait
from support import ELISION, ROOT, TWO_STEPS
from writers.browser import find

import jazzhmm
from jazzhmm.app import downloads
from jazzhmm.app.downloads import DownloadError
from jazzhmm.app.requests import REQUESTS, answer
from jazzhmm.app.site import build_site, main, with_offline_list, write_site
from jazzhmm.errors import JazzError
from jazzhmm.evaluation.benchmark.chromium import hosting
from jazzhmm.writers import FORMATS

TUNE = "Title: Été\nCmaj7 | Em7b5 A7 | Dm7 | G7 | Em7 Eb7 | Dm7 Db7 | C6 | C6\n"
SHEET = "sheet", {"work": {"text": TUNE}}


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


# Downloads


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """An empty folder that stands for both registries, and an empty cache."""
    folder = tmp_path / "registry"
    (folder / "pyodide/-").mkdir(parents=True)
    monkeypatch.setenv("JAZZHMM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", folder.as_uri())
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("NPM_CONFIG_REGISTRY", raising=False)
    with hosting(folder) as address:
        monkeypatch.setenv("npm_config_registry", address.replace("//", "//me:secret@"))
        yield folder


def pin(monkeypatch, path):
    monkeypatch.setitem(downloads.HASHES, path.name, hashlib.sha256(path.read_bytes()).hexdigest())


def test_a_download_is_checked_and_kept(registry, monkeypatch):
    package = registry / "pyodide/-" / downloads.PYODIDE
    package.write_bytes(b"a package")
    with pytest.raises(JazzError, match="does not have the expected SHA-256 hash") as raised:
        downloads.fetch_pyodide()
    assert not isinstance(raised.value, DownloadError)  # which would skip the tests of the site
    pin(monkeypatch, package)
    downloads.fetch_pyodide().write_bytes(b"damaged")
    assert downloads.fetch_pyodide().read_bytes() == b"a package"
    package.unlink()
    assert downloads.fetch_pyodide().read_bytes() == b"a package"


def test_a_wheel_comes_from_pips_index(registry, monkeypatch):
    wheel = registry / "tiny-1.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("tiny-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n")
        archive.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    pin(monkeypatch, wheel)
    assert downloads.fetch_wheel(wheel.name).read_bytes() == wheel.read_bytes()
    with pytest.raises(DownloadError, match=r"cannot download defusedxml\S+ with pip(.|\n)*No matching distribution"):
        downloads.fetch_wheel(downloads.WHEELS[0])


def test_a_failed_download_is_a_message_and_leaves_the_earlier_build(registry, tmp_path):
    write_site({"index.html": b"old"}, tmp_path / "out")
    result = CliRunner().invoke(main, [str(tmp_path / "out")], catch_exceptions=False)
    assert result.exit_code == 1
    assert f"cannot download {downloads.PYODIDE} from the npm registry at 127.0.0.1:" in result.stderr
    assert "(status 404)" in result.stderr
    assert "secret" not in result.output
    assert (tmp_path / "out/index.html").read_bytes() == b"old"


@pytest.mark.parametrize(
    ("npmrc", "expected"),
    [
        ("", downloads.NPM_REGISTRY),
        ("; registry=https://a.example\n@scope:registry=https://b.example\nfund", downloads.NPM_REGISTRY),
        ('fund\n  registry = "https://a.example/n%20pm/" ; ours\n//a.example/:x=1', "https://a.example/n%20pm/"),
        ("registry=https://a.example\nregistry=https://${MIRROR}", "https://b.example"),
    ],
)
def test_the_users_npm_registry(npmrc, expected, tmp_path, monkeypatch):
    (tmp_path / ".npmrc").write_text(npmrc)
    for name in ("npm_config_registry", "npm_config_userconfig"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    for name, value in {"HOME": tmp_path, "USERPROFILE": tmp_path, "MIRROR": "b.example"}.items():
        monkeypatch.setenv(name, str(value))
    assert downloads.npm_registry() == expected
    monkeypatch.setenv("NPM_CONFIG_REGISTRY", "https://c.example")
    assert downloads.npm_registry() == "https://c.example"


# The folder


def test_an_earlier_build_is_replaced_whole(tmp_path):
    (tmp_path / "out").mkdir()
    write_site({"index.html": b"old", "gone/old.js": b""}, tmp_path / "out")
    (tmp_path / "out/.DS_Store").touch()
    (tmp_path / "link").symlink_to("out")
    write_site({"index.html": b"new"}, tmp_path / "link")
    assert contents(tmp_path / "out").keys() == {"index.html", ".gitattributes", "jazzhmm-site.txt"}
    assert (tmp_path / "out/index.html").read_bytes() == b"new"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "out"]


@pytest.mark.parametrize("built", [False, True])
@pytest.mark.parametrize("name", ["CNAME", ".git/HEAD", "python/mine.py"])
def test_a_folder_with_anything_else_is_refused(name, built, tmp_path):
    folder = tmp_path / "out"
    if built:
        write_site({"python/core.zip": b""}, folder)
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(JazzError, match="no part of an earlier build"):
        build_site(folder)
    with pytest.raises(JazzError, match="not a folder"):
        build_site(folder / name)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("step", ["write_bytes", "rename"])
def test_an_interrupted_build_leaves_the_earlier_one(step, tmp_path, monkeypatch):
    write_site({"index.html": b"old"}, tmp_path / "out")
    before, original = contents(tmp_path), getattr(Path, step)

    def interrupted(path, argument):
        if "new" in path.relative_to(tmp_path).parts:
            raise KeyboardInterrupt
        return original(path, argument)

    monkeypatch.setattr(Path, step, interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_site({"index.html": b"new"}, tmp_path / "out")
    assert contents(tmp_path) == before


def test_a_second_build_needs_no_registry_and_is_the_same(site, tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "_from_npm", None)
    monkeypatch.setattr(downloads, "_from_pip", None)
    result = CliRunner().invoke(main, [str(tmp_path / "out")], catch_exceptions=False)
    assert "Built the site" in result.stdout
    assert contents(tmp_path / "out") == contents(site.folder)


def test_the_site_is_small_and_has_its_licences(site):
    built = contents(site.folder)
    assert sum(map(len, built.values())) < 25e6
    manual = (ROOT / "docs/publishing.md").read_text("utf-8").lower()
    for package in downloads.HASHES:
        name = package.partition("-")[0]
        assert b"licen" in built[f"licences/{name}.txt"].lower()
        assert name in manual
    with zipfile.ZipFile(site.folder / "python/core.zip") as core:
        assert [name for name in core.namelist() if "/tests/" in name or name.endswith((".tunes", ".pyc"))] == []


# The worker

START = """
window.worker = new Worker(arguments[0] + "worker.js", { type: "module" });
window.heard = [];
worker.addEventListener("message", ({ data }) => heard.push(data));
"""
ASK = """
const [questions, done] = arguments, replies = [];
worker.onmessage = ({ data }) => "id" in data && replies.push(data) === questions.length && done(replies);
questions.forEach(([name, body], id) => worker.postMessage({ id, name, body }));
"""


@pytest.fixture(scope="module")
def chromium(chromium):
    chromium.set_script_timeout(120)
    return chromium


def start_worker(browser, url):
    """In a page of the site that has no script of its own."""
    browser.get(url + "licences/README.txt")
    browser.execute_script(START, url)


def ask(browser, *questions):
    replies = browser.execute_async_script(ASK, [(name, json.dumps(body)) for name, body in questions])
    assert [reply["id"] for reply in replies] == list(range(len(questions)))
    return [json.loads(reply["reply"]) for reply in replies]


def natively(name, body):
    return json.loads(answer(name, json.dumps(body)))


def rounded(data):
    """A probability's last digits depend on the processor."""
    return json.loads(base64.b64decode(data), parse_float=lambda number: round(float(number), 3))


def reading(name, data):
    return "read", {"name": name, "data": base64.b64encode(data).decode()}


@pytest.fixture(scope="class")
def worker(chromium, site):
    start_worker(chromium, site.url)
    return chromium


class TestTheWorker:
    def test_it_answers_in_order_what_is_asked_before_it_is_ready(self, worker):
        questions = [SHEET, ("nonsense", {}), ("sheet", {"work": {"text": "Dm7 | H#x"}}), ("grammar", {})]
        replies = ask(worker, *questions)
        assert replies[0]["title"] == "Été"
        assert replies == [natively(*question) for question in questions]
        kinds = [min(message) for message in worker.execute_script("return heard")]
        assert kinds[:2] == ["ready", "id"]
        assert kinds.count("ready") == 1

    def test_it_answers_every_request(self, worker):
        work = {"text": TUNE, "key": "Eb"}
        questions = {
            "theory": {"work": work},
            "choices": {"work": work, "indices": [2]},
            "correct": {"work": work, "bars": [2, 3], "key": 5},
            "notes": {"work": work},
            "print": {"works": [work, work], "worksheet": True},
            "find": {"stamps": [], "progression": "ii V"},
            "learn": {"tunes": [{"stamp": "damaged", "entry": {}}]},
        }
        assert {*questions, "sheet", "export", "read", "pack", "grammar"} == REQUESTS.keys()
        replies = ask(worker, *questions.items())
        assert [reply for reply in replies if "error" in reply] == []
        assert replies == [natively(*question) for question in questions.items()]

    def test_it_reads_the_library_that_it_packs(self, worker):
        (packed,) = ask(worker, ("pack", {"tunes": [{"title": "Été", "text": TUNE}]}))
        (reply,) = ask(worker, ("read", packed))
        assert [tune["text"] for tune in reply["tunes"]] == [TUNE]

    @pytest.mark.parametrize("addition", ["entry ?", TWO_STEPS, ELISION], ids=["wrong", "entry", "combinator"])
    def test_it_checks_and_uses_an_edited_grammar(self, worker, grammar, addition):
        text = grammar.text + addition
        questions = [("grammar", {"text": text}), ("sheet", {"work": {"text": TUNE}, "view": {"grammar": text}})]
        replies = ask(worker, *questions)
        assert replies[0]["usable"] == ("html" in replies[1]) == (addition != "entry ?")
        assert replies == [natively(*question) for question in questions]

    @pytest.mark.parametrize("format", FORMATS)
    def test_it_exports(self, worker, format):
        question = "export", {"works": [{"text": TUNE}], "format": format}
        (reply,), expected = ask(worker, question), natively(*question)
        assert "error" not in reply
        if format in ("json", "jsonl", "jams"):
            assert rounded(reply["data"]) == rounded(expected["data"])
        else:
            assert reply == expected

    @pytest.mark.parametrize("format", ["json", "jams", "musicxml"])
    def test_it_reads_what_it_exports(self, worker, format):
        question = reading(f"tune.{format}", jazzhmm.render(jazzhmm.analyse(TUNE), format).encode())
        (reply,) = ask(worker, question)
        assert reply["tunes"][0]["title"] == "Été"
        assert reply == natively(*question)

    def test_it_hears_midi(self, worker):
        question = reading("take.mid", midi(band(INTRO + 2 * AABA, lambda beat: 0.77 * beat)))
        (reply,) = ask(worker, question)
        assert changes(reply["tunes"][0]["text"]) == changes(AABA)
        assert reply == natively(*question)

    @pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252", "mac_roman"])
    def test_it_reads_text_in_any_encoding(self, worker, encoding):
        question = reading("tune.txt", TUNE.encode(encoding))
        (reply,) = ask(worker, question)
        assert reply["tunes"]
        assert reply == natively(*question)

    @pytest.mark.parametrize("format", ["chordpro", "humdrum", "ireal", "jams", "lab", "musicxml", "text"])
    def test_it_reads_real_files(self, worker, data, format):
        paths = [path for path in sorted((data / "charts" / format).iterdir()) if path.stat().st_size < 200_000]
        questions = [reading(path.name, path.read_bytes()) for path in paths]
        replies = ask(worker, *questions)
        assert any(reply.get("tunes") for reply in replies)
        assert replies == [natively(*question) for question in questions]

    def test_it_goes_on_after_an_exception(self, worker):
        escaped = worker.execute_async_script(ASK, [[["not a name"], 1]])
        assert json.loads(escaped[0]["reply"])["error"].startswith("jazzhmm failed: TypeError")
        assert ask(worker, SHEET) == [natively(*SHEET)]

    def test_it_goes_on_after_running_out_of_stack(self, worker):
        deep, after = ask(worker, reading("deep.json", b"[" * 200_000), SHEET)
        assert deep.get("error") or deep["problems"]
        assert after == natively(*SHEET)


@pytest.mark.parametrize("missing", ["pyodide.asm.wasm", "pyodide.asm.js", "core.zip"])
def test_the_worker_says_if_it_cannot_start(chromium, site, tmp_path, missing):
    shutil.copytree(site.folder, tmp_path / "broken", ignore=shutil.ignore_patterns(missing))
    with hosting(tmp_path) as address:
        start_worker(chromium, f"{address}/broken/")
        assert missing in ask(chromium, SHEET)[0]["error"]
        assert missing in chromium.execute_script("return heard.find((message) => message.failed).failed")


# The service worker

INSTALL = """
const [url, done] = arguments;
const registering = navigator.serviceWorker.register(url + "offline.js");
registering.then((registration) => registration.update()).then((registration) => {
  const worker = registration.installing ?? registration.waiting ?? registration.active;
  const settled = registration.active && registration.active !== worker ? "installed" : "activated";
  worker.onstatechange = () => [settled, "redundant"].includes(worker.state) && done(worker.state);
  worker.onstatechange();
});
"""


def small_site(version):
    page = f'<link rel="icon" href="data:,"><title>{version}</title><script src="a.js"></script>'
    return with_offline_list(
        {
            "index.html": page.encode(),
            "a.js": f"document.title += ' {version}'".encode(),
            "offline.js": files("jazzhmm.app").joinpath("static/offline.js").read_bytes(),
        }
    )


def publish(site, folder):
    """The host tells a changed file by its date, in whole seconds."""
    earlier = (folder / "a.js").stat().st_mtime if folder.exists() else 0
    write_site(site, folder)
    for path in folder.iterdir():
        os.utime(path, (earlier + 1e6, earlier + 1e6))


def title_at(browser, url):
    browser.get("about:blank")
    browser.get(url)
    return browser.title


def install(browser, url):
    browser.get(url)
    return browser.execute_async_script(INSTALL, url)


def cache_names(browser):
    return sorted(browser.execute_script("return caches.keys()"))


def test_the_whole_site_works_offline(chromium, site):
    with hosting(site.folder.parent) as address:
        url = f"{address}/{site.folder.name}/"
        chromium.get(url)
        chromium.execute_script("return navigator.serviceWorker.ready.then(() => true)")
    chromium.execute_cdp_cmd("Network.clearBrowserCache", {})
    chromium.get(url + "?from=bookmark")
    chromium.refresh()
    WebDriverWait(chromium, 60, 0.05).until(lambda _: len(Select(find(chromium, "#key")).options) > 1)  # by Python
    start_worker(chromium, url)
    questions = [SHEET, ("export", {"works": [{"text": TUNE}], "format": "midi"})]
    assert ask(chromium, *questions) == [natively(*question) for question in questions]


def test_a_new_build_takes_over_whole_and_leaves_other_sites_alone(chromium, tmp_path):
    publish(small_site("other"), tmp_path / "a2")
    publish(small_site("one"), tmp_path / "a")
    with hosting(tmp_path) as address:
        url = f"{address}/a/"
        assert install(chromium, f"{address}/a2/") == install(chromium, url) == "activated"
        old, other = cache_names(chromium)

        publish(small_site("two") | {"a.js": small_site("one")["a.js"]}, tmp_path / "a")  # half uploaded
        assert install(chromium, url) == "redundant"
        assert title_at(chromium, url) == "one one"

        publish(small_site("two"), tmp_path / "a")
        assert install(chromium, url) == "installed"
        assert chromium.execute_script("return fetch('a.js').then((response) => response.text())").endswith("one'")

        def has_taken_over(_):
            chromium.get(f"{address}/a2/")
            return old not in cache_names(chromium)

        WebDriverWait(chromium, 20, 0.05).until(has_taken_over)
    assert title_at(chromium, url) == "two two"
    assert title_at(chromium, f"{address}/a2/index.html") == "other other"
    assert cache_names(chromium)[1:] == [other]


def test_an_emptied_cache_is_filled_again(chromium, tmp_path):
    publish(small_site("one"), tmp_path / "a")
    with hosting(tmp_path) as address:
        install(chromium, f"{address}/a/")
        chromium.execute_script("return caches.delete(arguments[0])", *cache_names(chromium))
        assert install(chromium, f"{address}/a/") == "activated"
    assert title_at(chromium, f"{address}/a/") == "one one"
