import copy
import json
import pickle
from dataclasses import replace

import pytest
from support import closed, transposed

import jazzhmm
from jazzhmm.ccg.grammar import parse_grammar
from jazzhmm.corpora.gold import gold_analyses
from jazzhmm.corpora.rewriting import Rewritten
from jazzhmm.music.chords import NO_CHORD
from jazzhmm.music.space import pitch_at
from jazzhmm.options import SYSTEMS, ParserOptions
from jazzhmm.readers import as_chart, read_each


def column(analysis, name):
    return [chord[name] for chord in analysis.to_dict()["chords"]]


def test_the_json_of_a_cadence():
    found = jazzhmm.analyse("Dm9 G7/B | Cmaj7").to_dict()
    key = {"tonic": 0, "mode": "major"}
    assert 0.9 < found.pop("probability") <= min(chord.pop("confidence") for chord in found["chords"]) < 1
    assert min(chord.pop("certainty") for chord in found["chords"]) > 0.9
    sure = {"pivot": None, "doubtful": False, "others": []}
    assert found.pop("chords")[:2] == [
        {"symbol": "Dm9", "root": 2, "bass": None, "quality": "min7", "extensions": ["9"], "bar": 1, "beat": 1,
         "duration": 2, "category": "Dom", "function": "D", "resolves_to": 1, "numeral": "IIm7", "key": key,
         "role": "subdominant function: the II of the II-V, resolves to G7/B in bar 1", "device": "diatonic",
         "scale": "D Dorian", "scale_notes": [2, 4, 5, 7, 9, 11, 0], "target": 1, **sure},
        {"symbol": "G7/B", "root": 7, "bass": 11, "quality": "dom7", "extensions": [], "bar": 1, "beat": 3,
         "duration": 2, "category": "Dom", "function": "D", "resolves_to": 2, "numeral": "V7", "key": key,
         "role": "dominant, with its third in the bass, resolves to Cmaj7 in bar 2", "device": "dominant",
         "scale": "G Mixolydian", "scale_notes": [7, 9, 11, 0, 2, 4, 5], "target": 2, **sure},
    ]  # fmt: skip
    assert found.pop("path") == [{"x": 2 - i, "y": 0, "function": "DDT"[i], "chord": i} for i in range(3)]
    assert found == {
        "format_version": 1, "title": "", "beats_per_bar": 4, "system": "best", "source": "parser", "warnings": [],
        "key": key, "key_name": "C major", "key_areas": [{"start": 0, "stop": 3, "key": key, "name": "C major"}],
        "second_key": None, "implied_target": None,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("chords", "entries", "targets"),
    [
        ("C", "Ton", [None]),
        ("Dm7 Db7 Cmaj7", "Dom Dom-tritone Ton", [1, 2, None]),
        ("Cmaj7 C#dim7 Dm7 G7 C", "Ton Dim-bII Dom Dom Ton", [None, 2, 3, 4, None]),
        ("Dm7 G7 G7 Cmaj7 C6", "Dom Dom-Rep Dom Ton-Rep Ton", [1, 3, 3, None, None]),
        ("Dm7 G7 Em7 A7 Dm7 G7 C", "Dom Dom Dom Dom Dom Dom Ton", [1, 6, 3, 4, 5, 6, None]),
        ("Dm7 G7", "Dom Dom", [1, None]),
        ("Dm7 G7 | Dm7 G7", "Dom Dom Dom Dom", [1, None, 3, None]),
        ("Cmaj7 Am7 | Dm7 G7", "Ton Dom Dom Dom", [None, 2, 3, 0]),
        ("N.C. | Cmaj7 | Dm7 Db7", "None Ton Dom Dom-tritone", [None, None, 3, 1]),
        ("Dm7 | G7 | Cmaj7 | A7", "Dom Dom Ton Dom", [1, 2, None, 0]),
        ("Cmaj7/G | Dm7/G | G7 G7b9 | Cmaj7/G", "Ton Dom-Rep Dom-Rep Dom Ton", [None, 4, 4, 4, None]),
        ("Dm7 | % | N.C. | Dm7 | G7 | C", "Dom-Rep Dom-Rep None Dom Dom Ton", [4, 4, None, 4, 5, None]),
    ],
)
@pytest.mark.parametrize("system", ["best", "backoff"])
def test_textbook_progressions(chords, entries, targets, system):
    analysis = jazzhmm.analyse(chords, system)
    assert ([*map(str, column(analysis, "category"))], column(analysis, "resolves_to")) == (entries.split(), targets)


@pytest.mark.parametrize("system", ["best", "backoff"])
def test_an_open_cadence_is_built_back_from_a_target_that_is_no_point(system):
    analysis = jazzhmm.analyse("Dm7 G7", system)
    assert analysis.path == ((2, 0, "D", 0), (1, 0, "D", 1))
    assert str(analysis.derivation.meaning) == "[leftonto@0(leftonto@1(C?))]"


@pytest.mark.parametrize("system", ["best", "backoff"])
def test_a_modal_vamp_rests_on_its_tonic(system):
    functions = column(jazzhmm.analyse("Dm7 " * 16 + "Ebm7 " * 8 + "Dm7 " * 8, system), "function")
    assert functions[:16] + functions[24:] == ["T"] * 24


