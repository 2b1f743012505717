"""Matrices that are nearly all zeros."""

from typing import NamedTuple, Self

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.kernel import kernel


@kernel
def _add_products(offsets: Ints, columns: Ints, values: Ints, dense: Ints, out: Ints, flip: bool) -> None:
    for row in range(len(offsets) - 1):
        for entry in range(offsets[row], offsets[row + 1]):
            source, target = (row, columns[entry]) if flip else (columns[entry], row)
            value, terms, sums = values[entry], dense[source], out[target]
            for n in range(len(sums)):
                sums[n] += value * terms[n]


class Sparse(NamedTuple):
    """The entries of row i are those from offsets[i] to offsets[i + 1]."""

    offsets: Ints
    columns: Ints
    values: Ints
    width: int

    @classmethod
    def even(cls, columns: Ints, values: Ints, width: int) -> Self:
        """From two arrays that have as many entries for every row."""
        offsets = np.arange(len(columns) + 1) * columns.shape[1]
        return cls(offsets, columns.astype(np.int32).ravel(), values.astype(np.float32).ravel(), width)

    def times(self, dense: Ints) -> Ints:
        return self._product(dense, self.height, flip=False)

    def transposed_times(self, dense: Ints) -> Ints:
        return self._product(dense, self.width, flip=True)

    def _product(self, dense: Ints, height: int, flip: bool) -> Ints:
        out = np.zeros((height, dense.shape[1]), np.float32)
        _add_products(*self[:3], np.ascontiguousarray(dense, np.float32), out, flip)
        return out

    def rows(self, block: slice) -> "Sparse":
        offsets = self.offsets[block.start : block.stop + 1]
        entries = slice(offsets[0], offsets[-1])
        return Sparse(offsets - offsets[0], self.columns[entries], self.values[entries], self.width)

    @property
    def height(self) -> int:
        return len(self.offsets) - 1

    def owners(self) -> Ints:
        """The row of each entry."""
        return np.arange(self.height).repeat(np.diff(self.offsets))

    def dense_transpose(self) -> Ints:
        out = np.zeros((self.width, self.height), np.float32)
        out[self.columns, self.owners()] = self.values
        return out
