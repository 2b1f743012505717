"""Making lexicons: sorting a million words into dictionary order, on whole arrays."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from firth.engine.arrays import Flags, Ints, in_long_runs, run_starts
from firth.engine.index.lexicon import Lexicon
from firth.engine.index.strings import Strings
from firth.engine.spelling import dictionary_key, in_bulk, is_punctuation, lower

_IS_ALPHANUMERIC = np.array([bytes([byte]).isalnum() for byte in range(256)])


class Vocabulary:
    """Values, which may repeat, as a lexicon and as one in lower case, with the id of each in both."""

    def __init__(self, values: Strings, language: str | None, is_word: Flags | None = None) -> None:
        self._language = language
        self._strings = values
        self._beyond_ascii = np.flatnonzero(self._strings.having(self._strings.data > 127))
        self._others = self._strings.take(self._beyond_ascii)
        self._is_word = self._strings.having(_IS_ALPHANUMERIC.take(self._strings.data))
        self._is_word[self._beyond_ascii] = [not is_punctuation(value) for value in self._others]
        if is_word is not None:
            self._is_word = is_word

        self._order = np.argsort(self._is_word, kind="stable")
        self._is_new = run_starts(self._is_word[self._order])
        self._refine(self._lowered(partial(dictionary_key, language=language)))
        lowered = self._lowered(partial(lower, language=language))
        self._refine(lowered)
        self.lower_lexicon, self.lower_ids = self._numbered(lowered)
        self._refine(self._strings)
        self.lexicon, self.ids = self._numbered(self._strings)

    def _lowered(self, change: Callable[[str], str]) -> Strings:
        """`change` applied to each value. It may do no more to ASCII than put it in lower case."""
        strings = self._strings
        if change("I") != "i":
            return Strings.of(in_bulk(change, list(strings)))
        plain = np.frombuffer(strings.data.tobytes().lower(), np.uint8)
        others = Strings.of(in_bulk(change, self._others))
        numbers = np.arange(len(strings))
        numbers[self._beyond_ascii] = len(strings) + np.arange(len(others))
        return Strings(plain, strings.offsets).then(others).subset(numbers)

    def _refine(self, keys: Strings) -> None:
        """Order each run of values that have tied so far by these keys, a few bytes at a time."""
        data = np.concatenate([keys.data, np.zeros(8, np.uint8)])
        eights = np.ndarray(len(data) - 7, ">u8", data, strides=1)
        tied, depth = np.flatnonzero(in_long_runs(self._is_new)), 0
        while len(tied):
            rows, runs = self._order[tied], self._is_new[tied].cumsum().astype(np.uint64)
            size = (64 - int(runs[-1]).bit_length()) // 8  # bytes that fit beside the run's number
            at = keys.offsets[rows].astype(np.int64) + depth
            left = keys.offsets[1:][rows] - 1 - at
            beyond = (8 * (size - np.minimum(left, size))).astype(np.uint64)
            packed = runs << 8 * size | eights[at] >> 8 * (8 - size) >> beyond << beyond
            order = packed.argsort()
            self._order[tied], self._is_new[tied] = rows[order], run_starts(packed[order])
            tied, depth = tied[in_long_runs(self._is_new[tied]) & (left[order] >= size)], depth + size

    def _numbered(self, strings: Strings) -> tuple[Lexicon, Ints]:
        firsts = self._order[self._is_new]
        ids = np.empty(len(self._order), np.int32)
        ids[self._order] = self._is_new.cumsum() - 1
        return Lexicon(strings.subset(firsts), int((~self._is_word[firsts]).sum()), self._language), ids


def merged(first: Sequence[str], second: Sequence[str]) -> tuple[Lexicon, Ints, Ints]:
    """One lexicon for two lists of words, and the ids of each list in it."""
    vocabulary = Vocabulary(Strings.of([*first, *second]), None)
    return vocabulary.lexicon, vocabulary.ids[: len(first)], vocabulary.ids[len(first) :]
