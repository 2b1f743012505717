"""Measures of association, over arrays of counts."""

import numpy as np
from numpy.typing import ArrayLike

from firth.engine.arrays import Floats


def mutual_information(f: ArrayLike, expected: ArrayLike) -> Floats:
    """Church's I(x;y): the log of how much more often two words meet than chance would have them."""
    return np.asarray(np.log2(np.divide(f, expected)))


def t_score(f: ArrayLike, expected: ArrayLike) -> Floats:
    """Church's t: the excess over chance, in standard deviations."""
    return np.asarray(np.subtract(f, expected) / np.sqrt(f))


def log_dice(f: ArrayLike, f_x: ArrayLike, f_y: ArrayLike) -> Floats:
    """Rychlý's logDice, which does not depend on the size of the corpus."""
    return np.asarray(14 + np.log2(np.multiply(f, 2.0) / np.add(f_x, f_y)))


def log_likelihood(both: ArrayLike, row: ArrayLike, column: ArrayLike, total: ArrayLike) -> Floats:
    """Dunning's G² of a two-by-two table, from one cell and its margins. Negative below chance."""
    both, row, column, total = (np.asarray(counts, np.float64) for counts in (both, row, column, total))
    excess = both - row * column / total

    def term(observed: Floats, surplus: Floats) -> Floats:
        # log1p keeps its digits when a cell of millions is within a few of what is expected.
        expected = observed - surplus
        ratio = np.zeros(np.broadcast(observed, surplus).shape)
        np.divide(surplus, expected, out=ratio, where=(observed > 0) & (expected > 0))
        return np.asarray(observed * np.log1p(ratio))

    agreeing = term(both, excess) + term(total - row - column + both, excess)
    g2 = 2 * (agreeing + term(row - both, -excess) + term(column - both, -excess))
    return np.asarray(np.sign(excess) * np.maximum(g2, 0))


def log_ratio(f: ArrayLike, size: int, f_ref: ArrayLike, size_ref: int) -> Floats:
    """Hardie's effect size: how many doublings lie between two rates. A count of 0 is taken as a half."""
    return np.asarray(np.log2(np.maximum(f, 0.5) / size / (np.maximum(f_ref, 0.5) / size_ref)))


def pooled_t(f_a: ArrayLike, size_a: int, f_b: ArrayLike, size_b: int) -> Floats:
    """The test of two proportions. It is 0 where they cannot differ."""
    p = np.add(f_a, f_b) / max(size_a + size_b, 1)
    if not size_a or not size_b:
        return np.zeros(np.shape(p))
    deviation = np.sqrt(p * (1 - p) * (1 / size_a + 1 / size_b))
    difference = np.divide(f_a, size_a) - np.divide(f_b, size_b)
    return np.asarray(np.divide(difference, deviation, out=np.zeros(np.shape(p)), where=deviation > 0))


def church_t(f_a: ArrayLike, size_a: int, f_b: ArrayLike, size_b: int, types: int) -> Floats:
    """Church's t of difference, which adds a half to the count of each of the `types`."""
    count_a, count_b = np.add(f_a, 0.5), np.add(f_b, 0.5)
    total_a, total_b = size_a + types / 2, size_b + types / 2
    deviation = np.sqrt(count_a / total_a**2 + count_b / total_b**2)
    return np.asarray((count_a / total_a - count_b / total_b) / deviation)
