"""Users' text as it may stand in HTML, SVG and XML."""

from functools import lru_cache

from jazzhmm.writers.terminal import printable


def spelt_out(text: str) -> str:
    """The text with its control characters, and the two others that XML forbids, written as escapes."""
    return printable(text).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")


@lru_cache(maxsize=4096)
def escape(text: str) -> str:
    """Safe between tags and in double quotes, for markup that is built as strings. Templates escape for themselves."""
    return spelt_out(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
