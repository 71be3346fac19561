"""What the user is working on, and its analysis as the app shows it."""

from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from jazzhmm.analysis.result import Analysis
from jazzhmm.analysis.systems import analyse, keyed
from jazzhmm.app.anchoring import carried_over
from jazzhmm.ccg.grammar import parse_grammar
from jazzhmm.errors import ChartError, JazzError
from jazzhmm.models.keys.model import Keys
from jazzhmm.models.model import Model
from jazzhmm.models.storage import model_to_use
from jazzhmm.music.chart import Chart
from jazzhmm.music.corrections import Correction
from jazzhmm.music.key import Key, read_key
from jazzhmm.music.pitch import NOTE_NAMES, shifted
from jazzhmm.options import DEFAULT_SYSTEM, ParserOptions
from jazzhmm.readers.corrections import read_corrections
from jazzhmm.readers.formats import find_tunes, format_of

GRAMMAR_NAME = "your grammar"

_OPTIONS = ParserOptions(beam=4, width=12)  # only for a grammar that needs CKY, which is otherwise too slow to type to
_INSTRUMENTS = {"C": 0, "Bb": 2, "Eb": 3}  # how many fifths above the sound each reads
_SHARP_TONICS = ("F#", "C#", "G#")  # those of keys in common use; any other is spelt as its flat

_Corrections = tuple[Correction, ...]


class Work(Struct, frozen=True):
    """A typed chart, and the `key` to show it in, by its tonic, if not its own.

    The `corrections` count their bars in the `anchor`, which is the text as it was when they were made.
    """

    text: str
    corrections: tuple[str, ...] = ()
    anchor: str | None = None
    key: str = ""


class View(Struct, frozen=True):
    """What holds for every tune: the pitch of the player's instrument, and the text of an edited grammar."""

    instrument: Literal["C", "Bb", "Eb"] = "C"
    grammar: str | None = None


class Shown(NamedTuple):
    """An analysis, and the `chart` as it was typed.

    corrections  those in force
    waiting      those whose chord is mistyped for now. They are saved, and apply again once it is mended.
    lost         those whose chord has changed or gone
    """

    analysis: Analysis
    chart: Chart
    corrections: tuple[Correction, ...]
    waiting: tuple[Correction, ...]
    lost: tuple[str, ...]

    @property
    def semitones(self) -> int:
        """How far above the typed chart it is shown."""
        first = self.chart.sounding[0]
        return ((self.analysis.chart.chords[first].root or 0) - (self.chart.chords[first].root or 0)) % 12

    def untransposed(self, key: Key) -> Key:
        """A key of the sheet, as it is in the typed chart."""
        return key._replace(tonic=(key.tonic - self.semitones) % 12)


class NotOneTuneError(ChartError):
    """A text holds several tunes, or is in a format that is not typed. It can be added to the library."""


@lru_cache(maxsize=8)
def chart_of(text: str) -> Chart:
    if text.strip() and format_of(text) not in ("text", "chordpro"):
        raise NotOneTuneError("this is a link or a file, not a typed chart")
    tunes = find_tunes(text)
    first = next(tunes)
    if first.among > 1:
        raise NotOneTuneError(f"this text holds {first.among:,} tunes")
    return first.read()


def model_for(view: View) -> Model:
    return model_to_use(None, None if view.grammar is None else parse_grammar(view.grammar, GRAMMAR_NAME))


@lru_cache(maxsize=4)
def shown(work: Work, view: View) -> Shown:
    """One request after another asks about the same sheet, so the last few are kept."""
    chart, model = chart_of(work.text), model_for(view)
    kept, waiting, lost = _corrections(work, chart, model)
    title = chart.title if view.instrument == "C" else f"{chart.title or 'Untitled'} ({view.instrument[0]}♭ part)"
    corrected = replace(chart, title=title, corrections=(*chart.corrections, *kept))
    analysis = analyse(corrected, model=model, options=_OPTIONS, transpose=_transposition(work, view), pieces=True)
    return Shown(analysis, chart, kept, waiting, lost)


def corrected_keys(chart: Chart, corrections: tuple[Correction, ...], model: Model) -> Keys:
    """The chart's keys under these corrections. It raises if one of them cannot be made."""
    return keyed(replace(chart, title="", corrections=corrections), DEFAULT_SYSTEM, model).keys


def _transposition(work: Work, view: View) -> int | str | None:
    fifths = _INSTRUMENTS[view.instrument]
    if not work.key:
        return 7 * fifths % 12 or None
    tonic = work.key if work.key in _SHARP_TONICS else NOTE_NAMES[read_key(work.key).tonic]
    return shifted(tonic, fifths)


def _corrections(work: Work, chart: Chart, model: Model) -> tuple[_Corrections, _Corrections, tuple[str, ...]]:
    """Those in force, those that wait and those that are lost, as `Shown` has them. None may cost the sheet."""
    made: dict[str, Correction | None] = {text: _read(text) for text in work.corrections}
    if made and work.anchor not in (None, work.text):
        made = _carried(made, work.anchor or "", work.text)
    placed = tuple(filter(None, made.values()))
    if not placed or _can_be_made(chart, placed, model):
        kept = placed
    else:
        kept = tuple(each for each in placed if _can_be_made(chart, (each,), model))
    waiting = tuple(each for each in placed if each not in kept and _is_at_a_no_chord(chart, each))
    return kept, waiting, tuple(text for text, each in made.items() if each not in (*kept, *waiting))


def _is_at_a_no_chord(chart: Chart, correction: Correction) -> bool:
    first, last = correction.first, correction.last
    return last.bar <= chart.length_in_bars() and None in (chart.index_at(*first), chart.index_at(*last))


def _carried(made: dict[str, Correction | None], anchor: str, text: str) -> dict[str, Correction | None]:
    try:
        before = chart_of(anchor)
    except JazzError:  # it was saved with a mistake in it, so their bars are all that there is to go by
        return made
    move = carried_over(anchor, before, text, chart_of(text))
    return {name: correction and move(correction) for name, correction in made.items()}


def _read(text: str) -> Correction | None:
    try:
        return next(iter(read_corrections(text)), None)
    except JazzError:
        return None


def _can_be_made(chart: Chart, corrections: tuple[Correction, ...], model: Model) -> bool:
    try:
        corrected_keys(chart, corrections, model)
    except JazzError:
        return False
    return True
