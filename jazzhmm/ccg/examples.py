"""The examples that a grammar file states of itself."""

from typing import NamedTuple


class Example(NamedTuple):
    """Chords, their entries, and what they must give, all as the file has them. One that must fail gives None.

    `subject` names the entry, rule, combinator or ending that it stands under, which begins on `subject_line`.
    An example with a `key` is of a naming rule or a hearing, and gives the name of its chord in square brackets.
    """

    chords: str
    entries: str
    gives: str | None
    line: int
    subject: str = ""
    subject_line: int = 0
    key: str = ""

    def __str__(self) -> str:
        outcome = "fails" if self.gives is None else f"gives {self.gives}"
        given = [f"{word} {text}" for word, text in (("as", self.entries), ("in", self.key)) if text]
        claim = " ".join([self.chords, *given, outcome])
        return f"{self.subject}: {claim}" if self.subject else claim
