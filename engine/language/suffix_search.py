"""Binary search of a suffix array for many sequences of words at once."""

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.language.training import TrainingText
from firth.engine.work import checkpoint


def every_rank(text: TrainingText, size: int) -> tuple[Ints, Ints]:
    """The whole suffix array, as `size` ranges."""
    return np.zeros(size, np.int64), np.full(size, len(text.sorted.positions))


def ranks_of(text: TrainingText, sequences: Ints, starts: Ints, stops: Ints, shared: int = 0) -> Ints:
    """For each row, the first rank in its range whose suffix does not come before it.

    The rows give what follows the first `shared` words, which the suffixes of a range have in common.
    """
    starts, stops = starts.copy(), stops.copy()
    offsets = np.arange(shared, shared + sequences.shape[1])
    while len(rows := np.flatnonzero(starts < stops)):
        checkpoint()
        middles = (starts[rows] + stops[rows]) // 2
        gaps = text.at(text.sorted.positions[middles][:, None] + offsets) - sequences[rows]
        is_before = gaps[np.arange(len(rows)), (gaps != 0).argmax(axis=1)] < 0
        starts[rows[is_before]] = middles[is_before] + 1
        stops[rows[~is_before]] = middles[~is_before]
    return starts


def continued(text: TrainingText, histories: Ints) -> tuple[Ints, Ints]:
    """The ranks at which each history occurs with a word after it. All its words must be known."""
    size = len(histories)
    bounds = np.column_stack([np.tile(histories, (2, 1)), np.repeat([0, text.boundary], size)])
    ranks = ranks_of(text, bounds, *every_rank(text, 2 * size))
    return ranks[:size], ranks[size:]


def narrowed(text: TrainingText, starts: Ints, stops: Ints, shared: int, words: Ints) -> tuple[Ints, Ints]:
    """Of the ranks of each history of `shared` words, those that go on with its word."""
    starts = ranks_of(text, words[:, None], starts, stops, shared)
    return starts, ranks_of(text, words[:, None] + 1, starts, stops, shared)
