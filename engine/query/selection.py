"""Choosing some of a set of matches: by what is near them, or by lot."""

from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np

from firth.engine.arrays import Ints, distinct, ranges, run_starts
from firth.engine.errors import UsageError
from firth.engine.query.matches import Marks, Spans
from firth.engine.query.steps import Inside, Near, Sample

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

_MOST_MARKS = 300_000_000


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
    found = [(nearest.searchsorted(low), nearest.searchsorted(high, "right")) for nearest, low, high in sides]
    return _having(spans, others, found, step.absent)


def inside(spans: Spans, others: Spans, step: Inside, limits: tuple[Ints, Ints]) -> Spans:
    """The spans that have one of `others` wholly within their limits, marked."""
    first, stop = others.starts.searchsorted(limits[0]), others.ends.searchsorted(limits[1], "right")
    if step.unit == "document":  # which could hold a common word thousands of times, all out of sight
        stop = np.minimum(stop, first + 1)
    return _having(spans, others, [(first, stop)], step.absent)


def one_per(spans: Spans, unit_starts: Ints) -> Spans:
    firsts = spans.take(np.flatnonzero(run_starts(unit_starts)))
    if marks := firsts.marks:
        firsts.marks = Marks(*(column[run_starts(marks.rows)] for column in marks))
    return firsts


def _having(spans: Spans, others: Spans, found: list[tuple[Ints, Ints]], absent: bool) -> Spans:
    """`found` has, for each span, ranges of the rows of `others`."""
    has_one = np.any([stop > first for first, stop in found], axis=0)
    kept = np.flatnonzero(has_one != absent)
    if absent:
        return spans.take(kept)
    pairs = []
    for first, stop in found:
        first, stop = first[kept], np.maximum(first[kept], stop[kept])
        if (stop - first).sum() > _MOST_MARKS:
            raise UsageError("this filter would mark too many words; make it or the query narrower")
        pairs.append(np.arange(len(kept)).repeat(stop - first) << 32 | ranges(first, stop))
    packed = np.sort(np.concatenate(pairs))
    marked = packed & 0xFFFFFFFF
    return Spans(
        spans.starts[kept], spans.ends[kept], Marks(packed >> 32, others.starts[marked], others.ends[marked])
    )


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
