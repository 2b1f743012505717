"""The distinct values of an attribute, numbered in dictionary order with punctuation first."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import Self

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.index.strings import Strings
from firth.engine.spelling import dictionary_key, lower


class Lexicon:
    def __init__(self, strings: Strings, first_word: int, language: str | None) -> None:
        self.strings = strings
        self.first_word = first_word
        self.language = language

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
        # In a pair such as ,/PUNCT the letters do not make a word.
        sections = [] if text[:1].isalnum() else [(0, self.first_word)]
        found = []
        for start, stop in [*sections, (self.first_word, len(self))]:
            start = bisect_left(ids, key, start, stop, key=self._key)
            if start + 2 < stop and self._key(start + 2) > last_key:
                stop = start + 2  # the usual case, which needs no second full search
            found.append(np.arange(start, bisect_right(ids, last_key, start, stop, key=self._key)))
        return np.concatenate(found)

    def find(self, value: str) -> int | None:
        return next((number for number in self.alike(value).tolist() if self[number] == value), None)

    def in_any_case(self, value: str) -> list[int]:
        small = lower(value, self.language)
        return [n for n in self.alike(value).tolist() if lower(self[n], self.language) == small]
