"""The requests that both homes make, through their JSON."""

import io
import json
import random
import zipfile
from base64 import b64decode, b64encode

import pytest
from support import ROOT

import jazzhmm
from jazzhmm.app import finding
from jazzhmm.app.requests import REQUESTS, answer
from jazzhmm.music.accompaniment import accompany
from jazzhmm.readers import as_chart
from jazzhmm.writers import FORMATS

TUNE = "Title: Demo\n|: Cmaj7 | A7 | Dm7 | G7 :|\n| Bbm7 | Eb7 | Abmaj7 | Dm7 G7 |\n| C6 |\n"
A7, G7 = [1, 5], [3, 7]  # on both passes
WRONG = ["", "[]", '{"work": 1, "works": [], "text": 2, "tunes": 3}', b"\xff", "[" * 100_000]
F_MAJOR, D_MINOR = 5, 14


def ask(name, /, **request):
    return json.loads(answer(name, json.dumps(request)))


def exported(works, format, **request):
    reply = ask("export", works=works, format=format, **request)
    return reply["name"], b64decode(reply["data"])


def analysed(work, **view):
    (analysis,) = json.loads(exported([work], "json", view=view)[1])
    return analysis


def corrected(work, **request):
    return work | {"corrections": ask("correct", work=work, **request)["corrections"], "anchor": work["text"]}


def keys(work):
    return [chord["key"]["tonic"] for chord in analysed(work)["chords"]]


def test_a_sheet_has_its_summary_and_the_places_of_its_chords():
    reply = ask("sheet", work={"text": TUNE})
    assert (reply["title"], reply["key"], reply["marks"]) == ("Demo", "C major", [])
    assert reply["spans"][1] == reply["spans"][5] == [2, 12, 14]
    assert "V7/II" in reply["html"]


@pytest.mark.parametrize(
    ("text", "level", "span"),
    [("C | Gmja7", "error", [1, 5, 10]), (TUNE + "| Gmja7 |", "warning", [5, 3, 8]), ("", "error", None)],
)
def test_a_mistake_is_marked(text, level, span):
    reply = ask("sheet", work={"text": text})
    assert [(mark["level"], mark["span"]) for mark in reply["marks"]] == [(level, span)]
    assert ("html" in reply) == (level == "warning")


@pytest.mark.parametrize("text", [TUNE + TUNE, "irealbook://Demo=Nobody=Swing=C=n=[T44C^7 Z"])
def test_what_is_not_one_typed_tune_can_be_added(text):
    assert ask("sheet", work={"text": text})["addable"]


def test_a_tune_with_no_full_parse_gets_its_numerals():
    chance = random.Random(1)
    for _ in range(20):
        chords = [chance.choice("CDEFGAB") + chance.choice(["dim7", "aug", "m(maj7)", "5", "7sus4"]) for _ in range(24)]
        analysis = analysed({"text": " | ".join(chords)})
        assert all(chord["numeral"] for chord in analysis["chords"])
        assert analysis["source"] != "grammarless"


@pytest.mark.parametrize(
    ("key", "instrument", "first", "sounding"),
    [("", "Bb", "Dmaj7", 0), ("", "Eb", "Amaj7", 0), ("Eb", "C", "Ebmaj7", 3), ("Db", "Eb", "Bbmaj7", 1)],
)
def test_a_part_is_transposed_and_sounds_at_concert_pitch(key, instrument, first, sounding):
    work, view = {"text": TUNE, "key": key}, {"instrument": instrument}
    assert analysed(work, **view)["chords"][0]["symbol"] == first
    assert ask("sheet", work=work, view=view)["key"] == "C major"
    bass = next(note for note in ask("notes", work=work, view=view)["notes"] if note["part"] == "bass")
    assert bass["pitch"] % 12 == sounding


def test_notes_are_the_accompaniment_in_quarter_notes():
    text = "Time: 6/8\nC | G7"
    reply = ask("notes", work={"text": text})
    assert (reply["chords"], reply["length"]) == ([0, 3], 6)
    expected = [(note.start / 2, note.pitch) for note in accompany(as_chart(text))]
    assert [(note["start"], note["pitch"]) for note in reply["notes"]] == expected


