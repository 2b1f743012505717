"""Which words stand next to which, and how often."""

from typing import NamedTuple

import numpy as np

from firth.engine.arrays import Ints, offsets_of, run_starts
from firth.engine.contexts.sparse import Sparse
from firth.engine.contexts.windows import blocks
from firth.engine.index.index import Index
from firth.engine.index.sorted_text import SortedText
from firth.engine.work import Task

_BLOCK = 1 << 20


class Neighbours(NamedTuple):
    """Each has a row and a column for every word, and a last one for the edges of texts."""

    before: Sparse
    after: Sparse


def neighbours_of(index: Index, text: SortedText) -> Neighbours:
    """The suffix array has each pair of words in one run, so only a run's first suffix is read."""
    words, width = index.words, index.words.boundary + 1
    pairs, sizes = [], []
    for block in blocks(len(text.positions), "Counting neighbours", _BLOCK):
        starts = np.flatnonzero(np.append(True, text.short_lcp[block][1:] < 2))
        positions = text.positions[block][starts].astype(np.int64)
        pairs.append(words.at(positions).astype(np.int64) << 32 | words.at(positions + 1))
        sizes.append(np.diff(starts, append=block.stop - block.start).astype(np.float32))
    return Task(lambda: _both_ways(np.concatenate(pairs), np.concatenate(sizes), width)).result()


def _both_ways(pairs: Ints, sizes: Ints, width: int) -> Neighbours:
    runs = np.flatnonzero(run_starts(pairs))
    pairs, counts = pairs[runs], np.add.reduceat(sizes, runs)
    firsts, seconds = (pairs >> 32).astype(np.int32), pairs.astype(np.int32)
    # A word starts a text as often as it follows no word.
    openings = np.bincount(firsts, counts, width) - np.bincount(seconds, counts, width)
    opening = np.flatnonzero(openings[:-1]).astype(np.int32)
    firsts = np.append(firsts, np.full(len(opening), width - 1, np.int32))
    seconds, counts = np.append(seconds, opening), np.append(counts, openings[opening].astype(np.float32))
    order = np.sort(seconds.astype(np.int64) << 32 | np.arange(len(seconds))) & 0xFFFFFFFF
    return Neighbours(
        Sparse(offsets_of(np.bincount(seconds, minlength=width)), firsts[order], counts[order], width),
        Sparse(offsets_of(np.bincount(firsts, minlength=width)), seconds, counts, width),
    )
