"""Many tunes, analysed once and then searched. See docs/library.md."""

import os
import warnings
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from jazzhmm.analysis.result import Analysis
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.errors import JazzError, JazzWarning, counted, quoted
from jazzhmm.files import StrPath
from jazzhmm.library.entry import Entry
from jazzhmm.library.hits import Alike, Hit
from jazzhmm.library.index import Index
from jazzhmm.library.loading import Loader
from jazzhmm.library.matching import Spans, find_device, find_progression
from jazzhmm.library.query import Query, read_query
from jazzhmm.models.model import Model
from jazzhmm.music.chart import Chart
from jazzhmm.music.key import Key
from jazzhmm.readers import Chords, as_chart, sources
from jazzhmm.readers.titles import Names

if TYPE_CHECKING:
    from jazzhmm.library.similarity import Similarity

Source = StrPath | Chart | Analysis | Entry | JazzError
Places = dict[int, NDArray[np.int32]]  # of the matches in each tune that has any, as a `Hit` keeps them

_NO_PLACES = np.empty((0, 4), np.int32)


class Library:
    """Tunes from charts, analyses, entries, files, folders and iReal Pro links: one of these, or any number.

    Charts and files are analysed by `model` and `grammar`, and what a file gives is kept on disk unless `cache` is
    False. A broken tune is skipped, unless no tune can be read: then it raises. Each that is skipped is named in
    `warnings`, and by a `JazzWarning`.
    """

    def __init__(
        self,
        tunes: Source | Iterable[Source] = (),
        *,
        model: Model | StrPath | None = None,
        grammar: Grammar | StrPath | None = None,
        cache: bool = True,
    ) -> None:
        self.warnings: list[str] = []
        self._loader = Loader(model, grammar, cache)
        self._entries: list[Entry] = []
        self._charts: list[Chart | None] = []  # those that the caller gave
        self._index = Index()
        self._titles, self._composers = Names(), Names()
        self._similarity: Similarity | None = None
        self.add(tunes)

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries)

    def __repr__(self) -> str:
        return f"<Library of {counted(len(self), 'tune')}>"

    def add(self, tunes: Source | Iterable[Source]) -> None:
        """Add more, in a time that does not depend on how many it has."""
        size, errors = len(self), []
        for source in [tunes] if isinstance(tunes, str | bytes) or not isinstance(tunes, Iterable) else tunes:
            errors += self._add(source)
        self._loader.finish()
        if errors and len(self) == size:
            raise errors[0]
        for message in map(str, errors):
            self.warnings.append(message)
            warnings.warn(message, JazzWarning, stacklevel=2)

    def search(
        self,
        progression: str | None = None,
        *,
        device: str | None = None,
        key: Key | str | None = None,
        composer: str | None = None,
        title: str | None = None,
        substitutes: bool = False,
    ) -> list[Hit]:
        """The tunes that meet every condition given: in the library's order, or the likeliest `title` first.

        A hit's matches are those of the progression or, with none, of the device. With `substitutes`, a progression
        also finds the chords that may stand for its own.
        """
        grammar, devices = self._loader.grammar, self._index.devices.codes
        return self.find(read_query(grammar, progression, device, key, composer, title, substitutes, devices))

    def find(self, query: Query) -> list[Hit]:
        """As `search`, for conditions that have been read already."""
        numbers: Iterable[int] = range(len(self)) if query.title is None else self._titles.ranked(query.title)
        if query.key is not None:
            numbers = [number for number in numbers if self._entries[number].key == query.key]
        if query.composer is not None:
            composed = self._composers.with_words(query.composer) or set(self._composers.ranked(query.composer))
            numbers = [number for number in numbers if number in composed]
        places: Places = {}
        if query.device is not None:
            places = self._places(find_device(self._index, query.device))
            numbers = [number for number in numbers if number in places]
        if query.progression is not None:
            places = self._places(find_progression(self._index, query.progression))
            numbers = [number for number in numbers if number in places]
        return [Hit(n, self._entries[n], self._charts[n], places.get(n, _NO_PLACES)) for n in numbers]

    def like(self, chart: Chords | Analysis) -> list[Alike]:
        """Every tune, the most alike first. The first call prepares them all, and so takes longer."""
        from jazzhmm.library.similarity import Similarity

        asked = chart.chart if isinstance(chart, Analysis) else as_chart(chart)
        if not self._entries:
            return []
        if self._similarity is None:
            pairs = zip(self._charts, self._entries, strict=True)
            self._similarity = Similarity([given or entry.chart() for given, entry in pairs])
        scores = self._similarity.scores(asked)
        order = np.argsort(-scores, kind="stable").tolist()
        return [Alike(n, self._entries[n], self._charts[n], float(scores[n]), asked) for n in order]

    def _add(self, source: Source) -> list[JazzError]:
        """It gives the errors of the tunes that it skips."""
        if isinstance(source, JazzError):  # as `analyse_many` gives for a tune that fails
            return [source]
        if not isinstance(source, str | os.PathLike | Chart | Analysis | Entry):
            raise JazzError(f"a library holds charts, analyses, entries and files, not {quoted(source)}")
        try:
            if isinstance(source, Entry):
                self._keep(source)
            elif isinstance(source, Analysis):
                self._keep(Entry.of(source), source.chart)
            elif isinstance(source, Chart):
                self._keep(self._loader.entry(source), source)
            else:
                return [error for name in sources(os.fspath(source)) for error in self._add_file(name)]
        except JazzError as error:
            return [error]
        return []

    def _add_file(self, name: str) -> list[JazzError]:
        try:
            return [error for found in self._loader.load(name) for error in self._add(found)]
        except JazzError as error:
            return [error]

    def _keep(self, entry: Entry, chart: Chart | None = None) -> None:
        self._index.add(entry.steps())
        self._entries.append(entry)
        self._charts.append(chart)
        self._titles.add(entry.title)
        self._composers.add(entry.composer)
        self._similarity = None

    def _places(self, spans: Spans) -> Places:
        """Matches in the index, sorted into their tunes."""
        firsts, lasts = spans
        column = self._index.column
        edges = column("start")[firsts], column("stop")[lasts], column("first_bar")[firsts], column("last_bar")[lasts]
        table = np.column_stack(edges)
        bounds = [0, *np.searchsorted(firsts, self._index.ends()).tolist()]
        return {number: table[start:stop] for number, (start, stop) in enumerate(pairwise(bounds)) if start < stop}
