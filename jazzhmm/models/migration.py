"""Bringing the arrays of an older model file up to today's format.

What stands here is what an old release took for granted, so it never changes.
"""

from importlib.resources import files

import numpy as np

from jazzhmm.errors import ModelError
from jazzhmm.models.archive import Archive
from jazzhmm.version import MODEL_FORMAT

_QUALITIES_1 = """maj major maj; maj7 major maj7; min minor min; min7 minor min7; minmaj7 minor min;
    dom7 dominant dom7; 7b5 dominant dom7; halfdim7 half-diminished halfdim7; dim diminished dim; dim7 diminished dim;
    aug dominant aug; aug7 dominant aug; augmaj7 major maj7; sus dominant sus; sus7 dominant sus; power major maj"""
_FACTS_1 = """part 3; place 4; degree 12; mode 2; top 13; start 7; end 7; step 1; type 9; kind 5; length 7;
    step-1 13; type-1 10; kind-1 6; length-1 8; step+1 13; type+1 10; kind+1 6; length+1 8;
    step+2 13; type+2 10; kind+2 6; length+2 8"""
_PLAIN_1 = """part; part degree; part step+1; place kind; top kind; type; step+1; step-1; type+1; type-1;
    type step+1; type step-1; step+1 type+1; step-1 type-1; kind step+1 kind+1; kind step-1 kind-1;
    step+1 step+2; step+2 kind+2; step-1 step+1; degree mode; degree mode kind; degree step+1;
    length; length kind; start; start kind; end; start length; length length+1; length length-1; kind length start"""
_IMPLIED_1 = "degree mode; step+1 kind+1; step-1; top"


def migrated(arrays: Archive) -> Archive:
    version = arrays.number("format_version")
    if not 1 <= version <= MODEL_FORMAT:
        raise ModelError(f"its format version is {version}, and this jazzhmm reads 1 to {MODEL_FORMAT}")
    return _from_version_1(arrays) if version == 1 else arrays


def _from_version_1(arrays: Archive) -> Archive:
    """It did not name its qualities, facts or templates, and left its grammar empty if that was the packaged one."""
    lists = {"qualities": _QUALITIES_1, "best_facts": _FACTS_1, "best_plain": _PLAIN_1, "best_implied": _IMPLIED_1}
    added = {name: np.array("\n".join(item.strip() for item in text.split(";"))) for name, text in lists.items()}
    added["combinators"] = np.array("")
    added["grammar_is_packaged"] = np.array(0 if arrays.text("grammar") else 1)
    if not arrays.text("grammar"):
        added["grammar"] = np.array(files("jazzhmm.models").joinpath("lexicon-1.ccg").read_text("utf-8"))
    return Archive(arrays | added)
