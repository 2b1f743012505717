"""Repeated passages, from the longest common prefixes (LCP) of neighbouring suffixes."""

from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Ints, slices
from firth.engine.index.sorted_text import gathered
from firth.engine.options import option, whole_number
from firth.engine.stats.counting import ListOptions
from firth.engine.stats.words import DF, F, Passages
from firth.engine.table import ArrayTable, Column, Computed, Origin, Values
from firth.engine.work import report

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus
    from firth.engine.hits import Hits

TEXT = Column("text", str, "in alphabetical order")
LENGTH = Column("length", int, "in tokens; no longer passage occurs in just the same places")


class RepeatOptions(ListOptions):
    min_length: int = option(2, "list only passages of this many tokens", whole_number, metavar="N")
    histogram: bool = option(False, "count the positions at each length of longest common prefix")
    sort: str = option("length", "the column to sort by", metavar="COLUMN")


def repeats(corpus: "Corpus", options: RepeatOptions) -> ArrayTable:
    """The maximal repeats: passages that would occur less often with one more token at either end."""
    attribute = corpus.attribute(options.by, options.case)
    corpus.index.require_memory(17, "find the repeats")
    text, origin = corpus.sorted_text(attribute), Origin("repeats", corpus, options)
    if options.histogram:
        return _histogram(corpus, text.positions, text.exact_lcp(), origin)
    report("Finding repeats", 0)
    from firth.engine.stats.kernels import maximal_repeats

    ids = attribute.everywhere()
    before = gathered(np.roll(ids, 1), text.positions)
    report("Finding repeats", 0.4)
    least = max(options.min_length, 1), options.min_freq
    starts, stops, lengths = maximal_repeats(text.exact_lcp(), before, attribute.boundary, *least)
    del before
    report("Finding repeats", 0.8)
    rows = np.sort(starts.astype(np.int64) << 32 | np.arange(len(starts))[::-1]) & 0xFFFFFFFF
    rows = len(starts) - 1 - rows  # alphabetical: a passage is found after its extensions
    if not options.punctuation:
        words_before = np.zeros(len(ids), np.int32)
        for block in slices(len(ids), 1 << 20):  # One long sum would keep other threads waiting.
            words_before[block] = words_before[block.start - 1] + np.cumsum(
                ids[block] >= attribute.lexicon.first_word
            )
        at = text.positions[starts[rows]] - 1
        rows = rows[gathered(words_before, at + lengths[rows]) > gathered(words_before, at)]
    passages = Passages(corpus, attribute, text, starts[rows], stops[rows], lengths[rows])
    data: dict[Column, Values] = {
        TEXT: passages.labels(),
        LENGTH: passages.lengths,
        F: passages.stops - passages.starts,
        DF: Computed(passages.document_counts),
    }
    return ArrayTable(data, origin, passages.hits).sort(options.sort)


def _histogram(corpus: "Corpus", positions: Ints, lcp: Ints, origin: Origin) -> ArrayTable:
    counts = np.bincount(lcp)
    lengths = np.flatnonzero(counts)

    def open_row(row: int, _: str | None) -> "Hits":
        length = int(lengths[row])
        return corpus.fixed_hits(f"LCP of {length}", positions[lcp == length], max(length, 1))

    data: dict[Column, Values] = {
        Column("length", int, "tokens shared with the line before, with every position sorted"): lengths,
        Column("f", int, "how many positions share that many"): counts[lengths],
    }
    return ArrayTable(data, origin, open_row)
