"""What each kind of condition finds."""

import json
import subprocess
import sys

import pytest
from support import ROOT

import jazzhmm
from jazzhmm import JazzError, Library
from jazzhmm.errors import JazzWarning
from jazzhmm.library.entry import Entry
from jazzhmm.music.key import Key
from jazzhmm.readers import as_chart

STANDARDS = ROOT / "examples" / "standards.txt"


def found(chords, progression=None, key="C", corrections=(), **conditions):
    library = Library(jazzhmm.analyse(chords, key=key, corrections=corrections))
    return [(match.start, match.stop) for hit in library.search(progression, **conditions) for match in hit.matches]


@pytest.fixture(scope="module")
def standards():
    return Library(STANDARDS)


@pytest.mark.parametrize(
    "text",
    ["ii-V-I", "II-V-I", "ii V7 Imaj7", "IIm7, V7, I", "II-7 - V7 - IΔ", "ii7→V→I", "ii–V–I", "| ii V | I | % |",
     "II--V-I", "ii,V,I", "ii -> V -> I", "ii ii V I I", "* ii V I *", "ii ? I", "ii * I", "ii * V I", "ii V7b9 I",
     "ii Vb9 I", "Dm7 G7 C", "F#m7 B7 Emaj7", "Bb-7-Eb7-Ab", "dm7 g7 c", "Am D G", "Am7 D7(b9) G", "Em ? D"],
)  # fmt: skip
def test_ways_to_type_a_cadence(text):
    assert found("Fmaj7 | Dm7 | Dm7 | G7 G7b9 | Cmaj7 | %", text) == [(1, 7)]


@pytest.mark.parametrize(
    ("chords", "progression", "matches"),
    [
        ("Dm7 G7 | C6", "V I", [(1, 3)]),
        ("Dm7 G7 | C6", "V Imaj7", []),
        ("Dm7 G7 | Cmaj9", "V Imaj7", [(1, 3)]),
        ("Dm7 G7 | Cmaj7", "V I6", []),
        ("Dm7 G7 | Cmaj7", "V7b9 I", []),
        ("Dm7b5 G7 | Cm6", "ii V i", [(0, 3)]),
        ("Dm7b5 G7 | Cm6", "ii V I", []),
        ("Dm7b5 G7 | C", "IIm7 V", []),
        ("Dm7b5 G7 | C", "iiø7 V", [(0, 2)]),
        ("C | D7 G7 | C", "II-V-I", [(1, 4)]),
        ("C | D7 G7 | C", "ii-V-I", []),
        ("C7 | F7 | C7 | G7 | F7 | C7", "V IV I", [(3, 6)]),
        ("C | Dm7 G7 | C7 | F | G7 | C", "ii V I", []),
        ("C | Dm7 G7 | C7 | F | G7 | C", "ii V I7", [(1, 4)]),
        # One word takes all that it finds in a row.
        ("Dm7 | G7sus4 G7 | Cmaj7 C6 | F", "ii V I", [(0, 5)]),
        ("Dm7 | G7sus4 G7 | Cmaj7 C6 | F", "V7 I IV", [(1, 6)]),
        ("Dm7 | G7sus4 G7 | Cmaj7 C6 | F", "Imaj7 I6", [(3, 5)]),
        ("Dm7 | G7sus4 G7 | Cmaj7 C6 | F", "ii ? I", []),
        ("Cm | Cm(maj7) | Cm7 | Cm6", "i Im(maj7) i7 i6", [(0, 4)]),
        ("Dm7 | G7 | N.C. | C | N.C.", "V I", [(1, 4)]),
        # Applied chords
        ("C | A7 | Dm7 G7 | C", "VI7 ii", [(1, 3)]),
        ("C | A7 | Dm7 G7 | C", "V7/II ii", [(1, 3)]),
        ("C | A7 | Dm7 G7 | C", "V/ii", [(1, 2)]),
        ("C | A7 | Dm7 G7 | C", "V7", [(3, 4)]),
        ("C | Em7 A7 | Dm7 G7 | C", "IIm7/II V7/II", [(1, 3)]),
        ("C | Gm7 C7 | F G7 | C", "Vm7 I7", [(1, 3)]),
        ("C | Eb7 | Dm7 Db7 | C", "subV7", [(3, 4)]),
        ("C | Eb7 | Dm7 Db7 | C", "subV7/II", [(1, 2)]),
        ("C | Eb7 | Dm7 Db7 | C", "♭II7 I", [(3, 5)]),
        ("C | Fm7 Bb7 | C", "subV7/VI", []),
        ("C | F#dim7 | G7 | C", "viio7/V", [(1, 2)]),
        ("C | F#dim7 | G7 | C", "bVdim", [(1, 2)]),
        # A bass
        ("C | C/E | F | G7 | C", "D/F# G", [(1, 3)]),
        ("C | C/E | F | G7 | C", "I IV", [(0, 3)]),
        ("C | Am7 | F/G | C", "V7sus4 I", [(2, 4)]),
        ("C | Am7 | F/G | C", "Bb/C F", [(2, 4)]),
        ("C | Am7 | F/G | C", "IV", []),
        # Wildcards, overlaps and form
        ("C | Am7 | Dm7 | Em7 | F | G7", "I * V", [(0, 6)]),
        ("C | Em7 | Am7 | Dm7 | Em7 | F | G7", "I * V", []),
        ("C | Em7 | Am7 | Dm7 | Em7 | F | G7", "I * * V", [(0, 7)]),
        ("C | G7 | C | G7 | C", "I V I", [(0, 3), (2, 5)]),
        ("C | Am7 | Dm7 | G7", "V I", []),
        ("|: Dm7 G7 | C :|", "ii V I", [(0, 3), (3, 6)]),
    ],
)
def test_what_a_progression_finds(chords, progression, matches):
    assert found(chords, progression) == matches


