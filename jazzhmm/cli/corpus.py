"""`jazzhmm corpus`"""

import sys
from collections.abc import Sequence

import click

import jazzhmm
import jazzhmm.cli.flags as flags
from jazzhmm.cli.console import INCOMPLETE, emit
from jazzhmm.errors import counted
from jazzhmm.files import expanded
from jazzhmm.writers.terminal import printable


@click.group()
def corpus() -> None:
    """Check annotated tunes. `analyse --format corpus` drafts them."""


@corpus.command()
@click.argument("corpora", metavar="(FILE|reference|bundled)...", nargs=-1, required=True)
@flags.grammar
def check(corpora: Sequence[str], grammar: str | None) -> None:
    """Name every tune that cannot be read or does not derive.

    The exit status is 1 if there is one.
    """
    from jazzhmm.corpora import corpus_texts
    from jazzhmm.corpora.validation import check_corpus

    loaded = jazzhmm.load_grammar(grammar)
    names = [found for name in corpora for found in expanded(name)]
    texts = [part for name in names for part in corpus_texts(name).items()]
    results = [result for source, text in texts for result in check_corpus(text, source, loaded)]
    faults = [result.message for result in results if result]
    total = f"{len(results) - len(faults):,} of {counted(len(results), 'tune')} derived under {loaded.source}"
    emit((f"{printable(line)}\n" for line in (*faults, total)), None)
    sys.exit(INCOMPLETE if faults else 0)
