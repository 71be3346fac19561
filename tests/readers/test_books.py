"""Finding one tune among many does not read the others."""

import json
from dataclasses import replace

import pytest

from jazzhmm.errors import ChartError
from jazzhmm.evaluation.benchmark import inputs
from jazzhmm.readers import read_each
from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.formats import find_tunes
from jazzhmm.readers.text import syntax
from jazzhmm.readers.text.outline import outline

ROW = "| Dm7 G7 | Cmaj7 |"


@pytest.fixture(scope="module")
def charts():
    return [replace(chart, title=f"Blue {chart.title}") for chart in inputs.spliced(90, 48)]


def watch(monkeypatch, owner, name):
    """The first argument of each call from now on."""
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args, **more: calls.append(args[0]) or original(*args, **more))
    return calls


@pytest.mark.parametrize("name", inputs.BOOKS)
def test_only_the_tune_that_is_picked_is_parsed(name, charts, monkeypatch):
    ending, spell = inputs.BOOKS[name]
    text = spell(charts)
    built, rows, objects = (
        watch(monkeypatch, *place) for place in ((ChartBuilder, "chart"), (syntax, "_parsed"), (json, "loads"))
    )
    tunes = list(find_tunes(text, f"book.{ending}"))
    assert [tune.title for tune in tunes] == [chart.title for chart in charts]
    assert not built
    assert not [each for each in objects if "symbol" in each]
    assert sum(row.count("|") > 2 for row in rows) < 2 * len(charts)  # of six rows a tune: just the file's opening
    (alone,) = read_each(spell([charts[70]]), f"alone.{ending}")
    assert tunes[70].read().chords == alone.chords


@pytest.mark.parametrize("title", ["Do Re Mi", "I IV V", "1 2 3"])
def test_a_stated_title_may_look_like_chords(title):
    (chart,) = read_each(f"Title: {title}\n{ROW}\n{ROW}")
    assert (chart.title, len(chart.chords), chart.warnings) == (title, 6, ())


def test_an_outline_keeps_all_but_plain_rows():
    lines = ["Misty", ROW, ROW, ROW, "la la", "| Do | Do7 |", "| C | F | slowly", ROW, ROW, ""]
    kept = ["Misty", "| C7 F7 |", "", "| C7 F7 |", *lines[4:7], "| C7 F7 |", "", ""]
    assert outline("\n".join(lines), is_table=False).split("\n") == kept
    assert outline(f'Misty,Eb,"{ROW}"', is_table=True) == 'Misty,Eb,"| C7 F7 |"'


@pytest.mark.parametrize("form", ["[{},\n{}]", "{}\n{}"])
@pytest.mark.parametrize(
    ("fields", "title"),
    [
        ('"Title": " Solar "', "Solar"),
        ('"title": "Old", "title": "New", "TITLE": null', "New"),
        ('"title": 1919', "1919"),
        ('"about": {"title": "Not this"}', ""),
        ('"title": "Lenient", "tempo": NaN', "Lenient"),
    ],
)
def test_a_skimmed_title_is_the_one_that_is_read(form, fields, title):
    item = f'{{"chords": [{{"symbol": "C"}}], {fields}}}'
    assert [(tune.title, tune.read().title) for tune in find_tunes(form.format(item, item))] == [(title, title)] * 2


def test_an_item_that_is_no_object_fails_alone():
    chart, error = read_each('[{"chords": [{"symbol": "C"}]}, 7]', "a.json")
    assert (len(chart.chords), type(error), str(error)[:15]) == (1, ChartError, "a.json, tune 2:")
