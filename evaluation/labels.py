"""Files of labels: every fair key, numeral and device for the chords of some tunes. docs/names.md has the format."""

import re
from typing import NamedTuple

from jazzhmm.errors import CorpusError, JazzError, quoted
from jazzhmm.files import StrPath, read_text
from jazzhmm.music.chart import MAX_CHORDS
from jazzhmm.music.key import Key, read_key
from jazzhmm.music.numerals import Numeral, read_numeral

_AGAIN = re.compile(r"(\d{1,6}) *[-–] *(\d{1,6}) *= *(\d{1,6}) *[-–] *(\d{1,6})")
_CHORD = re.compile(r"(\d{1,6})\s+(\S+)\s+(.+)")


class FairName(NamedTuple):
    key: Key
    numeral: Numeral
    devices: tuple[str, ...]


class LabelledChord(NamedTuple):
    """One with no `fair` names may be called anything. `words` is its line's account of them."""

    own_index: int  # that of its own line, which may differ for one that a range repeats
    symbol: str
    fair: tuple[FairName, ...]
    words: str
    place: str


class LabelledTune(NamedTuple):
    """`chords` goes by their indices in playing order."""

    title: str
    keys: list[Key]
    chords: dict[int, LabelledChord]


def read_labels(path: StrPath) -> list[LabelledTune]:
    """A `#` line is a title if labels follow it, and a comment if not."""
    tunes: list[LabelledTune] = []
    for number, line in enumerate(map(str.strip, read_text(path).split("\n")), 1):
        place = f"{path}, line {number}"
        try:
            if line.startswith("#"):
                tunes.append(LabelledTune(line[1:].strip(), [], {}))
            elif line and tunes:
                _add(tunes[-1], line, place)
            elif line:
                raise CorpusError('a tune starts with a line "# Title"')
        except JazzError as error:
            raise CorpusError(f"{place}: {error}") from None
    if not any(chord.fair for tune in tunes for chord in tune.chords.values()):
        raise CorpusError(f"{path}: no labelled chords")
    return [tune for tune in tunes if tune.keys]


def _add(tune: LabelledTune, line: str, place: str) -> None:
    if line.lower().startswith("key:"):
        tune.keys.extend(map(read_key, re.split("[;,]", line[len("key:") :])))
    elif not tune.keys:
        raise CorpusError('a line such as "key: Ab; Fm" follows the title')
    elif again := _AGAIN.fullmatch(line):
        start, stop, source, end = map(int, again.groups())
        if stop - start != end - source or stop >= MAX_CHORDS:
            raise CorpusError(f"the two ranges must be as long as each other, and below {MAX_CHORDS:,}")
        tune.chords.update({i + start - source: tune.chords[i] for i in range(source, end + 1) if i in tune.chords})
    elif chord := _CHORD.fullmatch(line):
        if (earlier := tune.chords.get(int(chord[1]))) and earlier.own_index == int(chord[1]):
            raise CorpusError(f"index {chord[1]} has a line already")
        fair = () if chord[3] == "*" else tuple(map(_fair_name, chord[3].split(";")))
        tune.chords[int(chord[1])] = LabelledChord(int(chord[1]), chord[2], fair, chord[3], place)
    else:
        raise CorpusError(f'{quoted(line)} is not a line such as "6 G7 C V dominant" or "16-31 = 0-15"')


def _fair_name(text: str) -> FairName:
    words = re.sub(r"\s*,\s*", ",", text).split()
    if len(words) != 3 or not (numeral := read_numeral(words[1])):
        raise CorpusError(
            f'{quoted(text.strip())} is not a key, a numeral and devices, such as "C V/II secondary-dominant"'
        )
    return FairName(read_key(words[0]), numeral, tuple(words[2].split(",")))
