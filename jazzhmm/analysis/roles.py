"""The words that follow a naming rule's own in a chord's role: its bass, and where it leads."""

from collections.abc import Sequence

from jazzhmm.analysis.resolutions import Resolution
from jazzhmm.music.chart import Chart
from jazzhmm.music.spelling import Spelling, written_notes
from jazzhmm.music.tones import INTERVALS
from jazzhmm.naming.passage import Harmony

_CHORD_TONES = {3: "third", 4: "third", 5: "fourth", 6: "fifth", 7: "fifth", 8: "fifth"}  # any other is its seventh


def bass_words(chart: Chart, harmonies: Sequence[Harmony], place: int) -> str:
    """For a chord with a slash bass. A bass is a pedal if a neighbour on another written root has it too."""
    harmony = harmonies[place]
    chord = chart.chords[harmony.start]
    if not chord.inversion:
        return ""
    if harmony.root != chord.root:
        return f", heard as {harmony.chord.symbol}"
    neighbours = harmonies[max(place - 1, 0) : place + 2]
    if any(other.bass == harmony.bass and chart.chords[other.start].root != chord.root for other in neighbours):
        return f", over a pedal on {written_notes(chord)[1]}"
    if chord.inversion in INTERVALS[chord.quality]:
        return f", with its {_CHORD_TONES.get(chord.inversion, 'seventh')} in the bass"
    return f", over {written_notes(chord)[1]} in the bass"


def resolution_words(
    chart: Chart, bars: Sequence[int], harmonies: Sequence[Harmony], place: int, found: Resolution, spelling: Spelling
) -> str:
    """`bars` has the bar in which each of the chart's chords starts."""
    goal = found.deceptive if found.target is None else found.target
    if goal is not None:
        start = harmonies[goal].start
        chord = f"{chart.chords[start].symbol} in bar {bars[start]}"
        if found.target is None:
            return f", resolves deceptively to {chord} instead of {spelling.notes[found.awaited]}"
        return f", resolves to {chord}{' (turnaround)' if goal <= place else ' (delayed)' if found.delayed else ''}"
    awaited = spelling.notes[found.awaited]
    if harmonies[place].onward <= place:
        return f", left open, awaiting {awaited}"
    return f", does not go on to {awaited}"
