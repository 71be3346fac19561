from itertools import groupby

import pytest


@pytest.fixture(scope="session")
def bars():
    """Writes a chart's playing order as `Dm7 G7@3|C`, with the beat of each chord that is not on the first."""

    def placed(chord, beat):
        return chord.symbol if beat == 1 else f"{chord.symbol}@{beat}"

    def write(chart):
        rows = groupby(zip(chart.chords, chart.positions(), strict=True), lambda row: row[1][0])
        return "|".join(" ".join(placed(chord, beat) for chord, (_, beat) in row) for _, row in rows)

    return write
