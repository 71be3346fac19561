"""Ranking the originals of contrafacts."""

import json

import pytest
from click.testing import CliRunner

import jazzhmm
from jazzhmm.evaluation.contrafacts import Pair, halves, main, ranks, read_pairs, summary

TUNES = [
    ("Old", "Cmaj7 E7 Am7 D7 Dm7 G7 Cmaj7 Cmaj7"),
    ("New", "Fmaj7 A7 Dm7 G7 Gm7 Gb7 Fmaj7 Fmaj7"),
    ("Newer", "Fmaj7 A7 Dm7 G7 Gm7 Gb7 Fmaj7 Fmaj7"),
    ("Blues", "C7 F7 C7 C7 F7 F7 C7 C7 G7 F7 C7 C7"),
    ("Twin", "Cm6 Abmaj7"),
    ("Twin", "Cm6 Dbmaj7"),
]


@pytest.fixture
def corpus(tmp_path):
    charts = [{"title": title, "chords": [{"symbol": each} for each in text.split()]} for title, text in TUNES]
    path = tmp_path / "charts.json"
    path.write_text(json.dumps(charts))
    return path


def run(corpus, text, *options):
    path = corpus.with_name("pairs.tsv")
    path.write_text(text)
    return CliRunner().invoke(main, [str(path), str(corpus), *options], catch_exceptions=False)


def test_only_the_originals_own_contrafacts_are_left_out(corpus):
    charts = jazzhmm.read(corpus)
    new, newer = Pair("New", "Old"), Pair("Newer", "Old")
    assert ranks([new], charts) == {new: 2}
    assert ranks([new, newer], charts) == {new: 1, newer: 1}


def test_a_tie_counts_against_the_original(corpus):
    assert list(ranks([Pair("Old", "New")], jazzhmm.read(corpus)).values()) == [2]


def test_no_original_is_in_both_halves():
    pairs = [Pair(str(number), str(number % 6)) for number in range(20)]
    first, second = halves(pairs)
    assert sorted(first + second) == sorted(pairs)
    assert [len({pair.original for pair in half}) for half in (first, second)] == [3, 3]


def test_the_command(corpus):
    lines = run(corpus, "original\tcontrafact\nOld\tNew\n", "--each").stdout.splitlines()
    assert lines[0].split() == ["New", "Old", "2"]
    assert lines[-1].split() == ["all", "1", "0.500", "0", "1", "2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no pairs of titles"),
        ("contrafact,original\nNew,Old\n", "line 2: no title in the column contrafact or original"),
        ("contrafact\toriginal\nNew\tOld\nNewer\n", "line 3: no title"),
        ("contrafact\toriginal\nNew\tOlde\n", "no chart has the title 'Olde' (did you mean Old?)"),
        ("contrafact\toriginal\nNew\tTwin\n", "2 charts have the title 'Twin'"),
    ],
)
def test_a_wrong_table(corpus, text, message):
    result = run(corpus, text)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.slow
def test_the_contrafacts_among_the_standards(data):
    ranked = ranks(read_pairs(data / "contrafacts.tsv"), jazzhmm.read(data / "charts/ireal/jazz1460.txt"))
    _, number, mean_reciprocal_rank, *_ = summary(ranked)[-1]
    assert number == "76"
    assert float(mean_reciprocal_rank) >= 0.65
