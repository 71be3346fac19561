"""Many tunes at once, in order and in flat memory, here or on any `concurrent.futures` executor."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, overload

from jazzhmm.analysis.result import Analysis
from jazzhmm.analysis.systems import analyse, check_request, check_types
from jazzhmm.analysis.transposition import read_transposition
from jazzhmm.ccg.grammar import Grammar, parse_grammar
from jazzhmm.errors import JazzError, expect, expect_function, expect_several, wrong_type
from jazzhmm.files import StrPath
from jazzhmm.models.model import Model
from jazzhmm.models.storage import model_bytes, model_to_use, read_model
from jazzhmm.music.key import read_key
from jazzhmm.options import DEFAULT_SYSTEM
from jazzhmm.readers import Chords
from jazzhmm.readers.corrections import read_corrections
from jazzhmm.readers.tune import Tune

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
Item = Chords | Tune | JazzError

CHUNK = 32


class _Stored(NamedTuple):
    """A worker may not see the caller's files, so any model but the packaged one travels whole.

    With it go the name of its grammar and its mismatches, which warnings need and a model file does not hold.
    """

    data: bytes
    source: str
    mismatches: tuple[str, ...]

    @classmethod
    def of(cls, model: Model) -> "_Stored":
        return cls(model_bytes(model), model.grammar.source, model.mismatches)


@overload
def analyse_many(
    tunes: Iterable[Item], system: str = ..., *, convert: Callable[[Analysis], T], **settings: Any
) -> Iterator[T | JazzError]: ...
@overload
def analyse_many(tunes: Iterable[Item], system: str = ..., **settings: Any) -> Iterator[Analysis | JazzError]: ...
def analyse_many(
    tunes: Iterable[Item],
    system: str = DEFAULT_SYSTEM,
    *,
    convert: Callable[[Analysis], Any] | None = None,
    executor: "Executor | None" = None,
    ahead: int = 16,
    model: Model | StrPath | None = None,
    grammar: Grammar | StrPath | None = None,
    **settings: Any,
) -> Iterator[Any]:
    """Each tune's analysis as it is ready, with an error in place of each that fails. `settings` are `analyse`'s.

    An `executor` gets the tunes in chunks, at most `ahead` at a time. `convert`, such as `Analysis.to_dict`, is
    applied to each analysis where it is made.
    """
    expect_several(tunes, "a list of tunes")
    expect(ahead, int, "a whole number of chunks as ahead")
    if executor is not None and not hasattr(executor, "submit"):
        raise wrong_type(executor, "a concurrent.futures executor")
    if convert is not None:
        expect_function(convert, "a function to convert each analysis")
    check_types(**settings)
    pinned, pieces, tagged = (bool(settings.get(name)) for name in ("pins", "pieces", "tagger"))
    check_request(system, settings.get("top", 1), pinned, pieces, tagged)
    if isinstance(settings.get("key"), str):
        settings["key"] = read_key(settings["key"])
    if settings.get("transpose") is not None:
        settings["transpose"] = read_transposition(settings["transpose"])
    if "corrections" in settings:
        settings["corrections"] = list(map(str, read_corrections(settings["corrections"])))
    loaded = model_to_use(model, grammar)
    if executor is None:
        return (_attempt(tune, system, loaded, convert, settings) for tune in tunes)
    stored = None if model is None and grammar is None else _Stored.of(loaded)
    size = max(CHUNK // settings.get("top", 1), 1)  # each reading takes as much memory as a tune
    return _in_order(executor, partial(_work, stored, system, convert, settings), iter(tunes), size, max(ahead, 1))


def _attempt(
    tune: Item, system: str, model: Model, convert: Callable[[Analysis], Any] | None, settings: dict[str, Any]
) -> Any:
    if isinstance(tune, JazzError):
        return tune
    try:
        analysis = analyse(tune.read() if isinstance(tune, Tune) else tune, system, model=model, **settings)
        return convert(analysis) if convert else analysis
    except JazzError as error:
        return error


def _work(
    stored: _Stored | None,
    system: str,
    convert: Callable[[Analysis], Any] | None,
    settings: dict[str, Any],
    tunes: list[Item],
) -> list[Any]:
    return [_attempt(tune, system, _model(stored), convert, settings) for tune in tunes]


@lru_cache(maxsize=2)
def _model(stored: _Stored | None) -> Model:
    """Each worker reads a model once."""
    if stored is None:
        return model_to_use(None, None)
    model = read_model(stored.data, "the model")
    return replace(model, grammar=parse_grammar(model.grammar.text, stored.source), mismatches=stored.mismatches)


def _in_order(
    executor: "Executor", work: Callable[[list[Item]], list[Any]], tunes: Iterator[Item], size: int, ahead: int
) -> Iterator[Any]:
    from concurrent.futures import BrokenExecutor, Future

    waiting: deque[Future[list[Any]]] = deque()
    try:
        while True:
            while len(waiting) < ahead and (chunk := list(islice(tunes, size))):
                waiting.append(executor.submit(work, chunk))
            if not waiting:
                return
            yield from waiting.popleft().result()
    except BrokenExecutor:
        raise JazzError("a worker process died, perhaps for lack of memory") from None
    finally:
        for future in waiting:
            future.cancel()
