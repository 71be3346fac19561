"""What a teacher writes under each harmony of a tune, once its keys are known."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from jazzhmm.analysis.doubts import Doubt, Rereader
from jazzhmm.analysis.findings import Finding
from jazzhmm.analysis.record import OtherName
from jazzhmm.analysis.resolutions import resolutions_of, two_fives
from jazzhmm.analysis.roles import bass_words, resolution_words
from jazzhmm.analysis.structure import Structure
from jazzhmm.music.key import Key
from jazzhmm.music.spelling import Spelling
from jazzhmm.naming.passage import Passage, harmonies_of
from jazzhmm.naming.rules import Name

_TURNAROUND_BARS = 4
_SUBSTITUTES = ("tritone-substitute", "backdoor")


class Label(NamedTuple):
    """The fields of `ChordAnalysis` from `numeral` on."""

    numeral: str
    device: str
    role: str
    scale: str
    scale_notes: tuple[int, ...]
    scale_names: tuple[str, ...]
    target: int | None
    substitute: bool
    delayed: bool
    deceptive: bool
    turnaround: bool
    pivot: OtherName | None
    certainty: float
    others: tuple[OtherName, ...]


class NamedTune:
    """A tune's harmonies, with the passage, the name and the resolution of each.

    `starts` has the first chord of each key area, and `bars` the bar in which each chord starts.
    """

    def __init__(
        self,
        structure: Structure,
        findings: Sequence[Finding],
        starts: Sequence[int],
        bars: Sequence[int],
        spellings: Mapping[Key, Spelling],
    ) -> None:
        self._structure, self._findings, self._bars, self._spellings = structure, findings, bars, spellings
        self._naming = structure.grammar.names
        self._numerals = dict(structure.corrected.numerals)
        settled = structure.corrected.settled
        breaks = {*starts, *(index for index in settled if index - 1 not in settled)}
        breaks |= {index + 1 for index in settled if index + 1 not in settled}
        self.harmonies = harmonies_of(structure.heard, [finding.labels for finding in findings], breaks)

        areas = self._areas()
        self.passages = [area for area in areas for _ in area.area]
        self.names = [self._name(place) for place in range(len(self.harmonies))]
        self._resolutions = resolutions_of(self.harmonies, self.names)
        self._rereader = Rereader(self._naming, structure.keys.home, spellings)
        self._pivots = dict(filter(None, (self._rereader.pivot(*pair) for pair in pairwise(areas))))
        self._turnaround = self._find_turnaround()

    def _areas(self) -> list[Passage]:
        keys = [self._structure.keys.local[harmony.start] for harmony in self.harmonies]
        firsts = [place for place, key in enumerate(keys) if not place or key != keys[place - 1]]
        return [Passage(self.harmonies, range(a, b), keys[a]) for a, b in pairwise([*firsts, len(keys)])]

    def _name(self, place: int) -> Name:
        passage, wanted = self.passages[place], self._numerals.get(self.harmonies[place].start)
        return (wanted and self._naming.name_as(passage, place, wanted)) or self._naming.name(passage, place)

    def _find_turnaround(self) -> int:
        """The first of the harmonies in the last bars that lead, one to the next, back to the top."""
        first = len(self.harmonies)
        for place in reversed(range(first)):
            found = self._resolutions[place]
            early = self._bars[self.harmonies[place].start] <= self._bars[-1] - _TURNAROUND_BARS
            if not found or found.target is None or place < found.target < first:
                break
            if early and first < len(self.harmonies):
                break
            first = place
        return first

    def two_fives(self) -> tuple[tuple[int, int], ...]:
        return tuple(two_fives(self.harmonies, self._resolutions))

    def label(self, place: int) -> Label:
        harmony, found, (rule, numeral) = self.harmonies[place], self._resolutions[place], self.names[place]
        target = None if not found or found.target is None else self.harmonies[found.target].start
        return Label(
            numeral.written(harmony.chord),
            rule.device,
            self._role(place),
            *self._naming.scale(rule, self.passages[place], place),
            target,
            rule.device in _SUBSTITUTES,
            found is not None and found.delayed,
            found is not None and found.deceptive is not None,
            place >= self._turnaround,
            self._pivots.get(place),
            *self._doubt(place),
        )

    def _role(self, place: int) -> str:
        """An entry of the user's own says its piece first."""
        chart, harmony, key = self._structure.chart, self.harmonies[place], self.passages[place].key
        words = self.names[place].rule.role_of(harmony.chord, key)
        entry = self._findings[harmony.start].entry
        if entry and (description := self._structure.grammar.own_descriptions.get(entry.base)):
            words = f"{description}; {words}"
        if chart.chords[harmony.start].bass is not None:
            words += bass_words(chart, self.harmonies, place)
        if found := self._resolutions[place]:
            words += resolution_words(chart, self._bars, self.harmonies, place, found, self._spellings[key])
        if pivot := self._pivots.get(place):
            words += f"; a pivot chord, which is {pivot.numeral} in {pivot.key_name}"
        return words

    def _doubt(self, place: int) -> Doubt:
        """What a teacher has settled is not doubted."""
        start, passage, name = self.harmonies[place].start, self.passages[place], self.names[place]
        keys = self._structure.keys
        if start in self._structure.corrected.settled:
            return 1, ()
        return self._rereader.doubt(passage, place, name, keys.chances[keys.rows[start]], self._pivots.get(place))
