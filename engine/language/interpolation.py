"""Linear interpolation of the relative frequencies of n-grams of each length (Jelinek and Mercer)."""

import numpy as np

from firth.engine.arrays import Floats, Ints
from firth.engine.language.adjusted import relative_frequencies
from firth.engine.language.counts import ABSENT, Level, NgramCounts
from firth.engine.language.held_out import tuning_split
from firth.engine.language.mixing import COUNT_BUCKETS, Opinion, count_buckets, fit_weights
from firth.engine.language.ngrams import Estimate, Followers, NgramModel
from firth.engine.language.training import TrainingText


class _Weighted(Estimate):
    interpolates = True

    def __init__(self, level: Level, weights: Floats) -> None:
        super().__init__(level)
        self._weights = weights

    def adjusted(self, grams: Ints) -> Floats:
        return self.level.counts[grams].astype(np.float64)

    def scale_and_weight(self, followers: Followers) -> tuple[Floats, Floats]:
        totals = followers.sum(self.level.counts[followers.grams])
        own = self._weights[count_buckets(totals)]
        return own / totals, 1 - own


def interpolated_model(text: TrainingText, order: int) -> NgramModel:
    counts = NgramCounts.of(text, order)
    weights = text.stored(f"interpolated-{order}", lambda: {"weights": _fit(text, order)})["weights"]
    chain = list(map(_Weighted, counts.levels, weights.reshape(-1, COUNT_BUCKETS)))
    return NgramModel(counts, lambda length: chain[: length + 1])


def _fit(text: TrainingText, order: int) -> Floats:
    tuning = tuning_split(text)
    counts = NgramCounts.of(tuning.training, order)
    sequences = np.column_stack(tuning.known_pairs(order - 1))

    def opinion(level: Level) -> Opinion:
        grams = sequences[:, -level.n :]
        histories = counts.find(grams[:, :-1])
        scales = np.zeros(len(grams))
        scales[histories != ABSENT] = relative_frequencies(level).factors(histories[histories != ABSENT])[0]
        rows = np.flatnonzero(scales)
        return Opinion(rows, counts.frequencies(grams[rows]) * scales[rows], count_buckets(1 / scales[rows]))

    uniform = np.full(len(sequences), 1 / len(counts.vocabulary))
    return fit_weights(uniform, list(map(opinion, counts.levels)), COUNT_BUCKETS)
