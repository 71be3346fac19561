"""The chords that may stand for those of a progression."""

from jazzhmm.library.progression import DIMINISHED, MAJORS, MINORS, SEVENTHS, Progression, Shape, Word
from jazzhmm.music.qualities import TWOS

_FOURTH = 5  # semitones up from a II to its V, and from a V to its I

# Each root is in semitones above that of the chord which is replaced. The examples are for Dm7 G7 C.
_FOR_A_DOMINANT = (
    Shape(0, SEVENTHS),  # G7 with any tensions and under any name
    Shape(6, SEVENTHS),  # Db7
    Shape(3, SEVENTHS, device="backdoor"),  # Bb7
    *(Shape(root, DIMINISHED) for root in (4, 7, 10, 1)),  # Bdim7 and its inversions
)
_FOR_A_TWO = (Shape(0, TWOS), Shape(6, TWOS), Shape(3, TWOS))  # Dm7b5, Abm7 and Fm7
_FOR_A_RESOLUTION = (Shape(0, MAJORS), Shape(4, frozenset({"min", "min7"})))  # C6 and Em7

_NO_WORD = Word("")


def with_substitutes(progression: Progression) -> Progression:
    """Each dominant, the II before it and the major chord that it resolves to also find what may replace them."""
    padded = (_NO_WORD, *progression.words, _NO_WORD)
    return Progression(tuple(map(_widened, padded, padded[1:], padded[2:])))


def _widened(before: Word, word: Word, after: Word) -> Word:
    if not word.shapes:
        return word
    root, qualities = word.shapes[0].root, word.shapes[0].qualities
    substitutes: tuple[Shape, ...] = ()
    if word.is_dominant:
        substitutes = _FOR_A_DOMINANT
    elif qualities & MINORS and _is_dominant_on(after, root + _FOURTH):
        substitutes = _FOR_A_TWO
    elif qualities & MAJORS and _is_dominant_on(before, root - _FOURTH):
        substitutes = _FOR_A_RESOLUTION
    moved = tuple(shape._replace(root=(root + shape.root) % 12) for shape in substitutes)
    return word._replace(shapes=word.shapes + moved)


def _is_dominant_on(word: Word, root: int) -> bool:
    return word.is_dominant and word.shapes[0].root == root % 12
