"""The loops behind the measures. Each adds one side's distances from some sequences to many others.

A sequence is a column, closed by -1 if it is short. The innermost loops run across the other sequences,
so that the processor takes many pairs at a time.
"""

import numpy as np

from firth.engine.arrays import Ints
from firth.engine.kernel import kernel

_LANES = 256  # pairs whose tables fit the fastest cache together


@kernel
def _lengths(sequences: Ints) -> Ints:
    lengths = np.zeros(sequences.shape[1], np.int32)
    for tokens in sequences:
        for lane in range(len(lengths)):
            lengths[lane] += tokens[lane] >= 0
    return lengths


@kernel
def _block(sequences: Ints, start: int) -> Ints:
    block = np.full((len(sequences), _LANES), -1, np.int32)
    for j in range(len(sequences)):
        for lane in range(min(_LANES, sequences.shape[1] - start)):
            block[j, lane] = sequences[j, start + lane]
    return block


@kernel
def plain_edit(some: Ints, others: Ints, weights: Ints, out: Ints) -> None:
    """Edit distance at the usual costs.

    Any path to cell (i, j) by insertions and deletions alone costs the same, so the table holds only what
    diagonal steps save on that. It needs a third of the additions.
    """
    width, sizes = len(others), _lengths(some)
    unsaved = np.zeros(len(weights), np.float32)
    for n in range(1, len(weights)):
        unsaved[n] = unsaved[n - 1] + weights[n]
    table = np.zeros((2 * (width + 1), _LANES), np.float32)
    for start in range(0, others.shape[1], _LANES):
        block, count = _block(others, start), min(_LANES, others.shape[1] - start)
        lengths = _lengths(block)
        short = np.flatnonzero(lengths[:count] < width)
        for row in range(len(sizes)):
            above, here, size = 0, width + 1, sizes[row]
            for j in range(width + 1):
                for lane in range(_LANES):
                    table[j, lane] = 0
            for i in range(1, size + 1):
                token = some[i - 1, row]
                for j in range(1, width + 1):
                    same, other = weights[i + j - 1] + weights[i + j], weights[i + j - 1] - weights[i + j]
                    corner, up, tokens = table[above + j - 1], table[above + j], block[j - 1]
                    left, cell = table[here + j - 1], table[here + j]
                    for lane in range(_LANES):
                        saved = corner[lane] + (same if tokens[lane] == token else other)
                        saved = saved if saved > up[lane] else up[lane]
                        cell[lane] = saved if saved > left[lane] else left[lane]
                above, here = here, above
            last, found, whole = table[above + width], out[row, start : start + count], unsaved[size + width]
            for at in short:
                last[at] = table[above + lengths[at], at] + whole - unsaved[size + lengths[at]]
            for lane in range(count):
                distance = whole - last[lane]
                found[lane] += distance if distance > np.float32(1e-5) else np.float32(0)


@kernel
def _substitutions(token: int, tokens: Ints, kinds: Ints, prices: Ints, out: Ints) -> None:
    """What it costs to put each of `tokens` for one. With no kinds, or for a missing token, it is 2."""
    for lane in range(_LANES):
        out[lane] = 0 if tokens[lane] == token else 2
    if len(kinds) and token >= 0:
        row = prices[kinds[token]]
        for lane in range(_LANES):
            if tokens[lane] != token and tokens[lane] >= 0:
                out[lane] = row[kinds[tokens[lane]]]


