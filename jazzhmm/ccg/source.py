"""The text of a grammar file: its parse tree, and errors that point into it."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

import lark
from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken
from lark.tree import Meta

from jazzhmm.cache import code_digest, kept
from jazzhmm.ccg.trees import Row, as_rows, as_trees
from jazzhmm.errors import GrammarError, quoted, suggestion
from jazzhmm.lalr import lalr_parser

MAX_CHARACTERS = 200_000
MAX_NESTING = 40
MAX_SYNTAX_FAULTS = 20

T = TypeVar("T")

_NOTATION = Path(__file__).with_name("dsl.lark")
NAMING_KEYWORDS = ("hear", "kind", "scale", "chords", "name")
_KEYWORDS = ("class", "entry", "rule", "combinator", "ending", "prefer", "example", *NAMING_KEYWORDS)
_STATEMENT = re.compile(rf"^[ \t]*(?=({'|'.join(_KEYWORDS)})\s)", re.MULTILINE)


class Node(Protocol):
    """A node of Lark's tree. dsl.lark fixes what each child is."""

    data: str
    children: list[Any]
    meta: Meta


class Fault(NamedTuple):
    line: int
    error: GrammarError


class _Stuck(NamedTuple):
    position: int
    expected: set[str]


class _Abandoned(Exception):
    """The rest of a statement cannot be read."""


_TERMINALS = {
    "NAME": "a name",
    "SIGN": "a meaning's name",
    "QUALITY": "a chord quality",
    "VARIABLE": "a variable such as X",
    "NUMERAL": "a numeral such as bVII",
    "DEGREE": "a degree such as bVII",
    "TONE": "a tone such as b9",
    "HEAD": "'degree' or a numeral such as V/x",
    "MODE": "'major' or 'minor'",
    "INTERVAL": "an interval such as 'fifth' or 'minor third'",
    "DIRECTION": "'above' or 'below'",
    "ON_TONIC": "'on the tonic'",
    "FUNCTION": "T, D or S",
    "FUNCTIONS": "a function such as :D|T",
    "SLASH": "a slash",
    "DASH": "a dash",
    "SYMBOL": "a label such as >B",
    "DESCRIPTION": "a description in double quotes",
    "QUOTED": "text in double quotes",
    "NUMBER": "a number",
    "_LINE": "a line of dashes",
    "$END": "the end of the file",
}


@cache
def _parser() -> Lark:
    return lalr_parser(_NOTATION, propagate_positions=True)


def _parse(text: str) -> list[Node] | _Stuck:
    def rows() -> list[Row] | tuple[int, set[str]]:
        parser: Any = _parser().parse_interactive(text)
        try:
            return as_rows(parser.resume_parse().children)
        except UnexpectedInput as error:
            ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
            return len(text.rstrip()) if ended else error.pos_in_stream or 0, set(map(str, parser.accepts()))

    found = kept(rows, "parse trees", lark.__version__, code_digest("jazzhmm.ccg"), text)
    return as_trees(found) if isinstance(found, list) else _Stuck(*found)


class Source:
    """A fault spoils only its own statement, so that one reading finds them all.

    `lost` has the keyword and the name of each statement that was spoilt, and `malformed` the keywords of those
    that did not even parse.
    """

    def __init__(self, text: str, name: str) -> None:
        self.text = text
        self.name = name
        self.faults: list[Fault] = []
        self.lost: set[tuple[str, str]] = set()
        self.malformed: set[str] = set()

    def parse(self) -> list[Node]:
        """The statements that are well formed."""
        if len(self.text) > MAX_CHARACTERS:
            raise GrammarError(f"{self.name}: longer than the limit of {MAX_CHARACTERS:,} characters")
        text = self.text
        while isinstance(result := _parse(text), _Stuck):
            starts = [(match.end(), match[1]) for match in _STATEMENT.finditer(text)]
            start = max((place for place, _ in starts if place < result.position), default=0)
            if isinstance(before := _parse(text[:start]), _Stuck):  # an unfinished statement swallowed the keyword
                result = before._replace(position=start)
            rest = text[result.position :].split(maxsplit=1)
            found = quoted(rest[0]) if rest else _TERMINALS["$END"]
            self._note(result.position, f"expected {_choices(result.expected)}, but found {found}")
            if len(self.faults) == MAX_SYNTAX_FAULTS:
                return []
            text = self._without(text, starts, *result)
        return [node for node in result if self.attempt(self._shallow, node)]

    def _without(self, text: str, starts: list[tuple[int, str]], position: int, expected: set[str]) -> str:
        """The text with blanks for the statement that failed at `position`, and for its examples."""
        if "$END" in expected and text[position - 1 : position] in "\n":  # a misspelt keyword
            start, keyword = position, ""
        else:
            start, keyword = max((each for each in starts if each[0] < position), default=(0, ""))
        later = (place for place, word in starts if place >= position and (word != "example" or word == keyword))
        end = next(later, len(text))
        self._lose(text[start:end])
        self.malformed.add(keyword)
        return text[:start] + re.sub(".", " ", text[start:end]) + text[end:]

    def _lose(self, statement: str) -> None:
        keyword, name, *_ = *re.findall(r'"[^"]*"|\S+', statement[:200]), "", ""
        self.lost.add((keyword, name))

    def attempt(self, read: Callable[[Node], T], node: Node) -> T | None:
        """What a statement says, unless it has a fault."""
        before = len(self.faults)
        with suppress(_Abandoned):
            found = read(node)
            if len(self.faults) == before:
                return found
        self._lose(self.excerpt(node))
        return None

    def report(self, place: Node | Token, message: str) -> None:
        """Note a fault, and read on."""
        self._note((place.start_pos if isinstance(place, Token) else place.meta.start_pos) or 0, message)

    def error(self, place: Node | Token, message: str) -> Exception:
        """Note a fault, and raise the result to leave its statement."""
        self.report(place, message)
        return _Abandoned()

    def known(
        self, names: Iterable[Token], choices: Collection[str], noun: str, keywords: Iterable[str] = ()
    ) -> Iterator[str]:
        """Those among the choices. Any other is a fault, unless its statement, by `noun` or `keywords`, was lost."""
        for name in names:
            if name in choices:
                yield str(name)
            elif not any((keyword, name) in self.lost for keyword in (noun, *keywords)):
                self.report(name, f"there is no {noun} {name}{suggestion(name, choices)}")

    def excerpt(self, node: Node) -> str:
        return " ".join(self.text[node.meta.start_pos : node.meta.end_pos].split())

    def _note(self, position: int, message: str) -> None:
        start = self.text.rfind("\n", 0, position) + 1
        line, column = self.text.count("\n", 0, position) + 1, position - start + 1
        start = max(start, position - 120)
        shown = self.text[start : position + 120].split("\n")[0].replace("\t", " ")
        error = GrammarError(f"{self.name}:{line}:{column}: {message}", shown, " " * (position - start) + "^")
        self.faults.append(Fault(line, error))

    def _shallow(self, statement: Node) -> bool:
        level: list[Any] = [statement]
        for _ in range(MAX_NESTING - 1):
            level = [child for node in level for child in node.children if isinstance(child, Tree)]
        if level:
            raise self.error(level[0], f"nested deeper than the limit of {MAX_NESTING}")
        return True


def _choices(terminals: Iterable[str]) -> str:
    *others, last = sorted(
        _TERMINALS.get(name) or f"'{_parser().get_terminal(name).pattern.value}'" for name in terminals
    )
    return f"{', '.join(others)} or {last}" if others else last
