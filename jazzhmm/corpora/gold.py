"""The gold analyses of a corpus under a grammar, and where an edit to the grammar disagrees with them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from jazzhmm.ccg.annotations import Annotation
from jazzhmm.ccg.grammar import Grammar, load_grammar
from jazzhmm.ccg.paths import Interpretation
from jazzhmm.ccg.rules import Rule
from jazzhmm.corpora.annotated import AnnotatedTune
from jazzhmm.errors import CorpusError, counted
from jazzhmm.music.chart import Chart
from jazzhmm.music.space import Dependency, Point

BROKEN, CHANGED, ADDED, NEITHER = "broken", "changed", "added", "neither"
EFFECTS = {
    BROKEN: "no longer derives, so the baseline's analysis stays the gold one",
    CHANGED: "means something else now, but the baseline's analysis stays the gold one",
    ADDED: "derives only under the new grammar, whose analysis is the gold one",
    NEITHER: "derives under neither grammar, so the packaged one's analysis stays the gold one",
}
_EFFECTS_ON_TRAINING = {
    BROKEN: "no longer derives, so the packaged grammar's analysis stays the gold one",
    CHANGED: "gives another gold analysis than under the packaged grammar",
}
_NAMED = 5  # tunes in a warning


class Gold(NamedTuple):
    """A tune in the terms of one grammar. `new_combinators` has one for each use of any in its derivation."""

    chart: Chart
    annotations: tuple[Annotation, ...]
    path: tuple[Point, ...]
    dependencies: tuple[Dependency, ...]
    new_combinators: tuple[str, ...] = ()

    @property
    def entries(self) -> tuple[str, ...]:
        return tuple(annotation.entry for annotation in self.annotations)


class Departure(NamedTuple):
    """A tune, at `place` in its corpus, on which two grammars disagree. `effect` is a key of `EFFECTS`."""

    place: int
    title: str
    effect: str
    detail: str


class GoldStandard(NamedTuple):
    """What two grammars are scored against: the same analyses, in the terms of each."""

    tunes: list[Gold]
    baseline_tunes: list[Gold]
    departures: list[Departure]

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(_warnings(self.departures, EFFECTS))


class _Attempt(NamedTuple):
    """A tune under one grammar, with its analysis or else the reason that it has none."""

    tune: AnnotatedTune
    analysis: Interpretation | None
    new_combinators: tuple[str, ...] = ()
    failure: str = ""

    @classmethod
    def of(cls, tune: AnnotatedTune, grammar: Grammar, other: Grammar | None = None) -> "_Attempt":
        tune = tune.in_terms_of(grammar, other)
        try:
            sign = tune.derive(grammar)
        except CorpusError as error:
            return cls(tune, None, failure=error.message)
        if not grammar.new_combinators:
            return cls(tune, sign.interpret())
        used = (node.origin.name for node in sign.nodes() if isinstance(node.origin, Rule))
        return cls(tune, sign.interpret(), tuple(name for name in used if name in grammar.new_combinators))

    def gold(self, analysis: Interpretation) -> Gold:
        return Gold(self.tune.chart, self.tune.annotations, *analysis, self.new_combinators)


def gold_analyses(tunes: Iterable[AnnotatedTune], grammar: Grammar) -> list[Gold]:
    """Each tune as this grammar derives it or, if an edit has broken it, as the packaged one does."""
    return training_gold(tunes, grammar)[0]


def training_gold(tunes: Iterable[AnnotatedTune], grammar: Grammar) -> tuple[list[Gold], tuple[str, ...]]:
    """The `gold_analyses`, and warnings of the tunes that an edit has affected."""
    found = _settle(tunes, grammar, load_grammar(), baseline_wins=False)
    return found.tunes, tuple(_warnings(found.departures, _EFFECTS_ON_TRAINING))


def baseline_gold(tunes: Iterable[AnnotatedTune], grammar: Grammar, baseline: Grammar) -> GoldStandard:
    """What to score against: each tune as the baseline derives it, so that no edit can drop a tune or move its answer.

    Only where the baseline cannot derive a tune does the other grammar give its analysis.
    """
    return _settle(tunes, grammar, baseline, baseline_wins=True)


def _settle(tunes: Iterable[AnnotatedTune], grammar: Grammar, baseline: Grammar, baseline_wins: bool) -> GoldStandard:
    found = GoldStandard([], [], [])
    for place, tune in enumerate(tunes):
        new = _Attempt.of(tune, grammar, baseline)
        old = new if baseline.text == grammar.text else _Attempt.of(tune, baseline)
        if new.analysis and not old.analysis:  # it may be written in the new grammar's names
            old = _Attempt.of(tune, baseline, grammar)
        if new.analysis and old.analysis:
            analysis = old.analysis if baseline_wins else new.analysis
            effect, detail = CHANGED, _first_difference(tune, old.analysis, new.analysis)
        elif new.analysis:
            analysis, effect, detail = new.analysis, ADDED, old.failure
        elif old.analysis:
            analysis, effect, detail = old.analysis, BROKEN, new.failure
        elif packaged := _Attempt.of(tune, load_grammar()).analysis:
            analysis, effect, detail = packaged, NEITHER, new.failure
        else:
            raise CorpusError(new.failure)
        if detail:
            found.departures.append(Departure(place, tune.chart.title, effect, detail))
        found.tunes.append(new.gold(analysis))
        found.baseline_tunes.append(old.gold(analysis))
    return found


def _first_difference(tune: AnnotatedTune, old: Interpretation, new: Interpretation) -> str:
    for before, after in zip_longest(zip(*old, strict=True), zip(*new, strict=True)):
        if before != after:
            chord = min(point.chord for point, _ in filter(None, (before, after)))
            return f"{tune.locate(chord)}: the analysis differs from here"
    return ""


def _warnings(departures: Sequence[Departure], wordings: Mapping[str, str]) -> Iterator[str]:
    for effect, wording in wordings.items():
        if found := [each for each in departures if each.effect == effect]:
            titles = ", ".join(each.title for each in found[:_NAMED])
            if len(found) > _NAMED:
                titles += f" and {len(found) - _NAMED} more"
            yield f"the annotation of {counted(len(found), 'tune')} {wording}: {titles}"
            if effect == BROKEN:
                yield f"the first of them: {found[0].detail}"
