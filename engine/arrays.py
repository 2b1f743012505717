"""Whole-array idioms that the engine shares."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[Any]  # of any width: narrow on disk, int64 in arithmetic
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

NOTHING: Ints = np.empty(0, np.int64)


def offsets_of(sizes: Ints | Sequence[int]) -> Ints:
    """Where each of a row of pieces starts, and where the last one ends."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def slices(size: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]


def ranges(starts: Ints, stops: Ints) -> Ints:
    """The numbers in each [start, stop), one range after another."""
    sizes = (stops - starts).astype(np.int64, copy=False)
    offsets = offsets_of(sizes)
    numbers: Ints = (starts - offsets[:-1]).repeat(sizes)
    numbers += np.arange(offsets[-1])
    return numbers


def concatenate_slices(array: Ints, starts: Ints, stops: Ints) -> Ints:
    """A copy of each array[start:stop], one after another."""
    if len(starts) and (stops - starts).sum() > 200 * len(starts):
        return np.concatenate([array[a:b] for a, b in zip(starts.tolist(), stops.tolist(), strict=True)])
    return array.take(ranges(starts, stops))


def run_starts(values: Ints) -> Flags:
    """True for each value that differs from the one before it."""
    first = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=first[1:])
    return first


def in_long_runs(is_new: Flags) -> Flags:
    """Given `run_starts`, true for each value that has an equal neighbour."""
    return np.asarray(~(is_new & np.append(is_new[1:], True)))


def distinct(values: Ints) -> Ints:
    """The values in order, once each. Many times quicker than the hashing in np.unique."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def number_pairs(firsts: Ints, seconds: Ints) -> tuple[Ints, Ints]:
    """The distinct pairs as rows, in order, and the row of each pair."""
    width = int(seconds.max(initial=0)) + 1
    if (size := (int(firsts.max(initial=0)) + 1) * width) <= 2 * len(firsts):  # A table beats a sort.
        cells = firsts.astype(np.int64) * width + seconds
        is_used = np.zeros(size, np.bool_)
        is_used[cells] = True
        return np.stack(np.divmod(np.flatnonzero(is_used), width), axis=1), (
            is_used.cumsum(dtype=np.int32) - 1
        )[cells]
    packed, rows = np.unique(firsts.astype(np.int64) << 32 | seconds, return_inverse=True)
    return np.stack([packed >> 32, packed & 0xFFFFFFFF], axis=1), rows.astype(np.int32)


def tally(ordered: Ints) -> tuple[Ints, Ints]:
    """The distinct values and how often each occurs. Sorts its argument, which beats np.bincount."""
    ordered.sort()
    firsts = np.flatnonzero(run_starts(ordered))
    counts = np.full(len(firsts), len(ordered))
    counts[:-1] = firsts[1:]
    return ordered[firsts], counts - firsts


def regions_of(edges: Ints, positions: Ints) -> Ints:
    """For positions in order, the i with edges[i] <= position < edges[i + 1]."""
    if len(positions) < len(edges):
        # Matching types spares numpy a converted copy of all the edges.
        return edges.searchsorted(positions.astype(edges.dtype), "right") - 1
    return np.arange(len(edges) - 1).repeat(np.diff(positions.searchsorted(edges)))


def narrowest(values: Ints) -> Ints:
    """Non-negative values in the smallest type that holds them."""
    top = int(values.max(initial=0))
    types = (np.uint8, np.uint16, np.int32, np.int64)
    return values.astype(next(kind for kind in types if top <= np.iinfo(kind).max), copy=False)
