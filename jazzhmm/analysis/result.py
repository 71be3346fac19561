"""An analysis of a chart."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from jazzhmm.analysis.explanation import Explanation, explain
from jazzhmm.analysis.fields import Fields, alternative_fields, chart_fields, chord_fields, reading_fields
from jazzhmm.analysis.record import ChordAnalysis
from jazzhmm.analysis.structure import Structure
from jazzhmm.ccg.signs import Sign


@dataclass(frozen=True)
class Analysis(Structure):
    """What a system found, with the explanation that follows from it.

    alternatives  the next most probable readings, if they were asked for
    warnings      what the model and the parser have to say; the reader's are in `chart.warnings`
    """

    alternatives: tuple["Analysis", ...] = field(default=(), repr=False)
    warnings: tuple[str, ...] = ()

    @cached_property
    def explanation(self) -> Explanation:
        """Its key and key areas, with the records of its chords."""
        return explain(self)

    @property
    def chords(self) -> tuple[ChordAnalysis, ...]:
        """A record for each chord of the chart, in playing order."""
        return self.explanation.comments

    def roles(self) -> Iterator[ChordAnalysis]:
        """The same records, one by one."""
        return iter(self.chords)

    @property
    def derivation(self) -> Sign | None:
        return self.reading.derivation if self.reading else None

    def to_dict(self) -> Fields:
        """The analysis as JSON data, which is also a valid chart."""
        fields = {
            **chart_fields(self.chart),
            "chords": chord_fields(self.chart, self.chords),
            "system": self.system,
            "source": self.source,
            **reading_fields(self, self.explanation),
        }
        if self.alternatives:
            fields["alternatives"] = [alternative_fields(other, other.explanation) for other in self.alternatives]
        fields["warnings"] = [*self.chart.warnings, *self.warnings]
        return fields

    def _repr_svg_(self) -> str:
        """What a notebook shows."""
        from jazzhmm.writers import render

        return render(self, "svg")
