"""Counting in stretches of text, such as sentences or documents."""

import threading
from itertools import pairwise

import numpy as np

from firth.engine.arrays import Ints, distinct, offsets_of, ranges, run_starts, slices
from firth.engine.index.attributes import Attribute
from firth.engine.work import checkpoint, on_all_cores

_BLOCK = 1 << 19  # tokens
_SORTED_ALONE = 300  # tokens, from which a stretch is sorted quickest by itself


def _blocks(starts: Ints, stops: Ints) -> list[slice]:
    """Runs of stretches, each of about one block's length in all."""
    offsets = offsets_of(stops - starts)
    cuts = distinct(np.append(offsets.searchsorted(np.arange(0, offsets[-1], _BLOCK)), len(starts)))
    return [slice(*cut) for cut in pairwise(cuts.tolist())]


def _of_long_stretch(attribute: Attribute, start: int, stop: int) -> Ints:
    is_there = np.zeros(attribute.boundary + 1, np.bool_)
    for block in slices(stop - start, _BLOCK):
        checkpoint()
        is_there.put(attribute.between(start + block.start, start + block.stop), True)
    return np.flatnonzero(is_there)


def _of_each_stretch(attribute: Attribute, starts: Ints, stops: Ints) -> Ints:
    """The distinct ids of one stretch after another."""
    sizes = stops - starts
    if sizes[-1] > _BLOCK:  # Only a block's last can be.
        last = _of_long_stretch(attribute, starts[-1], stops[-1])
        return (
            np.append(_of_each_stretch(attribute, starts[:-1], stops[:-1]), last) if len(sizes) > 1 else last
        )
    lie_in_a_row = stops[-1] - starts[0] <= 2 * sizes.sum() and (starts[1:] >= stops[:-1]).all()
    if sizes.sum() < _SORTED_ALONE * len(sizes) or not lie_in_a_row:
        keys = np.arange(len(sizes)).repeat(sizes) << 32 | attribute.at(ranges(starts, stops))
        return distinct(keys) & 0xFFFFFFFF
    ids = attribute.between(starts[0], stops[-1]).astype(np.int32)
    is_kept = np.zeros(len(ids), np.bool_)
    for start, stop in zip((starts - starts[0]).tolist(), (stops - starts[0]).tolist(), strict=True):
        ids[start:stop].sort()
        is_kept[start:stop] = True
    is_new = run_starts(ids)
    is_new[(starts - starts[0])[sizes > 0]] = True
    return ids.compress(is_new & is_kept)


def unit_frequencies(attribute: Attribute, starts: Ints, stops: Ints) -> Ints:
    """For each id, how many of the stretches have it."""
    total, lock = np.zeros(attribute.boundary + 1, np.int64), threading.Lock()

    def count(block: slice) -> None:
        ids = _of_each_stretch(attribute, starts[block], stops[block])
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
