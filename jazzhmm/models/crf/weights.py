"""What the log-linear model has learnt, in a form that does not depend on the layout of any one grammar.

The weights are in *blocks*. A block's label is its kind and then what it is for, such as `chords entry=Dom`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

from jazzhmm.arrays import Floats, read_only
from jazzhmm.models.crf.templates import Templates


@dataclass(frozen=True, eq=False)
class Weights:
    """`nesting` has the written entries that are common enough for an inner coordination."""

    templates: Templates
    blocks: Mapping[str, Floats]
    nesting: tuple[str, ...]

    def __post_init__(self) -> None:
        shared = MappingProxyType({label: read_only(block) for label, block in self.blocks.items()})
        object.__setattr__(self, "blocks", shared)

    def renamed(self, entries: Mapping[str, str], combinators: Mapping[str, str]) -> "Weights":
        """With these new names, and without what was learnt of any entry or combinator that has none."""
        names = {"entry": entries, "base": entries, "combinator": combinators}

        def renamed(word: str) -> str:
            attribute, _, value = word.partition("=")
            return f"{attribute}={names[attribute][value]}" if attribute in names else word

        blocks = {}
        for label, block in self.blocks.items():
            try:
                blocks[" ".join(map(renamed, label.split()))] = block
            except KeyError:
                continue
        return Weights(self.templates, blocks, tuple(sorted(entries[name] for name in self.nesting if name in entries)))

    def __reduce__(self) -> tuple[object, ...]:
        return Weights, (self.templates, dict(self.blocks), self.nesting)


def block_size(label: str, templates: Templates) -> int:
    """How many weights a block has, by its kind."""
    kind = label.partition(" ")[0]
    return {"implied": templates.implied_rows, "pairs": 1, "leaps": 12}.get(kind, templates.plain_rows)
