import json

import pytest

import jazzhmm
from jazzhmm.music.key import Key
from jazzhmm.readers import as_chart, read_each

DEMO = {"title": "Demo", "beats_per_bar": 3, "chords": [{"symbol": "Dm7", "duration": 1.5}, {"symbol": "G7"}]}


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("a.json", json.dumps(DEMO), 1),
        ("a.json", json.dumps([DEMO, DEMO], indent=2), 2),
        ("a.jsonl", f"{json.dumps(DEMO)}\n\n{json.dumps(DEMO)}\n", 2),
        ("a.jsonl", json.dumps([DEMO, DEMO], indent=2), 2),
        ("a.json", json.dumps(DEMO).replace("[{", "[\n{").replace(", {", ",\n{"), 1),
        ("a.txt", json.dumps(DEMO, indent=2), 1),
        ("a", f"{json.dumps(DEMO)}\n{json.dumps(DEMO)}", 2),
        ("A.JSON", json.dumps(DEMO).replace("duration", "Duration").replace("1.5", '"1.5"'), 1),
    ],
)
def test_json_is_found_by_ending_or_content(tmp_path, name, text, count):
    (tmp_path / name).write_text(text)
    charts = jazzhmm.read(tmp_path / name)
    assert [(c.title, c.durations, list(c.positions())) for c in charts] == [
        ("Demo", (1.5, 3), [(1, 1), (1, 2.5)])
    ] * count


@pytest.mark.parametrize(
    ("chart", "message"),
    [
        (7, "tune 2: a chart is an object"),
        ({"chords": []}, "no chords"),
        ({"title": "Bad", "chords": [{"symbol": "C"}, {"symbol": "Q"}]}, "tune 2, 'Bad': chord 2: 'Q' is not"),
        ({"chords": ["C"]}, 'chord 1: a chord is an object with a "symbol"'),
        ({"chords": [{"symbol": "C", "duration": 0}]}, '"duration" must be a number'),
        ({"chords": [{"symbol": "C", "duration": float("nan")}]}, '"duration" must be a number'),
        ({"chords": [{"symbol": "C"}], "beats_per_bar": 2.5}, "whole number"),
        ({"chords": [{"symbol": "C"}, {"symbol": "F", "duration": True}]}, 'chord 2: "duration" must be a number'),
        ({"chords": [{"symbol": "C", "duration": 100_001}]}, "from 0.001 to 100,000, not 100001"),
        ({"chords": [{"symbol": 7}]}, 'chord 1: a chord is an object with a "symbol"'),
        ({"chords": [{"symbol": "C", "bar": 1}, {"symbol": "F", "bar": "x"}]}, 'chord 2: "bar" must be a whole number'),
        ({"chords": "C G"}, 'a chart is an object with a list of "chords"'),
        ({"chords": [{"symbol": "C"}], "title": ["A"]}, '"title" must be text'),
        ({"chords": [{"symbol": "C"}], "start": -1}, '"start" must be a number from 0'),
        ({"chords": [{"symbol": "C"}], "key_signature": -8}, '"key_signature" must be a whole number from -7'),
        ({"chords": [{"symbol": "C"}], "meters": [3]}, '"meters" is a list such as'),
        ({"chords": [{"symbol": "C"}], "meters": [{"bar": 1, "beats": 3}]}, '"bar" must be a whole number from 2'),
        ({"chords": [{"symbol": "C"}] * 20_001}, "limit of 20,000 chords"),
        ({"chords": [{"symbol": "C", "durations": 2}]}, "no field 'durations' (did you mean \"duration\"?)"),
        ({"chords": [{"symbol": "C", "beats": 2}]}, 'did you mean "duration"'),
        ({"chords": [{"symbol": "C"}], "durations": [2]}, 'each chord has its own "duration"'),
        ({"chords": [{"symbol": "C"}], "time_signature": "3/4"}, 'did you mean "beats_per_bar"'),
        ({"chords": [{"symbol": "C"}], "key": "Q"}, "is not a key"),
        ({"chords": [{"symbol": "C"}], "format_version": 99}, "needs a newer jazzhmm"),
    ],
)
def test_a_broken_tune_is_named_and_the_others_are_read(chart, message):
    first, broken, last = read_each(json.dumps([DEMO, chart, DEMO]), "a.json")
    assert first.title == last.title == "Demo"
    assert message in str(broken)


def test_a_broken_line_does_not_stop_the_others():
    first, broken = read_each(json.dumps(DEMO) + '\n{"chords": [', "a.jsonl")
    assert first.title == "Demo"
    assert "a.jsonl, line 2: not valid JSON" in str(broken)


def test_numbers_may_be_text_and_fields_of_no_use_are_ignored():
    chords = [{"symbol": "C", "duration": ".5", "written": 1, "seconds": [0, "x"], "bar": "A"}, {"symbol": "F"}]
    chart = as_chart(json.dumps({"title": 26, "beatsPerBar": "3", "key_signature": "Bb", "chords": chords}))
    assert (chart.title, chart.durations, chart.signature, chart.seconds) == ("26", (0.5, 3), None, ())
    assert chart.chords[0].written == ""


def test_deep_nesting_is_refused():
    assert "nested too deeply" in str(read_each("[" * 100_000, "a.json")[0])


@pytest.mark.parametrize(
    "text",
    ["Key: Gm\n| / / / H7 | 3/4 Em | 4/4 G |", "KeySig = Bb\nCm7 F7", "0.0 1.5 C:min7\n1.5 2.25 N"],
)
def test_a_chart_reads_back_whole(text):
    chart = as_chart(text)
    (back,) = read_each(json.dumps(jazzhmm.analyse(chart).to_dict()))
    assert (back, [chord.written for chord in back.chords]) == (chart, [chord.written for chord in chart.chords])


def test_a_key_is_declared_by_a_chart_but_only_found_by_an_analysis():
    keys = [{"key": "Gm"}, {"key": {"tonic": 7, "mode": "minor"}}, {"key": {"tonic": 7}, "system": "best"}]
    charts = read_each(json.dumps([DEMO | {"composer": "Nobody"} | fields for fields in keys]))
    assert [chart.key for chart in charts] == [Key(7, "minor"), Key(7, "minor"), None]


@pytest.mark.parametrize("version", [1, "1", None])
def test_the_format_version_may_be_text_or_null_like_any_number(version):
    chart = as_chart(json.dumps({"format_version": version, "chords": [{"symbol": "C"}]}))
    assert [chord.symbol for chord in chart.chords] == ["C"]
