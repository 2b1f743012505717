"""How much a string looks like a word: the yardstick for names and terms that no list has."""

from collections.abc import Sequence

import numpy as np

from firth.engine.arrays import Floats, Ints
from firth.engine.correction.channel import Letters

_BITS = 5  # for a letter. All but the 30 commonest count as one.
_ORDER = 4


class LetterModel:
    """Letter 4-grams of a vocabulary, with Witten-Bell smoothing."""

    def __init__(self, words: Sequence[str]) -> None:
        letters, size = Letters.of(words), 1 << _BITS
        counts = np.bincount(letters.codes, minlength=1)
        commonest = 1 + np.argsort(-counts[1:], kind="stable")[: size - 2]
        self._numbers = np.full(len(counts) + 1, size - 1, np.int32)
        self._numbers[0], self._numbers[commonest] = 0, 1 + np.arange(len(commonest))
        grams = self._grams(letters)
        p = np.full((1, size), 1 / size)
        for length in range(1, _ORDER + 1):
            seen = np.bincount(grams & (size**length - 1), minlength=size**length).reshape(-1, size)
            kinds = np.maximum(np.count_nonzero(seen, axis=1, keepdims=True), 1)
            p = (seen + kinds * np.tile(p, (len(seen) // len(p), 1))) / (seen.sum(1, keepdims=True) + kinds)
        self._log_p = np.log(p.ravel(), dtype=np.float32)

    def _grams(self, letters: Letters) -> Ints:
        numbers: Ints = self._numbers.take(letters.codes, mode="clip")
        grams, is_inside = numbers.copy(), np.ones(len(numbers), np.bool_)
        for back in range(1, _ORDER):
            earlier = np.roll(numbers, back)
            is_inside &= earlier != 0
            grams |= earlier * is_inside << _BITS * back
        return grams

    def log_probabilities(self, words: Sequence[str]) -> Floats:
        letters = Letters.of(words)
        return np.add.reduceat(self._log_p[self._grams(letters)], letters.starts[:-1], dtype=np.float64)
