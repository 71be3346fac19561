"""A chart in another key. Each chord is spelt by its numeral, so Db7 before C becomes Eb7 before D, and never D#7."""

import re
from dataclasses import replace
from functools import lru_cache

from jazzhmm.analysis.result import Analysis
from jazzhmm.errors import ChartError, JazzError, located, quoted, wrong_type
from jazzhmm.music.chart import Chart
from jazzhmm.music.chords import Chord
from jazzhmm.music.corrections import Correction
from jazzhmm.music.form import Form
from jazzhmm.music.key import MINOR, Key, plainest_signature, read_key, read_signature, signature_of, tonic_of
from jazzhmm.music.numerals import DEGREES, Numeral, read_numeral
from jazzhmm.music.pitch import fifths, note_at, pitch_class
from jazzhmm.music.spelling import readable
from jazzhmm.music.tones import interval, steps, suffix, tones_of
from jazzhmm.readers.symbols import chord_or_none

_NOTES = re.compile(r"^[A-Ga-g][b#♭♯]*|/[A-Ga-g][b#♭♯]*$")


def read_transposition(text: str | int) -> int | str:
    """A number of semitones, or else the name of a key."""
    if isinstance(text, bool):
        raise wrong_type(text, "semitones or a key to transpose to")
    if isinstance(text, int) or re.fullmatch(r"[-+−]?\d{1,3}", text.strip()):
        return int(str(text).replace("−", "-"))
    try:
        read_key(text)
    except ChartError:
        raise JazzError(f"{quoted(text)} is not a number of semitones, such as -2, or a key, such as Bb") from None
    return text


def transposed(analysis: Analysis, by: int | str, key: Key | None) -> tuple[Chart, Key | None]:
    """An analysis's chart, moved by semitones or to a key's tonic, and the key that was given for it, moved too."""
    chart, home, by = analysis.chart, analysis.explanation.key, read_transposition(by)
    if isinstance(by, int):
        signature = plainest_signature(signature_of(analysis.explanation.spell(home.tonic), home.mode) + 7 * by)
        mover = _Mover(by % 12, -6 if signature == 6 else signature)
    else:
        with located(quoted(chart.title) if chart.title else ""):
            _check_mode(by, home.mode)
        signature = signature_of(tonic_of(read_signature(by), read_key(by).mode), home.mode)
        mover = _Mover((read_key(by).tonic - home.tonic) % 12, _nearest(signature, signature))
    if not mover.semitones and isinstance(by, int):
        return chart, key

    form = chart.written_form()
    spelt: dict[tuple[int, int], Chord] = {}  # a written chord is spelt as it is first heard
    for origin, record, heard in zip(form.origins, analysis.chords, analysis.heard.chords, strict=True):
        if origin not in spelt:
            spelt[origin] = mover.chord(record.chord, record.key, read_numeral(record.numeral or ""), heard)
    played = zip(form.origins, chart.chords, strict=True)
    chords = [
        spelt[origin] if mover.is_moved(chord, spelt[origin]) else mover.chord(chord, home) for origin, chord in played
    ]
    moved = replace(
        chart,
        chords=tuple(chords),
        key=chart.key and mover.key(chart.key),
        signature=None if chart.signature is None else _nearest(chart.signature + 7 * mover.semitones, mover.signature),
        form=chart.form and _moved_form(form, spelt, mover, home),
        corrections=tuple(map(mover.correction, chart.corrections)),
    )
    return moved, key and mover.key(key)


def _check_mode(name: str, mode: str) -> None:
    """A bare note suits a tune in either mode. `Ebm` and `Eb major` state one, which a move cannot bring about."""
    wanted, signature = read_key(name).mode, read_signature(name)
    is_stated = wanted == MINOR or "m" in name.lower()
    if is_stated and wanted != mode:
        tonic, relative = tonic_of(signature, wanted), tonic_of(signature, mode)
        raise JazzError(
            f"a tune in a {mode} key cannot be transposed to {tonic} {wanted}: "
            f"give {tonic} for {tonic} {mode}, or {relative} for {relative} {mode}, which has the same signature"
        )


