"""The server over HTTP, and the command that starts it."""

import http.client
import json
import signal
import socket
import subprocess
import sys
import threading
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from jazzhmm.app import server
from jazzhmm.app.folder import Folder
from jazzhmm.app.requests import answer
from jazzhmm.cli import main
from jazzhmm.files import MAX_BYTES
from jazzhmm.jit import interpreted, is_compiling

JSON = {"Content-Type": "application/json"}
SHEET = json.dumps({"work": {"text": "Dm7 G7 | C"}})


@pytest.fixture(autouse=True)
def opened(monkeypatch):
    """The addresses that a browser was asked to open. The user then presses Ctrl-C."""
    addresses = []

    def browse(address):
        addresses.append(address)
        raise KeyboardInterrupt

    monkeypatch.setattr(webbrowser, "open", browse)
    return addresses


@pytest.fixture(scope="module")
def charts(tmp_path_factory):
    return tmp_path_factory.mktemp("charts")


@pytest.fixture(scope="module")
def address(charts):
    with server.serving(charts, 0) as address:
        yield address


def fetch(address, path, body=None, headers=JSON):
    with closing(http.client.HTTPConnection(urlsplit(address).netloc, timeout=30)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def post(address, path, body):
    status, _, reply = fetch(address, path, body)
    assert status == 200
    return json.loads(reply)


def test_the_page_and_its_files(address, charts):
    assert urlsplit(address).hostname == "127.0.0.1"
    for name, content in server.assets("served", Folder(charts).identity).items():
        assert fetch(address, f"/{name}")[::2] == (200, content)
        assert name.endswith(".js") == ("javascript" in fetch(address, f"/{name}")[1]["Content-Type"])
    assert fetch(address, "/")[1]["Content-Type"] == "text/html; charset=utf-8"
    assert {fetch(address, path)[0] for path in ("/none.js", "/../server.py", "/%2e%2e%2fserver.py")} == {404}


@pytest.mark.parametrize("path", ["/", "/none", "/api/sheet"])
def test_every_reply_has_the_strict_headers(address, path):
    headers = fetch(address, path)[1]
    assert headers["Content-Security-Policy"].startswith("default-src 'self'; img-src 'self' data:;")
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"


def test_requests_and_the_library(address):
    assert "Dm7" in post(address, "/api/sheet", SHEET)["html"]
    saved = post(address, "/library/save", json.dumps({"title": "A", "text": "G7 | C"}))
    assert post(address, "/library/load", json.dumps(saved))["text"] == "G7 | C"
    for path in ("/api/sheet", "/api/none", "/library/load", "/library/none"):
        assert list(post(address, path, b"\xff{")) == ["error"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://127.0.0.1:PORT"}, 200),
        ({"Host": "localhost:PORT", "Origin": "http://localhost:PORT"}, 200),
        ({"Content-Type": "Application/JSON; charset=utf-8"}, 200),
        ({"Host": "example.invalid:PORT"}, 403),
        ({"Host": "example.invalid:PORT", "Origin": "http://example.invalid:PORT"}, 403),
        ({"Host": "localhost:1"}, 403),
        ({"Origin": "http://example.invalid"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain; application/json"}, 415),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 415),
    ],
)
def test_only_the_apps_own_page_is_answered(address, headers, status):
    headers = {name: value.replace("PORT", str(urlsplit(address).port)) for name, value in headers.items()}
    assert fetch(address, "/library/list", "{}", JSON | headers)[0] == status


def test_a_request_past_the_limit_is_refused(address, monkeypatch):
    assert server.MAX_REQUEST > MAX_BYTES * 4 / 3 + 10_000
    monkeypatch.setattr(server, "MAX_REQUEST", 100)
    assert fetch(address, "/library/list", iter([b" " * 50] * 2))[0] == 200
    for body, headers in ((iter([b" " * 50] * 3), JSON), (b"", JSON | {"Content-Length": "101"})):
        status, _, reply = fetch(address, "/api/read", body, headers)
        assert (status, json.loads(reply)) == (413, {"error": "larger than the limit of 50 MB"})


def test_a_slow_request_holds_up_no_other_and_none_uses_numba(tmp_path, monkeypatch):
    meeting = threading.Barrier(2, timeout=10)

    def wait_for_the_other(*_):
        meeting.wait()
        return json.dumps(is_compiling())

    monkeypatch.setattr(server, "answer", wait_for_the_other)
    with server.serving(tmp_path, 0) as address, ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda _: post(address, "/api/sheet", "{}"), range(2))) == [False, False]


def test_requests_at_once_get_the_answers_that_they_get_alone(address):
    texts = [f"Dm7 G7 | {root}m7b5 A7 | Dm7 Db7 | C" for root in "CDEFGAB"]
    bodies = [json.dumps({"work": {"text": text}}) for text in texts]
    with ThreadPoolExecutor(7) as pool:
        replies = list(pool.map(lambda body: post(address, "/api/sheet", body), bodies))
    with interpreted():
        assert replies == [json.loads(answer("sheet", body)) for body in bodies]


def test_the_default_port_gives_way_and_a_named_one_does_not(tmp_path, monkeypatch, opened):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(server, "DEFAULT_PORT", port)
        result = CliRunner().invoke(main, ["serve", str(tmp_path), "--port", str(port)])
        assert (result.exit_code, result.stdout) == (2, "")
        assert f"cannot listen on port {port}: Address already in use; name another" in result.stderr
        CliRunner().invoke(main, ["serve", str(tmp_path)])
    CliRunner().invoke(main, ["serve", str(tmp_path)])
    assert [urlsplit(address).port == port for address in opened] == [False, True]


def test_the_default_folder_is_in_the_home_and_not_yet_made(tmp_path, monkeypatch, opened):
    monkeypatch.setenv("HOME", str(tmp_path))
    result = CliRunner().invoke(main, ["serve", "--port", "0"])
    assert (result.exit_code, result.stdout.split()) == (0, opened)
    assert str(tmp_path / "jazzhmm-charts") in result.stderr
    assert not (tmp_path / "jazzhmm-charts").exists()


def test_a_file_is_not_a_folder():
    result = CliRunner().invoke(main, ["serve", __file__, "--port", "0"])
    assert (result.exit_code, result.stderr) == (2, f"jazzhmm: {__file__}: not a folder\n")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_it_is_quiet_through_bad_requests_and_at_the_end(tmp_path, ending):
    command = [sys.executable, "-m", "jazzhmm", "serve", tmp_path, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            url = urlsplit(address)
            start = f"POST /api/sheet HTTP/1.1\r\nHost: {url.netloc}\r\nContent-Type: application/json\r\n"
            for request in ("nonsense\r\n\r\n", start + "Content-Length: 9\r\n\r\n{"):
                with socket.create_connection((url.hostname, url.port)) as connection:
                    connection.sendall(request.encode())
            assert "html" in post(address, "/api/sheet", SHEET)
        finally:
            process.send_signal(ending)
        output, messages = process.communicate(timeout=30)
    assert (process.returncode, output, messages.count("\n")) == (0, "", 1), messages


def test_other_commands_do_not_import_the_server():
    code = "import sys, jazzhmm.cli; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "jazzhmm.cli.serve" in modules
    assert not {"starlette", "uvicorn"} & set(modules)
