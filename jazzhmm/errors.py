"""Every error that a user's input can cause, under one root."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class JazzError(Exception):
    """Something is wrong with the input. The message says what and where."""


class ChartError(JazzError):
    """A chord symbol or a chart cannot be read."""


class CorpusError(JazzError):
    """An annotated corpus cannot be read or fetched, or its annotations do not derive."""


class ModelError(JazzError):
    """A model cannot be read, or cannot decode a sequence."""


class CombinationError(JazzError):
    """An entry does not fit a chord, or two signs do not combine."""


class GrammarError(JazzError):
    """A grammar file is wrong. Where the fault has a place, `excerpt` is its line over a caret."""

    def __init__(self, message: str, excerpt: str = "") -> None:
        super().__init__(f"{message}\n{excerpt}" if excerpt else message)
        self.excerpt = excerpt


@contextmanager
def located(*places: str) -> Iterator[None]:
    """Put the places that are not empty (a file, a line, a bar) in front of any of our errors inside."""
    try:
        yield
    except JazzError as error:
        if where := ", ".join(filter(None, places)):
            raise type(error)(f"{where}: {error}") from None
        raise


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A clause to end a message with, naming the choice closest to `word`, or nothing if none is close."""
    spellings = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word[:80].lower(), spellings, n=1)
    return f" (did you mean {spellings[close[0]]}?)" if close else ""


def quoted(value: object) -> str:
    """A user's value as it appears in a message: in quotes, escaped and short."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
