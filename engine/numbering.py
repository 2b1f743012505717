"""Values as numbers."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import compress, count
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from firth.engine.arrays import Ints

K = TypeVar("K", bound=Hashable)


class Numbering(Generic[K]):
    """Numbers values in the order in which they first come."""

    def __init__(self, first: Iterable[K] = ()) -> None:
        self._numbers: dict[K, int] = defaultdict(count().__next__)
        self.add(list(first))

    def add(self, values: Sequence[K]) -> Ints:
        return np.fromiter(map(self._numbers.__getitem__, values), np.int32, len(values))

    def values(self) -> list[K]:
        return list(self._numbers)


class Coded(NamedTuple):
    """A sequence of strings, as indexes into `values`. Those may repeat."""

    values: list[str]
    ids: Ints

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Coded":
        numbering: Numbering[str] = Numbering()
        ids = numbering.add(strings)
        return cls(numbering.values(), ids)

    @classmethod
    def same(cls, value: str, size: int) -> "Coded":
        return cls([value], np.zeros(size, np.int32))

    @classmethod
    def joined(cls, pieces: Iterable["Coded"]) -> "Coded":
        numbering: Numbering[str] = Numbering()
        ids = [numbering.add(piece.values).take(piece.ids) for piece in pieces]
        return cls(numbering.values(), np.concatenate(ids) if ids else np.empty(0, np.int32))

    def where(self, rows: Ints) -> "Coded":
        return Coded(self.values, self.ids[rows])

    def replacing(self, rows: Ints, other: "Coded") -> "Coded":
        """A copy with `other` at some rows."""
        ids = self.ids.copy()
        ids[rows] = other.ids + len(self.values)
        return Coded(self.values + other.values, ids)

    def compact(self) -> "Coded":
        """Without the values that no id refers to."""
        is_used = np.zeros(len(self.values), np.bool_)
        is_used[self.ids] = True
        new_ids = is_used.cumsum(dtype=np.int32) - 1
        return Coded(list(compress(self.values, is_used.tolist())), new_ids.take(self.ids))

    def strings(self) -> list[str]:
        return list(map(self.values.__getitem__, self.ids.tolist()))
