"""Counting in stretches of text, such as sentences or documents."""

import threading
from itertools import pairwise

import numpy as np

from firth.engine.arrays import Ints, distinct, offsets_of, ranges, run_starts
from firth.engine.index.attributes import Attribute
from firth.engine.work import checkpoint, on_all_cores

_BLOCK = 1 << 19  # tokens


def _blocks(starts: Ints, stops: Ints) -> list[slice]:
    """Runs of stretches, each of about one block's length in all."""
    offsets = offsets_of(stops - starts)
    cuts = distinct(np.append(offsets.searchsorted(np.arange(0, offsets[-1], _BLOCK)), len(starts)))
    return [slice(*cut) for cut in pairwise(cuts.tolist())]


def _ids_between(attribute: Attribute, start: int, stop: int) -> Ints:
    if stop - start <= _BLOCK:
        return distinct(attribute.between(start, stop).astype(np.int32))
    is_there = np.zeros(attribute.boundary + 1, np.bool_)
    for first in range(start, stop, _BLOCK):
        checkpoint()
        is_there.put(attribute.between(first, min(first + _BLOCK, stop)), True)
    return np.flatnonzero(is_there)


def unit_frequencies(attribute: Attribute, starts: Ints, stops: Ints) -> Ints:
    """For each id, how many of the stretches have it."""
    total, lock = np.zeros(attribute.boundary + 1, np.int64), threading.Lock()

    def count(block: slice) -> None:
        first, last = starts[block], stops[block]
        if (last - first).sum() > 1_000 * len(first):  # A long one is sorted quickest alone.
            pairs = zip(first.tolist(), last.tolist(), strict=True)
            ids = np.concatenate([_ids_between(attribute, *pair) for pair in pairs])
        else:
            keys = np.arange(len(first)).repeat(last - first) << 32 | attribute.at(ranges(first, last))
            ids = distinct(keys) & 0xFFFFFFFF
        with lock:
            np.add.at(total, ids.astype(np.int64), 1)

    on_all_cores(count, _blocks(starts, stops))
    return total[:-1]


def document_counts(positions: Ints, starts: Ints, stops: Ints, boundaries: Ints) -> Ints:
    """For each slice of `positions`, how many documents it has."""

    def count(block: slice) -> Ints:
        first, last = starts[block], stops[block]
        rows = np.arange(len(first)).repeat(last - first)
        ordered = np.sort(rows << 32 | positions.take(ranges(first, last)))
        documents = boundaries.searchsorted((ordered & 0xFFFFFFFF).astype(boundaries.dtype))
        return np.bincount(rows[run_starts(rows) | run_starts(documents)], minlength=len(first))

    return np.concatenate([np.empty(0, np.int64), *on_all_cores(count, _blocks(starts, stops))])
