"""Random charts, typed in random mixtures of styles, read back unchanged. A damaged word is pointed at."""

import random
import re
from typing import NamedTuple

import pytest

from jazzhmm.errors import ChartError
from jazzhmm.music.pitch import pitch_class
from jazzhmm.readers import read_each
from jazzhmm.readers.note_names import SYSTEMS, in_letters

ROOTS = ["C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"]
NAMES = {
    "letters": ROOTS,
    "signs": [root.replace("b", "♭").replace("#", "♯") for root in ROOTS],
    "words": [root.replace("b", " flat").replace("#", " sharp") for root in ROOTS],
    "syllables": ["Do", "Reb", "Re", "Mib", "Mi", "Fa", "Fa#", "Sol", "Lab", "La", "Sib", "Si"],
    "numerals": ["I", "bII", "II", "bIII", "III", "IV", "#IV", "V", "bVI", "VI", "bVII", "VII"],
}
QUALITIES = {
    "maj7": ["maj7", "M7", "Δ7", "^7", " major 7"],
    "min7": ["m7", "-7", "min7", " minor 7"],
    "dom7": ["7", "9", "13", "7b9", "7(b9, #11)", " 7"],
    "halfdim7": ["m7b5", "ø7", "m7(b5)"],
    "min": ["m", "m6", " minor"],
    "maj": ["", "6", "6/9"],
}
LABELS = ["[{}]", "{}:", "({})", "{})", "Section {}", "**{}:**"]
MARGINS = ["", "", "  ", "> ", "• ", "\t"]
REMARKS = ["(slowly)", "let it ring", "rit.", "(with the bass)"]
COUNTS = ["x2", "(x2)", "2x", "(2 times)"]
MARK = "\0"  # around each chord, until the text is whole


class Typed(NamedTuple):
    file: str
    text: str
    played: list  # the root, quality and beats of each chord
    words: list  # the line, and the slice of it, of each chord that was typed


def spell(chance, names, chord):
    root, quality = chord
    endings = [ending for ending in QUALITIES[quality] if names in ("letters", "signs", "words") or " " not in ending]
    ending = chance.choice(endings)
    return MARK + NAMES[names][root] + (" " + ending if names == "words" and ending[:1].isalpha() else ending) + MARK


