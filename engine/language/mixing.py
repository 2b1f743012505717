"""The weights with which estimates are mixed, fitted to held-out text by expectation-maximisation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from firth.engine.arrays import Floats, Ints
from firth.engine.work import report

COUNT_BUCKETS = 12
UNTUNED = 0.5
_ROUNDS = 40


class Opinion(NamedTuple):
    """One estimate's probabilities for those of some words that it has evidence about."""

    rows: Ints
    p: Floats
    buckets: Ints  # Words in one bucket share a weight.


def count_buckets(counts: Ints) -> Ints:
    """1, 2 to 3, 4 to 7 and so on: the more often a history was seen, the more it can be trusted."""
    return np.minimum(np.log2(counts + 0.5).astype(np.int64), COUNT_BUCKETS - 1)


def mix_in(p: Floats, opinion: Opinion, weights: Floats) -> None:
    p[opinion.rows] += weights[opinion.buckets] * (opinion.p - p[opinion.rows])


def fit_weights(base: Floats, opinions: Sequence[Opinion], buckets: int) -> Floats:
    """For each opinion and bucket, the weight that makes the words likeliest when mixed in one by one."""
    weights = np.full((len(opinions), buckets), UNTUNED)
    for done in range(_ROUNDS):
        report("Fitting the weights", done / _ROUNDS)
        p, shares = base.copy(), []
        for opinion, own in zip(opinions, weights, strict=True):
            mix_in(p, opinion, own)
            shares.append(own[opinion.buckets] * opinion.p / p[opinion.rows])
        unexplained = np.ones(len(base))
        for opinion, own, share in reversed(list(zip(opinions, weights, shares, strict=True))):
            offered = unexplained[opinion.rows]
            taken = np.bincount(opinion.buckets, offered * share, buckets)
            # Half a word for each side keeps the weight of a thin bucket clear of 0 and 1.
            own[:] = (taken + 0.5) / (np.bincount(opinion.buckets, offered, buckets) + 1)
            unexplained[opinion.rows] *= 1 - share
    return weights
