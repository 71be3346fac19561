"""The charts that a command is given: files, folders, links, standard input and typed chords."""

import os
import sys
from collections.abc import Iterator, Sequence

from jazzhmm.cli.console import INCOMPLETE, UNREADABLE, complain
from jazzhmm.cli.progress import Progress
from jazzhmm.errors import ChartError, JazzError
from jazzhmm.files import expanded, read_stream, reporting
from jazzhmm.readers import sources, tunes_at
from jazzhmm.readers.formats import LINK, find_tunes
from jazzhmm.readers.symbols import is_chord
from jazzhmm.readers.tune import Tune


class Inputs:
    """Gives tunes one at a time, names each failure, and keeps the exit `status` so far.

    `files` has each folder's files in its place.
    """

    def __init__(
        self,
        names: Sequence[str],
        typed: Sequence[str],
        songs: Sequence[str],
        format_name: str | None,
        whole: bool = False,
    ) -> None:
        names = [found for name in names for found in ([name] if LINK.match(name) else expanded(name))]
        self.status = 0
        self.files: list[str] = []
        self.progress = Progress()
        self._named = set(names)
        self._typed = typed
        self._songs = songs
        self._format = format_name
        self._whole = whole
        for name in names:
            try:
                self.files += [name] if name == "-" else sources(name)
            except JazzError as error:
                self.fail(error, UNREADABLE)

    def tunes(self) -> Iterator[Tune]:
        """The tunes that were asked for, not yet read."""
        if not self._songs:
            yield from self._all_tunes()
            return

        from jazzhmm.readers.titles import Wanted

        wanted = Wanted(self._songs)
        yield from (tune for tune in self._all_tunes() if wanted.picks(tune.title))
        for missing in wanted.missing():
            self.fail(missing, UNREADABLE)

    def _all_tunes(self) -> Iterator[Tune]:
        inputs: list[tuple[str, str | None]] = [(name, None) for name in self.files]
        inputs += [("--chords", text) for text in self._typed]
        self.progress.total = len(inputs)
        for name, text in inputs:
            try:
                for number, tune in enumerate(self._find(name, text)):
                    if number == 0:  # until now, this input counted as one tune
                        self.progress.total += tune.among - 1
                    yield tune
                    self.progress.advance()
            except JazzError as error:
                self.fail_to_open(name, error, may_be_chords=text is None)
                self.progress.advance()
        self.progress.clear()

    def _find(self, name: str, text: str | None) -> Iterator[Tune]:
        if text is not None:
            return find_tunes(text, name, self._format)
        if name == "-":
            return find_tunes(self.standard_input(), "standard input", self._format, self._whole)
        return tunes_at(name, self._format, self._whole)

    def standard_input(self) -> bytes:
        with reporting("standard input", "read"):
            return read_stream(sys.stdin.buffer, "standard input")

    def fail_to_open(self, name: str, error: JazzError, may_be_chords: bool) -> None:
        """A file that was named and cannot be read is worse than a faulty chart, or a stray file in a folder."""
        status = UNREADABLE if name in self._named and not isinstance(error, ChartError) else INCOMPLETE
        first_word = name.strip("| ").split(" ")[0]
        if may_be_chords and not os.path.exists(name) and is_chord(first_word):
            error = JazzError(f"{error}; typed chords go after --chords")
        self.fail(error, status)

    def fail(self, error: JazzError, status: int) -> None:
        """Name a failure, and raise the exit status to at least `status`."""
        self.progress.clear()
        complain(error)
        self.status = max(self.status, status)
