"""The HTML pages, as Jinja templates.

A template escapes every value and spells out its control characters, unless the value is `Markup`.
"""

import io
from functools import cache
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined, Template
from markupsafe import Markup

from jazzhmm.writers.markup import spelt_out


def template(name: str) -> Template:
    """A template of this folder, which is compiled once."""
    return _environment().get_template(name)


def rendered(name: str, **values: object) -> str:
    """A template's text. Its pieces are dropped as they come, since so many would busy the garbage collector."""
    text = io.StringIO()
    text.writelines(template(name).generate(values))
    return text.getvalue()


def template_of(text: str) -> Template:
    """A template that is kept elsewhere."""
    return _environment().from_string(text)


def asset(name: str) -> Markup:
    """A stylesheet or a script of this folder, to go into a page as it is."""
    return Markup(_read(name))


def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _shown(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup) and not value.isprintable():
        return spelt_out(value)
    return value


@cache
def _environment() -> Environment:
    return Environment(
        loader=FunctionLoader(_read),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
