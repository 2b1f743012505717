"""The text to be checked, as it comes from a file."""

from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple

from firth.engine.errors import InputError
from firth.engine.readers.decoding import TextFile
from firth.engine.readers.document import SkippedFileError


class Decoded(NamedTuple):
    text: str  # with plain line ends
    encoding: str
    newline: str


def decoded(file: IO[bytes], name: str, most_bytes: int, encoding: str | None = None) -> Decoded:
    data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise InputError(f"{name} has more than {most_bytes:,} bytes; check it in parts")
    try:
        if data.startswith((b"%PDF-", b"PK\3\4")):
            raise SkippedFileError
        source = TextFile(BytesIO(data), name, encoding)
        text = "".join(source)
    except SkippedFileError:
        raise InputError(f"{name} is not plain text; save it as text first") from None
    encoding = "utf-8" if source.encoding == "ASCII" else source.encoding
    written = data.decode(encoding)
    return Decoded(text, encoding, next((end for end in ("\r\n", "\n", "\r") if end in written), "\n"))


def read_text(path: Path, most_bytes: int, encoding: str | None = None) -> Decoded:
    if path.is_dir():
        raise InputError(f"{path} is a folder; name one text file")
    with path.open("rb") as file:
        return decoded(file, str(path), most_bytes, encoding)
