"""Choosing some of a set of matches: by what is near them, or by lot."""

from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np

from firth.engine.arrays import Ints, distinct, ranges
from firth.engine.query.matches import Marks, Spans
from firth.engine.query.steps import Near, Sample

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus


def near(spans: Spans, others: Spans, step: Near, limits: tuple[Ints, Ints]) -> Spans:
    """The spans that have one of `others` in reach, marked. A phrase counts by its nearest token."""
    first, stop = limits
    sides = []
    if step.first < 0:
        low, high = np.maximum(spans.starts + step.first, first), spans.starts + min(step.last, -1)
        sides.append((others.ends - 1, low, high))
    if step.last > 0:
        low, high = spans.ends + max(step.first, 1) - 1, np.minimum(spans.ends + step.last, stop) - 1
        sides.append((others.starts, low, high))
    pairs = []
    for nearest, low, high in sides:
        begin = nearest.searchsorted(low)
        end = np.maximum(nearest.searchsorted(high, "right"), begin)
        pairs.append(np.arange(len(spans)).repeat(end - begin) << 32 | ranges(begin, end))
    packed = np.sort(np.concatenate(pairs))
    rows, marked = packed >> 32, packed & 0xFFFFFFFF
    has_one = np.zeros(len(spans), np.bool_)
    has_one[rows] = True
    if step.absent:
        return spans.take(np.flatnonzero(~has_one))
    marks = Marks(rows, others.starts[marked], others.ends[marked])
    return Spans(spans.starts, spans.ends, marks).take(np.flatnonzero(has_one))


def _scramble(values: Ints) -> Ints:
    """The finaliser of SplitMix64, written out so that no upgrade of numpy can change a sample."""
    values = (values ^ values >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ values >> 27) * np.uint64(0x94D049BB133111EB)
    scrambled: Ints = values ^ values >> 31
    return scrambled


def sample(spans: Spans, step: Sample, corpus: "Corpus") -> Spans:
    """Each line draws a lot from the seed, its text's name and its place there, and the lowest win.

    So a sample outlasts a rebuild, and a larger one with the same seed includes it.
    """
    if step.size >= len(spans):
        return spans
    documents = corpus.index.documents
    owners = corpus.documents_of(spans.starts)
    present = distinct(owners)
    names = np.zeros(len(documents), np.uint64)
    names[present] = [crc32(name.encode()) for name in documents.names.take(present)]
    places = (spans.starts - documents.boundaries[owners]).astype(np.uint64)
    lots = _scramble(_scramble(names[owners] << 32 | places) + np.uint64(step.seed))
    return spans.take(np.sort(np.argpartition(lots, step.size)[: step.size]))
