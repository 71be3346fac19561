"""A ChordPro file as lines, each with its directives and the environment that it lies in."""

import re
from typing import NamedTuple

_DIRECTIVE = re.compile(r"(?i)\s*\{ *(?:meta[: ]++)?([a-z_]++)(?:-(!?\w++!?))?[: ]*+([^{}]*|.*)\}")
_MARKUP = re.compile(r"</?(?:span|b|i|u|s|big|small|sub|sup|tt|sym|strut)\b[^<>]{0,200}>")
_ESCAPE = re.compile(r"\\u([0-9a-ce-fA-CE-F][0-9a-fA-F]{3})")
_SHORT = {
    "soc": "start_of_chorus", "sov": "start_of_verse", "sob": "start_of_bridge", "sog": "start_of_grid",
    "sot": "start_of_tab", "eoc": "end_of_chorus", "eov": "end_of_verse", "eob": "end_of_bridge",
    "eog": "end_of_grid", "eot": "end_of_tab", "c": "comment", "ci": "comment", "cb": "comment",
    "comment_italic": "comment", "comment_box": "comment", "highlight": "comment", "t": "title",
}  # fmt: skip
_NO_CHORDS = ("tab", "abc", "ly", "svg", "textblock", "strum")
START, END = "start_of_", "end_of_"


class Directive(NamedTuple):
    """`start` and `end` are its slice of the line.

    `selector` is the instrument or singer that it is only for. Such a directive is not carried out.
    """

    name: str
    value: str
    selector: str
    start: int
    end: int

    def attribute(self, name: str) -> str:
        match = re.search(rf"""\b{name}=(["'])(.*?)\1""", self.value)
        return match[2] if match else ""

    @property
    def label(self) -> str:
        """Either all of its value, or an attribute such as `label="Verse 1"`."""
        return self.attribute("label") if "=" in self.value else self.value


class SongLine(NamedTuple):
    """`text` has spaces in place of its directives and markup. It is empty where it can hold no chords."""

    number: int
    text: str
    directives: tuple[Directive, ...]
    in_grid: bool


def read_lines(text: str, first_number: int) -> list[SongLine]:
    lines = []
    environments: list[str] = []
    skipped = ""  # the directive that ends an environment which is not read
    for number, raw in enumerate(text.split("\n"), first_number):
        line = "" if raw.lstrip().startswith("#") else _ESCAPE.sub(_unescaped, raw).removesuffix("\\")
        directives, start = [], 0
        while match := _DIRECTIVE.match(line, start):
            start = match.end()
            directive = _directive(match)
            if skipped:
                skipped = "" if directive.name == skipped else skipped
                continue
            name = directive.name.removeprefix(START).removeprefix(END)
            if directive.name.startswith(START) and (directive.selector or name in _NO_CHORDS):
                skipped = END + name
            elif directive.name.startswith(START):
                environments.append(name)
            elif directive.name.startswith(END) and name in environments[-4:]:
                while environments.pop() != name:
                    pass
            directives.append(directive)
        kept = "" if skipped else _MARKUP.sub(lambda tag: "\0" * len(tag[0]), " " * start + line[start:])
        lines.append(SongLine(number, _closed_up(kept), tuple(directives), environments[-1:] == ["grid"]))
    return lines


def has_no_chords(directive: Directive) -> bool:
    """Whether it starts an environment such as tablature."""
    return directive.name.removeprefix(START) in _NO_CHORDS


def _directive(match: re.Match[str]) -> Directive:
    name, selector = match[1].lower(), match[2] or ""
    value = _MARKUP.sub("", match[3]).strip()
    if "!" in selector:  # `-guitar!` is for all others
        selector = ""
    return Directive(_SHORT.get(name, name), value, selector, match.start() + match[0].index("{"), match.end())


def _unescaped(match: re.Match[str]) -> str:
    return chr(int(match[1], 16))


def _closed_up(line: str) -> str:
    """Markup inside a word, as in `C<sup>7</sup>`, leaves no gap there. The spaces go after the word."""
    if "\0" not in line:
        return line
    return re.sub(r"[^\s\[\]]+", lambda word: word[0].replace("\0", "").ljust(len(word[0])), line)
