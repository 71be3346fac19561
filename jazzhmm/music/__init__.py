"""Plain musical values: pitches, chords, charts and the tonal space."""