def test_a_numeral_holds_on_every_pass_and_can_be_taken_back():
    work = corrected({"text": TUNE}, indices=A7, numeral="VI7")
    assert [analysed(work)["chords"][index]["numeral"] for index in A7] == ["VI7", "VI7"]
    assert ask("choices", work=work, indices=A7)["corrected"]
    assert not ask("choices", work=work, indices=G7)["corrected"]
    assert corrected(work, indices=A7)["corrections"] == []


def test_a_correction_at_a_later_beat_of_a_chord_can_be_taken_back():
    work = {"text": TUNE, "corrections": ["2:3=VI7"]}
    assert analysed(work)["chords"][1]["numeral"] == "VI7"
    assert ask("choices", work=work, indices=A7)["corrected"]
    assert corrected(work, indices=A7)["corrections"] == []


def test_a_passage_takes_its_key_on_every_pass():
    work = corrected({"text": TUNE}, key=D_MINOR, bars=[2, 3])
    assert work["corrections"] == ["2-3=Dm", "6-7=Dm"]
    assert corrected(work, key=F_MAJOR, bars=[1, 4])["corrections"] == ["1-8=F"]


def test_a_key_that_is_chosen_on_a_transposed_sheet_is_kept_untransposed():
    work = corrected({"text": TUNE, "key": "D"}, view={"instrument": "Bb"}, key=9, bars=[9, 10])
    assert work["corrections"] == ["9-10=F"]


def test_every_reading_that_is_offered_can_be_chosen():
    text = (ROOT / "jazzhmm/app/static/example.txt").read_text("utf-8") + "| Em7b5 | A7 | Dm7 | Db7 | Cm7 | B7 |"
    offered = 0
    for index in range(len(as_chart(text).chords)):
        for reading in ask("choices", work={"text": text}, indices=[index])["readings"]:
            work = corrected({"text": text}, indices=[index], key=reading["key"], numeral=reading["numeral"])
            chord = analysed(work)["chords"][index]
            assert chord["key"]["tonic"] == reading["key"] % 12
            assert reading["numeral"] in ("", chord["numeral"])
            offered += 1
    assert offered > 3


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"indices": A7, "numeral": "Q7"}, "gives no numeral"),
        ({"indices": A7, "numeral": "F"}, "is not a numeral"),
        ({"indices": A7, "numeral": "V7, 1=F"}, "is not a numeral"),
        ({"indices": [99], "numeral": "V7"}, "no such chord"),
        ({"key": 0, "bars": [3, 99]}, "from 1 to 13"),
    ],
)
def test_a_correction_that_cannot_be_made_is_refused(request_, message):
    assert message in ask("correct", work={"text": TUNE}, **request_)["error"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Demo\n", "Demo\n| Bbm7 | Eb7 |\n", ["11-12=F", "14:3=V7/III"]),  # the same chords, typed above
        ("| A7 |", "| A7 | A7 |", ["11-12=F", "14:3=V7/III"]),  # twice, inside the repeat
        ("|: Cmaj7 | A7 | Dm7 | G7 :|\n", "", ["1-2=F", "4:3=V7/III"]),
        ("Dm7 G7 |\n", "Dm7 / / G7 |\n", ["9-10=F", "12:4=V7/III"]),
        ("| Eb7 |", "| Em7 | Eb7 |", ["9-11=F", "13:3=V7/III"]),
        ("Title: Demo", "Title: Another name\n\n# and a comment", ["9-10=F", "12:3=V7/III"]),
    ],
)
def test_corrections_follow_their_chords_through_an_edit(old, new, expected):
    work = {"text": TUNE.replace(old, new, 1), "anchor": TUNE, "corrections": ["9-10=F", "12:3=V7/III"]}
    reply = ask("sheet", work=work)
    assert (reply["corrections"], reply["marks"]) == (expected, [])


