"""What a page says of a written chord when it is chosen: a card for each different way in which it is read."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from jazzhmm.analysis.record import ChordAnalysis
from jazzhmm.analysis.result import Analysis
from jazzhmm.music.chords import Chord
from jazzhmm.music.space import pitch_at
from jazzhmm.music.tones import interval, tones_of
from jazzhmm.writers.drawing.pen import engraved
from jazzhmm.writers.drawing.spelling import note_near
from jazzhmm.writers.drawing.written import Cell, Written, read_alike
from jazzhmm.writers.templates import rendered

_BAR = re.compile(r"bar \d+")
_BARS_NAMED = 4  # of a chord that is played more often
_FUNCTIONS = {"T": "tonic", "D": "dominant", "S": "subdominant"}


class Goal(NamedTuple):
    """The played chord that another resolves to, and its name, such as `Cmaj7 (Imaj7), bar 3`."""

    chord: int
    name: str


class Card(NamedTuple):
    """All of its text has true flats and sharps.

    bars    where it is played with this reading, such as `bars 2, 10`
    notes   those of its scale, with the tones of the chord marked
    unsure  the chord itself may have been misheard
    doubt   why it is marked `?`, if it is, with its `others`
    parsed  what the parser makes of it
    """

    symbol: str
    bars: str
    numeral: str
    key_name: str
    role: str
    goal: Goal | None
    scale: str
    notes: Markup
    unsure: bool
    doubt: str
    others: Sequence[str]
    parsed: str


def cards(written: Written, cell: Cell) -> list[Card]:
    """One for each of the cell's passes. A later one leaves out what the first has said."""
    analysis = written.analysis
    if len(cell.played) == 1:
        return [_card(analysis, cell.played)]
    first, *later = [_card(analysis, alike) for alike in read_alike(cell.played, analysis.chords, written.homes)]
    return [first, *[_what_differs(card, first) for card in later]]


def _what_differs(card: Card, first: Card) -> Card:
    """Roles that differ only in the bar that they name count as the same, since the goal names it too."""
    same_role = _BAR.sub("", card.role) == _BAR.sub("", first.role)
    return card._replace(
        role="" if same_role else card.role,
        scale="" if card.scale == first.scale else card.scale,
        parsed="" if card.parsed == first.parsed else card.parsed,
    )


def _card(analysis: Analysis, indices: Sequence[int]) -> Card:
    record = analysis.chords[indices[0]]
    role = engraved(record.role)
    return Card(
        symbol=engraved(record.chord.symbol),
        bars=_bars([analysis.chords[index].bar for index in indices]),
        numeral=engraved(record.numeral or ""),
        key_name=engraved(record.key_name),
        role=f"{role[:1].upper()}{role[1:]}.",
        goal=_goal(analysis, record),
        scale=engraved(record.scale or ""),
        notes=_notes(record.chord, record.scale_names, record.scale_notes),
        unsure=record.unsure,
        doubt=_doubt(record),
        others=[engraved(str(other)) for other in record.others],
        parsed=_parsed(analysis, indices[0]),
    )


def _bars(bars: Sequence[int]) -> str:
    if len(bars) == 1:
        return f"bar {bars[0]}"
    named = ", ".join(map(str, bars[:_BARS_NAMED]))
    return f"bars {named} …" if len(bars) > _BARS_NAMED else f"bars {named}"


def _goal(analysis: Analysis, record: ChordAnalysis) -> Goal | None:
    if record.arrival is None:
        return None
    goal = analysis.chords[record.arrival]
    return Goal(record.arrival, engraved(f"{goal.chord.symbol} ({goal.numeral}), bar {goal.bar}"))


@lru_cache(maxsize=4096)
def _notes(chord: Chord, names: tuple[str, ...], pitches: tuple[int, ...]) -> Markup:
    if chord.root is None:
        return Markup()
    tones = {chord.root, *[(chord.root + interval(tone)) % 12 for tone in tones_of(chord.quality, chord.extensions)]}
    notes = [(engraved(name), pitch in tones) for name, pitch in zip(names, pitches, strict=True)]
    return Markup(rendered("scale.html", notes=notes))


def _doubt(record: ChordAnalysis) -> str:
    if not record.doubtful:
        return ""
    if any(other.key != record.key for other in record.others):
        return "The key is in doubt here."
    return "Another name fits too."


def _parsed(analysis: Analysis, index: int) -> str:
    """Such as `cadence step (dominant function on G)`."""
    record = analysis.chords[index]
    point = record.path_point
    if not point:
        return ""
    note = note_near(analysis, pitch_at(point.x, point.y), [index, point.chord, point.chord + 1])
    words = f"{_FUNCTIONS[point.function]} function on {note}"
    return f"{engraved(record.entry.description)} ({words})" if record.entry else words
