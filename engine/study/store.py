"""The one SQLite file that holds a user's work."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from firth.engine import home
from firth.engine.errors import InputError
from firth.engine.index.index import Index

if TYPE_CHECKING:
    from sqlite3 import Connection

FORMAT = 1
_FILE = "work.sqlite3"
_TABLES = [
    """labels (source, headword, label, document, digest, is_unique, fields, offset, width,
        left, node, right, UNIQUE (headword, source, document, digest, offset, width))""",
    "names (source, headword, label, name, PRIMARY KEY (headword, source, label))",
    "saved (source, kind, name, value, PRIMARY KEY (source, kind, name))",
    "revision (token)",  # changes with each writing, so that a reader knows when to read again
]


def exists() -> bool:
    return (home.folder("state") / _FILE).exists()


@contextmanager
def opened(writing: bool = False) -> Iterator["Connection"]:
    """One transaction. When the block ends, its changes are on the disk."""
    import sqlite3

    path = home.create("state") / _FILE
    if not path.exists():
        path.touch(0o600)
    try:
        with closing(sqlite3.connect(path, timeout=10, isolation_level=None)) as database:
            database.execute("PRAGMA synchronous = EXTRA")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise InputError(f"{path} was written by a newer firth; upgrade firth to use your labels")
            database.execute("BEGIN IMMEDIATE" if writing or not version else "BEGIN")
            if not version:
                for table in _TABLES:
                    database.execute(f"CREATE TABLE IF NOT EXISTS {table}")
                database.execute(f"PRAGMA user_version = {FORMAT}")
            yield database
            database.execute("COMMIT")
    except sqlite3.Error as error:
        is_damaged = type(error) is sqlite3.DatabaseError  # Its subclasses are for locks and full disks.
        remedy = "; restore it from a backup, or move it aside to start afresh" * is_damaged
        raise InputError(f"cannot use your labels and saved searches in {path}: {error}{remedy}") from None


def revision(database: "Connection") -> str:
    return str(database.execute("SELECT max(token) FROM revision").fetchone()[0])


def revise(database: "Connection") -> str:
    database.execute("DELETE FROM revision")
    database.execute("INSERT INTO revision VALUES (hex(randomblob(8)))")
    return revision(database)


def source_of(index: Index) -> str:
    """What a corpus was read from: each path, with the number that the file system knows it by.

    A sample goes by its name, since its files move with each install.
    """
    samples = {str(home.sample_path(name)): name for name in home.SAMPLES}
    paths = sorted(samples.get(path, path) for path in index.manifest["paths"])
    return json.dumps({path: _number(path) for path in paths})


def _number(path: str) -> int | None:
    with suppress(OSError):
        return 0 if path in home.SAMPLES else Path(path).stat().st_ino
    return None


def covers(outer: str, inner: str) -> bool:
    """Whether each path of one source is, or lies in, a path of another."""
    return all(any(map(Path(path).is_relative_to, json.loads(outer))) for path in json.loads(inner))


def overlap(first: str, second: str) -> bool:
    pairs = ((Path(a), Path(b)) for a in json.loads(first) for b in json.loads(second))
    return any(a.is_relative_to(b) or b.is_relative_to(a) for a, b in pairs)


def has_moved(source: str) -> bool:
    """Whether its paths are gone, or now name something else."""
    return all(number is None or _number(path) != number for path, number in json.loads(source).items())


def is_renamed(old: str, new: str) -> bool:
    numbers = [list(json.loads(source).values()) for source in (old, new)]
    return all(numbers[0]) and numbers[0] == numbers[1] and has_moved(old)
