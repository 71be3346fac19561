import json

import pytest
from click.testing import CliRunner
from support import ROOT

import jazzhmm
from jazzhmm.cli import main
from jazzhmm.evaluation.classroom import mark
from jazzhmm.evaluation.labels import read_labels

LABELS = (ROOT / "examples/turnaround.labels").read_text("utf-8")
CHARTS = str(ROOT / "examples/turnaround.musicxml")


def evaluated(tmp_path, labels=LABELS, *options):
    (tmp_path / "my.labels").write_text(labels)
    arguments = ["evaluate", "--labels", str(tmp_path / "my.labels"), "--charts", CHARTS, *options]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("old", "new", "right"),
    [
        ("", "", (9, 9, 9, 1)),
        ("C V/II secondary-dominant", "Dm V dominant", (7, 7, 7, 0)),
        ("C V/II secondary-dominant", "C VI secondary-dominant", (9, 7, 7, 0)),
        ("C V/II secondary-dominant", "C V/II extended-dominant", (9, 9, 7, 0)),
        ("C V/II secondary-dominant", "Dm V dominant; C V7/ii other, secondary-dominant", (9, 9, 9, 1)),
        ("key: C", "key: Am; F", (9, 9, 9, 0)),
    ],
)
def test_each_measure_includes_those_before_it(tmp_path, old, new, right):
    scores = json.loads(evaluated(tmp_path, LABELS.replace(old, new), "--format", "json").stdout)["scores"]
    found = [scores[name] for name in ("key", "numeral", "device", "clean_tunes")]
    assert found == pytest.approx([100 * count / whole for count, whole in zip(right, (9, 9, 9, 1), strict=True)])


def test_an_edited_rule_is_compared_with_the_packaged_ones(tmp_path, grammar):
    (tmp_path / "my.ccg").write_text(
        grammar.text.replace('V/x secondary-dominant "secondary dominant: the V of {x}"', 'degree other "odd"')
    )
    text = evaluated(tmp_path, LABELS, "--grammar", str(tmp_path / "my.ccg"), "--against", "packaged").stdout
    assert "Now right: 0 chords" in text
    assert (
        "Now wrong: 2 chords\n  Turnaround, bar 1, A7: VI7 in C major, other (fair: C V/II secondary-dominant)" in text
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("# Turnaround", "# Turnround", "no chart is called 'Turnround'"),
        ("1 A7 ", "1 Bb7", "line 6, 'Turnaround': it has A7 at index 1, not 'Bb7'"),
        ("9 C6", "90 C6", "has a label at index 90, but 10 chords"),
        ("V/II", "X/II", "line 6: 'C X/II secondary-dominant' is not a key, a numeral and devices"),
        ("key: C\n", "", "line 4: a line such as"),
        ("2 Dm7", "1 Dm7", "line 7: index 1 has a line already"),
        ("0-3", "0-2", "line 9: the two ranges"),
        (LABELS, "", "no labelled chords"),
    ],
    ids=lambda value: value[-20:],
)
def test_faulty_labels_are_refused(tmp_path, old, new, message):
    result = evaluated(tmp_path, LABELS.replace(old, new))
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_device_that_no_rule_gives_is_named(tmp_path):
    assert (
        "no naming rule gives: secondry" in evaluated(tmp_path, LABELS.replace("secondary-dominant", "secondry")).stderr
    )


def test_the_forty_taught_standards(data):
    charts = jazzhmm.read(data / "charts" / "ireal" / "jazz1460.txt")
    figures = mark(read_labels(data / "classroom" / "taught.labels"), charts).figures()
    assert figures["device"] >= 99
    assert figures["clean_tunes"] >= 85
    assert figures["marked"] <= 8
