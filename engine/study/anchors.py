"""Places in texts, in terms that no tokeniser or rebuild changes."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from firth.engine.arrays import Ints, run_starts
from firth.engine.index.index import Index

NOWHERE = -1


class Anchor(NamedTuple):
    document: str
    digest: str  # of the document's text
    is_unique: bool  # whether no other document had that text
    fields: str  # a hash of its metadata, which tells apart the rows of a table that have one text
    offset: int  # in characters
    width: int  # of the token there. It is 0 for the n't of won't.


def _file_of(name: str) -> str:
    return name.rpartition("#")[0] or name


class Anchors:
    def __init__(self, index: Index) -> None:
        self._documents, self._text = index.documents, index.text
        self._rows: dict[str, dict[tuple[str, str], list[int]]] = {}

    @cached_property
    def _by_digest(self) -> dict[str, list[int]]:
        documents = defaultdict(list)
        for document in range(len(self._documents)):
            documents[self._documents.digest(document)].append(document)
        return dict(documents)

    @cached_property
    def names(self) -> dict[str, int]:
        return {name: document for document, name in enumerate(self._documents.names)}

    def _fields(self, document: int) -> str:
        return sha256(repr(sorted(self._documents.metadata(document).items())).encode()).hexdigest()[:16]

    def of(self, positions: Ints) -> list[Anchor]:
        """For positions in order."""
        owners, anchors = self._documents.at(positions), []
        firsts = np.flatnonzero(run_starts(owners))
        for document, own in zip(owners[firsts].tolist(), np.split(positions, firsts[1:]), strict=False):
            name, digest = self._documents.names[document], self._documents.digest(document)
            is_unique, boundary = len(self._by_digest[digest]) == 1, int(self._documents.boundaries[document])
            fields = self._fields(document)
            for first, offsets, widths in self._text.characters(boundary, int(own[-1]) + 1):
                rows = own[(own >= first) & (own < first + len(offsets))] - first
                places = zip(offsets[rows].tolist(), widths[rows].tolist(), strict=True)
                anchors += [Anchor(name, digest, is_unique, fields, *place) for place in places]
        return anchors

    def _rows_with(self, digest: str) -> dict[tuple[str, str], list[int]]:
        """The documents that have a text, by their file and their metadata."""
        if digest not in self._rows:
            rows = defaultdict(list)
            for document in self._by_digest.get(digest, []):
                rows[_file_of(self._documents.names[document]), self._fields(document)].append(document)
            self._rows[digest] = dict(rows)
        return self._rows[digest]

    def _document(self, name: str, digest: str, is_unique: bool, fields: str) -> int:
        """A text is followed to a new name only if it could be no other."""
        alike, file = self._by_digest.get(digest, []), _file_of(name)
        if any(other == file != name for other, _ in self._rows_with(digest)):
            # A part's name may be only its number, which a row that is put in before it changes.
            same = self._rows_with(digest).get((file, fields)) or alike * is_unique
            if len(same) == 1:
                return same[0]
            return self.names[name] if self.names.get(name) in same else NOWHERE
        if name in self.names:
            return self.names[name] if self.names[name] in alike else NOWHERE
        if is_unique and len(alike) == 1:
            return alike[0]
        # With more paths or fewer, names gain or lose a folder.
        others = zip(alike, self._documents.names.take(np.array(alike, np.int64)), strict=True)
        nested = [n for n, other in others if other.endswith(f"/{name}") or name.endswith(f"/{other}")]
        return nested[0] if len(nested) == 1 else NOWHERE

    def locate(self, anchors: Sequence[Anchor]) -> Ints:
        """The token at each anchor. It is NOWHERE if the text has changed or gone, or has no token there."""
        positions = np.full(len(anchors), NOWHERE)
        by_text = defaultdict(list)
        for row, anchor in enumerate(anchors):
            by_text[anchor[:4]].append(row)
        for text, listed in by_text.items():
            if (document := self._document(*text)) == NOWHERE:
                continue
            rows, (wanted, sizes) = np.array(listed), np.array([anchors[row][4:] for row in listed]).T
            boundary, stop = self._documents.boundaries[document : document + 2].tolist()
            for first, offsets, widths in self._text.characters(boundary, stop):
                at = np.where(sizes, offsets.searchsorted(wanted, "right") - 1, offsets.searchsorted(wanted))
                depth, width = wanted - offsets.take(at, mode="clip"), widths.take(at, mode="clip")
                is_there = np.where(sizes, (depth >= 0) & (depth < width), (depth == 0) & (width == 0))
                positions[rows[is_there]] = first + at[is_there]
        return positions
