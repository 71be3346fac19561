"""The release, and the version of each format that it writes."""

__version__ = "0.2.0"

CHART_FORMAT = 1  # chart JSON and analysis JSON
EVALUATION_FORMAT = 1
MODEL_FORMAT = 2
