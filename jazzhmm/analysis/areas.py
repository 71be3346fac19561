"""Key areas: the cheapest way to hear each of a tune's tonics in some key.

A change of key costs 1, and a tune starts and ends in its own key. A tonic costs nothing in the key that it is the
tonic of. In a key that it is related to it costs a little for each bar, so that only a long stay there is a modulation.
"""

from collections.abc import Container
from functools import cache
from itertools import pairwise

from jazzhmm.analysis.held import HeldChord, Tonicisation
from jazzhmm.ccg.paths import AWAITED
from jazzhmm.music.key import MAJOR, MINOR, Key
from jazzhmm.music.qualities import DOMINANTS
from jazzhmm.music.scales import is_diatonic

# What a bar on another tonic costs: a related one in the tune's key, a related one in any other, and a foreign one.
_RELATED, _RELATED_AWAY, _FOREIGN = 0.25, 0.5, 0.6
_FOREIGN_CADENCE = 2.5  # more than going there and back
_AWAY = 0.01  # breaks a tie for the tune's key
_INERTIA = 0.4  # what each chord of a cadence adds to the case for not yet leaving


def key_changes(
    held: list[HeldChord], tonics: list[Tonicisation], home: Key, twos: Container[int]
) -> list[tuple[int, Key]]:
    """The held chord at which each area starts, and its key. `twos` has the first chord of each II-V.

    A turnaround into the first key is in that key.
    """
    others = dict.fromkeys([tonic.key for tonic in tonics if tonic.key != home])
    if not others:
        return [(0, home)]
    last = held[-1]
    turns = last.function in AWAITED and last.awaited == tonics[0].key.tonic and not held[tonics[0].place].point
    keys = _keys([home, *others], tonics, [_arrives(held, tonic, turns) for tonic in tonics])
    found = [(0, keys[0])]
    for (old, new), tonic in zip(pairwise(keys), tonics[1:], strict=True):
        if new != old:
            found.append((_pivot(held, tonic.lead, held[tonic.place].point, old, new, home, twos), new))
    closing = held[tonics[-1].place].point
    if turns and closing < last.point and keys[-1] != keys[0] == tonics[0].key:
        lead = next(place for place in range(tonics[-1].place, len(held)) if held[place].point > closing)
        found.append((_pivot(held, lead, last.point + 1, keys[-1], keys[0], home, twos), keys[0]))
    return found


def _arrives(held: list[HeldChord], tonic: Tonicisation, turns: bool) -> bool:
    """Whether a cadence establishes a tonic. A dominant seventh is too restless, and so is a brief minor seventh."""
    quality = held[tonic.place].quality
    restless = quality in DOMINANTS or (quality == "min7" and tonic.bars <= 1)
    return (tonic.cadenced or (turns and not tonic.lead)) and not restless


@cache
def _rates(tonic: Key, key: Key, home: bool) -> tuple[float, float]:
    """What a tonic costs in a key for each bar, and for its cadence.

    A key is related to its own major and minor chords, to its parallel key and to the minor IV.
    """
    if tonic == key:
        return 0, 0
    degree = (tonic.tonic - key.tonic) % 12
    borrowed = degree == 0 or (degree, tonic.mode) == (5, MINOR)
    if borrowed or is_diatonic("maj" if tonic.mode == MAJOR else "min", degree, key.mode):
        return (_RELATED,) * 2 if home else (_RELATED_AWAY,) * 2
    return _FOREIGN, _FOREIGN_CADENCE


def _keys(keys: list[Key], tonics: list[Tonicisation], arrivals: list[bool]) -> list[Key]:
    """One of `keys` for each tonic, by the Viterbi algorithm. The first of them is the tune's."""
    rates = {heard: [_rates(heard, key, key is keys[0]) for key in keys] for heard in keys}
    costs = [0.0] + [1.0] * (len(keys) - 1)
    history = []
    for tonic, arrives in zip(tonics, arrivals, strict=True):
        change, bars = min(costs) + 1, tonic.bars
        costs = [
            (cost if cost < change else change) + rate * bars + cadence * arrives
            for cost, (rate, cadence) in zip(costs, rates[tonic.key], strict=True)
        ]
        costs[0] -= _AWAY
        history.append(costs)
    found, state = [], 0
    for costs in reversed(history):
        if costs[state] > (least := min(costs)) + 1:
            state = costs.index(least)
        found.append(keys[state])
    return found[::-1]


def _pivot(held: list[HeldChord], lead: int, point: int, old: Key, new: Key, home: Key, twos: Container[int]) -> int:
    """Where the cadence onto a point changes key: after any chords that suit the old key better, but by its II-V."""
    best, most, gain = lead, 0.0, 0.0
    for place in range(lead, len(held)):
        chord = held[place]
        if chord.point >= point - 1:
            break
        gain += is_diatonic(chord.quality, (chord.root - old.tonic) % 12, old.mode) + _INERTIA * (new != home)
        gain -= is_diatonic(chord.quality, (chord.root - new.tonic) % 12, new.mode)
        if gain > most and chord.start not in twos:
            best, most = place + 1, gain
    return best
