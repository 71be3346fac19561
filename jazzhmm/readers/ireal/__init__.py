"""iReal Pro's links: one song or a playlist, bare or in a page."""

import html
import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from jazzhmm.errors import ChartError
from jazzhmm.music.chart import Chart
from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.heading import declare
from jazzhmm.readers.ireal.song import read_music
from jazzhmm.readers.tune import Tune, check_size, place

_SCHEME = re.compile(r"(?i)ireal(b|book)(?:://|%3A%2F%2F)")
_SCRAMBLED = "1r34LbKcu7"
# A title, other fields, and the music with the player's settings. Any field but the music may be empty.
_SONG = re.compile(rf"={{0,3}}?([^=]*)=((?:[^=]*=){{2,5}}){_SCRAMBLED}(.*?)(?:===|\Z)", re.DOTALL)
# An encoded link has no spaces, but mail may have wrapped it.
_ENCODED = re.compile(r'(?=\S*?%(?:20|7[Cc]))[^\s"<>]*+(?>(?:\n[^\s"<>]++(?![^\n]))*)')

_Song = tuple[str, str, str]  # title, key and music


def find(text: str, source: str, stem: str) -> Iterator[Tune]:
    songs = [song for old, link in _links(text) for song in (_old_songs if old else _songs)(link)]
    if not songs:
        raise ChartError("no iReal Pro song: a link starts with irealb:// or irealbook:// and holds the whole chart")
    for number, (title, key, music) in enumerate(songs, 1):
        title = title.strip()
        yield Tune(
            title,
            place(title, source, "" if title else f"tune {number}"),
            partial(_read, title, key, music),
            len(songs),
        )


def _links(text: str) -> Iterator[tuple[bool, str]]:
    """Whether each link is of the old kind, and its decoded text."""
    schemes = list(_SCHEME.finditer(text))
    for scheme, end in zip(schemes, [*(match.start() for match in schemes[1:]), len(text)], strict=False):
        link, quote = text[scheme.end() : end], text[scheme.start() - 1 : scheme.start()]
        if quote in ('"', "'"):
            link = html.unescape(re.split(rf"{quote}(?=\s*>|\s+[\w-]+=|[,\]}}]|\s*$)", link, maxsplit=1)[0])
        else:
            link = (_ENCODED.match(link) or link.partition("\n"))[0]
        if re.search("%(?:7[Cc]|3[Dd])", link) and not re.search("%20| ", link):  # encoded as a form, so + is a space
            link = link.replace("+", " ")
        songs = re.split("%3[Dd]%3[Dd]%3[Dd]|===", link.replace("\n", ""))  # decoded apart, to spare memory
        yield scheme[1].lower() == "book" and _SCRAMBLED not in link, "===".join(map(unquote, songs))


def _songs(link: str) -> Iterator[_Song]:
    at = 0
    while at < len(link):
        if match := _SONG.match(link, at):
            fields = match[3].split("=")
            music = "=".join(fields[:-3]) if len(fields) > 4 else fields[0]
            keys = [field for field in match[2].split("=")[1:] if re.fullmatch("[A-G][#b]?-?", field)]
            yield match[1], "".join(keys[-1:]), _SCRAMBLED + music
            at = match.end()
        else:
            end = link.find("===", at) % (len(link) + 1)
            if link[at:end].strip("=").count("=") >= 3:  # a song with no music, and not the playlist's name
                yield link[at:end].strip("=").partition("=")[0], "", ""
            at = end + 3


def _old_songs(link: str) -> Iterator[_Song]:
    """Six fields each: title, composer, style, the key and an `n` either way round, and the music."""
    fields, at = link.split("="), 0
    while at + 1 < len(fields):
        if fields[at] or (not at and len(fields) > 5):
            title, _, _, key, other, music = (fields[at : at + 6] + [""] * 6)[:6]
            yield title, other if key == "n" else key, music
            at += 5
        at += 1


def _read(title: str, key: str, music: str) -> Chart:
    check_size(music)
    builder = ChartBuilder(title)
    declare(builder, "key", key)
    if music.startswith(_SCRAMBLED):
        music = _unscrambled(music.removeprefix(_SCRAMBLED))
    if re.search("[A-G]", re.split(r"[]|}Z]", re.sub("<[^<>]*>", "", music))[-1]):
        builder.warn("it ends in the middle of a bar, so the link may have been cut short")
    read_music(music, builder)
    return builder.chart()


def _unscrambled(music: str) -> str:
    """Characters 0 to 4 and 10 to 23 of each block of 50 change places with their mirror images."""
    end = max(len(music) - 2, 0) // 50 * 50
    blocks = (music[start : start + 50] for start in range(0, end, 50))
    plain = "".join(b[:44:-1] + b[5:10] + b[39:25:-1] + b[24:26] + b[23:9:-1] + b[40:45] + b[4::-1] for b in blocks)
    return (plain + music[end:]).replace("Kcl", "| x").replace("LZ", " |").replace("XyQ", "   ")
