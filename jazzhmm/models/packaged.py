"""Rebuilds the packaged model: `python -m jazzhmm.models.packaged REFERENCE`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from jazzhmm.ccg.grammar import load_grammar
from jazzhmm.corpora import load_corpus
from jazzhmm.corpora.annotated import AnnotatedTune
from jazzhmm.corpora.gold import gold_analyses
from jazzhmm.models.model import Model, train
from jazzhmm.models.storage import save_model
from jazzhmm.options import Smoothing


def build(reference: Sequence[AnnotatedTune]) -> Model:
    """The HMMs stay those of the original's corpus. The log-linear model also learns from the bundled one."""
    grammar = load_grammar()
    hmms = Model.fit(gold_analyses(reference, grammar), grammar, Smoothing(), None)
    return replace(hmms, weights=train([*reference, *load_corpus("bundled")]).weights)


if __name__ == "__main__":
    save_model(build(load_corpus(*sys.argv[1:2] or ["reference"])), Path(__file__).with_name("jazz.npz"))
