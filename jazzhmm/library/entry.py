"""What a library keeps of a tune: a few kilobytes, which can be stored and need no analysis again."""

import json
import zlib
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from jazzhmm.analysis.fields import chart_fields, written_fields
from jazzhmm.analysis.result import Analysis
from jazzhmm.analysis.table import About, Columns, chord_columns, held
from jazzhmm.errors import JazzError
from jazzhmm.music.chart import Chart
from jazzhmm.music.key import Key
from jazzhmm.readers.json_chart import read_chart
from jazzhmm.version import ENTRY_FORMAT


class Step(NamedTuple):
    """A chord with all that holds or repeats it, as the grammar hears it, so that F/G is G9sus4.

    start, stop  the chart's chords that it covers, as a slice
    tonic        that of its local key
    extensions   those that it has at any time
    inversion    the semitones from its root up to its bass
    """

    start: int
    stop: int
    first_bar: int
    last_bar: int
    tonic: int
    root: int
    quality: str
    extensions: tuple[str, ...]
    inversion: int
    numeral: str
    device: str


class Entry(msgspec.Struct, frozen=True):
    """A tune's credits and key, and its `warnings`. The rest is packed until it is asked for."""

    title: str
    composer: str
    year: int | None
    style: str
    file: str
    key: Key
    key_name: str
    warnings: tuple[str, ...]
    packed_steps: bytes
    packed_chart: bytes
    packed_columns: bytes
    format_version: int

    @classmethod
    def of(cls, analysis: Analysis) -> "Entry":
        chart, explanation = analysis.chart, analysis.explanation
        chords = written_fields(chart)
        return cls(
            **About.of(analysis)._asdict(),
            key=explanation.key,
            key_name=explanation.key_name,
            warnings=(*map(str, chart.warnings), *analysis.warnings),
            packed_steps=_packed(_steps(analysis)),
            packed_chart=_packed({**chart_fields(chart), "chords": chords}),
            packed_columns=_packed(chord_columns(analysis)),
            format_version=ENTRY_FORMAT,
        )

    def to_dict(self) -> dict[str, Any]:
        """JSON data, which `from_dict` reads."""
        fields: dict[str, Any] = msgspec.to_builtins(self)
        return fields

    @classmethod
    def from_dict(cls, fields: object) -> "Entry":
        try:
            entry = msgspec.convert(fields, cls)
        except msgspec.ValidationError:
            raise _unreadable() from None
        if entry.format_version != ENTRY_FORMAT:
            raise _unreadable()
        return entry

    def steps(self) -> list[Step]:
        return msgspec.convert(_unpacked(self.packed_steps), list[Step])

    def chart(self) -> Chart:
        """In playing order: the signs of its repeats are not kept."""
        return replace(read_chart(_unpacked(self.packed_chart)), title=self.title, file=self.file)

    def about(self) -> About:
        return About(self.title, self.composer, self.year, self.style, self.file)

    def columns(self) -> Columns:
        """Those of `chord_columns`."""
        columns: Columns = _unpacked(self.packed_columns)
        return columns

    def __repr__(self) -> str:
        return f"<Entry {self.title!r} in {self.key_name}>"


def _steps(analysis: Analysis) -> list[Step]:
    records, last_bars = analysis.chords, _last_bars(analysis)
    steps: list[Step] = []
    for index, is_held in enumerate(held(records)):
        record, chord = records[index], analysis.heard.chords[index]
        if is_held:
            extensions = tuple(dict.fromkeys(steps[-1].extensions + chord.extensions))
            steps[-1] = steps[-1]._replace(stop=index + 1, last_bar=last_bars[index], extensions=extensions)
        elif chord.root is not None:
            step = Step(
                start=index,
                stop=index + 1,
                first_bar=record.bar,
                last_bar=last_bars[index],
                tonic=record.key.tonic,
                root=chord.root,
                quality=chord.quality,
                extensions=chord.extensions,
                inversion=chord.inversion,
                numeral=record.numeral or "",
                device=record.device or "",
            )
            steps.append(step)
    return steps


def _last_bars(analysis: Analysis) -> list[int]:
    """The bar in which each chord ends."""
    records = analysis.chords
    ends = [after.bar - 1 if after.beat == 1 else after.bar for after in records[1:]]
    ends.append(analysis.chart.length_in_bars())
    return [max(record.bar, end) for record, end in zip(records, ends, strict=True)]


def _packed(data: object) -> bytes:
    return zlib.compress(json.dumps(data, separators=(",", ":")).encode())


def _unpacked(data: bytes) -> Any:
    try:
        return json.loads(zlib.decompress(data))
    except zlib.error:
        raise _unreadable() from None


def _unreadable() -> JazzError:
    return JazzError("this library entry is damaged, or is from another release: analyse its tune again")
