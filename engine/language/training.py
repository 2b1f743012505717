"""The text that a model learns from: a corpus in its index, or a part of one that is sorted anew."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar, cast

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.index.attributes import Attribute
from firth.engine.index.derived import Arrays
from firth.engine.index.sorted_text import SortedText
from firth.engine.work import Task, report

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

T = TypeVar("T")


class TrainingText:
    """Stretches of ids with `boundary` around each, and their suffixes in order."""

    def __init__(self, ids: Ints, boundary: int) -> None:
        self._ids = ids
        self.boundary = boundary
        self.size = len(ids)  # positions, boundaries included

    def at(self, positions: Ints) -> Ints:
        return self._ids.take(positions, mode="clip")

    def ids(self) -> Ints:
        return self._ids

    def _sort(self) -> SortedText:
        sorting = Task(partial(SortedText.of, self._ids, self.boundary))
        return sorting.result(meanwhile=partial(report, "Sorting the text", 0.3))

    @cached_property
    def sorted(self) -> SortedText:
        return self._sort()

    @cached_property
    def _made(self) -> dict[str, object]:
        return {}

    def shared(self, key: str, make: Callable[[], T]) -> T:
        """Something that the models of this text have in common, made once."""
        if key not in self._made:
            self._made[key] = make()
        return cast(T, self._made[key])

    def stored(self, key: str, compute: Callable[[], Arrays]) -> Arrays:
        """As `shared`, and kept on disk if the text is a whole corpus."""
        return self.shared(key, compute)


class IndexedText(TrainingText):
    """The documents in view, read where they lie."""

    def __init__(self, corpus: "Corpus", attribute: Attribute) -> None:
        self.corpus = corpus
        self.attribute = attribute
        self.boundary = attribute.boundary
        self.size = len(corpus.index.text)

    def at(self, positions: Ints) -> Ints:
        return self.attribute.at(positions)

    def ids(self) -> Ints:
        ids = self.attribute.everywhere()
        return ids if self.corpus.mask is None else np.append(ids[self.corpus.in_view()], ids[-1])

    def _sort(self) -> SortedText:
        return self.corpus.sorted_text(self.attribute)

    def stored(self, key: str, compute: Callable[[], Arrays]) -> Arrays:
        if self.corpus.mask is not None:  # There is no end to the subcorpora that would fill the disk.
            return super().stored(key, compute)
        index = self.corpus.index
        words = "words" if self.attribute is index.words else "cased"
        return index.derived.get(f"language-1-{words}-{key}", "count the n-grams", compute)
