"""Search agrees with a plain scan of the analyses, which tries every way to match."""

from functools import cache
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, random_chart

import jazzhmm
from jazzhmm.music.key import KEYS
from jazzhmm.music.pitch import NOTE_NAMES

SEVENTH = {"dom7", "7b5", "aug7", "sus7"}
MAJOR = {"maj", "maj7", "augmaj7", "power", "aug", "sus", *SEVENTH}
MINOR = {"min", "min7", "minmaj7", "halfdim7", "dim"}
SUFFIXES = {"": MAJOR, "7": SEVENTH, "m": MINOR, "m7": {"min7"}, "maj7": {"maj7"}}
NUMERALS = {
    "I": (0, MAJOR), "Imaj7": (0, {"maj7"}), "i": (0, MINOR), "ii": (2, MINOR), "II": (2, MAJOR | MINOR),
    "IIm7": (2, {"min7"}), "IV": (5, MAJOR), "V": (7, MAJOR), "V7": (7, SEVENTH), "VI7": (9, SEVENTH),
    "V7/II": (9, SEVENTH), "bVII7": (10, SEVENTH),
}  # fmt: skip
CHORDS = {NOTE_NAMES[root] + end: (root, SUFFIXES[end]) for root in (0, 2, 7) for end in SUFFIXES}


@cache
def tunes():
    charts = [*jazzhmm.read(ROOT / "examples" / "standards.txt"), *map(random_chart, range(25))]
    analyses = [jazzhmm.analyse(chart, pieces=True) for chart in charts]
    return analyses, jazzhmm.Library(analyses)


def changes(analysis):
    """The indices of each chord with those that hold it."""

    def identity(index):
        record = analysis.chords[index]
        bass = record.chord.root if record.chord.bass is None else record.chord.bass
        return record.key, record.numeral, record.device, bass

    return [list(group) for _, group in groupby(analysis.chart.sounding, identity)]


def scan(analysis, words, table):
    groups = changes(analysis)

    def fits(word, place, tonic):
        if not 0 <= place < len(groups):
            return False
        record, chord = analysis.chords[groups[place][0]], analysis.heard.chords[groups[place][0]]
        if table is NUMERALS and record.key.tonic != tonic:
            return False
        if word in "?*":
            return True
        if word == "I" and record.numeral.startswith("V") and record.numeral.endswith("/IV"):
            return False
        if word == "V7/II" and not (record.numeral.startswith("V") and record.numeral.endswith("/II")):
            return False
        return chord.root == (tonic + table[word][0]) % 12 and chord.quality in table[word][1]

    def stops(words, place, tonic):
        if not words:
            yield place
            return
        word, most = words[0], 0
        while fits(word, place + most, tonic):
            most += 1
        if word in "?*":
            lengths = range(min(most, 4) + 1) if word == "*" else range(1, min(most, 1) + 1)
        else:
            lengths = range(1, most + 1)[-1:] if len(words) == 1 else range(1, most + 1)
        for length in lengths:
            yield from stops(words[1:], place + length, tonic)

    for place, group in enumerate(groups):
        tonics = [tonic for tonic in range(12) if words[0] == "?" or not fits(words[0], place - 1, tonic)]
        if found := [stop for tonic in tonics for stop in stops(words, place, tonic)]:
            yield group[0], groups[min(found) - 1][-1] + 1


def progressions(table):
    def is_plain(words):
        repeats = any(a == b and a in table for a, b in zip(words, words[1:], strict=False))  # noqa: RUF007
        return "*" not in (words[0], words[-1]) and not repeats and any(word in table for word in words)

    words = st.lists(st.sampled_from(list(table)) | st.sampled_from("?*"), min_size=1, max_size=5)
    return st.tuples(words.filter(is_plain), st.just(table))


def places(hits):
    return {hit.number: [(match.start, match.stop) for match in hit.matches] for hit in hits}


@pytest.mark.slow
@settings(max_examples=200)
@given(progressions(NUMERALS) | progressions(CHORDS))
def test_a_progression(query):
    (words, table), (analyses, library) = query, tunes()
    scanned = {number: list(scan(analysis, words, table)) for number, analysis in enumerate(analyses)}
    assert places(library.search(" ".join(words))) == {number: found for number, found in scanned.items() if found}


def test_every_device_and_key(grammar):
    analyses, library = tunes()
    for device in {rule.device for rule in grammar.names.rules}:
        scanned = {}
        for number, analysis in enumerate(analyses):
            for group in changes(analysis):
                if analysis.chords[group[0]].device == device:
                    scanned.setdefault(number, []).append((group[0], group[-1] + 1))
        assert places(library.search(device=device)) == scanned
    for key in KEYS:
        scanned = [number for number, analysis in enumerate(analyses) if analysis.explanation.key == key]
        assert [hit.number for hit in library.search(key=key)] == scanned


def test_a_match_has_the_bars_in_which_it_sounds():
    analyses, library = tunes()
    for hit in library.search("?"):
        chart = analyses[hit.number].chart
        for start, stop, (first, last) in hit.matches:
            assert first == analyses[hit.number].chords[start].bar
            so_far = jazzhmm.Chart(
                chart.chords[:stop], chart.durations[:stop], "", chart.beats_per_bar, chart.meters, chart.start
            )
            assert last == so_far.length_in_bars()
