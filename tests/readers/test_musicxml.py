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


def simile(edge):
    return f'<attributes><measure-style><measure-repeat type="{edge}">1</measure-repeat></measure-style></attributes>'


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
    ],
)
def test_timing_and_form(measures, expected, bars):
    assert bars(as_chart(score(part(*measures)))) == expected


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
