"""One module for each output format. Each is imported only when it is used.

Writing has two steps. Each tune becomes a `Draft`, which is nearly all of the work and can be done in any process.
The drafts are then numbered and joined in order.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from inspect import signature
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, overload

from jazzhmm.errors import JazzError, expect, expect_several, quoted, wrong_type
from jazzhmm.files import StrPath, check_path, replacing
from jazzhmm.writers.omission import TooLongError, noting_omissions

if TYPE_CHECKING:
    from jazzhmm.analysis.result import Analysis


class Format(NamedTuple):
    """A writer gives text in parts, or bytes if the format is `binary`.

    A format that holds `one_tune` has a writer that takes an analysis. The writer of any other takes several: either
    what its `drafter` has made of each, or else the analyses, whose texts then only have a `gap` between them.
    """

    writer: str
    endings: tuple[str, ...]
    one_tune: bool = False
    binary: bool = False
    drafter: str = ""
    gap: str = ""


FORMATS = {
    "text": Format("text.write_text", ("txt", ""), gap="\n\n"),
    "json": Format("data.write_json", ("json",), drafter="data.as_json"),
    "jsonl": Format("data.write_json_lines", ("jsonl", "ndjson"), drafter="data.as_json"),
    "csv": Format("data.write_csv", ("csv",), drafter="data.draft_csv"),
    "html": Format("page.write_page", ("html", "htm"), drafter="page.draft_page"),
    "worksheet": Format("page.write_page", ("html", "htm"), drafter="page.draft_worksheet"),
    "svg": Format("svg.write_svg", ("svg",), one_tune=True),
    "svg-sheet": Format("svg.write_sheet", ("svg",), one_tune=True),
    "svg-path": Format("svg.write_path", ("svg",), one_tune=True),
    "jams": Format("jams.write_jams", ("jams",), one_tune=True),
    "musicxml": Format("musicxml.write_musicxml", ("musicxml", "xml"), one_tune=True),
    "midi": Format("midi.write_midi", ("mid", "midi"), one_tune=True, binary=True),
    "chart": Format("typed.write_charts", ("chords",), drafter="typed.draft_chart"),
    "corpus": Format("corpus.write_corpus", ("tunes",), drafter="corpus.draft_sheet"),
}


class Draft(NamedTuple):
    """A tune in a format, but for its number. It may be written in place of its analysis.

    If the format cannot hold the tune, the `content` is the error, which is raised when its turn comes.
    """

    title: str
    content: Any


Tunes: TypeAlias = "Analysis | Draft | Iterable[Analysis | Draft]"


@overload
def render(analyses: Tunes, format: Literal["midi"], **options: object) -> bytes: ...  # type: ignore[overload-overlap]
@overload
def render(analyses: Tunes, format: str, **options: object) -> str: ...
def render(analyses: Tunes, format: str, **options: object) -> str | bytes:
    """One analysis or several in a format: as text, or as bytes if the format is binary."""
    nothing = b"" if _format(format).binary else ""
    return nothing.join(parts(analyses, format, **options))


def write(analyses: Tunes, path: StrPath, format: str | None = None, **options: object) -> list[str]:
    """Write to a file, whose ending sets the format unless one is given, or a file for each tune to a folder.

    A folder's name ends in a slash unless it exists. Nothing in it is overwritten: it must be empty, or hold only what
    the same call has written before. It gives a warning for each tune that the format could not hold.
    """
    check_path(path)
    name = format or format_of(path, FORMATS)
    ending = _format(name).endings[0]
    if name == "csv":
        options.setdefault("spreadsheet", True)
    warnings: list[str] = []

    def content(some: Tunes) -> Iterator[bytes]:
        return map(encoded, noting_omissions(parts(some, name, **options), warnings))

    if not is_folder(path):
        with replacing(path) as stream:
            stream.writelines(content(analyses))
        return warnings

    from jazzhmm.writers.folder import Folder

    folder = Folder(path, ending)
    for number, tune in enumerate(_each(analyses), 1):
        title = tune.title if isinstance(tune, Draft) else tune.chart.title
        try:
            folder.add(number, title, b"".join(content(tune)))
        except TooLongError as error:
            warnings.append(f"{tune_name(title, number)}: {error}")
    return warnings


def tune_name(title: str, number: int) -> str:
    """What a warning calls one of several tunes."""
    return quoted(title) if title else f"tune {number}"


def draft(analysis: "Analysis", format: str, **options: object) -> Draft:
    """All the work on one tune that does not depend on the others. The `options` are those of `parts`."""
    try:
        return Draft(analysis.chart.title, _content(analysis, _format(format), options))
    except JazzError as error:
        return Draft(analysis.chart.title, error)


def parts(analyses: Tunes, format: str, **options: object) -> Iterator[Any]:
    """The text or bytes as they come. A format for one tune refuses a second before it gives any.

    `options` go to the format's writer, such as the `view` of `text` and the `tempo` of `midi`.
    """
    found = _format(format)
    writer = _function(found.writer)
    _, *known = signature(writer).parameters
    if unknown := sorted(options.keys() - known):
        wanted = f"only the options {', '.join(known)}" if known else "no options"
        raise wrong_type(unknown[0], f"{wanted} for {format}")
    tunes = _only(_each(analyses), format) if found.one_tune else _each(analyses)
    contents = (_content(tune, found, options) for tune in tunes)
    if found.drafter:
        yield from writer(contents, **options)
        return
    for index, content in enumerate(contents):
        if index:
            yield found.gap
        yield from content


def _content(tune: "Analysis | Draft", found: Format, options: Mapping[str, object]) -> Any:
    """What the format's drafter makes of a tune, or else the parts that its writer gives for that tune alone."""
    if isinstance(tune, Draft):
        if isinstance(tune.content, JazzError):
            raise tune.content
        return tune.content
    if found.drafter:
        return _function(found.drafter)(tune)
    return list(_function(found.writer)(tune if found.one_tune else [tune], **options))


