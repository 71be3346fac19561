"""Scoring the keys, numerals and devices of analyses against a file of labels."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import jazzhmm
from jazzhmm.analysis.record import ChordAnalysis
from jazzhmm.ccg.grammar import Grammar
from jazzhmm.errors import CorpusError, counted, located, quoted, suggestion
from jazzhmm.evaluation.labels import LabelledChord, LabelledTune
from jazzhmm.music.chart import Chart
from jazzhmm.music.numerals import read_numeral
from jazzhmm.readers.symbols import read_chord
from jazzhmm.version import EVALUATION_FORMAT
from jazzhmm.writers.terminal import printable, table

MEASURES = {
    "key": "chords in a fair key",
    "numeral": "and with a fair numeral",
    "device": "and with a fair device",
    "clean_tunes": "tunes with a fair key and no wrong chord",
    "marked": "chords marked as doubtful",
    "errors_marked": "wrong chords marked",
}
_KEY, _NUMERAL, _RIGHT = 1, 2, 3  # how many of key, numeral and device are right


class Judgement(NamedTuple):
    """How many of a chord's key, numeral and device are right, where each counts only if those before it do."""

    title: str
    record: ChordAnalysis
    label: LabelledChord
    right: int


class Marks(NamedTuple):
    """A judgement of each labelled chord, and whether each tune is clean."""

    chords: list[Judgement]
    clean: list[bool]

    def figures(self) -> dict[str, float]:
        """Each of `MEASURES`, in per cent."""
        answers = {
            "key": [chord.right >= _KEY for chord in self.chords],
            "numeral": [chord.right >= _NUMERAL for chord in self.chords],
            "device": [chord.right >= _RIGHT for chord in self.chords],
            "clean_tunes": self.clean,
            "marked": [chord.record.doubtful for chord in self.chords],
            "errors_marked": [chord.record.doubtful for chord in self.chords if chord.right < _RIGHT],
        }
        return {name: 100 * sum(truths) / len(truths) if truths else 100.0 for name, truths in answers.items()}


def mark(tunes: Sequence[LabelledTune], charts: Iterable[Chart], **settings: Any) -> Marks:
    """Analyse the first chart of each tune's title, with `analyse`'s keywords, and judge it."""
    by_title = {chart.title: chart for chart in reversed(list(charts))}
    marks = Marks([], [])
    for tune in tunes:
        if tune.title not in by_title:
            raise CorpusError(f"no chart is called {quoted(tune.title)}{suggestion(tune.title, by_title)}")
        _check(tune, by_title[tune.title])
        analysis = jazzhmm.analyse(by_title[tune.title], **settings)
        judged = [
            _judged(tune.title, analysis.chords[i], label) for i, label in sorted(tune.chords.items()) if label.fair
        ]
        marks.chords.extend(judged)
        marks.clean.append(analysis.explanation.key in tune.keys and all(each.right == _RIGHT for each in judged))
    return marks


def _check(tune: LabelledTune, chart: Chart) -> None:
    """Labels that are out of step with their chart would give a score that means nothing."""
    for index, label in tune.chords.items():
        with located(label.place, quoted(tune.title)):
            if index >= len(chart.chords):
                raise CorpusError(f"it has a label at index {index}, but {counted(len(chart.chords), 'chord')}")
            if label.fair and read_chord(label.symbol).root != (chord := chart.chords[index]).root:
                raise CorpusError(f"it has {chord.symbol} at index {index}, not {quoted(label.symbol)}")


def unknown_devices(tunes: Sequence[LabelledTune], grammar: Grammar) -> list[str]:
    """Those in the labels that no naming rule gives, which may be misspelt."""
    labelled = {
        device for tune in tunes for chord in tune.chords.values() for fair in chord.fair for device in fair.devices
    }
    return sorted(labelled - {rule.device for rule in grammar.names.rules})


def _judged(title: str, record: ChordAnalysis, label: LabelledChord) -> Judgement:
    numeral = read_numeral(record.numeral or "")
    keyed = [fair for fair in label.fair if fair.key == record.key]
    named = [fair for fair in keyed if numeral and fair.numeral.sound == numeral.sound]
    return Judgement(title, record, label, bool(keyed) + bool(named) + any(record.device in f.devices for f in named))


def summarise(marks: Marks, baseline: Marks | None = None) -> dict[str, Any]:
    """As JSON data. With a baseline it also has the chords that have become right, and those that have gone wrong."""
    summary: dict[str, Any] = {
        "format_version": EVALUATION_FORMAT,
        "tunes": len(marks.clean),
        "chords": len(marks.chords),
        "scores": marks.figures(),
        "wrong": [_fields(chord) for chord in marks.chords if chord.right < _RIGHT],
        "against": None,
    }
    if baseline:
        pairs = list(zip(baseline.chords, marks.chords, strict=True))
        summary["against"] = {
            "scores": baseline.figures(),
            "better": [_fields(new) for old, new in pairs if old.right < _RIGHT == new.right],
            "worse": [_fields(new) for old, new in pairs if new.right < _RIGHT == old.right],
        }
    return summary


def _fields(chord: Judgement) -> dict[str, Any]:
    record = chord.record
    found = f"{record.numeral}{'?' if record.doubtful else ''} in {record.key_name}, {record.device}"
    return {
        "title": chord.title,
        "bar": record.bar,
        "symbol": record.chord.symbol,
        "found": found,
        "fair": chord.label.words,
    }


def as_text(summary: dict[str, Any]) -> str:
    """The figures, and then the wrong chords or, in a comparison, those that changed."""
    against = summary["against"]
    columns = {"before": against["scores"], "after": summary["scores"]} if against else {"per cent": summary["scores"]}
    rows = [[words, *(f"{scores[name]:.1f}" for scores in columns.values())] for name, words in MEASURES.items()]
    lines = [f"{counted(summary['tunes'], 'tune')}, {counted(summary['chords'], 'labelled chord')}", ""]
    lines += table([["", *columns], *rows], right=(1, 2))
    lists = {"Now right": against["better"], "Now wrong": against["worse"]} if against else {"Wrong": summary["wrong"]}
    for heading, chords in lists.items():
        lines += ["", f"{heading}: {counted(len(chords), 'chord')}"]
        lines += [
            printable("  {title}, bar {bar}, {symbol}: {found} (fair: {fair})".format_map(each)) for each in chords
        ]
    return "\n".join(lines) + "\n"