def test_only_chords_match_across_a_change_of_key():
    chords, keys = "Cmaj7 | Dm7 G7 | Ebmaj7 | Fm7 Bb7 | Ebmaj7", ["1-2=C", "3-5=Eb"]
    assert found(chords, "V I", corrections=keys) == [(5, 7)]
    assert found(chords, "V bIII", corrections=keys) == []
    assert found(chords, "G7 Eb", corrections=keys) == [(2, 4)]


def test_no_match_runs_into_the_next_tune():
    library = Library([as_chart("Key: C\nC | Dm7 | G7"), as_chart("Key: C\nC | F | C")])
    assert [library.search(text) for text in ("V I", "G7 C", "G7 ?", "G7 * F")] == [[]] * 4


@pytest.mark.parametrize("cadence", ["Dm7 Db7 | C", "Abm7 Db7 | C", "Fm7 Bb7 | C", "Dm7 Bdim7 | C", "Dm7 G7 | Em7"])
@pytest.mark.parametrize("progression", ["ii V I", "Gm7 C7 F"])
def test_substitutes(cadence, progression):
    chords = f"C | Am7 | {cadence} | F | C"
    assert found(chords, progression) == []
    assert found(chords, progression, substitutes=True) == [(2, 5)]


def test_a_chord_that_stands_for_nothing_is_no_substitute():
    assert found("C | Dm7 E7 | C | Dm7 G7 | F | C", "ii V I", substitutes=True) == []


def test_a_flat_seven_that_is_no_backdoor_is_no_substitute():
    assert found("C | Fm7 Bb7 | C | F | C", "ii V", substitutes=True) == [(1, 3)]
    assert found("C | Fm7 Bb7 | Ebmaj7 | F | C", "ii V", corrections="1-5=C", substitutes=True) == []


def test_a_sixth_is_a_chord_of_its_own_where_a_tension_is_not():
    assert found("C | Cmaj7 | C6 | Dm7 | G7", "C C6") == [(0, 3)]
    assert found("G7 | C6 | Dm7", "C C6") == []
    assert found("C | Dm7 | G7b9", "G7 G7b9") == [(2, 3)]


def test_a_held_device_counts_once_and_has_all_its_bars():
    chart = {"chords": [{"symbol": s, "duration": d} for s, d in [("C", 6), ("Db7", 2), ("Db9", 8), ("C", 8)]]}
    library = Library(jazzhmm.analyse(json.dumps(chart), key="C"))
    assert library.search(device="Tritone Substitute")[0].matches == [(1, 3, (2, 4))]
    assert [match.bars for match in library.search("I")[0].matches] == [(1, 2), (5, 6)]


def test_conditions_combine(standards):
    conditions = {"progression": "ii V I", "device": "backdoor", "key": "F", "composer": "berlin", "title": "alway"}
    (hit,) = standards.search(**conditions)
    assert hit.title == "Always"
    assert hit.matches == standards.search("ii V I", title="Always")[0].matches
    for name, other in {"progression": "bVI V", "device": "modal", "key": Key(5, "minor"), "composer": "Jones"}.items():
        assert standards.search(**conditions | {name: other}) == []
    assert len(standards.search()) == len(standards) == 13


