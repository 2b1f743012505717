"""Variable-length n-grams: Kneser-Ney, revised by each longer history that the suffix array has."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from firth.engine.arrays import Floats, Ints, tally
from firth.engine.language.held_out import tuning_split
from firth.engine.language.kneser_ney import kneser_ney_model
from firth.engine.language.mixing import COUNT_BUCKETS, UNTUNED, Opinion, count_buckets, fit_weights, mix_in
from firth.engine.language.predictor import NO_WORD, LanguageModel
from firth.engine.language.suffix_search import continued, narrowed
from firth.engine.language.training import TrainingText

LONGEST_HISTORY = 11
_BUCKETS = 2 * COUNT_BUCKETS


class _Matches(NamedTuple):
    """The histories whose last `length` words occur in the text, and the ranks at which they do."""

    length: int
    rows: Ints
    starts: Ints
    stops: Ints


class VariableModel(LanguageModel):
    def __init__(self, text: TrainingText, order: int, weights: Floats) -> None:
        self._base = kneser_ney_model(text, order)
        super().__init__(self._base.counts, LONGEST_HISTORY)
        self._text = text
        self._weights = weights.reshape(-1, _BUCKETS)  # a row for each length beyond the base's reach

    def among_known(self, histories: Ints, words: Ints) -> Floats:
        p = self._base.among_known(self._base.within_reach(histories), words)
        for opinion, weights in zip(self.opinions(histories, words), self._weights, strict=False):
            mix_in(p, opinion, weights)
        return p

    def all_known(self, history: Ints) -> Floats:
        p = self._base.all_known(self._base.within_reach(history[None])[0])
        for matches, weights in zip(self._matches(history[None]), self._weights, strict=False):
            ranks = slice(matches.starts[0], matches.stops[0])
            words, counts = tally(self._next_words(ranks, matches.length))
            weight = weights[self._buckets(matches)[0]]
            p *= 1 - weight
            p[words] += weight * counts / counts.sum()
        return p

    def opinions(self, histories: Ints, words: Ints) -> Iterator[Opinion]:
        """The words' relative frequencies after ever longer histories."""
        for matches in self._matches(histories):
            length, rows, starts, stops = matches
            firsts, lasts = narrowed(self._text, starts, stops, length, words[rows])
            yield Opinion(rows, (lasts - firsts) / (stops - starts), self._buckets(matches))

    def _matches(self, histories: Ints) -> Iterator[_Matches]:
        is_usable = (histories != NO_WORD) & self.is_known[histories]
        rows = np.arange(len(histories))
        for length in range(self._base.reach + 1, histories.shape[1] + 1):
            rows = rows[is_usable[rows, -length:].all(axis=1)]
            starts, stops = continued(self._text, histories[rows, -length:])
            if not len(rows := rows[is_found := starts < stops]):
                return
            yield _Matches(length, rows, starts[is_found], stops[is_found])

    def _next_words(self, ranks: Ints | slice, length: int) -> Ints:
        return self._text.at(self._text.sorted.positions[ranks].astype(np.int64) + length)

    def _buckets(self, matches: _Matches) -> Ints:
        """A history that always led to the same word deserves more trust than its count shows."""
        length, _, starts, stops = matches
        is_unanimous = self._next_words(starts, length) == self._next_words(stops - 1, length)
        return np.asarray(2 * count_buckets(stops - starts) + is_unanimous)


def variable_model(text: TrainingText, order: int) -> VariableModel:
    weights = text.stored(f"variable-{order}", lambda: {"weights": _fit(text, order)})["weights"]
    return VariableModel(text, order, weights)


def _fit(text: TrainingText, order: int) -> Floats:
    tuning = tuning_split(text)
    histories, words = tuning.known_pairs(LONGEST_HISTORY)
    base = kneser_ney_model(tuning.training, order)
    opinions = VariableModel(tuning.training, order, np.empty(0)).opinions(histories, words)
    p = base.probabilities(histories, words) / (1 - base.unknown_share)
    fitted = fit_weights(p, list(opinions), _BUCKETS)
    weights = np.full((LONGEST_HISTORY - base.reach, _BUCKETS), UNTUNED)
    weights[: len(fitted)] = fitted
    return weights
