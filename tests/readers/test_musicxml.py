import io
import zipfile

import pytest

from jazzhmm import files
from jazzhmm.music.key import Key
from jazzhmm.readers import as_chart, read_each

OPEN = '<barline location="left"><repeat direction="forward"/></barline>'
CLOSE = '<barline><repeat direction="backward"/></barline>'


def chord(root, kind="major", more=""):
    alter = {"b": -1, "#": 1, "": 0}[root[1:]]
    return (
        f"<harmony><root><root-step>{root[0]}</root-step><root-alter>{alter}</root-alter></root>"
        f'<kind text="wrong">{kind}</kind>{more}</harmony>'
    )


def degree(action, value, alter=0):
    return (
        f"<degree><degree-value>{value}</degree-value><degree-alter>{alter}</degree-alter>"
        f"<degree-type>{action}</degree-type></degree>"
    )


def rest(beats=4, tag="note"):
    return f"<{tag}><duration>{2 * beats}</duration></{tag}>"


def time(beats, unit=4):
    return f"<attributes><time><beats>{beats}</beats><beat-type>{unit}</beat-type></time></attributes>"


def ending(number):
    return f'<barline location="left"><ending number="{number}" type="start"/></barline>'


def simile(edge, bars=1, staff=""):
    sign = f'<measure-repeat type="{edge}">{bars}</measure-repeat>'
    return f"<attributes><measure-style {staff}>{sign}</measure-style></attributes>"


def rootless(text, more=""):
    """A symbol in which MuseScore finds no root."""
    return f'<harmony><root><root-step text="">C</root-step></root><kind text="{text}">none</kind>{more}</harmony>'


def sound(**attributes):
    return "<sound " + " ".join(f'{name}="{value}"' for name, value in attributes.items()) + "/>"


def said(words="", sign="", sound=""):
    return f"<direction><direction-type>{sign}<words>{words}</words></direction-type><sound {sound}/></direction>"


def part(*measures, attributes=""):
    first = f"<attributes><divisions>2</divisions>{attributes}</attributes>"
    return f"<part><measure>{first}{'</measure><measure>'.join(measures)}</measure></part>"


def score(*parts):
    return f'<?xml version="1.0" encoding="UTF-8"?><score-partwise>{"".join(parts)}</score-partwise>'


