"""Inner loops that numba compiles when they first run, and keeps on disk where it can.

Where numba is not installed, as in a browser, they run as plain Python. The few that are too slow that way have a
*twin*, which does the same job with numpy.
"""

import pickle
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, wraps
from importlib.util import find_spec
from threading import Lock
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

FEW_CHORDS = 1000  # so many take less time without numba than loading it does

_interpreting = ContextVar("interpreting", default=False)
_announce: ContextVar[Callable[[], object] | None] = ContextVar("announce", default=None)
_unregistered: list[Callable[..., Any]] = []  # the inner functions that numba has yet to be told of
_registering = Lock()


def compiled(function: F) -> F:
    """A loop that Python calls. numba is not loaded until it runs, or at all while `interpreted`."""

    return compiled_or(function)(function)


def compiled_or(twin: F) -> Callable[[F], F]:
    """Like `compiled`, but `twin` takes the loop's place wherever that would run as plain Python."""

    def decorate(function: F) -> F:
        @wraps(function)
        def run(*arguments: Any) -> Any:
            return _run_compiled(function, arguments) if is_compiling() else twin(*arguments)

        return cast(F, run)

    return decorate


def always_compiled(function: F) -> F:
    """A loop that is too slow in plain Python even for a few chords, and so runs that way only if it must."""

    @wraps(function)
    def run(*arguments: Any) -> Any:
        return _run_compiled(function, arguments) if is_installed("numba") else function(*arguments)

    return cast(F, run)


def inner(function: F) -> F:
    """A function that compiled loops call. It must stand in their file, as it is kept on disk as part of them."""
    _unregistered.append(function)
    return function


def is_compiling() -> bool:
    """Whether this thread's loops are numba's."""
    return not _interpreting.get() and is_installed("numba")


@cache
def is_installed(package: str) -> bool:
    """It does not import the package."""
    return find_spec(package) is not None


@contextmanager
def interpreted(wanted: bool = True) -> Iterator[None]:
    """Do without numba in this thread, for a job that takes less time than loading it would."""
    with _setting(_interpreting, wanted):
        yield


@contextmanager
def announcing(announce: Callable[[], object]) -> Iterator[None]:
    """Call `announce` whenever this thread has to wait for a loop to be compiled."""
    with _setting(_announce, announce):
        yield


@contextmanager
def _setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def _run_compiled(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    loop = _dispatcher(function)
    try:
        return loop(*arguments)
    except SystemError as error:  # numba wraps a Ctrl-C that comes while it hands back an array
        cause = error.__cause__
        while isinstance(cause, SystemError):
            cause = cause.__cause__
        if isinstance(cause, KeyboardInterrupt):
            raise cause from None
        raise


@cache
def _dispatcher(function: Callable[..., Any]) -> Any:
    import numba

    with _registering:
        while _unregistered:
            numba.extending.register_jitable(_unregistered.pop())
    options = {"nogil": True, "pipeline_class": _announcing_compiler()}
    try:
        loop = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # there is nowhere to keep a cache
        return numba.njit(**options)(function)
    if loop is not function:  # as it is under NUMBA_DISABLE_JIT
        loop._cache._cache_file = _CheckedFiles(loop._cache._cache_file)
    return loop


class _CheckedFiles:
    """The files in which numba keeps a loop, with a checksum. A loop whose files are damaged is compiled again.

    numba itself trusts them, so it would fail on every run, or run broken machine code.
    """

    def __init__(self, files: Any) -> None:
        self._files = files

    def load(self, key: object) -> Any:
        try:
            if (stored := self._files.load(key)) is None:
                return None
            checksum, code = stored
            if zlib.crc32(code) == checksum:
                return pickle.loads(code)
        except Exception:  # a damaged pickle can raise anything
            pass
        self.flush()
        return None

    def save(self, key: object, compiled_loop: object) -> None:
        from numba.core.serialize import dumps

        code = dumps(compiled_loop)
        with suppress(Exception):  # the loop runs even if the disk is full, or a damaged index could not be emptied
            self._files.save(key, (zlib.crc32(code), code))

    def flush(self) -> None:
        """Forget what is kept."""
        with suppress(OSError):
            self._files.flush()


@cache
def _announcing_compiler() -> type:
    """numba's own compiler, which it makes only for a loop that is not on disk."""
    from numba.core.compiler import Compiler

    class AnnouncingCompiler(Compiler):  # type: ignore[misc]
        def define_pipelines(self) -> Any:
            if announce := _announce.get():
                announce()
            return super().define_pipelines()

    return AnnouncingCompiler
