"""Picking tunes by title."""

import difflib
import re
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from jazzhmm.errors import JazzError, quoted


def plain(title: str) -> str:
    """A title without its case, accents, punctuation or article, which iReal Pro moves to the end."""
    text = normalize("NFKD", title[:500]).casefold().replace("&", "and").strip()
    text = re.sub(r"^(the|an?) |, *(the|an?)$", "", text)
    return "".join(filter(str.isalnum, text)) or text


def _words(title: str) -> set[str]:
    return set(map(plain, re.split(r"[\s,-]+", title[:500])))


class Wanted:
    """The titles asked for. If there are none, every tune is wanted."""

    def __init__(self, titles: Iterable[str]) -> None:
        self._wanted = {plain(title): title for title in titles}
        self._seen: dict[str, str] = {}

    def picks(self, title: str) -> bool:
        """Whether a tune is wanted. Its title is remembered, for `missing`."""
        if not self._wanted:
            return True
        name = plain(title)
        self._seen[name] = title
        return name in self._wanted

    def missing(self) -> Iterator[JazzError]:
        """An error for each title that no tune had."""
        for name, title in self._wanted.items():
            if name not in self._seen:
                near = " or ".join(map(quoted, self._nearest(title)))
                hint = f" (did you mean {near}?)" if near else ""
                yield JazzError(f"no tune is called {quoted(title)}{hint}")

    def _nearest(self, title: str) -> list[str]:
        """Up to five titles that were seen: those that hold this one, whole words first, then those close to it."""
        name, words = plain(title), _words(title)
        holding = [seen for seen in self._seen if name and name in seen]
        holding.sort(key=lambda seen: (len(words - _words(self._seen[seen])), len(seen)))
        close = difflib.get_close_matches(name, self._seen, cutoff=0.65)
        return [self._seen[seen] for seen in dict.fromkeys(holding + close)][:5]
