"""What a chord may be corrected to, and the corrections that a choice comes to."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from jazzhmm.app.anchoring import chords_under
from jazzhmm.app.work import Shown, corrected_keys
from jazzhmm.errors import ChartError, quoted
from jazzhmm.models.model import Model
from jazzhmm.music.chords import Chord
from jazzhmm.music.corrections import Correction, Place
from jazzhmm.music.key import KEY_NOTES, KEY_NUMBERS, KEYS, MINOR, Key
from jazzhmm.music.spelling import spelling
from jazzhmm.readers.corrections import read_corrections
from jazzhmm.writers.drawing.pen import engraved

_OTHER_KEYS = 2  # of the tune's own, to offer for a chord that fits them


def choices(sheet: Shown, indices: Sequence[int]) -> dict[str, Any]:
    """For the played chords that one written chord stands for. Keys go by their numbers, and are as they are shown."""
    records = sheet.analysis.chords
    record = records[indices[0]]
    area = next(area for area in sheet.analysis.explanation.areas if indices[0] < area.stop)
    return {
        "readings": [
            {"label": engraved(label), "key": KEY_NUMBERS[key], "numeral": numeral}
            for (key, numeral), label in _readings(sheet, indices).items()
        ],
        "keys": [engraved(_name(sheet, key)) for key in KEYS],
        "key": KEY_NUMBERS[record.key],
        "bars": [record.bar, records[area.stop - 1].bar],
        "last_bar": records[-1].bar,
        "corrected": without(sheet, indices) != sheet.corrections,
    }


def _readings(sheet: Shown, indices: Sequence[int]) -> dict[tuple[Key, str], str]:
    """A label for each key and numeral to offer: the chord's other names, and then the nearest keys that hold it."""
    records, first = sheet.analysis.chords, indices[0]
    record = records[first]
    others = [other for index in indices for other in (*records[index].others, records[index].pivot) if other]
    readings = {(other.key, other.numeral): f"{other.numeral} in {other.key_name}" for other in others}
    readings.pop((record.key, record.numeral or ""), None)

    offered = {record.key, *(key for key, _ in readings)}
    areas = sorted(sheet.analysis.explanation.areas, key=lambda area: max(area.start - first, first - area.stop))
    nearest = dict.fromkeys(area.key for area in areas)
    keys = [key for key in nearest if key not in offered and _holds(key, record.chord)]
    return readings | {(key, ""): f"In {_name(sheet, key)}" for key in keys[:_OTHER_KEYS]}


def with_reading(
    sheet: Shown, indices: Sequence[int], key: Key | None, numeral: str, model: Model
) -> tuple[Correction, ...]:
    """A numeral alone takes the chord's neighbours into its key too, so the key is stated only where that is needed."""
    if key and numeral:
        corrections = _with_name(sheet, indices, None, numeral)
        local = corrected_keys(sheet.chart, corrections, model).local
        if all(local[index] == sheet.untransposed(key) for index in indices):
            return corrections
    return _with_name(sheet, indices, key, numeral)


def _with_name(sheet: Shown, indices: Sequence[int], key: Key | None, numeral: str) -> tuple[Correction, ...]:
    """The corrections, once a chord has this key or numeral, or both, on every pass."""
    made = []
    for index in indices:
        record = sheet.analysis.chords[index]
        place = Place(record.bar, record.beat)
        if key:
            made.append(_in_key(sheet, place, place, key))
        if numeral:
            made.append(_as_numeral(place, numeral))
    places = {correction.first for correction in made}
    return (*(each for each in sheet.corrections if not (each.first == each.last and each.first in places)), *made)


def _as_numeral(place: Place, numeral: str) -> Correction:
    """The text will be saved in the chart, so it must not end its line or start another correction."""
    if numeral.isprintable() and not any(sign in numeral for sign in ",;="):
        (correction,) = read_corrections(f"{place}={numeral}")
        if not isinstance(correction.value, Key):
            return correction
    raise ChartError(f"{quoted(numeral)} is not a numeral such as V7/II")


def with_key(sheet: Shown, first: int, last: int, key: Key) -> tuple[Correction, ...]:
    """The corrections, once these bars are in a key. So are the same written bars on any other pass."""
    records = sheet.analysis.chords
    if not 1 <= first <= last <= records[-1].bar:
        raise ChartError(f"the bars must go upwards, from 1 to {records[-1].bar}")
    written = [bar for bar, _ in sheet.chart.written_form().origins]
    chosen = {bar for bar, record in zip(written, records, strict=True) if first <= record.bar <= last}
    played = sorted({record.bar for bar, record in zip(written, records, strict=True) if bar in chosen})
    made = [_in_key(sheet, Place(run[0]), Place(run[-1]), key) for run in _runs(played)]
    bars = set(played)
    kept = (each for each in sheet.corrections if not (isinstance(each.value, Key) and bars >= _bars(each)))
    return (*kept, *made)


def without(sheet: Shown, indices: Sequence[int]) -> tuple[Correction, ...]:
    """The corrections, less those that bear on these chords."""
    starts, chosen = list(sheet.chart.positions()), set(indices)
    return tuple(each for each in sheet.corrections if chosen.isdisjoint(chords_under(each, starts)))


def _holds(key: Key, chord: Chord) -> bool:
    """Whether a chord's root is in a key's scale."""
    return chord.root is not None and (chord.root - key.tonic) % 12 in KEY_NOTES[key.mode]


def _name(sheet: Shown, key: Key) -> str:
    return (sheet.analysis.explanation.spellings.get(key) or spelling(key)).name


def _in_key(sheet: Shown, first: Place, last: Place, shown_key: Key) -> Correction:
    """A correction is of the chart as it was typed, and not as it is shown."""
    key = sheet.untransposed(shown_key)
    tonic = (spelling(key).name if sheet.semitones else _name(sheet, key)).split()[0]
    return Correction(first, last, key, f"{tonic}m" if key.mode == MINOR else tonic)


def _runs(numbers: Iterable[int]) -> list[list[int]]:
    """Rising numbers, cut wherever one is skipped."""
    runs = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    return [[number for _, number in run] for _, run in runs]


def _bars(correction: Correction) -> set[int]:
    return set(range(correction.first.bar, correction.last.bar + 1))
