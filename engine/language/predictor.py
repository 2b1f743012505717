"""What all language models have in common: their interface, and their treatment of unknown words."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from firth.engine.arrays import Floats, Ints
from firth.engine.language.counts import NgramCounts

NO_WORD = -1  # fills the start of a history that is shorter than the others


class LanguageModel(ABC):
    """Pr(word | history), over the ids of a lexicon and one more, `unknown`.

    `unknown` stands for all the words that the training text lacks. In every model and after every history
    it has the same probability: Good-Turing's N(1) / N, kept clear of 0 and 1. Known words share the rest.
    """

    def __init__(self, counts: NgramCounts, reach: int) -> None:
        self.counts = counts
        self.reach = reach  # how many words of a history matter
        words = counts.levels[0]
        self.unknown = words.width - 1
        self.is_known = np.zeros(words.width, np.bool_)
        self.is_known[counts.vocabulary] = True
        self.outcomes = np.append(counts.vocabulary, self.unknown)
        self.unknown_share = float((np.count_nonzero(words.counts == 1) + 1) / (words.counts.sum() + 2))

    @abstractmethod
    def among_known(self, histories: Ints, words: Ints) -> Floats:
        """Pr(word | history, the word is known), for histories of one length that is within reach."""

    @abstractmethod
    def all_known(self, history: Ints) -> Floats:
        """The same for every id after one history, in a new array."""

    def probabilities(self, histories: Ints, words: Ints) -> Floats:
        """Pr(words[i] | histories[i]). A history is a row of any width, whose last word is the nearest.

        A word that is not known gets the probability of all unknown words together.
        """
        histories, words = self.within_reach(histories), np.asarray(words, np.int64)
        lengths = _lengths(histories)
        p = np.full(len(words), self.unknown_share)
        is_known = self.is_known[words]
        for length in np.flatnonzero(np.bincount(lengths[is_known])).tolist():
            rows = np.flatnonzero(is_known & (lengths == length))
            found = self.among_known(histories[rows, histories.shape[1] - length :], words[rows])
            p[rows] = (1 - self.unknown_share) * found
        return p

    def distribution(self, history: Ints | Sequence[int]) -> Floats:
        """The probability of each id after a history. It sums to 1, and `unknown` comes last."""
        recent = self.within_reach(np.array([history], np.int64))
        p = self.all_known(recent[0, recent.shape[1] - _lengths(recent)[0] :])
        p *= 1 - self.unknown_share
        p[self.unknown] = self.unknown_share
        return p

    def histories(self, words: Ints) -> Ints:
        """The history of each word of a running text."""
        return windows(words, self.reach)

    def within_reach(self, histories: Ints) -> Ints:
        histories = np.asarray(histories, np.int64)
        return histories[:, max(histories.shape[1] - self.reach, 0) :]


def windows(words: Ints, reach: int) -> Ints:
    """A row for each word, of the `reach` before it."""
    padded = np.concatenate([np.full(reach, NO_WORD), words]).astype(np.int64)
    return sliding_window_view(padded, reach)[: len(words)]


def _lengths(histories: Ints) -> Ints:
    """How many words follow the last NO_WORD of each."""
    lengths: Ints = np.logical_and.accumulate(histories[:, ::-1] != NO_WORD, axis=1).sum(axis=1)
    return lengths
