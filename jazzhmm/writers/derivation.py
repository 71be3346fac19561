"""A derivation as in a CCG paper: chords on top, and a line with a category under it for each step.

One that is too wide is cut into numbered parts, each of which stands as one column in another.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from jazzhmm.ccg.rules import Rule
from jazzhmm.ccg.signs import Sign
from jazzhmm.music.chords import Chord
from jazzhmm.writers.terminal import printable

WIDTH, LATEX_WIDTH = 100, 80
_GAP = 2  # between columns
_SHORTEST_RULE = len("── ")  # before a step's label
_LATEX = str.maketrans(
    {c: "\\" + c for c in "&%$#_{}"}
    | {c: f"${c}$" for c in "<>|+"}
    | {"\\": r"$\backslash$", "^": r"\^{}", "~": r"\~{}", "–": "--", "Φ": r"$\Phi$", "♭": r"$\flat$", "♯": r"$\sharp$"}
    | {"°": r"$^\circ$", "º": r"$^\circ$", "ø": r"\o{}", "Ø": r"\O{}", "−": "-", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"λ": r"$\lambda$"}
    | dict.fromkeys("Δ△∆", r"$\triangle$")
)


class Line(NamedTuple):
    """A step that spans the columns from `start` up to `stop`. Level 0 is just under the chords."""

    level: int
    start: int
    stop: int
    label: str
    category: str


class Part(NamedTuple):
    """As much of a derivation as fits the width. `tops` head its columns: a chord, or the chords of another part."""

    heading: str
    tops: list[str]
    lines: list[Line]

    def levels(self) -> Iterator[list[Line]]:
        """The steps that stand side by side, from the chords down."""
        return (list(lines) for _, lines in groupby(sorted(self.lines), lambda line: line.level))


class _Branch(NamedTuple):
    """A sign with the index of its first chord, and the width that it takes with all that is above it."""

    width: int
    start: int
    sign: Sign


def as_text(sign: Sign, chords: Sequence[Chord], width: int = WIDTH, first: int = 0) -> str:
    """`chords` has one chord for each entry, as `Reading.chords` does. The sign begins at index `first` of them."""
    parts = _parts(sign, chords, width, first)
    return "\n".join("".join(f"{row.rstrip()}\n" for row in _text(part)) for part in parts)


def as_latex(sign: Sign, chords: Sequence[Chord], width: int = LATEX_WIDTH, first: int = 0) -> str:
    """The same as `tabular` environments, which need no package."""
    parts = _parts(sign, chords, width, first)
    return "\n".join("".join(f"{row}\n" for row in _latex(part)) for part in parts)


def latex_escaped(text: str) -> str:
    """Text that LaTeX sets as it reads, with musical signs that need no package."""
    return printable(text).translate(_LATEX)


def span(start: int, length: int) -> str:
    """Some chords, counted from 1."""
    return f"chords {start + 1}–{start + length}" if length > 1 else f"chord {start + 1}"


def _label(sign: Sign) -> str:
    return sign.origin.label if isinstance(sign.origin, Rule) else sign.origin.name


def _room(label: str, category: str) -> int:
    """The least width of a step."""
    return max(_SHORTEST_RULE + len(label), len(category))


def _top(leaf: Sign, chords: Sequence[Chord], index: int) -> str:
    return printable(chords[index].symbol) if leaf.length else "(silent)"


def _parts(sign: Sign, chords: Sequence[Chord], width: int, first: int) -> Iterator[Part]:
    """In the order of the chords that they show. They have headings unless there is only one."""
    starts = _cuts(sign, chords, width, first)
    visible = {root: _visible(root, starts) for root in starts}

    def place(root: Sign) -> int:
        """Its first chord of its own, or its last chord if it only joins other parts."""
        own = (start for node, start in visible[root] if not node.parts)
        return min(own, default=starts[root] + root.length - 1)

    numbers = {root: number for number, root in enumerate(sorted(starts, key=place), 1)}
    for root, number in numbers.items():
        heading = f"({number}) {span(starts[root], root.length)}" if len(numbers) > 1 else ""
        yield _part(heading, root, visible[root], numbers, chords)


def _cuts(sign: Sign, chords: Sequence[Chord], width: int, first: int) -> dict[Sign, int]:
    """The sign at the root of each part, with its first chord.

    Going from the chords to the root, a branch is cut off as a part of its own once its parent would be too wide.
    """
    cuts = {sign: first}
    nodes = list(sign.nodes())
    widest_reference = _room(f"({len(nodes)})", f"chords {len(chords)}–{len(chords)}")
    pending: list[_Branch] = []
    next_chord = first
    for node in reversed(nodes):
        room = _room(_label(node), str(node.category))
        if not node.parts:
            pending.append(_Branch(max(room, len(_top(node, chords, next_chord))), next_chord, node))
            next_chord += node.length
            continue
        right, left = pending.pop(), pending.pop()
        total = left.width + _GAP + right.width
        wider_first = (left, right) if left.width > right.width else (right, left)
        for branch in wider_first:
            if total > width and branch.sign.parts:
                saving = branch.width - max(widest_reference, len(str(branch.sign.category)))
                if saving > 0:
                    cuts[branch.sign] = branch.start
                    total -= saving
        pending.append(_Branch(max(room, total), left.start, node))
    return cuts


def _visible(root: Sign, cuts: dict[Sign, int]) -> list[tuple[Sign, int]]:
    """The nodes of one part in postfix order, each with its first chord."""
    found = []
    pending = [(root, cuts[root])]
    while pending:
        node, start = pending.pop()
        found.append((node, start))
        if node.parts and (node is root or node not in cuts):
            left, right = node.parts
            pending += [(left, start), (right, start + left.length)]
    return found[::-1]


def _part(
    heading: str, root: Sign, nodes: list[tuple[Sign, int]], numbers: dict[Sign, int], chords: Sequence[Chord]
) -> Part:
    """A chord or another part opens a column, and a combinator spans the columns of the two steps that it joins."""
    tops: list[str] = []
    lines: list[Line] = []
    pending: list[Line] = []
    for node, start in nodes:
        column, category = len(tops), str(node.category)
        if node is not root and node in numbers:
            tops.append(span(start, node.length))
            line = Line(0, column, column + 1, f"({numbers[node]})", category)
        elif not node.parts:
            tops.append(_top(node, chords, start))
            line = Line(0, column, column + 1, _label(node), category)
        else:
            right, left = pending.pop(), pending.pop()
            line = Line(max(left.level, right.level) + 1, left.start, right.stop, _label(node), category)
        pending.append(line)
        lines.append(line)
    return Part(heading, tops, lines)


def _text(part: Part) -> Iterator[str]:
    widths = [len(top) + _GAP for top in part.tops]
    for _, start, stop, label, category in sorted(part.lines):  # a step widens its last column if it must
        widths[stop - 1] += max(0, _room(label, category) + _GAP - sum(widths[start:stop]))
    edges = [0, *accumulate(widths)]
    if part.heading:
        yield part.heading
    yield "".join(top.center(room - _GAP).ljust(room) for top, room in zip(part.tops, widths, strict=True))
    for lines in part.levels():
        rules = categories = ""
        for _, start, stop, label, category in lines:
            room = edges[stop] - edges[start] - _GAP
            rules = rules.ljust(edges[start]) + f" {label}".rjust(room, "─")
            categories = categories.ljust(edges[start]) + category.center(room)
        yield rules
        yield categories


def _latex(part: Part) -> Iterator[str]:
    if part.heading:
        yield rf"\noindent {latex_escaped(part.heading)}\par\nopagebreak"
    yield rf"\noindent\begin{{tabular}}{{*{{{len(part.tops)}}}{{c}}}}"
    yield " & ".join(map(latex_escaped, part.tops)) + r" \\[-0.8ex]"
    for lines in part.levels():
        rules = [rf"\rule{{1em}}{{0.4pt}}\hrulefill\,{{\scriptsize {latex_escaped(line.label)}}}" for line in lines]
        categories = [latex_escaped(line.category).replace(" /c ", r" /$_c$ ") for line in lines]
        yield _latex_row(lines, rules)
        yield _latex_row(lines, categories) + "[-0.8ex]"
    yield r"\end{tabular}\par\bigskip"


def _latex_row(lines: list[Line], cells: list[str]) -> str:
    """Each cell across its step's columns, with empty ones between."""
    found = []
    column = 0
    for line, cell in zip(lines, cells, strict=True):
        found += [""] * (line.start - column)
        found.append(rf"\multicolumn{{{line.stop - line.start}}}{{c}}{{{cell}}}")
        column = line.stop
    return " & ".join(found).strip() + r" \\"
