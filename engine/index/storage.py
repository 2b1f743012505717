"""An index on disk: a folder with a manifest and the one file of arrays that the manifest names.

A build writes a new file of arrays and then replaces the manifest, so a reader sees the old index or
the new one, whole, whenever the build is stopped.
"""

import json
import mmap
import os
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
from zlib import crc32

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.errors import InputError
from firth.engine.work import report

FORMAT = 1
MANIFEST = "manifest.json"
DERIVED = ".derived"
_ALIGNMENT = 64


class DamagedIndexError(InputError):
    def __init__(self, folder: Path) -> None:
        super().__init__(f"the index in {folder} is damaged; run `firth index` on its texts again")


class Stored(NamedTuple):
    manifest: dict[str, Any]
    arrays: dict[str, Ints]


def exists(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def is_index(folder: Path) -> bool:
    """Whether a user's folder holds an index, and not texts that happen to have a manifest."""
    if not exists(folder):
        return False
    return any(folder.glob("*.arrays")) or b'.arrays", "bytes": ' in (folder / MANIFEST).read_bytes()


def _checksum(manifest: Mapping[str, Any]) -> int:
    """An array's place, one digit out, would otherwise give wrong counts."""
    return crc32(json.dumps({name: value for name, value in manifest.items() if name != "checksum"}).encode())


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        newer = manifest["format"] > FORMAT
    except (ValueError, KeyError, TypeError, RecursionError):
        raise DamagedIndexError(folder) from None
    if newer:
        raise InputError(f"the index in {folder} was built by a newer firth; upgrade firth to open it")
    if "checksum" in manifest and manifest["checksum"] != _checksum(manifest):
        raise DamagedIndexError(folder)
    if not re.fullmatch(r"\w+\.arrays", str(manifest.get("file"))):
        raise DamagedIndexError(folder)
    return manifest


def load(folder: Path) -> Stored:
    """Map an index into memory."""
    manifest = read_manifest(folder)
    try:
        with (folder / manifest["file"]).open("rb") as file:
            data = mmap.mmap(file.fileno(), manifest["bytes"], access=mmap.ACCESS_READ)
        layout = manifest["arrays"].items()
        return Stored(manifest, {name: np.frombuffer(data, kind, n, at) for name, (kind, n, at) in layout})
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError, OverflowError):
        if read_manifest(folder) != manifest:  # A rebuild finished in between.
            return load(folder)
        raise DamagedIndexError(folder) from None


class Writer:
    """Collects a new index's arrays, from any thread."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._lock = threading.Lock()
        self._layout: dict[str, tuple[str, int, int]] = {}

    def add(self, arrays: Mapping[str, Ints]) -> None:
        with self._lock:
            for name, array in arrays.items():
                self._file.write(bytes(-self._file.tell() % _ALIGNMENT))
                self._layout[name] = (array.dtype.str, array.size, self._file.tell())
                self._file.write(np.ascontiguousarray(array).data)
            self._file.flush()
        os.fsync(self._file.fileno())

    def publish(self, facts: Mapping[str, Any]) -> None:
        """Make the arrays the folder's index."""
        path = Path(self._file.name)
        layout = {"file": path.name, "bytes": self._file.tell(), "arrays": self._layout}
        manifest = {"format": FORMAT, **facts, **layout}
        with path.with_suffix(".draft").open("w", encoding="utf-8") as draft:
            json.dump(manifest | {"checksum": _checksum(manifest)}, draft)
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(path.with_name(MANIFEST))


def lock_file(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.lock")


@contextmanager
def locked(folder: Path, waiting: bool = True) -> Iterator[bool]:
    """The sole right to change an index, and whether it was got. The system frees it if this process dies."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file(folder))
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.1)
        except Timeout:
            if not waiting:
                break
            report("Waiting for another firth to finish this index", 0)
    try:
        yield lock.is_locked
    finally:
        lock.release()


@contextmanager
def writing(folder: Path) -> Iterator[Writer]:
    """A writer for a locked folder. What it leaves unpublished is removed."""
    _sweep(folder)
    folder.mkdir(exist_ok=True)
    try:
        with (folder / f"{os.urandom(8).hex()}.arrays").open("xb") as file:
            yield Writer(file)
    finally:
        _sweep(folder)


def delete(folder: Path) -> None:
    with locked(folder):
        (folder / MANIFEST).unlink(missing_ok=True)
        _sweep(folder)


def _sweep(folder: Path) -> None:
    """Remove what the manifest does not name: replaced arrays, what came of them, and killed builds."""
    try:
        current = read_manifest(folder).get("file") if exists(folder) else None
    except InputError:
        return  # There is no telling which files it needs.
    for path in [*folder.glob("*.arrays"), *folder.glob("*.draft")]:
        if path.name != current:
            with suppress(OSError):
                path.unlink()
    for path in folder.glob(f"*{DERIVED}"):
        if path.with_suffix(".arrays").name != current:
            from shutil import rmtree

            rmtree(path, ignore_errors=True)
    with suppress(OSError):
        folder.rmdir()
