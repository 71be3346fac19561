"""The examples in the docs run, and the scores in them are today's."""

import doctest
import json
import re
import shlex
import shutil
from functools import cache
from textwrap import dedent

import pytest
from click.testing import CliRunner
from support import ROOT, edited

import jazzhmm
from jazzhmm.ccg.checking import check_grammar
from jazzhmm.cli import main
from jazzhmm.corpora import read_corpus
from jazzhmm.evaluation import thesis
from jazzhmm.readers.symbols import read_chord

PAGES = {path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
COLUMNS = {
    "P": "precision", "R": "recall", "F": "f", "dependency F": "dependency_f", "tags": "tag_accuracy",
    "coverage": "coverage", "supertagger": "supertagger", "95% interval": "f_interval",
}  # fmt: skip


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.M | re.S)
    return [
        pytest.param(block, id=name)
        for name, text in PAGES.items()
        if name != "tutorial.md"
        for block in pattern.findall(text)
    ]


def score_rows():
    for command, table in re.findall(r"^`jazzhmm (evaluate .*)`\n\n((?:\|.*\n)+)", PAGES["results.md"], re.M):
        header, _, *rows = ([cell.strip(" `") for cell in line.split("|")[1:-1]] for line in table.splitlines())
        for options, system, *figures in rows:
            yield f"{command} {options}", system, {k: v for k, v in zip(header[2:], figures, strict=True) if v}


@cache
def output(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False).stdout


@pytest.mark.parametrize("block", blocks("python"))
def test_python_examples(block, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    assert "assert " in block
    exec(block, {})


@pytest.mark.parametrize("block", blocks("console"))
def test_console_examples(block, monkeypatch):
    monkeypatch.chdir(ROOT)
    command, expected = block.split("\n", 1)
    assert output(*shlex.split(command)[2:]) == expected


@pytest.mark.parametrize("block", blocks("ccg"))
def test_grammar_examples(block, grammar):
    longer = edited(new=block)
    assert len(longer.entries) + len(longer.combinators) > len(grammar.entries) + len(grammar.combinators)


@pytest.mark.parametrize("block", blocks("names"))
def test_naming_examples(block, grammar):
    first = "name cliche-fifth "
    assert check_grammar(grammar.text.replace(first, block + first)).findings == []


@pytest.mark.parametrize("block", blocks("corpus"))
def test_corpus_examples(block, grammar):
    assert str(read_corpus(block)[0].derive(grammar).category) == "C:T–F:T"


def test_the_tutorial(tmp_path, monkeypatch):
    """Its blocks run in order. A grammar block goes at the end of my.ccg, and `...` in an output is any text."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    steps = re.findall(r"^```(ccg|python|console)\n(.*?)^```", PAGES["tutorial.md"], re.M | re.S)
    assert {language for language, _ in steps} == {"ccg", "python", "console"}
    for language, block in steps:
        if language == "ccg":
            with open("my.ccg", "a", encoding="utf-8") as file:
                file.write(block)
        elif language == "python":
            exec(block, {})
        for command, expected in re.findall(r"^\$ jazzhmm (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
            shown = result.stdout or result.stderr
            assert doctest.OutputChecker().check_output(expected, shown, doctest.ELLIPSIS), shown


def test_the_first_steps():
    chart = dedent(re.search(r"```text\n(.*?) *```", PAGES["app.md"], re.S)[1])
    chords = {record.chord.symbol: record for record in jazzhmm.analyse(chart).chords}
    assert chords["C7"].numeral == "V7/IV"
    assert chords["Db7"].role.startswith("tritone substitute for G7")
    assert chords["Db7"].scale == "Db Lydian dominant"
    corrected = jazzhmm.analyse(chart, corrections=["2-3=F"]).chords
    assert [record.numeral for record in corrected[1:4]] == ["IIm7", "V7", "Imaj7"]


def test_the_lattice_among_the_concepts():
    page = PAGES["concepts.md"]
    lattice = jazzhmm.load_model().supertagger.lattice(re.search(r'--chords "(.*)"', page)[1])
    rows = re.findall(r"^\| `([\w-]+)` \| ([\d. |]+) \|$", page, re.M)
    assert len(rows) == 3
    for entry, cells in rows:
        column = lattice.probabilities[:, lattice.entries.index(entry)]
        assert cells.split(" | ") == [f"{probability:.2f}" for probability in column]


def test_the_table_of_spellings():
    rows = re.findall(r"\| `(\w+)` \| (C[^|]*?) (?=\|)", PAGES["charts.md"])
    assert len(rows) == 16
    for quality, symbols in rows:
        assert {read_chord(symbol).quality for symbol in symbols.split(", ")} == {quality}


@pytest.mark.slow
@pytest.mark.parametrize(("command", "system", "figures"), list(score_rows()))
def test_scores(command, system, figures, request):
    words = [str(request.getfixturevalue("reference_file")) if w == "reference" else w for w in command.split()]
    names = ["best"] if system == "best" else ["parser", "grammarless", "backoff"]
    systems = [word for name in names for word in ("--system", name)]
    summary = json.loads(output(*words, *systems, "--format", "json"))
    scores = summary["systems"][system] | {"supertagger": (summary["supertagger"] or {}).get("tag_accuracy")}
    for column, figure in figures.items():
        # Another processor may round an exact tie between two readings the other way.
        expected = pytest.approx([float(part) for part in figure.split("-")], abs=0.2)
        assert (scores["f_interval"] if "-" in figure else [scores[COLUMNS[column]]]) == expected, column


@pytest.mark.slow
def test_the_paired_test_against_the_thesis(data):
    """Only the grammarless row, as `best` takes long to train."""
    printed = CliRunner().invoke(thesis.main, [str(data / "reference"), "--system", "grammarless"]).stdout
    row, times = printed.splitlines()[2], printed.splitlines()[-1]
    assert "| 84.85 | 80.98 " in row
    assert row.replace("| 84.85 | 80.98 ", "") in PAGES["results.md"]
    assert re.findall(r"\d+ s", times) == ["37 s", "563 s"]


@pytest.mark.parametrize("name", PAGES)
def test_links_between_pages(name):
    def anchors(page):
        return {
            re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"^#+ (.*)", page, re.M)
        }

    for page, anchor in re.findall(r"\]\((?:docs/)?(\w+\.md)?(?:#([\w-]+))?\)", PAGES[name]):
        assert anchor in anchors(PAGES[page or name]) | {""}, (page, anchor)


@pytest.mark.parametrize("name", PAGES)
def test_links_to_files(name):
    folder = ROOT if name == "README.md" else ROOT / "docs"
    targets = re.findall(r"\]\(([\w./-]+)[#)]", PAGES[name])
    assert [target for target in targets if not (folder / target).exists()] == []


def test_the_readme_lists_every_page():
    assert set(re.findall(r"\]\(docs/(\w+\.md)\)", PAGES["README.md"])) == set(PAGES) - {"README.md"}


def test_the_readme_repeats_the_headlines():
    headlines = re.findall(r"^\| [^|]+ \| (\d\d\.\d\d) \|", PAGES["README.md"], re.M)
    assert headlines == [figures["F"] for _, _, figures in list(score_rows())[:4]]
