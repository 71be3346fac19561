"""All that the front end asks of Python. The server and the browser's worker both call `answer`.

Each request is a function of one struct, which says what its JSON must hold.
"""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from typing import Annotated, Any, get_type_hints

import msgspec
from msgspec import Meta, Struct

from jazzhmm.analysis.result import Analysis
from jazzhmm.app import correcting, finding
from jazzhmm.app.tunes import LIBRARY, summary, tunes_in, zipped
from jazzhmm.app.work import GRAMMAR_NAME, NotOneTuneError, Shown, View, Work, corrected_keys, model_for, shown
from jazzhmm.ccg.grammar import load_grammar
from jazzhmm.errors import ChartError, JazzError, Span, quoted
from jazzhmm.music.accompaniment import accompany
from jazzhmm.music.key import KEYS
from jazzhmm.music.pulse import Clock, chord_times, played_bars
from jazzhmm.music.spelling import spelling
from jazzhmm.options import DEFAULT_TEMPO
from jazzhmm.writers import FORMATS, encoded, parts
from jazzhmm.writers.article import article, theory
from jazzhmm.writers.drawing.pen import engraved
from jazzhmm.writers.folder import file_name
from jazzhmm.writers.omission import noting_omissions

MAX_SET = 200  # tunes that are printed or exported at once

Reply = dict[str, Any]
_Works = Annotated[tuple[Work, ...], Meta(min_length=1, max_length=MAX_SET)]


class Sheet(Struct):
    work: Work
    view: View = View()


class Choose(Sheet):
    """`indices` are the played chords that one written chord stands for."""

    indices: tuple[Annotated[int, Meta(ge=0)], ...] = ()


class Correct(Choose):
    """Gives the `bars` a key, or else the chord a key or a numeral. With neither, its corrections are taken back."""

    key: Annotated[int, Meta(ge=0, lt=len(KEYS))] | None = None
    numeral: str = ""
    bars: tuple[int, int] | None = None


class Print(Struct):
    works: _Works
    view: View = View()
    worksheet: bool = False


class Export(Struct):
    works: _Works
    format: str
    view: View = View()
    tempo: float = DEFAULT_TEMPO


class Read(Struct):
    """`data` is in base 64 in the JSON."""

    name: str
    data: bytes


class Stored(Struct):
    title: str
    text: str


class Pack(Struct):
    tunes: tuple[Stored, ...]


class Check(Struct):
    """With no text, it asks for the packaged grammar's."""

    text: str | None = None


def sheet(request: Sheet) -> Reply:
    """The tune's article and its `marks`. If its text has a mistake, only the marks."""
    try:
        found = shown(request.work, request.view)
    except JazzError as error:
        message = f"{error.span}: {error.reason}" if error.span else error.reason
        return {"marks": [_mark(message, error.span, "error")], "addable": isinstance(error, NotOneTuneError)}
    chart, home = found.chart, found.analysis.explanation.key
    marks = [_mark(warning, getattr(warning, "span", None), "warning") for warning in chart.warnings]
    for text in (*found.lost, *map(str, found.waiting)):
        words = quoted(text.rpartition("=")[2])  # its bars may be out of date
        marks.append(_mark(f"your correction to {words} does not fit the chart now, and is set aside", None, "warning"))
    names = [spelling(key).name for key in KEYS if key.mode == home.mode]
    return {
        "html": article(found.analysis, theory=False),
        **summary(chart, found.untransposed(home)),
        "keys": [{"tonic": name.split()[0], "name": engraved(name)} for name in names],
        "marks": marks,
        "spans": chart.spans(),
        "corrections": list(map(str, (*found.corrections, *found.waiting))),
    }


def _mark(message: str, span: Span | None, level: str) -> Reply:
    return {"message": _capitalised(message), "span": span, "level": level}


def _capitalised(message: str) -> str:
    return message[:1].upper() + message[1:]


def path_and_derivation(request: Sheet) -> Reply:
    return {"html": theory(shown(request.work, request.view).analysis)}


def choices(request: Choose) -> Reply:
    found = shown(request.work, request.view)
    return correcting.choices(found, _checked(request.indices, found))


def correct(request: Correct) -> Reply:
    """The work's new corrections, which count their bars in its present text."""
    found = shown(request.work, request.view)
    key = None if request.key is None else KEYS[request.key]
    if key and request.bars:
        corrections = correcting.with_key(found, *request.bars, key)
    elif key or request.numeral.strip():
        indices, numeral = _checked(request.indices, found), request.numeral.strip()
        corrections = correcting.with_reading(found, indices, key, numeral, model_for(request.view))
    else:
        corrections = correcting.without(found, _checked(request.indices, found))
    corrected_keys(found.chart, corrections, model_for(request.view))
    return {"corrections": list(map(str, corrections))}


