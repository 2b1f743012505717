"""Counting in stretches of text, such as sentences or documents."""

import threading
from itertools import pairwise

import numpy as np

from firth.engine.arrays import Ints, distinct, offsets_of, ranges, run_starts
from firth.engine.index.attributes import Attribute
from firth.engine.work import on_all_cores

_BLOCK = 1 << 19  # tokens


def unit_frequencies(attribute: Attribute, starts: Ints, stops: Ints) -> Ints:
    """For each id, how many of the stretches have it."""
    offsets, width = offsets_of(stops - starts), attribute.boundary + 1
    cuts = distinct(np.append(offsets.searchsorted(np.arange(0, offsets[-1], _BLOCK)), len(starts)))
    total, lock = np.zeros(width, np.int64), threading.Lock()

    def count(cut: tuple[int, int]) -> None:
        first, last = starts[slice(*cut)], stops[slice(*cut)]
        if (last - first).sum() > 1_000 * len(first):  # A long one is sorted quickest alone.
            pairs = zip(first.tolist(), last.tolist(), strict=True)
            ids = np.concatenate([distinct(attribute.between(*pair).astype(np.int32)) for pair in pairs])
        else:
            keys = np.arange(len(first)).repeat(last - first) << 32 | attribute.at(ranges(first, last))
            ids = distinct(keys) & 0xFFFFFFFF
        with lock:
            np.add.at(total, ids.astype(np.int64), 1)

    on_all_cores(count, pairwise(cuts.tolist()))
    return total[:-1]


def document_counts(positions: Ints, starts: Ints, stops: Ints, boundaries: Ints) -> Ints:
    """For each slice of `positions`, how many documents it has."""
    offsets = offsets_of(stops - starts)
    cuts = distinct(np.append(offsets.searchsorted(np.arange(0, offsets[-1], _BLOCK)), len(starts)))

    def count(cut: tuple[int, int]) -> Ints:
        first, last = starts[slice(*cut)], stops[slice(*cut)]
        rows = np.arange(len(first)).repeat(last - first)
        ordered = np.sort(rows << 32 | positions.take(ranges(first, last)))
        documents = boundaries.searchsorted((ordered & 0xFFFFFFFF).astype(boundaries.dtype))
        return np.bincount(rows[run_starts(rows) | run_starts(documents)], minlength=len(first))

    return np.concatenate([np.empty(0, np.int64), *on_all_cores(count, pairwise(cuts.tolist()))])
