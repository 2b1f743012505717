"""The analyses' loops that whole-array operations cannot express. Imported only when one is run."""

import numpy as np

from firth.engine.arrays import Floats, Ints
from firth.engine.kernel import kernel

_PAIRS_AN_OCCURRENCE = 32


def maximal_repeats(lcp: Ints, before: Ints, boundary: int, least_length: int, least_count: int) -> Ints:
    """Rows of first ranks, last ranks plus one, and lengths. `before` has the id before each suffix."""
    found = np.empty((len(lcp), 3), np.int32)  # Only the rows that are written to take up memory.
    stack = np.zeros((int(lcp.max(initial=0)) + 2, 2), np.int64)
    count = _intervals(
        lcp, before.astype(np.int32, copy=False), boundary, least_length, least_count, stack, found
    )
    return found[:count].T


@kernel
def _intervals(
    lcp: Ints, before: Ints, boundary: int, least_length: int, least_count: int, stack: Ints, found: Ints
) -> int:
    """The stack holds the open LCP intervals, as their lengths and first ranks."""
    count = top = 0
    differed = 0  # the last rank whose suffix follows another token than the one ranked before it
    for rank in range(1, len(lcp) + 1):
        shared = lcp[rank] if rank < len(lcp) else 0
        first = rank - 1
        while stack[top, 0] > shared:
            length, first = stack[top, 0], stack[top, 1]
            top -= 1
            if differed > first and length >= least_length and rank - first >= least_count:
                found[count, 0], found[count, 1], found[count, 2] = first, rank, length
                count += 1
        if stack[top, 0] < shared:
            top += 1
            stack[top, 0], stack[top, 1] = shared, first
        if rank < len(lcp) and (before[rank] != before[rank - 1] or before[rank] == boundary):
            differed = rank
    return count


@kernel
def add_matches(
    starts: Ints, stops: Ints, xs: Ints, ys: Ints, x_range: Ints, y_range: Ints, is_self: bool, grid: Floats
) -> None:
    """Add each pair of occurrences of an n-gram to its cell, weighted by one over the n-gram's frequency.

    An n-gram that is spread too widely to show anything is left out, as in Church and Helfman's
    dotplots. That keeps the work linear.
    """
    height, width = grid.shape
    x_scale, y_scale = width / (x_range[1] - x_range[0]), height / (y_range[1] - y_range[0])
    in_column, in_row = np.zeros(width), np.zeros(height)
    columns, rows = np.empty(width, np.int64), np.empty(height, np.int64)
    for group in range(len(starts)):
        f = stops[group] - starts[group]
        across = down = 0
        for rank in range(starts[group], stops[group]):
            if x_range[0] <= xs[rank] < x_range[1]:
                column = int((xs[rank] - x_range[0] + 0.5) * x_scale)
                if in_column[column] == 0:
                    columns[across] = column
                    across += 1
                in_column[column] += 1
            if y_range[0] <= ys[rank] < y_range[1]:
                row = int((ys[rank] - y_range[0] + 0.5) * y_scale)
                if in_row[row] == 0:
                    rows[down] = row
                    down += 1
                in_row[row] += 1
        if across * down <= _PAIRS_AN_OCCURRENCE * f:
            for a in range(down):
                for b in range(across):
                    grid[rows[a], columns[b]] += in_row[rows[a]] * in_column[columns[b]] / f
            for rank in range(starts[group], stops[group] if is_self else 0):  # No occurrence matches itself.
                if x_range[0] <= xs[rank] < x_range[1] and y_range[0] <= ys[rank] < y_range[1]:
                    row = int((ys[rank] - y_range[0] + 0.5) * y_scale)
                    grid[row, int((xs[rank] - x_range[0] + 0.5) * x_scale)] -= 1 / f
        for b in range(across):
            in_column[columns[b]] = 0
        for a in range(down):
            in_row[rows[a]] = 0
