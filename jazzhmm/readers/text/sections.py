"""The sections of a typed chart, and the labels that refer back to them."""

from collections.abc import Sequence

from jazzhmm.errors import Span, quoted
from jazzhmm.music.form import Bar
from jazzhmm.readers.builder import ChartBuilder

_BESIDE_A_NAME = ("section", "letter", "part", "parte", "teil", "last", "final", "repeat")


class Sections:
    """A label with no chords of its own plays the last section of that name again.

    A lettered section that is all one repeat, as the first two As of an AABA tune often are, then comes only once.
    `written` has the name of each section so far.
    """

    def __init__(self, builder: ChartBuilder) -> None:
        self.builder = builder
        self.written: list[str] = []
        self._bars: dict[str, list[Bar]] = {}  # empty for a section that cannot be played again
        self._names: set[str] = set()
        self._name = ""
        self._span: Span | None = None
        self._start = 0
        self._follows_a_form = False

    def open(self, label: str, span: Span | None = None) -> None:
        self.builder.next_marks["section"] = label
        self._name, self._span, self._start = _plain(label), span, len(self.builder.bars)

    def close(self) -> None:
        if "section" in self.builder.next_marks:
            self._replay(self._name)
        if self._name and (bars := self.builder.bars[self._start :]):
            self.written.append(self._name)
            self._names.add(self._name)
            self._bars[self._name] = list(map(_without_signs, bars)) if _is_self_contained(bars) else []
            self._bars.setdefault(_stem(self._name), self._bars[self._name])
        self._name = ""

    def again(self, label: str, span: Span | None = None) -> None:
        """Play the named section, or with no name the one that `A2: (same)` means."""
        self._span = span
        self._replay(_plain(label) or (self._name if self._name in self._bars else _stem(self._name)))

    def forget_if_all_in(self, labels: Sequence[str]) -> None:
        """Take back the bars of sections that a form is about to play, if it has them all and each was written once."""
        self._follows_a_form = True
        if lengths := self.lengths_if_all_in(labels):
            del self.builder.bars[-sum(lengths) :]

    def lengths_if_all_in(self, labels: Sequence[str]) -> list[int]:
        """The bars in each of a form's sections, if they end the chart, each written once, and can be played again."""
        names = list(dict.fromkeys(map(_plain, labels)))
        is_whole = self.written[-len(names) :] == names and len(self._names) == len(self.written)
        if is_whole and all(self._bars[name] for name in names):
            return [len(self._bars[name]) for name in names]
        return []

    def _replay(self, name: str) -> None:
        builder, bars = self.builder, self._bars.get(name)
        if bars:
            if len(_stem(name)) == 1 and not self._follows_a_form and _is_all_one_repeat(bars):
                bars = _first_time_through(bars)
                builder.warn(f"{quoted(name.upper())} is played only once here, without its repeat", self._span)
            first = bars[0]
            if any(bar.closes for bar in bars) and not any(bar.opens for bar in bars):
                first = first._replace(opens=True)
            builder.copy([first._replace(**builder.next_marks), *bars[1:]])
            return
        label = builder.next_marks.pop("section", name)
        if builder.bars:
            builder.warn(f"{quoted(label)} has no chords or plain section to repeat", self._span)


def _plain(label: str) -> str:
    """`a` for `A`, `A section` and `Last A`."""
    words = label.lower().replace("-", " ").split()
    kept = [word for word in words if word not in _BESIDE_A_NAME]
    return " ".join(kept or words)


def _stem(name: str) -> str:
    return name.rstrip("0123456789'’′ ")


def _without_signs(bar: Bar) -> Bar:
    """A jump's signs stay where they were written, and are not copied with their section."""
    return bar._replace(segno=False, to_coda=False, fine=False)


def _is_all_one_repeat(bars: list[Bar]) -> bool:
    if any(bar.opens for bar in bars[1:]) or not any(bar.closes for bar in bars):
        return False
    return bool(bars[-1].closes) or any(bar.ending for bar in bars)


def _first_time_through(bars: list[Bar]) -> list[Bar]:
    """With its first ending, which leads back to the top as the end of a chorus does."""
    last = next(place for place, bar in enumerate(bars) if bar.closes)
    return [bar._replace(opens=False, ending=(), closes=0) for bar in bars[: last + 1]]


def _is_self_contained(bars: list[Bar]) -> bool:
    """Whether bars mean the same wherever they are written."""
    unclosed = sum(bar.opens for bar in bars) > sum(bool(bar.closes) for bar in bars)
    steers = any(bar.jump or bar.coda for bar in bars)
    return not (unclosed or steers or bars[0].simile or bars[0].ending)
