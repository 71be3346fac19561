"""iReal Pro's links: one song or a playlist, bare or in a page."""

import html
import re
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from typing import NamedTuple
from urllib.parse import unquote

from jazzhmm.errors import ChartError
from jazzhmm.music.chart import Chart
from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.credits import joined
from jazzhmm.readers.heading import declare
from jazzhmm.readers.ireal.song import read_music
from jazzhmm.readers.tune import Tune, check_size, place

_SCHEME = re.compile(r"(?i)ireal(b|book)(?:://|%3A%2F%2F)")
_SCRAMBLED = "1r34LbKcu7"
# A title, other fields, and the music with the player's settings. Any field but the music may be empty.
_SONG = re.compile(rf"={{0,3}}?([^=]*)=((?:[^=]*=){{2,5}}){_SCRAMBLED}(.*?)(?:===|\Z)", re.DOTALL)
# An encoded link has no spaces, but mail may have wrapped it.
_ENCODED = re.compile(r'(?=\S*?%(?:20|7[Cc]))[^\s"<>]*+(?>(?:\n[^\s"<>]++(?![^\n]))*)')


class _Song(NamedTuple):
    title: str
    key: str
    music: str
    composer: str = ""
    style: str = ""


def find(text: str, source: str, stem: str) -> Iterator[Tune]:
    songs: list[_Song] = []
    for old, link in _links(text):
        songs += _old_songs(link) if old else _songs(link)
    if not songs:
        raise ChartError("no iReal Pro song: a link starts with irealb:// or irealbook:// and holds the whole chart")
    for number, song in enumerate(songs, 1):
        title = song.title.strip()
        name = place(title, source) if title else place("", source, f"tune {number}")
        yield Tune(title, name, partial(_read, title, song), len(songs))


def _links(text: str) -> Iterator[tuple[bool, str]]:
    """Whether each link is of the old kind, and its decoded text."""
    schemes = list(_SCHEME.finditer(text))
    for scheme, following in zip_longest(schemes, schemes[1:]):
        end = following.start() if following else len(text)
        link = _link_in(text[scheme.end() : end], before=text[scheme.start() - 1 : scheme.start()])
        old = scheme[1].lower() == "book" and _SCRAMBLED not in link
        yield old, _decoded(link)


def _link_in(text: str, before: str) -> str:
    """The link that a text starts with. `before` is the character before its scheme, which may open a quotation."""
    if before in ('"', "'"):
        closing = rf"{before}(?=\s*>|\s+[\w-]+=|[,\]}}]|\s*$)"  # a title may hold the same mark
        return html.unescape(re.split(closing, text, maxsplit=1)[0])
    encoded = _ENCODED.match(text)
    return encoded[0] if encoded else text.partition("\n")[0]


def _decoded(link: str) -> str:
    if re.search("%(?:7[Cc]|3[Dd])", link) and not re.search("%20| ", link):  # encoded as a form, so + is a space
        link = link.replace("+", " ")
    songs = re.split("%3[Dd]%3[Dd]%3[Dd]|===", link.replace("\n", ""))  # decoded apart, to spare memory
    return "===".join(map(unquote, songs))


def _songs(link: str) -> Iterator[_Song]:
    """The songs of a link of the new kind, which has `===` between them."""
    at = 0
    while at < len(link):
        if match := _SONG.match(link, at):
            yield _song(*match.groups())
            at = match.end()
            continue
        end = link.find("===", at)
        if end < 0:
            end = len(link)
        fields = link[at:end].strip("=").split("=")
        if len(fields) > 3:  # a song with no music, and not the playlist's name
            yield _Song(fields[0], "", "")
        at = end + 3


def _song(title: str, details: str, rest: str) -> _Song:
    """The details are the composer, the style and the key, among unused fields.

    The rest is the music, then three player's settings.
    """
    composer, *others = details.split("=")
    keys = [field for field in others if re.fullmatch("[A-G][#b]?-?", field)]
    style = next((field for field in others if re.match(r"\d*[^\W\d]", field) and field not in (*keys, "n")), "")
    fields = rest.split("=")
    music = "=".join(fields[:-3]) if len(fields) > 4 else fields[0]
    return _Song(title, keys[-1] if keys else "", _SCRAMBLED + music, composer, style)


def _old_songs(link: str) -> Iterator[_Song]:
    """Six fields each: title, composer, style, the key and an `n` either way round, and the music."""
    fields = link.split("=")
    at = 0
    while at + 1 < len(fields):
        if fields[at] or (at == 0 and len(fields) > 5):  # only the first may lack a title
            title, composer, style, key, other, music = (fields[at : at + 6] + [""] * 6)[:6]
            yield _Song(title, other if key == "n" else key, music, composer, style)
            at += 6
        else:
            at += 1


def _composer(field: str) -> str:
    """The name as the app shows it. So that names sort, it stores two words surname first, but no other number."""
    words = field.split()
    if len(words) == 2 and "," not in field:
        words.reverse()
    name = joined(" ".join(words))
    return "" if name == "Unknown Composer" else name


def _read(title: str, song: _Song) -> Chart:
    music = song.music
    check_size(music)
    builder = ChartBuilder(title)
    builder.composer, builder.style = _composer(song.composer), joined(song.style)
    declare(builder, "key", song.key)
    if music.startswith(_SCRAMBLED):
        music = _unscrambled(music.removeprefix(_SCRAMBLED))
    uncommented = re.sub("<[^<>]*>", "", music)
    after_last_bar_line = re.split(r"[]|}Z]", uncommented)[-1]
    if re.search("[A-G]", after_last_bar_line):
        builder.warn("it ends in the middle of a bar, so the link may have been cut short")
    read_music(music, builder)
    return builder.chart()


def _unscrambled(music: str) -> str:
    """Characters 0 to 4 and 10 to 23 of each block of 50 change places with their mirror images.

    The last block is plain unless two more characters follow it. Three common strings also have short codes.
    """
    end = max(len(music) - 2, 0) // 50 * 50
    blocks = [_mirrored(music[start : start + 50]) for start in range(0, end, 50)]
    return "".join([*blocks, music[end:]]).replace("Kcl", "| x").replace("LZ", " |").replace("XyQ", "   ")


def _mirrored(block: str) -> str:
    mirror = block[::-1]
    return mirror[:5] + block[5:10] + mirror[10:24] + block[24:26] + mirror[26:40] + block[40:45] + mirror[45:]
