"""Which line of a page is its title, and where a page of several tunes is cut."""

import re

from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.heading import declare_from_prose, headers
from jazzhmm.readers.markup import without_markup
from jazzhmm.readers.text.lines import Kind, Line
from jazzhmm.readers.text.page import Page, is_like_a_title
from jazzhmm.readers.text.remarks import is_term

_NUMBERED = re.compile(r"^\s*\d{1,3}[.)] +(?=\D)")
_PARTS = re.compile(r"(?i)(?:the )?(?:chords|changes|chart|notes|form|progression|lyrics|analysis)")


def stated_title(line: str) -> str:
    """The title in a line that starts with `Title:`, which need not be parsed as a row to find it."""
    titles = [value for name, value in headers(without_markup(line).strip()) if name == "title"]
    return " ".join(titles[0].split()) if titles else ""


def title_of(page: Page) -> str:
    """The title in a header, or else the first line of prose above the chords."""
    named = [header for line in page.lines if line.kind == Kind.HEADER for header in headers(line.text.strip())]
    titles = [value for name, value in named if name == "title"]
    if not titles and page.rows:
        above = [line for line in page.lines if line.number < page.rows[0].number]
        titles = [_NUMBERED.sub("", line.text) for line in above if _may_be_the_title(line)]
        titles += [value for name, value in named if name == "prose"]
    return " ".join(titles[0].split()) if titles else ""


def _may_be_the_title(line: Line) -> bool:
    if line.kind == Kind.COMMENT:
        return is_like_a_title(line)
    is_unknown_header = re.match(r"\s*[^\W\d][\w .]{0,30}[:=]", line.text)
    return line.kind == Kind.PROSE and not is_unknown_header and not declare_from_prose(ChartBuilder(), line.text)


def tune_starts(page: Page) -> dict[int, bool]:
    """The index of each line that starts a tune, with whether that is a guess. The first tune must have a title."""
    blocks = _above_rows(page)
    titles = [[line for line in block if _is_a_title(line, page)] for block in blocks]
    if len(blocks) < 2 or not titles[0] or not any(titles[1:]):
        return {0: False}
    style = _style(next(found for found in titles[1:] if found)[0])
    first = next((line for line in titles[0] if _style(line) == style), None)
    if not first and any(style):  # they head the parts of one tune
        return {0: False}
    has_a_preamble = any(style) and all(line.kind != Kind.HEADER for line in blocks[0][:1])  # such as a set's name
    starts = {first.number - 1 if first and has_a_preamble else 0: False}
    for block, found in zip(blocks[1:], titles[1:], strict=True):
        if line := next((line for line in found if _style(line) == style), None):
            is_sure = line.kind == Kind.HEADER or style[1] or any(other.kind == Kind.HEADER for other in block)
            is_sure = is_sure or bool(style[0] and (first is titles[0][0] or is_like_a_title(line)))
            if is_sure or not _may_be_a_label(line, block, blocks[0]):
                starts[line.number - 1] = not is_sure
    return starts


def _may_be_a_label(line: Line, block: list[Line], first_block: list[Line]) -> bool:
    """As one word is, in a language that we do not know, where it stands just as a label did above the first row."""
    return len(line.text.split()) == 1 and line is block[-1] and any(above.label for above in first_block)


def _above_rows(page: Page) -> list[list[Line]]:
    """The lines between each row and the one before it, where there are any. The first row always has a list."""
    blocks: list[list[Line]] = []
    block: list[Line] = []
    for line in page.lines:
        if line.kind != Kind.ROW:
            block.append(line)
        elif block or not blocks:
            blocks.append(block)
            block = []
    return blocks


def _is_a_title(line: Line, page: Page) -> bool:
    if line.kind == Kind.HEADER:
        return headers(line.text.strip())[0][0] in ("title", "prose")
    if line.kind != Kind.PROSE or all(map(is_term, line.items)) or _PARTS.fullmatch(line.text.strip()):
        return False
    return bool(line.heading or _NUMBERED.match(line.text)) or (not page.sung and is_like_a_title(line))


def _style(line: Line) -> tuple[int, bool]:
    """Its level as a heading, and whether it is numbered."""
    return line.heading, bool(_NUMBERED.match(line.text))