def test_halving_chords_and_adding_silence_change_nothing_for_best(bundled):
    def described(chords, durations, chart):
        analysis = jazzhmm.analyse(replace(chart, chords=tuple(chords), durations=tuple(durations)))
        return [point[:3] for point in analysis.path], analysis.explanation.key

    whole = [tune.chart for tune in bundled[40:100] if sum(tune.chart.durations) % (4 * tune.chart.beats_per_bar) == 0]
    for chart in [*whole, as_chart("Am F C G"), as_chart("Dm7 G7 Em7 A7")]:
        chords, durations, bar = chart.chords, chart.durations, chart.beats_per_bar
        plain = described(chords, durations, chart)
        assert described([NO_CHORD, *chords], [bar, *durations], chart) == plain, chart.title
        assert described([*chords, NO_CHORD], [*durations, bar], chart) == plain, chart.title
        if not any(c.quality in ("dom7", "sus7") and d >= 2 * bar for c, d in zip(chords, durations, strict=True)):
            assert (
                described([c for c in chords for _ in "12"], [d / 2 for d in durations for _ in "12"], chart) == plain
            )


@pytest.mark.parametrize("system", ["parser", "grammarless"])
def test_restating_chords_changes_nothing_for_the_hmms(bundled, grammar, system):
    for tune in gold_analyses(bundled[:40], grammar):
        held, restated = (jazzhmm.analyse(c, system).path for c in (tune.chart, Rewritten.of(tune).bar_by_bar().chart))
        assert [point[:3] for point in restated] == [point[:3] for point in held]


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_no_chord_takes_no_entry_and_no_point_but_keeps_its_time(system):
    analysis = jazzhmm.analyse("N.C. | Dm7 | N.C. | G7 | C", system)
    assert [point.chord for point in analysis.path] == [1, 3, 4]
    assert column(analysis, "function") == [None, "D", None, "D", "T"]
    assert column(analysis, "bar") == [1, 2, 3, 4, 5]
    if system != "grammarless":
        assert column(analysis, "resolves_to") == [None, 3, None, 4, None]


def test_backoff_takes_the_grammarless_path_only_where_the_parser_fails():
    best, parser, grammarless, backoff = (
        jazzhmm.analyse("Dm7 G7 Cdim7", system, grammar=parse_grammar(closed())) for system in SYSTEMS
    )
    assert (best.source, best.path, best.warnings) == ("grammarless", grammarless.path, backoff.warnings)
    assert (parser.source, parser.path, column(parser, "function")) == ("none", (), [None] * 3)
    assert (backoff.source, backoff.path) == ("grammarless", grammarless.path)
    assert column(backoff, "resolves_to") == column(backoff, "category") == [None] * 3
    assert backoff.warnings == ("no full parse: the grammar has no reading",)


@pytest.mark.parametrize("system", SYSTEMS)
def test_transposing_changes_nothing_but_pitch(bundled, system):
    def relative(analysis, semitones):
        x0, y0, *_ = analysis.path[0]
        path = [(p.x - x0, p.y - y0, (pitch_at(p.x, p.y) - semitones) % 12, *p[2:]) for p in analysis.path]
        return path, column(analysis, "category"), column(analysis, "resolves_to")

    for number, tune in enumerate(bundled[:40]):
        semitones = 1 + number % 11
        moved = jazzhmm.analyse(transposed(tune.chart, semitones), system)
        assert relative(moved, semitones) == relative(jazzhmm.analyse(tune.chart, system), 0), tune.chart.title


def test_a_long_analysis_can_be_copied_and_sent_to_another_process():
    analysis = jazzhmm.analyse("Dm7 G7 C A7 " * 500 + "D")
    for twin in (copy.deepcopy(analysis), pickle.loads(pickle.dumps(analysis))):
        assert twin.to_dict() == analysis.to_dict()
        assert repr(twin.derivation) == repr(analysis.derivation)


def test_a_list_of_symbols_is_a_tune(model):
    assert jazzhmm.analyse(["Dm7", "G7", "C"]) == jazzhmm.analyse("Dm7 G7 C")
    with pytest.raises(TypeError, match="a list of tunes"):
        model.supertagger.viterbi_batch("CFG")


def test_an_analysis_reads_back_as_its_chart(bundled):
    analysis = jazzhmm.analyse(bundled[0].chart)
    assert read_each(json.dumps(analysis.to_dict())) == [bundled[0].chart]


@pytest.mark.parametrize(
    "settings", [{"floor": 2}, {"ratio": 1}, {"ratio": float("nan")}, {"beam": -1}, {"width": 0}, {"scoring": "x"}]
)
def test_a_wrong_option_is_named(settings):
    with pytest.raises(jazzhmm.JazzError, match=next(iter(settings))):
        ParserOptions(**settings)


def test_a_wrong_system_is_named():
    with pytest.raises(jazzhmm.JazzError, match="no system 'oracle'"):
        jazzhmm.analyse("C", "oracle")
