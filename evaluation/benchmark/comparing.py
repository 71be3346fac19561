"""The loop of editing a grammar and comparing it with the packaged one, against the time to import pomegranate."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

import jazzhmm
from jazzhmm.corpora.reference import fetch_reference
from jazzhmm.evaluation.benchmark.timing import command, process

TARGET = "4"

# Each replaces the first match of a pattern in the packaged grammar, and changes what `best` learns.
NO_TRITONE = r"^entry Dom-tritone .*\n( .*\n)*", ""
WIDER_CLASS = r"^(entry Ton-III +on )", r"\1maj, "


def rows(corpus: str, folder: Path) -> Iterator[Sequence[str]]:
    """It has no header. The runs share a cache of their own in `folder`, which starts empty."""
    grammar = folder / "mine.ccg"
    if corpus == "reference":  # or it would be downloaded again, into the empty cache
        corpus = str(fetch_reference())
    comparing = "evaluate", "--corpus", corpus, "--grammar", str(grammar), "--against", "packaged", "--system", "best"
    command("evaluate", "--corpus", corpus, "--system", "best", "--epochs", "1", "--no-cache")  # compiles the loops
    pomegranate = process("-c", "import pomegranate.hmm", runs=3).seconds
    against = f"`import pomegranate.hmm`, {pomegranate:.2f} s"
    for what, edit, target in (
        ("`evaluate --against`, the first time", NO_TRITONE, ""),
        ("the same edit again", NO_TRITONE, TARGET),
        ("a new edit", WIDER_CLASS, TARGET),
    ):
        grammar.write_text(edited(*edit), "utf-8")
        with patch.dict(os.environ, JAZZHMM_CACHE=str(folder / "comparing")):
            cost = command(*comparing)
        yield what, str(cost), against, f"{cost.seconds / pomegranate:.1f}", target


def edited(pattern: str, replacement: str) -> str:
    text, count = re.subn(pattern, replacement, jazzhmm.load_grammar().text, count=1, flags=re.M)
    if not count:
        raise jazzhmm.JazzError(f"the packaged grammar has nothing that matches {pattern}")
    return text
