"""Reading a progression to search for, such as `ii-V-I` or `Fm7 Bb7 ? C`. docs/library.md says what each word finds."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from jazzhmm.errors import JazzError, quoted, suggestion
from jazzhmm.music.chords import Chord
from jazzhmm.music.classes import Hearing, heard
from jazzhmm.music.numerals import DEGREES, SUBSTITUTE, Numeral, read_numeral, suffix_of
from jazzhmm.music.qualities import DOMINANT_FAMILY, FAMILY_OF, MAJOR_FAMILY, SUFFIXES
from jazzhmm.music.spelling import plain_symbol, written_root
from jazzhmm.music.tones import TONES
from jazzhmm.readers.symbols import chord_hint, chord_or_none

ONE, SOME = "?", "*"  # the wildcards
FEW = 4  # the most chords that `*` stands for
MAX_WORDS = 100

MAJORS = frozenset(quality for quality, family in FAMILY_OF.items() if family == MAJOR_FAMILY)
MINORS = frozenset(quality for quality, tones in TONES.items() if "b3" in tones) - {"dim7"}
SEVENTHS = frozenset({"dom7", "7b5", "aug7", "sus7"})
DIMINISHED = frozenset({"dim", "dim7"})
_NOT_MINOR = MAJORS | {quality for quality, family in FAMILY_OF.items() if family == DOMINANT_FAMILY}

# The qualities that find more than themselves.
_FINDS = {
    "maj": MAJORS,
    "min": MINORS,
    "dom7": SEVENTHS,
    "dim": DIMINISHED,
    "aug": frozenset({"aug", "aug7", "augmaj7"}),
    "sus": frozenset({"sus", "sus7"}),
}
_MINOR_DEGREES = ("II", "III", "VI", "VII")  # in a major key, so that `II-V-I` needs no qualities
_DOMINANT_HEADS = ("V", SUBSTITUTE)
_APPLIED_HEADS = (*_DOMINANT_HEADS, "II", "VII")
_TONIC, _LEADS_TO_IV = Numeral("I"), Numeral("V", "IV")

# A dash or a comma parts two words only if a word follows it, since `II-7` and `G7(b9,#11)` are one each.
_WORD_START = r"[b#♭♯]?[IViv]|(?i:sub)|[A-G?*]"
_SEPARATOR = re.compile(rf"(?:[\s|;→]|-?>|,(?!\S)|[-–—,](?={_WORD_START})|(?<!\S)[-–—]+(?!\S))+")
_FILLERS = ("", "%", "/")


class Shape(NamedTuple):
    """A kind of chord to find. What is None or empty may be anything.

    root        in semitones above the tonic, or above C in a progression of chords
    extensions  those that it must have, among any others
    name        what the analysis must call it, and `not_name` what it must not
    """

    root: int
    qualities: frozenset[str]
    extensions: frozenset[str] = frozenset()
    inversion: int | None = None
    name: Numeral | None = None
    not_name: Numeral | None = None
    device: str | None = None


class Word(NamedTuple):
    """It finds a chord of any of its `shapes`, of which the first is as it was typed. A wildcard has none."""

    text: str
    shapes: tuple[Shape, ...] = ()
    is_numeral: bool = False
    is_dominant: bool = False


class Progression(NamedTuple):
    words: tuple[Word, ...]

    @property
    def in_numerals(self) -> bool:
        return any(word.is_numeral for word in self.words)

    def __str__(self) -> str:
        """As it was understood: `IIm V I` for `ii-V-I`."""
        return " ".join(word.text for word in self.words)


def read_progression(text: str, hearings: Sequence[Hearing]) -> Progression:
    """A word that only repeats the one before is dropped, as is a `*` at either end.

    `hearings` are the grammar's, by which `F/G` also finds G9sus4.
    """
    typed = [part for part in _SEPARATOR.split(text) if part not in _FILLERS]
    if len(typed) > MAX_WORDS:
        raise JazzError(f"more than the limit of {MAX_WORDS} chords in a progression")
    words: list[Word] = []
    for part in typed:
        word = _read_word(part, hearings)
        if words and _restates(word, words[-1]):
            words[-1] = _joined(words[-1], word)
        elif words or word.text != SOME:
            words.append(word)
    while words and words[-1].text == SOME:
        words.pop()
    if not words:
        raise JazzError("the progression has no chords: give numerals such as ii-V-I, or chords such as Dm7 G7 C")
    numerals = [word.text for word in words if word.is_numeral]
    chords = [word.text for word in words if word.shapes and not word.is_numeral]
    if numerals and chords:
        raise JazzError(f"{quoted(numerals[0])} is a numeral but {quoted(chords[0])} is a chord: use only one kind")
    return Progression(tuple(words))


def _read_word(text: str, hearings: Sequence[Hearing]) -> Word:
    if text in (ONE, SOME):
        return Word(text)
    numeral = read_numeral(text)
    word = _numeral_word(text, numeral) if numeral else _chord_word(text, hearings)
    if word is None:
        raise JazzError(f"{quoted(text)} in the progression is not a numeral, a chord, ? or *{_hint(text)}")
    return word


def _chord_word(text: str, hearings: Sequence[Hearing]) -> Word | None:
    chord = chord_or_none(text)
    if chord is None or chord.root is None:
        return None
    shapes = [_shape(chord)]
    is_bare = plain_symbol(chord.symbol).partition("/")[0] == written_root(chord.symbol)
    if is_bare:
        shapes[0] = shapes[0]._replace(qualities=_NOT_MINOR)
    if chord.bass is not None and (other := heard(chord, hearings)) != chord:
        shapes.append(_shape(other))
    return Word(chord.symbol, tuple(shapes), is_dominant=chord.quality in SEVENTHS)


def _numeral_word(text: str, numeral: Numeral) -> Word | None:
    if numeral.is_applied and numeral.head not in _APPLIED_HEADS:
        raise JazzError(f"{quoted(text)}: only V, subV, II and VII go before a slash; to name a bass, search in chords")
    suffix = suffix_of(text)
    chord = _on_c(suffix)
    is_small = numeral.head != SUBSTITUTE and text.lstrip("b#♭♯")[0].islower()
    if chord and is_small and "b3" not in TONES[chord.quality]:
        suffix = "m" + suffix
        chord = _on_c(suffix)
    if chord is None:
        return None

    shape = _shape(chord)._replace(root=numeral.degree)
    if chord.quality == "maj" and suffix.startswith(("b", "#")):  # `Vb9` leaves its seventh unsaid
        shape = shape._replace(qualities=_NOT_MINOR)
    if not suffix:
        shape = shape._replace(qualities=_NOT_MINOR | MINORS if numeral.head in _MINOR_DEGREES else _NOT_MINOR)
    if not suffix and numeral == _TONIC:
        shape = shape._replace(not_name=_LEADS_TO_IV)
    if numeral.is_applied and numeral.head in _DOMINANT_HEADS:
        shape = shape._replace(name=numeral)
    is_dominant = chord.quality in SEVENTHS or (not suffix and numeral.head in _DOMINANT_HEADS)
    return Word(str(numeral._replace(head=numeral.head + suffix)), (shape,), True, is_dominant)


def _on_c(suffix: str) -> Chord | None:
    """The natural sign keeps a suffix such as `b9` from altering the root."""
    return chord_or_none("C♮" + suffix)


def _shape(chord: Chord) -> Shape:
    qualities = _FINDS.get(chord.quality, frozenset({chord.quality}))
    inversion = None if chord.bass is None else chord.inversion
    return Shape(chord.root or 0, qualities, frozenset(chord.extensions), inversion)


def _restates(word: Word, before: Word) -> bool:
    """Whether two words differ at most in their tensions. A sixth is no tension, for it changes the numeral."""

    def outline(each: Word) -> list[Shape]:
        return [shape._replace(extensions=shape.extensions & {"6", "2"}) for shape in each.shapes]

    return bool(word.shapes) and word.is_numeral == before.is_numeral and outline(word) == outline(before)


def _joined(word: Word, other: Word) -> Word:
    """One word with the tensions of both."""
    if word.shapes == other.shapes:
        return word
    pairs = zip(word.shapes, other.shapes, strict=True)
    shapes = tuple(shape._replace(extensions=shape.extensions | more.extensions) for shape, more in pairs)
    return word._replace(text=f"{word.text} {other.text}", shapes=shapes)


def _hint(text: str) -> str:
    """The common chord or numeral that a mistyped one is closest to."""
    if text[0].isdecimal():
        return " (write degrees in Roman numerals, as in ii-V-I)"
    if text[0] in "ABCDEFG":
        return chord_hint(text)
    plain = [head + suffix for head in (*DEGREES, SUBSTITUTE) for suffix in (*SUFFIXES.values(), "6", "m6")]
    applied = [f"{head}/{degree}" for head in ("V7", "subV7", "IIm7") for degree in DEGREES[1:]]
    return suggestion(text, plain + applied)
