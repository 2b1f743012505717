"""Sense labels. Each headword of a corpus has its own, numbered 0 to 9."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.errors import UsageError
from firth.engine.index.index import Index
from firth.engine.lines import line_texts
from firth.engine.query.matches import Spans
from firth.engine.query.steps import Labelled
from firth.engine.study import store
from firth.engine.study.anchors import NOWHERE, Anchor, Anchors

if TYPE_CHECKING:
    from sqlite3 import Connection

UNLABELLED = -1
MOST_AT_ONCE = 200_000
_CONTEXT = 12  # tokens on each side, kept to show a label whose text has changed
_LONGEST_NAME = 60


class Stored(NamedTuple):
    """A label as it is in the store."""

    source: str
    headword: str
    label: int
    anchor: Anchor
    texts: tuple[str, str, str]  # left, node and right


class Change(NamedTuple):
    """What one action took out of the store and put in. Undoing it swaps the two."""

    removed: list[Stored]
    added: list[Stored]


_anchors_of = lru_cache(2)(Anchors)


def _read(database: "Connection", index: Index, headword: str | None) -> Iterator[tuple[Stored, int]]:
    """The labels that belong to a corpus, each with its position or NOWHERE."""
    own, condition = store.source_of(index), "?1 IS NULL" if headword is None else "headword = ?1"
    for (source,) in database.execute(
        f"SELECT DISTINCT source FROM labels WHERE {condition}", [headword]
    ).fetchall():
        has_moved = source != own and store.has_moved(source)
        if not (has_moved or store.overlap(source, own)):
            continue
        found = database.execute(
            f"SELECT * FROM labels WHERE {condition} AND source = ?2 ORDER BY rowid", [headword, source]
        )
        rows = [Stored(source, row[1], row[2], Anchor(*row[3:9]), row[9:]) for row in found]
        positions = _anchors_of(index).locate([row.anchor for row in rows]).tolist()
        # A part of a labelled corpus is not missing the rest.
        is_whole = store.covers(own, source) or (has_moved and max(positions) != NOWHERE)
        yield from (pair for pair in zip(rows, positions, strict=True) if is_whole or pair[1] != NOWHERE)


def all_labels(index: Index, headword: str | None = None) -> list[tuple[Stored, int]]:
    if not store.exists():
        return []
    with store.opened() as database:
        return list(_read(database, index, headword))


class Study:
    """One headword's labels in a corpus, as they stood at the last `reload` or change."""

    def __init__(self, index: Index, headword: str) -> None:
        self._index, self.headword = index, headword
        self.names: dict[int, str] = {}
        self.adrift: list[Stored] = []  # those whose text has changed or gone
        self._placed: dict[int, list[Stored]] = {}
        self.revision = ""

    def reload(self) -> None:
        if store.exists():
            with store.opened() as database:
                self._load(database)

    def _load(self, database: "Connection") -> None:
        if (revision := store.revision(database)) == self.revision:
            return
        rows, own = list(_read(database, self._index, self.headword)), store.source_of(self._index)
        placed: dict[int, list[Stored]] = {}
        for row, position in rows:
            placed.setdefault(position, []).append(row)
        self.adrift, self._placed = placed.pop(NOWHERE, []), placed
        sources = {row.source for row, _ in rows}
        query = "SELECT source, label, name FROM names WHERE headword = ? ORDER BY source = ?, rowid"
        found = database.execute(query, [self.headword, own])
        names = {n: name for source, n, name in found if source in sources or store.covers(own, source)}
        self.names = {label: name for label, name in sorted(names.items()) if name}
        self.revision = revision

    def __len__(self) -> int:
        return len(self._placed)

    @property
    def used(self) -> set[int]:
        return set(map(self.at, self._placed))

    def step_for(self, label: int) -> Labelled:
        """It has the digit, and so outlasts a new name."""
        return Labelled(f"{label} {self.names.get(label, '')}".strip())

    def at(self, position: int) -> int:
        rows = self._placed.get(position)
        return rows[-1].label if rows else UNLABELLED

    def labels_of(self, positions: Ints) -> Ints:
        """For positions in order."""
        labels, placed = np.full(len(positions), UNLABELLED, np.int8), np.fromiter(self._placed, np.int64)
        rows = positions.searchsorted(placed)
        is_there = np.append(positions, NOWHERE)[rows] == placed
        labels[rows[is_there]] = list(map(self.at, placed[is_there].tolist()))
        return labels

    def name_of(self, label: int) -> str:
        return "" if label == UNLABELLED else self.names.get(label) or str(label)

    def find(self, text: str) -> int:
        """A label by its name, or by its digit, which a name may follow."""
        named = [label for label, name in self.names.items() if name == text]
        if named or re.match(r"[0-9](?!\S)", text):
            return named[0] if named else int(text[0])
        known = ", ".join(self.names.values()) or "none"
        raise UsageError(f"'{self.headword}' has no label '{text}'; give a digit, or a name ({known})")

    def rename(self, names: dict[int, str]) -> None:
        """An empty name leaves a label its digit alone."""
        names = {label: " ".join(name.split()) for label, name in names.items()}
        if any(len(name) > _LONGEST_NAME or re.match(r"[0-9](?!\S)", name) for name in names.values()):
            raise UsageError(f"a name has up to {_LONGEST_NAME} characters, and starts with no lone digit")
        with store.opened(writing=True) as database:
            self._load(database)
            if len(taken := list(filter(None, (self.names | names).values()))) > len(set(taken)):
                raise UsageError("two labels cannot have one name")
            rows = ([store.source_of(self._index), self.headword, *pair] for pair in names.items())
            database.executemany("INSERT OR REPLACE INTO names VALUES (?, ?, ?, ?)", rows)
            store.revise(database)
        self.reload()

    def put(self, spans: Spans, labels: Ints | int) -> Change:
        """Label some matches, which are in text order. UNLABELLED takes a label off."""
        if len(spans) > MOST_AT_ONCE:
            raise UsageError(f"at most {MOST_AT_ONCE:,} lines can be labelled at once; filter or sample them")
        own, texts = store.source_of(self._index), zip(*line_texts(self._index, spans, _CONTEXT), strict=True)
        anchors, positions = _anchors_of(self._index).of(spans.starts), spans.starts.tolist()
        rows = zip(positions, np.broadcast_to(labels, len(spans)).tolist(), anchors, texts, strict=True)
        added = {
            at: Stored(own, self.headword, n, anchor, text) for at, n, anchor, text in rows if n != UNLABELLED
        }
        with store.opened(writing=True) as database:
            self._load(database)  # Another firth may have labelled these lines meanwhile.
            placed = dict(self._placed)  # Other threads may be reading it.
            change = Change([row for at in positions for row in placed.pop(at, [])], list(added.values()))
            revision = _apply(database, change)
        self._placed, self.revision = placed | {at: [row] for at, row in added.items()}, revision
        return change

    def undo(self, change: Change) -> None:
        with store.opened(writing=True) as database:
            _apply(database, Change(change.added, change.removed))
        self.reload()


def _apply(database: "Connection", change: Change) -> str:
    """Only rows that are still as they were go, and none that another firth has written since is replaced."""
    same = " AND ".join(f"{column} = ?" for column in ("source", "headword", "label", *Anchor._fields))
    database.executemany(
        f"DELETE FROM labels WHERE {same}", ([*row[:3], *row.anchor] for row in change.removed)
    )
    rows = ([*row[:3], *row.anchor, *row.texts] for row in change.added)
    database.executemany(f"INSERT OR IGNORE INTO labels VALUES ({', '.join('?' * 12)})", rows)
    return store.revise(database)


_shared_study = lru_cache(16)(Study)


def study_of(index: Index, headword: str) -> Study:
    """Up to date, and shared by all who ask, so that many labels are read only once."""
    study = _shared_study(index, headword)
    study.reload()
    return study
