"""How a writer tells its caller that it has left a tune out."""

from collections.abc import Iterable, Iterator


class Omission(str):
    """A part of the output that stands in place of a tune. `warning` says which, and why."""

    warning: str

    @classmethod
    def of(cls, text: str, warning: str) -> "Omission":
        part = cls(text)
        part.warning = warning
        return part


def noting_omissions(parts: Iterable[str], warnings: list[str]) -> Iterator[str]:
    """The same parts. The warning of each omission is added to `warnings` as it passes."""
    for part in parts:
        if isinstance(part, Omission):
            warnings.append(part.warning)
        yield part
