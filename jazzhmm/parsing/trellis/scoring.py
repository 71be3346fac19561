"""The loops between a lattice's scores and the trellis's links. Above a loop stands its numpy twin, if it has one."""

from typing import NamedTuple

import numpy as np

from jazzhmm.arrays import Floats, Integers
from jazzhmm.jit import compiled, compiled_or, inner
from jazzhmm.parsing.lattice import CLOSING, OPENING, Scores
from jazzhmm.parsing.trellis.build import CLOSES, FIRST, MOVE, MOVES, OPENS, SECOND, Rows

# Whether each move opens and closes, as 1 or 0. To multiply by these is quicker than to branch.
_OPENS, _CLOSES = (np.array([1.0 if move & bit else 0.0 for move in range(MOVES)]) for bit in (OPENS, CLOSES))


class Uses(NamedTuple):
    """What tells which of a lattice's scores each link uses."""

    links: Rows  # `Links.rows`
    stops: Integers  # `Links.stops`
    columns: Rows  # (L + 1,) each lexical category's entry in the lattice; any will do for the ends of the tune
    contexts: Integers  # (n - 1,)
    coordination: int  # the column of `Scores.events` for the combinator that coordinates, or -1


@inner
def _leaving(links: Rows, stops: Integers, chord: int) -> tuple[slice, Rows, Rows, Rows]:
    """The links that leave a chord, with the first and the second category and the move of each."""
    own = slice(stops[chord + 2], stops[chord + 1])
    return own, links[FIRST][own], links[SECOND][own], links[MOVE][own]


def _leaving_any(uses: Uses) -> tuple[Integers, Rows, Rows, Rows]:
    """The chord, the two entries and the move of each link that leaves a chord. Those are the first links."""
    links, stops, columns, *_ = uses
    firsts, seconds, moves = links[:, : stops[1]]
    chords = np.repeat(np.arange(len(stops) - 2), stops[1:-1] - stops[2:])[::-1]
    return chords, columns[firsts], columns[seconds], moves


def _score_links_by_arrays(uses: Uses, scores: Scores, link_scores: Floats) -> None:
    entries, events, pairs, coordinations = scores
    chords, firsts, seconds, moves = _leaving_any(uses)
    link_scores[: len(chords)], link_scores[len(chords) :] = entries[chords, firsts], 0

    inside = np.flatnonzero(chords < len(entries) - 1)
    link_scores[inside] += pairs[uses.contexts[chords[inside]], firsts[inside], seconds[inside]]
    opens = np.flatnonzero(moves & OPENS)
    at = chords[opens]
    link_scores[opens] += events[at, OPENING] + coordinations[uses.contexts[at], firsts[opens], seconds[opens]]
    if uses.coordination >= 0:
        link_scores[opens] += events[at, uses.coordination]
    closes = np.flatnonzero(moves & CLOSES)
    link_scores[closes] += events[chords[closes], CLOSING]


@compiled_or(_score_links_by_arrays)
def score_links(uses: Uses, scores: Scores, link_scores: Floats) -> None:
    """Write each link's score, which includes that of the entry that it leaves."""
    links, stops, columns, contexts, coordination = uses
    entries, events, pairs, coordinations = scores
    link_scores[stops[1] :] = 0
    for chord in range(len(entries)):
        own, firsts, seconds, moves = _leaving(links, stops, chord)
        found, alone, has_next = link_scores[own], entries[chord], chord < len(contexts)
        context = contexts[chord] if has_next else 0
        paired, conjoined = pairs[context], coordinations[context]
        opening, closing = events[chord, OPENING], events[chord, CLOSING]
        joining = events[chord, coordination] if coordination >= 0 else 0.0
        for link in range(len(found)):
            first, second, move = columns[firsts[link]], columns[seconds[link]], moves[link]
            score = alone[first] + (paired[first, second] if has_next else 0.0)
            if_opens = score + (opening + conjoined[first, second]) + joining
            found[link] = (if_opens if move & OPENS else score) + (closing if move & CLOSES else 0.0)


@compiled
def count_uses(uses: Uses, posteriors: Floats, counts: Scores) -> None:
    """The transpose of `score_links`: add each link's posterior to the count of every score that it uses."""
    links, stops, columns, contexts, coordination = uses
    entries, events, pairs, coordinations = counts
    for chord in range(len(entries) - 1, -1, -1):
        own, firsts, seconds, moves = _leaving(links, stops, chord)
        shares, alone, has_next = posteriors[own], entries[chord], chord < len(contexts)
        context = contexts[chord] if has_next else 0
        paired, conjoined = pairs[context], coordinations[context]
        opening = closing = 0.0
        for link in range(len(shares)):
            first, second, share = columns[firsts[link]], columns[seconds[link]], shares[link]
            opens, closes = _OPENS[moves[link]], _CLOSES[moves[link]]
            alone[first] += share
            paired[first, second] += has_next * share
            conjoined[first, second] += opens * share
            opening += opens * share
            closing += closes * share
        events[chord, OPENING] += opening
        events[chord, CLOSING] += closing
        if coordination >= 0:
            events[chord, coordination] += opening


def _add_marginals_by_arrays(uses: Uses, posteriors: Floats, marginals: Floats) -> None:
    chords, firsts, _, moves = _leaving_any(uses)
    np.add.at(marginals, (chords, firsts, moves & OPENS), posteriors[: len(chords)])


@compiled_or(_add_marginals_by_arrays)
def add_marginals(uses: Uses, posteriors: Floats, marginals: Floats) -> None:
    """Add each link's posterior at its chord, its first entry, and whether it opens a conjunct."""
    for chord in range(len(marginals)):
        own, firsts, _, moves = _leaving(uses.links, uses.stops, chord)
        shares, found = posteriors[own], marginals[chord]
        for link in range(len(shares)):
            found[uses.columns[firsts[link]], moves[link] & OPENS] += shares[link]
