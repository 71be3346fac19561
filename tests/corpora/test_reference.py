"""The download, against a server on the loopback interface."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import jazzhmm
from jazzhmm.corpora import reference
from jazzhmm.errors import CorpusError

BODY = b"Chords for 'Served'\nG7    C\n4     4\nDom   Ton\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.status, server.requests = BODY, 200, 0
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        monkeypatch.setenv("JAZZHMM_REFERENCE_URL", f"http://127.0.0.1:{server.server_port}/corpus.txt")
        monkeypatch.setenv("JAZZHMM_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(reference, "SHA256", hashlib.sha256(BODY).hexdigest())
        yield server
        server.shutdown()
        thread.join()


def test_it_is_downloaded_once(server):
    assert [jazzhmm.load_corpus("reference")[0].chart.title for _ in range(2)] == ["Served", "Served"]
    assert server.requests == 1


def test_a_damaged_cache_is_replaced(server):
    reference.fetch_reference().write_text("damaged")
    assert reference.fetch_reference().read_bytes() == BODY


def test_a_wrong_hash_is_refused_and_nothing_is_kept(server, tmp_path):
    server.body = BODY.replace(b"G7", b"D7")
    with pytest.raises(CorpusError, match="expected SHA-256"):
        jazzhmm.load_corpus("reference")
    assert list((tmp_path / "cache").iterdir()) == []


def test_a_missing_file_is_a_failed_download(server):
    server.status = 404
    with pytest.raises(CorpusError, match="the download failed"):
        jazzhmm.load_corpus("reference")


def test_offline_the_message_says_where_to_get_it_and_how_to_pass_it(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(CorpusError, match=r"download failed.* Save http://127\S+/corpus.txt .*--corpus FILE"):
        jazzhmm.load_corpus("reference")


def test_a_cache_that_cannot_be_made_is_named(server, tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(CorpusError, match="cache is not writable"):
        jazzhmm.load_corpus("reference")


def test_the_hash_is_that_of_the_corpus(reference_file):
    assert hashlib.sha256(reference_file.read_bytes()).hexdigest() == reference.SHA256