def _checked(indices: Sequence[int], found: Shown) -> Sequence[int]:
    if not indices or max(indices) >= len(found.chart.chords):
        raise ChartError("the chart has no such chord")
    return indices


def notes(request: Sheet) -> Reply:
    """The accompaniment at concert pitch, and when each chord starts. All times are in quarter notes."""
    chart = shown(request.work, msgspec.structs.replace(request.view, instrument="C")).analysis.chart
    bars = played_bars(chart)
    time = Clock(bars).quarter_notes
    return {
        "notes": [
            {
                "start": time(note.start),
                "length": time(note.start + note.duration) - time(note.start),
                "pitch": note.pitch,
                "velocity": note.velocity,
                "part": note.part,
            }
            for note in accompany(chart)
        ],
        "chords": list(map(time, chord_times(chart)[:-1])),
        "length": time(bars[-1].start + bars[-1].beats),
    }


def printed(request: Print) -> Reply:
    analyses = [shown(work, request.view).analysis for work in request.works]
    articles = (article(each, number, request.worksheet, theory=False) for number, each in enumerate(analyses, 2))
    return {"html": "".join(articles)}


def export(request: Export) -> Reply:
    """A file. Several tunes in a format that holds one come as an archive."""
    analyses = [shown(work, request.view).analysis for work in request.works]
    if request.format not in FORMATS:
        raise JazzError(f"there is no format {quoted(request.format)}")
    ending = FORMATS[request.format].endings[0]
    options_of: dict[str, dict[str, object]] = {"midi": {"tempo": request.tempo}, "csv": {"spreadsheet": True}}
    options = options_of.get(request.format, {})
    warnings: list[str] = []

    def content(some: list[Analysis]) -> bytes:
        return b"".join(map(encoded, noting_omissions(parts(some, request.format, **options), warnings)))

    if len(analyses) == 1:
        name, data = file_name(analyses[0].chart.title, ending), content(analyses)
    elif FORMATS[request.format].one_tune:
        name, data = "Set.zip", zipped((each.chart.title, ending, content([each])) for each in analyses)
    else:
        name, data = f"Set.{ending}", content(analyses)
    return {"name": name, "data": b64encode(data).decode(), "warnings": warnings}


def read(request: Read) -> Reply:
    tunes, problems = tunes_in(request.data, request.name)
    return {"tunes": tunes, "problems": problems}


def pack(request: Pack) -> Reply:
    """A library as an archive of text files, which `read` takes back."""
    data = zipped(((tune.title, "txt", tune.text.encode()) for tune in request.tunes), LIBRARY)
    return {"name": "jazzhmm-charts.zip", "data": b64encode(data).decode(), "warnings": []}


def grammar(request: Check) -> Reply:
    """What `grammar check` finds, and whether tunes can be analysed with the text all the same."""
    if request.text is None:
        return {"text": load_grammar().text, "marks": [], "usable": True}
    from jazzhmm.ccg.checking import check_grammar

    report = check_grammar(request.text, GRAMMAR_NAME)
    try:
        model_for(View(grammar=request.text))
    except JazzError as error:
        faults: list[JazzError] = [*report.findings] or [error]
        return {"marks": [_finding(fault, request.text, "error") for fault in faults], "usable": False}
    marks = [_finding(finding, request.text, "warning") for finding in report.findings]
    return {"marks": marks + [_mark(note, None, "note") for note in report.notes], "usable": True}


def _finding(error: JazzError, text: str, level: str) -> Reply:
    """A finding starts with its line, and perhaps its column."""
    match = re.match(rf"{GRAMMAR_NAME}:(?:(\d+):)?(?:(\d+):)? ", error.message)
    if not match or not match[1]:
        return _mark(error.message[match.end() if match else 0 :], None, level)
    line, column = int(match[1]), int(match[2] or 1)
    end = len(text.split("\n")[line - 1]) + 1
    return _mark(f"line {line}: {error.message[match.end() :]}", Span(line, column, max(end, column + 1)), level)


REQUESTS: dict[str, Callable[[Any], Reply]] = {
    "sheet": sheet,
    "theory": path_and_derivation,
    "choices": choices,
    "correct": correct,
    "notes": notes,
    "print": printed,
    "export": export,
    "read": read,
    "pack": pack,
    "grammar": grammar,
    "find": finding.find,
    "learn": finding.learn,
}
_SHAPES = {name: get_type_hints(function)["request"] for name, function in REQUESTS.items()}


def answer(name: str, body: bytes | str) -> str:
    """The reply to a request, both as JSON. Whatever is wrong with the request comes back as its `error`."""
    if name not in REQUESTS:
        return json.dumps({"error": f"there is no request {quoted(name)}"})
    try:
        request = msgspec.json.decode(body, type=_SHAPES[name])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        return json.dumps({"error": f"the request cannot be read: {error}"})
    try:
        return json.dumps(REQUESTS[name](request))
    except JazzError as error:
        return json.dumps({"error": _capitalised(error.message)})
