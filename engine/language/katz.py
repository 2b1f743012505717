"""Katz's back-off: Good-Turing counts for what was seen, and a shorter history for the rest."""

import numpy as np

from firth.engine.arrays import Floats, Ints
from firth.engine.language.adjusted import Adjusted, relative_frequencies
from firth.engine.language.counts import NgramCounts
from firth.engine.language.good_turing import good_turing
from firth.engine.language.ngrams import Followers, NgramModel
from firth.engine.language.training import TrainingText

_MOST_DISCOUNTED = 5


def katz_changes(n: Ints) -> Floats:
    """What is added to each count r, given N(r). In all, the small counts give up N(1).

    A count stays as it is if too little text would have it grow or vanish.
    """
    r = np.arange(len(n) - 1)
    changes = np.zeros(len(n))
    if (spared := (len(n) - 1) * n[-1]) < n[1]:
        changes[:-1] = (good_turing(n) - r) / (1 - spared / n[1])
        changes[:-1][~((changes[:-1] < 0) & (changes[:-1] > 1e-9 - r))] = 0
    return changes


class _BackOff(Adjusted):
    def __init__(self, counts: NgramCounts, lower: Adjusted) -> None:
        level = counts.levels[lower.level.n]
        super().__init__(level, katz_changes(level.spectrum(_MOST_DISCOUNTED + 1)))
        self._counts = counts
        self._lower = lower

    def scale_and_weight(self, followers: Followers) -> tuple[Floats, Floats]:
        kept = followers.sum(self.adjusted(followers.grams))
        totals = followers.sum(self.level.counts[followers.grams])
        totals += kept == totals  # Large counts alone would leave nothing for the unseen words.
        is_full = followers.sizes == self.level.vocabulary_size
        totals[is_full] = kept[is_full]
        room = np.where(is_full, 1, 1 - self._lower_mass(followers))
        return 1 / totals, (1 - kept / totals) / room

    def _lower_mass(self, followers: Followers) -> Floats:
        """What each history, less its first word, gives to the words that were seen after all of it."""
        shorter = self._counts.find(self._counts.sequences(self.level.n - 1, followers.histories)[:, 1:])
        grams = self._lower.level.find(shorter.repeat(followers.sizes), self.level.words(followers.grams))
        return self._lower.factors(shorter)[0] * followers.sum(self._lower.adjusted(grams))


def katz_model(text: TrainingText, order: int) -> NgramModel:
    counts = NgramCounts.of(text, order)
    chain = [relative_frequencies(counts.levels[0])]
    while len(chain) < order:
        chain.append(_BackOff(counts, chain[-1]))
    return NgramModel(counts, lambda length: chain[: length + 1])
