"""The corpus's words that are nearest to a query's. A look-up may call this, so it has no compiled code."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.correction.channel import LONGEST_WORD
from firth.engine.correction.shipped import channel
from firth.engine.index.strings import Strings
from firth.engine.spelling import lower, standard

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

_ALIGNED = 24  # words that look most alike
_MOST_WORDS = 3  # of a query that may be wrong
_MOST_TRIES = 8
_MARGIN = 4  # nats behind the best word


@lru_cache(2)
def _outlines(strings: Strings) -> tuple[Ints, Ints]:
    """For each string, a bit for each pair of neighbouring bytes, and its length."""
    pairs = np.roll(strings.data, 1) * np.uint8(11) + strings.data * np.uint8(5)
    bits = np.left_shift(np.uint64(1), pairs % np.uint8(61), dtype=np.uint64)
    return np.bitwise_or.reduceat(bits, strings.offsets[:-1]), np.diff(strings.offsets).astype(np.int32)


def nearest(word: str, corpus: "Corpus") -> list[tuple[float, str]]:
    """Words that could have been meant, with their costs in channel and prior, best first."""
    attribute = corpus.attribute("word")
    strings, first = attribute.lexicon.strings, attribute.lexicon.first_word
    (outlines, sizes), (own, size) = _outlines(strings), _outlines.__wrapped__(Strings.of([word]))
    unlike = np.bitwise_count(outlines[first:] ^ own) + np.abs(sizes[first:] - size)
    ids = np.flatnonzero(unlike <= min(size[0] + 2, 11))
    counts = corpus.counts(attribute, ids + first)
    ids, log_counts = ids[counts > 0], np.log(counts[counts > 0])
    chosen = np.argsort(unlike[ids] - 0.4 * log_counts, kind="stable")[:_ALIGNED]
    found = []
    for other, log_count in zip(strings.take(ids[chosen] + first), log_counts[chosen].tolist(), strict=True):
        cost, edits = channel().align(word, other, band=2)
        if 0 < len(edits) <= (len(word) + 3) // 4 and cost < 8 + len(word):
            found.append((cost - log_count, other))
    return [pair for pair in sorted(found) if pair[0] <= min(found)[0] + _MARGIN]


def respelt(text: str, words: Iterator[re.Match[str]], corpus: "Corpus") -> list[str]:
    """A query with other words for those that the texts in view lack, likeliest first."""
    attribute = corpus.attribute("word")
    choices: list[list[tuple[float, re.Match[str], str]]] = []
    for match in words:
        word = lower(standard(match[0]), attribute.lexicon.language)
        number = attribute.lexicon.find(word)
        if number is None or not corpus.counts(attribute, np.array([number]))[0]:
            if len(choices) == _MOST_WORDS or not 1 < len(word) <= LONGEST_WORD or not attribute.boundary:
                return []
            choices.append([(cost, match, other) for cost, other in nearest(word, corpus)[:_MOST_TRIES]])
    queries = []
    for choice in islice(sorted(product(*choices), key=lambda c: sum(cost for cost, *_ in c)), _MOST_TRIES):
        query = text
        for _, match, other in reversed(choice):
            cased = other.upper() if match[0].isupper() else other.title() if match[0].istitle() else other
            query = query[: match.start()] + cased + query[match.end() :]
        queries.append(query)
    return queries if choices else []
