"""Bytes to text, a block at a time."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO

import chardet

from firth.engine.errors import InputError
from firth.engine.readers.document import SkippedFileError, malformed
from firth.engine.spelling import END
from firth.engine.work import checkpoint

BLOCK_BYTES = 1 << 23


class TextFile:
    """A file's text in blocks of whole lines, with plain line ends and no byte-order marks."""

    def __init__(self, file: IO[bytes], name: str, encoding: str | None) -> None:
        self.name = name
        self.encoding = "ASCII"  # so far
        self._blocks = self._decode(file, encoding)
        self.first_block = next(self._blocks, "")

    def __iter__(self) -> Iterator[str]:
        """Once only."""
        return chain([self.first_block], self._blocks)

    def lines(self) -> Iterator[str]:
        return (line + "\n" for block in self for line in block.removesuffix("\n").split("\n"))

    def _decode(self, file: IO[bytes], given: str | None) -> Iterator[str]:
        decoder, detected, line, rest = None, given, 1, ""
        while True:
            checkpoint()
            data = file.read(BLOCK_BYTES)
            is_last = len(data) < BLOCK_BYTES
            if decoder is None or self.encoding == "ASCII":
                detected = (
                    given or chardet.detect(data, max_bytes=BLOCK_BYTES, prefer_superset=True)["encoding"]
                )
                # A few escape codes are enough for chardet to name no encoding.
                decoder = codecs.getincrementaldecoder(detected or "utf-8")()
            try:
                text = decoder.decode(data, is_last)
            except UnicodeError as error:
                if line == 1 and (not detected or (b"\0" in data and "16" not in detected)):
                    raise SkippedFileError("not a text file") from None
                line += data.count(b"\n", 0, getattr(error, "start", 0))
                raise malformed(self.name, line, f"not valid {detected or 'utf-8'}; set --encoding") from None
            if END in text:
                raise self._binary(line, text)
            if not (text.isascii() and len(text) == len(data)):
                self.encoding = detected or "utf-8"
            text = rest + text.replace("\ufeff", "")
            cut = len(text) if is_last else text.rfind("\n") + 1 or text.rfind("\r", 0, -1) + 1
            text, rest = text[:cut], text[cut:]
            if text:
                yield re.sub("\r+\n|\r", "\n", text) if "\r" in text else text
            if is_last:
                return
            line += text.count("\n")

    def _binary(self, line: int, text: str) -> InputError | SkippedFileError:
        if line == 1:
            return SkippedFileError("not a text file")
        return malformed(
            self.name, line + text.count("\n", 0, text.index(END)), "a zero byte, which is not text"
        )
