"""The jazz grammar, as a data file."""
