"""How far apart two sequences of tokens are: the set, Jaccard, pairwise and edit measures."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from firth.engine.arrays import Ints

NO_TOKEN = -1


class Costs(NamedTuple):
    """Costs that depend on the tokens. Putting a token for itself is always free."""

    kinds: Ints  # int32, of each token
    substitution: Ints  # float32, for each pair of kinds, from 0 to 2
    insertion: Ints  # float32, for each kind, and the same for deleting it


USUAL_COSTS = Costs(np.empty(0, np.int32), np.empty((0, 0), np.float32), np.empty(0, np.float32))


class Contexts(NamedTuple):
    """Each side has a column for each line, read outward from the node and filled up with NO_TOKEN."""

    left: Ints
    right: Ints

    @classmethod
    def of(cls, sequences: Sequence[Sequence[int]]) -> Self:
        """Plain sequences, as what follows a node."""
        right = np.full((max(map(len, sequences)), len(sequences)), NO_TOKEN, np.int32)
        for column, tokens in zip(right.T, sequences, strict=True):
            column[: len(tokens)] = tokens
        return cls(right[:0], right)

    @property
    def size(self) -> int:
        return int(self.left.shape[1])

    def take(self, lines: Ints | slice) -> "Contexts":
        return Contexts(self.left[:, lines], self.right[:, lines])


class Measure(NamedTuple):
    name: str = "edit"
    weights: str = "geometric"
    half_weight: float = 6
    costs: Costs | None = None

    def locality(self, count: int) -> Ints:
        """The weights w(0), w(1) and so on."""
        halvings = np.arange(count) / self.half_weight
        if self.weights == "geometric":
            return 0.5**halvings
        return np.maximum(1 - halvings / 2, 0) if self.weights == "linear" else np.ones(count)

    def greatest(self, widths: Sequence[int]) -> float:
        """The distance between two contexts that have nothing in common, at the usual costs."""
        tokens = [np.arange(2 * width).reshape(width, 2) for width in widths]
        pair = Contexts(*tokens)
        return float(self._replace(costs=None).distances(pair, pair)[0, 1])

    def distances(self, some: Contexts, others: Contexts) -> Ints:
        """A row for each of `some`: left plus right. It is quickest if `others` is the larger."""
        from firth.engine.contexts import distance_kernels as kernels

        out = np.zeros((some.size, others.size), np.float32)
        kinds, prices, gaps = self.costs or USUAL_COSTS
        for sides in zip(some, others, strict=True):
            mine, theirs = (np.ascontiguousarray(side, np.int32) for side in sides)
            weights = self.locality(2 * len(mine) + 1).astype(np.float32)
            if self.name == "edit" and self.costs:
                kernels.edit(mine, theirs, weights, kinds, prices, gaps, out)
            elif self.name == "edit":
                kernels.plain_edit(mine, theirs, weights, out)
            elif self.name == "pairwise":
                kernels.pairwise(mine, theirs, weights, kinds, prices, out)
            else:
                how = self.weights == "none", self.name == "jaccard"
                kernels.sets(mine, theirs, weights, kinds, prices, how, out)
        return out