class _Mover:
    """Moves keys and chords by so many semitones, into a key with this signature."""

    def __init__(self, semitones: int, signature: int) -> None:
        self.semitones, self.signature = semitones, signature

    def key(self, key: Key) -> Key:
        return key._replace(tonic=(key.tonic + self.semitones) % 12)

    def tonic(self, key: Key) -> str:
        """That of a key once it is moved."""
        signature = 7 * self.key(key).tonic + signature_of("C", key.mode)
        return tonic_of(_nearest(signature, self.signature), key.mode)

    def correction(self, correction: Correction) -> Correction:
        if not isinstance(correction.value, Key):
            return correction
        words = self.tonic(correction.value) + ("m" if correction.value.mode == MINOR else "")
        return correction._replace(value=self.key(correction.value), words=words)

    def is_moved(self, chord: Chord, other: Chord) -> bool:
        """Whether the other is this chord, moved."""
        root = None if chord.root is None else (chord.root + self.semitones) % 12
        return other.root == root and _shape(other) == _shape(chord)

    def chord(self, chord: Chord, key: Key, numeral: Numeral | None = None, heard: Chord | None = None) -> Chord:
        """The numeral spells the root of the chord as it is heard. Any other note is spelt by its place in that."""
        heard = heard or chord
        if chord.root is None or heard.root is None:
            return chord
        tonic = self.tonic(key)
        signature = signature_of(tonic, key.mode)
        root = fifths(tonic) + (numeral or Numeral(DEGREES[(heard.root - key.tonic) % 12])).fifths
        root = readable(root, signature)
        tones = {interval(tone): steps(tone) for tone in sorted(tones_of(heard.quality, heard.extensions))} | {0: 0}

        def spelt(pitch: int) -> str:
            in_key = fifths(tonic) + Numeral(DEGREES[(pitch - key.tonic) % 12]).fifths
            step = tones.get((pitch - (heard.root or 0)) % 12)
            return note_at(readable(in_key if step is None else root + step, signature))

        return _respelt(chord, spelt(chord.root), "" if chord.bass is None else spelt(chord.bass))


def _shape(chord: Chord) -> tuple[str, tuple[str, ...], int]:
    return chord.quality, chord.extensions, chord.inversion


def _nearest(signature: int, other: int) -> int:
    """The signature of up to six sharps or flats that sounds the same. Six of either takes the other's side."""
    plainest = plainest_signature(signature)
    return -6 if plainest == 6 and other < 0 else plainest


@lru_cache(maxsize=4096)
def _respelt(chord: Chord, root: str, bass: str) -> Chord:
    """A chord on other notes. It keeps the rest of its symbol as it was typed, if that still reads the same."""
    slash = f"/{bass}" if bass else ""
    moved = Chord(root + _NOTES.sub("", chord.symbol) + slash, pitch_class(root), chord.quality, None, chord.extensions)
    if bass:
        moved = replace(moved, bass=pitch_class(bass))
    if chord_or_none(moved.symbol) == moved:
        return moved
    return replace(moved, symbol=root + suffix(chord.quality, chord.extensions) + slash)


def _moved_form(form: Form, spelt: dict[tuple[int, int], Chord], mover: _Mover, home: Key) -> Form:
    """A slot that starts no played chord is spelt as the last with the same chord, or else in the tune's key."""
    latest: dict[Chord, Chord] = {}
    bars = []
    for number, bar in enumerate(form.bars):
        slots = []
        for place, slot in enumerate(bar.slots):
            if slot.chord:
                latest[slot.chord] = (
                    spelt.get((number, place)) or latest.get(slot.chord) or mover.chord(slot.chord, home)
                )
            slots.append(slot._replace(chord=slot.chord and latest[slot.chord]))
        bars.append(bar._replace(slots=tuple(slots)))
    return form._replace(bars=tuple(bars))
