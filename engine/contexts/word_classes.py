"""Classes of words that keep the same company, and the `class` attribute. They are found once and stored."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from firth.engine.arrays import Ints, number_pairs
from firth.engine.contexts.measures import Costs
from firth.engine.contexts.options import InductionOptions
from firth.engine.index.attributes import Attribute
from firth.engine.index.derived import Arrays
from firth.engine.index.index import Index
from firth.engine.index.vocabulary import merged

_VERSION = 1
_LEAST_COST = 0.5  # of putting one word for another, however alike they are


class WordClasses:
    def __init__(self, arrays: Arrays) -> None:
        self.labels = arrays["labels"]  # for each word, from 0 for the class with the most tokens
        self.count = int(self.labels.max()) + 1
        self.history = arrays["history"].reshape(-1, 3)  # each round's classes, words moved and tokens moved
        self._prices = arrays["prices"]

    @property
    def costs(self) -> Costs:
        return _costs(self.labels, self._prices.reshape(self.count + 1, -1))


def _costs(labels: Ints, prices: Ints) -> Costs:
    kinds = np.append(labels, len(prices) - 1).astype(np.int32)
    return Costs(kinds, np.array(prices, np.float32), np.ones(len(prices), np.float32))


def word_classes(index: Index, options: InductionOptions | None = None) -> WordClasses:
    chosen = options or InductionOptions()
    key = f"classes-{_VERSION}-{chosen.method}-{chosen.classes}"
    return WordClasses(index.derived.get(key, "find the word classes", lambda: _induce(index, chosen)))


def _induce(index: Index, options: InductionOptions) -> Arrays:
    from firth.engine.contexts import edit_classes, exchange
    from firth.engine.contexts.clustering import by_size
    from firth.engine.contexts.neighbours import neighbours_of

    f = index.words.counts(np.arange(index.words.boundary))
    neighbours = neighbours_of(index, index.words.sorted_text)

    def costs_of(labels: Ints) -> Costs:
        count = int(labels.max()) + 1
        apart = exchange.apartness(exchange.class_pairs(neighbours, np.append(labels, count), count + 1))
        return _costs(labels, np.minimum(_LEAST_COST + 2 * apart, 2))

    rounds: Iterator[Ints]
    if options.method == "edit":
        rounds = edit_classes.rounds(index, f, options.classes, costs_of)
    else:
        rounds = exchange.rounds(index, neighbours, f, options.classes)
    history = []
    for before, labels in pairwise(rounds):
        moved = changed(before, labels, f)
        history.append([np.count_nonzero(np.bincount(labels)), moved.sum(), f[moved].sum()])
    labels = by_size(labels, f)
    prices = costs_of(labels).substitution
    return {"labels": labels.astype(np.uint8), "history": np.ravel(history), "prices": prices.ravel()}


def changed(before: Ints, after: Ints, f: Ints) -> Ints:
    """Which words moved. Old and new classes are paired off, those that share the most tokens first."""
    pairs, rows = number_pairs(before, after)
    stayed, old, new = np.zeros(len(pairs), np.bool_), set(), set()
    for row in np.argsort(-np.bincount(rows, f), kind="stable").tolist():
        first, second = pairs[row].tolist()
        if first not in old and second not in new:
            stayed[row] = True
            old.add(first)
            new.add(second)
    return ~stayed[rows]


class ClassAttribute(Attribute):
    """A token's class follows from its word, so nothing is stored for each position."""

    def __init__(self, index: Index, name: str, classes: WordClasses) -> None:
        lexicon, ids, _ = merged([str(label + 1) for label in range(classes.count)], [])
        super().__init__(name, lexicon)
        self._words = index.words
        self._of_word = np.append(ids[classes.labels], self.boundary).astype(np.uint8)

    def at(self, positions: Ints) -> Ints:
        return self._of_word.take(self._words.at(positions))

    def between(self, start: int, stop: int) -> Ints:
        return self._of_word.take(self._words.between(start, stop))

    def everywhere(self) -> Ints:
        return self._of_word.take(self._words.everywhere())

    def counts(self, ids: Ints) -> Ints:
        f = self._words.counts(np.arange(self._words.boundary))
        return np.bincount(self._of_word[:-1], f).astype(np.int64)[ids]

    def candidates(self, ids: Ints) -> Ints:
        return self._words.candidates(np.flatnonzero(np.isin(self._of_word[:-1], ids)))


def layer(index: Index, name: str) -> Attribute:
    return ClassAttribute(index, name, word_classes(index))
