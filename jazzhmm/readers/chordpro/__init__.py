"""ChordPro: chords in brackets among the lyrics, each of which takes a bar, and grids."""

import re
from collections.abc import Iterator
from itertools import pairwise

from jazzhmm.music.chart import Chart
from jazzhmm.readers.chordpro.lines import read_lines
from jazzhmm.readers.chordpro.song import Song
from jazzhmm.readers.text.limits import check_limits
from jazzhmm.readers.tune import Tune, cut

_NEW_SONG = re.compile(r"(?im)^[ \t]*\{ *(?:ns|new_song)\b[^}\n]*\}")
# A title, with any other facts about its song that stand right above it.
_HEADING = re.compile(
    r"(?im)(?:^[ \t]*\{ *(?:key|time|tempo|capo|artist|composer|year)[: ][^\n{}]*\}[ \t]*\n){0,7}"
    r"^(?P<directive>[ \t]*\{ *(?:meta[: ]+)?(?:t|title)[: ](?P<title>[^\n]*?)\})"
)
_CHORDS = re.compile(r"[\[|]")


def find(text: str, source: str, stem: str) -> Iterator[Tune]:
    announced = [match.start() for match in _NEW_SONG.finditer(text)]
    if announced and not _CHORDS.search(text, 0, announced[0]):  # the first song is announced too
        del announced[0]
    unannounced = [at for start, end in pairwise([0, *announced, len(text)]) for at in _later_songs(text, start, end)]
    return cut(text, sorted(announced + unannounced), source, stem, _title, _read)


def _later_songs(text: str, start: int, end: int) -> Iterator[int]:
    """Where files were joined with no `{new_song}`, a song starts at a new title that has chords on both sides."""
    headings = list(_HEADING.finditer(text, start, end))
    stops = [heading.start() for heading in headings[1:]]
    title = None
    has_chords = False  # since that title
    for heading, stop in zip(headings, [*stops, end], strict=False):
        leads_to_chords = bool(_CHORDS.search(text, heading.end(), stop))
        stated = heading["title"].strip()
        if title is None:
            title = stated
        elif has_chords and leads_to_chords and stated != title:
            title = stated
            yield heading.start()
        has_chords = has_chords or leads_to_chords


def _title(text: str) -> str:
    match = _HEADING.search(text)
    directives = read_lines(match["directive"], 1)[0].directives if match else ()
    return directives[0].value if directives else ""


def _read(text: str, title: str, first_line: int) -> Chart:
    check_limits(text)
    return Song(title, read_lines(text, first_line)).chart()
