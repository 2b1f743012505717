"""An n-gram model as a chain of estimates, each for a history one word longer than the last."""

import mmap
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from firth.engine.arrays import Floats, Ints, distinct, offsets_of, ranges
from firth.engine.language.counts import ABSENT, Level, NgramCounts
from firth.engine.language.predictor import LanguageModel
from firth.engine.work import checkpoint

_BLOCK = 1 << 18


class Followers(NamedTuple):
    """The n-grams that go on from some histories, one history after another. Each has at least one."""

    histories: Ints
    sizes: Ints
    grams: Ints

    def sum(self, values: Ints) -> Floats:
        """For each history, the sum of its n-grams' values."""
        return np.add.reduceat(values, offsets_of(self.sizes)[:-1], dtype=np.float64)


class Estimate(ABC):
    """How one level of counts revises the estimate q that a shorter history gave.

    An n-gram that was seen gets `scale * adjusted`, and any other gets `weight * q`. An estimate that
    `interpolates` gives the latter to both.
    """

    interpolates: bool

    def __init__(self, level: Level) -> None:
        self.level = level
        # Worked out for a history when it is first met, so that a model is ready at once.
        self._factors = _sparse_zeros(2 * level.histories, np.float64).reshape(-1, 2)
        self._is_ready = _sparse_zeros(level.histories, np.bool_)

    @abstractmethod
    def adjusted(self, grams: Ints) -> Floats:
        """The n-grams' counts after smoothing."""

    @abstractmethod
    def scale_and_weight(self, followers: Followers) -> tuple[Floats, Floats]:
        """For each history, the two factors that make its distribution sum to 1."""

    def factors(self, histories: Ints) -> tuple[Floats, Floats]:
        if not (is_ready := self._is_ready[histories]).all():
            self._prepare(distinct(histories[~is_ready]))
        scales, weights = self._factors[histories].T
        return scales, weights

    def _prepare(self, histories: Ints) -> None:
        starts, stops = self.level.following(histories)
        self._factors[histories[starts == stops]] = 0, 1  # It was seen only at the end of a text.
        rows = np.flatnonzero(starts < stops)
        blocks = np.cumsum((stops - starts)[rows]) // _BLOCK
        for block in np.split(rows, np.flatnonzero(np.diff(blocks)) + 1) if len(rows) else []:
            checkpoint()
            grams = ranges(starts[block], stops[block])
            followers = Followers(histories[block], stops[block] - starts[block], grams)
            self._factors[histories[block]] = np.column_stack(self.scale_and_weight(followers))
        self._is_ready[histories] = True

    def of_seen(self, grams: Ints, scales: Floats, passed_on: Floats) -> Floats:
        own = scales * self.adjusted(grams)
        return own + passed_on if self.interpolates else own


def _sparse_zeros(size: int, kind: type[np.generic]) -> Ints:
    """Zeros that take memory 4 kB at a time as they are written. numpy's own would take 2 MB."""
    return np.frombuffer(mmap.mmap(-1, max(size, 1) * np.dtype(kind).itemsize), kind, size)


class NgramModel(LanguageModel):
    def __init__(self, counts: NgramCounts, chain: Callable[[int], Sequence[Estimate]]) -> None:
        """`chain` gives the estimates for a history of some length. They revise the uniform distribution."""
        super().__init__(counts, len(counts.levels) - 1)
        self._chain = cache(chain)
        self._starts: dict[Estimate, Floats] = {}

    def among_known(self, histories: Ints, words: Ints) -> Floats:
        p = np.full(len(words), 1 / len(self.counts.vocabulary))
        for estimate in self._chain(histories.shape[1]):
            found = self.counts.find(histories[:, histories.shape[1] - estimate.level.n + 1 :])
            rows = np.flatnonzero(found != ABSENT)
            scales, weights = estimate.factors(found[rows])
            p[rows] *= weights
            grams = estimate.level.find(found[rows], words[rows])
            seen = np.flatnonzero(grams != ABSENT)
            p[rows[seen]] = estimate.of_seen(grams[seen], scales[seen], p[rows[seen]])
        return p

    def all_known(self, history: Ints) -> Floats:
        first, *rest = self._chain(len(history))
        if first.level.n > 1:
            p = self._revised(self._uniform.copy(), first, history)
        else:  # The longest step, and the same for every history.
            if first not in self._starts:
                self._starts[first] = self._revised(self._uniform.copy(), first, history)
            p = self._starts[first].copy()
        for estimate in rest:
            p = self._revised(p, estimate, history)
        return p

    @cached_property
    def _uniform(self) -> Floats:
        return self.is_known / len(self.counts.vocabulary)

    def _revised(self, p: Floats, estimate: Estimate, history: Ints) -> Floats:
        found = self.counts.find(history[None, len(history) - estimate.level.n + 1 :])
        if found[0] != ABSENT:
            scale, weight = estimate.factors(found)
            grams = ranges(*estimate.level.following(found))
            words = estimate.level.words(grams)
            p *= weight[0]
            p[words] = estimate.of_seen(grams, scale, p[words])
        return p
