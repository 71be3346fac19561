"""Charts as JSON: one object, a list of them, or one a line. An analysis is also a chart."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import accumulate, islice, pairwise
from typing import Any

from jazzhmm.errors import ChartError, quoted, suggestion
from jazzhmm.music.chart import MAX_CHORDS, Chart, check_length, tidy
from jazzhmm.music.chords import Chord
from jazzhmm.music.key import Key, read_key
from jazzhmm.music.pitch import NOTE_NAMES
from jazzhmm.readers.symbols import read_chord
from jazzhmm.readers.tune import Tune, chord_error, place, refuse
from jazzhmm.version import CHART_FORMAT

_MAX_BEATS = 100_000
_LINE = re.compile(r"\S.*")

# Other names that people give to fields. To ignore one in silence would change the reading.
_MISNOMERS = {
    "beats_per_bar": ("meter", "metre", "time", "time_signature", "time_sig", "beats", "beats_per_measure"),
    "duration": ("beats", "length", "dur", "bars"),
    "title": (),
}


def find(text: str, source: str, stem: str) -> Iterator[Tune]:
    if re.match(r"\s*\{.*\n\s*\{", text) and re.search(r"\}[ \t]*\n\s*\{", text):  # one object a line
        count, number, at = sum(1 for _ in _LINE.finditer(text)), 1, 0
        for line in _LINE.finditer(text):
            number, at = number + text.count("\n", at, line.start()), line.start()
            try:
                yield _tune(_parse(line[0]), count, source, f"line {number}")
            except ChartError as error:
                yield Tune("", f"{source}, line {number}", partial(refuse, error.message), count)
        return
    found = _parse(text)
    if isinstance(found, dict) and "annotations" in found and "chords" not in found:
        from jazzhmm.readers.timed import find_in_jams

        yield from find_in_jams(found, source, stem)
    elif isinstance(found, list) and found:
        yield from (_tune(item, len(found), source, f"tune {number}") for number, item in enumerate(found, 1))
    else:
        yield _tune(found or {"chords": []}, 1, source)


def _parse(text: str) -> Any:
    """Null counts as absent. Chords past the limit are not kept, as their tune will be refused."""
    chords = 0

    def fields(pairs: list[tuple[str, Any]]) -> dict[str, Any] | None:
        nonlocal chords
        found = {_name(name): value for name, value in pairs if value is not None}
        chords = chords + 1 if "symbol" in found else 0
        return found if chords <= MAX_CHORDS else None

    try:
        return json.loads(text, object_pairs_hook=fields)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        raise ChartError(f"not valid JSON at {line}column {error.colno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise ChartError("JSON that is nested too deeply, or holds too long a number") from None


@lru_cache(maxsize=256)
def _name(name: str) -> str:
    """`Beats per bar` and `beatsPerBar` are both `beats_per_bar`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[ -]", "_", name.strip()).lower()


def _tune(item: Any, among: int, *places: str) -> Tune:
    title = item.get("title", "") if isinstance(item, dict) else ""
    return Tune(str(title).strip(), place(title, *places), partial(_chart, item, title), among)


def _chart(item: Any, title: Any) -> Chart:
    if not isinstance(item, dict) or not isinstance(item.get("chords"), list):
        raise ChartError('a chart is an object with a list of "chords"')
    if item.get("format_version", CHART_FORMAT) != CHART_FORMAT:
        raise ChartError(f"format version {quoted(item['format_version'])} needs a newer jazzhmm")
    if isinstance(title, list | dict):
        raise ChartError('"title" must be text')
    check_length(len(item["chords"]))
    _check_names(item, "beats_per_bar", "title")
    if item.keys() & {"duration", "durations"} and not any(
        "duration" in c for c in item["chords"] if isinstance(c, dict)
    ):
        raise ChartError('each chord has its own "duration", such as {"symbol": "Dm7", "duration": 2}')
    beats_per_bar = _whole(item, "beats_per_bar", 4, least=1)
    chords: list[Chord] = []
    durations: list[float] = []
    for number, fields in enumerate(item["chords"], 1):
        try:
            chords.append(_chord(fields))
            durations.append(_number(fields, "duration", beats_per_bar))
        except ChartError as error:
            raise chord_error(number, error.message) from None
    meters = item.get("meters", [])
    if not isinstance(meters, list) or not all(isinstance(change, dict) for change in meters):
        raise ChartError('"meters" is a list such as [{"bar": 9, "beats": 3}]')
    times = [fields.get("seconds") for fields in item["chords"]]
    timed = all(isinstance(pair, list) and [type(t) in (int, float) for t in pair] == [True] * 2 for pair in times)
    chart = Chart(
        tuple(chords),
        tuple(durations),
        str(title).strip(),
        beats_per_bar,
        tuple((_whole(change, "bar", None, least=2), _number(change, "beats", None)) for change in meters),
        _number(item, "start", 0, least=0),
        _key(item.get("declared_key" if "declared_key" in item or "system" in item else "key")),
        _whole(item, "key_signature", 0, least=-7) if isinstance(item.get("key_signature"), int) else None,
        tuple(map(tuple, times)) if timed else (),
    )
    unmeasured = [fields for fields in item["chords"] if "duration" not in fields]
    placed = any(fields.keys() & {"bar", "beat", "measure"} for fields in unmeasured)
    return _placed(chart, item["chords"]) if placed else chart


