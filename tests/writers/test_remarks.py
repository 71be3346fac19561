"""The page says what the terminal says, but once for a repeated bar."""

import html
import re

import jazzhmm
from jazzhmm.music.key import MINOR, Key
from jazzhmm.writers.article import article, theory
from jazzhmm.writers.drawing.pen import engraved
from jazzhmm.writers.remarks import short_key_name


def lines_of(part):
    return [html.unescape(re.sub("<.*?>", "", item)) for item in re.findall("<li>(.*?)</li>", part)]


def on_the_page(analysis, style):
    return lines_of(re.search(rf'(?s)<details class="{style}".*?</details>', article(analysis))[0])


def on_the_terminal(text):
    return re.findall(r"^bar (\d+) +(\S+) +(.*)", text.replace("\n" + " " * 10, " "), re.M)


def test_the_notes_are_the_same():
    analysis = jazzhmm.analyse("Cmaj7 | Dm7 G7 | Em7 A7 | Dm7 Db7 | Cmaj7 | Dm7 G7")
    notes = on_the_terminal(jazzhmm.render(analysis, "text"))
    assert [bar for bar, _, _ in notes] == ["2", "4", "6"]
    assert on_the_page(analysis, "remarks") == [engraved(f"Bar {bar}, {chord}: {role}") for bar, chord, role in notes]


def test_a_repeated_bar_has_one_note_on_the_page():
    analysis = jazzhmm.analyse("|: Cmaj7 | Dm7 Db7 | Cmaj7 | Cmaj7 :|")
    assert [bar for bar, _, _ in on_the_terminal(jazzhmm.render(analysis, "text"))] == ["2", "6"]
    assert [note.split(":")[0] for note in on_the_page(analysis, "remarks")] == ["Bar 2, D♭7"]


def test_another_reading_differs_on_the_same_chords():
    analysis = jazzhmm.analyse("Cmaj7 | Em7 A7 | Dm7 Db7 | Cmaj7", top=3)
    _, *readings = jazzhmm.render(analysis, "text").split("\nReading ")
    expected = [[(bar, engraved(chord)) for bar, chord, _ in on_the_terminal(text)] for text in readings]
    listed = [lines_of(part) for part in theory(analysis).split("<h3>")[1:]]
    assert [re.findall(r"^Bar (\d+), (\S+): \S+ in \S+ m", "\n".join(lines), re.M) for lines in listed] == expected
    assert all(expected)


def test_a_keys_short_name_is_spelt_as_the_tune_is():
    analysis = jazzhmm.analyse("Gbmaj7 | Abm7 Db7 | Gbmaj7")
    assert [short_key_name(analysis, key) for key in (Key(6), Key(7, MINOR))] == ["Gb", "Gm"]


def test_a_chart_whose_own_key_is_overruled_says_so():
    chords = "Cm7 | F7 | Bbmaj7 | Ebmaj7 | Cm7 | F7 | Bbmaj7"
    overruled, agreed = (jazzhmm.analyse(f"Key: {key}\n{chords}") for key in ("E", "Bb"))
    assert "Key: Bb major (the chart says E major)" in jazzhmm.render(overruled, "text")
    assert "B♭ major (the chart says E major)" in article(overruled)
    assert "the chart says" not in jazzhmm.render(agreed, "text") + article(agreed)
