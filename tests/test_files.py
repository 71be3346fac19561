import io
import os

import pytest

from jazzhmm import files
from jazzhmm.errors import JazzError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("text", ["Bésame\n| Dø7 G7 | C°7 |\n", "C7 C°7"])
def test_text_reads_the_same_however_it_was_saved(encoding, ending, text):
    assert files.decode(text.replace("\n", ending).encode(encoding), "a.txt") == text


def test_binary_data_is_refused():
    with pytest.raises(JazzError, match=r"a\.png: not a text file"):
        files.decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "a.png")


def test_a_stream_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    assert files.read_stream(io.BytesIO(b"x" * 10), "a") == b"x" * 10
    with pytest.raises(JazzError, match="a: larger than the limit"):
        files.read_stream(io.BytesIO(b"x" * 11), "a")


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.json"
    path.write_text("old")

    def write():
        with files.replacing(path) as stream:
            stream.write(b"new")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write()
    assert path.read_text() == "old"
    assert os.listdir(tmp_path) == ["out.json"]


def test_replacing_keeps_a_link_and_the_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    with files.replacing(link) as stream:
        stream.write(b"new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)
