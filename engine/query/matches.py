"""Matches: as ranges of the suffix array for as long as possible, and as positions otherwise."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from firth.engine.arrays import Flags, Ints, concatenate_slices, offsets_of, ranges
from firth.engine.room import require_memory

_BYTES_A_HIT = 35  # in the leanest analysis


class Marks(NamedTuple):
    """Spans that matter in some lines, such as a collocate's. `rows` is in order."""

    rows: Ints
    starts: Ints
    ends: Ints


class Spans:
    """Matches from `starts` up to `ends`. A search gives them in text order, none inside another."""

    def __init__(self, starts: Ints, ends: Ints, marks: Marks | None = None) -> None:
        self.starts = starts
        self.ends = ends
        self.marks = marks

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: Ints) -> "Spans":
        marks = self.marks
        if marks:
            first, last = marks.rows.searchsorted(rows), marks.rows.searchsorted(rows, "right")
            kept = ranges(first, last)
            marks = Marks(np.arange(len(rows)).repeat(last - first), marks.starts[kept], marks.ends[kept])
        return Spans(self.starts[rows], self.ends[rows], marks)


class SuffixRanges:
    """Matches of one length, at the suffixes with ranks from `starts` up to `stops`."""

    def __init__(self, suffixes: Ints, starts: Ints, stops: Ints, length: int) -> None:
        self._suffixes = suffixes
        self._starts = starts
        self._stops = stops
        self._offsets = offsets_of(stops - starts)
        self._length = length

    def __len__(self) -> int:
        return int(self._offsets[-1])

    def _spans(self, positions: Ints) -> Spans:
        starts = positions.astype(np.int64)
        return Spans(starts, starts + self._length)

    def take(self, rows: Ints) -> Spans:
        """Some matches, counted in alphabetical order of their words and of what follows."""
        which = self._offsets.searchsorted(rows, "right") - 1
        return self._spans(self._suffixes[self._starts[which] + rows - self._offsets[which]])

    def blocks(self, size: int) -> Iterator[Ints]:
        """The first positions, some at a time, in no set order."""
        shifts = self._starts - self._offsets[:-1]
        for first in range(0, len(self), size):
            rows = self._offsets.clip(first, first + size)
            used = np.flatnonzero(np.diff(rows))
            yield concatenate_slices(self._suffixes, shifts[used] + rows[used], shifts[used] + rows[used + 1])

    def in_text_order(self, choose: Callable[[Ints], Flags] | None = None) -> Spans:
        """`choose` flags the positions to keep, before they take the room of spans."""
        require_memory(_BYTES_A_HIT * len(self), f"work on {len(self):,} hits")
        positions = concatenate_slices(self._suffixes, self._starts, self._stops)
        positions.sort()
        return self._spans(positions.compress(choose(positions)) if choose else positions)
