"""The counts of all n-grams up to some length, read off a suffix array in one pass."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.index.derived import Arrays
from firth.engine.language.training import TrainingText
from firth.engine.room import require_memory
from firth.engine.work import checkpoint, report

ABSENT = -1
_BLOCK = 1 << 19


class Level:
    """The n-grams of one length, numbered in alphabetical order.

    An n-gram's key is `history * width + word`, where its history is the number of its first n - 1 words
    in the level below. The history of a single word is 0.
    """

    def __init__(self, arrays: Arrays, n: int, width: int) -> None:
        self.n = n
        self.width = width
        self.keys = arrays[f"keys.{n}"]
        self.counts = arrays[f"counts.{n}"]
        # How many distinct words precede each. The longest n-grams have no use for it.
        self.continuations = arrays.get(f"continuations.{n}", self.counts)
        self.histories = len(arrays[f"keys.{n - 1}"]) if n > 1 else 1
        self.vocabulary_size = len(arrays["keys.1"])

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def unseen(self) -> int:
        """How many pairs of a history that was seen and a known word never occur."""
        return self.histories * self.vocabulary_size - len(self)

    def spectrum(self, most: int) -> Ints:
        """N(r) for each r up to `most`, with the unseen n-grams as N(0)."""
        return np.append(self.unseen, counts_of_counts(self.counts, most)[1:])

    def find(self, histories: Ints, words: Ints) -> Ints:
        """The number of each n-gram, or ABSENT. An ABSENT history gives a key that none has."""
        wanted = histories * self.width + words
        if not len(self.keys):
            return np.full(len(wanted), ABSENT)
        found = np.empty_like(wanted)
        in_order = wanted.argsort()  # Searches in order stay in the processor's cache.
        found[in_order] = self.keys.searchsorted(wanted[in_order])
        return np.where(self.keys.take(found, mode="clip") == wanted, found, ABSENT)

    def following(self, histories: Ints) -> tuple[Ints, Ints]:
        """The range of n-grams that go on from each history."""
        first = histories * self.width
        return self.keys.searchsorted(first), self.keys.searchsorted(first + self.width)

    def words(self, grams: Ints | slice) -> Ints:
        return self.keys[grams] % self.width


class NgramCounts:
    """`levels[k]` has the n-grams whose history is k words long. None crosses the end of a document."""

    def __init__(self, text: TrainingText, order: int) -> None:
        arrays = text.stored(f"counts-{order}", lambda: _count(text, order))
        self.levels = [Level(arrays, n, text.boundary + 1) for n in range(1, order + 1)]

    @classmethod
    def of(cls, text: TrainingText, order: int) -> "NgramCounts":
        return text.shared(f"levels-{order}", lambda: cls(text, order))

    @cached_property
    def vocabulary(self) -> Ints:
        return self.levels[0].keys

    def find(self, sequences: Ints) -> Ints:
        """The number of each row of words in the level of its length, or ABSENT."""
        found = np.zeros(len(sequences), np.int64)
        for level, words in zip(self.levels, sequences.T, strict=False):
            found = level.find(found, words)
        return found

    def sequences(self, n: int, grams: Ints) -> Ints:
        """The words of some n-grams, a row each."""
        words = np.empty((len(grams), n), np.int64)
        for level in reversed(self.levels[:n]):
            grams, words[:, level.n - 1] = np.divmod(level.keys[grams], level.width)
        return words

    def frequencies(self, sequences: Ints) -> Ints:
        found = self.find(sequences)
        f = np.zeros(len(found), np.int64)
        f[found != ABSENT] = self.levels[sequences.shape[1] - 1].counts[found[found != ABSENT]]
        return f


def counts_of_counts(counts: Ints, most: int) -> Ints:
    """N(r): how many of the counts are r, for each r up to `most`."""
    found = np.zeros(most + 2, np.int64)
    for start in range(0, len(counts), _BLOCK):
        checkpoint()
        found += np.bincount(np.minimum(counts[start : start + _BLOCK], most + 1), minlength=most + 2)
    return found[:-1]


def _count(text: TrainingText, order: int) -> Arrays:
    suffixes, lcp = text.sorted.positions, text.sorted.short_lcp
    require_memory(order * len(suffixes), "count the n-grams")
    # Of an n-gram's occurrences, exactly one shares fewer than n words with the suffix ranked before it.
    # So the distinct words before an n-gram are its occurrences where that holds one position earlier.
    lcp_after = np.zeros(text.size + 1, np.uint8)
    for start in range(0, len(lcp), _BLOCK):
        report("Counting n-grams", 0.2 * start / len(lcp))
        lcp_after[1:][suffixes[start : start + _BLOCK]] = lcp[start : start + _BLOCK]

    arrays: dict[str, Ints] = {}
    for n in range(1, order + 1):
        most = np.count_nonzero(lcp < n)
        arrays |= {f"keys.{n}": np.empty(most, np.int64), f"counts.{n}": np.empty(most, np.int32)}
        arrays |= {f"continuations.{n}": np.empty(most, np.int32)} if n < order else {}
    filled = dict.fromkeys(range(1, order + 1), 0)

    for block in whole_words(lcp):
        positions, shared = suffixes[block], lcp[block]
        shared_before = lcp_after.take(positions)
        histories = np.zeros(1, np.int64)
        for n in filled:
            report("Counting n-grams", 0.2 + 0.8 * block.start / len(lcp))
            firsts = np.flatnonzero(shared < n)
            parents: Ints = np.cumsum(shared[firsts] < n - 1) - (n > 1)
            histories, words = histories[parents], text.at(positions[firsts].astype(np.int64) + n - 1)
            is_whole = (histories != ABSENT) & (words != text.boundary)
            found = {"keys": histories * (text.boundary + 1) + words}
            found["counts"] = np.diff(firsts, append=len(shared))
            if n < order:
                found["continuations"] = np.add.reduceat(shared_before <= n, firsts, dtype=np.int32)
            histories = np.where(is_whole, filled[n] + is_whole.cumsum() - 1, ABSENT)
            start, filled[n] = filled[n], filled[n] + int(np.count_nonzero(is_whole))
            for name, values in found.items():
                arrays[f"{name}.{n}"][start : filled[n]] = values[is_whole]
    return {name: values[: filled[int(name.split(".")[1])]] for name, values in arrays.items()}


def whole_words(lcp: Ints) -> Iterator[slice]:
    """Blocks of ranks, cut only where the first word changes."""
    edges = np.append(np.flatnonzero(lcp == 0), len(lcp))
    start = 0
    while start < len(lcp):
        stop = int(edges[edges.searchsorted(min(start + _BLOCK, len(lcp)))])
        yield slice(start, stop)
        start = stop
