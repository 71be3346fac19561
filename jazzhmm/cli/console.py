"""Where results, warnings and errors go."""

import errno
import os
import sys
from collections.abc import Collection, Iterable
from typing import TextIO

import click

from jazzhmm.errors import JazzError
from jazzhmm.files import replacing, reporting
from jazzhmm.writers import encoded, format_of
from jazzhmm.writers.terminal import printable

INCOMPLETE, UNREADABLE = 1, 2  # exit statuses

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def say(line: str) -> None:
    """Write to standard error. If nothing can be written there, the work still goes on."""
    try:
        click.echo(line, err=True)
    except OSError:
        discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Send what is left of a stream that has failed to the null device, or the flush at exit would fail too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def warn(message: str) -> None:
    say(f"jazzhmm: warning: {printable(message)}")


def complain(error: JazzError) -> None:
    for line in (f"jazzhmm: {error.message}", *error.excerpt):
        say(printable(line))


def choose_format(chosen: str | None, output: str | None, formats: Collection[str]) -> str:
    """The format asked for, or else the one that the output file's ending names."""
    return chosen or format_of(output or "", formats)


def protect(output: str | None, *inputs: str | None) -> None:
    """Refuse to write over a file that this call reads."""
    if output and os.path.isfile(output):
        for name in inputs:
            if name and os.path.exists(name) and os.path.samefile(name, output):
                raise JazzError(f"{output}: this is also an input, so it will not be overwritten")


def emit(parts: Iterable[str | bytes], output: str | None) -> None:
    """Write results as they come to standard output, or all at once to a file."""
    if output not in (None, "-"):
        with replacing(str(output)) as stream:
            stream.writelines(map(encoded, parts))
        return
    for part in parts:
        with reporting("standard output", "write"):
            try:
                if isinstance(part, bytes):
                    sys.stdout.buffer.write(part)
                else:
                    sys.stdout.write(part)
                sys.stdout.flush()
            except OSError as error:
                discard(sys.stdout)
                if error.errno in _CLOSED_PIPE:
                    sys.exit(INCOMPLETE)
                raise