def _only(tunes: Iterator["Analysis | Draft"], format: str) -> Iterator["Analysis | Draft"]:
    found = list(islice(tunes, 2))
    if not found:
        raise JazzError("there is no tune to write")
    if len(found) > 1:
        raise JazzError(f"{format} holds one tune: pick it with --song, or give a folder as the output, such as out/")
    return iter(found)


@cache
def _function(name: str) -> Callable[..., Any]:
    module, function = name.split(".")
    found: Callable[..., Any] = getattr(import_module(f"jazzhmm.writers.{module}"), function)
    return found


def format_of(path: StrPath, names: Collection[str]) -> str:
    """The one among these formats that a file's ending names."""
    ending = Path(path).suffix.lower().removeprefix(".")
    name = next((name for name, found in FORMATS.items() if ending in found.endings), ending)
    if name not in names:
        raise JazzError(f"{os.fspath(path)}: cannot tell the format from its ending; give --format {'|'.join(names)}")
    return name


def is_folder(path: StrPath) -> bool:
    return os.path.isdir(path) or os.fspath(path).endswith(("/", os.sep))


def _format(name: str) -> Format:
    expect(name, str, "the name of a format")
    if name not in FORMATS:
        raise JazzError(f"there is no format {quoted(name)}: choose from {', '.join(FORMATS)}")
    return FORMATS[name]


def encoded(part: str | bytes) -> bytes:
    return part if isinstance(part, bytes) else part.encode()


def _each(analyses: Tunes) -> Iterator["Analysis | Draft"]:
    from jazzhmm.analysis.result import Analysis

    wanted = "an Analysis or several, such as analyse gives"
    several = [analyses] if isinstance(analyses, Analysis | Draft) else analyses
    expect_several(several, wanted)
    for analysis in several:
        if isinstance(analysis, JazzError):  # from analyse_many
            raise analysis
        expect(analysis, Analysis | Draft, wanted)
        yield analysis