def cell(chance, names, bar, before):
    if bar == before and chance.random() < 0.7:
        return "%"
    chords = [spell(chance, names, chord) for chord in bar]
    if chance.random() < 0.2:
        return " ".join(chord + " /" * (4 // len(bar) - 1) for chord in chords)
    return " ".join(chords)


def row(chance, cells, layout):
    """A row's text, and how often it is played."""
    if layout == "csv":
        return ",".join(f'"{each}"' if "," in each else each for each in cells), 1
    if layout == "brackets":
        return " ".join(f"[{each}]" for each in cells), 1
    if layout == "list":
        return chance.choice([" ", "   ", ", ", " - ", " -> "]).join(cells), 1
    bars, kind = chance.choice([" | ", "|", "  |  ", " │ "]).join(cells), chance.random()
    if kind < 0.1:
        return f"|: {bars} :|", 2
    if kind < 0.2:
        return f"| {bars} | {chance.choice(COUNTS)}", 2
    if kind < 0.25:
        return f"2x | {bars} |", 2
    if kind < 0.35:
        return f"| {bars} | {chance.choice(REMARKS)}", 1
    return chance.choice([f"| {bars} |", f"{bars} |", f"|| {bars} ||"]), 1


def typed(seed):
    chance = random.Random(seed)
    names = chance.choice([*NAMES, "letters", "letters"])
    layout = chance.choice(["bars", "bars", "bars", "csv", "list", "lyrics", "brackets"])
    is_plain = layout in ("list", "lyrics")
    lines = ["Key: C"] if names == "numerals" or chance.random() < 0.3 else []
    lines = chance.choice([[], ["Some Old Tune", ""], ["Title: Another"]]) + lines
    margin = "" if layout == "csv" else chance.choice(MARGINS)
    label = chance.choice(LABELS) if layout == "bars" and chance.random() < 0.6 else ""
    played, before = [], None
    for letter in "ABC"[: chance.randint(2, 3)]:
        lines += [label.format(letter)] if label else []
        bars, cells = [], []
        for place in range(4):
            chords = [(chance.randrange(12), chance.choice(list(QUALITIES))) for _ in range(chance.choice([1, 1, 2]))]
            bar = before if place and layout == "bars" and chance.random() < 0.15 else chords[: 1 if is_plain else 2]
            bar = [(bar[0][0], "min7"), *bar[1:]] if not place else bar  # so that no row starts like a section's letter
            if layout == "bars":
                cells.append(cell(chance, names, bar, before if place else None))
            else:
                cells.append(" ".join(spell(chance, names, chord) for chord in bar))
            bars.append(before := bar)
        text, times = ("    ".join(cells), 1) if layout == "lyrics" else row(chance, cells, layout)
        lines += [margin + text, *([margin + "some words to sing along here"] if layout == "lyrics" else [])]
        played += [(*chord, 4 // len(bar)) for bar in bars * times for chord in bar]
    return _unmarked("a.csv" if layout == "csv" else "a.txt", lines, played)


def _unmarked(file, lines, played):
    words = []
    for number, line in enumerate(lines, 1):
        for count, match in enumerate(re.finditer(f"{MARK}(.*?){MARK}", line)):
            words.append((number, match.start() - 2 * count, match.end() - 2 * count - 2))
    return Typed(file, "\n".join(lines).replace(MARK, ""), played, words)


def heard(chart):
    return [(chord.root, chord.quality, beats) for chord, beats in zip(chart.chords, chart.durations, strict=True)]


def test_the_names_are_in_order():
    assert list(map(pitch_class, ROOTS)) == list(range(12))


@pytest.mark.parametrize("batch", range(4))
def test_a_chart_reads_back_unchanged_and_with_no_noise(batch):
    for seed in range(batch, 600, 4):
        case = typed(seed)
        (chart,) = read_each(case.text, case.file)
        assert not isinstance(chart, ChartError), (case.text, chart)
        assert (heard(chart), chart.warnings) == (case.played, ()), case.text
        places = {(span.line, span.column - 1, span.end - 1) for span in chart.spans()}
        assert places >= set(case.words), case.text


def damaged(chance, word):
    """The word with a slip of the finger, or another word in its place."""
    place = chance.randrange(len(word))
    wrong = chance.choice([word[:place] + chance.choice("qzkw") + word[place:], "Q" + word[1:], "Xyz", "qzw", "J7"])
    return "Xyz" if any(in_letters(wrong, system) for system in SYSTEMS) else wrong


@pytest.mark.sample
@pytest.mark.parametrize("batch", range(4))
def test_a_damaged_word_gives_the_same_chart_or_is_pointed_at(batch):
    tolerated = 0
    for seed in range(batch, 600, 4):
        case, chance = typed(seed), random.Random(seed)
        lines = case.text.split("\n")
        number, start, end = chance.choice(
            [word for word in case.words if " " not in lines[word[0] - 1][slice(*word[1:])]] or case.words
        )
        line = lines[number - 1]
        wrong = damaged(chance, line[start:end])
        lines[number - 1] = line[:start] + wrong + line[end:]
        (found,) = read_each("\n".join(lines), case.file)
        messages = [found] if isinstance(found, ChartError) else found.warnings
        spans = [message.span for message in messages if message.span and message.span.line == number]
        is_pointed_at = any(span.column - 1 < start + len(wrong) and start < span.end - 1 for span in spans)
        assert is_pointed_at or (not messages and heard(found) == case.played), ("\n".join(lines), messages)
        tolerated += not isinstance(found, ChartError)
    assert tolerated > 140  # of 150: one bad word does not cost a chart of eight bars or more
