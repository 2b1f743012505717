"""Church's search for the tags with the greatest product of lexical and contextual probabilities."""

from typing import NamedTuple, Self

import numpy as np

from firth.engine.arrays import Floats, Ints, run_starts
from firth.engine.kernel import kernel
from firth.engine.tagging.sentences import LONGEST

WIDEST = 12  # choices for one word
_MOST_CELLS = 30_000_000  # of the table of trigrams


class Lattice(NamedTuple):
    """Rows of choices, the best first. Row r has the first sizes[r] of tags[r] and of their log scores."""

    sizes: Ints
    tags: Ints
    scores: Floats

    @classmethod
    def empty(cls, size: int) -> Self:
        return cls(
            np.empty(size, np.int32), np.zeros((size, WIDEST), np.int16), np.zeros((size, WIDEST), "f4")
        )

    @classmethod
    def of(cls, scores: Floats, margin: float) -> Self:
        lattice = cls.empty(len(scores))
        lattice.fill(0, scores, margin)
        return lattice

    def fill(self, first: int, scores: Floats, margin: float) -> None:
        """From each row of scores, take the tags that come within a margin of the best."""
        _prune(np.ascontiguousarray(scores, np.float32), float(margin), *(part[first:] for part in self))


class Grammar:
    """Pr(tag | two tags before), with Witten-Bell smoothing. The number after the last tag is the edge."""

    def __init__(self, trigrams: Ints, size: int, weight: float = 1) -> None:
        """`trigrams` has rows of three tags and a count, in order. `weight` scales the logarithms."""
        size += 1
        first, second, third, counts = trigrams.T.astype(np.int64)
        self.priors = (np.bincount(third, counts, size) + 1) / (counts.sum() + size)
        bigrams = _smoothed(
            np.bincount(second * size + third, counts, size**2).reshape(size, -1), self.priors
        )
        is_new = run_starts(first * size + second)
        histories = is_new.cumsum() - 1
        # With thousands of tags, the rarest histories make do with the bigram.
        kept = np.argsort(-np.bincount(histories, counts), kind="stable")[: _MOST_CELLS // size]
        firsts, seconds = first[is_new][kept], second[is_new][kept]
        self._row_of = np.tile(np.arange(size, dtype=np.int32), (size, 1))
        self._row_of[firsts, seconds] = size + np.arange(len(kept))
        table = np.zeros((size + len(kept), size), np.float32)
        table[self._row_of[first, second], third] = counts
        table[:size], table[size:] = bigrams, _smoothed(table[size:], bigrams[seconds])
        self._table = weight * np.log(table)

    def log_probability(self, first: int, second: int, third: int) -> float:
        return float(self._table[self._row_of[first, second], third])

    def choose(self, lattice: Lattice, rows: Ints, offsets: Ints) -> Ints:
        """For each word of some sentences, the best of the choices in its row."""
        choices = np.empty(len(rows), np.uint8)
        _search(*lattice, rows.astype(np.int32, copy=False), offsets, self._row_of, self._table, choices)
        return choices

    def decode(self, lattice: Lattice, rows: Ints, offsets: Ints) -> Ints:
        return np.asarray(lattice.tags.take(rows * WIDEST + self.choose(lattice, rows, offsets)))


def _smoothed(counts: Ints, shorter: Floats) -> Floats:
    """A history trusts its own counts less, the more kinds of tag have followed it."""
    kinds = 4 * np.maximum(np.count_nonzero(counts, axis=1), 1).astype(np.float32)[:, None]
    return np.asarray((counts + kinds * shorter) / (counts.sum(axis=1, keepdims=True) + kinds), np.float32)


@kernel
def _prune(dense: Floats, margin: float, sizes: Ints, tags: Ints, scores: Floats) -> None:
    for row in range(len(dense)):
        best = dense[row, 0]
        for tag in range(dense.shape[1]):
            best = max(best, dense[row, tag])
        size = 0
        for tag in range(dense.shape[1]):
            score = dense[row, tag] - best
            if score >= -margin and (size < WIDEST or score > scores[row, WIDEST - 1]):
                at = min(size, WIDEST - 1)
                while at and scores[row, at - 1] < score:
                    tags[row, at], scores[row, at] = tags[row, at - 1], scores[row, at - 1]
                    at -= 1
                tags[row, at], scores[row, at], size = tag, score, min(size + 1, WIDEST)
        sizes[row] = size


@kernel
def _search(
    sizes: Ints,
    tags: Ints,
    scores: Floats,
    rows: Ints,
    offsets: Ints,
    row_of: Ints,
    table: Floats,
    choices: Ints,
) -> None:
    """Of the paths that end in the same two choices, only the best is kept."""
    edge = len(row_of) - 1
    # Two edges stand before a sentence and two after it.
    widths = np.ones(LONGEST + 4, np.int32)
    path_tags = np.full((LONGEST + 4, WIDEST), edge, np.int32)
    best = np.zeros((2, WIDEST, WIDEST), np.float32)
    came_from = np.zeros((LONGEST + 4, WIDEST, WIDEST), np.uint8)
    for sentence in range(len(offsets) - 1):
        start, end = offsets[sentence] - 2, offsets[sentence + 1] - offsets[sentence] + 2
        best[1, 0, 0] = 0
        for at in range(2, end + 2):
            row = rows[start + min(at, end - 1)]
            widths[at] = sizes[row] if at < end else 1
            for third in range(widths[at]):
                tag = path_tags[at, third] = tags[row, third] if at < end else edge
                for second in range(widths[at - 1]):
                    top, origin = np.float32(-np.inf), 0
                    for first in range(widths[at - 2]):
                        score = best[1 - at % 2, first, second]
                        if at <= end:
                            score += table[row_of[path_tags[at - 2, first], path_tags[at - 1, second]], tag]
                        if score > top:
                            top, origin = score, first
                    best[at % 2, second, third] = top + scores[row, third] if at < end else top
                    came_from[at, second, third] = origin
        second = third = 0
        for at in range(end + 1, 3, -1):
            second, third = came_from[at, second, third], second
            choices[start + at - 2] = second
