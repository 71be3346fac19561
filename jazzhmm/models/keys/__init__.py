"""The model of keys: the key of each chord and of the whole tune, from the chords alone."""
