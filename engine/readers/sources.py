"""The files below the paths that a user named."""

import os
from array import array
from collections.abc import Sequence
from hashlib import sha256
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from firth.engine.errors import InputError
from firth.engine.readers.document import Note

SYSTEM_FILE = "hidden or made by the system"
_SYSTEM_FILES = {"Thumbs.db", "desktop.ini", "__MACOSX"}


class Source(NamedTuple):
    name: str  # the path below the corpus's folder
    path: str
    size: int


class Sources:
    """What was found. A look-up by path checks every file, so each costs as little as it can."""

    def __init__(self, paths: list[str]) -> None:
        self.paths = paths
        self.found: list[tuple[str, str, os.stat_result]] = []  # names, paths and states
        self.skipped: list[Note] = []

    @property
    def files(self) -> list[Source]:
        return [Source(printable(name), path, status.st_size) for name, path, status in self.found]

    def fingerprint(self) -> str:
        """Differs whenever a file is added, removed or written to."""
        digest = sha256(os.fsencode("\0".join(name for name, _, _ in self.found)))
        digest.update(
            array("q", [n for _, _, s in self.found for n in (s.st_size, s.st_mtime_ns, s.st_ctime_ns)])
        )
        return digest.hexdigest()


def is_system_file(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _SYSTEM_FILES


def printable(name: str) -> str:
    """A file name as text, even if its bytes are not UTF-8."""
    return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")


def find_sources(paths: Sequence[str | os.PathLike[str]], exclude: Sequence[Path]) -> Sources:
    """All files at or below the paths, each once. `exclude` has firth's own folders."""
    roots = list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))  # noqa: PTH100
    for root in roots:
        if not root.exists():
            raise InputError(f"{root}: no such file or folder")
    base = Path(os.path.commonpath([root if root.is_dir() else root.parent for root in roots]))
    finder = _Finder(Sources([str(root) for root in roots]))
    for folder in filter(Path.is_dir, exclude):
        finder.is_new(folder.stat())
    for root in roots:
        name = printable(root.relative_to(base).as_posix())
        if root.is_dir():
            finder.add_folder(str(root), "" if root == base else name + "/", root.stat())
        else:
            finder.sources.found.append((name, str(root), root.stat()))
    return finder.sources


class _Finder:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self._seen: set[tuple[int, int]] = set()

    def is_new(self, status: os.stat_result) -> bool:
        before = len(self._seen)
        self._seen.add((status.st_dev, status.st_ino))
        return len(self._seen) > before or not status.st_ino

    def skip(self, name: str, reason: str) -> None:
        self.sources.skipped.append(Note(printable(name), reason))

    def add_folder(self, path: str, prefix: str, status: os.stat_result) -> None:
        if not self.is_new(status):
            self.skip(prefix, "a folder that is read already, or firth's own")
            return
        with os.scandir(path) as listing:
            # Links come last, so that a folder keeps its real name.
            entries = sorted(sorted(listing, key=attrgetter("name")), key=os.DirEntry.is_symlink)
        if any(entry.name.endswith(".arrays") for entry in entries) and Path(path, "manifest.json").exists():
            self.skip(prefix or path, "an index")
            return
        for entry in entries:
            name = prefix + entry.name
            if is_system_file(entry.name):
                self.skip(name, SYSTEM_FILE)
                continue
            try:
                if entry.is_file():
                    self.sources.found.append((name, entry.path, entry.stat()))
                elif entry.is_dir():
                    self.add_folder(entry.path, name + "/", entry.stat())
                else:
                    self.skip(name, "a broken link or special file")
            except OSError as error:
                self.skip(name, error.strerror or "unreadable")
