"""What the app keeps and offers follows the chart as it is now."""

import os

from app.test_folder import library
from app.test_requests import ask


def test_a_numeral_for_a_bar_is_not_handed_on_to_the_chord_that_is_left():
    old, new = "| C | Am7 | D7 G7 | C |", "| C | Am7 | D7 | C |"
    assert ask("sheet", work={"text": old, "corrections": ["3=V7"]})["marks"] == []
    reply = ask("sheet", work={"text": new, "anchor": old, "corrections": ["3=V7"]})
    assert reply["corrections"] == []
    assert ["set aside" in mark["message"] for mark in reply["marks"]] == [True]


def test_another_key_of_the_tune_is_offered_only_for_a_chord_whose_root_is_in_it():
    work = {"text": "Cmaj7 | A7 | Dm7 | G7 | Bbm7 | Eb7 | Abmaj7 | Dm7 G7 | C6", "corrections": ["1-4=C", "5-7=Ab"]}
    offered = [[each["label"] for each in ask("choices", work=work, indices=[index])["readings"]] for index in range(4)]
    assert offered == [["In A♭ major"], [], [], ["In A♭ major"]]


def test_a_file_that_is_replaced_by_one_of_the_same_size_and_date_is_listed_anew(tmp_path):
    path, synced, request = tmp_path / "tune.txt", tmp_path / "download", library(tmp_path)
    for title in ("First", "Other"):
        synced.write_text(f"Title: {title}\n| Dm7 | G7 | C |")
        os.utime(synced, (1000, 1000))
        synced.replace(path)
        assert [tune["title"] for tune in request("list")["tunes"]] == [title]
