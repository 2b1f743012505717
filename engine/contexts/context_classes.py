"""Classes of lines with similar contexts."""

from functools import lru_cache
from math import isqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from firth.engine.arrays import NOTHING, Ints, distinct
from firth.engine.contexts.clustering import by_size, cluster, fit_classifier
from firth.engine.contexts.likeness import Likeness
from firth.engine.contexts.options import GroupingOptions
from firth.engine.contexts.sparse import Sparse
from firth.engine.contexts.windows import BLOCK
from firth.engine.work import on_all_cores, report

if TYPE_CHECKING:
    from firth.engine.hits import Hits

_USUAL_MOST = 30
_TOPIC_WORDS = 10


class ContextClasses:
    """A sample is clustered, and the other lines join the classes that their words point to."""

    def __init__(self, hits: "Hits", options: GroupingOptions) -> None:
        self.options = options
        self.wanted = options.classes or min(max(isqrt(len(hits)), 1), _USUAL_MOST)
        report("Comparing lines", 0)
        self.likeness = likeness = Likeness(hits, options)
        self.labels = NOTHING  # for each of `hits.spans`, counted from 0 by size
        if len(sample := likeness.sample):
            similarities = likeness.distances(sample, sample)
            np.subtract(likeness.greatest, similarities, out=similarities)
            report("Finding classes", 0.5)
            labels = by_size(cluster(similarities, self.wanted))
            self.labels = labels if len(sample) == len(hits) else by_size(self._extended(labels, len(hits)))
        self.sizes = np.bincount(self.labels)

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def note(self) -> str | None:
        drawn, others = len(self.likeness.sample), len(self.labels) - len(self.likeness.sample)
        return f"a sample of {drawn:,} lines was clustered, and {others:,} more assigned" if others else None

    def rows(self, label: int) -> Ints:
        return np.flatnonzero(self.labels == label)

    def _extended(self, labels: Ints, count: int) -> Ints:
        """Comparing a million lines with the sample would take minutes, so a classifier imitates it."""
        windows, topics, sample = self.likeness.windows, self.likeness.topics, self.likeness.sample
        seen = distinct(np.concatenate(windows.of(sample)).ravel())
        number_of = np.full(windows.attribute.boundary + 1, len(seen))
        number_of[seen] = np.arange(len(seen))
        slots = np.arange(sum(windows.window)) * (len(seen) + 1)
        locality = np.concatenate([self.likeness.measure.locality(side + 1)[1:] for side in windows.window])
        weights = np.append(locality / max(np.linalg.norm(locality), 1e-9), 0.3)
        bias = len(slots) * (len(seen) + 1)  # a feature that every line has

        def features(rows: Ints) -> list[Sparse]:
            columns = np.full((len(rows), len(weights)), bias)
            columns[:, :-1] = number_of[np.concatenate(windows.of(rows))].T + slots
            local = Sparse.even(columns, np.broadcast_to(weights, columns.shape), bias + 1)
            return [local, topics.of(rows)] if topics else [local]

        model = fit_classifier(features(sample), labels)
        found = np.empty(count, np.int32)

        def assign(start: int) -> None:
            report("Assigning lines to classes", start / count)
            rows = np.arange(start, min(start + BLOCK, count))
            scores = [part.times(table) for part, table in zip(features(rows), model, strict=True)]
            found[rows] = np.sum(scores, axis=0).argmax(axis=1)

        on_all_cores(assign, range(0, count, BLOCK))
        found[sample] = labels
        return found

    def topic_words(self) -> list[list[str]]:
        """For each class, the words of its wider passages that most set it apart."""
        topics, sample = self.likeness.topics, self.likeness.sample
        if not topics or not len(topics.words):
            return [[] for _ in self.sizes]
        hits, bags = self.likeness.windows.hits, topics.of(sample)
        lexicon, nodes = (
            hits.corpus.index.words.lexicon,
            hits.corpus.index.words.at(hits.spans.starts[sample]),
        )
        membership = np.eye(len(self))[self.labels[sample]]
        passages = bags._replace(values=np.ones_like(bags.values)).transposed_times(membership)
        expected = passages.sum(axis=1, keepdims=True) * membership.mean(axis=0)
        surprise = passages * np.log(np.maximum(passages, 1e-9) / expected) - (passages - expected)
        surprise[passages <= np.maximum(expected, 1)] = 0
        surprise[(topics.words < lexicon.first_word) | np.isin(topics.words, nodes)] = 0
        best = np.argsort(-surprise.T, axis=1, kind="stable")[:, :_TOPIC_WORDS]
        return [lexicon.strings.take(topics.words[top[surprise[top, n] > 0]]) for n, top in enumerate(best)]


@lru_cache(4)
def _remembered(hits: "Hits", settings: tuple[tuple[str, Any], ...]) -> ContextClasses:
    return ContextClasses(hits, GroupingOptions(**dict(settings)))


def context_classes(hits: "Hits", options: GroupingOptions) -> ContextClasses:
    """The last few are kept, so that opening a class does not find them all again."""
    return _remembered(hits, tuple((o.name, getattr(options, o.name)) for o in GroupingOptions.declared()))
