"""Bytes to text."""

import re

import chardet

from firth.engine.errors import InputError
from firth.engine.readers.document import SkippedFileError
from firth.engine.spelling import END


def decode(data: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """A file's text, with plain line ends and no byte-order marks, and its encoding."""
    detected = encoding or chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    encoding = detected or "utf-8"  # A few escape codes are enough for chardet to name none.
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        if not detected or (b"\0" in data and not encoding.lower().startswith("utf-16")):
            raise SkippedFileError("not a text file") from None
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"{name}, line {line}: not valid {encoding}; set --encoding") from None
    if END in text:
        raise SkippedFileError("not a text file")
    if text.isascii() and len(text) == len(data):
        encoding = "ASCII"
    text = text.replace("\ufeff", "")
    return re.sub("\r+\n|\r", "\n", text) if "\r" in text else text, encoding
