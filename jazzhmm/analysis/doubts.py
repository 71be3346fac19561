"""What else a chord may be called: in the other key at a pivot, in another likely key, or by another rule."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from jazzhmm.analysis.record import DOUBTFUL, OtherName
from jazzhmm.models.keys.model import Keys
from jazzhmm.music.key import KEY_NOTES, KEY_NUMBERS, KEYS, MINOR, Key
from jazzhmm.music.spelling import Spelling, spelling
from jazzhmm.music.tones import INTERVALS
from jazzhmm.naming.passage import Harmony, Passage
from jazzhmm.naming.rules import Name, Naming

_UNSURE = 0.5  # the chance that a rule which calls itself unsure is right
_HOME_UNFAIR = 0.5  # where another key is the best for a chord, the tune's own may still be fair
_FOREIGN = 0.75  # a chord that neither belongs to a passing key nor leads on in it casts doubt on that key
_WORTH_NAMING = 0.1  # the chance of a third key
_OWN, _BORROWED = 2, 1  # how far a chord belongs to a key


Doubt = tuple[float, tuple[OtherName, ...]]  # how sure a name is, and what else it may be if that is low


@dataclass(frozen=True)
class Rereader:
    """Names a tune's harmonies in other keys than their own."""

    naming: Naming
    keys: Keys
    spellings: Mapping[Key, Spelling]

    def pivot(self, before: Passage, after: Passage) -> tuple[int, OtherName] | None:
        """The harmony that two neighbouring areas share, if any, and its name in the key that it is not shown in.

        It is the first of the new area or the last of the old. Failing one that is a chord of both keys, it may be a
        chord of one that the other borrows from its parallel minor.
        """
        choices = [(after, after.area[0], before.key), (before, before.area[-1], after.key)]
        for least in (2 * _OWN, _OWN + _BORROWED):
            for own, place, other in choices:
                if _belonging(own.harmonies[place], own.key) + _belonging(own.harmonies[place], other) >= least:
                    return place, self._in_key(own, place, other)
        return None

    def doubt(self, passage: Passage, place: int, name: Name, pivot: OtherName | None) -> Doubt:
        """A pivot is right in either of its keys."""
        keys = self.keys
        row = keys.rows[passage.harmonies[place].start]
        elsewhere = 1 - keys.chances.item(row, KEY_NUMBERS[passage.key])
        if pivot:
            elsewhere -= keys.chances.item(row, KEY_NUMBERS[pivot.key])
        if elsewhere < 0:  # by rounding
            elsewhere = 0
        if passage.key == keys.home:
            in_key = 1 - elsewhere * _HOME_UNFAIR
        else:
            foreign = name.rule.expects is None and _belonging(passage.harmonies[place], passage.key) != _OWN
            in_key = (1 - elsewhere) * (_FOREIGN if foreign and name.numeral.degree else 1)
        certainty = in_key * (_UNSURE if name.rule.unsure else 1)
        if certainty >= DOUBTFUL:
            return certainty, ()
        chances, shown = keys.chances[row], (passage.key, pivot.key) if pivot else (passage.key,)
        others = list(self._by_another_rule(passage, place, name)) if name.rule.unsure else []
        if in_key < DOUBTFUL or not others:
            best, next_best, *_ = (number for number in (-chances).argsort().tolist() if KEYS[number] not in shown)
            numbers = [best, next_best] if chances[next_best] >= _WORTH_NAMING else [best]
            others = [*(self._in_key(passage, place, KEYS[number]) for number in numbers), *others]
        return certainty, tuple(others)

    def _by_another_rule(self, passage: Passage, place: int, name: Name) -> Iterator[OtherName]:
        """The next that fits and says something else."""
        for other in self.naming.names(passage, place):
            if (other.numeral, other.rule.device) != (name.numeral, name.rule.device):
                yield self._other(passage, place, other)
                return

    def _in_key(self, passage: Passage, place: int, key: Key) -> OtherName:
        there = Passage(passage.harmonies, range(place, place + 1), key)
        return self._other(there, place, self.naming.name(there, place))

    def _other(self, passage: Passage, place: int, name: Name) -> OtherName:
        key = passage.key
        key_name = (self.spellings.get(key) or spelling(key)).name
        return OtherName(key, key_name, name.numeral.written(passage.harmonies[place].chord), name.rule.device)


def _belonging(harmony: Harmony, key: Key) -> int:
    return _belonging_of(harmony.chord.quality, (harmony.root - key.tonic) % 12, key.mode)


@cache
def _belonging_of(quality: str, degree: int, mode: str) -> int:
    notes = {(degree + note) % 12 for note in INTERVALS[quality]}
    if notes <= KEY_NOTES[mode]:
        return _OWN
    return _BORROWED if notes <= KEY_NOTES[MINOR] else 0
