"""Many strings in two flat arrays, so that opening them builds no Python object for each."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, compress
from operator import ne
from typing import Self

import numpy as np

from firth.engine.arrays import Bytes, Ints, narrowest, ranges
from firth.engine.spelling import END, dictionary_key, in_bulk, is_punctuation, lower


class Strings:
    """UTF-8 strings end to end, each closed by a zero byte, with the offset of each."""

    def __init__(self, data: Bytes, offsets: Ints) -> None:
        self.data = data
        self.offsets = offsets

    @classmethod
    def of(cls, strings: Sequence[str]) -> Self:
        data = np.frombuffer(END.join([*strings, ""]).encode(), np.uint8)
        return cls(data, narrowest(np.concatenate([[0], np.flatnonzero(data == 0) + 1])))

    @classmethod
    def load(cls, arrays: Mapping[str, Ints], name: str) -> Self:
        return cls(arrays[f"{name}.data"], arrays[f"{name}.offsets"])

    def arrays(self, name: str) -> dict[str, Ints]:
        return {f"{name}.data": self.data, f"{name}.offsets": self.offsets}

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        return self.data.data, self.offsets.data  # Single items come far quicker from these.

    def __getitem__(self, number: int) -> str:
        data, offsets = self._views
        return str(data[offsets[number] : offsets[number + 1] - 1], "utf-8")

    def __iter__(self) -> Iterator[str]:
        return iter(str(self.data.data, "utf-8").split(END)[:-1])

    def take(self, numbers: Ints) -> list[str]:
        data = self.data.take(ranges(self.offsets[:-1].take(numbers), self.offsets[1:][numbers]))
        return str(data.data, "utf-8").split(END)[:-1]


class Lexicon:
    """The distinct values of an attribute, numbered in dictionary order with punctuation first."""

    def __init__(self, strings: Strings, first_word: int, language: str | None) -> None:
        self.strings = strings
        self.first_word = first_word
        self.language = language

    @classmethod
    def number(cls, values: Sequence[str], language: str | None) -> tuple[Self, Ints]:
        """The lexicon of the values, and the id of each value in it."""
        keys = [
            f"{'0' if is_punctuation(value) else '1'}{key}{END}{small}{END}{value}".encode()
            for key, small, value in zip(
                in_bulk(partial(dictionary_key, language=language), values),
                in_bulk(partial(lower, language=language), values),
                values,
                strict=True,
            )
        ]
        # Python's sort takes half as long once numpy has ordered the first eight bytes.
        order = np.array(keys, "S8").view(">u8").argsort().tolist()
        order.sort(key=keys.__getitem__)
        first_word = bisect_left(order, b"1", key=keys.__getitem__)
        del keys
        lexicon, ordered_ids = cls._of_ordered(list(map(values.__getitem__, order)), first_word, language)
        ids = np.empty(len(order), np.int32)
        ids[order] = ordered_ids
        return lexicon, ids

    @classmethod
    def _of_ordered(cls, values: list[str], first_word: int, language: str | None) -> tuple[Self, Ints]:
        is_new = np.fromiter(map(ne, values, chain([None], values)), np.bool_, len(values))
        strings = Strings.of(list(compress(values, is_new.tolist())))
        return cls(strings, int(is_new[:first_word].sum()), language), is_new.cumsum(dtype=np.int32) - 1

    def lowered(self) -> tuple[Self, Ints]:
        """The lexicon of these values in lower case, and the id of each of them in it."""
        values = lower(str(self.strings.data.data, "utf-8"), self.language).split(END)[:-1]
        return self._of_ordered(values, self.first_word, self.language)

    @classmethod
    def load(cls, arrays: Mapping[str, Ints], name: str, language: str | None) -> Self:
        return cls(Strings.load(arrays, name), int(arrays[f"{name}.first_word"][0]), language)

    def arrays(self, name: str) -> dict[str, Ints]:
        return {**self.strings.arrays(name), f"{name}.first_word": np.array([self.first_word])}

    def __len__(self) -> int:
        return len(self.strings)

    def __getitem__(self, number: int) -> str:
        return self.strings[number]

    def _key(self, number: int) -> str:
        return dictionary_key(self.strings[number], self.language)

    def alike(self, text: str, as_prefix: bool = False) -> Ints:
        """Ids of the values that equal `text`, or start with it, if case and accents are set aside."""
        key = dictionary_key(text, self.language)
        last_key = key + "\U0010ffff" if as_prefix else key
        ids = range(len(self))
        sections = [(0, self.first_word)] if is_punctuation(text) else []
        found = []
        for start, stop in [*sections, (self.first_word, len(self))]:
            start = bisect_left(ids, key, start, stop, key=self._key)
            if start + 2 < stop and self._key(start + 2) > last_key:
                stop = start + 2  # the usual case, which needs no second full search
            found.append(np.arange(start, bisect_right(ids, last_key, start, stop, key=self._key)))
        return np.concatenate(found)

    def find(self, value: str) -> int | None:
        return next((number for number in self.alike(value).tolist() if self[number] == value), None)
