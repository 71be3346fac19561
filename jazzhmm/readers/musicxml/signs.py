"""The marks that a `direction` or a `sound` puts on its measure: jumps, their signs, counts and sections."""

import re
from typing import Any
from xml.etree.ElementTree import Element

from jazzhmm.music.form import Jump
from jazzhmm.readers.directions import direction
from jazzhmm.readers.musicxml.document import text_of

# SMuFL's code points for the signs, as they stand inside words.
_GLYPHS = str.maketrans({"\ue045": "D.S.", "\ue046": "D.C.", "\ue047": "𝄋", "\ue048": "𝄌", "\ue049": "𝄌"})
_SIGNS = {"coda": "𝄌", "segno": "𝄋"}
# The attributes whose value names a sign, with the mark that keeps the name.
_NAMES = {"segno": "segno_name", "dalsegno": "jump_name", "coda": "coda_name", "tocoda": "to_coda_name"}
_NUMBERED_CODA = re.compile(r"(?i)((?:to )?(?:coda|𝄌)) ?(\d|I{1,3})")
_ENDING = re.compile(r"(?i)(?:\d(?:st|nd|rd|th)?[., &]{0,3}){1,9}(?:ending|time)?")


def add_direction(element: Element, marks: dict[str, Any]) -> None:
    """Add what a direction says to its measure's marks. Words and playback attributes both count."""
    found = _from_words(element)
    for sound in element.iter("sound"):
        if sound.get("dacapo") == "yes" or sound.get("dalsegno"):
            jump = found.get("jump", Jump())
            found = {"jump": jump._replace(segno=bool(sound.get("dalsegno")))}
        elif sound.get("tocoda"):
            found = {"to_coda": True}
        found |= named_signs(sound)
        if sound.get("fine"):
            found["fine"] = True
        if sound.get("forward-repeat") == "yes":
            found["opens"] = True
    if "jump" in marks and found.get("jump") == Jump(marks["jump"].segno):  # the words said more
        del found["jump"]
    if "closes" in found:
        found["times"] = found.pop("closes")
    if label := text_of(element, "direction-type/rehearsal"):
        found["section"] = label
    marks |= found


def named_signs(element: Element) -> dict[str, Any]:
    """The marks in the attributes of a `sound` or a `barline` that name a segno or a coda."""
    signs = {sign: True for sign in _SIGNS if element.get(sign)}
    return signs | {mark: element.get(name) for name, mark in _NAMES.items() if element.get(name)}


def _from_words(element: Element) -> dict[str, Any]:
    """The marks in a direction's words and signs. They are tried together first, as `D.S. al 𝄌` starts no coda."""
    texts = []
    for child in element.iterfind("direction-type/*"):
        if child.tag == "words":
            texts.append(child.text or "")
        elif child.tag in _SIGNS:
            texts.append(_SIGNS[child.tag])
    together = " ".join(" ".join(texts).translate(_GLYPHS).split())
    for text in (together, *texts):
        if found := direction(text) or _numbered_coda(text) or _ending(text):
            return found
    return {}


def _ending(text: str) -> dict[str, Any]:
    """The numbers in `1.`, `1, 2.` or `2nd ending`. They may yet turn out to be a verse's or a finger's."""
    if not _ENDING.fullmatch(text.strip()):
        return {}
    return {"ending_in_words": tuple(map(int, re.findall(r"\d", text)))}


def _numbered_coda(text: str) -> dict[str, Any]:
    """The number in `To Coda 2` or `Coda II` is the sign's name."""
    match = _NUMBERED_CODA.fullmatch(text.strip())
    if not match:
        return {}
    mark = "to_coda" if match[1].lower().startswith("to") else "coda"
    return {mark: True, f"{mark}_name": match[2]}
