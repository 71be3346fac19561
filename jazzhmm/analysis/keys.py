"""A tune's key: the guess made before parsing, weighed with how the analysis opens and closes.

The weights are on the guess's scale, where a tune spent wholly on its tonic chord scores 12.
"""

from jazzhmm.analysis.held import HeldChord, Tonicisation
from jazzhmm.analysis.structure import Structure
from jazzhmm.ccg.paths import AWAITED
from jazzhmm.music.guess import KEYS, key_scores
from jazzhmm.music.key import MAJOR, MINOR, Key
from jazzhmm.music.qualities import DIMINISHED
from jazzhmm.music.runs import Outline, Runs
from jazzhmm.music.scales import mode_over
from jazzhmm.music.spelling import spellings

_FIRST_TONIC, _FIRST_ROOT, _CLOSE, _DECLARED, _SIGNATURE = 2.5, 3.0, 1.0, 10.0, 4.0
_LAST_TONIC, _EARLY_TONICS, _ANY_TONIC = 1.0, 2.0, 2.0
_BARS = 4  # of the opening, and of the close
_EARLY_BARS = 16
_NUMBERS = {key: number for number, key in enumerate(KEYS)}

# Where a tune in a major key may open, away from its tonic: on Im, IIm, IV, IVm or VIm.
_OFF_TONIC = {(0, MINOR), (2, MINOR), (5, MAJOR), (5, MINOR), (9, MINOR)}


def find_key(structure: Structure, held: list[HeldChord], tonics: list[Tonicisation]) -> Key:
    if structure.given_key:
        return structure.given_key
    chart, guess = structure.chart, structure.key_scores
    scores: list[float] = (key_scores(Outline.of(chart, Runs.of(chart))) if guess is None else guess).tolist()
    for key, weight in _votes(held, tonics):
        scores[_NUMBERS[key]] += weight
    if chart.key:
        scores[_NUMBERS[chart.key]] += _DECLARED
    elif chart.signature is not None:
        for key, number in _NUMBERS.items():
            scores[number] += _SIGNATURE * (chart.signature in spellings(key))
    return KEYS[scores.index(max(scores))]


def _votes(held: list[HeldChord], tonics: list[Tonicisation]) -> list[tuple[Key, float]]:
    first, last = held[0], held[-1]
    late = [tonic for tonic in tonics if held[tonic.place].end > last.end - _BARS]
    close = next((tonic.key for tonic in reversed(late) if tonic.cadenced), None)
    votes = [(close, _CLOSE)] if close else []
    if not late and last.function in AWAITED:  # an open cadence leaves the mode to the guess
        weight = _CLOSE if tonics else _CLOSE + _FIRST_TONIC
        votes += [(Key(last.awaited, mode), weight) for mode in (MAJOR, MINOR)]

    def shared(opening: Key) -> bool:
        return bool(close and close.mode == MAJOR and ((opening.tonic - close.tonic) % 12, opening.mode) in _OFF_TONIC)

    if tonics:
        opening = tonics[0].key
        takers = [opening, close] if close and shared(opening) else [opening]
        votes += [(key, _FIRST_TONIC / len(takers)) for key in takers]
        votes += [(tonics[-1].key, _LAST_TONIC), *((key, _ANY_TONIC) for key in {tonic.key for tonic in tonics})]
        for tonic in tonics:
            if (room := _EARLY_BARS - held[tonic.place].end + held[tonic.place].bars) <= 0:
                break
            votes.append((tonic.key, _EARLY_TONICS * min(tonic.bars, room) / _EARLY_BARS))
    if first.quality not in DIMINISHED and (tonics or not first.function):  # not where all is one open cadence
        opening = Key(first.root, mode_over(first.quality, 0))
        votes.append((opening, _FIRST_ROOT * _share_of_opening(held) / (1 + shared(opening))))
    return votes


def _share_of_opening(held: list[HeldChord]) -> float:
    """How much of the opening bars is spent on the first chord's root, whatever the parse makes of it."""
    bars = 0.0
    for chord in held:
        if chord.root == held[0].root:
            bars += chord.bars - max(chord.end - _BARS, 0)
        if chord.end >= _BARS:
            break
    return bars / _BARS
