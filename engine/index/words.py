"""The word attribute, normalised and as written, and the suffix array that finds it."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping

import numpy as np

from firth.engine.arrays import Ints, concatenate_slices, distinct
from firth.engine.index.attributes import Attribute
from firth.engine.index.lexicon import Lexicon
from firth.engine.index.sorted_text import SortedText, gathered


class _OfForms(Attribute):
    """An attribute that follows from the form at each position."""

    def __init__(self, arrays: Mapping[str, Ints], stored_as: str, language: str | None) -> None:
        super().__init__("word", Lexicon.load(arrays, stored_as, language))
        self._stream = arrays["stream"]
        self._of_form = arrays[f"{stored_as}.of_form"]

    def at(self, positions: Ints) -> Ints:
        return self._of_form.take(self._stream.take(positions, mode="clip"))

    def between(self, start: int, stop: int) -> Ints:
        return self._of_form.take(self._stream[start:stop])

    def everywhere(self) -> Ints:
        return gathered(self._of_form, self._stream)


class Words(_OfForms):
    """Words in lower case. The suffixes that start with word w are suffixes[ranks[w] : ranks[w + 1]]."""

    def __init__(self, arrays: Mapping[str, Ints], language: str | None) -> None:
        super().__init__(arrays, "word", language)
        self.suffixes = arrays["suffixes"]
        self.ranks = arrays["word.ranks"]
        lcp = (arrays[name] for name in ("lcp", "lcp.long_starts", "lcp.long_ends"))
        self.sorted_text = SortedText.stored(self.suffixes, *lcp)

    def counts(self, ids: Ints) -> Ints:
        counts: Ints = self.ranks[1:][ids].astype(np.int64) - self.ranks[ids]
        return counts

    def candidates(self, ids: Ints) -> Ints:
        return concatenate_slices(self.suffixes, self.ranks[ids], self.ranks[1:][ids])

    def narrow(self, start: int, stop: int, depth: int, word: int) -> tuple[int, int]:
        """Of some suffixes that share `depth` words, the ranks of those that go on with `word`."""
        suffixes, stream, of_form = self.suffixes.data, self._stream.data, self._of_form.data

        def next_word(position: int) -> int:
            return of_form[stream[position + depth]]

        start = bisect_left(suffixes, word, start, stop, key=next_word)
        return start, bisect_right(suffixes, word, start, stop, key=next_word)


class CasedWords(_OfForms):
    """Words with their capitals."""

    has_exact_candidates = False

    def __init__(self, arrays: Mapping[str, Ints], words: Words) -> None:
        super().__init__(arrays, "cased", words.lexicon.language)
        self._words = words
        self._counts = arrays["cased.counts"]
        self._word_ids = arrays["cased.words"]

    def word_ids(self, ids: Ints) -> Ints:
        """The same words in lower case."""
        return distinct(self._word_ids[ids]).astype(np.int64)

    def counts(self, ids: Ints) -> Ints:
        return self._counts[ids].astype(np.int64)

    def candidates(self, ids: Ints) -> Ints:
        return self._words.candidates(self.word_ids(ids))
