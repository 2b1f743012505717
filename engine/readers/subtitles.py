"""SRT and WebVTT subtitles: the words of each cue, without numbers, times or styling."""

import re
from collections.abc import Iterator
from html import unescape

from firth.engine.readers.decoding import TextFile
from firth.engine.readers.document import Document, Entry, Item, malformed
from firth.engine.readers.options import ReadingOptions

_TIME = r"(?:\d+:)?\d+:\d+(?:[.,:]\d+)?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-+>\s*{_TIME}")
_STYLING = re.compile(
    rf"</?(?:[ibucv]|font|lang|ruby|rt)(?:[ .][^>]*)?>|<{_TIME}>|\{{\\[^}}]*\}}", re.IGNORECASE
)


def read(file: TextFile, options: ReadingOptions) -> Iterator[Item]:
    yield Document(Entry(file.name, "subtitles"), _spoken(file))


def _spoken(file: TextFile) -> Iterator[str]:
    lines = [line.strip() for line in file.lines()]
    is_vtt = next(filter(None, lines), "").startswith("WEBVTT")
    in_cue = False
    for number, (before, line, after) in enumerate(
        zip(["", *lines], lines, [*lines[1:], ""], strict=False), 1
    ):
        if _TIMING.match(line):
            in_cue = True
        elif "-->" in line and re.match(r"\d+:", line):
            raise malformed(file.name, number, "a cue's times should read like 00:01:02,500 --> 00:01:04,000")
        elif "-->" in after and (line.isdigit() or not before):
            continue  # the next cue's number or name
        elif is_vtt and not before:
            in_cue = False  # a note, a style or the header
        elif line and in_cue:
            yield unescape(_STYLING.sub("", line)) + "\n"
        elif line and not is_vtt and not line.isdigit():
            raise malformed(file.name, number, "text before the first cue's times")
