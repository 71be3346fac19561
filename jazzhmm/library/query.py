"""The conditions of a search. They are checked before any tune is looked at."""

import re
from collections.abc import Collection
from typing import NamedTuple

from jazzhmm.ccg.grammar import Grammar
from jazzhmm.errors import JazzError, quoted, suggestion
from jazzhmm.library.progression import Progression, read_progression
from jazzhmm.library.substitutes import with_substitutes
from jazzhmm.music.key import Key, read_key


class Query(NamedTuple):
    """A condition that is None is not asked for."""

    progression: Progression | None
    device: str | None
    key: Key | None
    composer: str | None
    title: str | None


def read_query(
    grammar: Grammar,
    progression: str | None = None,
    device: str | None = None,
    key: Key | str | None = None,
    composer: str | None = None,
    title: str | None = None,
    substitutes: bool = False,
    devices: Collection[str] = (),
) -> Query:
    """A device must be among `devices`, or be one that the grammar names."""
    texts = {"progression": progression, "device": device, "composer": composer, "title": title}
    for name, text in texts.items():
        if not isinstance(text, str | None):
            raise JazzError(f"a {name} to search for must be text, not {quoted(text)}")
    if not isinstance(key, Key | str | None):
        raise JazzError(f"a key to search for must be text such as Bb or Gm, not {quoted(key)}")
    if substitutes and progression is None:
        raise JazzError("substitutes widen a progression, but none is given")
    words = None if progression is None else read_progression(progression, grammar.names.hearings)
    return Query(
        with_substitutes(words) if words and substitutes else words,
        None if device is None else _read_device(device, grammar, devices),
        read_key(key) if isinstance(key, str) else key,
        composer,
        title,
    )


def _read_device(text: str, grammar: Grammar, devices: Collection[str]) -> str:
    """In either case, and with spaces for hyphens."""
    if text and text in devices:
        return text
    named = (rule.device for rule in grammar.names.rules)
    known = {_spelling(device): device for device in (*named, *devices) if device}
    if _spelling(text) in known:
        return known[_spelling(text)]
    hint = suggestion(text, known.values(), cutoff=0.5)
    raise JazzError(f"there is no device {quoted(text)}{hint}: choose from {', '.join(sorted(known.values()))}")


def _spelling(device: str) -> str:
    return re.sub(r"[\s_-]+", "-", device.strip().lower().replace("é", "e"))
