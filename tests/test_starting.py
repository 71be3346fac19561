"""What a short command keeps in the cache, so as to start sooner the next time."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from lark import Lark, Token
from support import edited

import jazzhmm
from jazzhmm.cache import kept
from jazzhmm.ccg.trees import as_rows, as_trees
from jazzhmm.lalr import lalr_parser
from jazzhmm.models.priors import grammar_to_train

COMMAND = "-m", "jazzhmm", "analyse", "--chords", "Dm7 G7 | C | Em7 A7 | Dm7 Db7 :|", "--format", "json"


def run(cache, *arguments):
    environment = {**os.environ, "JAZZHMM_CACHE": str(cache)}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True, check=True)


@pytest.mark.slow
def test_a_command_says_the_same_from_cold_from_the_cache_from_a_damaged_one_and_with_none(tmp_path):
    cold = run(tmp_path, *COMMAND).stdout
    records = {path: path.read_bytes() for path in (tmp_path / "compiled").iterdir()}
    assert records
    assert run(tmp_path, *COMMAND).stdout == cold
    for path, data in records.items():
        path.write_bytes(data[:40] + bytes(8) + data[48:])
    assert run(tmp_path, *COMMAND).stdout == cold
    assert run(next(iter(records)), *COMMAND).stdout == cold  # a file, where a folder should be


def test_commands_that_fill_the_cache_at_once_say_the_same_and_leave_it_sound(tmp_path):
    with ThreadPoolExecutor(2) as executor:
        first, second = executor.map(lambda _: run(tmp_path, *COMMAND), range(2))
    assert first.stdout == second.stdout == run(tmp_path, *COMMAND).stdout
    assert first.stderr == second.stderr == ""
    assert {path.suffix for path in (tmp_path / "compiled").iterdir()} == {".gz"}


def test_a_short_command_loads_no_compiler_and_no_other_format(tmp_path):
    lines = run(tmp_path, "-X", "importtime", *COMMAND[:4], "Dm7 G7 | C").stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert "numpy" in loaded
    assert not loaded & {"numba", "torch", "scipy", "rich", "jinja2", "ftfy", "msgspec", "mido", "multiprocessing"}


def test_what_is_kept_is_worked_out_once_for_the_same_sources(tmp_path, monkeypatch):
    monkeypatch.setenv("JAZZHMM_CACHE", str(tmp_path))
    answers = iter([{1: ("a", None)}, "second"])
    found = [kept(lambda: next(answers), *sources) for sources in (("a", "b"), ("a", "b"), ("ab", ""))]
    assert found == [{1: ("a", None)}, {1: ("a", None)}, "second"]


def test_what_is_kept_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setenv("JAZZHMM_CACHE", str(tmp_path))
    monkeypatch.setattr("jazzhmm.cache._KEPT_BYTES", 2 * 4096)
    for source in "abcd":
        kept(source.upper, source)
    assert len(list((tmp_path / "compiled").iterdir())) == 2


def test_a_parser_follows_its_file_and_its_patterns(tmp_path):
    path = tmp_path / "tiny.lark"
    for written, patterns, text in (("a", None, "a"), ("b", None, "b"), ("b", {"WORD": "c+"}, "cc")):
        path.write_text(f'start: WORD\nWORD: "{written}"')
        for _ in range(2):
            assert lalr_parser(path, patterns).parse(text).children == [text]


def test_trees_come_back_from_their_rows_with_their_places():
    parser = Lark('start: pair+\npair: "(" WORD [pair] ")"\nWORD: /\\w+/\n%ignore /\\s/', propagate_positions=True)
    trees = parser.parse("(a (b))\n (c)").children
    again = as_trees(as_rows(trees))
    assert again == trees
    assert again[1].children == [Token("WORD", "c"), None]
    assert (again[1].meta.line, again[1].meta.start_pos, again[1].meta.end_pos) == (2, 9, 12)
    assert (again[1].children[0].line, again[1].children[0].start_pos) == (2, 10)


@pytest.mark.parametrize("whole_first", [True, False])
def test_a_grammar_less_an_entry_does_not_get_the_moves_of_its_whole_file(whole_first, grammar, tmp_path):
    path = tmp_path / "mine.ccg"
    path.write_text(f'{grammar.text}\n# {whole_first}\nentry Far on maj "far" #IV:T : [#IV]\n', "utf-8")
    whole = jazzhmm.load_grammar(path)
    less = grammar_to_train(whole, {}, {})
    for each in (whole, less) if whole_first else (less, whole):
        assert len(each.moves.last) == len(each.lexical.owners)
    assert all(map(np.array_equal, less.moves.arrays, grammar.moves.arrays))


def test_an_entry_that_keeps_its_name_but_changes_its_category_gets_new_moves(tmp_path, monkeypatch):
    monkeypatch.setenv("JAZZHMM_CACHE", str(tmp_path))
    tonic = edited(new='entry Far on maj "far" #IV:T : [#IV]\n')
    subdominant = edited(new='entry Far on maj "far" I:S /c V:D : λx. rightonto(x)\n')
    assert not all(map(np.array_equal, tonic.moves.arrays, subdominant.moves.arrays))