def test_corrections_follow_their_chords_through_random_edits_elsewhere():
    chance = random.Random(7)
    symbols = ["Cmaj7", "A7", "Dm7", "G7", "Fmaj7", "Em7"]
    for _ in range(40):
        before, after = ([chance.choice(symbols) for _ in range(8)] for _ in range(2))
        anchor = " | ".join([*before, "Bb7", "Ebmaj7", *after])
        for bars in (before, after):
            place = chance.randrange(7)
            bars[place : place + chance.randint(0, 2)] = chance.choices(symbols, k=chance.randint(0, 3))
        work = {"text": " | ".join([*before, "Bb7", "Ebmaj7", *after]), "anchor": anchor, "corrections": ["9-10=Bb"]}
        assert ask("sheet", work=work)["corrections"] == [f"{len(before) + 1}-{len(before) + 2}=Bb"]


@pytest.mark.parametrize(
    "work",
    [
        {"text": TUNE.replace("A7", "Ab7"), "anchor": TUNE, "corrections": ["2=VI7", "9-10=F"]},
        {"text": TUNE, "corrections": ["99=C", "9-10=F"]},
        {"text": TUNE, "corrections": ["nonsense", "9-10=F"]},
    ],
)
def test_a_correction_that_fits_no_longer_is_set_aside_and_named(work):
    reply = ask("sheet", work=work)
    assert reply["corrections"] == ["9-10=F"]
    assert [work["corrections"][0].split("=")[-1] in mark["message"] for mark in reply["marks"]] == [True]


def test_a_slip_in_a_corrected_chord_does_not_lose_its_correction():
    mistyped = TUNE.replace("| Bbm7", "| F | Bbm7").replace("Eb7", "Eb7b")
    saved = ask("sheet", work={"text": mistyped, "anchor": TUNE, "corrections": ["10:1=bIII7"]})["corrections"]
    assert saved == ["11:1=bIII7"]
    mended = {"text": mistyped.replace("Eb7b", "Eb7"), "anchor": mistyped, "corrections": saved}
    assert analysed(mended)["chords"][10]["numeral"] == "bIII7"


def test_a_reading_in_another_key_takes_the_chords_around_it_there():
    work = corrected(
        {"text": "Key: Gm\n| Cm7 | F7 | Bbmaj7 | Ebmaj7 | Am7b5 | D7 | Gm6 | % |"}, indices=[1], key=10, numeral="V7"
    )
    assert [chord["numeral"] for chord in analysed(work)["chords"][:3]] == ["IIm7", "V7", "Imaj7"]


def test_corrections_export_as_a_corpus(tmp_path):
    name, data = exported([corrected({"text": TUNE}, key=F_MAJOR, bars=[9, 10])], "corpus")
    (tmp_path / name).write_bytes(data)
    assert len(jazzhmm.load_corpus(tmp_path / name)) == 1
    assert b"[F] Bbm7" in data


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_exports_a_tune_and_a_set(format):
    name, data = exported([{"text": TUNE}], format)
    assert (name, bool(data)) == (f"Demo.{FORMATS[format].endings[0]}", True)
    name, data = exported([{"text": TUNE}, {"text": "Title: Other\nF | C7"}], format)
    if FORMATS[format].one_tune:
        assert [name[:9] for name in zipfile.ZipFile(io.BytesIO(data)).namelist()] == ["0001-Demo", "0002-Othe"]
    else:
        assert b"Other" in data


def read(name, data):
    return ask("read", name=name, data=b64encode(data).decode())


def test_a_typed_file_keeps_its_text_and_any_other_is_written_out():
    assert read("a.txt", TUNE.encode("utf-16"))["tunes"][0]["text"] == TUNE
    score = ROOT / "examples/turnaround.musicxml"
    assert as_chart(read("a.musicxml", score.read_bytes())["tunes"][0]["text"]) == jazzhmm.read(score)[0]


def test_a_file_with_no_title_keeps_its_name():
    (tune,) = read("Little Waltz.txt", b"C | G7\n")["tunes"]
    assert tune["title"] == as_chart(tune["text"]).title == "Little Waltz"


def test_one_bad_tune_does_not_stop_a_file():
    reply = read("a.txt", f"{TUNE}Title: Bad\nC | Q\nTitle: Good\nF".encode())
    assert [tune["title"] for tune in reply["tunes"]] == ["Demo", "Good"]
    assert ["'Bad'" in problem for problem in reply["problems"]] == [True]


