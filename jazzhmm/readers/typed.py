"""Typed charts: bars such as `Dm7 G7 | Cmaj7 | %`, a plain list of chords, or chords over lyrics."""

import re
from collections import Counter
from collections.abc import Iterator

from jazzhmm.errors import ChartError, SymbolError, located, quoted
from jazzhmm.music.chart import MAX_CHORDS, Chart, check_length
from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.heading import declare, declare_from_prose, headers
from jazzhmm.readers.lines import Line, Page, names_a_chord, sort_lines
from jazzhmm.readers.rows import REFERS_BACK, Rows
from jazzhmm.readers.symbols import is_chord
from jazzhmm.readers.tune import Tune, check_size, cut

_TITLE = re.compile(r"(?im)^[ \t]*title[ \t]*[:=]")
_HEADER = re.compile(r"[^\W\d][\w .]{0,30}[:=]")
_MAX_HEADING = 5000


def find(text: str, source: str, stem: str) -> Iterator[Tune]:
    """Each `Title:` after the first starts another tune."""
    return cut(text, [match.start() for match in _TITLE.finditer(text)][1:], source, stem, _title, _read)


def _read(text: str, title: str, first_line: int) -> Chart:
    check_size(text)
    if len(text) > 2 * MAX_CHORDS:  # a rough count, to refuse far too many before sorting every line
        check_length(
            sum(n for word, n in Counter(re.findall(r"\b[A-G][^\s|,;]*", text)).items() if is_chord(word)) // 2
        )
    builder = ChartBuilder(title)
    read_page(sort_lines(text, first_line), builder, numbered="\n" in text)
    return builder.chart()


def read_page(page: Page, builder: ChartBuilder, numbered: bool = True) -> None:
    symbols = [word for line in page.lines if line.kind == "music" for word in line.words]
    _check_is_chart(page, symbols, numbered)
    _check_capitals(symbols)
    rows = Rows(builder, symbols)
    for line in page.lines:
        place = f"line {line.number}" if numbered else ""
        if line.kind == "header":
            with located(place):
                for name, value in headers(line.text):
                    declare(builder, name, value)
        elif line.kind == "aside" or (
            line.kind == "prose" and not (builder.bars and len(line.tokens) == 1 and not page.sung and not page.barred)
        ):
            skip(line, page, builder)
        else:
            try:
                _add(line, page, rows)
            except ChartError as error:
                first = line is page.lines[0] and len(page.lines) > 1 and not line.barred
                advice = '; if this line is a title, start it with "Title:"' if first else _advice(error)
                raise ChartError(error.message + advice).at(place, f"bar {len(builder.bars) + 1}") from None
    rows.finish()


def _check_is_chart(page: Page, symbols: list[str], numbered: bool) -> None:
    """Refuse a text that is nearly all other words. In a short one, the first word that is no chord gets named."""
    sure = any(is_chord(word) and names_a_chord(word) for word in symbols)
    said = symbols if sure else [word for line in page.lines for word in line.words]
    said = [word for word in said if any(map(str.isalnum, word))]
    if 8 * sum(map(is_chord, symbols)) < len(said):
        if (numbered or len(said) > 3) and 2 * sum(map(names_a_chord, said)) < len(said):
            raise ChartError("not a chord chart: it has no rows of chords such as Dm7 G7 | Cmaj7")
        if not symbols:
            page.lines[0].kind = "music"


def _add(line: Line, page: Page, rows: Rows) -> None:
    barred = line.barred or (page.barred and not page.sung)
    if not barred and "/" in line.words and not page.sung:
        raise ChartError("with no bar lines (|), a slash may be a beat or a bar line")
    rows.add(line.tokens if barred else [token for token in line.tokens if token.text not in ("/", ".")], barred)


def skip(line: Line, page: Page, builder: ChartBuilder) -> None:
    """Prose is passed over in silence above the chords, in a header and as lyrics."""
    chords = any(names_a_chord(word) and not word.isalpha() and is_chord(word) for word in line.words)
    if chords or line.kind != "prose":
        builder.warn(f"line {line.number} is read as a remark, and the chords in it are left out")
    elif builder.bars and REFERS_BACK.match(" ".join(line.words)):
        builder.warn(f"line {line.number} is read as a remark, and nothing is repeated")
    elif builder.bars and not page.sung and not _HEADER.match(line.text):
        builder.warn(f'line {line.number} is read as a remark; if it starts another tune, begin it with "Title:"')
    if not builder.bars:
        declare_from_prose(builder, line.text)


def _title(text: str) -> str:
    """The title in a header, or else the first line of prose above the chords."""
    page = sort_lines(text[:_MAX_HEADING] if "\n" in text else "")
    named = [header for line in page.lines if line.kind == "header" for header in headers(line.text)]
    if titles := [value for name, value in named if name == "title"]:
        return titles[0]
    if not any(line.kind == "music" for line in page.lines):
        return ""
    for line in page.lines:
        if line.kind == "music":
            break
        if line.kind == "prose" and not _HEADER.match(line.text) and not declare_from_prose(ChartBuilder(), line.text):
            return line.text
    return next((value for name, value in named if name == "prose"), "")


def _advice(error: ChartError) -> str:
    """What to type in place of a word that is no chord, to end the error's message with."""
    if not isinstance(error, SymbolError):
        return ""
    if error.symbol == "or":
        return ": keep one of the two chords, or write the other as in G7(Db7)"
    if re.match(r"\(?(?:\d+ )?(?:bars?|measures?|beats?)\b", error.symbol):
        return ": write out each bar, with % for one that repeats and / for a beat"
    return "" if error.suggests else " (chords look like Dm7, G7b9 or Bb6/F)"


def _check_capitals(symbols: list[str]) -> None:
    """In a chart typed all in capitals, M is as likely minor where it stands alone, or beside MAJ or BB7."""
    text = " ".join(dict.fromkeys(filter(is_chord, symbols)))
    doubtful = re.search(r"\S*M(?![AI])\S*" if re.search(r"MA|\wB", text) else r"\S*M(?=[ /]|$)", text)
    if doubtful and text.isupper() and "MI" not in text and "-" not in text:
        raise ChartError(f"{quoted(doubtful[0])} in a chart of capitals may be major or minor: write m or maj")
