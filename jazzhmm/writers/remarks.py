"""What the terminal and the page both say of a tune, besides its numerals."""

from collections.abc import Iterator

from jazzhmm.analysis.record import ChordAnalysis
from jazzhmm.analysis.result import Analysis
from jazzhmm.music.key import MINOR, Key

_ROUTINE = ("diatonic", "dominant", "related-two", "blues", "modal", "line-cliche")
_ROUTINE_IF_RESOLVED = ("secondary-dominant", "extended-dominant")


def worth_a_note(analysis: Analysis) -> Iterator[int]:
    """The indices of the chords that a teacher would stop at.

    They are those of the less routine devices, those that resolve late, deceptively or to the top, the pivots, the
    doubtful ones, and those with an entry of the user's own. A restated chord needs no second note.
    """
    note_before, own = "", analysis.grammar.own_descriptions
    for index, record in enumerate(analysis.chords):
        resolved = record.device in _ROUTINE_IF_RESOLVED and record.target is not None
        routine = record.device is None or record.device in _ROUTINE or resolved
        leads_back = record.target is not None and record.target <= index
        odd = record.delayed or record.deceptive or leads_back or record.pivot or record.doubtful
        if (odd or not routine or (record.entry and record.entry.base in own)) and note(record) != note_before:
            yield index
        note_before = note(record)


def hearing_caveat(analysis: Analysis) -> str:
    """What a `?` after a chord's symbol means, if there is one."""
    if not any(record.unsure for record in analysis.chords):
        return ""
    return "? after a chord means that the hearing is unsure: another chord may have been played."


def note(record: ChordAnalysis) -> str:
    """Its role, and what else it may be."""
    if not record.others:
        return record.role
    return f"{record.role}; or it may be {', or '.join(map(str, record.others))}"


def scale_in_full(record: ChordAnalysis) -> str:
    """Such as `G Mixolydian (G A B C D E F)`."""
    return f"{record.scale} ({' '.join(record.scale_names)})"


def key_names(analysis: Analysis) -> str:
    """The tune's key, any second one, and the chart's own if that has been overruled."""
    explanation, declared = analysis.explanation, analysis.chart.key
    names = explanation.key_name
    if explanation.second_key:
        names += f", or else {explanation.second_key_name}"
    if declared and declared != explanation.key:
        names += f" (the chart says {explanation.spell(declared.tonic, declared)} {declared.mode})"
    return names


def differences(best: Analysis, other: Analysis) -> Iterator[int]:
    """The indices of the chords to which another reading gives another entry, resolution or numeral."""
    for index, (old, new) in enumerate(zip(best.chords, other.chords, strict=True)):
        same_parse = new.entry is old.entry and new.resolves_to == old.resolves_to
        if new.entry and not (same_parse and new.numeral == old.numeral):
            yield index


def parsed_role(analysis: Analysis, record: ChordAnalysis) -> str:
    """What the parser says of a chord, which is where two readings differ."""
    words = record.entry.description if record.entry else record.role
    if record.resolves_to is None:
        return words
    target = analysis.chords[record.resolves_to]
    return f"{words}, resolves to {target.chord.symbol} in bar {target.bar}"


def short_key_name(analysis: Analysis, key: Key) -> str:
    """Such as `Bb` or `Gm`, spelt as this tune spells it."""
    tonic = analysis.explanation.spell(key.tonic, key)
    return f"{tonic}m" if key.mode == MINOR else tonic
