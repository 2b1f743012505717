"""Word classes as the thesis plans them: through classes of contexts that are close in edit distance."""

from collections.abc import Callable, Iterator

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.contexts.aligned import spaced
from firth.engine.contexts.clustering import by_size, k_means, sums_by, unit
from firth.engine.contexts.measures import Contexts, Costs, Measure
from firth.engine.contexts.sparse import Sparse
from firth.engine.contexts.windows import blocks
from firth.engine.index.index import Index
from firth.engine.work import checkpoint

_ROUNDS = 4
_WIDTH, _HALF_WEIGHT = 2, 2
_CONTEXT_CLASSES = 150
_SAMPLE = 3_000  # contexts that are clustered
_MOST_TOKENS = 1_500_000  # that are assigned
_COMMON_WORDS = 5_000  # that are clustered; the others join the nearest class


def _contexts(index: Index, positions: Ints) -> Contexts:
    sides = (index.words.at(positions + sign * np.arange(1, _WIDTH + 1)[:, None]) for sign in (-1, 1))
    left, right = (
        np.where((side == index.words.boundary).cumsum(axis=0), index.words.boundary, side) for side in sides
    )
    return Contexts(left, right)


def _medoids(distances: Ints) -> Ints:
    """The most central context of each class."""
    labels = by_size(k_means(unit(distances.max() - distances)[:, :256], _CONTEXT_CLASSES))
    within = sums_by(labels, distances, labels.max() + 1)
    return np.asarray(np.where(labels == np.arange(len(within))[:, None], within, np.inf).argmin(axis=1))


def rounds(index: Index, f: Ints, wanted: int, costs_of: Callable[[Ints], Costs]) -> Iterator[Ints]:
    """The words' labels at the start and after each round. Each round's classes give the next its costs."""
    random, size = np.random.default_rng(0), len(index.text)
    positions = np.sort(random.choice(size, min(size, _MOST_TOKENS), replace=False))
    positions = positions[index.text.is_token(positions)]
    words, sample = (
        index.words.at(positions),
        _contexts(index, random.permutation(spaced(positions, _SAMPLE))),
    )
    order = words.argsort(kind="stable")
    offsets, seen = words[order].searchsorted(np.arange(len(f) + 1)), np.bincount(words, minlength=len(f))
    common = np.argsort(-seen, kind="stable")[: min(_COMMON_WORDS, np.count_nonzero(seen))]
    measure = Measure(half_weight=_HALF_WEIGHT)
    yield np.zeros(len(f), np.int32)
    for number in range(_ROUNDS):
        stage = f"Classing words, round {number + 1} of {_ROUNDS}"
        rows = [measure.distances(sample.take(block), sample) for block in blocks(sample.size, stage, 500)]
        medoids = sample.take(_medoids(np.concatenate(rows)))
        classes = np.empty(len(positions), np.int32)
        for block in blocks(len(positions), stage):
            classes[block] = measure.distances(medoids, _contexts(index, positions[block])).argmin(axis=0)
        uses = Sparse(offsets, classes[order], np.ones(len(order), np.float32), medoids.size)
        labels = _cluster_words(uses, common, seen, wanted)
        yield labels
        measure = measure._replace(costs=costs_of(labels))


def _cluster_words(uses: Sparse, common: Ints, seen: Ints, wanted: int) -> Ints:
    """By their distributions over the classes of contexts."""
    rows = [
        np.bincount(uses.columns[uses.offsets[n] : uses.offsets[n + 1]], minlength=uses.width) for n in common
    ]
    counts = np.array(rows, np.float32)
    labels = by_size(k_means(unit(np.sqrt(counts)), wanted, np.sqrt(seen[common])))
    totals = sums_by(labels, counts, labels.max() + 1) + 0.1
    checkpoint()
    likelihoods = uses.times(np.log(totals / totals.sum(axis=1, keepdims=True)).T)
    found: Ints = (likelihoods + np.log(np.bincount(labels), dtype=np.float32)).argmax(axis=1)
    found[common] = labels
    return found
