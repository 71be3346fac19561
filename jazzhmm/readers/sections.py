"""The sections of a typed chart, and the labels that refer back to them."""

from jazzhmm.errors import quoted
from jazzhmm.music.form import Bar
from jazzhmm.readers.builder import ChartBuilder


class Sections:
    """A label with no chords of its own plays the last section of that name again."""

    def __init__(self, builder: ChartBuilder) -> None:
        self.builder = builder
        self._bars: dict[str, list[Bar]] = {}
        self._name = ""
        self._start = 0

    def open(self, name: str) -> None:
        self.builder.next_marks["section"] = name
        self._name, self._start = name.lower(), len(self.builder.bars)

    def close(self) -> None:
        if "section" in self.builder.next_marks:
            self._replay(self._name)
        if self._name and (bars := self.builder.bars[self._start :]):
            self._bars[self._name] = bars
            self._bars.setdefault(_stem(self._name), bars)
        self._name = ""

    def again(self, name: str) -> None:
        """Play the named section, or with no name the one that `A2: (same)` means."""
        self._replay(name.lower() or (self._name if self._name in self._bars else _stem(self._name)))

    def _replay(self, name: str) -> None:
        builder, bars = self.builder, self._bars.get(name)
        if bars and _is_self_contained(bars):
            first = bars[0]._replace(opens=not any(bar.opens for bar in bars) and any(bar.closes for bar in bars))
            builder.copy([(first if first.opens else bars[0])._replace(**builder.next_marks), *bars[1:]])
            return
        label = builder.next_marks.pop("section")
        if builder.bars:
            builder.warn(f"bar {len(builder.bars) + 1}: {quoted(label)} has no chords or plain section to repeat")


def _stem(name: str) -> str:
    return name.rstrip("0123456789'’′ ")


def _is_self_contained(bars: list[Bar]) -> bool:
    """Whether bars mean the same wherever they are written."""
    unclosed = sum(bar.opens for bar in bars) > sum(bool(bar.closes) for bar in bars)
    steers = any(bar.jump or bar.segno or bar.coda or bar.to_coda or bar.fine for bar in bars)
    return not (unclosed or steers or bars[0].simile or bars[0].ending)
