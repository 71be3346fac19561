"""`jazzhmm search`"""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

import jazzhmm.cli.flags as flags
from jazzhmm.cli.console import INCOMPLETE, UNREADABLE, choose_format, emit, protect, warn
from jazzhmm.errors import JazzError, quoted
from jazzhmm.writers.terminal import View

if TYPE_CHECKING:
    from jazzhmm.cli.inputs import Inputs
    from jazzhmm.library.hits import Alike, Hit
    from jazzhmm.library.library import Library
    from jazzhmm.library.loading import Loaded, Loader
    from jazzhmm.readers.tune import Tune

_FORMATS = ("text", "jsonl", "csv")


@click.command()
@click.argument("files", metavar="(FILE | FOLDER | IREAL-LINK | -)...", nargs=-1, required=True)
@click.option(
    "--progression",
    metavar="TEXT",
    help='Numerals such as "ii-V-I", or chords, which match in any key. ? is any one chord, and * up to four.',
)
@click.option("--substitutes", is_flag=True, help="Also find the chords that may stand for the progression's.")
@click.option("--device", metavar="NAME", help="Such as tritone-substitute or backdoor.")
@click.option("--key", metavar="KEY", help="The tune's key, such as Bb or Gm.")
@click.option("--composer", metavar="TEXT", help="A name, or part of one.")
@click.option("--title", metavar="TEXT", help="A title, or part of one. The likeliest comes first.")
@click.option("--like", metavar="TITLE", help="Rank the other tunes by how like this one their chords are.")
@click.option("--limit", metavar="N", type=click.IntRange(1), help="List only the first N tunes.")
@click.option("--model", metavar="FILE", help="A model from `jazzhmm train`, in place of the packaged one.")
@flags.grammar
@click.option("--no-cache", is_flag=True, help="Analyse every file afresh, and keep nothing.")
@click.option("--format", "format_name", type=click.Choice(_FORMATS), help="[default: text]")
@flags.output
def search(
    files: Sequence[str],
    progression: str | None,
    substitutes: bool,
    device: str | None,
    key: str | None,
    composer: str | None,
    title: str | None,
    like: str | None,
    limit: int | None,
    model: str | None,
    grammar: str | None,
    no_cache: bool,
    format_name: str | None,
    output: str | None,
) -> None:
    """Find tunes by progression, device, key, composer and title, or by their likeness to one.

    A tune must meet every condition given. A file is analysed only when it is new or has changed.
    """
    from jazzhmm.cli.inputs import Inputs
    from jazzhmm.library.loading import Loader
    from jazzhmm.library.query import read_query
    from jazzhmm.writers.hits import Listing, hits_as_csv, hits_as_json_lines, hits_as_text

    format_name = choose_format(format_name, output, _FORMATS)
    loader = Loader(model, grammar, cache=not no_cache)
    query = read_query(loader.grammar, progression, device, key, composer, title, substitutes)
    inputs = Inputs(files, [], [], None)
    protect(output, *inputs.files, model, grammar)
    library = _load(inputs, loader)
    if not library:
        sys.exit(UNREADABLE)

    hits = library.find(query)
    listing = Listing(query, len(library), hits, limit=limit)
    if like is not None:
        named = _named(library, like)
        hits, alike = _most_alike_first(library, named, hits)
        listing = listing._replace(hits=hits, named=named, alike=alike)

    to_file = output not in (None, "-")
    if format_name == "text":
        emit(hits_as_text(listing, View() if to_file else View.of_standard_output()), output)
    else:
        emit(hits_as_csv(listing, to_file) if format_name == "csv" else hits_as_json_lines(listing), output)
    sys.exit(inputs.status)


def _load(inputs: "Inputs", loader: "Loader") -> "Library":
    """Every tune that can be read. Each failure and warning is named."""
    from jazzhmm.library.library import Library

    library, progress = Library(), inputs.progress
    progress.total = len(inputs.files)
    said = loader.model.mismatches if loader.model else ()
    for warning in said:
        warn(warning)
    for name in inputs.files:
        for found in _load_file(name, inputs, loader):
            if isinstance(found, JazzError):
                inputs.fail(found, INCOMPLETE)
                continue
            library.add(found)
            for warning in found.warnings:
                if warning not in said:
                    progress.clear()
                    warn(f"{quoted(found.title) if found.title else f'tune {len(library)}'}: {warning}")
    progress.clear()
    loader.finish()
    return library


def _load_file(name: str, inputs: "Inputs", loader: "Loader") -> "list[Loaded]":
    """A file counts as one tune in the progress, until it turns out to have several that must be analysed."""
    progress, total = inputs.progress, inputs.progress.total

    def on_tune(tune: "Tune") -> None:
        if progress.total == total:
            progress.total += tune.among - 1
        else:
            progress.advance()

    try:
        if name == "-":
            return loader.load_content(inputs.standard_input(), "standard input", on_tune)
        return loader.load(name, on_tune)
    except JazzError as error:
        inputs.fail_to_open(name, error, may_be_chords=False)
        return []
    finally:
        progress.advance()


def _named(library: "Library", title: str) -> "Hit":
    """The tune with a title, or the only one that it may mean."""
    from jazzhmm.readers.titles import Names, plain

    found = library.search(title=title)
    if found and plain(found[0].title) == plain(title):
        return found[0]
    if len(found) != 1:
        raise Names(hit.title for hit in found).not_found(title)
    warn(f"no tune is called {quoted(title)}, so it is taken for {quoted(found[0].title)}")
    return found[0]


def _most_alike_first(library: "Library", named: "Hit", hits: "list[Hit]") -> "tuple[list[Hit], list[Alike]]":
    """The hits less the named tune, and the likeness of each."""
    others = {hit.number: hit for hit in hits if hit.number != named.number}
    alike = [each for each in library.like(named.chart) if each.number in others]
    return [others[each.number] for each in alike], alike
