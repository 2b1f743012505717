"""Church's yardsticks: what a text costs in ASCII, in Huffman codes and under gzip."""

import gzip
from collections import deque

import numpy as np

from firth.engine.arrays import Floats, Ints
from firth.engine.index.strings import Strings
from firth.engine.work import checkpoint

_CODE_POINT_BITS = 21


def huffman_lengths(weights: Ints) -> Ints:
    """The bits in each symbol's Huffman code."""
    order = np.argsort(weights, kind="stable")
    # Merged nodes arise in order of weight, so the lightest node is always at the front of one of two queues.
    nodes: list[float] = weights[order].tolist()
    leaves, merged = deque(range(len(nodes))), deque[int]()
    parents = [0] * (2 * len(nodes) - 1)
    for parent in range(len(nodes), len(parents)):
        checkpoint()
        weight = 0.0
        for _ in range(2):
            is_leaf = leaves and (not merged or nodes[leaves[0]] <= nodes[merged[0]])
            child = (leaves if is_leaf else merged).popleft()
            parents[child] = parent
            weight += nodes[child]
        nodes.append(weight)
        merged.append(parent)
    depths = [0] * len(parents)
    for node in reversed(range(len(parents) - 1)):
        depths[node] = depths[parents[node]] + 1
    lengths = np.empty(len(order), np.int64)
    lengths[order] = depths[: len(order)]
    return lengths


def _code(counts: Ints) -> tuple[Ints, int]:
    """The Huffman code of the symbols that were counted, and of an escape for the others.

    The escape counts as often as a symbol was seen only once, and one more.
    """
    seen = np.flatnonzero(counts)
    found = huffman_lengths(np.append(counts[seen], np.count_nonzero(counts == 1) + 1))
    lengths = np.full(len(counts), found[-1])
    lengths[seen] = found[:-1]
    return lengths, int(found[-1])


class Yardsticks:
    """Codes that are fitted to the word counts of one text, and used on the words of another.

    That text is its words as the models see them, with a space after each.
    """

    def __init__(self, lexicon: Strings, counts: Ints, words: Ints) -> None:
        self._counts = counts
        self._words = words
        text = "".join(f"{word} " for word in lexicon.take(words))
        self.characters = len(text)
        self._encoded = text.encode()
        self._spellings = _spelling_bits(lexicon, counts)[words]

    @property
    def unknown_spellings(self) -> float:
        """The bits that any model of words needs to spell out those that it does not know."""
        return float(self._spellings[self._counts[self._words] == 0].sum())

    def bits(self) -> dict[str, float]:
        return {
            "ascii": 8 * len(self._encoded),
            "huffman-char": float(self._spellings.sum()),
            "gzip": 8 * len(gzip.compress(self._encoded)),
            "huffman-word": float(_code(self._counts)[0][self._words].sum()) + self.unknown_spellings,
        }


def _spelling_bits(lexicon: Strings, counts: Ints) -> Floats:
    """What each word and its space cost in the Huffman code of characters."""
    # The zero that closes each string stands for its space.
    characters = np.frombuffer(str(lexicon.data.data, "utf-8").encode("utf-32-le"), np.uint32)
    sizes = np.diff(np.flatnonzero(characters == 0), prepend=-1)
    frequencies = np.bincount(characters, counts.repeat(sizes))
    lengths = _code(frequencies)[0] + _CODE_POINT_BITS * (frequencies == 0)
    return np.add.reduceat(lengths[characters], sizes.cumsum() - sizes, dtype=np.float64)
