"""Checking a corpus tune by tune, so that one fault hides no other."""

import re
from collections.abc import Iterator
from itertools import pairwise

from jazzhmm.ccg.grammar import Grammar
from jazzhmm.corpora import read_corpus
from jazzhmm.corpora.columns import RowCountError
from jazzhmm.errors import CorpusError, JazzError, quoted

_TITLE = re.compile(r"^[ \t]*(?:title[ \t]*:|Chords[ \t]+for\b)(.*)", re.MULTILINE | re.IGNORECASE)


def check_corpus(text: str, source: str, grammar: Grammar) -> Iterator[JazzError | None]:
    """For each tune, why it cannot be read or derived, or None if it can. One with only keys need only be read."""
    starts = [match.start() for match in _TITLE.finditer(text)]
    lines = 0
    for start, end in pairwise([0, *starts[1:], len(text)]):
        part = text[start:end]
        fault = _fault(part, source, grammar)
        if fault:  # only a faulty tune is read again in its place, for the sake of its line numbers
            fault = _fault("\n" * lines + part, source, grammar)
        yield fault
        lines += part.count("\n")


def _fault(text: str, source: str, grammar: Grammar) -> JazzError | None:
    """What is wrong with the text of one tune, in a message that names the tune once."""
    try:
        tunes = read_corpus(text, source)
    except RowCountError as error:
        return error
    except JazzError as error:
        return _with_title(error, text)
    try:
        for tune in tunes:
            if tune.annotations:
                tune.in_terms_of(grammar).derive(grammar)
    except CorpusError as error:  # a tune puts its own title in these
        return error
    except JazzError as error:
        return _with_title(error, text)
    return None


def _with_title(error: JazzError, text: str) -> JazzError:
    heading = _TITLE.search(text)
    if not heading:
        return error
    title = heading[1].strip().strip("'")
    return JazzError(f"{error.message} (in {quoted(title)})", *error.excerpt)
