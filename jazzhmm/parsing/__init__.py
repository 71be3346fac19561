"""Tag lattices and the chart parser that consumes them. Nothing here knows a model."""
