"""A full parse with its meaning, or the pieces of a failed one with their mismatches, as text or LaTeX."""

from collections.abc import Iterator

from jazzhmm.analysis.partial import PartialParse
from jazzhmm.music.pitch import NOTE_NAMES
from jazzhmm.music.space import pitch_at
from jazzhmm.writers.derivation import as_latex, as_text, latex_escaped, span


def write_partial_parse(found: PartialParse, latex: bool = False) -> Iterator[str]:
    def paragraph(text: str) -> str:
        if not latex:
            return f"{text}\n"
        lines = (latex_escaped(line).replace("(", r"(\allowbreak{}") for line in text.split("\n"))
        return "".join(rf"{{\raggedright {line}\par}}" "\n" for line in lines)

    chords, signs, mismatches, _ = found
    draw = as_latex if latex else as_text
    if not mismatches:
        points = (
            f"{NOTE_NAMES[pitch_at(x, y)]}:{function} ({x}, {y})" for x, y, function, _ in signs[0].interpret().path
        )
        yield draw(signs[0], chords) + "\n"
        yield paragraph(f"meaning: {signs[0].meaning}\npath: {', '.join(points)}")
        return
    yield paragraph("There is no full parse. These are the largest pieces.") + "\n"
    start = 0
    for number, sign in enumerate(signs, 1):
        yield paragraph(f"Piece {number}, {span(start, sign.length)}") + draw(sign, chords, first=start) + "\n"
        start += sign.length
    yield from (paragraph(mismatch[0].upper() + mismatch[1:]) for mismatch in mismatches)
