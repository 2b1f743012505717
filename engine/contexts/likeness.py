"""How far apart the lines of some hits are, by their contexts and their topics together."""

from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.contexts.options import LikenessOptions
from firth.engine.contexts.topics import Topics
from firth.engine.contexts.windows import BLOCK, Windows, blocks, measure_of
from firth.engine.query import selection
from firth.engine.query.steps import Sample

if TYPE_CHECKING:
    from firth.engine.hits import Hits

SAMPLE = 2_000
SAME_TOPIC = 0.2  # the cosine at which passages count as wholly alike; beyond it they mostly overlap
_SAME_TEXT = 0.5  # Passages of one text share its names, and would make classes of texts and not of uses.
_ANCHORS = 128


class Likeness:
    """Lines are named by their rows in `hits.spans`."""

    def __init__(self, hits: "Hits", options: LikenessOptions) -> None:
        self.windows = Windows(hits, options.window, options.by)
        self.measure = measure_of(hits.corpus, options, hits.options.case)
        drawn = selection.sample(hits.spans, Sample(SAMPLE, 0), hits.corpus)
        self.sample: Ints = hits.spans.starts.searchsorted(drawn.starts)
        self.topics = Topics(self.windows, self.sample) if options.topic else None
        unrelated = self.measure.greatest(options.window)
        self._topic_weight = np.float32(options.topic * unrelated)
        self.greatest = unrelated * (1 + options.topic)  # between lines with nothing in common

    def distances(self, some: Ints, others: Ints) -> Ints:
        """A row for each of `some` and a column for each of `others`. Both are in order."""
        out = np.empty((len(some), len(others)), np.float32)

        def texts(rows: Ints) -> Ints:
            return self.windows.hits.corpus.documents_of(self.windows.hits.spans.starts[rows])

        for theirs in blocks(len(others), "Comparing lines", BLOCK // 2):
            contexts = self.windows.of(others[theirs])
            topics = self.topics and self.topics.of(others[theirs])
            for mine in blocks(len(some), "Comparing lines", _ANCHORS):
                out[mine, theirs] = self.measure.distances(self.windows.of(some[mine]), contexts)
                if self.topics and topics:
                    cosines = topics.times(self.topics.of(some[mine]).dense_transpose()).T
                    cosines[texts(some[mine])[:, None] == texts(others[theirs])] *= _SAME_TEXT
                    out[mine, theirs] += self._topic_weight * np.maximum(1 - cosines / SAME_TOPIC, 0)
        _, mine_at, theirs_at = np.intersect1d(some, others, assume_unique=True, return_indices=True)
        out[mine_at, theirs_at] = 0  # even for a passage with no topic
        return out


def distances_from(hits: "Hits", rows: Ints, options: LikenessOptions | None = None) -> Ints:
    """The distance from each of some rows of `hits.spans` to every row, as float32."""
    distinct, places = np.unique(rows, return_inverse=True)
    found = Likeness(hits, options or LikenessOptions()).distances(distinct, np.arange(len(hits)))
    return found[places]
