"""A table with a row for each word of a vocabulary, likeliest first."""

from collections.abc import Mapping
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from firth.engine.arrays import Floats, Ints
from firth.engine.table import ArrayTable, Column, Opener, Origin, Values

_HEAD = 500  # rows that are put in order without sorting the rest


def likeliest_first(p: Floats) -> Ints:
    """The order of some probabilities. Equals keep their own."""
    # Positive floats sort as their bits do. With the rows in the lowest bits, one plain sort gets all but the
    # near ties right, many times faster than argsort, and leaves a merge sort next to nothing to do.
    low = (1 << len(p).bit_length()) - 1
    rows = np.sort(~(p.view(np.int64) | low) | np.arange(len(p))) & low
    return rows[np.argsort(-p[rows], kind="stable")]


class RankedTable(ArrayTable):
    """Sorting a large vocabulary takes longer than predicting, so it waits until a late row is wanted."""

    def __init__(
        self, data: Mapping[Column, Values], by: Column, p: Floats, origin: Origin, opener: Opener
    ) -> None:
        super().__init__(data, origin, opener)
        self._p = p
        self.sorted_by = by
        self._unsorted = copy(self)
        del self._order

    @cached_property
    def _order(self) -> Ints:  # type: ignore[override]
        return likeliest_first(self._p)

    @property
    def _is_sorted(self) -> bool:
        return "_order" in vars(self)

    def __len__(self) -> int:
        return len(self._order if self._is_sorted else self._p)

    def cells(self, start: int, stop: int) -> list[list[Any]]:
        if self._is_sorted or not stop <= _HEAD < len(self):
            return super().cells(start, stop)
        # The head of a sample ends no higher than the head of the whole, and is far quicker to find.
        sample = self._p[:: max(len(self) // (20 * _HEAD), 1)]
        least = np.partition(sample, -_HEAD)[-_HEAD]
        rows = np.append(np.flatnonzero(self._p > least), np.flatnonzero(self._p == least)[:_HEAD])
        return self._unsorted.subset(rows[likeliest_first(self._p[rows])]).cells(start, stop)