def archive(**members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, text in members.items():
            zipped.writestr(name, text)
    return stream.getvalue()


C, D, E, F = (chord(root) + rest() for root in "CDEF")
AGAIN = CLOSE.replace("/>", ' after-jump="yes"/>')
HALVES = chord("C") + rest(2) + chord("D", "minor") + rest(2)


@pytest.mark.parametrize(
    ("kind", "more", "symbol"),
    [
        ("minor-seventh", degree("alter", 5, -1), "Cm7b5"),
        ("half-diminished", degree("alter", 5, -1), "Cm7b5"),
        ("suspended-fourth", degree("add", 7), "C7sus4"),
        ("suspended-fourth", degree("add", 7, -1), "C7sus4"),
        ("dominant", degree("subtract", 3) + degree("add", 4), "C7sus4"),
        ("minor", degree("add", 7, 1), "Cm(maj7)"),
        ("dominant-ninth", degree("alter", 9, -1), "C7b9"),
        ("dominant-13th", degree("alter", 11, 1), "C13#11"),
        ("major-sixth", degree("add", 9), "C6/9"),
        ("other", degree("add", 3, -1) + degree("add", 5), "Cm"),
        ("dominant", "<inversion>3</inversion>", "C7/Bb"),
        ("major", "<bass><bass-step>F</bass-step><bass-alter>1</bass-alter></bass>", "C/F#"),
        ("min7", "", "Cm7"),
        ("major-minor", degree("add", 7), "Cm(maj7)"),
        ("minor", degree("add", 7).replace("<degree-value>", '<degree-value symbol="major">'), "Cm(maj7)"),
        ("diminished", degree("add", 7, -1), "Cdim7"),
        ("diminished", degree("add", 7), "Cm7b5"),
        ("dominant-13th", degree("alter", 9, -1) + degree("alter", 13, -1), "C7b9b13"),
        (
            "dominant",
            degree("alter", 5, -1) + degree("add", 5, 1) + degree("add", 9, -1) + degree("add", 9, 1),
            "C7alt",
        ),
        ("dominant-13th", "<inversion>4</inversion>", "C13/D"),
        ("major", "<inversion>1</inversion>" + degree("add", 2), "Cadd2/E"),
        ("dominant", "<inversion>3</inversion>" + degree("subtract", 5), "C7(no5)/Bb"),
        ("dominant", "<inversion>1</inversion>" + degree("subtract", 3) + degree("add", 4), "C7sus4/F"),
    ],
)
def test_kinds_and_degrees(kind, more, symbol):
    assert as_chart(score(part(chord("C", kind, more) + rest()))).chords == as_chart(symbol).chords


@pytest.mark.parametrize(
    ("measures", "expected"),
    [
        ([chord("C") + chord("D", more="<offset>6</offset>") + rest()], "C D@4"),
        ([C + chord("D", more="<offset>-4</offset>"), rest()], "C D@3|D"),
        ([C + chord("D"), rest()], "C|D"),
        ([chord("C") + chord("D") + rest()], "C D@3"),
        ([C + rest(4, "backup") + chord("C", more="<staff>2</staff>") + rest(2, "forward") + chord("D")], "C D@3"),
        ([chord("C") + rest(2) + "<note><chord/><duration>4</duration></note>" + chord("D") + rest(2)], "C D@3"),
        ([chord("C") + chord("D").replace("<harmony>", '<harmony type="alternate">') + rest()], "C"),
        ([C, "<harmony><kind>none</kind></harmony>" + rest()], "C|N.C."),
        ([chord("G") + rest(1), C, rest(2) + chord("D") + rest(2)], "G@4|C|C D@3"),
        ([rest(1), C, D + CLOSE], "C|D|C|D"),
        ([chord("G") + rest(1), C, chord("D") + rest(3) + CLOSE], "G@4|C|D G@4|C|D"),
        ([C, chord("D") + rest(3), OPEN + rest(1), chord("E") + rest(3) + CLOSE], "C|D|E|E"),
        (
            [time(6, 8) + chord("C") + rest(1.5) + chord("D") + rest(1.5), time("2+3") + chord("E") + rest(5), F],
            "C D@4|E|F",
        ),
        ([OPEN + C, ending(1) + D + CLOSE, ending(2) + rest()], "C|D|C|C"),
        ([C + CLOSE.replace("/>", ' times="3"/>'), D], "C|C|C|D"),
        ([C + said("Fine"), D + said("D.C. al Fine")], "C|D|C"),
        ([C + said(sound='fine="yes"'), D + said(sound='dacapo="yes"')], "C|D|C"),
        ([C + CLOSE.replace("/>", ' after-jump="yes"/>') + said("Fine"), D + said("D.C.")], "C|C|D|C|C"),
        (
            [C, said(sign="<segno/>") + D + said(sign="<coda/>"), E + said("D.S. al Coda"), said(sign="<coda/>") + F],
            "C|D|E|D|F",
        ),
        ([C + said("To \ue048"), D + said("D.C. al Coda", sound='dacapo="yes"'), said("Coda") + E], "C|D|C|E"),
        (
            [chord("C") + rest(2) + chord("D") + rest(2), simile("start"), simile("stop")],
            "C D@3|C D@3|D",
        ),
        ([C, D, E, simile("start", 3), rest(), rest(), rest(), simile("stop") + F], "C|D|E|C|D|E|C|F"),
        ([HALVES, simile("start", staff='number="2"')], "C Dm@3|Dm"),
        ([HALVES, rootless("%") + rest()], "C Dm@3|C Dm@3"),
        ([C, rootless("%") + rest(2) + chord("D") + rest(2)], "C|C D@3"),
        ([C, rootless("N.C.") + rest(), rootless("(G7)") + rest()], "C|N.C.|G7"),
        ([C, said("N.C.") + rest(), said("N.C.") + D], "C|N.C.|D"),
        (
            [HALVES, rootless("/C") + rest(2) + rootless("", "<bass><bass-step>B</bass-step></bass>") + rest(2)],
            "C Dm@3|Dm/C Dm/B@3",
        ),
        (["<harmony><function>I</function><kind>none</kind></harmony>" + C, rootless("V7") + D], "C|D"),
        ([C, CLOSE.replace("<barline>", '<barline location="left">') + D], "C|C|D"),
        ([C + AGAIN, D + CLOSE, E + said("Fine"), F + said("D.C.")], "C|C|D|D|E|F|C|C|D|E"),
        ([C, ending(1) + D + AGAIN, ending(2) + E + said("Fine"), F + said("D.C.")], "C|D|C|E|F|C|D|C|E"),
        ([sound(segno="a") + C, sound(segno="b") + D + said("Fine"), E + sound(dalsegno="a")], "C|D|E|C|D"),
        ([C, '<barline location="left" segno="a"/>' + D, sound(segno="b") + E + sound(dalsegno="a")], "C|D|E|D|E"),
        ([C + sound(tocoda="b"), D + said("D.C."), sound(coda="a") + E, sound(coda="b") + F], "C|D|C|F"),
        ([C + sound(tocoda="coda"), D + said("D.C."), sound(coda="codab") + E], "C|D|C|E"),
        (
            [
                C + said("To Coda 1"),
                D + said("To Coda 2") + said("D.C."),
                said("Coda 1") + E + said("D.C."),
                said("Coda 2") + F,
            ],
            "C|D|C|E|C|D|F",
        ),
        (
            [
                C + sound(tocoda="b"),
                D + sound(tocoda="a") + said("D.C."),
                sound(coda="a") + E + said("D.C."),
                sound(coda="b") + F,
            ],
            "C|D|C|D|E|C|F",
        ),
        ([C, said("1.") + D + CLOSE, said("2.") + E, F], "C|D|C|E|F"),
        ([OPEN + C, said("1st ending") + D, E + CLOSE, said("2nd ending") + F], "C|D|E|C|F"),
        ([C, said("1., 2.") + D + CLOSE, said("3.") + E], "C|D|C|D|C|E"),
        ([C, said("1.") + D + CLOSE, said("2.") + E + CLOSE, said("3.") + F], "C|D|C|E|C|F"),
        ([C, said("1.") + D, said("2.") + E], "C|D|E"),
        ([C, OPEN + said("1.") + D + CLOSE, said("2.") + E], "C|D|D|E"),
        ([C, said("1") + D + CLOSE, E], "C|D|C|D|E"),
    ],
)
def test_timing_and_form(measures, expected, bars):
    chart = as_chart(score(part(*measures)))
    assert (bars(chart), chart.warnings) == (expected, ())


@pytest.mark.parametrize(
    ("measure", "symbol", "warning"),
    [
        (
            chord("D", more="<root><root-step>C</root-step></root><kind>dominant</kind>" + degree("add", 9, -1)),
            "C7b9",
            "the polychord 'D over C7b9' is read as its lowest chord, C7b9",
        ),
        (rootless("fill"), "F", "'fill' is not a chord, so it is left out"),
        (chord("D", more="<inversion>3</inversion>"), "D", "D has no inversion 3, so it is read in root position"),
        (simile("start", 2), "F", "a measure repeat has too few bars before it, so it is left out"),
    ],
)
def test_what_is_left_out_is_named(measure, symbol, warning):
    chart = as_chart(score(part(F, measure + rest())))
    assert (chart.chords[-1].symbol, chart.warnings) == (symbol, (f"bar 2: {warning}",))


def test_each_staff_has_its_own_transposition(bars):
    second = '<transpose number="2"><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose>'
    assert bars(as_chart(score(part(C, chord("E", more="<staff>2</staff>") + rest(), attributes=second)))) == "C|D"


@pytest.mark.parametrize(
    ("declared", "actual", "title"),
    [
        ("Shift_JIS", "shift_jis", "枯葉"),
        ("ISO-8859-2", "iso-8859-2", "Dvořák"),
        ("UTF-16", "utf-16-be", "枯葉"),
        ("UTF-16", "utf-8", "枯葉"),
        ("UTF-8", "cp1252", "Café"),
        ("unheard-of", "utf-8", "Café"),
    ],
)
def test_the_declared_encoding_counts_unless_it_is_untrue(declared, actual, title):
    text = score(f"<movement-title>{title}</movement-title>", part(C)).replace("UTF-8", declared)
    for data in (text.encode(actual), archive(**{"a.xml": text.encode(actual)})):
        assert [chart.title for chart in read_each(data)] == [title]


def test_a_transposing_part_is_read_at_concert_pitch():
    trumpet = (
        "<key><fifths>0</fifths><mode>minor</mode></key>"
        "<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose>"
    )
    chart = as_chart(score(part(chord("F", "dominant") + rest(), attributes=trumpet)))
    assert (chart.chords[0].symbol, chart.chords[0].written, chart.signature) == ("Eb7", "F7", -2)
    assert chart.key == Key(7, "minor")


def test_a_major_signature_is_not_a_key():
    chart = as_chart(score(part(C, attributes="<key><fifths>-2</fifths><mode>major</mode></key>")))
    assert (chart.key, chart.signature) == (None, -2)


def test_parts_are_merged_and_a_timewise_score_reads_the_same(bars):
    melody, piano = [rest(), D, E + CLOSE], [C, D, rest()]
    start = "<attributes><divisions>2</divisions></attributes>"
    rows = "".join(
        f'<measure><part id="a">{start}{a}</part><part id="b">{start}{b}</part></measure>'
        for a, b in zip(melody, piano, strict=True)
    )
    for text in (score(part(*melody), part(*piano)), f"<score-timewise>{rows}</score-timewise>"):
        assert bars(as_chart(text)) == "C|D|E|C|D|E"


def test_a_score_may_lean_on_a_dtd_that_is_not_fetched(bars):
    work = '<work><work-title>A&nbsp;</work-title><opus xlink:href="a.xml"/></work>'
    chart = as_chart(f'<!DOCTYPE score-partwise SYSTEM "none.dtd"><score-partwise>{work}{part(C)}</score-partwise>')
    assert (chart.title, bars(chart)) == ("A", "C")


@pytest.mark.parametrize("container", ["<rootfile full-path='it's.xml'/>", "broken"])
def test_an_archive_is_read_whatever_its_container(container, bars):
    data = archive(**{"META-INF/container.xml": container, "it's.xml": score(part(C)).encode("utf-16")})
    assert bars(*read_each(data, "a.mxl")) == "C"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (score(part(rest())), "it has no chord symbols"),
        (score(part("<harmony><numeral/><kind>major</kind></harmony>")), "Roman numerals but no chord symbols"),
        (score(part(C, chord("D", "dominent"))), "bar 2: 'dominent' is not a kind of chord (did you mean dominant?)"),
        (score(part(C + rest("x"))), "bar 1: <duration> must be a number"),
        (score(part(C))[:-9], "not valid XML"),
        ("<svg/>", "not a MusicXML score"),
        ('<!DOCTYPE a [<!ENTITY e "C">]><score-partwise>&e;</score-partwise>', "entities"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "none.txt">]><score-partwise>&e;</score-partwise>', "entities"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "none.gif" NDATA gif>]><score-partwise/>', "entities"),
        ('<!DOCTYPE a [<!ENTITY % e "">]><score-partwise/>', "entities"),
        ('<!DOCTYPE a [<!ATTLIST part id CDATA "long">]><score-partwise><part/></score-partwise>', "attributes"),
        (score("<a>" * 200), "nested 100 deep"),
        (archive(**{"a.txt": "C"}), "holds no MusicXML score"),
        (archive(**{"a.xml": score(part(C))})[:-30], "damaged"),
        (archive(**{"a.xml": " " * 5000}), "once unzipped: larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_errors(data, message, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 4000)
    (error,) = read_each(data, "a.xml")
    assert message in str(error)
