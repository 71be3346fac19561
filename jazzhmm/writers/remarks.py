"""What the terminal and the page both say of a tune, besides its numerals."""

from collections.abc import Iterator

from jazzhmm.analysis.record import ChordAnalysis
from jazzhmm.analysis.result import Analysis
from jazzhmm.music.key import MINOR, Key


def worth_a_note(analysis: Analysis) -> Iterator[int]:
    """The indices of the chords that a teacher would stop at.

    They are the substitutes, those whose resolution is delayed, and the one that leads back to the top. A chord with
    the same role as the one before needs no second note.
    """
    role_before = ""
    for index, record in enumerate(analysis.chords):
        leads_back = record.turnaround and record.resolves_to is not None and record.resolves_to <= index
        if (record.substitute or record.delayed or leads_back) and record.role != role_before:
            yield index
        role_before = record.role


def differences(best: Analysis, other: Analysis) -> Iterator[int]:
    """The indices of the chords to which another reading gives another entry, resolution, key or numeral."""
    for index, (old, new) in enumerate(zip(best.chords, other.chords, strict=True)):
        same_parse = new.entry is old.entry and new.resolves_to == old.resolves_to
        same_name = new.key == old.key and new.numeral == old.numeral
        if new.entry and not (same_parse and same_name):
            yield index


def other_role(best: ChordAnalysis, other: ChordAnalysis) -> str:
    """A chord's role in another reading, after its key there if that differs."""
    if other.key == best.key:
        return other.role
    return f"in {other.key_name}: {other.role}"


def short_key_name(analysis: Analysis, key: Key) -> str:
    """Such as `Bb` or `Gm`, spelt as this tune spells it."""
    tonic = analysis.explanation.spell(key.tonic, key)
    return f"{tonic}m" if key.mode == MINOR else tonic