@kernel
def edit(some: Ints, others: Ints, weights: Ints, kinds: Ints, prices: Ints, gaps: Ints, out: Ints) -> None:
    """Edit distance where each kind of token has its own costs."""
    width, sizes = len(others), _lengths(some)
    table = np.zeros((2 * (width + 1), _LANES), np.float32)
    swaps, insertions = np.empty(_LANES, np.float32), np.empty((width, _LANES), np.float32)
    for start in range(0, others.shape[1], _LANES):
        block = _block(others, start)
        lengths = _lengths(block)
        for j in range(width):
            for lane in range(_LANES):
                insertions[j, lane] = gaps[kinds[block[j, lane]]]
        for row in range(len(sizes)):
            above, here = 0, width + 1
            for lane in range(_LANES):
                table[0, lane] = 0
                for j in range(1, width + 1):
                    table[j, lane] = table[j - 1, lane] + weights[j] * insertions[j - 1, lane]
            for i in range(1, sizes[row] + 1):
                deletion = gaps[kinds[some[i - 1, row]]]
                for lane in range(_LANES):
                    table[here, lane] = table[above, lane] + weights[i] * deletion
                for j in range(1, width + 1):
                    _substitutions(some[i - 1, row], block[j - 1], kinds, prices, swaps)
                    weight, corner, up = weights[i + j], table[above + j - 1], table[above + j]
                    left, cell, insertion = table[here + j - 1], table[here + j], insertions[j - 1]
                    for lane in range(_LANES):
                        cost = min(corner[lane] + weight * swaps[lane], up[lane] + weight * deletion)
                        cell[lane] = min(cost, left[lane] + weight * insertion[lane])
                above, here = here, above
            for lane in range(min(_LANES, others.shape[1] - start)):
                out[row, start + lane] += table[above + lengths[lane], lane]


@kernel
def pairwise(some: Ints, others: Ints, weights: Ints, kinds: Ints, prices: Ints, out: Ints) -> None:
    sizes, swaps, total = _lengths(some), np.empty(_LANES, np.float32), np.empty(_LANES, np.float32)
    for start in range(0, others.shape[1], _LANES):
        block = _block(others, start)
        lengths = _lengths(block)
        for row in range(len(sizes)):
            total.fill(0)
            for i in range(len(block)):
                _substitutions(some[i, row], block[i], kinds, prices, swaps)
                for lane in range(_LANES):
                    total[lane] += weights[i + 1] * swaps[lane]
            for lane in range(min(_LANES, others.shape[1] - start)):
                out[row, start + lane] += total[lane] / (2 * max(sizes[row], lengths[lane], 1))


@kernel
def _masses(sequences: Ints, weights: Ints, is_plain: bool) -> Ints:
    """Each token's weight. In a plain set, a token that came before has none."""
    masses = np.zeros(sequences.shape, np.float32)
    for lane in range(sequences.shape[1]):
        for i in range(len(sequences)):
            counts = sequences[i, lane] >= 0
            for earlier in range(i if is_plain else 0):
                counts &= sequences[earlier, lane] != sequences[i, lane]
            masses[i, lane] = weights[i + 1] * counts
    return masses


@kernel
def sets(
    some: Ints, others: Ints, weights: Ints, kinds: Ints, prices: Ints, how: tuple[bool, bool], out: Ints
) -> None:
    """The weight of the tokens that only one has; for Jaccard, as a share of the union's."""
    is_plain, is_jaccard = how
    width, sizes, my_masses = len(others), _lengths(some), _masses(some, weights, is_plain)
    swaps, apart = np.empty(_LANES, np.float32), np.empty(_LANES, np.float32)
    cheapest = np.empty((width + 1, _LANES), np.float32)  # for each of their tokens, and then for mine
    for start in range(0, others.shape[1], _LANES):
        block = _block(others, start)
        masses = _masses(block, weights, is_plain)
        totals, mine = masses.sum(axis=0), cheapest[width]
        for row in range(len(sizes)):
            cheapest.fill(2)
            apart.fill(0)
            own = np.float32(0)
            for i in range(sizes[row]):
                mine.fill(2)
                for j in range(width):
                    _substitutions(some[i, row], block[j], kinds, prices, swaps)
                    theirs = cheapest[j]
                    for lane in range(_LANES):
                        theirs[lane] = swaps[lane] if swaps[lane] < theirs[lane] else theirs[lane]
                        mine[lane] = swaps[lane] if swaps[lane] < mine[lane] else mine[lane]
                own += my_masses[i, row]
                for lane in range(_LANES):
                    apart[lane] += my_masses[i, row] * mine[lane]
            for j in range(width):
                for lane in range(_LANES):
                    apart[lane] += masses[j, lane] * cheapest[j, lane]
            for lane in range(min(_LANES, others.shape[1] - start)):
                unshared, union = apart[lane] / 2, own + totals[lane]
                if is_plain:  # A shared token counts once, not once on each side.
                    union = (union + unshared) / 2
                out[row, start + lane] += unshared / union if is_jaccard and union else unshared
