"""Ways to look inside a corpus, and random corpora with a tiny vocabulary so that words recur."""

from itertools import pairwise

import numpy as np
from hypothesis import strategies as st

VOCABULARY = ["a", "b", "ab", "ba", "c", "A", "Ab", ","]
words = st.sampled_from(VOCABULARY)
documents = st.lists(st.lists(words, min_size=1, max_size=25), min_size=1, max_size=4)


def as_texts(token_lists):
    return [" ".join(tokens) for tokens in token_lists]


def values(corpus, name="word", case=True):
    """An attribute's value at every token."""
    attribute = corpus.attribute(name, case)
    ids = attribute.between(0, len(corpus.index.text))
    return attribute.lexicon.strings.take(ids[ids != attribute.boundary])


def texts(corpus):
    """Each document as it was written."""
    boundaries = corpus.index.documents.boundaries.tolist()
    return ["".join(corpus.index.text.pieces(start, stop)) for start, stop in pairwise(boundaries)]


def sentences(corpus):
    starts, stops = corpus.sentence_limits(corpus.index.sentences[:-1].astype(np.int64))
    return [text.strip() for text in corpus.index.text.passages(2 * starts, 2 * stops)]


def found(hits):
    """Each hit as (document, position, length), in the hits' order."""
    spans, index = hits.page(0, len(hits)), hits.corpus.index
    owners = index.documents.at(spans.starts)
    positions = spans.starts - index.documents.extent(owners)[0]
    return list(zip(owners.tolist(), positions.tolist(), (spans.ends - spans.starts).tolist(), strict=True))


def nodes(hits):
    return [line.node for line in hits.sort("doc").lines()]
