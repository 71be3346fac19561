"""Builds the app as a folder for any static host: `python -m jazzhmm.app.site FOLDER`."""

import base64
import hashlib
import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from jazzhmm.app.runtime import Files, runtime
from jazzhmm.app.shell import assets
from jazzhmm.errors import JazzError, quoted
from jazzhmm.files import StrPath, read_text, reporting

CONTENTS = "jazzhmm-site.txt"  # the names of a build's files, by which a later build knows that it may replace them

_SERVICE_WORKER = "offline.js"
_NO_BUILD = b'const BUILD = { id: "", files: {} };'
_CLUTTER = {".DS_Store", "Thumbs.db"}  # left by looking at a folder


def build_site(folder: StrPath) -> int:
    """Write the site to a folder that is new, empty or an earlier build, and give its size in bytes."""
    _check_replaceable(folder)
    site = with_offline_list(assets("static") | runtime())
    write_site(site, folder)
    return sum(map(len, site.values()))


def with_offline_list(site: Files) -> Files:
    """The site with every other file's hash in its service worker, which therefore changes whenever any file does."""
    hashes = {name: _integrity(site[name]) for name in sorted(site)}
    identity = hashlib.sha256(json.dumps(hashes).encode()).hexdigest()[:16]
    del hashes[_SERVICE_WORKER]
    before, after = site[_SERVICE_WORKER].split(_NO_BUILD)
    build = json.dumps({"id": identity, "files": hashes}, indent=2)
    return site | {_SERVICE_WORKER: before + f"const BUILD = {build};".encode() + after}


def write_site(site: Files, folder: StrPath) -> None:
    """An earlier build stays as it is until the new one is complete."""
    site = site | {".gitattributes": b"* -text\n"}  # if git changed line endings, the hashes would be wrong
    site[CONTENTS] = "".join(f"{name}\n" for name in sorted(site)).encode()
    target = Path(os.path.realpath(folder))
    with reporting(folder, "write"):
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".jazzhmm-", dir=target.parent) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            for name, data in site.items():
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                (new / name).write_bytes(data)
            _check_replaceable(folder)
            try:
                if target.exists():
                    target.rename(old)
                new.rename(target)
            finally:
                if old.exists() and not target.exists():
                    old.rename(target)


def _check_replaceable(folder: StrPath) -> None:
    target = Path(folder)
    with reporting(folder, "read"):
        if not target.exists():
            return
        if not target.is_dir():
            raise JazzError(f"{target}: not a folder")
        ours = {CONTENTS}
        if (target / CONTENTS).is_file():
            ours.update(read_text(target / CONTENTS).splitlines())
        ours |= {parent.as_posix() for name in ours for parent in Path(name).parents}
        for path in target.rglob("*"):
            name = path.relative_to(target).as_posix()
            if name not in ours and path.name not in _CLUTTER:
                raise JazzError(
                    f"{target}: holds {quoted(name)}, which is no part of an earlier build; give a new or empty folder"
                )


def _integrity(data: bytes) -> str:
    """A hash as a browser's `fetch` checks it."""
    return "sha256-" + base64.b64encode(hashlib.sha256(data).digest()).decode()


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
def main(folder: Path) -> None:
    """Build the app as a static site in FOLDER, which must be new, empty or an earlier build."""
    try:
        size = build_site(folder)
    except JazzError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Built the site in {folder} ({size / 1e6:.1f} MB). To try it, run this and open http://127.0.0.1:8000/")
    python = "py" if sys.platform == "win32" else "python3"
    click.echo(f'  {python} -m http.server --bind 127.0.0.1 --directory "{folder}"')


if __name__ == "__main__":
    main()
