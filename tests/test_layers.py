"""Imports point one way: between packages in the order of the table in docs/architecture.md, and between files."""

import ast
import re
from graphlib import TopologicalSorter

from support import ROOT

import jazzhmm
from jazzhmm.files import INPUT_FORMATS
from jazzhmm.readers.formats import _MODULES as READERS
from jazzhmm.writers import FORMATS

SHARED = ["version", "errors", "files", "cache", "lalr", "arrays", "jit", "options"]
NOTEBOOK_HOOK = "jazzhmm.analysis.result", "jazzhmm.writers"  # a notebook asks the analysis itself for its picture


def module_name(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return ".".join(parts if parts[0] == "jazzhmm" else ("jazzhmm", *parts)).removesuffix(".__init__")


FILES = {module_name(path): path for folder in ("jazzhmm", "evaluation") for path in (ROOT / folder).rglob("*.py")}

# What is imported by a name in a table.
BY_NAME = {
    "jazzhmm": {f"jazzhmm.{home}" for home in jazzhmm._HOMES.values()},
    "jazzhmm.readers.formats": {f"jazzhmm.readers.{READERS.get(name, name)}" for name in INPUT_FORMATS},
    "jazzhmm.writers": {f"jazzhmm.writers.{each.writer.rpartition('.')[0]}" for each in FORMATS.values()},
}


def imported(module):
    """Our modules that one imports anywhere in its text, so also inside functions and only for types."""
    found = set(BY_NAME.get(module, ()))
    for node in ast.walk(ast.parse(FILES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            found |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    return (found & FILES.keys()) - {module}


IMPORTS = {module: imported(module) for module in FILES}


def test_a_package_imports_only_those_above_it():
    table = re.findall(r"^\| `(?:jazzhmm/)?(\w+)/` \|", (ROOT / "docs/architecture.md").read_text("utf-8"), re.M)
    order = SHARED + table
    layers = {module: order.index(module.split(".")[1]) for module in FILES.keys() - {"jazzhmm", "jazzhmm.__main__"}}
    backward = {(a, b) for a in layers for b in IMPORTS[a] & layers.keys() if layers[b] > layers[a]}
    assert backward == {NOTEBOOK_HOOK}
    assert len(set(layers.values())) == len(order)


def test_no_files_import_one_another_in_a_circle():
    graph = {a: {b for b in IMPORTS[a] if (a, b) != NOTEBOOK_HOOK} for a in IMPORTS}
    order = list(TopologicalSorter(graph).static_order())  # it raises on a circle, and names it
    assert order.index("jazzhmm.ccg.moves") < order.index("jazzhmm.ccg.grammar")


def test_the_architecture_page_names_only_files_that_exist():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    rows = re.findall(r"^\| `([\w/]+)/` \|(.*)", page, re.M)
    named = [ROOT / folder / name for folder, rest in rows for name in re.findall(r"`([\w/]+(?:\.py|/))`", rest)]
    named += [ROOT / "jazzhmm" / name for name in re.findall(r"\(\.\./jazzhmm/([\w/.]+)\)", page)]
    assert len(named) > len(rows)
    assert [path for path in named if not path.exists()] == []