def test_a_library_goes_out_and_comes_back_whole():
    texts = [TUNE + "\nCorrections: 9-10=F\n", "Title: Draft\nC | Q", "F | C7", "", TUNE + TUNE.replace("Demo", "Two")]
    packed = ask("pack", tunes=[{"title": "Untitled", "text": text} for text in texts])
    assert [tune["text"] for tune in read(packed["name"], b64decode(packed["data"]))["tunes"]] == texts


def test_an_archive_that_would_unpack_too_far_is_refused():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", b" " * 51_000_000)
    assert "more than the limit" in read("a.zip", stream.getvalue())["error"]
    assert "damaged" in read("a.zip", b"PK\3\4")["error"]


def test_an_edited_naming_rule_changes_the_sheet():
    text = ask("grammar")["text"]
    edited = text.replace('"Ionian"', '"Plain Major"')
    assert ask("grammar", text=edited)["usable"]
    assert analysed({"text": TUNE}, grammar=edited)["chords"][0]["scale"] == "C Plain Major"
    assert analysed({"text": TUNE})["chords"][0]["scale"] == "C Ionian"


def test_a_fault_in_the_grammar_is_marked_on_its_line():
    text = ask("grammar")["text"]
    reply = ask("grammar", text=text + "entry ??\n")
    assert not reply["usable"]
    assert [mark["span"][0] for mark in reply["marks"]] == [text.count("\n") + 1]


@pytest.mark.parametrize("name", [*REQUESTS, "nothing"])
@pytest.mark.parametrize("body", WRONG, ids=range(len(WRONG)))
def test_a_wrong_request_gets_an_error(name, body):
    assert json.loads(answer(name, body))["error"]


def searched(texts, **question):
    """As the front end does it: ask, teach what is missing, and ask again."""
    if missing := ask("find", stamps=list(texts), **question).get("missing"):
        ask("learn", tunes=[{"stamp": stamp, "work": {"text": texts[stamp]}} for stamp in missing])
    return ask("find", stamps=list(texts), **question)


def test_a_search_gives_bars_and_chords_and_counts_what_cannot_be_read():
    texts = {"demo": TUNE, "backdoor": "C | Fm7 Bb7 | C | %", "draft": "C | Q"}
    reply = searched(texts, progression="IVm7 bVII7 I")
    assert reply == {"hits": [{"stamp": "backdoor", "words": "bars 2–4", "chords": [[1, 5]]}], "unread": 1}
    (hit,) = searched(texts, device="secondary-dominant")["hits"]
    assert (hit["stamp"], hit["words"]) == ("demo", "bars 2, 6")
    assert "'Q7'" in ask("find", stamps=["unknown"], progression="ii Q7")["error"]


def test_a_kept_entry_is_learnt_again_unless_it_is_damaged():
    entry = ask("learn", tunes=[{"stamp": "first", "work": {"text": TUNE}}])["entries"]["first"]
    ask("learn", tunes=[{"stamp": "kept", "entry": entry}, {"stamp": "damaged", "entry": entry | {"packed_steps": ""}}])
    assert ask("find", stamps=["kept", "damaged"], progression="ii V")["missing"] == ["damaged"]
    assert [hit["stamp"] for hit in ask("find", stamps=["kept"], progression="ii V")["hits"]] == ["kept"]


def test_a_search_does_not_pass_over_a_tune_that_is_being_analysed(monkeypatch):
    meanwhile, analyse = [], finding.shown

    def slowly(work, view):
        meanwhile.append(ask("find", stamps=["slow"], progression="ii V"))
        return analyse(work, view)

    monkeypatch.setattr(finding, "shown", slowly)
    ask("learn", tunes=[{"stamp": "slow", "work": {"text": TUNE}}])
    assert meanwhile[0]["missing"] == ["slow"]
    assert len(ask("find", stamps=["slow"], progression="ii V")["hits"]) == 1


def test_the_same_changes_in_another_key_are_the_most_alike():
    moved = exported([{"text": TUNE, "key": "F"}], "chart")[1].decode()
    first, second = searched({"blues": "F7 | Bb7 | F7 | C7", "moved": moved}, like={"text": TUNE})["hits"]
    assert (first["stamp"], first["words"]) == ("moved", "100% alike: its bars 1–13 as bars 1–13")
    assert (first["chords"], second["stamp"]) == ([[0, 14]], "blues")
