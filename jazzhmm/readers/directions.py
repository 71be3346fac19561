"""Words and signs that steer the player: `D.S. al Coda`, `Fine`, `To Coda`, `3x`."""

import re
from typing import Any

from jazzhmm.music.form import Jump

_ORDINALS = {"first": 1, "second": 2, "third": 3}
_NUMBERS = _ORDINALS | {"one": 1, "two": 2, "twice": 2, "bis": 2, "three": 3, "four": 4, "eight": 8}
_CODA = "(?:coda|[𝄌⊕⨁⌖])"

JUMP = rf"""(?ix:
    (?: \b D \.\ ? [CS] \b \.? | \b (?-i:D[CS]) \b \.? | \b da\ capo \b | \b dal\ segno \b )
    (?: \ *al\ * (?: {_CODA} | fine | (?:[1-9](?:st|nd|rd|th|\.)?|first|second|third) \ *end(?:ing)?\.? ) )?
    (?: \ * \(? (?:with|con)\ rep[a-z]*\.? \)? )?
)"""
TIMES = r"""(?ix:
    (?: (?:repeat|play) \ {1,3} )?
    (?: [x×] \ ? \d{1,9} | \d{1,9} \ ? [x×] '?s? | twice | bis
      | (?:\d{1,9}|two|three|four) \ ? (?:times|vezes|veces|volte|fois|mal) )
)"""
_SIGNS = {
    "to_coda": rf"(?i:(?:to|al) {{0,3}}{_CODA})",
    "coda": f"(?i:{_CODA})",
    "segno": r"(?i:segno|[𝄋$§])",
    "fine": "(?i:fine)",
}
DIRECTION = "|".join([JUMP, *_SIGNS.values()])


def number_in(text: str) -> int:
    """The number in `x3`, `twice`, `four bars` or `second ending`."""
    if digits := re.search(r"\d{1,9}", text):
        return int(digits[0])
    return next((_NUMBERS[word] for word in re.findall(r"[a-z]+", text.lower()) if word in _NUMBERS), 1)


def _jump(words: str) -> Jump:
    until = ""
    if "fine" in words:
        until = "Fine"
    elif re.search(_CODA, words):
        until = "Coda"
    ending = re.search(r"\d|first|second|third", words)
    to_segno = bool(re.match(r"d\W*s|dal", words))
    return Jump(to_segno, until, number_in(ending[0]) if ending else 0, repeats="rep" in words)


def direction(text: str) -> dict[str, Any]:
    """The marks that a text puts on its bar. A jump may stand among other words, unless it waits for a cue."""
    text = text[:200].strip(" \t\n()[]<>:!")
    if (jump := re.search(JUMP, text)) and not re.search(r"(?i)\bcue\b", text):
        return {"jump": _jump(jump[0].lower())}
    if re.fullmatch(TIMES, text):
        return {"closes": max(number_in(text), 1)}
    return next(({name: True} for name, sign in _SIGNS.items() if re.fullmatch(rf"{sign}[. 𝄌𝄋]*", text)), {})