def titled(*titles, field="title"):
    return Library(as_chart(json.dumps({field: title, "chords": [{"symbol": "C"}]})) for title in titles)


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("Blue Moon", ["Blue Moon", "The Blue Moon", "Once In A Blue Moon", "Blue Moonlight"]),
        ("The Blue Moon", ["The Blue Moon", "Blue Moon", "Once In A Blue Moon", "Blue Moonlight"]),
        ("the girl from ipanema", ["Girl From Ipanema, The"]),
        ("ipanema", ["Girl From Ipanema, The"]),
        ("ipenema gril", ["Girl From Ipanema, The"]),
        ("besame mucho!", ["Bésame Mucho"]),
        ("stardust", ["Star Dust"]),
        ("body & sole", ["Body And Soul"]),
        ("Autum Leafs", ["Autumn Leaves"]),
        ("its you", ["It's You Or No One"]),
        ("枯葉", ["秋の枯葉"]),
        ("Zzz", []),
        ("", []),
    ],
)
def test_titles_are_ranked(text, titles):
    library = titled(
        "Once In A Blue Moon", "Blue Moonlight", "The Blue Moon", "Blue Moon", "Girl From Ipanema, The", "Star Dust",
        "Bésame Mucho", "Body And Soul", "Autumn Leaves", "It's You Or No One", "秋の枯葉", "",
    )  # fmt: skip
    assert [hit.title for hit in library.search(title=text)] == titles


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("green", [0]),
        ("Greene, Mort", [1]),
        ("gree", [0, 1]),
        ("ellington", [2, 3]),
        ("Elington", [2, 3]),
        ("Bach", []),
    ],
)
def test_composers(text, numbers):
    names = "Johnny Green", "Mort Greene", "Duke Ellington", "Strayhorn-Ellington", "George Wallington", ""
    assert [hit.number for hit in titled(*names, field="composer").search(composer=text)] == numbers


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({"progression": "ii Vx7 I"}, r"'Vx7' in the progression .*did you mean V7\?"),
        ({"progression": "Dmm7 G7"}, r"'Dmm7' .*did you mean Dm7\?"),
        ({"progression": "2-5-1"}, "Roman numerals"),
        ({"progression": "Dm7 V7"}, "'V7' is a numeral but 'Dm7' is a chord"),
        ({"progression": "IV/V"}, "'IV/V': only V"),
        ({"progression": " * "}, "has no chords"),
        ({"progression": "I V " * 51}, "limit of 100"),
        ({"progression": ["ii", "V"]}, "must be text"),
        ({"substitutes": True}, "none is given"),
        ({"device": "tritone"}, r"'tritone' \(did you mean tritone-substitute\?\)"),
        ({"device": ""}, "there is no device"),
        ({"key": "X"}, "'X' is not a key"),
        ({"key": 3}, "must be text"),
    ],
)
def test_a_mistake_is_named(conditions, message, standards):
    with pytest.raises(JazzError, match=message):
        standards.search(**conditions)


def test_the_most_wildcards_do_not_backtrack():
    library = Library(as_chart(["C", "Am7"] * 500))
    assert library.search("I " + "* ? " * 49 + "V") == []
    assert len(library.search("C " + "* ? " * 49 + "C")[0].matches) == 475


def test_an_empty_library_finds_nothing():
    library = Library()
    assert library.search("ii V") == library.search(device="blues", title="a") == library.like("C") == []


def test_every_source_gives_the_same_library(standards):
    charts = jazzhmm.read(STANDARDS)
    stored = json.dumps([entry.to_dict() for entry in standards])
    piecemeal = Library()
    for fields in json.loads(stored):
        piecemeal.add(Entry.from_dict(fields))
        assert piecemeal.search(title=fields["title"])
    for library in (Library(charts), Library(jazzhmm.analyse_many(charts)), piecemeal):
        assert repr(library.search("ii V ?")) == repr(standards.search("ii V ?"))
        assert [hit.chart for hit in library.search()] == charts
    assert Library(charts).search()[0].chart is charts[0]


@pytest.mark.parametrize("damage", [{"format_version": 0}, {"key": None}, {"packed_steps": "AAAA"}])
def test_a_damaged_entry_is_refused(damage, standards):
    with pytest.raises(JazzError, match="analyse its tune again"):
        Library(Entry.from_dict(next(iter(standards)).to_dict() | damage))


def test_a_broken_tune_stops_nothing(tmp_path):
    with pytest.warns(JazzWarning):
        library = Library([*jazzhmm.analyse_many(["Dm7 G7 | C", "Dm7 Xyz"]), tmp_path / "absent.txt"])
    assert (len(library), len(library.warnings)) == (1, 2)
    with pytest.raises(JazzError, match="cannot read it"):
        Library(tmp_path / "absent.txt")
    with pytest.raises(JazzError, match="not 3"):
        Library([3])


def test_like_ranks_every_tune_and_follows_additions():
    library = Library(STANDARDS)
    chart = library.search(title="Blue Skies")[0].chart
    alike = library.like(jazzhmm.analyse(chart, transpose=2))
    assert (len(alike), alike[0].title) == (13, "Blue Skies")
    assert [each.score for each in alike] == sorted((each.score for each in alike), reverse=True)
    assert alike[0].correspondence == (10, (((1, 32), (1, 32)),))
    library.add(chart)
    assert [each.number for each in library.like(chart)[:2]] == [alike[0].number, 13]


def test_search_needs_only_what_a_browser_has():
    script = """if True:
        import sys, numpy
        sys.platform = "emscripten"
        sys.modules.update(dict.fromkeys(["rapidfuzz", "numba", "pomegranate", "torch", "scipy", "platformdirs"]))
        import jazzhmm
        library = jazzhmm.Library(jazzhmm.analyse("Dm7 Db7 | Cmaj7"))
        print(library.search("ii V I", substitutes=True, device="tritone-substitute", key="C")[0].matches[0].bars)
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("(1, 2)\n", "")
