"""A tree's conditions on one token, bound to a corpus's ids."""

from abc import ABC, abstractmethod
from functools import cached_property, reduce
from typing import TYPE_CHECKING

import numpy as np

from firth.engine.arrays import NOTHING, Flags, Ints, distinct
from firth.engine.index.attributes import Attribute, IdSet
from firth.engine.query.patterns import matching_ids
from firth.engine.query.tree import AllOf, AnyOf, Condition, Not, Test, Value

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

_SCAN_SHARE = 12  # Above one token in this many, reading the text beats sorting the positions.


class Predicate(ABC):
    """Holds at some tokens, and never at a boundary. `size` is at least how many."""

    size: int

    @abstractmethod
    def holds(self, positions: Ints) -> Flags: ...

    @abstractmethod
    def find(self, start: int, stop: int) -> Ints:
        """Where it holds in a stretch of the corpus, in order."""

    def prepare(self) -> None:  # noqa: B027
        """Do once what calls of `find` on several threads would each do."""


class Among(Predicate):
    def __init__(self, attribute: Attribute, ids: Ints, corpus_size: int) -> None:
        self.attribute = attribute
        self.ids = ids
        self._set = IdSet(attribute, ids)
        self._corpus_size = corpus_size
        self.size = int(attribute.counts(ids).sum())
        self._is_dense = self.size * _SCAN_SHARE > corpus_size

    def holds(self, positions: Ints) -> Flags:
        return self._set.contains(self.attribute.at(positions))

    @cached_property
    def _positions(self) -> Ints:
        positions = NOTHING if self._is_dense else self.attribute.candidates(self.ids)
        positions.sort()
        return positions

    def prepare(self) -> None:
        _ = self._positions

    def find(self, start: int, stop: int) -> Ints:
        if self._is_dense:
            return np.flatnonzero(self._set.contains(self.attribute.between(start, stop))) + start
        limits = np.array([start, stop], self._positions.dtype)
        found = self._positions[slice(*self._positions.searchsorted(limits))].astype(np.int64)
        return found if self.attribute.has_exact_candidates else found[self.holds(found)]

    def with_ids(self, ids: Ints) -> "Among":
        return Among(self.attribute, ids, self._corpus_size)


class Every(Predicate):
    """A token at which all of `wanted` hold and none of `unwanted`."""

    def __init__(self, corpus: "Corpus", wanted: list[Predicate], unwanted: list[Predicate]) -> None:
        self._text = corpus.index.text
        self.wanted = sorted(wanted, key=lambda predicate: predicate.size)
        self.unwanted = unwanted
        self.size = self.wanted[0].size if wanted else len(self._text)

    def _survivors(self, positions: Ints) -> Ints:
        """Which positions pass all tests but the first."""
        rows = np.arange(len(positions))
        for predicate in self.wanted[1:]:
            rows = rows[predicate.holds(positions[rows])]
        for predicate in self.unwanted:
            rows = rows[~predicate.holds(positions[rows])]
        return rows

    def holds(self, positions: Ints) -> Flags:
        passed = self.wanted[0].holds(positions) if self.wanted else self._text.is_token(positions)
        if len(self.wanted) > 1 or self.unwanted:
            rows = np.flatnonzero(passed)
            passed[rows] = False
            passed[rows[self._survivors(positions[rows])]] = True
        return passed

    def prepare(self) -> None:
        for predicate in self.wanted[:1]:
            predicate.prepare()

    def find(self, start: int, stop: int) -> Ints:
        if not self.wanted:
            return np.flatnonzero(self.holds(np.arange(start, stop))) + start
        positions = self.wanted[0].find(start, stop)
        return positions[self._survivors(positions)]


class Either(Predicate):
    def __init__(self, options: list[Predicate]) -> None:
        self._options = options
        self.size = sum(option.size for option in options)

    def holds(self, positions: Ints) -> Flags:
        return reduce(np.logical_or, (option.holds(positions) for option in self._options))

    def prepare(self) -> None:
        for option in self._options:
            option.prepare()

    def find(self, start: int, stop: int) -> Ints:
        return distinct(np.concatenate([option.find(start, stop) for option in self._options]))


def either(options: list[Predicate]) -> Predicate:
    """One predicate for several, with those on one attribute merged."""
    by_attribute: dict[Attribute, list[Among]] = {}
    for option in options:
        if isinstance(option, Among):
            by_attribute.setdefault(option.attribute, []).append(option)
    merged: list[Predicate] = [option for option in options if not isinstance(option, Among)]
    for sets in by_attribute.values():
        merged.append(sets[0].with_ids(distinct(np.concatenate([among.ids for among in sets]))))
    return merged[0] if len(merged) == 1 else Either(merged)


def bind(condition: Condition, corpus: "Corpus") -> Predicate:
    match condition:
        case Test(name, pattern, ignore_case, ignore_accents):
            attribute = corpus.attribute(name, case=not ignore_case)
            is_lowered = attribute is corpus.index.words
            ids = matching_ids(attribute.lexicon, pattern, ignore_case, ignore_accents, is_lowered)
            if attribute is corpus.index.cased_words:
                # If no other capitals occur, the same tokens can come straight from the suffix array.
                words, word_ids = corpus.index.words, corpus.index.cased_words.word_ids(ids)
                if words.counts(word_ids).sum() == attribute.counts(ids).sum():
                    attribute, ids = words, word_ids
            return Among(attribute, ids, len(corpus.index.text))
        case Value(name, value, case):
            attribute = corpus.attribute(name, case)
            found = attribute.lexicon.find(value)
            return Among(attribute, NOTHING if found is None else np.array([found]), len(corpus.index.text))
        case Not(inner):
            return Every(corpus, [], [bind(inner, corpus)])
        case AnyOf(conditions):
            return either([bind(inner, corpus) for inner in conditions])
        case AllOf(conditions):
            wanted = [bind(inner, corpus) for inner in conditions if not isinstance(inner, Not)]
            unwanted = [bind(inner.condition, corpus) for inner in conditions if isinstance(inner, Not)]
            return Every(corpus, wanted, unwanted)
