"""Lark's parsers for the small languages that jazzhmm reads, with their tables kept in the cache.

Making the tables takes longer than all else that a short command does.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import lark
from lark.grammar import Rule
from lark.lexer import PatternRE, TerminalDef

from jazzhmm.cache import kept


def lalr_parser(
    path: Path, patterns: Mapping[str, str] | None = None, hooks: Mapping[str, object] | None = None, **options: Any
) -> lark.Lark:
    """The parser of a .lark file, with Lark's `options`.

    `patterns` take the place of the file's own for some terminals. `hooks` are the options that are objects, and so
    are not kept: a `transformer` or a `postlex`.
    """
    grammar = path.read_text("utf-8")

    def replace_pattern(terminal: TerminalDef) -> None:
        if patterns and terminal.name in patterns:
            terminal.pattern = PatternRE(patterns[terminal.name])

    def tables() -> dict[str, Any]:
        parser = lark.Lark(grammar, parser="lalr", edit_terminals=replace_pattern, **options)
        data, memo = parser.memo_serialize([TerminalDef, Rule])
        data["options"] = {"parser": "lalr", "lexer": parser.options.lexer, **options}
        return {"data": data, "memo": memo}

    saved = kept(
        tables, "lark tables", lark.__version__, Path(__file__).read_bytes(), grammar, repr((patterns, options))
    )
    saved["data"]["options"] |= hooks or {}
    return lark.Lark.load(saved)
