"""The notes that a MusicXML harmony sounds."""

import pytest
from readers.test_musicxml import chord, part, rest, score

from jazzhmm.readers import as_chart


def test_a_transposing_parts_bass_moves_with_its_root():
    trumpet = "<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose>"
    harmony = chord("G", "dominant", "<bass><bass-step>B</bass-step></bass>")
    (found,) = as_chart(score(part(harmony + rest(), attributes=trumpet))).chords
    assert (found.symbol, found.written) == ("F7/A", "G7/B")


@pytest.mark.parametrize(("kind", "symbol"), [("Italian", "Ab7(no5)"), ("French", "Ab7b5"), ("German", "Ab7")])
def test_the_augmented_sixths_differ_in_their_fifth(kind, symbol, bars):
    assert bars(as_chart(score(part(chord("Ab", kind) + rest())))) == symbol
