"""Any attribute's suffixes in order, for any subcorpus. N-grams, repeats and dotplots are read off them."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from firth.engine.arrays import Flags, Ints
from firth.engine.work import Task, checkpoint, on_all_cores

LONG_LCP = 255
_BLOCK = 1 << 18


def _blocks(size: int) -> list[slice]:
    return [slice(start, start + _BLOCK) for start in range(0, size, _BLOCK)]


def gathered(table: Ints, positions: Ints, mode: Literal["clip", "wrap"] = "clip") -> Ints:
    """table[positions], on all cores."""
    found = np.empty(len(positions), table.dtype)
    on_all_cores(lambda block: table.take(positions[block], out=found[block], mode=mode), _blocks(len(found)))
    return found


class SortedText(NamedTuple):
    """Positions in the order of the tokens from there on, and how many each shares with the one before."""

    positions: Ints
    short_lcp: Ints  # at most LONG_LCP
    exact_lcp: Callable[[], Ints]

    @classmethod
    def stored(cls, positions: Ints, lcp: Ints, long_starts: Ints, long_ends: Ints) -> "SortedText":
        def exact() -> Ints:
            lengths = lcp.astype(np.int32)
            long = np.flatnonzero(lcp == LONG_LCP)
            at = positions[long]
            lengths[long] = long_ends[long_starts.searchsorted(at, "right") - 1] - at
            return lengths

        return cls(positions, lcp, exact)

    @classmethod
    def of(cls, ids: Ints, boundary: int) -> "SortedText":
        """Sort a text of ids, which starts and ends with the boundary's."""
        from firth.engine.index.suffixes import lcp_arrays, suffix_array

        ids = ids.astype(np.int32)
        positions = Task(partial(suffix_array, ids, np.bincount(ids, minlength=boundary + 1))).result()
        return cls.stored(positions, *lcp_arrays(ids, positions, boundary).values())

    def only(self, in_view: Flags) -> "SortedText":
        """The suffixes at the flagged positions. Two share as much as the least of the neighbours between."""
        is_kept = gathered(in_view, self.positions)

        def thinned(lcp: Ints) -> Ints:
            pieces, greatest = [], np.iinfo(lcp.dtype).max
            least = greatest  # since the last suffix that was kept
            for block in _blocks(len(lcp)):
                checkpoint()
                firsts = np.append(0, np.flatnonzero(is_kept[block]) + 1)
                minima = np.minimum.reduceat(np.append(lcp[block], lcp.dtype.type(greatest)), firsts)
                minima[0] = min(minima[0], least)
                pieces.append(minima[:-1])
                least = minima[-1]
            return np.concatenate(pieces)

        kept = on_all_cores(
            lambda block: self.positions[block].compress(is_kept[block]), _blocks(len(is_kept))
        )
        return SortedText(np.concatenate(kept), thinned(self.short_lcp), lambda: thinned(self.exact_lcp()))

    def groups(self, n: int, least: int) -> tuple[Ints, Ints]:
        """The ranks of each n-gram that occurs `least` times. One that occurs once may cross a boundary."""
        shares = (self.short_lcp if n < LONG_LCP else self.exact_lcp()) >= n
        if least <= 1:
            starts = np.flatnonzero(~shares)
            return starts, np.append(starts[1:], len(shares))
        # Flag each suffix that the next `reach` agree with, so that most rare n-grams are never listed.
        reach = min(least - 1, 4)
        agreed = np.zeros(len(shares) + 2, np.bool_)
        run = agreed[1 : max(len(shares) - reach, 0) + 1]
        run[:] = True
        for ahead in range(1, reach + 1):
            run &= shares[ahead : ahead + len(run)]
        starts, stops = np.flatnonzero(agreed[1:] != agreed[:-1]).reshape(-1, 2).T
        kept = stops + reach - starts >= least
        return starts[kept], stops[kept] + reach
