"""How alike two words' company is, re-estimated for words that are seen too seldom to tell."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Ints, offsets_of, ranges, tally
from firth.engine.contexts.neighbours import Neighbours, neighbours_of
from firth.engine.contexts.sparse import Sparse
from firth.engine.contexts.windows import blocks
from firth.engine.contexts.word_classes import word_classes
from firth.engine.work import checkpoint

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

_COMMON = 50  # occurrences, at which a cosine is taken as it is
_LEAST_COMMON = 20  # words
_FREQUENCIES = np.array([1, 2, 4, 8, 16, _COMMON])
_TRIALS = 2_000
_CLASS_WEIGHT = 1.5
_SHARED = 6


def _association(counts: Ints, expected: Ints) -> Ints:
    """Positive mutual information, trusted less where the count is small."""
    return np.asarray(np.log(np.maximum(counts / np.maximum(expected, 1e-12), 1)) * counts / (counts + 1))


def _drawn(side: Sparse, edges: Ints, words: Ints, f: int, random: np.random.Generator) -> Sparse:
    """A row for each word, with the neighbours of `f` random occurrences. `edges` sums the side's counts."""
    low, high = edges[side.offsets[words], None], edges[side.offsets[words + 1], None]
    entries = edges.searchsorted(random.integers(low, high, (len(words), f)), "right") - 1
    pairs, counts = tally((np.arange(len(words))[:, None] << 32 | side.columns[entries]).ravel())
    offsets = pairs.searchsorted(np.arange(len(words) + 1) << 32)
    return Sparse(offsets, pairs.astype(np.int32), counts.astype(np.float32), side.width)


@lru_cache(1)
def _neighbours(corpus: "Corpus") -> Neighbours:
    return neighbours_of(corpus.index, corpus.sorted_text(corpus.index.words))


class Similarity:
    """To one word. A word's company is the words just before and after it, and their classes."""

    def __init__(self, corpus: "Corpus", word: int) -> None:
        self._lexicon, classes = corpus.index.words.lexicon, word_classes(corpus.index)
        self._labels = np.append(classes.labels, classes.count).astype(np.int32)
        self._word, self._sides = word, _neighbours(corpus)
        self._edges = [(side, offsets_of(side.values.astype(np.int64))) for side in self._sides]
        self.f = corpus.counts(corpus.index.words, np.arange(len(self._lexicon)))
        self._odds = np.append(self.f, corpus.documents) / (corpus.tokens + corpus.documents)
        self._class_odds = np.bincount(self._labels, self._odds)
        own = [self._company(side.rows(slice(word, word + 1))) for side in self._sides]
        self._own = [(words.dense_transpose(), classes[0]) for words, classes in own]
        self._length = np.sqrt(sum((part**2).sum() for side in self._own for part in side))

    def _company(self, counts: Sparse) -> tuple[Sparse, Ints]:
        """For each row of counts on one side, its associations with words and with classes."""
        size = len(self._class_odds)
        by_class = counts._replace(columns=self._labels[counts.columns]).times(np.eye(size))
        f = by_class.sum(axis=1)
        words = _association(counts.values, f[counts.owners()] * self._odds[counts.columns])
        classes = _CLASS_WEIGHT * _association(by_class, f[:, None] * self._class_odds)
        return counts._replace(values=words.astype(np.float32)), classes

    def _cosines(self, sides: list[Sparse]) -> Ints:
        products, squares = np.zeros((2, sides[0].height))
        for counts, (own_words, own_classes) in zip(sides, self._own, strict=True):
            words, classes = self._company(counts)
            products += words.times(own_words)[:, 0] + classes @ own_classes
            squares += np.bincount(words.owners(), words.values**2, words.height) + (classes**2).sum(axis=1)
        return np.asarray(np.minimum(products / np.maximum(np.sqrt(squares) * self._length, 1e-12), 1))

    def cosines(self) -> Ints:
        """For every word."""
        stretches = blocks(len(self.f), "Comparing words", 10_000)
        return np.concatenate(
            [self._cosines([side.rows(block) for side in self._sides]) for block in stretches]
        )

    def reestimated(self, cosines: Ints) -> Ints:
        """What each cosine would be with more evidence, by Monte Carlo simulation.

        Common words are made rare by drawing a few of their occurrences. A line through their cosines before
        and after says how far a cosine from so few can be believed. None is raised.
        """
        random, lines = np.random.default_rng(0), []
        common = np.flatnonzero(self.f >= _COMMON)
        common = common[common != self._word]
        if len(common) < _LEAST_COMMON:  # A tiny corpus has nothing to simulate from.
            return np.asarray(cosines * self.f / (self.f + _FREQUENCIES[2]))
        models = random.choice(common, _TRIALS)
        for f in _FREQUENCIES[:-1]:
            checkpoint()
            seen = self._cosines([_drawn(side, edges, models, f, random) for side, edges in self._edges])
            slope = np.clip(np.cov(seen, cosines[models])[0, 1] / max(seen.var(ddof=1), 1e-12), 0, 1)
            lines.append((slope, cosines[models].mean() - slope * seen.mean()))
        at, known = np.log(np.maximum(self.f, 1)), np.log(_FREQUENCIES)
        slopes, intercepts = (np.interp(at, known, values) for values in zip(*lines, (1, 0), strict=True))
        return np.asarray(np.clip(slopes * cosines + intercepts, 0, cosines))

    def shared(self, words: Ints) -> list[str]:
        """For each word, the neighbours that add most to its cosine."""
        found: list[list[tuple[float, str]]] = [[] for _ in words]
        for side, (own, _), frame in zip(self._sides, self._own, ("{} ~", "~ {}"), strict=True):
            starts, stops = side.offsets[words], side.offsets[words + 1]
            entries = ranges(starts, stops)
            counts = Sparse(
                offsets_of(stops - starts), side.columns[entries], side.values[entries], side.width
            )
            company, owners = self._company(counts)[0], counts.owners()
            parts = company.values * own[company.columns, 0] * (company.columns < len(self._lexicon))
            order = np.lexsort((-parts, owners))
            best = order[(np.arange(len(order)) - counts.offsets[owners] < _SHARED) & (parts[order] > 0)]
            texts = map(frame.format, self._lexicon.strings.take(company.columns[best]))
            for owner, part, text in zip(owners[best].tolist(), parts[best].tolist(), texts, strict=True):
                found[owner].append((-part, text))
        return [" · ".join(text for _, text in sorted(own)[:_SHARED]) for own in found]
