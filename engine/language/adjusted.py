"""Church's four ways to adjust a frequency. Each uses n-grams of one length, and never backs off."""

from collections.abc import Callable

import numpy as np

from firth.engine.arrays import Floats, Ints
from firth.engine.language import good_turing
from firth.engine.language.counts import Level, NgramCounts, counts_of_counts
from firth.engine.language.held_out import tuning_split
from firth.engine.language.ngrams import Estimate, Followers, NgramModel
from firth.engine.language.predictor import NO_WORD
from firth.engine.language.training import TrainingText

_RELIABLE = 10  # Counts from here up are left as they are.


class Adjusted(Estimate):
    """A count r becomes r + changes[r], and each history's are scaled to sum to 1.

    The last change serves for all higher counts.
    """

    interpolates = False

    def __init__(self, level: Level, changes: Floats) -> None:
        super().__init__(level)
        self._changes = changes

    def adjusted(self, grams: Ints) -> Floats:
        counts = self.level.counts[grams]
        return np.asarray(counts + self._changes.take(counts, mode="clip"))

    def scale_and_weight(self, followers: Followers) -> tuple[Floats, Floats]:
        words, unseen = self.level.vocabulary_size, self._changes[0]
        totals = followers.sum(self.adjusted(followers.grams)) + (words - followers.sizes) * unseen
        return 1 / totals, words * unseen / totals  # The weight multiplies the uniform 1 / words.


def relative_frequencies(level: Level) -> Adjusted:
    return Adjusted(level, np.zeros(1))


def _model(text: TrainingText, order: int, estimate: Callable[[Level], Adjusted]) -> NgramModel:
    counts = NgramCounts.of(text, order)
    return NgramModel(counts, lambda length: [estimate(counts.levels[length])])


def maximum_likelihood_model(text: TrainingText, order: int) -> NgramModel:
    return _model(text, order, relative_frequencies)


def add_one_model(text: TrainingText, order: int) -> NgramModel:
    return _model(text, order, lambda level: Adjusted(level, np.ones(1)))


def good_turing_model(text: TrainingText, order: int) -> NgramModel:
    def estimate(level: Level) -> Adjusted:
        return Adjusted(level, _changes(good_turing.good_turing(level.spectrum(_RELIABLE)), level))

    return _model(text, order, estimate)


def held_out_model(text: TrainingText, order: int) -> NgramModel:
    r_stars = text.stored(f"held-out-{order}", lambda: _held_out_counts(text, order))
    return _model(text, order, lambda level: Adjusted(level, _changes(r_stars[str(level.n)], level)))


def _held_out_counts(text: TrainingText, order: int) -> dict[str, Floats]:
    """r* for the n-grams of each length."""
    tuning = tuning_split(text)
    counts = NgramCounts.of(tuning.training, order)
    sequences = np.column_stack(tuning.known_pairs(order - 1))
    r_stars = {}
    for level in counts.levels:
        grams = sequences[:, -level.n :]
        grams = grams[(grams != NO_WORD).all(axis=1)]
        as_much_text = level.counts.sum() / max(len(grams), 1)
        c = counts_of_counts(counts.frequencies(grams), _RELIABLE - 1) * as_much_text
        r_stars[str(level.n)] = good_turing.held_out(c, level.spectrum(_RELIABLE - 1))
    return r_stars


def _changes(r_stars: Floats, level: Level) -> Floats:
    """Where too little text gave no r*, a count stays as it is, and the unseen n-grams share a count of 1."""
    r = np.arange(len(r_stars), dtype=np.float64)
    fallback = np.append(1 / max(level.unseen, 1), r[1:])
    return np.append(np.where(r_stars > 0, r_stars, fallback) - r, 0)
