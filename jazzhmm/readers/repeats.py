"""The order in which written bars are played, for every format.

Repeats are expanded first. Each D.C. or D.S. is then taken the last time that its bar is played, and the way back
takes no repeats. docs/charts.md lists the conventions.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from jazzhmm.errors import ChartError
from jazzhmm.music.chart import check_length
from jazzhmm.music.form import Bar, Jump

MAX_JUMPS = 100


@dataclass
class _Repeat:
    """`endings` maps each ending's number to its first bar. The first is played `extra` more times than it says.

    `played` counts the passes while another is to come, and is otherwise 0.
    """

    start: int
    endings: dict[int, int] = field(default_factory=dict)
    extra: int = 0
    played: int = 0


class Repeats:
    """The repeats and jumps of a list of bars."""

    def __init__(self, bars: Sequence[Bar]) -> None:
        self.bars = bars
        self.forks: dict[int, _Repeat] = {}  # by the bar that starts the first ending
        self.backs: dict[int, _Repeat] = {}  # by the bar that ends in the repeat sign
        self.codas = [index for index, bar in enumerate(bars) if bar.coda]
        if sum(bar.jump is not None for bar in bars) > MAX_JUMPS:
            raise ChartError(f"more than the limit of {MAX_JUMPS} D.C. and D.S. marks in one tune")
        self._match_repeats()

    def _match_repeats(self) -> None:
        unclosed: list[_Repeat] = []
        latest = _Repeat(0)  # the last repeat with endings
        inside = None  # the first bar of the ending that we are in
        floor = 0  # where a repeat with no opening sign starts
        for index, bar in enumerate(self.bars):
            if inside is not None and len(set(latest.endings.values())) > 1 and bar.section and not bar.ending:
                inside, floor = None, index
            if 1 in bar.ending:
                latest = self.forks[index] = unclosed.pop() if unclosed else _Repeat(floor)
            elif bar.ending and inside is not None and not self.bars[index - 1].jump:
                self.backs.setdefault(index - 1, latest)  # its repeat sign was left out
            if 1 in bar.ending or (bar.ending and latest.endings):
                latest.endings |= dict.fromkeys(bar.ending, index)
                inside = index
            if bar.opens:
                unclosed.append(_Repeat(index))
            if bar.closes:
                if inside is None or (unclosed and unclosed[-1].start >= inside):
                    self.backs[index] = unclosed.pop() if unclosed else _Repeat(floor)
                else:
                    self.backs[index] = latest
                    if len(set(latest.endings.values())) == 1:  # what follows is the last ending, marked or not
                        latest.extra = max(bar.closes - 1 - len(latest.endings), 0)
                        latest.endings[max(latest.endings) + 1] = index + 1
                    inside = None
                floor = index + 1
            elif inside is not None and (bar.double or bar.jump) and 1 not in self.bars[inside].ending:
                inside, floor = None, index + 1

    def predecessors(self) -> dict[int, int]:
        """The bars that do not follow the bar written before them, each with the one that it does follow."""
        found = {start: fork - 1 for fork, repeat in self.forks.items() for start in repeat.endings.values()}
        leaving = None
        for index, bar in enumerate(self.bars):
            if bar.coda and leaving is not None:
                found[index] = leaving
            if bar.to_coda:
                leaving = index
        return found

    def order(self) -> list[int]:
        route = self._with_repeats()
        first = {index: place for place, index in reversed(list(enumerate(route)))}
        last = {index: place for place, index in enumerate(route)}
        outro = not any(bar.jump for bar in self.bars)
        order: list[int] = []
        place = furthest = 0
        while place < len(route):
            index = route[place]
            bar = self.bars[index]
            order.append(index)
            furthest = max(furthest, index)
            onward: int | None = None
            if bar.jump and place == last[index]:
                start = next((i for i in range(index, -1, -1) if self.bars[i].segno), 0) if bar.jump.segno else 0
                if bar.jump.repeats:
                    way = route[first.get(start, 0) : place + 1]
                else:
                    way = list(self._straight(start, index, bar.jump))
                onward = self._follow(way, index, bar.jump, order)
            elif bar.to_coda and outro and place == last[index] and furthest + 1 in self.codas[-1:]:
                onward = furthest + 1  # with no jump, a coda is taken on the last pass unless that loses bars
            place = place + 1 if onward is None else max(first.get(onward, len(route)), place + 1)
        return order

    def _with_repeats(self) -> list[int]:
        route: list[int] = []
        index = 0
        while index < len(self.bars):
            if repeat := self.forks.get(index):
                now, then = (repeat.endings.get(max(1, repeat.played + n - repeat.extra), -1) for n in (1, 2))
                repeat.played = repeat.played + 1 if then == index or then - 1 in self.backs else 0
                if now > index:
                    index = now
                    continue
            route.append(index)
            check_length(len(route))
            repeat = self.backs.get(index)
            if repeat and not repeat.endings:
                repeat.played = (repeat.played + 1) % self.bars[index].closes
            index = repeat.start if repeat and repeat.played else index + 1
        return route

    def _stops(self, index: int, jump: Jump) -> bool:
        bar = self.bars[index]
        return (bar.fine and jump.until != "Coda") or (bar.to_coda and jump.until != "Fine" and not jump.ending)

    def _straight(self, index: int, end: int, jump: Jump) -> Iterator[int]:
        """The way back to the jump at `end`, by the ending that it names or that holds its goal, or else the last.

        It stops at the first bar of an ending that lies beyond the jump.
        """
        goal = next((i for i in range(index, end + 1) if self._stops(i, jump)), None)
        named = False
        while index <= end:
            if repeat := self.forks.get(index):
                reach = len(self.bars) if goal is None else max(goal, index)
                named = jump.ending in repeat.endings
                target = repeat.endings.get(jump.ending) or max(i for i in repeat.endings.values() if i <= reach)
                if target > end:
                    yield target
                    return
                index = target
            yield index
            if named and goal is None and (self.bars[index].double or self.bars[index].closes):
                yield len(self.bars)  # with no Fine, the tune ends with the ending
                return
            index += 1

    def _follow(self, way: list[int], end: int, jump: Jump, order: list[int]) -> int | None:
        """Play the way back from the jump at `end`. Returns the bar to go on from, if not the next one."""
        last = {index: place for place, index in enumerate(way)}
        for place, index in enumerate(way):
            if index > end:
                return index
            order.append(index)
            check_length(len(order))
            if self._stops(index, jump) and place == last[index]:
                coda = next((start for start in self.codas if start > end), None)
                ends = self.bars[index].fine and jump.until != "Coda"
                return len(self.bars) if coda is None and ends else coda
        return None
