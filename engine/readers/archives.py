"""Compressed files and archives, opened as streams and within limits."""

import io
import re
import zlib
from collections.abc import Iterator
from importlib import import_module
from typing import IO, Any, NamedTuple

from firth.engine.errors import InputError
from firth.engine.readers.document import Note, malformed
from firth.engine.readers.sources import SYSTEM_FILE, is_system_file

MOST_LAYERS = 6
FREE_BYTES = 1 << 28  # A file may unpack to this much, or to MOST_GROWTH times its size.
MOST_GROWTH = 200
MOST_MEMBERS = 2_000_000

_COMPRESSORS = {
    "gzip": rb"\x1f\x8b\x08",
    "bz2": rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)",
    "lzma": rb"\xfd7zXZ\x00",
}
_SUFFIX = re.compile(r"\.(?:gz|bz2|xz)$", re.IGNORECASE)
_OFFICE = {"word/document.xml": "docx", "xl/workbook.xml": "xlsx"}
_HEAD = 512


class Member(NamedTuple):
    file: IO[bytes]
    name: str
    inner_name: str  # without the suffixes of compression
    kind: str | None  # "docx", "xlsx" or "pdf", if its bytes say so


class _Metered(io.RawIOBase):
    """A stream that is being unpacked. Its bytes count against the limit, and its damage gets its name."""

    def __init__(self, file: IO[bytes], name: str, unpacker: "Unpacker") -> None:
        self._file, self._name, self._unpacker = file, name, unpacker

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        from lzma import LZMAError
        from tarfile import TarError
        from zipfile import BadZipFile

        try:
            data = self._file.read(len(buffer))
        except (OSError, EOFError, zlib.error, LZMAError, BadZipFile, TarError) as error:
            raise malformed(self._name, None, f"damaged or cut short ({error})") from None
        self._unpacker.spend(len(data))
        buffer[: len(data)] = data
        return len(data)


class Unpacker:
    """Finds the files inside one file on disk."""

    def __init__(self, name: str, size: int) -> None:
        self._name = name
        self._limit = self._bytes_left = max(FREE_BYTES, MOST_GROWTH * size)
        self._members_left = MOST_MEMBERS

    def spend(self, size: int, in_advance: bool = False) -> None:
        if size > self._bytes_left:
            raise InputError(
                f"{self._name} unpacks to over {self._limit:,} bytes; if that is right, unpack it first"
            )
        self._bytes_left -= 0 if in_advance else size

    def _metered(self, file: IO[bytes], name: str) -> io.BufferedReader:
        return io.BufferedReader(_Metered(file, name, self), 1 << 16)

    def members(
        self, file: io.BufferedReader, name: str, inner_name: str, depth: int = 0
    ) -> Iterator[Member | Note]:
        head = file.peek(_HEAD)[:_HEAD]
        compressor = next((module for module, magic in _COMPRESSORS.items() if re.match(magic, head)), None)
        is_zip, is_tar = head.startswith(b"PK\3\4"), head[257:262] == b"ustar" and b"\0" in head
        if not (compressor or is_zip or is_tar):
            yield Member(file, name, inner_name, "pdf" if head.startswith(b"%PDF-") else None)
        elif depth == MOST_LAYERS:
            raise InputError(f"{name} is packed more than {MOST_LAYERS} layers deep; unpack it first")
        elif compressor:
            unpacked = self._metered(import_module(compressor).open(file), name)
            yield from self.members(unpacked, name, _SUFFIX.sub("", inner_name), depth + 1)
        else:
            for path, inner in self._zipped(file, name) if is_zip else self._tarred(file, name):
                if isinstance(inner, Member | Note):
                    yield inner
                    continue
                self._members_left -= 1
                if self._members_left < 0:
                    raise InputError(f"{self._name} holds over {MOST_MEMBERS:,} files; unpack it first")
                parts = [part for part in path.split("/") if part not in ("", ".", "..")]
                path = "/".join([name, *parts])
                if any(map(is_system_file, parts)):
                    yield Note(path, SYSTEM_FILE)
                else:
                    yield from self.members(self._metered(inner, path), path, path, depth + 1)

    def _zipped(self, file: IO[bytes], name: str) -> Iterator[tuple[str, IO[bytes] | Member | Note]]:
        from shutil import copyfileobj
        from tempfile import SpooledTemporaryFile
        from zipfile import BadZipFile, ZipFile

        with SpooledTemporaryFile(1 << 26) as copy:
            if not file.seekable():
                copyfileobj(file, copy)
                file = copy
            try:
                archive = ZipFile(file)
                entries = sorted(
                    (entry for entry in archive.infolist() if not entry.is_dir()), key=lambda e: e.filename
                )
                self.spend(sum(entry.file_size for entry in entries), in_advance=True)
                paths = set(archive.namelist())
                if kind := next((kind for part, kind in _OFFICE.items() if part in paths), None):
                    yield "", Member(file, name, name, kind)
                elif not paths.isdisjoint(("mimetype", "[Content_Types].xml")):
                    yield (
                        "",
                        Note(name, "a kind of document that firth does not read; save it as docx or text"),
                    )
                else:
                    for entry in entries:
                        locked = Note(f"{name}/{entry.filename}", "locked with a password")
                        yield entry.filename, locked if entry.flag_bits & 1 else archive.open(entry)
            except (BadZipFile, NotImplementedError, UnicodeError) as error:
                raise malformed(name, None, f"not a readable zip file ({error})") from None

    def _tarred(self, file: IO[bytes], name: str) -> Iterator[tuple[str, IO[bytes] | Member | Note]]:
        import tarfile

        try:
            with tarfile.open(fileobj=file, mode="r|", errors="backslashreplace") as archive:
                for entry in archive:
                    if entry.isfile() and (inner := archive.extractfile(entry)):
                        self.spend(entry.size, in_advance=True)
                        yield entry.name, inner
        except tarfile.TarError as error:
            raise malformed(name, None, f"not a readable tar file ({error})") from None
