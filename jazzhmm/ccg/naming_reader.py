"""From the statements of a grammar file that hear and name chords, to a `Naming`."""

import re
from collections.abc import Mapping

from lark import Token

from jazzhmm.ccg.source import Node, Source
from jazzhmm.music.classes import ChordClass, Hearing, Member
from jazzhmm.music.numerals import SUBSTITUTE, plain_degree
from jazzhmm.music.pitch import semitones
from jazzhmm.music.qualities import QUALITIES
from jazzhmm.naming import traits
from jazzhmm.naming.decisions import Remembered
from jazzhmm.naming.rules import BLANK, Group, NamingRule, Play, Vocabulary
from jazzhmm.naming.scales import Scale
from jazzhmm.naming.traits import Trait

MAX_TESTS = 1000  # in one rule or group, with its groups written out
MAX_DEPTH = 50  # likewise, of tests within tests

_INTERVALS = {"semitone": 1, "tone": 2, "minor third": 3, "major third": 4, "fourth": 5, "tritone": 6, "fifth": 7}
_EXPECTED = {"V": 5, "II": 5, SUBSTITUTE: 11}  # what an applied numeral leads to, in semitones above its root
_BLANK = re.compile(r"x|[b#]?(VII|VI|V|IV|III|II|I)")
_TONES = ("b5", "#5", "2", "4", "#4", "b6", "6", "b7", "maj7", "b9", "9", "#9", "11", "#11", "b13", "13", "alt")


def read_members(source: Source, nodes: list[Node]) -> ChordClass:
    """The class that lists these members."""

    def extensions(node: Node | None) -> frozenset[str]:
        return frozenset(source.known(node.children if node else (), _TONES, "extension"))

    members = set()
    for quality, having, lacking, basses in (node.children for node in nodes):
        tests = extensions(having), extensions(lacking), frozenset(map(semitones, basses.children if basses else ()))
        members |= {Member(name, *tests) for name in source.known([quality], QUALITIES, "chord quality")}
    return ChordClass(frozenset(members))


