"""Humdrum files with a `**jazz` spine, as in the iRb corpus."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, repeat

from jazzhmm.errors import ChartError, located, quoted
from jazzhmm.music.chart import Chart, barred, check_length
from jazzhmm.music.form import Slot
from jazzhmm.music.key import MAJOR, MINOR, Key
from jazzhmm.music.pitch import pitch_class
from jazzhmm.readers.bars import time_signature
from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.symbols import read_chord
from jazzhmm.readers.tune import Tune, check_size, cut

_END = re.compile(r"(?m)^\*-(?:\t\*-)*[ \t]*$")
_TITLE = re.compile(r"(?m)^!!!OTL[^:\n]*:(.*)")
# A duration, a chord, and a substitute in brackets. Ties and fermatas change nothing.
_TOKEN = re.compile(r"[\[_]?(?:(\d{1,3})(?:%(\d{1,3}))?(\.{0,4}))?(.*?)[;\]_]{0,3}(?:\([A-Gr].*\))?[;\]_]{0,3}")


def find(text: str, source: str, stem: str) -> Iterator[Tune]:
    ends = [match.end() for match in _END.finditer(text)]
    if not ends or "**jazz" not in text[ends[-1] :]:
        ends = ends[:-1]
    return cut(text, ends, source, stem, lambda own: match[1] if (match := _TITLE.search(own)) else "", _read)


def _read(text: str, title: str, first_line: int) -> Chart:
    check_size(text)
    spine = _Spine(ChartBuilder(title))
    column = width = -1
    for number, line in enumerate(text.split("\n"), first_line):
        fields = re.split("\t+", line.strip())
        if column < 0 and "**jazz" in fields:
            column, width = fields.index("**jazz"), len(fields)
        elif column >= 0 and fields[0][:1] not in ("", "!"):
            with located(f"line {number}", f"bar {len(spine.builder.bars) + 1}"):
                if column and len(fields) != width:
                    raise ChartError("the spines split or join: extract the **jazz spine first")
                spine.read(fields[column].strip())
    if column < 0:
        raise ChartError("no chords to analyse: it has no **jazz spine")
    return spine.chart()


class _Spine:
    def __init__(self, builder: ChartBuilder) -> None:
        self.builder = builder
        self._slots: list[Slot] = []  # since the last bar line
        self._sections: list[tuple[str, int]] = []  # each label, with its first bar
        self._expansion: list[str] = []

    def read(self, token: str) -> None:
        if token.startswith("="):
            self._end_bar()
            self.builder.mark(**{"closes": 2} if re.search(r":[|!]", token) else {"double": token[:2] == "=="})
            if re.search(r"[|!]:", token):
                self.builder.next_marks["opens"] = True
        elif token.startswith("*"):
            self._interpret(token[1:])
        elif token != "." and (match := _TOKEN.fullmatch(token[:200])):
            beats: float = self.builder.meter.beats
            if match[1]:
                wholes = int(match[2] or 1) / int(match[1]) if int(match[1]) else 2 ** len(match[1])
                beats = self.builder.meter.unit * (wholes or 1) * (2 - 0.5 ** len(match[3]))
            self._slots.append(Slot(read_chord(match[4], "humdrum") if match[4] else None, beats))
            check_length(len(self._slots))

    def _interpret(self, text: str) -> None:
        builder = self.builder
        if text.startswith(">["):
            self._expansion = [label.strip() for label in text[2:].rstrip("]").split(",") if label.strip()]
        elif text.startswith(">") and "[" not in text:
            self._end_bar()
            self._sections.append((text[1:], len(builder.bars)))
            builder.next_marks["section"] = text[1:]
        elif re.match(r"M\d+/\d+$", text):
            self._end_bar()
            builder.meter = time_signature(text[1:])
        elif (key := re.fullmatch(r"([A-Ga-g][#-]?):", text)) and not builder.key:
            builder.key = Key(pitch_class(key[1].replace("-", "b")), MINOR if key[1][0].islower() else MAJOR)
        elif text.startswith("k[") and builder.signature is None and len(text) < 18:
            builder.signature = text.count("#") - text.count("-")

    def _end_bar(self) -> None:
        """Durations are scaled to fill whole bars, except in a pickup of up to half a bar."""
        slots, self._slots = self._slots, []
        if slots:
            length, beats = sum(slot.beats for slot in slots), self.builder.meter.beats
            scale = max(round(length / beats), 1) * beats / length if self.builder.bars or 2 * length > beats else 1
            for bar in barred((Slot(chord, part * scale) for chord, part, _ in slots), repeat(beats)):
                self.builder.add(Slot(None, slot.beats) if slot.held or not slot.chord else slot for slot in bar)

    def chart(self) -> Chart:
        self._end_bar()
        if not self._expansion or not self._sections:
            return self.builder.chart()
        spans: dict[str, list[range]] = {}
        for (label, start), (_, end) in pairwise([*self._sections, ("", len(self.builder.bars))]):
            spans.setdefault(label, []).append(range(start, end))
        order, used = list(range(self._sections[0][1])), Counter[str]()
        for label in self._expansion:
            if label not in spans:
                self.builder.warn(f"the form names a section {quoted(label)} that is not there")
                continue
            order += spans[label][min(used[label], len(spans[label]) - 1)]  # a label used twice names each in turn
            used[label] += 1
            check_length(len(order))
        return self.builder.chart(order)
