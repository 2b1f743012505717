"""Attributes beside the word: tags, lemmas and whatever else the input had."""

from collections.abc import Mapping
from typing import Self

import numpy as np

from firth.engine.arrays import Ints, concatenate_slices, narrowest, number_pairs
from firth.engine.index.attributes import Attribute
from firth.engine.index.lexicon import Lexicon
from firth.engine.index.strings import Strings


class Layer(Attribute):
    """The positions of id i are postings[ranks[i] : ranks[i + 1]], in order."""

    def __init__(self, name: str, lexicon: Lexicon, ids: Ints, postings: Ints, ranks: Ints) -> None:
        super().__init__(name, lexicon)
        self._ids = ids
        self._postings = postings
        self._ranks = ranks

    @classmethod
    def of(cls, name: str, lexicon: Lexicon, ids: Ints) -> Self:
        from firth.engine.index.postings import postings_of

        ids = narrowest(ids)
        return cls(name, lexicon, ids, *postings_of(ids, len(lexicon)))

    @classmethod
    def load(cls, arrays: Mapping[str, Ints], name: str, language: str | None) -> Self:
        ids, postings, ranks = (arrays[f"layer.{name}.{part}"] for part in ("ids", "postings", "ranks"))
        return cls(name, Lexicon.load(arrays, f"layer.{name}", language), ids, postings, ranks)

    def arrays(self) -> dict[str, Ints]:
        own = {"ids": self._ids, "postings": self._postings, "ranks": self._ranks}
        prefix = f"layer.{self.name}"
        return self.lexicon.arrays(prefix) | {f"{prefix}.{part}": array for part, array in own.items()}

    def at(self, positions: Ints) -> Ints:
        return self._ids.take(positions, mode="clip")

    def between(self, start: int, stop: int) -> Ints:
        return self._ids[start:stop]

    def everywhere(self) -> Ints:
        return self._ids

    def counts(self, ids: Ints) -> Ints:
        counts: Ints = self._ranks[1:][ids].astype(np.int64) - self._ranks[ids]
        return counts

    def candidates(self, ids: Ints) -> Ints:
        return concatenate_slices(self._postings, self._ranks[ids], self._ranks[1:][ids])


def paired(first: Attribute, second: Attribute) -> Layer:
    """Two attributes as one, such as word/tag. A pair is punctuation if its first part is."""
    from firth.engine.index.vocabulary import Vocabulary

    pairs, rows = number_pairs(first.everywhere(), second.everywhere())
    firsts, seconds = pairs[:-1].T  # The last pair is the boundary's.
    texts = map("{}/{}".format, first.lexicon.strings.take(firsts), second.lexicon.strings.take(seconds))
    vocabulary = Vocabulary(
        Strings.of(list(texts)), first.lexicon.language, is_word=firsts >= first.lexicon.first_word
    )
    ids = np.append(vocabulary.ids, np.int32(len(vocabulary.lexicon)))[rows]
    return Layer.of(f"{first.name}/{second.name}", vocabulary.lexicon, ids)
