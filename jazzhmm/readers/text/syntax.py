"""A line of text as items, by row.lark. Each item knows its columns."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, cast

from lark import Lark, Token, Transformer
from lark.lark import PostLex

from jazzhmm.lalr import lalr_parser
from jazzhmm.readers.directions import DIRECTION, TIMES
from jazzhmm.readers.markup import without_markup
from jazzhmm.readers.note_names import NUMBERS, NUMERALS, in_letters
from jazzhmm.readers.text.items import Item, ItemKind

_MAX_DEPTH = 4  # of brackets
_PARTNERS = {"(": ")", "[": "]", "<": ">"}
_SHARED_PATTERNS = {
    "COUNT": rf"(?:{TIMES}|\*\d{{1,3}})(?![a-z\d'’])",
    "DIRECTION": rf"(?:{DIRECTION})(?![\w'’])|[𝄋𝄌]",
}
_PLAIN_SIGNS = str.maketrans(
    dict.fromkeys("│┃¦∣｜𝄀", "|")
    | dict.fromkeys("‖║𝄁𝄂", "||")
    | {"𝄆": "|:", "𝄇": ":|", "{": "|:", "}": ":|", "𝄎": "%", "𝄏": "%%", "𝄍": "/", "\\": "/", " ": ""}
)


class Source(NamedTuple):
    """A line before anything is known of its words. `heading` counts any hashes that it started with."""

    number: int
    text: str
    items: list[Item]
    heading: int = 0
    quoted: bool = False


def plain_lines(text: str, first_number: int) -> Iterator[Source]:
    """Each line of a text that is not blank."""
    for number, raw in enumerate(text.split("\n"), first_number):
        line = without_markup(raw) if raw else ""
        hashes = None if _starts_with_a_sharp(line) else re.match(r"\s*(#+)", line)
        if hashes:
            line = (" " * hashes.end() + line[hashes.end() :]).removesuffix(" " + hashes[1])
        if line.strip(",; \t"):
            yield Source(number, line, parse_row(line), len(hashes[1]) if hashes else 0, raw.lstrip().startswith(">"))


def _starts_with_a_sharp(line: str) -> bool:
    """As a row of numerals or numbers may."""
    word = re.match(r"\s*(#\w[^\s|,]+)", line)
    return bool(word and (in_letters(word[1], NUMERALS) or in_letters(word[1], NUMBERS)))


def parse_row(line: str, start: int = 0, end: int | None = None) -> list[Item]:
    """The items in a line, or in a slice of it."""
    text = line[start:end]
    start += len(text) - len(text.lstrip())
    items = _parsed(re.sub(r"\s", " ", text.strip()))
    return _moved(items, start) if start else list(items)


def _moved(items: tuple[Item, ...], by: int) -> list[Item]:
    return [Item(item.kind, item.text, item.start + by, item.end + by, tuple(_moved(item.inner, by))) for item in items]


@lru_cache(maxsize=512)
def _parsed(text: str) -> tuple[Item, ...]:
    items: tuple[Item, ...] = _parser().parse(text)  # type: ignore[assignment]
    return items


@cache
def _parser() -> Lark:
    hooks = {"postlex": _Pairing(), "transformer": _Items()}
    return lalr_parser(Path(__file__).with_name("row.lark"), _SHARED_PATTERNS, hooks, start="row", lexer="basic")


class _Pairing(PostLex):
    """Finds the brackets that have no partner."""

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        tokens = list(stream)
        unclosed: list[Token] = []
        for token in tokens:
            if token.type == "OPEN" and len(unclosed) < _MAX_DEPTH:
                unclosed.append(token)
            elif token.type == "CLOSE" and unclosed and _PARTNERS[unclosed[-1]] == token:
                unclosed.pop()
            elif token.type in ("OPEN", "CLOSE"):
                token.type = "STRAY"
        for token in unclosed:
            token.type = "STRAY"
        return iter(tokens)


class _Items(Transformer[Token, tuple[Item, ...]]):
    def row(self, children: list[Token | Item]) -> tuple[Item, ...]:
        return tuple(child if isinstance(child, Item) else _item(child) for child in children)

    def group(self, children: list[Token | Item]) -> Item:
        opening, *inner, closing = self.row(children)
        return Item("group", opening.text, opening.start, closing.end, tuple(inner))


def _item(token: Token) -> Item:
    text, start = token.value, token.start_pos or 0
    if token.type in ("BAR_LINE", "HOLD", "SIMILE"):
        text = text.translate(_PLAIN_SIGNS)
    return Item(cast(ItemKind, token.type.lower()), text, start, start + len(token))
