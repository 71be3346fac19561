import pytest
from click.testing import CliRunner
from support import tune

import jazzhmm
from jazzhmm.corpora.columns import write_columns
from jazzhmm.corpora.gold import gold_analyses
from jazzhmm.corpora.rewriting import cut, turned_around
from jazzhmm.evaluation import study
from jazzhmm.evaluation.benchmark import inputs
from jazzhmm.files import INPUT_FORMATS
from jazzhmm.options import LEVERS


def test_only_the_shared_chords_are_scored(grammar):
    (gold,) = gold_analyses([tune("C | Dm7 | G7 | C", "Ton | Dom | Dom | Ton")], grammar)
    for version, points in ((turned_around(gold), 4), (cut(gold), 3)):
        tallies = study.shared_part(version, jazzhmm.analyse(gold.chart), jazzhmm.analyse(version.chart))
        assert tallies == ((points,) * 3,) * 2


@pytest.mark.slow
def test_the_study_prints_its_tables_and_plots(bundled, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(study, "SPLITS", range(1))
    (tmp_path / "a.txt").write_text(write_columns(bundled[15:17]))
    (tmp_path / "b.txt").write_text(write_columns(bundled[17:18]))
    result = CliRunner().invoke(study.main, ["--corpus", "a.txt", "--also-train", "b.txt", "--epochs", "1"])
    tables = [table.splitlines()[2:] for table in result.stdout.strip().split("\n\n")]
    assert list(map(len, tables)) == [2, len(study.REWRITINGS), 2, 4, len(LEVERS) + 1]
    assert {path.name for path in tmp_path.glob("*.svg")} == {"calibration.svg", "learning-curve.svg"}


def test_the_benchmarks_files_hold_its_tunes(tmp_path):
    def heard(charts):
        return [[(chord.root, chord.quality) for chord in chart.chords] for chart in charts]

    charts = inputs.spliced(3, 48)
    paths = [inputs.saved(charts, name, tmp_path / name) for name in INPUT_FORMATS if name != "midi"]
    for path in [*paths, inputs.playlist(charts, tmp_path / "playlist.txt")]:
        assert heard(jazzhmm.read(path)) == heard(charts), path
