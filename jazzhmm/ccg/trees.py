"""A grammar file's parse trees as plain data, which the cache can keep and which is far quicker to read than the file.

A *row* stands for a node, a token or an empty place. Children come before their parent, so no depth is too great.
"""

from collections.abc import Sequence
from typing import Any

from lark import Token, Tree
from lark.tree import Meta

# A token's row has its type, text, line and start. A node's has its kind, its count of children, line, start and end.
Row = tuple[Any, ...] | None
_TOKEN_FIELDS = 4


def as_rows(trees: Sequence[Any]) -> list[Row]:
    rows: list[Row] = []
    waiting = list(trees)
    while waiting:
        item = waiting.pop()
        if isinstance(item, Tree):
            place = (getattr(item.meta, name, None) for name in ("line", "start_pos", "end_pos"))
            rows.append((str(item.data), len(item.children), *place))
            waiting += item.children
        else:
            rows.append(None if item is None else (item.type, str(item), item.line, item.start_pos))
    return rows[::-1]


def as_trees(rows: Sequence[Row]) -> list[Any]:
    found: list[Any] = []
    for row in rows:
        if row is None:
            found.append(None)
        elif len(row) == _TOKEN_FIELDS:
            kind, text, line, start = row
            found.append(Token(kind, text, start, line))
        else:
            meta = Meta()  # type: ignore[no-untyped-call]
            kind, count, meta.line, meta.start_pos, meta.end_pos = row
            first = len(found) - count
            found[first:] = [Tree(kind, found[first:], meta)]
    return found
