"""What the models read: sentences of numbered words."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from firth.engine.arrays import Flags, Ints, distinct, offsets_of, ranges
from firth.engine.index.attributes import Attribute
from firth.engine.index.index import Index
from firth.engine.index.strings import Strings
from firth.engine.numbering import Coded
from firth.engine.work import checkpoint

LONGEST = 250  # tokens. A longer sentence is read in pieces, so that time and memory stay linear.
_BLOCK = 200_000  # tokens
_SENTENCES = 200_000


class Sentences(NamedTuple):
    """Sentence s has the words ids[offsets[s] : offsets[s + 1]]. None is empty or longer than LONGEST."""

    words: Strings
    ids: Ints
    offsets: Ints

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]]) -> Self:
        coded = Coded.of([word for sentence in sentences for word in sentence])
        edges = offsets_of([len(sentence) for sentence in sentences])
        starts, stops = in_pieces(edges[:-1], edges[1:])
        return cls(Strings.of(coded.values), coded.ids.astype(np.int32), offsets_of(stops - starts))


class Block(NamedTuple):
    """Some of an index's sentences."""

    starts: Ints
    stops: Ints

    @property
    def positions(self) -> Ints:
        return ranges(self.starts, self.stops)

    def read(self, attribute: Attribute) -> Sentences:
        ids = attribute.at(self.positions)
        is_used = np.zeros(attribute.boundary, np.bool_)
        is_used[ids] = True
        used = np.flatnonzero(is_used)
        numbers = np.empty(attribute.boundary, np.int32)
        numbers[used] = np.arange(len(used))
        words = attribute.lexicon.strings.subset(used)
        return Sentences(words, numbers.take(ids), offsets_of(self.stops - self.starts))


def in_pieces(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    counts = -((starts - stops) // LONGEST)
    firsts = starts.repeat(counts) + LONGEST * ranges(np.zeros_like(counts), counts)
    return firsts, np.minimum(firsts + LONGEST, stops.repeat(counts))


def whole_sentences(index: Index, documents: Flags | None = None) -> Iterator[Block]:
    """Those of all documents, or of the chosen ones, some at a time."""
    for first in range(0, len(index.sentences) - 1, _SENTENCES):
        checkpoint()
        edges = index.sentences[first : first + _SENTENCES + 1].astype(np.int64)
        owners = index.documents.at(edges[:-1])
        stops = np.minimum(edges[1:], index.documents.boundaries[owners + 1])
        kept = slice(None) if documents is None else documents[owners]
        yield Block(edges[:-1][kept], stops[kept])


def blocks_of(index: Index, documents: Flags | None = None) -> list[Block]:
    blocks = []
    for sentences in whole_sentences(index, documents):
        starts, stops = in_pieces(*sentences)
        offsets = offsets_of(stops - starts)
        cuts = distinct(np.append(offsets.searchsorted(np.arange(0, offsets[-1], _BLOCK)), len(starts)))
        blocks += [Block(starts[first:last], stops[first:last]) for first, last in pairwise(cuts.tolist())]
    return blocks
