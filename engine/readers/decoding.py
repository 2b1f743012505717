"""Bytes to text, a block at a time."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO

from firth.engine.readers.document import SkippedFileError, malformed
from firth.engine.spelling import END
from firth.engine.work import checkpoint

BLOCK_BYTES = 1 << 23

_BINARY = "not a text file"
# Left to choose from all that it knows, chardet reads short English texts as Baltic or Chinese.
_ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256"
    " cp1257 cp1258 cp874 cp866 koi8-r koi8-u iso8859-2 iso8859-5 iso8859-7 mac-roman gb18030 big5hkscs cp932"
    " euc_jis_2004 iso2022_jp_2 cp949"
)


def _encoding_of(data: bytes) -> str | None:
    from chardet import detect  # It is slow to load, and the browser starts without it.

    found = detect(data, max_bytes=BLOCK_BYTES, prefer_superset=True, include_encodings=_ENCODINGS.split())
    return found["encoding"]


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
        decoder, detected, line = None, given, 1
        unfinished: list[str] = []  # the start of a line
        while True:
            checkpoint()
            data = file.read(BLOCK_BYTES)
            is_last = len(data) < BLOCK_BYTES
            if decoder is None or self.encoding == "ASCII":
                detected = given or _encoding_of(data)
                # A few escape codes are enough for chardet to name no encoding.
                decoder = codecs.getincrementaldecoder(detected or "utf-8")()
                if detected and not given and "utf" not in detected.lower() and not data.isascii():
                    self._refuse_mixture(data, line)
            try:
                text = decoder.decode(data, is_last)
            except UnicodeError as error:
                if line == 1 and (not detected or (b"\0" in data and "16" not in detected)):
                    raise SkippedFileError(_BINARY) from None
                line += data.count(b"\n", 0, getattr(error, "start", 0))
                problem = f"not valid {detected or 'utf-8'}; mend that line, or set another --encoding"
                raise malformed(self.name, line, problem) from None
            if not (text.isascii() and len(text) == len(data)):
                self.encoding = detected or "utf-8"
            if END in text:
                if line == 1 and (4 * text.count(END) > len(text) or re.search("[\1-\6\16-\31]", text)):
                    raise SkippedFileError(_BINARY)
                text = text.replace(END, "")  # a stray one
            text = text.replace("\ufeff", "")
            cut = len(text) if is_last else text.rfind("\n") + 1 or text.rfind("\r", 0, -1) + 1
            if not cut and not is_last:
                unfinished.append(text)
                continue
            text, unfinished = "".join([*unfinished, text[:cut]]), [text[cut:]]
            if text:
                yield re.sub("\r+\n|\r", "\n", text) if "\r" in text else text
            if is_last:
                return
            line += text.count("\n")

    def _refuse_mixture(self, data: bytes, line: int) -> None:
        """One stray byte in UTF-8 must not garble every accent in the file."""
        text = data.decode("utf-8", "replace")
        if len(text) - len(text.encode("ascii", "ignore")) >= 4 * text.count("\ufffd") > 0:
            line += text.count("\n", 0, text.index("\ufffd"))
            raise malformed(
                self.name, line, "this line is not UTF-8, as the rest is; mend it, or set --encoding"
            )
