"""`jazzhmm serve`"""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import click

from jazzhmm.cli.console import emit, say
from jazzhmm.writers.terminal import printable

_TURN = 0.0005  # seconds that a busy thread keeps another waiting; with Python's own 0.005, an import slows typing


@click.command()
@click.argument("folder", required=False)
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Listen on this port. 0 is any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve(folder: str | None, port: int | None, no_browser: bool) -> None:
    """Open the app in a browser, with the charts in FOLDER as its library.

    FOLDER is jazzhmm-charts in your home unless you name another, and is made at the first save.
    """
    with suppress(KeyboardInterrupt):
        import webbrowser

        from jazzhmm.app.server import serving

        place = Path(os.path.expanduser(folder or "~/jazzhmm-charts"))
        with serving(place, port) as address:
            emit([f"{address}\n"], None)
            say(f"jazzhmm: your charts are kept in {printable(str(place.absolute()))}; press Ctrl-C to stop")
            if not no_browser:
                webbrowser.open(address)
            sys.setswitchinterval(_TURN)
            while True:
                time.sleep(3600)