class NamingReader:
    """Reads one statement at a time. A scale or a group of chords can be used below the line that defines it."""

    def __init__(
        self, source: Source, classes: Mapping[str, ChordClass], parsed: set[str], inherited: Vocabulary
    ) -> None:
        """`parsed` has the names that the parser may give a chord.

        The file's own classes hide what is `inherited`, and its kinds hide those in turn.
        """
        self.source = source
        self.parsed = parsed
        groups = {name: group for name, group in inherited.groups.items() if name not in classes}
        self.vocabulary = Vocabulary({**inherited.kinds, **classes}, groups, dict(inherited.scales))

    def hearing(self, node: Node) -> Hearing:
        _, *members, quality = node.children
        known = [*self.source.known([quality], QUALITIES, "chord quality")]
        return Hearing(read_members(self.source, members), known[0] if known else "")

    def kind(self, node: Node) -> ChordClass:
        name, *members = node.children
        self.vocabulary.groups.pop(name, None)
        self.vocabulary.kinds[str(name)] = found = read_members(self.source, members)
        return found

    def scale(self, node: Node) -> Scale:
        name, names, degrees, rare = node.children
        tones, kinds = degrees.children, self.vocabulary.kinds
        if tones[0] != "1" or not all(re.fullmatch("[b#]?[1-7]", tone) for tone in tones):
            self.source.report(tones[0], "a scale starts on 1, and has degrees up to 7, such as b3 or #4")
        chords = ChordClass.union(kinds[each] for each in self.source.known(names.children, kinds, "kind", ["class"]))
        self.vocabulary.scales[str(name)] = scale = Scale(name[1:-1], chords, tuple(map(str, tones)), bool(rare))
        return scale

    def group(self, node: Node) -> Group:
        name, traits_node = node.children
        size, depth = self._checked_extent(traits_node)
        self.vocabulary.groups[str(name)] = group = Group(self._trait(traits_node), size, depth)
        return group

    def rule(self, node: Node) -> NamingRule:
        name, traits_node, applied, device, role, expects, play, unsure = node.children
        blanks = BLANK.findall(role)
        if not all(map(_BLANK.fullmatch, blanks)) or re.search("[{}]", BLANK.sub("", role)):
            self.source.report(role, "a role's blanks are {x} and numerals such as {bV}")
        elif "x" in blanks and applied == "degree":
            self.source.report(role, "{x} needs a numeral such as V/x")
        self._checked_extent(traits_node)
        head = "" if applied == "degree" else applied.removesuffix("/x")
        expected = _interval(expects.children[0]) if expects else _EXPECTED.get(head)
        trait = self._trait(traits_node)
        return NamingRule(
            str(name), trait, head, str(device), role[1:-1], expected, self._play(play), bool(unsure), node.meta.line
        )

    def _play(self, node: Node | None) -> Play:
        if node is None:
            return Play()
        if node.data == "play_neighbours":
            return Play("neighbours")
        name, on_tonic = node.children
        scales = self.vocabulary.scales
        known = next(self.source.known([name], scales, "scale"), "")
        return Play("tonic" if on_tonic else "root", scales.get(known))

    def _checked_extent(self, node: Node) -> tuple[int, int]:
        tests, depth = self._extent(node)
        if tests > MAX_TESTS or depth > MAX_DEPTH:
            raise self.source.error(node, f"more than the limit of {MAX_TESTS:,} tests, or {MAX_DEPTH} deep")
        return tests, depth

    def _extent(self, node: Node | Token) -> tuple[int, int]:
        if isinstance(node, Token):
            group = self.vocabulary.groups.get(node)
            return (group.size, group.depth) if group else (1, 0)
        extents = [self._extent(child) for child in node.children if child is not None]
        return sum(tests for tests, _ in extents), 1 + max((depth for _, depth in extents), default=0)

    def _trait(self, node: Node) -> Trait:
        children = node.children
        match node.data:
            case "any_of":
                return traits.AnyOf(tuple(map(self._trait, children)))
            case "all_of":
                return traits.AllOf(tuple(map(self._trait, children)))
            case "negation":
                return traits.Not(self._trait(children[0]))
            case "before" | "after":
                return traits.Beside(1 if node.data == "before" else -1, Remembered(self._trait(children[0])))
            case "to" | "coming_from":
                return traits.Moving(node.data == "to", Remembered(self._trait(children[0])))
            case "among":
                return traits.Among(Remembered(self._trait(children[0])))
            case "on":
                return traits.OnDegree(tuple(map(semitones, children)), tuple(map(plain_degree, children)))
            case "in_mode":
                return traits.InMode(str(children[0]))
            case "root_at" | "bass_at":
                return traits.AtInterval(_interval(children[0]) if children else 0, node.data == "bass_at")
            case "held":
                return traits.Held(float(children[0]))
            case "vamping":
                return traits.Vamping()
            case "parsed":
                return traits.Parsed(frozenset(self.source.known(children[0].children, self.parsed, "entry")))
        return self._named(children)

    def _named(self, names: list[Token]) -> Trait:
        """A chord of any of these classes or groups."""
        kinds, groups = self.vocabulary.kinds, self.vocabulary.groups
        known = [*self.source.known(names, [*kinds, *groups], "kind of chord", ("kind", "class", "chords"))]
        found = [groups[name].trait for name in known if name in groups]
        if classes := [kinds[name] for name in known if name not in groups]:
            found.insert(0, traits.OfClass(ChordClass.union(classes)))
        return found[0] if len(found) == 1 else traits.AnyOf(tuple(found))


def _interval(node: Node) -> int:
    """The semitones up that words such as `a fifth below` name."""
    size, direction = node.children
    return _INTERVALS[" ".join(size.split())] * (1 if direction == "above" else -1) % 12
