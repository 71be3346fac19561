"""The examples that a grammar file states of itself."""

from typing import NamedTuple


class Example(NamedTuple):
    """Chords, their entries, and what they must give, all as the file has them. One that must fail gives None.

    `subject` names the entry, rule, combinator or ending that it stands under, which begins on `subject_line`.
    """

    chords: str
    entries: str
    gives: str | None
    line: int
    subject: str = ""
    subject_line: int = 0

    def __str__(self) -> str:
        outcome = "fails" if self.gives is None else f"gives {self.gives}"
        claim = f"{self.chords} as {self.entries} {outcome}"
        return f"{self.subject}: {claim}" if self.subject else claim
