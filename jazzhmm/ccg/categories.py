"""Syntactic categories.

The fields are small integers, so the same rule code can test one pair of categories or, when the
fields hold arrays, every pair at once.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from jazzhmm.music.pitch import NOTE_NAMES

FUNCTION_BITS = {"D": 1, "S": 2, "T": 4}
FUNCTION_SETS = 8  # how many sets those bits can stand for
ATOMIC, FORWARD, BACKWARD = range(3)

_NUMERALS = dict(
    zip(NOTE_NAMES, ("I", "bII", "II", "bIII", "III", "IV", "bV", "V", "bVI", "VI", "bVII", "VII"), strict=True)
)


def function_set(functions: Iterable[str]) -> int:
    return sum(FUNCTION_BITS[function] for function in set(functions))


def function_names(functions: int) -> str:
    return "|".join(name for name, bit in FUNCTION_BITS.items() if functions & bit)


class Half(NamedTuple):
    """A root (a pitch class) with a set of functions, written `G:D` or `C:D|T`."""

    root: int
    functions: int

    def transposed(self, semitones: int) -> "Half":
        return Half((self.root + semitones) % 12, self.functions)

    def __str__(self) -> str:
        return f"{NOTE_NAMES[self.root]}:{function_names(self.functions)}"


class Family(NamedTuple):
    """What a category is without its roots: its slash, and the function of its first half. It is written `D/c`."""

    kind: int
    functions: int
    cadential: bool

    @property
    def slash(self) -> str:
        return {ATOMIC: "", FORWARD: "/c" if self.cadential else "/", BACKWARD: "\\"}[self.kind]

    def __str__(self) -> str:
        return function_names(self.functions) + self.slash


class Category(NamedTuple):
    """An atomic category starts on `first` and ends on `second`. A slash has `first` as its result
    and `second` as its argument. Only a forward slash can be cadential.

    `ends_cadential` is not written: it says whether the span's last chord has a cadential entry.
    """

    kind: int
    first: Half
    second: Half
    cadential: bool = False
    ends_cadential: bool = False

    @property
    def family(self) -> Family:
        return Family(self.kind, self.first.functions, self.cadential)

    def ends(self, kind: int) -> tuple[Half, Half]:
        """The halves at its left and right ends, given its kind. A backward slash has its argument on the left."""
        return (self.second, self.first) if kind == BACKWARD else (self.first, self.second)

    def transposed(self, semitones: int) -> "Category":
        return self._replace(first=self.first.transposed(semitones), second=self.second.transposed(semitones))

    def __str__(self) -> str:
        if self.kind == ATOMIC:
            return str(self.first) if self.first == self.second else f"{self.first}–{self.second}"
        return f"{self.first} {self.family.slash} {self.second}"


def in_numerals(text: str) -> str:
    """Categories and meanings on the root C, respelt as a grammar file has them."""
    note = rf"(?<![\w-])({'|'.join(NOTE_NAMES)})(?=:[DST]|@)"
    return re.sub(note, lambda match: _NUMERALS[match[0]], text).replace("@0", "")


def tonic(root: int) -> Category:
    """The category of a passage that is one tonic."""
    half = Half(root, FUNCTION_BITS["T"])
    return Category(ATOMIC, half, half)
