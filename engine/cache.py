"""The cache: indexes of paths, layers of other people's indexes, and text that is being piped in."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from firth.engine import home
from firth.engine.errors import InputError
from firth.engine.index import storage
from firth.engine.readers.options import ReadingOptions
from firth.engine.readers.sources import printable

_PASSING = ".piped"


class Cached(NamedTuple):
    folder: Path
    source: str
    options: str
    tokens: int | None
    size: int  # in bytes


def folder_for(path: str, reading: ReadingOptions) -> Path:
    key = json.dumps([path, reading.arguments(), storage.FORMAT])
    return home.folder("cache") / sha256(key.encode()).hexdigest()[:20]


def cached() -> list[Cached]:
    """The largest first."""
    return sorted(map(_described, home.folder("cache").glob("[!.]*/")), key=lambda entry: -entry.size)


def _described(folder: Path) -> Cached:
    size = 0
    for path in folder.rglob("*"):
        with suppress(OSError):
            size += path.stat().st_size * path.is_file()
    with suppress(OSError, InputError, KeyError, TypeError):
        manifest = storage.read_manifest(folder)
        flags = " ".join(ReadingOptions(**manifest["options"]).arguments())
        return Cached(folder, printable(manifest["paths"][0]), flags, manifest["tokens"], size)
    kinds = {storage.DERIVED: "(layers of a shared index)", _PASSING: "(work in progress)"}
    return Cached(folder, kinds.get(folder.suffix, "(an unfinished index)"), "", None, size)


def clear(entries: list[Cached]) -> list[Cached]:
    """Delete them, but for those that another firth is building, and return the ones that went."""
    return [entry for entry in entries if _delete(entry.folder)]


def _delete(folder: Path) -> bool:
    with storage.locked(folder, waiting=False) as is_free:
        if is_free:
            _remove(folder)
        return is_free


def _remove(folder: Path) -> None:
    from shutil import rmtree

    (folder / storage.MANIFEST).unlink(missing_ok=True)  # first, so that nobody opens half an index
    rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        storage.lock_file(folder).unlink()


@contextmanager
def private_folder() -> Iterator[Path]:
    """It lasts as long as the block. One that a killed firth has left goes now."""
    root = home.create("cache")
    for left in root.glob(f"*{_PASSING}"):
        _delete(left)
    with storage.locked(folder := root / f"{os.urandom(8).hex()}{_PASSING}"):
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            _remove(folder)
