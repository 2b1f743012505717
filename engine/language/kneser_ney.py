"""Interpolated Kneser-Ney smoothing with three discounts, as modified by Chen and Goodman."""

import numpy as np

from firth.engine.arrays import Floats, Ints
from firth.engine.language.counts import Level, NgramCounts, counts_of_counts
from firth.engine.language.ngrams import Estimate, Followers, NgramModel
from firth.engine.language.training import TrainingText

_FALLBACK = np.array([0, 0.5, 1, 1.5])


def discounts(n: Ints) -> Floats:
    """What is taken from a count of 0, 1, 2, and 3 or more, given N(r). Too little text gives fixed ones."""
    if not n[1:5].all():
        return _FALLBACK
    r = np.arange(1, 4)
    taken = r - (r + 1) * n[1] / (n[1] + 2 * n[2]) * n[r + 1] / n[r]
    return np.append(0, taken) if (taken > 0).all() else _FALLBACK


class _Discounted(Estimate):
    interpolates = True

    def __init__(self, level: Level, counts: Ints) -> None:
        super().__init__(level)
        self._counts = counts
        self._discounts = discounts(counts_of_counts(counts, 4))

    def adjusted(self, grams: Ints) -> Floats:
        counts = self._counts[grams]
        return np.asarray(counts - self._discounts.take(counts, mode="clip"))

    def scale_and_weight(self, followers: Followers) -> tuple[Floats, Floats]:
        counts = self._counts[followers.grams]
        totals = followers.sum(counts)
        return 1 / totals, followers.sum(self._discounts.take(counts, mode="clip")) / totals


def kneser_ney_model(text: TrainingText, order: int) -> NgramModel:
    """The longest history uses plain counts. Shorter ones count the distinct words before an n-gram."""
    return text.shared(f"kneser-ney-{order}", lambda: _chained(NgramCounts.of(text, order)))


def _chained(counts: NgramCounts) -> NgramModel:
    lower = [_Discounted(level, level.continuations) for level in counts.levels[:-1]]
    top = [_Discounted(level, level.counts) for level in counts.levels]
    return NgramModel(counts, lambda length: [*lower[:length], top[length]])
