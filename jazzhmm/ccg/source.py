"""The text of a grammar file: its parse tree, and errors that point into it."""

from collections.abc import Iterable
from functools import cache
from typing import Any, Protocol

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken
from lark.tree import Meta

from jazzhmm.errors import GrammarError, quoted

MAX_CHARACTERS = 200_000
MAX_NESTING = 40


class Node(Protocol):
    """A node of Lark's tree. dsl.lark fixes what each child is."""

    data: str
    children: list[Any]
    meta: Meta


_TERMINALS = {
    "NAME": "a name",
    "SIGN": "a meaning's name",
    "QUALITY": "a chord quality",
    "VARIABLE": "a variable such as X",
    "NUMERAL": "a numeral such as bVII",
    "FUNCTION": "T, D or S",
    "FUNCTIONS": "a function such as :D|T",
    "SLASH": "a slash",
    "DASH": "a dash",
    "SYMBOL": "a label such as >B",
    "DESCRIPTION": "a description in double quotes",
    "_LINE": "a line of dashes",
    "$END": "the end of the file",
}


@cache
def _parser() -> Lark:
    return Lark.open("dsl.lark", rel_to=__file__, parser="lalr", propagate_positions=True)


class Source:
    def __init__(self, text: str, name: str) -> None:
        self.text = text
        self.name = name

    def parse(self) -> Node:
        if len(self.text) > MAX_CHARACTERS:
            raise GrammarError(f"{self.name}: longer than the limit of {MAX_CHARACTERS:,} characters")
        parser: Any = _parser().parse_interactive(self.text)
        try:
            tree: Node = parser.resume_parse()
        except UnexpectedInput as error:
            ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
            position = len(self.text.rstrip()) if ended else error.pos_in_stream or 0
            found = "the end of the file" if ended else quoted(self.text[position:].split()[0])
            raise self._at(position, f"expected {_choices(parser.accepts())}, but found {found}") from None
        self._check_nesting(tree)
        return tree

    def error(self, place: Node | Token, message: str) -> GrammarError:
        return self._at((place.start_pos if isinstance(place, Token) else place.meta.start_pos) or 0, message)

    def excerpt(self, node: Node) -> str:
        return " ".join(self.text[node.meta.start_pos : node.meta.end_pos].split())

    def _at(self, position: int, message: str) -> GrammarError:
        start = self.text.rfind("\n", 0, position) + 1
        line, column = self.text.count("\n", 0, position) + 1, position - start + 1
        start = max(start, position - 120)
        shown = self.text[start : position + 120].split("\n")[0].replace("\t", " ")
        return GrammarError(f"{self.name}:{line}:{column}: {message}", shown, " " * (position - start) + "^")

    def _check_nesting(self, tree: Node) -> None:
        level: list[Any] = [tree]
        for _ in range(MAX_NESTING):
            level = [child for node in level for child in node.children if isinstance(child, Tree)]
        if level:
            raise self.error(level[0], f"nested deeper than the limit of {MAX_NESTING}")


def _choices(terminals: Iterable[str]) -> str:
    *others, last = sorted(
        _TERMINALS.get(name) or f"'{_parser().get_terminal(name).pattern.value}'" for name in terminals
    )
    return f"{', '.join(others)} or {last}" if others else last
