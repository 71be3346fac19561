"""What the sheet, the path and the tree hold. test_page.py checks how they look."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import jazzhmm
from jazzhmm.analysis.record import OtherName
from jazzhmm.music.key import Key
from jazzhmm.music.pitch import pitch_class
from jazzhmm.music.space import pitch_at
from jazzhmm.writers.drawing.links import find_links
from jazzhmm.writers.drawing.path import draw_path
from jazzhmm.writers.drawing.pen import engraved, measure, wrap
from jazzhmm.writers.drawing.sheet import draw_blank, draw_sheet
from jazzhmm.writers.drawing.tree import draw_tree
from jazzhmm.writers.drawing.written import Written


def written(chords, **options):
    return Written.of(jazzhmm.analyse(chords, **options))


def links(chords, **options):
    arrows, brackets = find_links(written(chords, **options))
    return (
        sorted((list(arrow.sources), arrow.target, arrow.style, arrow.label) for arrow in arrows),
        [(first, last, dashed) for first, last, dashed, *_ in brackets],
    )


def elements(tiles, style):
    root = ElementTree.fromstring("<g>" + "".join(tile.body for tile in tiles) + "</g>")
    return [element for element in root.iter() if style in element.get("class", "").split()]


@pytest.mark.parametrize(
    ("plain", "signs"),
    [
        ("Bb7b9/Ab", "B♭7♭9/A♭"), ("subV7/bVI", "subV7/♭VI"), ("F#m7b5", "F♯m7♭5"), ("Ebmaj7", "E♭maj7"),
        ("Abdim7", "A♭dim7"), ("Bbb7", "B♭♭7"), ("Cbass", "Cbass"), ("Bb minor, bar 2", "B♭ minor, bar 2"),
    ],
)  # fmt: skip
def test_flats_and_sharps(plain, signs):
    assert engraved(plain) == signs


def test_wrapping_loses_nothing_and_fits():
    words = "a few words and aVeryLongOneThatMustBeBroken 日本語のテキスト"
    lines = list(wrap(words, 10, 60))
    assert "".join(lines).replace(" ", "") == words.replace(" ", "")
    assert max(measure(line.strip(), 10) for line in lines) <= 60


def test_a_two_five_has_a_bracket_and_its_five_an_arrow():
    assert links("Dm7 G7 | Cmaj7") == ([([1], 2, "plain", "")], [(0, 1, False)])
    assert links("Cmaj7 | Dm7 Db7 | Cmaj7") == ([([2], 3, "dashed", "")], [(1, 2, True)])
    assert links("Dm7 G7 | N.C. | Cmaj7") == ([([1], 3, "plain", "")], [(0, 1, False)])


def test_a_turnaround_names_its_bar():
    assert links("Cmaj7 | Am7 | Dm7 | G7")[0][-1] == ([3], 0, "plain", "bar 1")


def test_delayed_resolutions_share_an_arrow_that_crosses_rows():
    chords = "Dm7 G7 | " * 6 + "Cmaj7"
    assert links(chords)[0] == [([1, 3, 5, 7, 9], 12, "plain", ""), ([11], 12, "plain", "")]
    rows = [elements(row, "arrow") for row in draw_sheet(written(chords))]
    assert [len(arrows) for arrows in rows] == [2, 4]
    assert [sum(len(arrow.findall("*[@class='head']")) for arrow in arrows) for arrows in rows] == [0, 2]


def test_a_dominant_that_is_put_off_by_its_own_minor_chord_keeps_its_arrow():
    assert ([1], 3, "plain", "") in links("Cmaj7 | D7 | Dm7 | G7 | Cmaj7")[0]


def test_a_held_dominant_joins_the_arrow_of_its_last_bar():
    assert [sources for sources, *_ in links("Cmaj7 | Dm7/G | G7 | Cmaj7")[0]] == [[1, 2]]
    assert ([1, 2], 4, "plain", "") in links("C6 | D7#11 | % | Dm7 | G7 | C6")[0]


def test_a_deceptive_resolution_has_its_own_arrow():
    assert ([2], 3, "deceptive", "") in links("Cmaj7 | Dm7 G7 | Am7 | Fmaj7 | Cmaj7")[0]


def test_an_arrow_names_the_bar_that_the_role_names():
    arrows, _ = links("|: Cmaj7 | Dm7 G7 |1. C6 | G7 :|2. C6 | C6")
    assert {(*sources, label) for sources, _, _, label in arrows} == {(2, ""), (2, "bar 7"), (4, "bar 5")}


def test_a_two_five_into_an_ending_keeps_its_bracket():
    _, brackets = find_links(written("|: Cmaj7 | Dm7 |1. G7 | C6 :|2. G7 | C6"))
    assert brackets == [(1, 2, False, True, True), (1, 1, False, True, False), (4, 4, False, False, True)]


def unlinked(tune):
    """The roles on a sheet that name a resolution which no arrow or bracket shows."""
    arrows, brackets = find_links(tune)
    drawn = {(source, arrow.target, arrow.label) for arrow in arrows for source in arrow.sources}
    for cell in tune.cells:
        for record in (tune.analysis.chords[index] for index in cell.passes):
            if named := re.search(r"resolves (?:deceptively )?to \S+ in (bar \d+)", record.role):
                goal = tune.homes[record.arrival]
                has_arrow = {(cell.number, goal, ""), (cell.number, goal, named[1])} & drawn
                if not has_arrow and not any(each.first <= cell.number < goal <= each.last for each in brackets):
                    yield record.role


@pytest.mark.slow
def test_every_resolution_in_real_charts_is_drawn(data, dense):
    charts = jazzhmm.read(data / "charts" / "ireal" / "jazz1460.txt")[::12]
    assert [role for tune in (dense, *map(jazzhmm.analyse, charts)) for role in unlinked(Written.of(tune))] == []


def test_the_path_and_the_tree_spell_as_the_chart_does():
    for root, other in (("F♯", "G♭"), ("G♭", "F♯")):
        tune = jazzhmm.analyse(f"Dbmaj7 | {root}7 | B7 | E7 | A7 | D7 | G7 | Cmaj7", key="C")
        points = {point.findtext("text") for point in elements(draw_path(tune), "point")}
        categories = "".join(category.text for category in elements(draw_tree(tune), "category"))
        assert (root in points, other in points) == (f"{root}:D" in categories, other in categories) == (True, False)


def test_a_doubt_on_a_later_pass_marks_the_numeral_of_that_pass():
    tune = jazzhmm.analyse("|: Cmaj7 | Dm7 G7 :|")
    records = list(tune.chords)
    other = OtherName(Key(7), "G major", "IVmaj7", "diatonic")
    records[3] = records[3]._replace(numeral="Vmaj7", key=Key(5), others=(other,))
    tune.__dict__["explanation"] = replace(tune.explanation, comments=tuple(records))
    cell = Written.of(tune).cells[0]
    assert (cell.numerals, cell.doubted) == (("Imaj7", "F: Vmaj7"), ("F: Vmaj7",))


def test_a_worksheet_gives_nothing_away(dense):
    """It is the same whatever the analysis."""
    one, other = (Written.of(jazzhmm.analyse(dense.chart, key=key)) for key in ("C", "F#"))
    assert list(draw_sheet(one)) != list(draw_sheet(other))
    assert list(draw_blank(one)) == list(draw_blank(other))


def test_a_repeated_chord_shows_each_of_its_analyses():
    tune = written("Cmaj7 |: Dm7 | G7 | Cmaj7 | C7 |1. Fmaj7 :|2. Bmaj7 | Cmaj7", key="C", corrections="10=subV7/VII")
    cell, second = tune.cells[4], engraved(tune.analysis.chords[9].numeral)
    assert cell.played == cell.passes == (4, 9)
    assert (cell.numerals[0], cell.numerals[1][-len(second) :]) == ("V7/IV", second)
    assert tune.cells[2].passes == (2,)


def test_every_played_chord_is_in_each_drawing_once(dense):
    tune = Written.of(dense)
    sheet = [tile for row in draw_sheet(tune, focusable=True) for tile in row]
    everything, sounding = list(range(len(dense.chart.chords))), dense.chart.sounding
    for tiles, style, expected in (
        (sheet, "chord", everything),
        (draw_path(dense, focusable=True), "point", sounding),
        (draw_tree(dense), "leaf", everything),
    ):
        assert sorted(int(n) for found in elements(tiles, style) for n in found.get("data-i", "").split()) == expected


def test_a_quotation_mark_stays_inside_a_chords_spoken_label():
    chart = jazzhmm.analyse("G7 | C").chart
    quoted = replace(chart.chords[0], symbol='G7 "turn"')
    tune = written(replace(chart, chords=(quoted, chart.chords[1]), form=None))
    first, _ = elements([tile for row in draw_sheet(tune, focusable=True) for tile in row], "chord")
    assert first.get("aria-label") == 'G7 "turn" V7, in C major, bar 1'


def test_points_bear_their_notes_names(dense):
    for point in elements(draw_path(dense, focusable=True), "point"):
        for index in map(int, point.get("data-i", "").split()):
            assert pitch_class(point.findtext("text")) == pitch_at(*dense.chords[index].path_point[:2])


def test_the_tree_has_every_combinator(dense):
    drawn = [joint.findtext("title") for joint in elements(draw_tree(dense), "joint")]
    assert sorted(drawn) == sorted(sign.origin.name for sign in dense.derivation.nodes() if sign.parts)


def test_only_chords_in_doubt_are_marked(dense):
    tune = Written.of(dense)
    sheet = [tile for row in draw_sheet(tune, focusable=True) for tile in row]
    unsure = {index for index, record in enumerate(dense.chords) if record.doubtful}
    marked = [chord for chord in elements(sheet, "chord") if "?" in "".join(chord.itertext())]
    cells = [tune.cells[tune.homes[index]] for index in unsure]
    assert {chord.get("data-i") for chord in marked} == {" ".join(map(str, cell.played)) for cell in cells}
    assert marked


@pytest.mark.parametrize(
    "phrase", ["Dm7 G7 | ", "Cmaj7 A7 | Dm7 G7 | ", "C7 F7 Bb7 Eb7 | Ab7 Db7 Gb7 B7 | E7 A7 D7 G7 | "]
)
def test_size_is_linear_and_depth_is_no_limit(phrase):
    repeats = 150 // len(re.findall("[A-G]", phrase))
    short, long = (len(jazzhmm.render(jazzhmm.analyse(phrase * n + "C"), "html")) for n in (repeats, 8 * repeats))
    assert long < 8.5 * short


def test_the_svg_formats_are_parts_of_one_drawing(dense):
    both, sheet, path = (jazzhmm.render(dense, name) for name in ("svg", "svg-sheet", "svg-path"))
    assert [('class="chord' in svg, 'class="point' in svg) for svg in (both, sheet, path)] == [
        (True, True), (True, False), (False, True),
    ]  # fmt: skip


def test_a_notebook_shows_the_svg_and_keeps_its_own_styles(dense):
    svg = dense._repr_svg_()
    assert svg == jazzhmm.render(dense, "svg")
    styles = re.sub(r"(?s)/\*.*?\*/", "", ElementTree.fromstring(svg).findtext("{*}style"))
    assert {selector.split()[0] for selector in re.split(",|{.*?}", styles) if selector.strip()} == {".jazzhmm"}
