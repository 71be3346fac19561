"""The fields of the analysis JSON, which docs/commands.md describes."""

from typing import Any

from jazzhmm.analysis.explanation import Explanation
from jazzhmm.analysis.record import ChordAnalysis, OtherName
from jazzhmm.analysis.structure import Structure
from jazzhmm.music.chart import Chart
from jazzhmm.music.hearing import is_unsure
from jazzhmm.music.key import Key
from jazzhmm.version import CHART_FORMAT

Fields = dict[str, Any]

# The fields of a chord that may differ between two readings of it.
_OF_A_READING = (
    "symbol", "category", "function", "resolves_to", "confidence", "numeral", "key", "device", "role", "scale",
    "scale_notes", "target", "pivot", "certainty", "doubtful", "others",
)  # fmt: skip


def chart_fields(chart: Chart) -> Fields:
    """Those of the whole chart. What few charts have is left out where it is absent."""
    fields: Fields = {"format_version": CHART_FORMAT, "title": chart.title, "beats_per_bar": chart.beats_per_bar}
    about = {"composer": chart.composer, "year": chart.year, "style": chart.style, "file": chart.file}
    fields |= {name: value for name, value in about.items() if value}
    if chart.meters:
        fields["meters"] = [{"bar": bar, "beats": beats} for bar, beats in chart.meters]
    if chart.start:
        fields["start"] = chart.start
    if chart.key:
        fields["declared_key"] = _key(chart.key)
    if chart.signature is not None:
        fields["key_signature"] = chart.signature
    if chart.sections:
        fields["sections"] = list(chart.sections)
    if chart.corrections:
        fields["corrections"] = list(map(str, chart.corrections))
    if chart.excerpt:
        fields["excerpt"] = chart.excerpt._asdict()
    return fields


def chord_fields(chart: Chart, records: tuple[ChordAnalysis, ...]) -> list[Fields]:
    """Each chord as the chart has it, and as the reading has it."""
    found = [_record_fields(record) for record in records]
    _add_sources(found, chart)
    return found


def _record_fields(record: ChordAnalysis) -> Fields:
    chord, entry, point, key = record.chord, record.entry, record.path_point, record.key
    pivot, certainty, others = record.pivot, record.certainty, record.others
    return {
        "symbol": chord.symbol,
        "root": chord.root,
        "bass": chord.bass,
        "quality": chord.quality,
        "extensions": [*chord.extensions],
        "bar": record.bar,
        "beat": record.beat,
        "duration": record.duration,
        "category": entry and entry.name,
        "function": point and point.function,
        "resolves_to": record.resolves_to,
        "confidence": record.confidence,
        "numeral": record.numeral,
        "key": {"tonic": key.tonic, "mode": key.mode},
        "device": record.device,
        "role": record.role,
        "scale": record.scale,
        "scale_notes": [*record.scale_notes] if record.scale else None,
        "target": record.target,
        "pivot": pivot and _other(pivot),
        "certainty": certainty and round(1000 * certainty) / 1000,
        "doubtful": bool(others),
        "others": [_other(other) for other in others] if others else [],
    }


def written_fields(chart: Chart) -> list[Fields]:
    """All that is needed to read each chord of a chart back."""
    played = zip(chart.chords, chart.durations, strict=True)
    found: list[Fields] = [{"symbol": chord.symbol, "duration": duration} for chord, duration in played]
    _add_sources(found, chart)
    return found


def _add_sources(found: list[Fields], chart: Chart) -> None:
    """How its source spelt each chord, when it sounded there, and how clearly."""
    for fields, chord in zip(found, chart.chords, strict=True):
        if chord.written:
            fields["written"] = chord.written
    if len(chart.seconds) == len(chart.chords):
        for fields, seconds in zip(found, chart.seconds, strict=True):
            fields["seconds"] = list(seconds)
    if chart.confidences:
        for index, fields in enumerate(found):
            if (confidence := chart.confidence_of(index)) is not None:
                fields |= {"chord_confidence": confidence, "unsure": is_unsure(confidence)}


def alternative_fields(structure: Structure, explanation: Explanation) -> Fields:
    """Another reading of a chart whose own fields stand elsewhere."""
    chords = [{name: fields[name] for name in _OF_A_READING} for fields in map(_record_fields, explanation.comments)]
    return {"chords": chords, **reading_fields(structure, explanation)}


def reading_fields(structure: Structure, explanation: Explanation) -> Fields:
    """What a reading says of the tune as a whole."""
    areas = explanation.areas
    return {
        "key": _key(explanation.key),
        "key_name": explanation.key_name,
        "second_key": _key(explanation.second_key) if explanation.second_key else None,
        "key_areas": [{"start": a.start, "stop": a.stop, "key": _key(a.key), "name": a.name} for a in areas],
        "implied_target": explanation.implied_target,
        "path": [{"x": x, "y": y, "function": function, "chord": chord} for x, y, function, chord in structure.path],
        "probability": structure.probability and float(f"{structure.probability:.10g}"),
    }


def _other(other: OtherName) -> Fields:
    return {"key": _key(other.key), "numeral": other.numeral, "device": other.device}


def _key(key: Key) -> Fields:
    return {"tonic": key.tonic, "mode": key.mode}
