"""Finding tunes by their titles and composers, however those are typed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from jazzhmm.errors import JazzError, quoted

_LONGEST = 500  # characters that count
_ARTICLES = frozenset({"the", "a", "an"})
_LIKENESS = 0.7  # the least share of its letters that a name or a word with slips has right
_SUGGESTED = 5


def plain(title: str) -> str:
    """A title without its case, accents, punctuation or article, which iReal Pro moves to the end."""
    text = re.sub(r"^(the|an?) |, *(the|an?)$", "", _folded(title))
    return _letters(text) or text


def _folded(text: str) -> str:
    return normalize("NFKD", text[:_LONGEST]).casefold().replace("&", " and ").strip()


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _words(text: str) -> set[str]:
    return set(map(_letters, re.split(r"[\s,/()–—-]+", _folded(text)))) - {""}


def _telling_words(text: str) -> set[str]:
    """Its words less any articles, unless it has no others."""
    words = _words(text)
    return words - _ARTICLES or words


class Names:
    """Titles or composers to search among. They are numbered from 0 as they are added."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._names: list[str] = []
        self._plain: list[str] = []
        self._having: dict[str, set[int]] = defaultdict(set)  # the names that have each word
        for name in names:
            self.add(name)

    def add(self, name: str) -> None:
        for word in _words(name):
            self._having[word].add(len(self._names))
        self._names.append(name)
        self._plain.append(plain(name))

    def ranked(self, text: str) -> list[int]:
        """The names that some text may mean, the likeliest first. Slips are forgiven if nothing is found without."""
        name, words = plain(text), _words(text)
        found = {number for number, other in enumerate(self._plain) if name and other.startswith(name)}
        found |= _in_all(self._beginning(word) for word in _telling_words(text))

        def rank(number: int) -> tuple[int, ...]:
            other = self._plain[number]
            lacking = sum(number not in self._having.get(word, ()) for word in words)
            is_exact = self._names[number] == text.strip()
            return not is_exact, other != name, lacking, not other.startswith(name), len(other), number

        return sorted(found, key=rank) or self._near(text)

    def with_words(self, text: str) -> set[int]:
        """The names that have all of a text's words, whole and in any order."""
        return _in_all(self._having.get(word, set()) for word in _telling_words(text))

    def not_found(self, title: str) -> JazzError:
        """The error for a title that no tune has, with those that may have been meant."""
        titles = list(dict.fromkeys(self._names[number] for number in self.ranked(title)))
        near = " or ".join(map(quoted, titles[:_SUGGESTED]))
        hint = f" (did you mean {near}?)" if near else ""
        return JazzError(f"no tune is called {quoted(title)}{hint}")

    def _beginning(self, start: str) -> set[int]:
        """The names with a word that starts so."""
        return {number for word, numbers in self._having.items() if word.startswith(start) for number in numbers}

    def _near(self, text: str) -> list[int]:
        """The names that are close to a text as a whole, then those that have words close to its own, or hold it."""
        name, vocabulary = plain(text), list(self._having)

        def having_nearly(word: str) -> set[int]:
            close = _close(word, vocabulary)
            closest = [place for place, likeness in close.items() if likeness == max(close.values())]
            return self._beginning(word).union(*(self._having[vocabulary[place]] for place in closest))

        others = _in_all(map(having_nearly, _telling_words(text)))
        others |= {number for number, other in enumerate(self._plain) if name and name in other}
        shortest_first = sorted(others, key=lambda number: (len(self._plain[number]), number))
        return list(dict.fromkeys([*_close(name, self._plain), *shortest_first]))


def _in_all(groups: Iterable[set[int]]) -> set[int]:
    """Nothing, if there are no groups."""
    remaining = iter(groups)
    common = set(next(remaining, ()))
    while common and (group := next(remaining, None)) is not None:
        common &= group
    return common


def _close(text: str, choices: list[str]) -> dict[int, float]:
    """The place and likeness of each choice that is few slips away, the closest first. A swap is one slip."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    found = process.extract(text, choices, scorer=OSA.normalized_similarity, score_cutoff=_LIKENESS, limit=None)
    return {place: likeness for choice, likeness, place in found if choice}


class Wanted:
    """The titles asked for."""

    def __init__(self, titles: Iterable[str]) -> None:
        self._wanted = {plain(title): title for title in titles}
        self._seen: dict[str, str] = {}

    def picks(self, title: str) -> bool:
        """Whether a tune is wanted. Its title is remembered, for `missing`."""
        name = plain(title)
        self._seen[name] = title
        return name in self._wanted

    def missing(self) -> Iterator[JazzError]:
        """An error for each title that no tune had."""
        if titles := [title for name, title in self._wanted.items() if name not in self._seen]:
            yield from map(Names(self._seen.values()).not_found, titles)
