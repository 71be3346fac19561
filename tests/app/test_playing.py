"""In a browser: the notes that are scheduled to sound."""

import pytest
from app.driving import both_homes, until
from selenium.webdriver import Keys

from jazzhmm.music.accompaniment import accompany
from jazzhmm.readers import as_chart

SHORT = "Dm7 G7 | Cmaj7"  # eight quarter notes

# The tests move the audio clock themselves, so a busy machine changes nothing, and nobody waits for the music.
SPY = """
window.clock = 0;
window.tones = [];
window.mutings = 0;
if (window.isSpying) return;
window.isSpying = true;
Object.defineProperty(AudioContext.prototype, "currentTime", { get: () => clock });
AudioContext.prototype.resume = async () => {};
const { start } = OscillatorNode.prototype;
OscillatorNode.prototype.start = function (seconds) {
  tones.push([seconds, Math.round(69 + 12 * Math.log2(this.frequency.value / 440))]);
  start.call(this, seconds);
};
const { disconnect } = GainNode.prototype;
GainNode.prototype.disconnect = function () {
  mutings++;
  disconnect.call(this);
};
window.tickers = new Map();
window.setInterval = (tick) => tickers.set(tickers.size + 1, tick).size;
window.clearInterval = (id) => tickers.set(id, () => {});
"""
PASS = """
const lit = [];
for (const end = clock + arguments[0]; clock < end; clock += 0.03) {
  tickers.forEach((tick) => tick());
  const index = document.querySelector("#sheet .chord.sounding")?.dataset.i ?? null;
  if (index !== (lit.at(-1)?.[1] ?? null)) lit.push([clock, index]);
}
return lit;
"""


@pytest.fixture(autouse=True)
def spying(app):
    app.open(SHORT)
    app.run(SPY)
    set_tempo(app, 120)
    set_loop(app, True)


def set_tempo(app, tempo):
    app.fill("#tempo", f"{tempo}{Keys.TAB}")


def set_loop(app, is_on):
    if is_pressed(app, "#loop") != is_on:
        app.click("#loop")


def is_pressed(app, button):
    return app.find(button).get_attribute("aria-pressed") == "true"


def play(app):
    app.click("#play")
    until(lambda: app.run("return tones.length"))


def let_pass(app, seconds):
    """Gives the time at which each chord was lit, and its index."""
    return app.run(PASS, seconds)


def heard(app):
    """Each note's seconds from the first, and its pitch."""
    tones = app.run("return tones")
    first = min(seconds for seconds, _ in tones)
    return sorted((round(seconds - first, 3), pitch) for seconds, pitch in tones)


def written(text, tempo, since=0):
    notes = [note for note in accompany(as_chart(text)) if note.start >= since]
    return sorted((round(float(note.start - since) * 60 / tempo, 3), note.pitch) for note in notes)


@pytest.mark.sample
@pytest.mark.parametrize("app", ["served", "static", "webkit"], indirect=True)
def test_the_accompaniment_is_played_once_with_each_chord_lit(app):
    set_loop(app, False)
    set_tempo(app, 60)
    play(app)
    lit = let_pass(app, 12)
    assert heard(app) == written(SHORT, 60)
    assert [index for _, index in lit] == ["0", "1", "2", None]
    assert [seconds - lit[0][0] for seconds, _ in lit] == pytest.approx([0, 2, 4, 8], abs=0.04)
    assert not is_pressed(app, "#play")


def test_a_loop_goes_round_with_no_gap_until_it_is_stopped(app):
    play(app)
    let_pass(app, 9)
    once = written(SHORT, 120)
    twice = once + [(round(seconds + 4, 3), pitch) for seconds, pitch in once]
    assert heard(app)[: len(twice)] == twice
    app.run("mutings = 0")
    app.click("#play")
    before = heard(app)
    assert let_pass(app, 3) == []
    assert heard(app) == before
    until(lambda: app.run("return mutings"))


@both_homes
def test_a_b_flat_part_sounds_at_concert_pitch_in_the_chosen_key(app):
    app.open(SHORT, key="F", instrument="Bb")
    assert app.symbols() == "Am7 D7 Gmaj7"
    set_loop(app, False)
    play(app)
    let_pass(app, 5)
    assert heard(app) == written("Gm7 C7 | Fmaj7", 120)


def test_playing_starts_at_the_chosen_chord(app):
    set_loop(app, False)
    app.chord(2)
    play(app)
    let_pass(app, 5)
    assert heard(app) == written(SHORT, 120, since=4)


def test_a_new_tempo_is_heard_while_it_plays(app):
    play(app)
    let_pass(app, 1)
    set_tempo(app, 9999)
    fastest = int(app.find("#tempo").get_attribute("max"))
    assert app.value("#tempo") == str(fastest)
    starts = [seconds for seconds, index in let_pass(app, 8) if index == "0"]
    assert starts[-1] - starts[-2] == pytest.approx(8 * 60 / fastest, abs=0.04)


def test_an_edit_is_heard_and_another_tune_stops_the_music(app):
    play(app)
    app.write("Dm7 G7 | Cmaj7 | A7")
    until(lambda: "3" in [index for _, index in let_pass(app, 6)])
    app.open(SHORT)
    assert not is_pressed(app, "#play")
    assert let_pass(app, 1) == []


def test_the_real_clock_moves_the_light_on(app):
    app.reload()  # without the spy
    until(app.symbols, "Dm7 G7 Cmaj7")
    set_tempo(app, 300)
    app.click("#play")
    until(lambda: app.texts('.chord.sounding[data-i="2"]'))
