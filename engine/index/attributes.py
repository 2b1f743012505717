"""One interface to everything that a token has: its word, lemma, tag or class."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from firth.engine.arrays import Flags, Ints
from firth.engine.index.lexicon import Lexicon


class Attribute(ABC):
    """A lexicon, an id at each position, and the positions of each id.

    The positions between documents hold `boundary`, the id after the lexicon's last.
    """

    has_exact_candidates = True

    def __init__(self, name: str, lexicon: Lexicon) -> None:
        self.name = name
        self.lexicon = lexicon
        self.boundary = len(lexicon)

    def values_at(self, positions: Ints) -> list[str | None]:
        """None where a token has no value, or the position is a boundary."""
        ids = self.at(positions)
        is_there = ids != self.boundary
        texts = self.lexicon.strings.take(ids * is_there)
        return [
            text if there and text else None for text, there in zip(texts, is_there.tolist(), strict=True)
        ]

    @abstractmethod
    def at(self, positions: Ints) -> Ints:
        """The id at each position. Beyond the corpus's ends it is `boundary`."""

    @abstractmethod
    def between(self, start: int, stop: int) -> Ints:
        """The ids of a stretch of positions."""

    @abstractmethod
    def everywhere(self) -> Ints:
        """The id at every position."""

    @abstractmethod
    def counts(self, ids: Ints) -> Ints:
        """How often each id occurs in the whole index."""

    @abstractmethod
    def candidates(self, ids: Ints) -> Ints:
        """Where the ids occur, in no set order; and other positions too, unless `has_exact_candidates`."""


class IdSet:
    """Some of an attribute's ids, in order."""

    def __init__(self, attribute: Attribute, ids: Ints) -> None:
        self.attribute = attribute
        self.ids = ids

    @cached_property
    def _table(self) -> Flags:
        table = np.zeros(self.attribute.boundary + 1, np.bool_)
        table[self.ids] = True
        return table

    def contains(self, ids: Ints) -> Flags:
        found: Flags = ids == int(self.ids[0]) if len(self.ids) == 1 else self._table.take(ids)
        return found