def _placed(chart: Chart, chords: list[dict[str, Any]]) -> Chart:
    """Each chord lasts from its `bar` and `beat` to the next one's, and the last to the end of its bar."""
    if any("duration" in fields or "bar" not in fields for fields in chords):
        raise ChartError('give every chord a "duration", or else give each a "bar" and "beat" and none a "duration"')
    places = [(_whole(fields, "bar", None, least=1), _number(fields, "beat", 1, least=1)) for fields in chords]
    lines = [0, *accumulate(islice(chart.bar_lengths(), max(places)[0]))]
    times = [lines[bar - 1] + beat - 1 for bar, beat in places] + lines[-1:]
    for number, ((bar, _), (time, then)) in enumerate(zip(places, pairwise(times), strict=True), 1):
        if time >= min(then, lines[bar]):
            raise ChartError(f'chord {number}: its "beat" must lie within its "bar", and before the next chord')
    return replace(chart, start=tidy(times[0]), durations=tuple(tidy(b - a) for a, b in pairwise(times)))


def _chord(fields: Any) -> Chord:
    if not isinstance(fields, dict) or not isinstance(fields.get("symbol"), str):
        raise ChartError('a chord is an object with a "symbol", such as {"symbol": "Dm7"}')
    if "duration" not in fields:
        _check_names(fields, "duration")
    chord = read_chord(fields["symbol"].strip())
    if (bass := fields.get("bass", "")) not in ("", chord.bass):
        name = NOTE_NAMES[int(bass)] if bass in range(12) else bass
        over = read_chord(f"{chord.symbol if chord.bass is None else 'C'}/{name}")
        if chord.bass not in (None, over.bass):
            raise ChartError(f'"bass" is {quoted(bass)}, but {quoted(chord.symbol)} has another')
        chord = over if chord.bass is None and over.bass != chord.root else chord
    return replace(chord, written=fields["written"]) if isinstance(fields.get("written"), str) else chord


def _check_names(fields: dict[str, Any], *names: str) -> None:
    for name in (name for name in names if name not in fields):
        for other in fields:
            if other in _MISNOMERS[name] or suggestion(other, [name], cutoff=0.8):
                raise ChartError(f'there is no field {quoted(other)} (did you mean "{name}"?)')


def _key(value: Any) -> Key | None:
    """An analysis has a `key` too, but that is its finding: its chart's is the `declared_key`."""
    if isinstance(value, dict):
        tonic = value.get("tonic", "")
        value = f"{NOTE_NAMES[int(tonic)] if tonic in range(12) else tonic} {value.get('mode', '')}"
    return read_key(str(value)) if value else None


def _whole(fields: dict[str, Any], name: str, default: int | None, least: int) -> int:
    value = _number(fields, name, default, least)
    if not isinstance(value, int):
        raise ChartError(f'"{name}" must be a whole number')
    return value


def _number(fields: dict[str, Any], name: str, default: float | None, least: float = 0.001) -> float:
    value: Any = fields.get(name, default)
    try:
        if not isinstance(value, bool) and least <= float(value) <= _MAX_BEATS:
            return tidy(float(value))
    except (TypeError, ValueError, OverflowError):
        pass
    raise ChartError(f'"{name}" must be a number from {least} to {_MAX_BEATS:,}, not {quoted(value)}')
