"""Imports point one way, in the order of the table in docs/architecture.md."""

import ast
import re

from support import ROOT

SHARED = ["version", "errors", "files", "options"]
EXCEPTIONS = {("jazzhmm/analysis/result.py", "writers")}  # a notebook asks the analysis itself for its picture


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            names = [f"{node.module}.{name}" for name in names]
        yield from (name.split(".")[1] for name in names if name.startswith("jazzhmm."))


def test_a_package_imports_only_those_above_it():
    table = re.findall(r"^\| `((?:jazzhmm/)?(\w+))/` \|", (ROOT / "docs/architecture.md").read_text("utf-8"), re.M)
    assert {name for _, name in table} == {p.parent.name for p in ROOT.glob("jazzhmm/*/__init__.py")} | {"evaluation"}
    layers = [
        *((name, [ROOT / f"jazzhmm/{name}.py"]) for name in SHARED),
        *((name, (ROOT / folder).rglob("*.py")) for folder, name in table),
    ]
    order = [name for name, _ in layers]
    backward = {
        (path.relative_to(ROOT).as_posix(), other)
        for place, (_, paths) in enumerate(layers)
        for path in paths
        for other in imported(path)
        if other in order[place + 1 :]
    }
    assert backward == EXCEPTIONS
