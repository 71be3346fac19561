"""What may befall the command's process: a standard stream that is closed, a signal, or the death of its parent."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Thread

_ENDING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]  # Windows has no SIGHUP


def replace_closed_streams() -> None:
    """Python gives None for a stream that was closed at the start, as by `>&-`.

    Input and output get the null device opened the wrong way round, so that using them is an ordinary error.
    Messages are just dropped.
    """
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_WRONLY), "r")
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="backslashreplace")


def set_output_encoding() -> None:
    """A file or a pipe gets UTF-8 with its line endings unchanged, whatever the locale. A terminal keeps its own."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        if not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")
        sys.stdout.reconfigure(errors="backslashreplace")


@contextmanager
def ending_cleanly() -> Iterator[None]:
    """Being terminated or hung up on cleans up as Ctrl-C does. A signal that is ignored, as under nohup, stays so."""
    with ExitStack() as stack:
        for number in _ENDING_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                with suppress(ValueError):  # only the main thread has signals
                    stack.callback(signal.signal, number, signal.signal(number, _interrupt))
        yield


def _interrupt(*_: object) -> None:
    """These signals often come in pairs, and the second must not cut short the cleaning up after the first."""
    if not isinstance(sys.exception(), KeyboardInterrupt):
        raise KeyboardInterrupt


def start_worker() -> None:
    """The main process answers Ctrl-C and a hang-up. If it is killed, the worker ends too."""
    for number in (signal.SIGINT, *_ENDING_SIGNALS):
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
    os.environ["OMP_NUM_THREADS"] = "1"
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
