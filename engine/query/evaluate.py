"""From a query's tree to its matches."""

from itertools import pairwise
from math import inf
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import NOTHING, Flags, Ints, distinct
from firth.engine.query.matcher import Matcher, anchors
from firth.engine.query.matches import Spans, SuffixRanges
from firth.engine.query.plan import Plan, longest, parts_of, plan, rarity
from firth.engine.query.predicates import Among, Every, Predicate
from firth.engine.query.tree import Query
from firth.engine.work import on_all_cores

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

_MOST_SEARCHES = 200  # binary searches in the suffix array for one token of a phrase
_STARTS_A_BLOCK = 60_000  # few enough for a block's arrays to stay in the cache
_TOKENS_A_BLOCK = 3_000_000  # for patterns that can run to a document's end


def evaluate(query: Query, corpus: "Corpus") -> Spans | SuffixRanges:
    planned = plan(query.node, corpus)
    is_confined = query.within_sentence and longest(planned) > 1
    found = None if is_confined else _in_suffix_array(planned, corpus)
    mask = corpus.mask
    for condition in query.conditions:
        mask = corpus.meeting(condition) if mask is None else mask & corpus.meeting(condition)
    for companion in query.companions:
        spans = in_text_order(evaluate(Query("", companion, within_sentence=query.within_sentence), corpus))
        has_it = corpus.count_by_document(spans.starts) > 0
        mask = has_it if mask is None else mask & has_it
    if mask is None:
        return _in_text(planned, corpus, query.within_sentence) if found is None else found

    def is_in_view(positions: Ints) -> Flags:
        return mask.repeat(corpus.count_by_document(positions))

    if found is not None:
        return found.in_text_order(is_in_view)
    spans = _in_text(planned, corpus, query.within_sentence)
    return spans.take(np.flatnonzero(is_in_view(spans.starts)))


def in_text_order(matches: Spans | SuffixRanges) -> Spans:
    return matches if isinstance(matches, Spans) else matches.in_text_order()


def _in_suffix_array(planned: Plan, corpus: "Corpus") -> SuffixRanges | None:
    """The matches of a word or phrase, in a time that does not depend on how many there are."""
    words = corpus.index.words
    if isinstance(planned, Every) and not planned.wanted and not planned.unwanted:
        return SuffixRanges(words.suffixes, np.array([0]), np.array([len(words.suffixes)]), 1)
    parts = parts_of(planned)
    sets = [part.ids for part in parts if isinstance(part, Among) and part.attribute is words]
    if len(sets) < len(parts):
        return None
    starts, stops = words.ranks[sets[0]].astype(np.int64), words.ranks[1:][sets[0]].astype(np.int64)
    for depth, ids in enumerate(sets[1:], 1):
        if len(starts) * len(ids) > _MOST_SEARCHES:
            return None
        pairs = zip(starts.tolist(), stops.tolist(), strict=True)
        narrowed = [words.narrow(start, stop, depth, word) for start, stop in pairs for word in ids.tolist()]
        starts, stops = np.array([pair for pair in narrowed if pair[0] < pair[1]], np.int64).reshape(-1, 2).T
    return SuffixRanges(words.suffixes, starts, stops, len(sets))


def _in_text(planned: Plan, corpus: "Corpus", within_sentence: bool) -> Spans:
    size = len(corpus.index.text)
    start_count = min(rarity(planned, corpus), size)
    if not start_count:
        return Spans(NOTHING, NOTHING)
    count = max(start_count / _STARTS_A_BLOCK, size / _TOKENS_A_BLOCK if longest(planned) == inf else 1)
    on_all_cores(lambda anchor: anchor.prepare(), anchors(planned, corpus), worthwhile=count > 1)

    def match(block: tuple[int, int]) -> Spans:
        if isinstance(planned, Predicate):
            return Spans(starts := planned.find(*block), starts + 1)
        return Matcher(corpus, *block, within_sentence).matches(planned)

    found = on_all_cores(match, pairwise(_block_edges(corpus, int(count) or 1).tolist()))
    return Spans(np.concatenate([s.starts for s in found]), np.concatenate([s.ends for s in found]))


def _block_edges(corpus: "Corpus", count: int) -> Ints:
    """Boundaries that cut the texts in view into about `count` equal stretches."""
    boundaries = corpus.index.documents.boundaries
    first, last = boundaries[corpus.document_ids[0]], boundaries[corpus.document_ids[-1] + 1]
    even = np.linspace(first, last, count + 1).astype(boundaries.dtype)
    return distinct(boundaries[boundaries.searchsorted(even)])
