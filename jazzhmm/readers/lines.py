"""Which lines of a text are chords, and which are headers, titles, lyrics or remarks.

A line that may be chords is read as chords, so that a mistake in it is reported, not lost.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from jazzhmm.readers.bars import DASHES, uncommented
from jazzhmm.readers.heading import headers
from jazzhmm.readers.rows import HOLDS
from jazzhmm.readers.symbols import is_chord
from jazzhmm.readers.tokens import LETTER, SECTION, Token, tokens

# Rules, guitar tablature, chord diagrams and the tuning.
_DRAWING = re.compile(
    r"```|(?=.*(?:--|==|__|\*\*|~~))[-=_*~+|: ]+$|[A-Ga-g][#b]? ?[|:][\d|o*]{0,4}-.*--|\S+\s+\(?[x\d]{6}\b"
    r"|(?i:.{0,30}\bE A D G B E\b)"
)
_MARKUP = re.compile(r"\[/?(?:ch|tab)\]")
_MISSPELT = re.compile(r"[A-H](?:[#♯♭:]|[\w+(/-]{0,20}\d).*|[I-Z][#b]?(?:m|maj)?\d{1,2}")
_SUNG = re.compile(r"(?i:[adegh]o|[ae]h|[ae]s|des|dis)|[ae]m?")  # chords that are likelier to be lyrics
_WORDLIKE = re.compile(rf"{_SUNG.pattern}|[a-z]+")
_EITHER = ("A", "Am", "E", "Em", "Hm", "a", "am")  # words that are chords unless they stand among other words
_BESIDE = re.compile(  # labels of what goes with the changes, and is no part of them
    r"(?i)(?!.*solo).*\b(?:scales?|modes?|melody|tones|notes|arpeggios?|voicings?|bass|licks?|subs?|substitut\w+|alt"
    r"|alternat\w+|reharm\w*)\b"
)


@dataclass
class Line:
    """`kind` is `header`, `music`, `marks` (music with no chords), `prose`, `aside`, or at first `doubtful`."""

    number: int
    text: str
    kind: str
    tokens: list[Token]

    @property
    def words(self) -> list[str]:
        return [text for kind, text in self.tokens if kind == "word"]

    @property
    def barred(self) -> bool:
        return any(kind == "bar" for kind, _ in self.tokens)


@dataclass
class Page:
    """`barred` is whether any chords have bar lines, and `sung` whether lyrics stand under them."""

    lines: list[Line]
    barred: bool
    sung: bool


def names_a_chord(word: str) -> bool:
    """Whether a word can only be meant as a chord, though it may be misspelt."""
    return word not in _EITHER and not _WORDLIKE.fullmatch(word) and (is_chord(word) or bool(_MISSPELT.fullmatch(word)))


def sort_lines(text: str, first_number: int = 1) -> Page:
    lines = []
    for number, raw in enumerate(_MARKUP.sub("", text).splitlines(), first_number):
        kept = uncommented(raw).strip(",; \t")
        if kept and not _DRAWING.match(kept):
            lines.append(_line(number, kept))
    barred = any(line.barred for line in lines if line.kind == "music")
    _find_asides(lines, barred)
    _find_title(lines, barred)
    under = [
        above
        for above, line in pairwise(lines)
        if above.kind == "music" and line.kind == "prose" and line.number == above.number + 1 and len(line.words) > 1
    ]
    sung = len(under) > 1 or any(not line.barred for line in under)
    for line in lines:
        if line.kind == "doubtful":
            line.kind = "prose" if sung or (barred and line is lines[0]) else "music"
    if barred:
        _find_letters([line for line in lines if line.kind == "music"])
    if barred and not sung:
        _find_references(lines)
    return Page(lines, barred, sung)


def _line(number: int, text: str) -> Line:
    if headers(text):
        return Line(number, text, "header", [])
    line = Line(number, text, "music", tokens(text))
    said = [word for word in line.words if word not in HOLDS and word not in DASHES]
    sure = sum(map(names_a_chord, said))
    others = sum(not is_chord(word) and not names_a_chord(word) for word in said)
    likely = len(said) - others - sum(bool(_SUNG.fullmatch(word)) for word in said)
    if line.barred:
        line.kind = "prose" if others > 2 and not sure and line.tokens[0].kind == "word" else "music"
    elif not line.words or (len(line.words) == 1 and line.words[0] in DASHES):
        line.kind = "marks"
    elif not others:
        line.kind = "music" if sure or all(word in _EITHER for word in said) else "doubtful"
    elif not (likely > others or (sure and likely == others) or re.match(r"[A-G]\S{0,5}\d", said[0])):
        line.kind = "prose"
    return line


def _find_asides(lines: list[Line], barred: bool) -> None:
    """`Scale: C D E` is no part of the changes. Among bars, nor is any row with a strange label and no bar lines."""
    for line in lines:
        if line.kind == "music" and line.words and line.tokens[0].kind == "label":
            label = line.tokens[0].text
            known = re.search(rf"\b(?:{LETTER}|{SECTION}|(?i:chords|changes))(?!\w)", label)
            if _BESIDE.match(label) or (barred and not line.barred and not known):
                line.kind = "aside"
    music = beside = False  # whether the changes have begun, and whether a line such as `Subs:` heads these rows
    for above, line in pairwise(lines):
        music = music or above.kind == "music"
        heads = music and above.kind == "marks" and bool(_BESIDE.match(above.text))
        row = line.kind == "music" and line.number == above.number + 1 and line.tokens[0].kind != "label"
        beside = row and (beside or heads)
        if beside:
            line.kind = "aside"


def _find_title(lines: list[Line], barred: bool) -> None:
    """A line such as `F Blues` or `G minor` is no row of chords where it stands apart above them."""
    for line, below in pairwise(lines[:10]):
        if line.kind == "music":
            apart = barred or (line is lines[0] and below.number > line.number + 1)
            plain = not line.barred and not any(map(str.isdigit, "".join(line.words)))
            named = any(word.isalpha() and len(word) > 2 and not is_chord(word) for word in line.words)
            unlabelled = line.tokens[0].kind == "word" or line.text[1:2] == "."
            if not (apart and plain and unlabelled and (named or re.fullmatch(r"\S+ m(aj|in)or", line.text))):
                return
            line.kind = "prose"


def _find_letters(music: list[Line]) -> None:
    """Letters from A on are section labels where each stands alone above bars, or in the margin beside them."""
    alone = [line for line, below in pairwise(music) if below.barred and re.fullmatch(LETTER, line.text)]
    beside = [line for line in music if re.match(rf"{LETTER}\s*\|", line.text)]
    flush = sum(line.tokens[0].kind != "word" for line in music)
    in_margin = flush + len(beside) == len(music) and (flush or (beside and beside[0].tokens[1].text != "|"))
    for labels in (alone, beside if in_margin else []):
        if labels and labels[0].tokens[0].text[0] == "A":
            for line in labels:
                line.tokens[0] = Token("label", line.tokens[0].text)
                line.kind = "music" if line.barred else "marks"


def _find_references(lines: list[Line]) -> None:
    """Where sections have letters, one with no bars refers back, as does each in a row such as `A B A`."""
    names = {text for line in lines for kind, text in line.tokens if kind == "label" and re.fullmatch(LETTER, text)}
    for line in lines if names else []:
        if line.kind == "music" and not line.barred and line.tokens[0].kind == "word":
            said = line.words
            if (len(said) == 1 and re.fullmatch(LETTER, said[0])) or (len(said) > 2 and names.issuperset(said)):
                line.tokens = [Token("label" if kind == "word" else kind, text) for kind, text in line.tokens]
                line.kind = "marks"
