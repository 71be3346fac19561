"""Scores that Mark Granroth-Wilding published for the reference corpus, by 10-fold cross-validation."""

from typing import NamedTuple


class Published(NamedTuple):
    precision: float
    recall: float
    f: float


# "Quantifying the Contribution of the Jazz Grammar over a Pure Statistical Baseline" (2011)
NOTE = {
    "parser": Published(89.9, 61.9, 73.3),
    "grammarless": Published(74.6, 82.1, 78.2),
    "backoff": Published(81.7, 88.0, 84.7),
}

# The best system of his thesis, St+PCCG
RECORD = Published(90.18, 92.79, 91.47)
RECORD_DEPENDENCY_F = 89.48

# Its grammarless one, HmmPath
THESIS_GRAMMARLESS = Published(77.44, 84.87, 80.98)
