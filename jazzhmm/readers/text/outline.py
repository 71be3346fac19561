"""A songbook without its music. That is enough to find its tunes and their titles, and is far quicker to parse."""

import re
from functools import lru_cache

from jazzhmm.readers.note_names import SYLLABLES, in_letters
from jazzhmm.readers.symbols import is_chord

_STAND_IN = "| C7 F7 |"
_CELL = re.compile(r'[^,;\t"\n]+')
_WORD = re.compile(r"[^\s|:]+")
_SIGNS = ("%", "/", "1.", "2.")


def outline(text: str, is_table: bool) -> str:
    """The same number of lines. A run of plain rows keeps a stand-in for its first, and for its last if words follow.

    In a table, each cell that holds a plain row has the stand-in.
    """
    if is_table:
        return _CELL.sub(lambda cell: _STAND_IN if _is_plain_row(cell[0]) else cell[0], text)
    lines = text.split("\n")
    is_plain = list(map(_is_plain_row, lines))
    kept = []
    for index, line in enumerate(lines):
        is_first = index == 0 or not is_plain[index - 1]
        has_words_under = index + 1 < len(lines) and not is_plain[index + 1] and bool(lines[index + 1].strip())
        if not is_plain[index]:
            kept.append(line)
        else:
            kept.append(_STAND_IN if is_first or has_words_under else "")
    return "\n".join(kept)


def _is_plain_row(line: str) -> bool:
    """Whether it has only bar lines, chords and their commonest signs, so that it can be nothing but a row."""
    words = [word for word in _WORD.findall(line) if word not in _SIGNS]
    return "|" in line and len(words) > 1 and all(map(_is_named_by_its_letter, words))


@lru_cache(maxsize=4096)
def _is_named_by_its_letter(word: str) -> bool:
    return "A" <= word[0] <= "G" and is_chord(word) and not in_letters(word, SYLLABLES)
